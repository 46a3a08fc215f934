// SPDX-License-Identifier: GPL-2.0-or-later
// Slides, gathers, compression, element numbers and whole-register moves.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/permute.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/integer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

HWY_INLINE uint64_t Vlmax(uint64_t control) {
  return control >> RVV_PARAMETER_SHIFT;
}

// The lanes of `source` from `first` on, which need not be aligned.
template <class D>
HWY_INLINE hn::Vec<D> LoadShifted(D d, const void* source, ptrdiff_t first) {
  static_assert(sizeof(hn::Vec<D>) <= RVV_MARGIN);
  return LoadLanes(d, static_cast<const hn::TFromD<D>*>(source) + first);
}

// Each kernel is a Run<D>(walk, vs2, src1).

struct SlideUp {
  template <class D>
  static HWY_INLINE void Run(D d, const Walk& walk, const void* vs2,
                             uint64_t offset) {
    if (offset < walk.vl) {
      ForEachBlended(
          d, walk,
          [&](Chunk& chunk) SIMD_LAMBDA {
            return LoadShifted(d, vs2,
                               static_cast<ptrdiff_t>(chunk.first - offset));
          },
          offset);
    }
  }
};

struct SlideDown {
  template <class D>
  static HWY_INLINE void Run(D d, const Walk& walk, const void* vs2,
                             uint64_t src1) {
    const uint64_t vlmax = Vlmax(walk.control);
    const uint64_t offset = HWY_MIN(src1, vlmax);
    ForEachVector(d, walk, [&](Chunk& chunk) SIMD_LAMBDA {
      const uint64_t from = HWY_MIN(chunk.first + offset, vlmax);
      return hn::IfThenElseZero(
          hn::FirstN(d, HWY_MIN(vlmax - from, kLanes<D>)),
          LoadShifted(d, vs2, static_cast<ptrdiff_t>(from)));
    });
  }
};

template <bool kUpwards>
struct SlideOne {
  template <class D>
  static HWY_INLINE void Run(D d, const Walk& walk, const void* vs2,
                             uint64_t scalar) {
    const size_t place = kUpwards ? 0 : walk.vl - 1;
    ForEachVector(d, walk, [&](Chunk& chunk) SIMD_LAMBDA {
      const size_t lane = place - chunk.first;
      return hn::IfThenElse(
          ToMask(d, lane < kLanes<D> ? uint64_t{1} << lane : 0),
          LoadSource1<true>(d, scalar, 0),
          LoadShifted(
              d, vs2,
              static_cast<ptrdiff_t>(chunk.first) + (kUpwards ? -1 : 1)));
    });
  }
};

struct GatherOne {
  template <class D>
  static HWY_INLINE void Run(D d, const Walk& walk, const void* vs2,
                             uint64_t index) {
    const auto value =
        hn::Set(d, index < Vlmax(walk.control)
                       ? static_cast<const hn::TFromD<D>*>(vs2)[index]
                       : 0);
    ForEachVector(d, walk, [&](Chunk&) SIMD_LAMBDA { return value; });
  }
};

constexpr size_t kTablesAtOnce = HWY_TARGET <= HWY_AVX3_DL ? 2 : 1;

// Looks in each host vector of vs2 in turn, or in each two where the host can.
template <class D>
HWY_INLINE hn::Vec<D> LookUp(D d, const void* table, size_t size,
                             hn::Vec<D> indices) {
  using T = hn::TFromD<D>;
  const auto from = [&](size_t i, auto count) SIMD_LAMBDA {
    const auto lanes =
        hn::IndicesFromVec(d, hn::And(indices, hn::Set(d, count - 1)));
    if constexpr (count == kLanes<D>) {
      return hn::TableLookupLanes(LoadLanes(d, table, i), lanes);
    } else {
      return hn::TwoTablesLookupLanes(
          d, LoadLanes(d, table, i), LoadLanes(d, table, i + kLanes<D>), lanes);
    }
  };
  constexpr std::integral_constant<size_t, kLanes<D>> kOne;
  constexpr std::integral_constant<size_t, kTablesAtOnce * kLanes<D>> kStep;
  const size_t reach = sizeof(T) == 1 ? HWY_MIN(size, 256) : size;
  auto result = reach <= kOne ? from(0, kOne) : from(0, kStep);
  RVV_LOOP
  for (size_t i = kStep; i < reach; i += kStep) {
    result = hn::IfThenElse(hn::Lt(indices, hn::Set(d, static_cast<T>(i))),
                            result, from(i, kStep));
  }
  return hn::IfThenElseZero(
      hn::Le(indices, hn::Set(d, static_cast<T>(reach - 1))), result);
}

template <bool kIndex16>
struct Gather {
  template <class D>
  static HWY_INLINE void Run(D d, const Walk& walk, const void* vs2,
                             uint64_t vs1) {
    using T = hn::TFromD<D>;
    using Index = std::conditional_t<kIndex16, uint16_t, T>;
    const size_t vlmax = Vlmax(walk.control);
    // Each vector of the result costs a lookup for each step through vs2. An
    // index that is narrowed to a byte must still be able to miss.
    constexpr size_t kMost =
        kTablesAtOnce * kTablesAtOnce * kLanes<D> * kLanes<D> / 2;
    if (vlmax <= (sizeof(Index) > sizeof(T) ? HWY_MIN(kMost, 128) : kMost)) {
      ForEachVector(d, walk, [&](Chunk& chunk) SIMD_LAMBDA {
        if constexpr (sizeof(Index) <= sizeof(T)) {
          const auto indices =
              LoadSource1<false>(hn::Rebind<Index, D>(), vs1, chunk.first);
          return LookUp(d, vs2, vlmax, Extend(d, indices));
        } else {
          return LookUp(
              d, vs2, vlmax, InHalves(d, chunk, [&](Chunk& half) SIMD_LAMBDA {
                const hn::Repartition<Index, D> wide;
                return hn::DemoteTo(hn::Half<D>(),
                                    LoadSource1<false>(wide, vs1, half.first));
              }));
        }
      });
      return;
    }
    const auto* indices = static_cast<const Index*>(AsRegister(vs1));
    T* const vd = static_cast<T*>(walk.vd);
    const auto element = [&](size_t i) SIMD_LAMBDA {
      return indices[i] < vlmax ? static_cast<const T*>(vs2)[indices[i]] : T{0};
    };
    if (walk.mask == nullptr) {
#pragma GCC unroll 4
      for (size_t i = 0; i < walk.vl; ++i) {
        vd[i] = element(i);
      }
      return;
    }
    const T ones = walk.control & RVV_MASKED_OFF_ONES ? hwy::LimitsMax<T>() : 0;
    for (size_t i = 0; i < walk.vl; ++i) {
      vd[i] = MaskBits(walk.mask, i) & 1 ? element(i) : vd[i] | ones;
    }
  }
};

struct Iota {
  template <class D>
  static HWY_INLINE void Run(D d, const Walk& walk, const void* vs2,
                             uint64_t /*src1*/) {
    using T = hn::TFromD<D>;
    size_t count = 0;
    ForEachVector(d, walk, [&](Chunk& chunk) SIMD_LAMBDA {
      const uint64_t bits =
          MaskBits(vs2, chunk.first) & chunk.active & LowBits(kLanes<D>);
      // Eight lanes at a time, as the prefix sums of a multiplication.
      const hn::Rebind<uint8_t, D> d8;
      std::array<uint64_t, (kLanes<D> + 7) / 8> sums{};
      for (size_t i = 0; i < sums.size(); ++i) {
        constexpr uint64_t kOnes = 0x0101010101010101;
        const uint64_t spread = (bits >> 8 * i & 0x7f) * 0x0002040810204081;
        sums[i] = ((spread & kOnes) << 8) * kOnes +
                  std::popcount(bits & LowBits(8 * i)) * kOnes;
      }
      const auto before = hn::Set(d, static_cast<T>(count));
      count += std::popcount(bits);
      if constexpr (sizeof(T) == 1) {
        return hn::Add(before, LoadLanes(d8, sums.data()));
      } else {
        return hn::Add(before, hn::PromoteTo(d, LoadLanes(d8, sums.data())));
      }
    });
  }
};

struct Index {
  template <class D>
  static HWY_INLINE void Run(D d, const Walk& walk, const void* /*vs2*/,
                             uint64_t /*src1*/) {
    ForEachVector(d, walk, [&](Chunk& chunk) SIMD_LAMBDA {
      return hn::Add(hn::Iota(d, 0),
                     hn::Set(d, static_cast<hn::TFromD<D>>(chunk.first)));
    });
  }
};

struct SetFirst {
  template <class D>
  static HWY_INLINE void Run(D /*d*/, const Walk& walk, const void* /*vs2*/,
                             uint64_t scalar) {
    if (walk.vl != 0) {
      // What reads it is nearly always a reduction, which takes one element.
      memcpy(walk.vd, &scalar, sizeof(hn::TFromD<D>));
    }
  }
};

template <size_t kWidth, class T, class Op>
uint64_t Kernel(void* vd, const void* vs2, uint64_t src1, uint64_t vl,
                const void* mask, uint64_t control) {
  Op::Run(Tag<T, kWidth>(), {vd, vl, mask, control}, vs2, src1);
  return 0;
}

template <size_t kWidth, class T>
uint64_t Compress(void* vd, const void* vs2, uint64_t vs1, uint64_t vl,
                  const void* /*mask*/, uint64_t /*control*/) {
  const Tag<T, kWidth> d;
  T* to = static_cast<T*>(vd);
  for (size_t i = 0; i < vl; i += kLanes<decltype(d)>) {
    uint64_t chosen =
        ActiveBits(AsRegister(vs1), i, vl) & LowBits(kLanes<decltype(d)>);
    if constexpr (HWY_TARGET <= HWY_AVX3_DL) {
      to += hn::CompressBlendedStore(LoadLanes(d, vs2, i), ToMask(d, chosen), d,
                                     to);
    } else {
      for (; chosen != 0; chosen &= chosen - 1) {
        *to++ = static_cast<const T*>(vs2)[i + std::countr_zero(chosen)];
      }
    }
  }
  return to - static_cast<T*>(vd);
}

template <size_t kWidth>
uint64_t MoveRegisters(void* vd, const void* vs2, uint64_t /*src1*/,
                       uint64_t bytes, const void* /*mask*/,
                       uint64_t /*control*/) {
  const Tag<uint8_t, kWidth> d;
  RVV_LOOP
  for (size_t i = 0; i < bytes; i += kWidth) {
    StoreLanes(LoadLanes(d, vs2, i), d, vd, i);
  }
  return 0;
}

template <size_t kWidth, class Op>
RvvCall Call(const RvvForm& form) {
  return WithSew(form, [&]<class T>(T) {
    return RvvCall{.kernel = Kernel<kWidth, T, Op>, .parameter = form.vlmax};
  });
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  switch (form.insn.op) {
    case RVV_VRGATHER:
      return HasScalar(form) ? Call<kWidth, GatherOne>(form)
                             : Call<kWidth, Gather<false>>(form);
    case RVV_VRGATHEREI16:
      return Call<kWidth, Gather<true>>(form);
    case RVV_VSLIDEUP:
      return Call<kWidth, SlideUp>(form);
    case RVV_VSLIDEDOWN:
      return Call<kWidth, SlideDown>(form);
    case RVV_VMVR:
      return {.kernel = MoveRegisters<kWidth>};
    case RVV_VSLIDE1UP:
    case RVV_VFSLIDE1UP:
      return Call<kWidth, SlideOne<true>>(form);
    case RVV_VSLIDE1DOWN:
    case RVV_VFSLIDE1DOWN:
      return Call<kWidth, SlideOne<false>>(form);
    case RVV_VMV_S_X:
    case RVV_VFMV_S_F:
      return Call<kWidth, SetFirst>(form);
    case RVV_VIOTA:
      return Call<kWidth, Iota>(form);
    case RVV_VID:
      return Call<kWidth, Index>(form);
    case RVV_VCOMPRESS:
      return WithSew(form, [&]<class T>(T) {
        return RvvCall{.kernel = Compress<kWidth, T>};
      });
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Permute)
