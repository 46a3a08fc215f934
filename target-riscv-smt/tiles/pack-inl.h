// SPDX-License-Identifier: GPL-2.0-or-later
// The packs (7). Each is a fixed permutation of the stream vs1, vs2.

#if defined(SMT_TILES_PACK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SMT_TILES_PACK_INL_H
#undef SMT_TILES_PACK_INL_H
#else
#define SMT_TILES_PACK_INL_H
#endif

#include "target-riscv-smt/tiles/shape-inl.h"

HWY_BEFORE_NAMESPACE();
namespace smt::HWY_NAMESPACE {

// A layout says which byte of the stream each byte of the result is. Bytes move
// together in units of kUnit.

// Blocks of kBlock bytes, from vs1 and vs2 in turn.
template <size_t kBlock>
struct Interleaved {
  static constexpr size_t kUnit = HWY_MIN(kBlock, 8);
  static constexpr size_t kBytes = 2 * kA100Bytes;
  static constexpr size_t Source(size_t byte) {
    const size_t block = byte / kBlock;
    return block % 2 * kA100Bytes + block / 2 * kBlock + byte % kBlock;
  }
};

// The stream's even blocks, then its odd ones.
template <size_t kBlock>
struct Deinterleaved {
  static constexpr size_t kUnit = HWY_MIN(kBlock, 8);
  static constexpr size_t kBytes = 2 * kA100Bytes;
  static constexpr size_t Source(size_t byte) {
    const size_t block = byte % kA100Bytes / kBlock;
    return (2 * block + byte / kA100Bytes) * kBlock + byte % kBlock;
  }
};

// Interleaved, of the low kHalf bytes of every element.
template <size_t kBlock, size_t kHalf>
struct Narrowed {
  static constexpr size_t kUnit = kHalf;
  static constexpr size_t kBytes = kA100Bytes;
  static constexpr size_t Source(size_t byte) {
    const size_t from = Interleaved<kBlock>::Source(byte);
    const size_t offset = from % kA100Bytes;
    return from - offset + offset / kHalf * 2 * kHalf + offset % kHalf;
  }
};

// What is done to each source vector before it is permuted.

struct Unchanged {
  template <class V>
  static HWY_INLINE V Apply(V v) {
    return v;
  }
};

template <class Signed, int kBits>
struct Saturated {
  template <class V>
  static HWY_INLINE V Apply(V v) {
    const hn::DFromV<V> d;
    const hn::Repartition<Signed, decltype(d)> ds;
    constexpr Signed kMax = (int64_t{1} << (kBits - 1)) - 1;
    return hn::BitCast(d, hn::Clamp(hn::BitCast(ds, v), hn::Set(ds, -kMax - 1),
                                    hn::Set(ds, kMax)));
  }
};

// Leaves the low nibbles of two bytes in the first, which Narrowed keeps.
template <class Before>
struct Nibbles {
  template <class V>
  static HWY_INLINE V Apply(V v) {
    const hn::DFromV<V> d;
    const hn::Repartition<uint16_t, decltype(d)> d16;
    const auto two = hn::BitCast(d16, Before::Apply(v));
    return hn::BitCast(d, hn::BitwiseIfThenElse(hn::Set(d16, 0x000f), two,
                                                hn::ShiftRight<4>(two)));
  }
};

template <class Layout, size_t kFirst>
struct LayoutFrom {
  static constexpr size_t At(size_t lane) {
    return Layout::Source((kFirst + lane) * Layout::kUnit) / Layout::kUnit;
  }
};

template <class Layout, class Prepare = Unchanged>
void Pack(void* vd, const void* vs1, const void* vs2, const void* /*aux*/) {
  constexpr size_t kPerRegister = kA100Bytes / Layout::kUnit;
  using D = hn::CappedTag<hwy::UnsignedFromSize<Layout::kUnit>, kPerRegister>;

  const auto stream =
      Block<D, 2 * kPerRegister>::Make([&](size_t i) SIMD_LAMBDA {
        const size_t first = i * kLanes<D>;
        return Prepare::Apply(LoadLanes(D(), first < kPerRegister ? vs1 : vs2,
                                        first % kPerRegister));
      });
  Unroll<Layout::kBytes / Layout::kUnit / kLanes<D>>([&](auto i) SIMD_LAMBDA {
    constexpr size_t kFirst = i * kLanes<D>;
    StoreLanes(Pick<LayoutFrom<Layout, kFirst>>(stream), D(), vd, kFirst);
  });
}

}  // namespace smt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
