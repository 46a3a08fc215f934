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
// low and the high nibbles for int4. Products pair up within a plane. kFlip
// adds half the range, which changes whether an element is signed.
template <size_t kBits, bool kSigned, bool kFlip, class V>
HWY_INLINE V Plane(V packed, size_t plane) {
  using Byte = std::conditional_t<kSigned != kFlip, int8_t, uint8_t>;
  const hn::DFromV<V> d;
  const hn::Repartition<Byte, decltype(d)> d8;
  if constexpr (kFlip) {
    packed = hn::Xor(
        packed,
        hn::Set(d, static_cast<int32_t>(kBits == 8 ? 0x80808080 : 0x88888888)));
  }
  const auto bytes = hn::BitCast(d8, packed);
  if constexpr (kBits == 8) {
    return packed;
  } else if (plane == 1) {
    return hn::BitCast(d, hn::ShiftRight<4>(bytes));
  } else if constexpr (hwy::IsSigned<Byte>()) {
    return hn::BitCast(d, hn::ShiftRight<4>(hn::ShiftLeft<4>(bytes)));
  } else {
    return hn::BitCast(d, hn::And(bytes, hn::Set(d8, 15)));
  }
}

// Lane i of each 128 bits becomes lane i ^ kStep.
template <size_t kStep, class V>
HWY_INLINE V Exchanged(V v) {
  return hn::Per4LaneBlockShuffle<3 ^ kStep, 2 ^ kStep, 1 ^ kStep, kStep>(v);
}

// Lanes move quickest within 128 bits. So each 128 bits of a vector of sums are
// four columns of one row, and the next vector has the other four, if there are
// eight. They meet four lanes of A's row at a time, each in turn.
template <class D, size_t kSide, size_t kDepth>
struct Quads {
  static constexpr size_t kRows = kLanes<D> / 4;
  static constexpr size_t kAcross = kSide / 4;
  static constexpr size_t kSteps = HWY_MIN(kDepth, 4);

  // kCount lanes of each row or column, from lane 4 * kQuad on.
  template <size_t kVector, size_t kQuad, size_t kCount>
  struct Slice {
    static constexpr size_t At(size_t lane) {
      lane += kVector * kLanes<D>;
      return lane / kCount * kDepth + 4 * kQuad + lane % kSteps;
    }
  };

  // From a Slice of B.
  template <size_t kRight, size_t kStep>
  struct Column {
    static constexpr size_t At(size_t lane) {
      return (4 * kRight + lane % 4) * kSteps + (kStep ^ lane) % kSteps;
    }
  };

  template <size_t kVector>
  struct InRowOrder {
    static constexpr size_t At(size_t lane) {
      const size_t row = (kVector * kLanes<D> + lane) / kSide;
      const size_t column = (kVector * kLanes<D> + lane) % kSide;
      return (row / kRows * kAcross + column / 4) * kLanes<D> +
             row % kRows * 4 + column % 4;
    }
  };
};

// The A60's operands fill only half of the widest vector.
template <class D, size_t kCount>
using Padded = Block<D, HWY_MAX(kCount, kLanes<D>)>;

// Returns A * B for rows and columns of kDepth 32-bit lanes.
//
// Hosts multiply unsigned bytes by signed ones, four to a lane. Where need be,
// flipping B's elements gives them the sign that A's lack; the constant that
// this adds to each comes back out as a multiple of A's row sums.
template <class E, size_t kSide, size_t kDepth, class D>
HWY_INLINE Block<D, kSide * kSide> Product(const Padded<D, kSide * kDepth>& a,
                                           const Padded<D, kSide * kDepth>& b) {
  using Result = Block<D, kSide * kSide>;
  using Rows = Block<D, kSide * 4>;
  using Layout = Quads<D, kSide, kDepth>;
  constexpr size_t kSteps = Layout::kSteps;
  const D d;
  const hn::Repartition<uint8_t, D> du8;
  const hn::Repartition<int8_t, D> di8;
  // An unsigned nibble is a signed byte too.
  constexpr bool kFlip =
      E::kASigned == E::kBSigned && (E::kASigned || E::kBits == 8);
  const auto top_bit = hn::BitCast(d, hn::Set(du8, 1 << (E::kBits - 1)));

  const auto accumulate = [&](auto sum, auto x, auto y) SIMD_LAMBDA {
    return hn::SumOfMulQuadAccumulate(d, hn::BitCast(du8, E::kASigned ? y : x),
                                      hn::BitCast(di8, E::kASigned ? x : y),
                                      sum);
  };

  // A row's nibbles add up within bytes, and then are multiplied just once.
  const auto add = [&](auto x, auto y) SIMD_LAMBDA {
    const std::conditional_t<E::kBits == 4, decltype(du8), D> lanes;
    return hn::BitCast(d,
                       hn::Add(hn::BitCast(lanes, x), hn::BitCast(lanes, y)));
  };

  const auto zero = [&](size_t) SIMD_LAMBDA { return hn::Zero(d); };
  auto sums = Result::Make(zero);
  auto excess = Rows::Make(zero);
  Unroll<8 / E::kBits * kDepth / kSteps>([&](auto n) SIMD_LAMBDA {
    constexpr size_t kPlane = n % (8 / E::kBits);
    constexpr size_t kQuad = n / (8 / E::kBits);
    Rows rows;
    Unroll<Rows::kVectors>([&](auto i) SIMD_LAMBDA {
      rows.v[i] = Plane<E::kBits, E::kASigned, false>(
          Pick<typename Layout::template Slice<i, kQuad, 4>>(a), kPlane);
      if constexpr (kFlip) {
        excess.v[i] = E::kBits == 4
                          ? add(excess.v[i], rows.v[i])
                          : accumulate(excess.v[i], rows.v[i], top_bit);
      }
    });
    Padded<D, kSide * kSteps> columns;
    Unroll<decltype(columns)::kVectors>([&](auto i) SIMD_LAMBDA {
      columns.v[i] = Plane<E::kBits, E::kBSigned, kFlip>(
          Pick<typename Layout::template Slice<i, kQuad, kSteps>>(b), kPlane);
    });
    Unroll<kSteps>([&](auto step) SIMD_LAMBDA {
      Block<D, Layout::kAcross * kLanes<D>> met;
      Unroll<Layout::kAcross>([&](auto right) SIMD_LAMBDA {
        met.v[right] = Pick<
            typename Layout::template Column<right, decltype(step)::value>>(
            columns);
      });
      SIMD_UNROLL
      for (size_t i = 0; i < Result::kVectors; ++i) {
        sums.v[i] =
            accumulate(sums.v[i], Exchanged<step>(rows.v[i / Layout::kAcross]),
                       met.v[i % Layout::kAcross]);
      }
    });
  });
  sums = Result::Make([&](size_t i) SIMD_LAMBDA {
    auto row = excess.v[i / Layout::kAcross];
    row = add(row, Exchanged<1>(row));
    if constexpr (kSteps == 4) {
      row = add(row, Exchanged<2>(row));
    }
    if constexpr (kFlip && E::kBits == 4) {
      row = accumulate(hn::Zero(d), row, top_bit);
    }
    return hn::Sub(sums.v[i], row);
  });
  Result result;
  Unroll<Result::kVectors>([&](auto i) SIMD_LAMBDA {
    result.v[i] = Pick<typename Layout::template InRowOrder<i>>(sums);
  });
  return result;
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

// Outside a loop, no vector is wider than a register. A wider load could not be
// forwarded from the stores of the instructions that wrote the registers.
template <class E, size_t kRegisterBytes, size_t kSide>
HWY_INLINE auto RegisterProduct(const void* vs1, const void* vs2) {
  constexpr size_t kCount = kRegisterBytes / 4;
  using D = hn::CappedTag<int32_t, simd::kInLoop ? kSide * kSide : kCount>;
  const auto load = [](const void* from) SIMD_LAMBDA {
    if constexpr (kCount < kLanes<D>) {
      return Padded<D, kCount>::Make([&](size_t) SIMD_LAMBDA {
        return hn::ZeroExtendVector(D(), LoadLanes(hn::Half<D>(), from));
      });
    } else {
      return Block<D, kCount>::Load(from);
    }
  };
  return Product<E, kSide, kCount / kSide>(load(vs1), load(vs2));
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
