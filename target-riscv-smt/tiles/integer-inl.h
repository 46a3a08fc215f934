// SPDX-License-Identifier: GPL-2.0-or-later
// Integer tiles: vmadot, its slides (5.1, 5.2) and the sparse forms (5.3).

#if defined(SMT_TILES_INTEGER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SMT_TILES_INTEGER_INL_H
#undef SMT_TILES_INTEGER_INL_H
#else
#define SMT_TILES_INTEGER_INL_H
#endif

#include "target-riscv-smt/tiles/shape-inl.h"

HWY_BEFORE_NAMESPACE();
namespace smt::HWY_NAMESPACE {

template <size_t kWidth, bool kSignedA, bool kSignedB>
struct Elements {
  static constexpr size_t kBits = kWidth;
  static constexpr bool kASigned = kSignedA;
  static constexpr bool kBSigned = kSignedB;
};

// Splits packed elements into planes of one byte each: one plane for int8, the
// low and the high nibbles for int4. Products pair up within a plane.
template <size_t kBits, class V>
HWY_INLINE V Plane(V packed, size_t plane) {
  const hn::DFromV<V> d;
  if constexpr (kBits == 8) {
    return packed;
  } else {
    return hn::And(plane == 0 ? packed : hn::ShiftRight<4>(packed),
                   hn::Set(d, 0x0f0f0f0f));
  }
}

// Returns A * B for rows and columns of kDepth 32-bit lanes.
//
// Hosts multiply unsigned bytes by signed ones, four to a lane. Flipping the
// top bit of A's elements gives them the sign that B's lack; the constant that
// this adds to each comes back out as a multiple of B's column sums.
template <class E, size_t kSide, size_t kDepth, class D>
HWY_INLINE Block<D, kSide * kSide> Product(const Block<D, kSide * kDepth>& a,
                                           const Block<D, kSide * kDepth>& b) {
  using Operand = Block<D, kSide * kDepth>;
  using Result = Block<D, kSide * kSide>;
  using Steps = Columns<D, kSide, kDepth>;
  const D d;
  const hn::Repartition<uint8_t, D> du8;
  const hn::Repartition<int8_t, D> di8;
  constexpr bool kBFitsSigned = E::kBSigned || E::kBits == 4;
  constexpr bool kFlip = E::kASigned == kBFitsSigned;
  const auto top_bit = hn::BitCast(d, hn::Set(du8, 1 << (E::kBits - 1)));

  const auto accumulate = [&](auto sum, auto x, auto y) SIMD_LAMBDA {
    return hn::SumOfMulQuadAccumulate(d, hn::BitCast(du8, kBFitsSigned ? x : y),
                                      hn::BitCast(di8, kBFitsSigned ? y : x),
                                      sum);
  };

  const Steps packed_columns(b);
  auto sums = Result::Make([&](size_t) SIMD_LAMBDA { return hn::Zero(d); });
  auto excess = sums;
  SIMD_UNROLL
  for (size_t plane = 0; plane < 8 / E::kBits; ++plane) {
    const auto rows = Operand::Make([&](size_t i) SIMD_LAMBDA {
      const auto bytes = Plane<E::kBits>(a.v[i], plane);
      return kFlip ? hn::Xor(bytes, top_bit) : bytes;
    });
    SIMD_UNROLL
    for (size_t step = 0; step < kDepth; ++step) {
      SIMD_UNROLL
      for (size_t part = 0; part < Steps::kParts; ++part) {
        auto column = Plane<E::kBits>(packed_columns.v[step][part], plane);
        if constexpr (E::kBits == 4 && E::kBSigned) {
          column =
              hn::BitCast(d, hn::Sub(hn::BitCast(du8, hn::Xor(column, top_bit)),
                                     hn::BitCast(du8, top_bit)));
        }
        if constexpr (kFlip) {
          excess.v[part] = accumulate(excess.v[part], top_bit, column);
        }
        SIMD_UNROLL
        for (size_t i = part; i < Result::kVectors; i += Steps::kParts) {
          sums.v[i] =
              accumulate(sums.v[i], RowsAt<kSide>(rows, i, step), column);
        }
      }
    }
  }
  return Result::Make([&](size_t i) SIMD_LAMBDA {
    return hn::Sub(sums.v[i], excess.v[i % Steps::kParts]);
  });
}

template <class D, size_t kCount>
HWY_INLINE void AddTo(void* vd, const Block<D, kCount>& sums) {
  const hn::RebindToUnsigned<D> du;
  SIMD_UNROLL
  for (size_t i = 0; i < Block<D, kCount>::kVectors; ++i) {
    const size_t first = i * kLanes<D>;
    StoreLanes(hn::Add(LoadLanes(du, vd, first), hn::BitCast(du, sums.v[i])),
               du, vd, first);
  }
}

// No vector is wider than a register. A wider load could not be forwarded from
// the stores of the instructions that wrote the registers.
template <class E, size_t kRegisterBytes, size_t kSide>
HWY_INLINE auto RegisterProduct(const void* vs1, const void* vs2) {
  constexpr size_t kCount = kRegisterBytes / 4;
  using Operand = Block<hn::CappedTag<int32_t, kCount>, kCount>;
  return Product<E, kSide, kCount / kSide>(Operand::Load(vs1),
                                           Operand::Load(vs2));
}

template <class E, size_t kRegisterBytes, size_t kSide>
void Dot(void* vd, const void* vs1, const void* vs2, const void* /*aux*/) {
  AddTo(vd, RegisterProduct<E, kRegisterBytes, kSide>(vs1, vs2));
}

// One vector of the dense B, from group `first` on. A group is four elements in
// one lane of DG: B's next two where its mask nibble has bits, else zeros.
template <size_t kBits, class DG>
HWY_INLINE hn::Vec<DG> ExpandGroups(DG dg, const uint8_t* pairs,
                                    const uint8_t* nibbles, size_t first) {
  using Group = hn::TFromD<DG>;
  using Pair = hwy::MakeNarrow<Group>;
  const hn::Repartition<uint8_t, DG> du8;
  const hn::RepartitionToWide<DG> dw;

  // The shifts to a nibble's lower and higher set bit; 0x80 selects nothing.
  alignas(16) static constexpr auto kPlaces = [] {
    std::array<uint8_t, 32> places{};
    for (unsigned nibble = 0; nibble < 16; ++nibble) {
      const bool valid = std::popcount(nibble) == 2;
      places[nibble] = valid ? std::countr_zero(nibble) * kBits : 0x80;
      places[16 + nibble] = valid ? (std::bit_width(nibble) - 1) * kBits : 0x80;
    }
    return places;
  }();

  const auto bytes = hn::PromoteTo(
      dw, hn::LoadU(hn::Rebind<uint8_t, decltype(dw)>(), nibbles + first / 2));
  const auto nibble = hn::And(
      hn::BitCast(dg, hn::Or(bytes, hn::ShiftLeft<4 * kBits - 4>(bytes))),
      hn::Set(dg, 15));
  const auto place = [&](size_t which) SIMD_LAMBDA {
    return hn::BitCast(
        dg, hn::TableLookupBytes(hn::LoadDup128(du8, &kPlaces[16 * which]),
                                 hn::BitCast(du8, nibble)));
  };
  const auto pair =
      hn::PromoteTo(dg, LoadLanes(hn::Rebind<Pair, DG>(), pairs, first));
  const auto in_lane = hn::Set(dg, 4 * kBits - 1);
  const auto low = hn::Shl(hn::And(pair, hn::Set(dg, (1 << kBits) - 1)),
                           hn::And(place(0), in_lane));
  const auto high =
      hn::Shl(hn::ShiftRight<kBits>(pair), hn::And(place(1), in_lane));
  return hn::IfThenZeroElse(hn::TestBit(place(0), hn::Set(dg, 0x80)),
                            hn::Or(low, high));
}

// A's rows are twice as long as in Dot, and B is expanded to match.
template <class E>
void Sparse(void* vd, const void* vs1, const void* vs2, const void* segment) {
  constexpr size_t kCount = 2 * kA100Bytes / 4;
  using D = hn::CappedTag<int32_t, 16>;
  using Operand = Block<D, kCount>;
  using DG = hn::Repartition<hwy::UnsignedFromSize<E::kBits / 2>, D>;

  const auto dense = Operand::Make([&](size_t i) SIMD_LAMBDA {
    return hn::BitCast(
        D(), ExpandGroups<E::kBits>(DG(), static_cast<const uint8_t*>(vs2),
                                    static_cast<const uint8_t*>(segment),
                                    i * kLanes<DG>));
  });
  AddTo(vd,
        Product<E, kA100Side, kCount / kA100Side>(Operand::Load(vs1), dense));
}

}  // namespace smt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
