// SPDX-License-Identifier: GPL-2.0-or-later
// Runs a test on each Highway target that was compiled and this host has.

#ifndef TESTS_KERNELS_TARGETS_H
#define TESTS_KERNELS_TARGETS_H

#include <cstdio>

#include "simd/dispatch.h"

// test() returns how many cases agreed, or -1. Returns the exit status.
template <class F>
int OnEachTarget(const F& test) {
  bool passed = true;
  for (int64_t rest = simd::HostTargets(); rest != 0; rest &= rest - 1) {
    hwy::GetChosenTarget().Update(rest & -rest);
    const long cases = test();
    printf("%s: %ld cases %s\n", hwy::TargetName(rest & -rest), cases,
           cases < 0 ? "differ" : "agree");
    passed &= cases >= 0;
  }
  return passed ? 0 : 1;
}

#endif
