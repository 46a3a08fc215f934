// SPDX-License-Identifier: GPL-2.0-or-later
// The accesses to guest memory that loads and stores are made of.

#if defined(RVV_KERNELS_MOVES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RVV_KERNELS_MOVES_INL_H
#undef RVV_KERNELS_MOVES_INL_H
#else
#define RVV_KERNELS_MOVES_INL_H
#endif

#include <atomic>

#include "target-riscv-vector/kernels/loop-inl.h"
#include "target-riscv-vector/kernels/memory.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {

// Keeps the compiler from moving or merging accesses across this point.
HWY_INLINE void InOrder() {
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

// Copies fewer than 2 * kPiece bytes, in falling powers of two. Those split no
// element. memcpy stores some bytes twice, and on AVX2 so does Highway's
// StoreN, at first with a wrong value.
template <size_t kPiece>
HWY_INLINE void CopyPieces(uint8_t* to, const uint8_t* from, size_t bytes) {
  if ((bytes & kPiece) != 0) {
    if constexpr (kPiece > kHostBytes) {
      for (size_t i = 0; i < kPiece; i += 16) {
        memcpy(to + i, from + i, 16);
        InOrder();
      }
    } else {
      memcpy(to, from, kPiece);
      InOrder();
    }
    to += kPiece;
    from += kPiece;
  }
  if constexpr (kPiece > 1) {
    CopyPieces<kPiece / 2>(to, from, bytes);
  }
}

// Highway's BlendedStore rewrites the other lanes unless the host can mask.
template <class T>
constexpr bool kHostMasksStores =
    HWY_TARGET <= HWY_AVX3 || (HWY_TARGET == HWY_AVX2 && sizeof(T) >= 4);

// Highway interleaves no more than four fields. With a host vector that holds
// two, they take a quarter of the lookups.
template <class D>
constexpr size_t kFieldsAtOnce =
    HWY_TARGET <= HWY_AVX3_DL && sizeof(hn::Vec<D>) < kHostBytes ? 2 : 1;

template <class D, size_t kFields, size_t kVector, bool kStore>
struct Interleaving {
  static constexpr size_t At(size_t lane) {
    constexpr size_t kN = kLanes<D>;
    const size_t place =
        (kVector * kFieldsAtOnce<D> * kN + lane) % (kFields * kN);
    return kStore ? place % kFields * kN + place / kFields
                  : place % kN * kFields + place / kN;
  }
};

// One vector of each field.
template <class D, size_t kFields>
using Fields = Block<D, kFields * kLanes<D>>;

// From segments to fields, or with kStore back.
template <size_t kFields, bool kStore, class D>
HWY_INLINE Fields<D, kFields> Transposed(D d, const Fields<D, kFields>& from) {
  Fields<D, kFields> to;
  if constexpr (kFieldsAtOnce<D> == 1) {
    Unroll<kFields>([&](auto i) SIMD_LAMBDA {
      to.v[i] = Pick<Interleaving<D, kFields, i, kStore>>(from);
    });
  } else {
    using Pairs = Fields<hn::Twice<D>, (kFields + 1) / 2>;
    const auto pairs = Pairs::Make([&](size_t i) SIMD_LAMBDA {
      return hn::Combine(hn::Twice<D>(), from.v[(2 * i + 1) % kFields],
                         from.v[2 * i]);
    });
    Unroll<Pairs::kVectors>([&](auto i) SIMD_LAMBDA {
      const auto two = Pick<Interleaving<D, kFields, i, kStore>>(pairs);
      to.v[2 * i] = hn::LowerHalf(d, two);
      if constexpr (2 * i + 1 < kFields) {
        to.v[2 * i + 1] = hn::UpperHalf(d, two);
      }
    });
  }
  return to;
}

template <size_t kFields, class D, class T>
HWY_INLINE Fields<D, kFields> LoadFields(D d, const T* memory) {
  Fields<D, kFields> fields;
  auto& v = fields.v;
  if constexpr (kFields == 1) {
    v[0] = hn::LoadU(d, memory);
  } else if constexpr (kFields == 2) {
    hn::LoadInterleaved2(d, memory, v[0], v[1]);
  } else if constexpr (kFields == 3) {
    hn::LoadInterleaved3(d, memory, v[0], v[1], v[2]);
  } else if constexpr (kFields == 4) {
    hn::LoadInterleaved4(d, memory, v[0], v[1], v[2], v[3]);
  } else {
    fields = Transposed<kFields, false>(d, Fields<D, kFields>::Load(memory));
  }
  return fields;
}

template <size_t kFields, class D, class T>
HWY_INLINE void StoreFields(D d, T* memory, const Fields<D, kFields>& fields) {
  const auto& v = fields.v;
  if constexpr (kFields == 1) {
    hn::StoreU(v[0], d, memory);
  } else if constexpr (kFields == 2) {
    hn::StoreInterleaved2(v[0], v[1], d, memory);
  } else if constexpr (kFields == 3) {
    hn::StoreInterleaved3(v[0], v[1], v[2], d, memory);
  } else if constexpr (kFields == 4) {
    hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, memory);
  } else {
    const auto segments = Transposed<kFields, true>(d, fields);
    Unroll<kFields>([&](auto i) SIMD_LAMBDA {
      StoreLanes(segments.v[i], d, memory, i * kLanes<D>);
    });
  }
}

}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
