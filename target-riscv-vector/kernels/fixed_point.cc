// SPDX-License-Identifier: GPL-2.0-or-later
// Fixed-point arithmetic: saturation, and rounding by vxrm.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/fixed_point.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/integer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

// Rounds `floor`, below which the bits `fraction` were cut off. `half` is the
// highest bit that a fraction can have, or 0 if it has none.
template <class V, class X>
HWY_INLINE V Round(V floor, V fraction, V half, const X& x) {
  enum : uint8_t { kHalfUp, kHalfEven, kTruncate, kOdd };
  const auto one = x.Set(1);
  const auto any = [&](V v) SIMD_LAMBDA { return hn::Ne(v, x.Set(0)); };
  auto up = any(hn::And(fraction, half));
  if (x.vxrm == kHalfEven) {
    up = hn::And(up,
                 any(hn::Or(hn::AndNot(half, fraction), hn::And(floor, one))));
  } else if (x.vxrm == kTruncate) {
    return floor;
  } else if (x.vxrm == kOdd) {
    return hn::Or(floor, hn::IfThenElseZero(any(fraction), one));
  }
  return hn::Add(floor, hn::IfThenElseZero(up, one));
}

template <class V, class X>
HWY_INLINE V AverageSum(V a, V b, const X& x) {
  const V differ = hn::Xor(a, b);
  return Round(hn::Add(hn::And(a, b), hn::ShiftRight<1>(differ)),
               hn::And(differ, x.Set(1)), x.Set(1), x);
}

template <class V, class X>
HWY_INLINE V AverageDifference(V a, V b, const X& x) {
  const V differ = hn::Xor(a, b);
  const V borrow = hn::And(hn::AndNot(a, b), x.Set(1));
  const V halves = hn::Sub(hn::ShiftRight<1>(a), hn::ShiftRight<1>(b));
  return Round(hn::Sub(halves, borrow), hn::And(differ, x.Set(1)), x.Set(1), x);
}

template <class V, class X>
HWY_INLINE V RoundingShift(V a, V b, const X& x) {
  const V cut = hn::Sub(x.ShiftLeft(x.Set(1), b), x.Set(1));
  return Round(x.ShiftRight(a, b), hn::And(a, cut),
               hn::AndNot(hn::ShiftRight<1>(cut), cut), x);
}

// Only the square of the least value overflows, and it wraps to that value.
template <class V, class X>
HWY_INLINE V FractionalProduct(V a, V b, X& x) {
  using T = hn::TFromV<V>;
  const V least = x.Set(hwy::LimitsMin<T>());
  const V low = hn::Mul(a, b);
  const V floor =
      hn::Sub(hn::ShiftLeft<1>(hn::MulHigh(a, b)), hn::BroadcastSignBit(low));
  const V product =
      Round(floor, hn::AndNot(least, low), x.Set(T{1} << (X::kBits - 2)), x);
  return x.Saturated(
      hn::IfThenElse(hn::Eq(product, least), hn::Not(least), product), product);
}

template <class V, class X>
HWY_INLINE V Clip(V a, V b, X& x) {
  using Narrow = hwy::MakeNarrow<hn::TFromV<V>>;
  const V wide = RoundingShift(a, b, x);
  return x.Saturated(hn::Clamp(wide, x.Set(hwy::LimitsMin<Narrow>()),
                               x.Set(hwy::LimitsMax<Narrow>())),
                     wide);
}

template <size_t kWidth, class A, class Op>
RvvCall Call(const RvvForm& form, Op op) {
  return IntegerCall<kWidth, U, A, U,
                     IntegerTraits{.protocol = RVV_MAY_SATURATE}>(form, op);
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  const auto add = RVV_OP(x.Saturated(hn::SaturatedAdd(a, b), hn::Add(a, b)));
  const auto subtract =
      RVV_OP(x.Saturated(hn::SaturatedSub(a, b), hn::Sub(a, b)));
  const auto average_sum = RVV_OP(AverageSum(a, b, x));
  const auto average_difference = RVV_OP(AverageDifference(a, b, x));
  const auto shift = RVV_OP(RoundingShift(a, b, x));
  const auto clip = RVV_OP(Clip(a, b, x));

  switch (form.insn.op) {
    case RVV_VSADDU:
      return Call<kWidth, U>(form, add);
    case RVV_VSADD:
      return Call<kWidth, S>(form, add);
    case RVV_VSSUBU:
      return Call<kWidth, U>(form, subtract);
    case RVV_VSSUB:
      return Call<kWidth, S>(form, subtract);
    case RVV_VSMUL:
      return Call<kWidth, S>(form, RVV_OP(FractionalProduct(a, b, x)));
    case RVV_VSSRL:
      return Call<kWidth, U>(form, shift);
    case RVV_VSSRA:
      return Call<kWidth, S>(form, shift);
    case RVV_VNCLIPU:
      return Call<kWidth, WideU>(form, clip);
    case RVV_VNCLIP:
      return Call<kWidth, WideS>(form, clip);
    case RVV_VAADDU:
      return Call<kWidth, U>(form, average_sum);
    case RVV_VAADD:
      return Call<kWidth, S>(form, average_sum);
    case RVV_VASUBU:
      return Call<kWidth, U>(form, average_difference);
    case RVV_VASUB:
      return Call<kWidth, S>(form, average_difference);
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(FixedPoint)
