// SPDX-License-Identifier: GPL-2.0-or-later
// Run-time choice of a Highway target.

#ifndef SIMD_DISPATCH_H
#define SIMD_DISPATCH_H

#include "hwy/base.h"
#include "hwy/targets.h"

// Kernels take QEMU's vector registers as they lie in memory.
static_assert(HWY_IS_LITTLE_ENDIAN, "the host must be little-endian");

namespace simd {

// The targets that this host has, less those that IME_HOST_SIMD rules out.
// Call it before HWY_DYNAMIC_DISPATCH, which then picks the best of them.
int64_t HostTargets();

}  // namespace simd

#endif
