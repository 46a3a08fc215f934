// SPDX-License-Identifier: GPL-2.0-or-later
// Loads and stores, within memory that the caller has found to be plain RAM.

#include <atomic>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/memory.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/loop-inl.h"
#include "target-riscv-vector/kernels/memory.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

// Keeps the compiler from moving or merging accesses across this point.
HWY_INLINE void InOrder() {
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

// Guest memory is volatile, so that no access is split, repeated or reordered.
template <class T>
struct [[gnu::packed]] Unaligned {
  volatile T value;
};

template <class T>
HWY_INLINE volatile Unaligned<T>& At(void* address) {
  return *static_cast<Unaligned<T>*>(address);
}

template <class T, bool kStore>
HWY_INLINE void Move(void* element, void* memory) {
  const T value = At<T>(kStore ? element : memory).value;
  At<T>(kStore ? memory : element).value = value;
}

// Copies fewer than 2 * kPiece bytes, in falling powers of two. Those split no
// element. memcpy stores some bytes twice, and on AVX2 so does Highway's
// StoreN, at first with a wrong value.
template <size_t kPiece>
HWY_INLINE void StorePieces(uint8_t* memory, const uint8_t* from,
                            size_t bytes) {
  if ((bytes & kPiece) != 0) {
    if constexpr (kPiece > kHostBytes) {
      for (size_t i = 0; i < kPiece; i += 16) {
        memcpy(memory + i, from + i, 16);
        InOrder();
      }
    } else {
      memcpy(memory, from, kPiece);
      InOrder();
    }
    memory += kPiece;
    from += kPiece;
  }
  if constexpr (kPiece > 1) {
    StorePieces<kPiece / 2>(memory, from, bytes);
  }
}

// Highway's BlendedStore rewrites the other lanes unless the host can mask.
template <class T>
constexpr bool kHostMasksStores =
    HWY_TARGET <= HWY_AVX3 || (HWY_TARGET == HWY_AVX2 && sizeof(T) >= 4);

template <class D, class T>
HWY_INLINE void StoreActive(D d, T* memory, T* elements, uint64_t active) {
  if constexpr (kHostMasksStores<T>) {
    hn::BlendedStore(LoadLanes(d, elements), ToMask(d, active), d, memory);
  } else {
    for (active &= LowBits(kLanes<D>); active != 0; active &= active - 1) {
      const int lane = std::countr_zero(active);
      Move<T, true>(elements + lane, memory + lane);
    }
  }
}

template <size_t kWidth>
HWY_INLINE void CopyLastIn(uint8_t* vd, const uint8_t* memory, size_t bytes) {
  const Tag<uint8_t, kWidth> d;
  // Highway 1.2's LoadNOr gets some lengths wrong on AVX2.
  const auto last = hn::LoadN(d, memory, bytes);
  StoreLanes(hn::IfThenElse(hn::FirstN(d, bytes), last, LoadLanes(d, vd)), d,
             vd);
}

template <size_t kWidth>
HWY_INLINE void CopyLastOut(uint8_t* memory, const uint8_t* vd, size_t bytes) {
  const Tag<uint8_t, kWidth> d;
  if constexpr (kHostMasksStores<uint8_t>) {
    hn::StoreN(LoadLanes(d, vd), d, memory, bytes);
  } else {
    StorePieces<kWidth / 2>(memory, vd, bytes);
  }
}

template <size_t kWidth, bool kStore>
void Copy(void* to, const void* from, uint64_t bytes, uintptr_t* retry_addr) {
  const Tag<uint8_t, kWidth> d;
  size_t i = 0;
  *retry_addr = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  InOrder();
  RVV_LOOP
  for (; i + kWidth <= bytes; i += kWidth) {
    StoreLanes(LoadLanes(d, from, i), d, to, i);
    InOrder();
  }
  if (i < bytes) {
    auto* const last_to = static_cast<uint8_t*>(to) + i;
    const auto* const last_from = static_cast<const uint8_t*>(from) + i;
    if constexpr (kStore) {
      CopyLastOut<kWidth>(last_to, last_from, bytes - i);
    } else {
      CopyLastIn<kWidth>(last_to, last_from, bytes - i);
    }
  }
  InOrder();
  *retry_addr = 0;
}

template <size_t kFields, class D, class T>
HWY_INLINE void LoadFields(D d, const T* memory, std::array<hn::Vec<D>, 4>& v) {
  if constexpr (kFields == 1) {
    v[0] = hn::LoadU(d, memory);
  } else if constexpr (kFields == 2) {
    hn::LoadInterleaved2(d, memory, v[0], v[1]);
  } else if constexpr (kFields == 3) {
    hn::LoadInterleaved3(d, memory, v[0], v[1], v[2]);
  } else {
    hn::LoadInterleaved4(d, memory, v[0], v[1], v[2], v[3]);
  }
}

template <size_t kFields, class D, class T>
HWY_INLINE void StoreFields(D d, T* memory,
                            const std::array<hn::Vec<D>, 4>& v) {
  if constexpr (kFields == 1) {
    hn::StoreU(v[0], d, memory);
  } else if constexpr (kFields == 2) {
    hn::StoreInterleaved2(v[0], v[1], d, memory);
  } else if constexpr (kFields == 3) {
    hn::StoreInterleaved3(v[0], v[1], v[2], d, memory);
  } else {
    hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, memory);
  }
}

// Moves consecutive segments from `i` on, a host vector of each field at a
// time, while that fits in the `room` elements at `memory`. Returns the first
// left.
template <size_t kFields, bool kStore, class D, class T>
HWY_INLINE size_t MoveVectors(D d, const RvvTransfer& t, T* memory, size_t room,
                              size_t i) {
  constexpr size_t kSpan = kFields * kLanes<D>;
  const size_t vl = t.vl;
  const size_t group = t.group_bytes / sizeof(T);
  const void* const mask = t.mask;
  void* const vd = t.vd;
  if (i % kLanes<D> != 0 || (kStore && kFields > 1 && mask != nullptr)) {
    return i;
  }
  RVV_LOOP
  for (; i < vl && room >= kSpan; i += kLanes<D>) {
    *t.vstart = i;
    InOrder();
    const bool dense = mask == nullptr && i + kLanes<D> <= vl;
    const auto active = ToMask(d, ActiveBits(mask, i, vl));
    std::array<hn::Vec<D>, 4> v;
    if constexpr (!kStore) {
      LoadFields<kFields>(d, memory, v);
    }
    for (size_t field = 0; field < kFields; ++field) {
      if constexpr (kStore) {
        v[field] = LoadLanes(d, vd, i + field * group);
      } else {
        if (!dense) {
          const auto ones = ToMask(d, t.masked_off_ones ? LowBits(vl - i) : 0);
          const auto old = LoadLanes(d, vd, i + field * group);
          v[field] = hn::IfThenElse(active, v[field],
                                    hn::Or(old, hn::VecFromMask(d, ones)));
        }
        StoreLanes(v[field], d, vd, i + field * group);
      }
    }
    if constexpr (kStore) {
      if (dense) {
        StoreFields<kFields>(d, memory, v);
      } else if constexpr (kFields == 1) {
        StoreActive(d, memory, static_cast<T*>(vd) + i,
                    ActiveBits(mask, i, vl));
      } else {
        std::array<T, kSpan> segments;
        StoreFields<kFields>(d, segments.data(), v);
        StorePieces<std::bit_ceil(sizeof(segments)) / 2>(
            reinterpret_cast<uint8_t*>(memory),
            reinterpret_cast<const uint8_t*>(segments.data()),
            (vl - i) * kFields * sizeof(T));
      }
    }
    memory += kSpan;
    room -= kSpan;
  }
  return HWY_MIN(i, vl);
}

// The same for unmasked segments of any length, one field after another.
template <bool kStore, class T>
HWY_INLINE size_t MoveFields(const RvvTransfer& t, T* memory, size_t room,
                             size_t first) {
  const size_t fields = t.fields;
  *t.vstart = first;
  const size_t count =
      (t.vl - first) * fields <= room ? t.vl - first : room / fields;
  for (size_t field = 0; field < fields; ++field) {
    uint8_t* const group = t.vd + field * t.group_bytes + first * sizeof(T);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      Move<T, kStore>(group + i * sizeof(T), memory + i * fields + field);
    }
  }
  return first + count;
}

// Index is void for a strided access. kPlain means one field and no mask.
template <class T, class Index, bool kStore, bool kPlain>
HWY_NOINLINE uint64_t MoveEach(RvvTransfer& transfer, size_t i) {
  const RvvTransfer t = transfer;
  const size_t fields = kPlain ? 1 : t.fields;
  const size_t span = fields * sizeof(T);
  const uint64_t starts = t.window.size < span ? 0 : t.window.size - span + 1;

#pragma GCC unroll 2
  for (; i < t.vl; ++i) {
    uint8_t* element = t.vd + i * sizeof(T);
    if (!kPlain && t.mask != nullptr && (MaskBits(t.mask, i) & 1) == 0) {
      for (size_t field = 0; !kStore && t.masked_off_ones && field < fields;
           ++field) {
        memset(element + field * t.group_bytes, 0xff, sizeof(T));
      }
      continue;
    }
    uint64_t offset = t.base - t.window.start;
    if constexpr (std::is_void_v<Index>) {
      offset += i * t.operand;
    } else {
      offset += static_cast<const Index*>(AsRegister(t.operand))[i];
    }
    if (HWY_UNLIKELY(offset >= starts || (offset & t.misaligned) != 0)) {
      transfer.missed = t.window.start + offset;
      break;
    }
    // A gather may have overwritten the indices of the elements before this.
    *t.vstart = i;
    uint8_t* memory = t.window.host + offset;
    RVV_LOOP
    for (size_t field = 0; field < fields; ++field) {
      Move<T, kStore>(element, memory);
      memory += sizeof(T);
      element += t.group_bytes;
    }
  }
  return i;
}

template <class T, class Index, bool kStore>
uint64_t Scattered(RvvTransfer* t, uint64_t i) {
  return t->fields == 1 && t->mask == nullptr
             ? MoveEach<T, Index, kStore, true>(*t, i)
             : MoveEach<T, Index, kStore, false>(*t, i);
}

// kFields is 0 for more than four.
template <size_t kWidth, class T, size_t kFields, bool kStore>
uint64_t Strided(RvvTransfer* t, uint64_t i) {
  const size_t span = (kFields == 0 ? t->fields : kFields) * sizeof(T);
  const auto at = [&](size_t segment) SIMD_LAMBDA {
    return t->base + segment * span - t->window.start;
  };
  if (t->operand == span && at(i) < t->window.size && at(i) % sizeof(T) == 0) {
    const auto memory = [&]() SIMD_LAMBDA {
      return reinterpret_cast<T*>(t->window.host + at(i));
    };
    const auto room = [&]() SIMD_LAMBDA {
      return (t->window.size - at(i)) / sizeof(T);
    };
    if constexpr (kFields != 0) {
      i = MoveVectors<kFields, kStore>(Tag<T, kWidth>(), *t, memory(), room(),
                                       i);
      if (HWY_LIKELY(i == t->vl)) {
        return i;
      }
    }
    if (t->mask == nullptr) {
      i = MoveFields<kStore>(*t, memory(), room(), i);
    }
  }
  return i == t->vl ? i : Scattered<T, void, kStore>(t, i);
}

unsigned HostVectorBytes(unsigned vlenb) {
  return vlenb < 16 ? 0 : HWY_MIN(vlenb, kHostBytes);
}

RvvCopy* CopyKernel(unsigned vlenb, bool store) {
  return WithWidth<RvvCopy*>(vlenb, [&](auto width) -> RvvCopy* {
    return store ? Copy<width, true> : Copy<width, false>;
  });
}

template <size_t kWidth, class T, bool kStore>
RvvTransferKernel* ChooseTransfer(const RvvTransferForm& form) {
  if (form.index_bytes == 0) {
    return WithConstant<1, 2, 3, 4, 0>(
        form.fields, [](auto fields) -> RvvTransferKernel* {
          return Strided<kWidth, T, fields, kStore>;
        });
  }
  return WithConstant<1, 2, 4, 8>(
      form.index_bytes, [](auto bytes) -> RvvTransferKernel* {
        return Scattered<T, hwy::UnsignedFromSize<bytes>, kStore>;
      });
}

RvvTransferKernel* TransferKernel(const RvvTransferForm& form) {
  return WithWidth<RvvTransferKernel*>(form.vlenb, [&](auto width) {
    return WithConstant<1, 2, 4, 8>(form.element_bytes, [&](auto bytes) {
      constexpr size_t kWidth = decltype(width)::value;
      using T = hwy::UnsignedFromSize<bytes>;
      return form.store ? ChooseTransfer<kWidth, T, true>(form)
                        : ChooseTransfer<kWidth, T, false>(form);
    });
  });
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rvv {

HWY_EXPORT(HostVectorBytes);
HWY_EXPORT(CopyKernel);
HWY_EXPORT(TransferKernel);

extern "C" unsigned rvv_host_vector_bytes(unsigned vlenb) {
  simd::HostTargets();
  return HWY_DYNAMIC_DISPATCH(HostVectorBytes)(vlenb);
}

extern "C" RvvCopy* rvv_copy_kernel(unsigned vlenb, bool store) {
  return HWY_DYNAMIC_DISPATCH(CopyKernel)(vlenb, store);
}

extern "C" RvvTransferKernel* rvv_transfer_kernel(const RvvTransferForm* form) {
  return HWY_DYNAMIC_DISPATCH(TransferKernel)(*form);
}

}  // namespace rvv
#endif
