// SPDX-License-Identifier: GPL-2.0-or-later
// Floating-point arithmetic, single-width and widening.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/float.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/exact_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

// The instructions that never round.
template <size_t kWidth, class Format, bool kHasScalar, class Op>
uint64_t ExactKernel(void* vd, const void* vs2, uint64_t src1, uint64_t vl,
                     const void* mask, uint64_t control) {
  const Tag<typename Format::Host, kWidth> df;
  return ForEachFloatVector<kWidth, typename Format::Bits>(
      df, {vd, vl, mask, control}, [&](Chunk& chunk) SIMD_LAMBDA {
        const auto a = LoadFloats<Format>(df, vs2, chunk);
        auto b = a;
        if constexpr (!Op::kUnary) {
          b = LoadFloats<Format, kHasScalar>(df, src1, chunk);
        }
        return Format::Narrow(
            df,
            Op::template Apply<Format>(a, b, control, chunk, [&]() SIMD_LAMBDA {
              return MayPassNans<Format, kHasScalar>(
                  df, vs2, Op::kUnary ? reinterpret_cast<uintptr_t>(vs2) : src1,
                  control, chunk);
            }));
      });
}

// The specification's tables hold the function's value in the middle of each
// interval, rounded to seven bits.
template <bool kRoot>
struct Estimate : FloatOp {
  static constexpr bool kUnary = true;

  template <class Format, class V, class F>
  static HWY_INLINE V Apply(V a, V /*b*/, uint64_t flags, Chunk& chunk,
                            const F& may_pass_nans) {
    const hn::DFromV<V> df;
    const V size = kRoot ? a : hn::Abs(a);
    const auto in_table =
        hn::And(hn::Ge(size, hn::Set(df, Format::kLeastNormal)),
                hn::Lt(size, hn::Set(df, kRoot ? Format::kGreatest
                                               : 1 / Format::kLeastNormal)));
    const V estimate = FromTable(hn::IfThenElse(in_table, a, hn::Set(df, 1)));
    if (HWY_LIKELY(AllActive(df, in_table, chunk))) {
      return estimate;
    }
    // For the special values it is the function itself.
    auto known =
        hn::Or(in_table, hn::Or(hn::IsNaN(a), hn::Eq(size, hn::Inf(df))));
    if ((flags & RVV_DIVIDE_BY_ZERO) != 0) {
      known = hn::Or(known, IsZero(a));
    }
    if ((flags & RVV_INVALID) != 0) {
      known = hn::Or(known, hn::Lt(size, hn::Zero(df)));
    }
    chunk.refused |= !AllActive(df, known, chunk) || !may_pass_nans();
    return hn::IfThenElse(in_table, estimate, CanonicalNans(df, Function(a)));
  }

  template <class V>
  static HWY_INLINE V Function(V a) {
    return hn::Div(hn::Set(hn::DFromV<V>(), 1), kRoot ? hn::Sqrt(a) : a);
  }

  template <class V>
  static HWY_INLINE V FromTable(V a) {
    const hn::DFromV<V> df;
    const hn::RebindToUnsigned<decltype(df)> du;
    using Bits = hn::TFromD<decltype(du)>;
    constexpr Bits kStep = Bits{1}
                           << (Native<hn::TFromV<V>>::kFractionBits - 7);
    constexpr Bits kInterval = kRoot ? 2 * kStep : kStep;
    const V middle =
        hn::BitCast(df, hn::OrAnd(hn::Set(du, kInterval / 2),
                                  hn::BitCast(du, a), hn::Set(du, -kInterval)));
    const V value = Function(middle);
    return hn::BitCast(
        df, hn::And(hn::Add(hn::BitCast(du, value), hn::Set(du, kStep / 2)),
                    hn::Set(du, -kStep)));
  }
};

// vfclass.
template <size_t kWidth, class Format>
uint64_t Classify(void* vd, const void* vs2, uint64_t /*src1*/, uint64_t vl,
                  const void* mask, uint64_t control) {
  using Bits = Format::Bits;
  constexpr Bits kNormal = Bits{1} << Format::kFractionBits;
  constexpr Bits kInfinity = kInfinityBits<Format>;
  const Tag<Bits, kWidth> d;
  return ForEachVector(
      d, {vd, vl, mask, control}, [&](Chunk& chunk) SIMD_LAMBDA {
        const auto bits = LoadLanes(d, vs2, chunk.first);
        const auto size = hn::AndNot(hn::SignBit(d), bits);
        const auto negative = hn::Ne(size, bits);
        auto result = hn::IfThenElse(negative, hn::Set(d, 8), hn::Set(d, 16));
        const auto from = [&](Bits least, int if_negative,
                              int if_not) SIMD_LAMBDA {
          result = hn::IfThenElse(
              hn::Lt(size, hn::Set(d, least)), result,
              hn::IfThenElse(negative, hn::Set(d, 1 << if_negative),
                             hn::Set(d, 1 << if_not)));
        };
        from(1, 2, 5);
        from(kNormal, 1, 6);
        from(kInfinity, 0, 7);
        from(kInfinity + 1, 8, 8);
        from(kInfinity + kNormal / 2, 9, 9);
        return result;
      });
}

template <size_t kWidth, class Op>
RvvCall Exact(const RvvForm& form) {
  return WithFormat(form.sew_bytes, form.altfmt, [&]<class Format>(Format) {
    return MayStop(HasScalar(form)
                       ? ExactKernel<kWidth, Format, !Op::kUnary, Op>
                       : ExactKernel<kWidth, Format, false, Op>);
  });
}

template <size_t kWidth, class Op>
RvvCall SingleWidth(const RvvForm& form) {
  return WithFormat(form.sew_bytes, form.altfmt, [&]<class Format>(Format) {
    return FloatCall<kWidth, Op, Format>(form);
  });
}

template <size_t kWidth, class Op, bool kWideVs2 = false>
RvvCall Widen(const RvvForm& form, bool bf16 = false) {
  return WithFormat<2 | 4>(
      form.sew_bytes, form.altfmt || bf16, [&]<class Format>(Format) {
        using Vs2 = std::conditional_t<kWideVs2, Wider<Format>, Format>;
        return FloatCall<kWidth, Op, Wider<Format>, Vs2, Format>(form);
      });
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  switch (form.insn.op) {
    case RVV_VFADD:
      return SingleWidth<kWidth, Add>(form);
    case RVV_VFSUB:
      return SingleWidth<kWidth, Subtract>(form);
    case RVV_VFMIN:
      return Exact<kWidth, Extreme<false>>(form);
    case RVV_VFMAX:
      return Exact<kWidth, Extreme<true>>(form);
    case RVV_VFSQRT:
      return SingleWidth<kWidth, SquareRoot>(form);
    case RVV_VFRSQRT7:
      return Exact<kWidth, Estimate<true>>(form);
    case RVV_VFREC7:
      return Exact<kWidth, Estimate<false>>(form);
    case RVV_VFCLASS:
      return WithFormat(form.sew_bytes, form.altfmt, [&]<class Format>(Format) {
        return RvvCall{.kernel = Classify<kWidth, Format>};
      });
    case RVV_VFDIV:
      return SingleWidth<kWidth, Divide<false>>(form);
    case RVV_VFRDIV:
      return SingleWidth<kWidth, Divide<true>>(form);
    case RVV_VFMUL:
      return SingleWidth<kWidth, Multiply>(form);
    case RVV_VFRSUB:
      return SingleWidth<kWidth, Sum<true, false>>(form);
    case RVV_VFWADD:
      return Widen<kWidth, Add>(form);
    case RVV_VFWSUB:
      return Widen<kWidth, Subtract>(form);
    case RVV_VFWADD_W:
      return Widen<kWidth, Add, true>(form);
    case RVV_VFWSUB_W:
      return Widen<kWidth, Subtract, true>(form);
    case RVV_VFWMUL:
      return Widen<kWidth, Multiply>(form);
    case RVV_VFMACC:
      return SingleWidth<kWidth, MulAdd<>>(form);
    case RVV_VFNMACC:
      return SingleWidth<kWidth, NegMulSub<>>(form);
    case RVV_VFMSAC:
      return SingleWidth<kWidth, MulSub<>>(form);
    case RVV_VFNMSAC:
      return SingleWidth<kWidth, NegMulAdd<>>(form);
    case RVV_VFMADD:
      return SingleWidth<kWidth, MulAdd<false>>(form);
    case RVV_VFNMADD:
      return SingleWidth<kWidth, NegMulSub<false>>(form);
    case RVV_VFMSUB:
      return SingleWidth<kWidth, MulSub<false>>(form);
    case RVV_VFNMSUB:
      return SingleWidth<kWidth, NegMulAdd<false>>(form);
    case RVV_VFWMACC:
      return Widen<kWidth, MulAdd<>>(form);
    case RVV_VFWNMACC:
      return Widen<kWidth, NegMulSub<>>(form);
    case RVV_VFWMSAC:
      return Widen<kWidth, MulSub<>>(form);
    case RVV_VFWNMSAC:
      return Widen<kWidth, NegMulAdd<>>(form);
    case RVV_VFWMACCBF16:
      return Widen<kWidth, MulAdd<>>(form, true);
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Float)
