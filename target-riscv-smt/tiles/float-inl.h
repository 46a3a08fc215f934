// SPDX-License-Identifier: GPL-2.0-or-later
// Floating-point tiles: vmadot.hp (5.4), vfwmadot and its slides (6).

#if defined(SMT_TILES_FLOAT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SMT_TILES_FLOAT_INL_H
#undef SMT_TILES_FLOAT_INL_H
#else
#define SMT_TILES_FLOAT_INL_H
#endif

#include <cmath>

#include "simd/half-inl.h"
#include "simd/rounding-inl.h"
#include "target-riscv-smt/tiles/integer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace smt::HWY_NAMESPACE {

using FloatTag = hn::CappedTag<float, 16>;
using HalfTag = hn::Rebind<uint16_t, FloatTag>;
using FloatTile = Block<FloatTag, kA100Side * kA100Side>;

// The eight scales, in the columns of C's vector `index`.
HWY_INLINE hn::Vec<HalfTag> ScalesFor(const void* scales, size_t index) {
  if constexpr (kLanes<HalfTag> > kA100Side) {
    return hn::LoadDup128(HalfTag(), static_cast<const uint16_t*>(scales));
  } else {
    return LoadLanes(HalfTag(), scales, index * kLanes<HalfTag> % kA100Side);
  }
}

// NaNs are rare, and one test finds those of two vectors.
HWY_INLINE FloatTile WithCanonicalNans(const FloatTile& tile) {
  const FloatTag df;
  auto nans = hn::MaskFalse(df);
  SIMD_UNROLL
  for (size_t i = 0; i < FloatTile::kVectors; i += 2) {
    nans = hn::Or(nans, hn::IsEitherNaN(tile.v[i], tile.v[i + 1]));
  }
  if (HWY_LIKELY(hn::AllFalse(df, nans))) {
    return tile;
  }
  return FloatTile::Make(
      [&](size_t i) SIMD_LAMBDA { return CanonicalNans(df, tile.v[i]); });
}

// Applies `f` to the lanes as binary64, and rounds its result to binary32.
template <class F, class... V>
HWY_INLINE hn::Vec<FloatTag> InDoubles(const F& f, V... v) {
  const hn::Repartition<double, FloatTag> dd;
  const hn::Half<FloatTag> half;
  return hn::Combine(FloatTag(),
                     hn::DemoteTo(half, f(hn::PromoteUpperTo(dd, v)...)),
                     hn::DemoteTo(half, f(hn::PromoteLowerTo(dd, v)...)));
}

// dot * scale + c, such that narrowing it to Half rounds the exact value. The
// nearest binary32 will do, unless it lies just half way between two of Half's.
template <class Half, class V>
HWY_INLINE V ScaledSum(V dot, V scale, V c) {
#if HWY_TARGET <= HWY_AVX3
  return MulAddRoundedToOdd(dot, scale, c);
#else
  const hn::RebindToUnsigned<FloatTag> du;
  constexpr uint32_t kTie = 1 << (22 - Half::kFractionBits);
  // The product has at most 31 bits, so binary64 holds it.
  const auto mul_add = [](auto a, auto b, auto c)
                           SIMD_LAMBDA { return hn::MulAdd(a, b, c); };
  const V sum = HWY_NATIVE_FMA ? mul_add(dot, scale, c)
                               : InDoubles(mul_add, dot, scale, c);
  const auto cut = hn::And(hn::BitCast(du, sum), hn::Set(du, 2 * kTie - 1));
  if (HWY_LIKELY(hn::AllFalse(du, hn::Eq(cut, hn::Set(du, kTie))))) {
    return sum;
  }
  // At a tie the product is not far below the sum, so their difference is
  // exact.
  const auto error = [](auto dot, auto scale, auto c, auto sum) SIMD_LAMBDA {
    return hn::Add(hn::MulSub(dot, scale, sum), c);
  };
  return RoundedToOdd(sum, InDoubles(error, dot, scale, c, sum));
#endif
}

template <class E, class Half>
void Scaled(void* vd, const void* vs1, const void* vs2, const void* scales) {
  const FloatTag df;
  const auto dots = RegisterProduct<E, kA100Bytes, kA100Side>(vs1, vs2);

  const auto c = WithCanonicalNans(FloatTile::Make([&](size_t i) SIMD_LAMBDA {
    // A dot is an integer below 2^20, so binary32 holds it.
    return ScaledSum<Half>(
        hn::ConvertTo(df, dots.v[i]), Half::Widen(df, ScalesFor(scales, i)),
        Half::Widen(df, LoadLanes(HalfTag(), vd, i * kLanes<HalfTag>)));
  }));
  SIMD_UNROLL
  for (size_t i = 0; i < FloatTile::kVectors; i += 2) {
    StoreLanes(Half::NarrowTwo(df, c.v[i], c.v[i + 1]), hn::Twice<HalfTag>(),
               vd, i * kLanes<HalfTag>);
  }
}

// The A100 takes a subnormal input as a zero of its sign.
template <class Half>
HWY_INLINE FloatTile WidenFlushing(const void* from) {
  const HalfTag dh;
  const hn::Twice<HalfTag> dh2;
  FloatTile tile;
  SIMD_UNROLL
  for (size_t i = 0; i < FloatTile::kVectors / 2; ++i) {
    const auto bits = LoadLanes(dh2, from, 2 * i * kLanes<HalfTag>);
    const auto exponent = hn::And(bits, hn::Set(dh2, Half::kExponent));
    const auto flushed =
        hn::IfThenElse(hn::Eq(exponent, hn::Zero(dh2)),
                       hn::And(bits, hn::Set(dh2, 0x8000)), bits);
    tile.v[2 * i] = Half::Widen(FloatTag(), hn::LowerHalf(dh, flushed));
    tile.v[2 * i + 1] = Half::Widen(FloatTag(), hn::UpperHalf(dh, flushed));
  }
  return tile;
}

// An FP16 product is exact in binary32, so it need not be fused. A BF16 product
// can leave the range, and Highway's MulAdd is not fused on every target.
template <class Half, class V>
HWY_INLINE V FusedMulAdd(V a, V b, V c) {
  if constexpr (HWY_NATIVE_FMA || std::is_same_v<Half, Fp16>) {
    return hn::MulAdd(a, b, c);
  } else {
    std::array<float, kLanes<FloatTag>> lanes{};
    for (size_t i = 0; i < lanes.size(); ++i) {
      lanes[i] = std::fma(hn::ExtractLane(a, i), hn::ExtractLane(b, i),
                          hn::ExtractLane(c, i));
    }
    return hn::LoadU(FloatTag(), lanes.data());
  }
}

template <class Half>
void FloatDot(void* vd, const void* vs1, const void* vs2, const void* /*aux*/) {
  constexpr size_t kDepth = 8;
  const FloatTag df;
  const auto a = WidenFlushing<Half>(vs1);
  const Columns<FloatTag, kA100Side, kDepth> b(WidenFlushing<Half>(vs2));
  auto c = FloatTile::Load(vd);

  SIMD_UNROLL
  for (size_t step = 0; step < kDepth; ++step) {
    c = FloatTile::Make([&](size_t i) SIMD_LAMBDA {
      return FusedMulAdd<Half>(RowsAt<kA100Side>(a, i, step),
                               b.v[step][i % b.kParts], c.v[i]);
    });
  }
  c = WithCanonicalNans(c);
  SIMD_UNROLL
  for (size_t i = 0; i < FloatTile::kVectors; ++i) {
    StoreLanes(c.v[i], df, vd, i * kLanes<FloatTag>);
  }
}

}  // namespace smt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
