// SPDX-License-Identifier: GPL-2.0-or-later
// For arithmetic in a hot loop, where x86 traps on any flag that is news to the
// guest. Then no result needs a test, so long as the host really computes it.

#if defined(SIMD_TRAPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SIMD_TRAPS_INL_H
#undef SIMD_TRAPS_INL_H
#else
#define SIMD_TRAPS_INL_H
#endif

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace simd::HWY_NAMESPACE {

constexpr bool kHostTraps = HWY_TARGET <= HWY_AVX2;

#if HWY_TARGET <= HWY_AVX2
// Keeps the compiler from working out a result, whose flags it would drop.
template <class V>
HWY_INLINE V Unforeseen(V v) {
  if constexpr (kLanes<hn::DFromV<V>> == 1) {
    auto lane = hn::GetLane(v);
    __asm__("" : "+v"(lane));
    return hn::Set(hn::DFromV<V>(), lane);
  } else {
    __asm__("" : "+v"(v.raw));
    return v;
  }
}

// A minimum finds even a quiet NaN invalid, and the host's has the wrong bits.
// This also has both computed before the next checkpoint, needed or not.
template <class V>
HWY_INLINE void TrapIfNan(V a, V b) {
  constexpr bool kSingle = sizeof(hn::TFromV<V>) == 4;
  // NOLINTBEGIN(bugprone-branch-clone): the check does not read assembly.
  if constexpr (kLanes<hn::DFromV<V>> == 1) {
    const auto x = hn::GetLane(a);
    const auto y = hn::GetLane(b);
    hn::TFromV<V> least;
    if constexpr (kSingle) {
      __asm__ volatile("vminss %1, %2, %0" : "=v"(least) : "v"(x), "v"(y));
    } else {
      __asm__ volatile("vminsd %1, %2, %0" : "=v"(least) : "v"(x), "v"(y));
    }
  } else {
    decltype(a.raw) least;
    if constexpr (kSingle) {
      __asm__ volatile("vminps %1, %2, %0"
                       : "=v"(least)
                       : "v"(a.raw), "v"(b.raw));
    } else {
      __asm__ volatile("vminpd %1, %2, %0"
                       : "=v"(least)
                       : "v"(a.raw), "v"(b.raw));
    }
  }
  // NOLINTEND(bugprone-branch-clone)
}
#else
template <class V>
V Unforeseen(V v);
template <class V>
void TrapIfNan(V a, V b);
#endif

}  // namespace simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
