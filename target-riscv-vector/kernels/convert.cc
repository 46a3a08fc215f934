// SPDX-License-Identifier: GPL-2.0-or-later
// Conversions between floating-point formats, and to and from integers.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/convert.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/exact_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

// Cuts a value to the format's precision, which Narrow then keeps.
struct ToOdd : Reformat {
  static constexpr bool kZeroIsExact = false;
  template <class Format, class V>
  static HWY_INLINE V Apply(V a, V /*b*/, V /*c*/, Chunk& chunk) {
    const hn::DFromV<V> df;
    const hn::RebindToUnsigned<decltype(df)> du;
    constexpr auto kLast =
        hn::TFromD<decltype(du)>{1}
        << (Native<hn::TFromV<V>>::kFractionBits - Format::kFractionBits);
    const V size = hn::Abs(a);
    const auto normal = hn::And(hn::Gt(size, hn::Set(df, Format::kLeastNormal)),
                                hn::Le(size, hn::Set(df, Format::kGreatest)));
    chunk.refused |=
        !AllActive(df, hn::Or(normal, hn::Or(IsZero(a), hn::IsNaN(a))), chunk);
    const auto bits = hn::BitCast(du, a);
    const auto below = hn::Set(du, kLast - 1);
    const auto sticky = hn::Add(hn::And(bits, below), below);
    return hn::BitCast(df, hn::AndNot(below, hn::Or(bits, sticky)));
  }
  template <class V>
  static HWY_INLINE auto IsExact(V a, V /*b*/, V /*c*/, V result) {
    return hn::Eq(a, result);
  }
};

template <size_t kWidth, class T, class Format>
uint64_t ToInteger(void* vd, const void* vs2, uint64_t /*src1*/, uint64_t vl,
                   const void* mask, uint64_t control) {
  const Tag<WholeHost<T, Format>, kWidth> df;
  return ForEachFloatVector<kWidth, hwy::MakeUnsigned<T>>(
      df, {vd, vl, mask, control}, [&](Chunk& chunk) SIMD_LAMBDA {
        return ToWhole<T>(df, LoadFloats<Format>(df, vs2, chunk), control,
                          chunk);
      });
}

// Returns choose(T()) for the integer of `bytes`, which is the format's size,
// half of it or twice it.
template <class Format, class F>
RvvCall WithInteger(unsigned bytes, bool is_signed, const F& choose) {
  constexpr size_t kSize = sizeof(typename Format::Bits);
  return WithConstant<kSize / 2, kSize, HWY_MIN(2 * kSize, 8)>(
      bytes, [&](auto size) {
        return is_signed ? choose(hwy::SignedFromSize<size>())
                         : choose(hwy::UnsignedFromSize<size>());
      });
}

template <size_t kWidth>
RvvCall FloatToWider(RvvForm form, bool bf16) {
  form.frm = kNearestEven;  // It is exact.
  return WithFormat<2 | 4>(form.sew_bytes, bf16, [&]<class Format>(Format) {
    return FloatCall<kWidth, Reformat, Wider<Format>, Format>(form);
  });
}

template <size_t kWidth, class Op>
RvvCall FloatToNarrower(const RvvForm& form, bool bf16) {
  return WithFormat<2 | 4>(form.sew_bytes, bf16, [&]<class Format>(Format) {
    return FloatCall<kWidth, Op, Format, Wider<Format>>(form);
  });
}

unsigned BytesOf(const RvvForm& form, RvvOperand operand) {
  return form.sew_bytes * (operand.shape == RVV_SHAPE_WIDE ? 2 : 1);
}

template <size_t kWidth>
RvvCall IntegerToFloat(const RvvForm& form, bool is_signed) {
  return WithFormat(
      BytesOf(form, form.insn.vd), form.altfmt, [&]<class Format>(Format) {
        return WithInteger<Format>(
            BytesOf(form, form.insn.vs2), is_signed, [&]<class T>(T) {
              return FloatCall<kWidth, FromInteger, Format, Whole<T>>(form);
            });
      });
}

template <size_t kWidth>
RvvCall FloatToInteger(const RvvForm& form, bool is_signed, unsigned mode) {
  return WithFormat(
      BytesOf(form, form.insn.vs2), form.altfmt, [&]<class Format>(Format) {
        return WithInteger<Format>(
            BytesOf(form, form.insn.vd), is_signed, [&]<class T>(T) {
              return MayStop(ToInteger<kWidth, T, Format>, mode);
            });
      });
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  switch (form.insn.op) {
    case RVV_VFCVT_XU_F:
    case RVV_VFWCVT_XU_F:
    case RVV_VFNCVT_XU_F:
      return FloatToInteger<kWidth>(form, false, form.frm);
    case RVV_VFCVT_X_F:
    case RVV_VFWCVT_X_F:
    case RVV_VFNCVT_X_F:
      return FloatToInteger<kWidth>(form, true, form.frm);
    case RVV_VFCVT_RTZ_XU_F:
    case RVV_VFWCVT_RTZ_XU_F:
    case RVV_VFNCVT_RTZ_XU_F:
      return FloatToInteger<kWidth>(form, false, kToZero);
    case RVV_VFCVT_RTZ_X_F:
    case RVV_VFWCVT_RTZ_X_F:
    case RVV_VFNCVT_RTZ_X_F:
      return FloatToInteger<kWidth>(form, true, kToZero);
    case RVV_VFCVT_F_XU:
    case RVV_VFWCVT_F_XU:
    case RVV_VFNCVT_F_XU:
      return IntegerToFloat<kWidth>(form, false);
    case RVV_VFCVT_F_X:
    case RVV_VFWCVT_F_X:
    case RVV_VFNCVT_F_X:
      return IntegerToFloat<kWidth>(form, true);
    case RVV_VFWCVT_F_F:
      return FloatToWider<kWidth>(form, form.altfmt);
    case RVV_VFWCVTBF16_F_F:
      return FloatToWider<kWidth>(form, true);
    case RVV_VFNCVT_F_F:
      return FloatToNarrower<kWidth, Reformat>(form, form.altfmt);
    case RVV_VFNCVTBF16_F_F:
      return FloatToNarrower<kWidth, Reformat>(form, true);
    case RVV_VFNCVT_ROD_F_F: {
      RvvForm nearest = form;
      nearest.frm = kNearestEven;  // ToOdd leaves nothing to round.
      return FloatToNarrower<kWidth, ToOdd>(nearest, form.altfmt);
    }
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Convert)
