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

// Highway interleaves no more than four fields.
template <class D, size_t kFields, size_t kVector, bool kStore>
struct Interleaving {
  static constexpr size_t At(size_t lane) {
    const size_t place = kVector * kLanes<D> + lane;
    return kStore ? place % kFields * kLanes<D> + place / kFields
                  : lane * kFields + kVector;
  }
};

// One vector of each field.
template <class D, size_t kFields>
using Fields = Block<D, kFields * kLanes<D>>;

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
    const auto segments = Fields<D, kFields>::Load(memory);
    Unroll<kFields>([&](auto i) SIMD_LAMBDA {
      v[i] = Pick<Interleaving<D, kFields, i, false>>(segments);
    });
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
    Unroll<kFields>([&](auto i) SIMD_LAMBDA {
      StoreLanes(Pick<Interleaving<D, kFields, i, true>>(fields), d, memory,
                 i * kLanes<D>);
    });
  }
}

}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
