// SPDX-License-Identifier: GPL-2.0-or-later
// The kernels are compiled twice: to be called from translated code, and with
// SIMD_IN_LOOP as bitcode, which the compiler of hot loops inlines.

#ifndef SIMD_FLAVOUR_H
#define SIMD_FLAVOUR_H

namespace simd {

#ifdef SIMD_IN_LOOP
constexpr bool kInLoop = true;
#else
constexpr bool kInLoop = false;
#endif

}  // namespace simd

// Only in a loop: takes it back to its last checkpoint.
extern "C" [[noreturn]] void simd_abandon_loop();

#endif
