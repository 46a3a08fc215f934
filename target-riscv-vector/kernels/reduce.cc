// SPDX-License-Identifier: GPL-2.0-or-later
// Reductions.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/reduce.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/float-inl.h"
#include "target-riscv-vector/kernels/integer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

template <class Op, class D>
HWY_INLINE hn::TFromD<D> FoldLanes(D d, hn::Vec<D> v) {
  if constexpr (kLanes<D> == 1) {
    return hn::GetLane(v);
  } else {
    const hn::Half<D> half;
    return FoldLanes<Op>(
        half, Op()(hn::LowerHalf(half, v), hn::UpperHalf(half, v), d));
  }
}

// Folds load(chunk) over the active elements and `first`. `neutral` changes no
// result: 0 for sums, and `first` itself for the operations that are
// idempotent.
template <class Op, class D, class F>
HWY_INLINE hn::TFromD<D> Fold(D d, hn::TFromD<D> first, hn::TFromD<D> neutral,
                              size_t vl, const void* mask, const F& load) {
  const auto filler = hn::Set(d, neutral);
  auto folded = hn::IfThenElse(hn::FirstN(d, 1), hn::Set(d, first), filler);
  RVV_LOOP
  for (size_t i = 0; i < vl; i += kLanes<D>) {
    auto v = load(i);
    if (mask != nullptr || i + kLanes<D> > vl) {
      v = hn::IfThenElse(ToMask(d, ActiveBits(mask, i, vl)), v, filler);
    }
    folded = Op()(folded, v, d);
  }
  return FoldLanes<Op>(d, folded);
}

template <size_t kWidth, class T>
HWY_INLINE void StoreFirstElement(void* vd, T value) {
  const Tag<hwy::MakeUnsigned<T>, kWidth> d;
  const auto splat = hn::Set(d, static_cast<hwy::MakeUnsigned<T>>(value));
  StoreLanes(hn::IfThenElse(hn::FirstN(d, 1), splat, LoadLanes(d, vd)), d, vd);
}

template <class T>
HWY_INLINE T FirstElement(uint64_t src1) {
  return *static_cast<const T*>(AsRegister(src1));
}

template <size_t kWidth, class TD, class TA, bool kIdempotent, class Op>
uint64_t IntegerReduction(void* vd, const void* vs2, uint64_t src1, uint64_t vl,
                          const void* mask, uint64_t /*control*/) {
  const Tag<TD, kWidth> d;
  if (vl != 0) {
    const TD first = FirstElement<TD>(src1);
    StoreFirstElement<kWidth>(
        vd, Fold<Op>(d, first, kIdempotent ? first : 0, vl, mask,
                     [&](size_t i) SIMD_LAMBDA {
                       return Extend(
                           d, LoadLanes(hn::Rebind<TA, decltype(d)>(), vs2, i));
                     }));
  }
  return 0;
}

// As signed integers, these keys are ordered as the floats are, with -0 below
// +0 and the NaNs at both ends. The mapping is its own inverse.
template <class V>
HWY_INLINE V OrderKey(V bits) {
  return hn::Xor(bits, hn::AndNot(hn::SignBit(hn::DFromV<V>()),
                                  hn::BroadcastSignBit(bits)));
}

template <class Format>
constexpr Format::Bits kNanBits =
    kInfinityBits<Format> | typename Format::Bits{1}
                                << (Format::kFractionBits - 1);

template <class Format, class D>
HWY_INLINE hn::Mask<D> AreNans(D d, hn::Vec<D> bits) {
  return hn::Gt(hn::AndNot(hn::SignBit(d), bits),
                hn::Set(d, kInfinityBits<Format>));
}

// The index of the first active NaN in vs2, or else vl. It is -1 if a NaN would
// raise a new flag, or if nothing is active: then vs1's NaN keeps its bits.
template <size_t kWidth, class FD, class FA>
HWY_NOINLINE int64_t FirstNan(const void* vs2, uint64_t src1, uint64_t vl,
                              const void* mask, uint64_t control) {
  const Tag<hwy::MakeSigned<typename FA::Bits>, kWidth> d;
  bool quiet = IsQuiet<FD>(hn::CappedTag<typename FD::Bits, 1>(), src1,
                           {.first = 0, .active = 1, .partial = false});
  uint64_t first = vl;
  uint64_t any = 0;
  RVV_LOOP
  for (size_t i = 0; i < vl; i += kLanes<decltype(d)>) {
    const uint64_t active =
        ActiveBits(mask, i, vl) & LowBits(kLanes<decltype(d)>);
    const uint64_t nans =
        ToBits(d, AreNans<FA>(d, LoadLanes(d, vs2, i))) & active;
    if (nans != 0) {
      first = HWY_MIN(first, i + std::countr_zero(nans));
      quiet &= IsQuiet<FA>(d, vs2, {i, active, true});
    }
    any |= active;
  }
  return any != 0 && (quiet || (control & RVV_INVALID) != 0)
             ? static_cast<int64_t>(first)
             : -1;
}

// A NaN's key is replaced with the one that never wins, itself a NaN's.
template <size_t kWidth, class Format, class Op>
uint64_t FloatExtreme(void* vd, const void* vs2, uint64_t src1, uint64_t vl,
                      const void* mask, uint64_t control) {
  using T = hwy::MakeSigned<typename Format::Bits>;
  const Tag<T, kWidth> d;
  const auto worst = hn::Not(Op()(hn::Set(d, hwy::LimitsMin<T>()),
                                  hn::Set(d, hwy::LimitsMax<T>()), d));
  uint64_t nans = 0;
  const auto key = [&](auto bits, uint64_t active) SIMD_LAMBDA {
    const auto is_nan = AreNans<Format>(d, bits);
    nans |= ToBits(d, is_nan) & active;
    return hn::IfThenElse(is_nan, worst, OrderKey(bits));
  };

  const T first = hn::GetLane(key(hn::Set(d, FirstElement<T>(src1)), 1));
  const T best = Fold<Op>(d, first, first, vl, mask, [&](size_t i) SIMD_LAMBDA {
    return key(LoadLanes(d, vs2, i), ActiveBits(mask, i, vl));
  });
  if (HWY_UNLIKELY(vl == 0 || nans != 0) &&
      (kInLoop ||
       FirstNan<kWidth, Format, Format>(vs2, src1, vl, mask, control) < 0)) {
    return 0;
  }
  StoreFirstElement<kWidth, T>(vd,
                               !kInLoop && best == hn::GetLane(worst)
                                   ? kNanBits<Format>
                                   : hn::GetLane(OrderKey(hn::Set(d, best))));
  return RVV_FINISHED;
}

// QEMU adds in order for vfredusum too, so no sum can be split over lanes. A
// sum never underflows, and an overflow or a NaN lasts to the end, unless it is
// kDirected. Returns whether it is finite and raises nothing new.
template <class FD, class FA, bool kDirected = false>
HWY_INLINE bool SumInOrder(const void* vs2, uint64_t src1, uint64_t vl,
                           const void* mask, uint64_t control,
                           typename FD::Bits& result) {
  const hn::CappedTag<typename FD::Host, 1> df;
  const auto load = [&]<class Format>(Format, const void* from,
                                      size_t i) SIMD_LAMBDA {
    return LoadFloats<Format>(df, from,
                              {.first = i, .active = 1, .partial = false});
  };
  auto sum = load(FD(), AsRegister(src1), 0);
  auto most = hn::Zero(df);

  for (size_t i = 0; i < vl; ++i) {
    if (mask != nullptr && (MaskBits(mask, i) & 1) == 0) {
      continue;
    }
    const auto term = load(FA(), vs2, i);
    const auto wide = hn::Add(sum, term);
    const auto next = FD::Widen(df, FD::Narrow(df, wide));
    if (HWY_UNLIKELY((control & RVV_INEXACT) == 0) &&
        hn::AllFalse(df, hn::And(IsExactSum(sum, term), hn::Eq(next, wide)))) {
      return false;
    }
    sum = next;
    most = kDirected ? hn::Max(most, hn::Abs(sum)) : most;
  }
  result = hn::GetLane(FD::Narrow(df, sum));
  return !hn::AllFalse(df, hn::IsFinite(sum)) &&
         hn::GetLane(most) < FD::kGreatest;
}

// For a sum that is not ordinary. Returns whether it has mended `sum`.
template <size_t kWidth, class FD, class FA>
HWY_NOINLINE bool MendSum(const void* vs2, uint64_t src1, uint64_t vl,
                          const void* mask, uint64_t control,
                          typename FD::Bits& sum) {
  constexpr auto kSize = hwy::LimitsMax<typename FD::Bits>() / 2;
  constexpr uint64_t kOverflowed = RVV_INEXACT | RVV_OVERFLOW;
  const int64_t first = FirstNan<kWidth, FD, FA>(vs2, src1, vl, mask, control);
  const bool may_overflow = (control & kOverflowed) == kOverflowed;
  if (first < 0) {
    return false;
  }
  if (may_overflow && (sum & kSize) == kInfinityBits<FD>) {
    return true;
  }
  typename FD::Bits before = 0;
  sum = kNanBits<FD>;
  // Else a quiet NaN must end it, with no new flag before that.
  return (may_overflow && (control & RVV_INVALID) != 0) ||
         (FirstElement<typename FD::Bits>(src1) & kSize) > kInfinityBits<FD> ||
         (first < static_cast<int64_t>(vl) &&
          SumInOrder<FD, FA>(vs2, src1, first, mask, control, before));
}

template <size_t kWidth, class FD, class FA>
uint64_t FloatSum(void* vd, const void* vs2, uint64_t src1, uint64_t vl,
                  const void* mask, uint64_t control) {
  typename FD::Bits sum = 0;
  const bool ordinary = SumInOrder<FD, FA>(vs2, src1, vl, mask, control, sum);
  if (HWY_UNLIKELY(vl == 0 || !ordinary)) {
    auto mended = sum;
    if (kInLoop ||
        !MendSum<kWidth, FD, FA>(vs2, src1, vl, mask, control, mended)) {
      return 0;
    }
    sum = mended;
  }
  StoreFirstElement<kWidth>(vd, sum);
  return RVV_FINISHED;
}

template <class FD, class FA, class... Argument>
HWY_NOINLINE bool DirectedSumInOrder(Argument&... argument) {
  return SumInOrder<FD, FA, true>(argument...);
}

template <size_t kWidth, class FD, class FA>
uint64_t DirectedSum(void* vd, const void* vs2, uint64_t src1, uint64_t vl,
                     const void* mask, uint64_t control) {
  typename FD::Bits sum = 0;
  if (vl == 0 || (control & RVV_INEXACT) == 0 ||
      !simd::InHostMode(ModeOf(control), [&] {
        return DirectedSumInOrder<FD, FA>(vs2, src1, vl, mask, control, sum);
      })) {
    return 0;
  }
  StoreFirstElement<kWidth>(vd, sum);
  return RVV_FINISHED;
}

template <size_t kWidth, class R, class A, bool kIdempotent, class Op>
RvvCall Integers(const RvvForm& form, Op /*op*/) {
  return WithSew(form, [&]<class Sew>(Sew) -> RvvCall {
    using TD = decltype(R::template Type<Sew>());
    using TA = decltype(A::template Type<Sew>());
    if constexpr (std::is_void_v<TD>) {
      return {};
    } else {
      return {.kernel = IntegerReduction<kWidth, TD, TA, kIdempotent, Op>};
    }
  });
}

template <size_t kWidth, class Op>
RvvCall Extreme(const RvvForm& form, Op /*op*/) {
  return WithFormat(form.sew_bytes, false, [&]<class Format>(Format) {
    return MayStop(FloatExtreme<kWidth, Format, Op>);
  });
}

template <size_t kWidth, bool kWidens>
RvvCall Sum(const RvvForm& form) {
  return WithFormat(form.sew_bytes, false, [&]<class Format>(Format) {
    using FD = std::conditional_t<kWidens, Wider<Format>, Format>;
    if constexpr (!kInLoop && simd::kHostChangesMode &&
                  sizeof(typename FD::Bits) > 2) {
      if (form.frm != kNearestEven && form.frm != kNearestAway) {
        return MayStop(DirectedSum<kWidth, FD, Format>, form.frm);
      }
    }
    return form.frm == kNearestEven ? MayStop(FloatSum<kWidth, FD, Format>)
                                    : RvvCall{};
  });
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  const auto add = RVV_OP(hn::Add(a, b));
  const auto min = RVV_OP(hn::Min(a, b));
  const auto max = RVV_OP(hn::Max(a, b));

  switch (form.insn.op) {
    case RVV_VREDSUM:
      return Integers<kWidth, U, U, false>(form, add);
    case RVV_VREDAND:
      return Integers<kWidth, U, U, true>(form, RVV_OP(hn::And(a, b)));
    case RVV_VREDOR:
      return Integers<kWidth, U, U, true>(form, RVV_OP(hn::Or(a, b)));
    case RVV_VREDXOR:
      return Integers<kWidth, U, U, false>(form, RVV_OP(hn::Xor(a, b)));
    case RVV_VREDMINU:
      return Integers<kWidth, U, U, true>(form, min);
    case RVV_VREDMIN:
      return Integers<kWidth, S, S, true>(form, min);
    case RVV_VREDMAXU:
      return Integers<kWidth, U, U, true>(form, max);
    case RVV_VREDMAX:
      return Integers<kWidth, S, S, true>(form, max);
    case RVV_VWREDSUMU:
      return Integers<kWidth, WideU, U, false>(form, add);
    case RVV_VWREDSUM:
      return Integers<kWidth, WideU, S, false>(form, add);
    case RVV_VFREDUSUM:
    case RVV_VFREDOSUM:
      return Sum<kWidth, false>(form);
    case RVV_VFREDMIN:
      return Extreme<kWidth>(form, min);
    case RVV_VFREDMAX:
      return Extreme<kWidth>(form, max);
    case RVV_VFWREDUSUM:
    case RVV_VFWREDOSUM:
      return Sum<kWidth, true>(form);
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Reduce)
