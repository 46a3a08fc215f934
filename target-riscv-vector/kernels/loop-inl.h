// SPDX-License-Identifier: GPL-2.0-or-later
// What all the vector kernels share: the walk over vl elements under a mask.
//
// A kernel is compiled for one host vector width: the widest that fits in a
// register. It always stores whole vectors, blending where it must, so that the
// next kernel's loads can be forwarded from its stores.

#if defined(RVV_KERNELS_LOOP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RVV_KERNELS_LOOP_INL_H
#undef RVV_KERNELS_LOOP_INL_H
#else
#define RVV_KERNELS_LOOP_INL_H
#endif

#include <cstring>

#include "simd/lanes-inl.h"
#include "target-riscv-vector/kernels/classes.h"

// Precedes a loop over host vectors: there are too few for unrolling to pay.
#define RVV_LOOP _Pragma("GCC unroll 1")

// An operation on vectors a (vs2) and b (vs1 or the scalar). x is its context.
#define RVV_OP(...)                                    \
  []([[maybe_unused]] auto a, [[maybe_unused]] auto b, \
     [[maybe_unused]] auto& x) SIMD_LAMBDA { return __VA_ARGS__; }

// Ends a class's source file: defines rvv::Name from each target's
// Choose<kWidth>(form).
#define RVV_CLASS(Name)                                               \
  namespace rvv::HWY_NAMESPACE {                                      \
  static RvvCall ChooseForHost(const RvvForm& form) {                 \
    RVV_LEAVE_NARROWEST(form)                                         \
    return WithWidth<RvvCall, kNarrowestOfClass>(                     \
        form.vlenb, [&](auto width) { return Choose<width>(form); }); \
  }                                                                   \
  }                                                                   \
  RVV_EXPORT_ONCE(Name)

#undef RVV_LEAVE_NARROWEST
#if HWY_TARGET < HWY_AVX2 && (HWY_TARGETS & HWY_AVX2) && !defined(SIMD_IN_LOOP)
#define RVV_LEAVE_NARROWEST(form)       \
  if ((form).vlenb == 16) {             \
    return N_AVX2::ChooseForHost(form); \
  }
#else
#define RVV_LEAVE_NARROWEST(form)
#endif

#undef RVV_EXPORT_ONCE
#if HWY_ONCE
#define RVV_EXPORT_ONCE(Name)                         \
  namespace rvv {                                     \
  HWY_EXPORT(ChooseForHost);                          \
  RvvCall Name(const RvvForm& form) {                 \
    return HWY_DYNAMIC_DISPATCH(ChooseForHost)(form); \
  }                                                   \
  }
#else
#define RVV_EXPORT_ONCE(Name)
#endif

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;
using simd::kInLoop;
using simd::WithConstant;

// A host that cannot fuse a multiply and an add keeps QEMU's helpers.
constexpr size_t kHostBytes = HWY_NATIVE_FMA ? HWY_MAX_BYTES : 0;

// Kernels of 16 bytes would add a fifth to the build. AVX-512 uses those of
// AVX2, and the compiler of hot loops narrows wider ones.
constexpr size_t kNarrowestOfClass =
    kHostBytes >= (kInLoop ? 32 : 64) ? 32 : 16;

// Returns choose(width), or a default value if this target has no kernels.
template <class Result, size_t kNarrowest = 16, class F>
Result WithWidth(unsigned vlenb, const F& choose) {
  if constexpr (kHostBytes == 0) {
    return {};
  } else {
    return WithConstant<kNarrowest, HWY_MIN(kHostBytes, 32), kHostBytes>(
        HWY_MAX(vlenb, kNarrowest), [&](auto width) {
          return choose(std::integral_constant<size_t, width>());
        });
  }
}

// Returns choose(T()), for the unsigned T of SEW bits.
template <class F>
RvvCall WithSew(const RvvForm& form, const F& choose) {
  return WithConstant<1, 2, 4, 8>(form.sew_bytes, [&](auto bytes) {
    return choose(hwy::UnsignedFromSize<bytes>());
  });
}

template <class T, size_t kWidth>
using Tag = hn::CappedTag<T, kWidth / sizeof(T)>;

// The lowest `count` bits; all 64 if there are more.
HWY_INLINE uint64_t LowBits(uint64_t count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

HWY_INLINE uint64_t MaskWord(const void* mask, size_t element) {
  uint64_t word = 0;
  memcpy(&word, static_cast<const uint8_t*>(mask) + element / 64 * 8, 8);
  return word;
}

// One bit an element, from element `first` to the end of its word of the mask.
HWY_INLINE uint64_t MaskBits(const void* mask, size_t first) {
  return MaskWord(mask, first) >> (first % 64);
}

HWY_INLINE uint64_t ActiveBits(const void* mask, size_t first, size_t vl) {
  const uint64_t body = LowBits(vl - first);
  return mask == nullptr ? body : body & MaskBits(mask, first);
}

template <class D>
HWY_INLINE hn::Mask<D> ToMask(D d, uint64_t bits) {
  return hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits));
}

template <class D>
HWY_INLINE uint64_t ToBits(D d, hn::Mask<D> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

HWY_INLINE const void* AsRegister(uint64_t src1) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): src1 is an address or a scalar.
  return reinterpret_cast<const void*>(src1);
}

// The elements of src1 from `first` on.
template <bool kScalar, class D>
HWY_INLINE hn::Vec<D> LoadSource1(D d, uint64_t src1, size_t first) {
  if constexpr (kScalar) {
    return hn::Set(d, static_cast<hn::TFromD<D>>(src1));
  } else {
    return LoadLanes(d, AsRegister(src1), first);
  }
}

struct Walk {
  void* vd;
  size_t vl;
  const void* mask;
  uint64_t control;
};

// Some consecutive elements: the index of the first, and which are active.
struct Chunk {
  size_t first;
  uint64_t active;
  // Some may be inactive. A constant in the common loop, where none is.
  bool partial;
  // Set by an operation that leaves these elements to QEMU's helper.
  bool refused = false;
};

// Stores compute(chunk), a vector of D, to the active elements of vd from
// `start` on. Returns as an RVV_MAY_STOP kernel does.
template <class D, class F>
HWY_INLINE uint64_t ForEachBlended(D d, const Walk& walk, const F& compute,
                                   size_t start) {
  constexpr size_t kN = kLanes<D>;
  uint64_t started = ~uint64_t{0} << (start % kN);
  RVV_LOOP
  for (size_t i = start / kN * kN; i < walk.vl; i += kN) {
    Chunk chunk = {.first = i,
                   .active = ActiveBits(walk.mask, i, walk.vl) & started,
                   .partial = true};
    const hn::Vec<D> result = compute(chunk);
    if (HWY_UNLIKELY(chunk.refused)) {
      return i;
    }
    auto old = LoadLanes(d, walk.vd, i);
    if (HWY_UNLIKELY(walk.control & RVV_MASKED_OFF_ONES)) {
      const auto body = ToMask(d, LowBits(walk.vl - i) & started);
      old = hn::Or(old, hn::VecFromMask(d, body));
    }
    StoreLanes(hn::IfThenElse(ToMask(d, chunk.active), result, old), d, walk.vd,
               i);
    started = ~uint64_t{0};
  }
  return RVV_FINISHED;
}

// The same from element 0, with no blending where all are active. A hot loop's
// compiler sees that for itself.
template <class D, class F>
HWY_INLINE uint64_t ForEachVector(D d, const Walk& walk, const F& compute) {
  if constexpr (kInLoop) {
    return ForEachBlended(d, walk, compute, 0);
  }
  const size_t dense =
      walk.mask == nullptr ? walk.vl / kLanes<D> * kLanes<D> : 0;
  RVV_LOOP
  for (size_t i = 0; i < dense; i += kLanes<D>) {
    Chunk chunk = {.first = i, .active = ~uint64_t{0}, .partial = false};
    const hn::Vec<D> result = compute(chunk);
    if (HWY_UNLIKELY(chunk.refused)) {
      return i;
    }
    StoreLanes(result, d, walk.vd, i);
  }
  if (HWY_LIKELY(dense == walk.vl)) {
    return RVV_FINISHED;
  }
  return ForEachBlended(d, walk, compute, dense / kLanes<D> * kLanes<D>);
}

// For results that are computed in lanes twice as wide, half a vector at a
// time.
template <class D, class F>
HWY_INLINE hn::Vec<D> InHalves(D d, Chunk& chunk, const F& compute) {
  constexpr size_t kHalf = kLanes<D> / 2;
  const auto low = compute(chunk);
  Chunk upper = {.first = chunk.first + kHalf,
                 .active = chunk.active >> kHalf,
                 .partial = chunk.partial};
  if (chunk.partial && (upper.active & LowBits(kHalf)) == 0) {
    return hn::ZeroExtendVector(d, low);
  }
  const auto high = compute(upper);
  chunk.refused |= upper.refused;
  return hn::Combine(d, high, low);
}

// Stores compute(first, active), 64 bits at a time, to the mask register vd.
template <class F>
HWY_INLINE uint64_t ForEachMaskWord(const Walk& walk, const F& compute) {
  RVV_LOOP
  for (size_t i = 0; i < walk.vl; i += 64) {
    Chunk chunk = {.first = i,
                   .active = ActiveBits(walk.mask, i, walk.vl),
                   .partial = true};
    const uint64_t result = compute(chunk);
    if (HWY_UNLIKELY(chunk.refused)) {
      return i;
    }
    uint64_t word = MaskWord(walk.vd, i);
    if (walk.control & RVV_MASKED_OFF_ONES) {
      word |= LowBits(walk.vl - i);
    }
    word = (word & ~chunk.active) | (result & chunk.active);
    memcpy(static_cast<uint8_t*>(walk.vd) + i / 8, &word, 8);
  }
  return RVV_FINISHED;
}

// As ForEachMaskWord, where compute(chunk) gives a mask of D.
template <class D, class F>
HWY_INLINE uint64_t ForEachMask(D d, const Walk& walk, const F& compute) {
  return ForEachMaskWord(walk, [&](Chunk& word) SIMD_LAMBDA {
    const size_t count = HWY_MIN(walk.vl - word.first, 64);
    uint64_t bits = 0;
    RVV_LOOP
    for (size_t i = 0; i < count; i += kLanes<D>) {
      Chunk chunk = {
          .first = word.first + i, .active = word.active >> i, .partial = true};
      bits |= ToBits(d, compute(chunk)) << i;
      word.refused |= chunk.refused;
    }
    return bits;
  });
}

}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
