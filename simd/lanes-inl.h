// SPDX-License-Identifier: GPL-2.0-or-later
// Fixed-size arrays of host vectors, and permutations known at compile time.

#if defined(SIMD_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SIMD_LANES_INL_H
#undef SIMD_LANES_INL_H
#else
#define SIMD_LANES_INL_H
#endif

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "hwy/highway.h"
#include "simd/flavour.h"

// Follows the parameters of every lambda that handles vectors.
#define SIMD_LAMBDA HWY_ATTR __attribute__((always_inline))

// Precedes a loop of constant length that should become straight code. With
// 128-bit vectors there would be too much of it, and the compiler decides.
#undef SIMD_UNROLL
#if HWY_MAX_BYTES > 16
#define SIMD_UNROLL _Pragma("GCC unroll 16")
#else
#define SIMD_UNROLL
#endif

HWY_BEFORE_NAMESPACE();
namespace simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class F, size_t... kIndex>
HWY_INLINE void UnrollOver(const F& body, std::index_sequence<kIndex...>) {
  (body(std::integral_constant<size_t, kIndex>()), ...);
}

// Calls body(i) for each i below kCount, with i usable as a constant.
template <size_t kCount, class F>
HWY_INLINE void Unroll(const F& body) {
  UnrollOver(body, std::make_index_sequence<kCount>());
}

template <class D>
constexpr size_t kLanes = hn::MaxLanes(D());

template <class D>
HWY_INLINE hn::Vec<D> LoadLanes(D d, const void* from, size_t first = 0) {
  return hn::LoadU(d, static_cast<const hn::TFromD<D>*>(from) + first);
}

// Keeps the compiler from merging the making of `v` with its use. On AVX-512
// it would choose longer sequences, or masked stores, from which the CPU cannot
// forward. In a loop, merging is the point.
template <class V>
HWY_INLINE V Settled(V v) {
#if HWY_TARGET <= HWY_AVX3
  if constexpr (!kInLoop) {
    __asm__("" : "+v"(v.raw));
  }
#endif
  return v;
}

template <class D>
HWY_INLINE void StoreLanes(hn::Vec<D> v, D d, void* to, size_t first = 0) {
  hn::StoreU(Settled(v), d, static_cast<hn::TFromD<D>*>(to) + first);
}

// kCount lanes, held in as many vectors of D as that takes.
template <class D, size_t kCount>
struct Block {
  static constexpr size_t kVectors = kCount / kLanes<D>;
  static_assert(kVectors * kLanes<D> == kCount);

  // An implicit constructor would not be compiled for the target.
  HWY_INLINE Block() {}

  // Vector i is make(i).
  template <class F>
  static HWY_INLINE Block Make(const F& make) {
    Block block;
    SIMD_UNROLL
    for (size_t i = 0; i < kVectors; ++i) {
      block.v[i] = make(i);
    }
    return block;
  }

  static HWY_INLINE Block Load(const void* from) {
    return Make([&](size_t i) SIMD_LAMBDA {
      return LoadLanes(D(), from, i * kLanes<D>);
    });
  }

  hn::Vec<D> v[kVectors];
};

// How to gather one vector from a Block: lane i is lane Pattern::At(i) of it.
template <class D, class Pattern>
struct PickPlan {
  using Lane = hwy::MakeUnsigned<hn::TFromD<D>>;
  static constexpr size_t kN = kLanes<D>;

  // Bit v is set if the Block's vector v contributes.
  static constexpr uint64_t Sources() {
    uint64_t sources = 0;
    for (size_t i = 0; i < kN; ++i) {
      sources |= uint64_t{1} << (Pattern::At(i) / kN);
    }
    return sources;
  }

  static constexpr bool IsWholeVector() {
    bool whole = true;
    for (size_t i = 0; i < kN; ++i) {
      whole &= Pattern::At(i) == Pattern::At(0) / kN * kN + i;
    }
    return whole;
  }

  static constexpr std::array<Lane, kN> Indices(size_t second) {
    std::array<Lane, kN> indices{};
    for (size_t i = 0; i < kN; ++i) {
      const size_t at = Pattern::At(i);
      indices[i] = static_cast<Lane>(at % kN + (at / kN == second ? kN : 0));
    }
    return indices;
  }

  static constexpr std::array<Lane, kN> FromBeyond(size_t vector) {
    std::array<Lane, kN> mask{};
    for (size_t i = 0; i < kN; ++i) {
      mask[i] = Pattern::At(i) / kN > vector ? static_cast<Lane>(-1) : 0;
    }
    return mask;
  }
};

// The indices are constants, so the compiler reduces each lookup to the host's
// best shuffle.
template <class Pattern, uint64_t kDone = 0, class D, size_t kCount>
HWY_INLINE hn::Vec<D> Shuffle(const Block<D, kCount>& block) {
  using Plan = PickPlan<D, Pattern>;
  const D d;
  const hn::RebindToUnsigned<D> du;
  constexpr uint64_t kSources = Plan::Sources() & ~kDone;
  constexpr uint64_t kAfterFirst = kSources & (kSources - 1);
  constexpr uint64_t kRest = kAfterFirst & (kAfterFirst - 1);
  constexpr size_t kFirst = std::countr_zero(kSources);
  constexpr size_t kSecond = std::countr_zero(kAfterFirst);
  constexpr auto kIndices = Plan::Indices(kSecond);
  const auto indices = hn::IndicesFromVec(d, LoadLanes(du, kIndices.data()));

  if constexpr (kAfterFirst == 0) {
    return hn::TableLookupLanes(block.v[kFirst], indices);
  } else {
    const auto two =
        hn::TwoTablesLookupLanes(d, block.v[kFirst], block.v[kSecond], indices);
    if constexpr (kRest == 0) {
      return two;
    } else {
      constexpr auto kLater = Plan::FromBeyond(kSecond);
      const auto later = hn::BitCast(d, LoadLanes(du, kLater.data()));
      return hn::IfThenElse(hn::MaskFromVec(later),
                            Shuffle<Pattern, ~kRest>(block), two);
    }
  }
}

template <class D>
HWY_NOINLINE hn::Vec<D> CopyLanes(D d, const void* from, size_t (*at)(size_t)) {
  std::array<hn::TFromD<D>, kLanes<D>> lanes{};
  for (size_t i = 0; i < lanes.size(); ++i) {
    lanes[i] = static_cast<const hn::TFromD<D>*>(from)[at(i)];
  }
  return hn::LoadU(d, lanes.data());
}

// Lane i of the result is lane Pattern::At(i) of `block`.
template <class Pattern, class D, size_t kCount>
HWY_INLINE hn::Vec<D> Pick(const Block<D, kCount>& block) {
  if constexpr (PickPlan<D, Pattern>::IsWholeVector()) {
    return block.v[Pattern::At(0) / kLanes<D>];
  } else if constexpr (HWY_TARGET == HWY_SSE2 || HWY_TARGET == HWY_EMU128) {
    // These have no table lookup, and its emulation takes minutes to compile.
    return CopyLanes(D(), &block, Pattern::At);
  } else {
    return Shuffle<Pattern>(block);
  }
}

}  // namespace simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
