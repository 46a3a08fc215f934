// SPDX-License-Identifier: GPL-2.0-or-later
// The guest's system calls that the profiler follows.

#ifndef TOOLS_PROFILER_SYSTEM_CALL_H
#define TOOLS_PROFILER_SYSTEM_CALL_H

#include <array>
#include <cstdint>

namespace profiler {

struct SystemCall {
  // Linux's numbers for RISC-V.
  enum Number {
    kDup3 = 24,
    kClose = 57,
    kMunmap = 215,
    kMremap = 216,
    kClone = 220,
    kMmap = 222,
    kCloseRange = 436,
  };

  // The others are many, and should cost nothing.
  static bool IsFollowed(int64_t number) {
    return number == kDup3 || number == kClose || number == kMunmap ||
           number == kMremap || number == kClone || number == kMmap ||
           number == kCloseRange;
  }

  int64_t number;
  std::array<uint64_t, 6> arguments;
};

}  // namespace profiler

#endif
