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

// Rounds a dot product of E's elements to Half.
template <class E, class Half, class V>
HWY_INLINE V RoundDot(V dot) {
  const FloatTag df;
  constexpr bool kIsFp16 = std::is_same_v<Half, Fp16>;
  if constexpr (kIsFp16 && E::kBits == 8) {
    return Half::Round(df, dot);
  } else if constexpr (kIsFp16 && E::kASigned && E::kBSigned) {
    return dot;  // It is at most 2048.
  } else {
    // It cannot overflow, and adding a larger power of two drops the extra
    // bits.
    const V power = hn::And(dot, hn::Neg(hn::Inf(df)));
    const V larger = hn::Set(df, 1 << (23 - Half::kFractionBits));
    return hn::NegMulAdd(power, larger, hn::MulAdd(power, larger, dot));
  }
}

template <class E, class Half>
void Scaled(void* vd, const void* vs1, const void* vs2, const void* scales) {
  const FloatTag df;
  const auto dots = RegisterProduct<E, kA100Bytes, kA100Side>(vs1, vs2);

  const auto c = WithCanonicalNans(FloatTile::Make([&](size_t i) SIMD_LAMBDA {
    // A dot is an integer below 2^24, so binary32 holds it and its product.
    const auto dot = RoundDot<E, Half>(hn::ConvertTo(df, dots.v[i]));
    const auto term =
        Half::Round(df, hn::Mul(dot, Half::Widen(df, ScalesFor(scales, i))));
    return hn::Add(
        Half::Widen(df, LoadLanes(HalfTag(), vd, i * kLanes<HalfTag>)), term);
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
