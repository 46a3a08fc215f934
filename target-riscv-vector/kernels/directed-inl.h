// SPDX-License-Identifier: GPL-2.0-or-later
// The other rounding modes, from a nearest-even result and what it lost. It
// serves where the host's own modes do not: for ties away from zero, for 16-bit
// formats, for scalars and for results that are not ordinary.

#if defined(RVV_KERNELS_DIRECTED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RVV_KERNELS_DIRECTED_INL_H
#undef RVV_KERNELS_DIRECTED_INL_H
#else
#define RVV_KERNELS_DIRECTED_INL_H
#endif

#include <limits>

#include "simd/rounding-inl.h"
#include "target-riscv-vector/kernels/loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {

// Nearer to the subnormals, what a product loses could itself be rounded.
template <class V>
HWY_INLINE auto IsLarge(V v) {
  using Limits = std::numeric_limits<hn::TFromV<V>>;
  return hn::Ge(hn::Abs(v), hn::Set(hn::DFromV<V>(),
                                    Limits::min() / Limits::epsilon() * 4));
}

// A loss is the exact result less the rounded one, or a NaN if that is unknown.
template <class M, class V>
HWY_INLINE V LossIf(M known, V loss) {
  return hn::IfThenElse(known, loss, hn::NaN(hn::DFromV<V>()));
}

template <class V>
HWY_INLINE V ProductLoss(V a, V b) {
  const V product = hn::Mul(a, b);
  return LossIf(hn::Or(IsLarge(product), hn::Or(IsZero(a), IsZero(b))),
                hn::MulSub(a, b, product));
}

// A large quotient or root is never half way, so only the sign is right.
template <class V>
HWY_INLINE V QuotientLoss(V quotient, V dividend, V divisor) {
  const hn::DFromV<V> df;
  const V rest = hn::NegMulAdd(quotient, divisor, dividend);
  const V little =
      hn::CopySignToAbs(hn::Set(df, std::numeric_limits<hn::TFromV<V>>::min()),
                        hn::Xor(rest, divisor));
  return LossIf(
      hn::And(hn::IsFinite(rest), hn::Or(IsLarge(dividend), IsZero(dividend))),
      hn::IfThenZeroElse(IsZero(rest), little));
}

// Boldo and Muller, "Exact and approximated error of the FMA". It has two
// terms, and their sum is rounded to odd so that it fakes no tie.
template <class V>
HWY_NOINLINE V FusedLoss(V a, V b, V c, V result) {
  const V high = hn::Mul(a, b);
  const V low = ProductLoss(a, b);
  const V inner = hn::Add(c, low);
  const V outer = hn::Add(high, inner);
  return SumRoundedToOdd(
      hn::Add(hn::Sub(outer, result), SumError(high, inner, outer)),
      SumError(c, low, inner));
}

// Rounds nearest + loss to Format, within whose range it lies.
template <class Format, class V>
HWY_INLINE V Redirected(V nearest, V loss, uint64_t mode) {
  const hn::DFromV<V> df;
  const hn::RebindToSigned<decltype(df)> di;
  const hn::Rebind<typename Format::Bits, decltype(df)> d;
  constexpr bool kNarrows =
      sizeof(typename Format::Bits) < sizeof(hn::TFromV<V>);
  const auto has_sign = [&](V v) SIMD_LAMBDA {
    return hn::RebindMask(df, hn::Lt(hn::BitCast(di, v), hn::Zero(di)));
  };

  const V value = kNarrows ? RoundedToOdd(nearest, loss) : nearest;
  const auto bits = Format::Narrow(df, value);
  const V rounded = Format::Widen(df, bits);
  const V error = kNarrows ? hn::Sub(value, rounded) : loss;
  const V outer = Format::Widen(df, hn::Add(bits, hn::Set(d, 1)));
  const V inner = Format::Widen(df, hn::Sub(bits, hn::Set(d, 1)));
  const auto overshot = has_sign(hn::Xor(error, rounded));

  if (mode == kNearestAway) {
    return hn::IfThenElse(
        hn::Eq(hn::Sub(outer, rounded), hn::Add(error, error)), outer, rounded);
  }
  const auto outwards = mode == kToZero ? hn::MaskFalse(df)
                        : mode == kDown ? has_sign(rounded)
                                        : hn::Not(has_sign(rounded));
  return hn::IfThenElse(hn::AndNot(IsZero(error), hn::Xor(outwards, overshot)),
                        hn::IfThenElse(outwards, outer, inner), rounded);
}

}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
