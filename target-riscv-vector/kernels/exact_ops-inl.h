// SPDX-License-Identifier: GPL-2.0-or-later
// The floating-point operations whose result is not a rounded float, for
// vectors and scalars alike: extremes, comparisons and conversions to integers.

#if defined(RVV_KERNELS_EXACT_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RVV_KERNELS_EXACT_OPS_INL_H
#undef RVV_KERNELS_EXACT_OPS_INL_H
#else
#define RVV_KERNELS_EXACT_OPS_INL_H
#endif

#include "target-riscv-vector/kernels/float_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {

// In these, may_pass_nans() says whether the operands' NaNs raise nothing new.

template <bool kMax>
struct Extreme : FloatOp {
  // -0 is below +0, and only the two zeros are equal with different bits.
  template <class V>
  static HWY_INLINE V OfNumbers(V a, V b) {
    return hn::IfThenElse(hn::Eq(a, b), kMax ? hn::And(a, b) : hn::Or(a, b),
                          kMax ? hn::Max(a, b) : hn::Min(a, b));
  }

  template <class Format, class V, class F>
  static HWY_INLINE V Apply(V a, V b, uint64_t /*flags*/, Chunk& chunk,
                            const F& may_pass_nans) {
    const hn::DFromV<V> df;
    if constexpr (kInLoop && kHostTraps) {
      TrapIfNan(a, b);
      return OfNumbers(a, b);
    }
    if (HWY_LIKELY(AllActive(df, hn::Not(hn::IsEitherNaN(a, b)), chunk))) {
      return OfNumbers(a, b);
    }
    // The other operand stands in for a NaN.
    chunk.refused |= !may_pass_nans();
    return CanonicalNans(df, OfNumbers(hn::IfThenElse(hn::IsNaN(a), b, a),
                                       hn::IfThenElse(hn::IsNaN(b), a, b)));
  }
};

// A NaN raises the invalid flag, unless both it and the comparison are quiet.
// Once that is set, it is like any value.
template <bool kQuiet, class Op, class V, class F>
HWY_INLINE auto Compared(V a, V b, uint64_t flags, Chunk& chunk,
                         const F& may_pass_nans) {
  if (kInLoop && kHostTraps && (flags & RVV_INVALID) == 0) {
    TrapIfNan(a, b);
  } else if (HWY_UNLIKELY((flags & RVV_INVALID) == 0 &&
                          !AllActive(hn::DFromV<V>(),
                                     hn::Not(hn::IsEitherNaN(a, b)), chunk))) {
    chunk.refused |= !kQuiet || !may_pass_nans();
  }
  return Op()(a, b, chunk);
}

template <class DF>
HWY_INLINE hn::Vec<DF> RoundToWhole(DF df, hn::Vec<DF> v, uint64_t mode) {
  switch (mode) {
    case kNearestEven:
      return hn::Round(v);
    case kToZero:
      return hn::Trunc(v);
    case kDown:
      return hn::Floor(v);
    case kUp:
      return hn::Ceil(v);
    default:
      const auto whole = hn::Trunc(v);
      const auto away = hn::Ge(hn::AbsDiff(v, whole), hn::Set(df, 0.5));
      return hn::Add(whole,
                     hn::IfThenElseZero(away, hn::CopySign(hn::Set(df, 1), v)));
  }
}

// The type in which Format is converted to the integer T.
template <class T, class Format>
using WholeHost =
    std::common_type_t<typename Whole<T>::Host, typename Format::Host>;

// Returns unsigned lanes of T's size.
template <class T, class DF>
HWY_INLINE auto ToWhole(DF df, hn::Vec<DF> a, uint64_t control, Chunk& chunk) {
  using Host = hn::TFromD<DF>;
  using Bits = hwy::MakeUnsigned<T>;
  constexpr auto kLeast = static_cast<Host>(hwy::LimitsMin<T>());
  constexpr auto kBeyond =
      static_cast<Host>((hwy::LimitsMax<T>() >> 1) + 1) * 2;
  const hn::RebindToUnsigned<DF> du;
  const hn::Rebind<
      std::conditional_t<sizeof(T) == sizeof(Host), T, hwy::MakeSigned<Host>>,
      DF>
      converted;

  const auto whole = RoundToWhole(df, a, ModeOf(control));
  const auto fits = hn::And(hn::Ge(whole, hn::Set(df, kLeast)),
                            hn::Lt(whole, hn::Set(df, kBeyond)));
  // A value that saturates is invalid, and not inexact.
  if ((control & RVV_INEXACT) == 0) {
    chunk.refused |=
        !AllActive(df, hn::Or(hn::Not(fits), hn::Eq(whole, a)), chunk);
  }
  // In a loop the host would trap on a value that does not fit.
  auto result = hn::BitCast(
      du, hn::ConvertInRangeTo(converted, hn::IfThenElseZero(fits, whole)));
  if (HWY_UNLIKELY(!AllActive(df, fits, chunk))) {
    chunk.refused |= (control & RVV_INVALID) == 0;
    // A NaN gives the greatest.
    const auto limit =
        hn::IfThenElse(hn::RebindMask(du, hn::Lt(whole, hn::Zero(df))),
                       hn::Set(du, static_cast<Bits>(hwy::LimitsMin<T>())),
                       hn::Set(du, hwy::LimitsMax<T>()));
    result = hn::IfThenElse(hn::RebindMask(du, fits), result, limit);
  }
  if constexpr (sizeof(T) < sizeof(Host)) {
    return hn::TruncateTo(hn::Rebind<Bits, DF>(), result);
  } else {
    return result;
  }
}

}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
