// SPDX-License-Identifier: GPL-2.0-or-later
// Loads and stores, within memory that the caller has found to be plain RAM.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-smt/vector/memory.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-smt/vector/loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

template <size_t kWidth>
void CopyIn(void* vd, const void* memory, uint64_t bytes) {
  const Tag<uint8_t, kWidth> d;
  size_t i = 0;
  RVV_LOOP
  for (; i + kWidth <= bytes; i += kWidth) {
    StoreLanes(LoadLanes(d, memory, i), d, vd, i);
  }
  if (i < bytes) {
    // Highway 1.2's LoadNOr gets some lengths wrong on AVX2.
    const auto last =
        hn::LoadN(d, static_cast<const uint8_t*>(memory) + i, bytes - i);
    StoreLanes(
        hn::IfThenElse(hn::FirstN(d, bytes - i), last, LoadLanes(d, vd, i)), d,
        vd, i);
  }
}

template <size_t kWidth>
void CopyOut(void* memory, const void* vd, uint64_t bytes) {
  const Tag<uint8_t, kWidth> d;
  size_t i = 0;
  RVV_LOOP
  for (; i + kWidth <= bytes; i += kWidth) {
    StoreLanes(LoadLanes(d, vd, i), d, memory, i);
  }
  if (i < bytes) {
    hn::StoreN(LoadLanes(d, vd, i), d, static_cast<uint8_t*>(memory) + i,
               bytes - i);
  }
}

template <class T, bool kStore>
HWY_INLINE void Move(void* element, void* memory) {
  memcpy(kStore ? memory : element, kStore ? element : memory, sizeof(T));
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
        hn::BlendedStore(v[0], active, d, memory);
      } else {
        std::array<T, kSpan> segments;
        StoreFields<kFields>(d, segments.data(), v);
        memcpy(memory, segments.data(), (vl - i) * kFields * sizeof(T));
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
    return store ? CopyOut<width> : CopyIn<width>;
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
