// SPDX-License-Identifier: GPL-2.0-or-later
// The two 16-bit float formats, computed on in binary32.
//
// binary32 has at least 2p + 2 significant bits for either format's p, so one
// add, multiply, divide or square root in it and then Narrow rounds correctly.

#if defined(SIMD_HALF_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SIMD_HALF_INL_H
#undef SIMD_HALF_INL_H
#else
#define SIMD_HALF_INL_H
#endif

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace simd::HWY_NAMESPACE {

// In all these functions DF describes float lanes, and the 16-bit values are
// unsigned lanes: as many, or from NarrowTwo twice as many. Narrow rounds to
// nearest even.

struct Fp16 {
  static constexpr int kFractionBits = 10;
  static constexpr uint16_t kExponent = 0x7c00;
  static constexpr uint16_t kCanonicalNan = 0x7e00;

  template <class DF, class V>
  static HWY_INLINE hn::Vec<DF> Widen(DF df, V bits) {
    if constexpr (kHostConverts) {
      return hn::PromoteTo(df,
                           hn::BitCast(hn::Rebind<hwy::float16_t, DF>(), bits));
    } else {
      return WidenByScaling(df,
                            hn::PromoteTo(hn::RebindToUnsigned<DF>(), bits));
    }
  }

  template <class DF>
  static HWY_INLINE auto Narrow(DF df, hn::Vec<DF> v) {
    const hn::Rebind<uint16_t, DF> d16;
    if constexpr (kHostConverts) {
      return hn::BitCast(d16,
                         hn::DemoteTo(hn::Rebind<hwy::float16_t, DF>(), v));
    } else {
      return hn::TruncateTo(d16, NarrowByAdding(df, v));
    }
  }

  template <class DF>
  static HWY_INLINE auto NarrowTwo(DF df, hn::Vec<DF> low, hn::Vec<DF> high) {
    return hn::Combine(hn::Repartition<uint16_t, DF>(), Narrow(df, high),
                       Narrow(df, low));
  }

 private:
  // Elsewhere Highway emulates the conversions, without infinities and NaNs.
  static constexpr bool kHostConverts =
      HWY_TARGET <= HWY_AVX2 || (HWY_TARGET & HWY_ALL_NEON) != 0;

  template <class DF, class V>
  static HWY_INLINE hn::Vec<DF> WidenByScaling(DF df, V bits) {
    const hn::RebindToUnsigned<DF> du;
    const auto fields = hn::ShiftLeft<13>(hn::And(bits, hn::Set(du, 0x7fff)));
    const auto size = hn::Mul(hn::BitCast(df, fields), hn::Set(df, 0x1p112F));
    const auto special =
        hn::IfThenElseZero(hn::Ge(size, hn::Set(df, 0x1p16F)), hn::Inf(df));
    return hn::CopySignToAbs(hn::Or(size, special),
                             hn::BitCast(df, hn::ShiftLeft<16>(bits)));
  }

  // Adding 2^13 times the value's power of
  // two leaves the rounded significand in the sum's low bits.
  template <class DF>
  static HWY_INLINE auto NarrowByAdding(DF df, hn::Vec<DF> v) {
    const hn::RebindToUnsigned<DF> du;
    const auto magnitude = hn::Min(hn::Abs(v), hn::Set(df, 0x1p16F));
    const auto power =
        hn::Max(hn::And(magnitude, hn::Inf(df)), hn::Set(df, 0x1p-14F));
    const auto sum = hn::Add(magnitude, hn::Mul(power, hn::Set(df, 0x1p13F)));
    const auto exponent = hn::ShiftRight<13>(hn::Sub(
        hn::BitCast(du, power), hn::BitCast(du, hn::Set(df, 0x1p-14F))));
    const auto finite =
        hn::Add(exponent, hn::And(hn::BitCast(du, sum), hn::Set(du, 0xfff)));
    const auto sign =
        hn::And(hn::ShiftRight<16>(hn::BitCast(du, v)), hn::Set(du, 0x8000));
    return hn::IfThenElse(hn::RebindMask(du, hn::IsNaN(v)),
                          hn::Set(du, kCanonicalNan), hn::Or(sign, finite));
  }
};

// Highway's demotion flushes subnormals on some targets, so this is integer
// arithmetic. A NaN stays one only if its low 16 bits are zero.
struct Bf16 {
  static constexpr int kFractionBits = 7;
  static constexpr uint16_t kExponent = 0x7f80;
  static constexpr uint16_t kCanonicalNan = 0x7fc0;

  template <class DF, class V>
  static HWY_INLINE hn::Vec<DF> Widen(DF df, V bits) {
    const hn::RebindToUnsigned<DF> du;
    return hn::BitCast(df, hn::ShiftLeft<16>(hn::PromoteTo(du, bits)));
  }

  template <class DF>
  static HWY_INLINE auto Narrow(DF df, hn::Vec<DF> v) {
    return hn::TruncateTo(hn::Rebind<uint16_t, DF>(),
                          hn::ShiftRight<16>(AddHalf(df, v)));
  }

  template <class DF>
  static HWY_INLINE auto NarrowTwo(DF df, hn::Vec<DF> low, hn::Vec<DF> high) {
    const hn::Repartition<uint16_t, DF> d16;
    return hn::ConcatOdd(d16, hn::BitCast(d16, AddHalf(df, high)),
                         hn::BitCast(d16, AddHalf(df, low)));
  }

 private:
  template <class DF>
  static HWY_INLINE auto AddHalf(DF /*df*/, hn::Vec<DF> v) {
    const hn::RebindToUnsigned<DF> du;
    const auto bits = hn::BitCast(du, v);
    const auto odd = hn::TestBit(bits, Settled(hn::Set(du, 0x10000)));
    return hn::MaskedAddOr(Settled(hn::Add(bits, hn::Set(du, 0x7fff))), odd,
                           bits, Settled(hn::Set(du, 0x8000)));
  }
};

}  // namespace simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
