// SPDX-License-Identifier: GPL-2.0-or-later
// Conversions between floating-point formats, and to and from integers.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-smt/vector/convert.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-smt/vector/float_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

// Cuts a value to the format's precision, which Narrow then keeps.
struct ToOdd : FloatOp {
  static constexpr bool kUnary = true;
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
    chunk.refused |= !AllActive(df, hn::Or(normal, IsZero(a)), chunk);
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

template <size_t kWidth, class T, class Format>
uint64_t ToInteger(void* vd, const void* vs2, uint64_t /*src1*/, uint64_t vl,
                   const void* mask, uint64_t control) {
  using Host =
      std::common_type_t<typename Whole<T>::Host, typename Format::Host>;
  using Bits = hwy::MakeUnsigned<T>;
  constexpr auto kLeast = static_cast<Host>(hwy::LimitsMin<T>());
  constexpr auto kBeyond =
      static_cast<Host>((hwy::LimitsMax<T>() >> 1) + 1) * 2;
  const Tag<Host, kWidth> df;
  const hn::RebindToSigned<decltype(df)> di;
  const hn::RebindToUnsigned<decltype(df)> du;

  return ForEachFloatVector<kWidth, Bits>(
      df, {vd, vl, mask, control}, [&](Chunk& chunk) SIMD_LAMBDA {
        const auto a = LoadFloats<Format>(df, vs2, chunk);
        const auto whole = RoundToWhole(df, a, control >> RVV_PARAMETER_SHIFT);
        auto safe = hn::And(hn::Ge(whole, hn::Set(df, kLeast)),
                            hn::Lt(whole, hn::Set(df, kBeyond)));
        if ((control & RVV_INEXACT) == 0) {
          safe = hn::And(safe, hn::Eq(whole, a));
        }
        chunk.refused |= !AllActive(df, safe, chunk);

        if constexpr (sizeof(T) < sizeof(Host)) {
          return hn::TruncateTo(hn::Rebind<Bits, decltype(df)>(),
                                hn::BitCast(du, hn::ConvertTo(di, whole)));
        } else {
          return hn::BitCast(
              du, hn::ConvertTo(hn::Rebind<T, decltype(df)>(), whole));
        }
      });
}

// The low three bits of the vs1 field.
enum Kind : uint8_t {
  kToUnsigned,
  kToSigned,
  kFromUnsigned,
  kFromSigned,
  kToFloat,
  kToFloatOdd,
  kToUnsignedTruncating,
  kToSignedTruncating,
};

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
RvvCall ChooseFloatToFloat(const RvvForm& form, bool widens, bool odd,
                           bool bf16) {
  return WithFormat<2 | 4>(form.sew_bytes, bf16, [&]<class Format>(Format) {
    RvvForm nearest = form;
    nearest.frm = kNearestEven;
    if (widens) {
      return FloatCall<kWidth, Reformat, Wider<Format>, Format>(nearest);
    }
    return odd ? FloatCall<kWidth, ToOdd, Format, Wider<Format>>(nearest)
               : FloatCall<kWidth, Reformat, Format, Wider<Format>>(form);
  });
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  enum : uint8_t { kWidenBf16 = 0b01101, kNarrowBf16 = 0b11101 };
  if (Opcode(form) != Opf(0b010010)) {
    return {};
  }
  const bool widens = form.vs1 / 8 == 1;
  const unsigned from = form.sew_bytes * (form.vs1 / 8 == 2 ? 2 : 1);
  const unsigned to = form.sew_bytes * (widens ? 2 : 1);
  const unsigned kind = form.vs1 % 8;

  if (form.vs1 == kWidenBf16 || form.vs1 == kNarrowBf16) {
    return ChooseFloatToFloat<kWidth>(form, widens, false, true);
  }
  if (kind == kToFloat || kind == kToFloatOdd) {
    return ChooseFloatToFloat<kWidth>(form, widens, kind == kToFloatOdd,
                                      form.altfmt);
  }
  if (kind == kFromUnsigned || kind == kFromSigned) {
    return WithFormat(to, form.altfmt, [&]<class Format>(Format) {
      return WithInteger<Format>(from, kind == kFromSigned, [&]<class T>(T) {
        return FloatCall<kWidth, FromInteger, Format, Whole<T>>(form);
      });
    });
  }
  return WithFormat(from, form.altfmt, [&]<class Format>(Format) {
    return WithInteger<Format>(to, kind % 2 == 1, [&]<class T>(T) {
      RvvCall call = MayStop(ToInteger<kWidth, T, Format>, sizeof(T));
      call.parameter = kind >= kToUnsignedTruncating ? kToZero : form.frm;
      return call;
    });
  });
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Convert)
