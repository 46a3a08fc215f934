// SPDX-License-Identifier: GPL-2.0-or-later
// The floating-point operations that round, for vectors and scalars alike.

#if defined(RVV_KERNELS_FLOAT_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RVV_KERNELS_FLOAT_OPS_INL_H
#undef RVV_KERNELS_FLOAT_OPS_INL_H
#else
#define RVV_KERNELS_FLOAT_OPS_INL_H
#endif

#include "target-riscv-vector/kernels/float-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {

template <bool kNegateA, bool kNegateB>
struct Sum : FloatOp {
  static constexpr bool kZeroIsExact = true;
  template <class Format, class V>
  static HWY_INLINE V Apply(V a, V b, V /*c*/, Chunk& /*chunk*/) {
    return hn::Add(kNegateA ? hn::Neg(a) : a, kNegateB ? hn::Neg(b) : b);
  }
  template <class V>
  static HWY_INLINE auto IsExact(V a, V b, V /*c*/, V /*result*/) {
    return IsExactSum(a, kNegateA || kNegateB ? hn::Neg(b) : b);
  }
  template <class Format, class V>
  static HWY_INLINE V Loss(V a, V b, V /*c*/, V result) {
    return SumError(kNegateA ? hn::Neg(a) : a, kNegateB ? hn::Neg(b) : b,
                    result);
  }
  template <class V>
  static HWY_INLINE V TermSigns(V a, V b, V /*c*/) {
    return hn::Or(kNegateA ? hn::Neg(a) : a, kNegateB ? hn::Neg(b) : b);
  }
};
using Add = Sum<false, false>;
using Subtract = Sum<false, true>;

struct Multiply : FloatOp {
  template <class Format, class V>
  static HWY_INLINE V Apply(V a, V b, V /*c*/, Chunk& /*chunk*/) {
    return hn::Mul(a, b);
  }
  template <class V>
  static HWY_INLINE auto IsExact(V a, V b, V /*c*/, V /*result*/) {
    return IsExactProduct(a, b);
  }
  template <class Format, class V>
  static HWY_INLINE V Loss(V a, V b, V /*c*/, V /*result*/) {
    return ProductLoss(a, b);
  }
};

template <bool kReverse>
struct Divide : FloatOp {
  static constexpr bool kDivides = true;
  template <class Format, class V>
  static HWY_INLINE V Apply(V a, V b, V /*c*/, Chunk& /*chunk*/) {
    return kReverse ? hn::Div(b, a) : hn::Div(a, b);
  }
  template <class Format, class V>
  static HWY_INLINE V Loss(V a, V b, V /*c*/, V result) {
    return QuotientLoss(result, kReverse ? b : a, kReverse ? a : b);
  }
  template <class V>
  static HWY_INLINE auto IsExact(V a, V b, V c, V result) {
    return IsZero(Loss<void>(a, b, c, result));
  }
  template <class V>
  static HWY_INLINE auto DividesByZero(V a, V b) {
    return IsZero(kReverse ? a : b);
  }
};

struct SquareRoot : FloatOp {
  static constexpr bool kUnary = true;
  template <class Format, class V>
  static HWY_INLINE V Apply(V a, V /*b*/, V /*c*/, Chunk& /*chunk*/) {
    return hn::Sqrt(a);
  }
  template <class Format, class V>
  static HWY_INLINE V Loss(V a, V /*b*/, V /*c*/, V result) {
    return QuotientLoss(result, a, result);
  }
  template <class V>
  static HWY_INLINE auto IsExact(V a, V b, V c, V result) {
    return IsZero(Loss<void>(a, b, c, result));
  }
};

// vd is the addend, or else a factor.
template <bool kNegateProduct, bool kNegateAddend, bool kAddsVd = true>
struct Fused : FloatOp {
  static constexpr bool kReadsVd = true;

  template <class V>
  static HWY_INLINE V Factor(V a, V c) {
    const V factor = kAddsVd ? a : c;
    return kNegateProduct ? hn::Neg(factor) : factor;
  }
  template <class V>
  static HWY_INLINE V Addend(V a, V c) {
    const V addend = kAddsVd ? c : a;
    return kNegateAddend ? hn::Neg(addend) : addend;
  }

  template <class V>
  static HWY_INLINE auto HasZeroFactor(V a, V b, V c) {
    return hn::Or(IsZero(Factor(a, c)), IsZero(b));
  }

  // Infinity times zero is invalid, even beside a quiet NaN.
  template <class V>
  static HWY_INLINE auto PassesNanOn(V a, V b, V c) {
    const V factor = Factor(a, c);
    const auto invalid = hn::Or(hn::And(hn::IsInf(factor), IsZero(b)),
                                hn::And(IsZero(factor), hn::IsInf(b)));
    return hn::AndNot(invalid, hn::Or(hn::IsEitherNaN(a, b), hn::IsNaN(c)));
  }

  template <class Format, class V>
  static HWY_INLINE V Apply(V a, V b, V c, Chunk& chunk) {
    if constexpr (sizeof(typename Format::Bits) > 2) {
      return hn::MulAdd(Factor(a, c), b, Addend(a, c));
    } else {
      // An FP16 product is always exact in binary32; a BF16 one only in range.
      if constexpr (std::is_same_v<Format, B16>) {
        chunk.refused |= !AllActive(
            hn::DFromV<V>(),
            hn::Or(IsExactProduct(Factor(a, c), b), PassesNanOn(a, b, c)),
            chunk);
      }
      return SumRoundedToOdd(hn::Mul(Factor(a, c), b), Addend(a, c));
    }
  }
  template <class V>
  static HWY_INLINE auto IsExact(V a, V b, V c, V /*result*/) {
    return hn::And(IsExactProduct(Factor(a, c), b),
                   IsExactSum(hn::Mul(Factor(a, c), b), Addend(a, c)));
  }
  template <class Format, class V>
  static HWY_INLINE V Loss(V a, V b, V c, V result) {
    if constexpr (sizeof(typename Format::Bits) > 2) {
      return FusedLoss(Factor(a, c), b, Addend(a, c), result);
    } else {
      return hn::Zero(hn::DFromV<V>());  // The odd bit stands for it.
    }
  }
  template <class V>
  static HWY_INLINE V TermSigns(V a, V b, V c) {
    return hn::Or(hn::Xor(Factor(a, c), b), Addend(a, c));
  }
};
template <bool kAddsVd = true>
using MulAdd = Fused<false, false, kAddsVd>;
template <bool kAddsVd = true>
using MulSub = Fused<false, true, kAddsVd>;
template <bool kAddsVd = true>
using NegMulAdd = Fused<true, false, kAddsVd>;
template <bool kAddsVd = true>
using NegMulSub = Fused<true, true, kAddsVd>;

// An integer type as a source format.
template <class T>
struct Whole {
  using Bits = T;
  using Host = std::conditional_t<sizeof(T) == 8, double, float>;

  template <class DF, class V>
  static HWY_INLINE hn::Vec<DF> Widen(DF df, V v) {
    if constexpr (sizeof(T) == sizeof(hn::TFromD<DF>)) {
      return hn::ConvertTo(df, v);
    } else {
      return hn::ConvertTo(df, hn::PromoteTo(hn::RebindToSigned<DF>(), v));
    }
  }
};

// Loading and storing do the work.
struct Reformat : FloatOp {
  static constexpr bool kZeroIsExact = true;
  static constexpr bool kUnary = true;
  template <class Format, class V>
  static HWY_INLINE V Apply(V a, V /*b*/, V /*c*/, Chunk& /*chunk*/) {
    return a;
  }
  template <class V>
  static HWY_INLINE auto IsExact(V a, V /*b*/, V /*c*/, V /*result*/) {
    return hn::Eq(a, a);
  }
  template <class Format, class V>
  static HWY_INLINE V Loss(V /*a*/, V /*b*/, V /*c*/, V /*result*/) {
    return hn::Zero(hn::DFromV<V>());
  }
};

struct FromInteger : Reformat {
  static constexpr bool kRoundsOnLoad = true;
  template <class Format, class V>
  static HWY_INLINE V Apply(V a, V b, V c, Chunk& chunk) {
    // This would round twice. For FP16 it cannot matter: the value overflows.
    if constexpr (sizeof(hn::TFromV<V>) > sizeof(typename Format::Host)) {
      chunk.refused |= !AllActive(hn::DFromV<V>(), IsExact(a, b, c, a), chunk);
    }
    return a;
  }
  template <class V>
  static HWY_INLINE auto IsExact(V a, V /*b*/, V /*c*/, V /*result*/) {
    using Limits = std::numeric_limits<hn::TFromV<V>>;
    return hn::Lt(hn::Abs(a), hn::Set(hn::DFromV<V>(), 2 / Limits::epsilon()));
  }
  template <class Format, class V>
  static HWY_INLINE V Loss(V a, V b, V c, V result) {
    return LossIf(IsExact(a, b, c, result), hn::Zero(hn::DFromV<V>()));
  }
};

}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
