// SPDX-License-Identifier: GPL-2.0-or-later
// What rounding loses, and how to get a guest's bits from the host's floats.

#if defined(SIMD_ROUNDING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SIMD_ROUNDING_INL_H
#undef SIMD_ROUNDING_INL_H
#else
#define SIMD_ROUNDING_INL_H
#endif

#include <limits>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace simd::HWY_NAMESPACE {

template <class V>
HWY_INLINE auto IsZero(V v) {
  return hn::Eq(v, hn::Zero(hn::DFromV<V>()));
}

// What a + b lost when it was rounded to `sum`; a NaN if one is infinite.
template <class V>
HWY_INLINE V SumError(V a, V b, V sum) {
  const V b_part = hn::Sub(sum, a);
  return hn::Add(hn::Sub(a, hn::Sub(sum, b_part)), hn::Sub(b, b_part));
}

// a + b, with the lowest bit set if it is inexact. Rounding that again to fewer
// bits gives what rounding the exact sum would.
template <class V>
HWY_INLINE V SumRoundedToOdd(V a, V b) {
  const hn::DFromV<V> df;
  const hn::RebindToSigned<decltype(df)> di;
  const V sum = hn::Add(a, b);
  const V error = SumError(a, b, sum);
  const auto rounded_away =
      hn::BroadcastSignBit(hn::BitCast(di, hn::Xor(sum, error)));
  const auto odd =
      hn::Or(hn::Add(hn::BitCast(di, sum), rounded_away), hn::Set(di, 1));
  return hn::IfThenElse(hn::Gt(hn::Abs(error), hn::Zero(df)),
                        hn::BitCast(df, odd), sum);
}

// Replaces each NaN with the positive quiet one that has no payload. Narrowing
// turns that into the same NaN of a 16-bit format.
template <class DF>
HWY_INLINE hn::Vec<DF> CanonicalNans(DF df, hn::Vec<DF> v) {
  using Float = hn::TFromD<DF>;
  auto bits = std::bit_cast<hwy::MakeUnsigned<Float>>(
      std::numeric_limits<Float>::quiet_NaN());
  // A compiler takes any NaN for any other, unless it cannot see the value.
  __asm__("" : "+r"(bits));
  const auto nan = hn::Set(hn::RebindToUnsigned<DF>(), bits);
  return hn::IfThenElse(hn::IsNaN(v), hn::BitCast(df, nan), v);
}

}  // namespace simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
