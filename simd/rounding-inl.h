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

// `nearest`, which fell short of some value by `error`, with the lowest bit set
// if that is not zero. Rounding the result to fewer bits gives what rounding
// the value would.
template <class V>
HWY_INLINE V RoundedToOdd(V nearest, V error) {
  const hn::DFromV<V> df;
  const hn::RebindToSigned<decltype(df)> di;
  const auto rounded_away =
      hn::BroadcastSignBit(hn::BitCast(di, hn::Xor(nearest, error)));
  const auto odd =
      hn::Or(hn::Add(hn::BitCast(di, nearest), rounded_away), hn::Set(di, 1));
  return hn::IfThenElse(hn::Gt(hn::Abs(error), hn::Zero(df)),
                        hn::BitCast(df, odd), nearest);
}

template <class V>
HWY_INLINE V SumRoundedToOdd(V a, V b) {
  const V sum = hn::Add(a, b);
  return RoundedToOdd(sum, SumError(a, b, sum));
}

#if HWY_TARGET <= HWY_AVX3
// AVX-512 lets an instruction name its rounding, which Highway does not offer.
// An exact zero gets the sign that rounding up gives, which is the right one.
HWY_INLINE hn::Vec512<float> MulAddRoundedToOdd(hn::Vec512<float> a,
                                                hn::Vec512<float> b,
                                                hn::Vec512<float> c) {
  const hn::Full512<uint32_t> du;
  const hn::Vec512<float> down = {_mm512_fmadd_round_ps(
      a.raw, b.raw, c.raw, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)};
  const hn::Vec512<float> up = {_mm512_fmadd_round_ps(
      a.raw, b.raw, c.raw, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC)};
  const auto is_odd = hn::TestBit(hn::BitCast(du, down), hn::Set(du, 1));
  return hn::IfThenElse(hn::RebindMask(hn::Full512<float>(), is_odd), down, up);
}
#endif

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
