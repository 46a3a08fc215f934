// SPDX-License-Identifier: GPL-2.0-or-later
// Loads and stores of any shape, within a window of plain RAM.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/memory.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/moves-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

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

template <class T = uint8_t>
HWY_INLINE T* HostAt(const RvvTransfer& t, uint64_t offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a loop's window starts at 0.
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(t.window.host) +
                              offset);
}

template <bool kStore>
HWY_INLINE void Reach(const RvvTransfer& t, size_t segment) {
  if constexpr (kStore || !kInLoop) {
    *t.vstart = segment;
  }
}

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
    Reach<kStore>(t, i);
    InOrder();
    const bool dense = mask == nullptr && i + kLanes<D> <= vl;
    const auto active = ToMask(d, ActiveBits(mask, i, vl));
    Fields<D, kFields> fields;
    auto& v = fields.v;
    if constexpr (!kStore) {
      fields = LoadFields<kFields>(d, memory);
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
        StoreFields<kFields>(d, memory, fields);
      } else if constexpr (kFields == 1) {
        StoreActive(d, memory, static_cast<T*>(vd) + i,
                    ActiveBits(mask, i, vl));
      } else {
        std::array<T, kSpan> segments;
        StoreFields<kFields>(d, segments.data(), fields);
        CopyPieces<std::bit_ceil(sizeof(segments)) / 2>(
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
    if (HWY_UNLIKELY((!kInLoop && offset >= starts) ||
                     (offset & t.misaligned) != 0)) {
      transfer.missed = t.window.start + offset;
      break;
    }
    // A gather may have overwritten the indices of the elements before this.
    Reach<kStore>(t, i);
    uint8_t* memory = HostAt(t, offset);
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
    const auto memory = [&]() SIMD_LAMBDA { return HostAt<T>(*t, at(i)); };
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

#ifdef SIMD_IN_LOOP
// With a kWidth, the access is contiguous and has one field.
template <size_t kWidth, class T, class Index, bool kStore>
uint64_t InLoop(void* vd, uint64_t base, uint64_t operand, uint64_t vl,
                const void* mask, uint64_t fields, uint64_t group_bytes,
                uint64_t masked_off_ones, uint64_t misaligned,
                uint32_t* vstart) {
  RvvTransfer t = {.vd = static_cast<uint8_t*>(vd),
                   .mask = static_cast<const uint8_t*>(mask),
                   .base = base,
                   .operand = operand,
                   .vl = vl,
                   .vstart = vstart,
                   .fields = static_cast<unsigned>(fields),
                   .group_bytes = static_cast<unsigned>(group_bytes),
                   .masked_off_ones = masked_off_ones != 0,
                   .misaligned = misaligned};
  uint64_t next = 0;
  if constexpr (kWidth == 0) {
    next = MoveEach<T, Index, kStore, false>(t, 0);
  } else if ((base & misaligned) == 0) {
    next = MoveVectors<1, kStore>(Tag<T, kWidth>(), t, HostAt<T>(t, base),
                                  SIZE_MAX, 0);
  }
  Reach<kStore>(t, next < vl ? next : 0);
  return next < vl ? next : RVV_FINISHED;
}

template <size_t kWidth, class T, bool kStore>
RvvLoopTransfer* ChooseTransfer(const RvvTransferForm& form, bool contiguous) {
  if (form.index_bytes == 0) {
    return contiguous && form.fields == 1 ? InLoop<kWidth, T, void, kStore>
                                          : InLoop<0, T, void, kStore>;
  }
  return WithConstant<1, 2, 4, 8>(
      form.index_bytes, [](auto bytes) -> RvvLoopTransfer* {
        return InLoop<0, T, hwy::UnsignedFromSize<bytes>, kStore>;
      });
}
using Transfer = RvvLoopTransfer;
#else
template <size_t kWidth, class T, bool kStore>
RvvTransferKernel* ChooseTransfer(const RvvTransferForm& form,
                                  bool /*contiguous*/) {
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
using Transfer = RvvTransferKernel;
#endif

Transfer* TransferKernel(const RvvTransferForm& form, bool contiguous) {
  return WithWidth<Transfer*>(form.vlenb, [&](auto width) {
    return WithConstant<1, 2, 4, 8>(form.element_bytes, [&](auto bytes) {
      constexpr size_t kWidth = decltype(width)::value;
      using T = hwy::UnsignedFromSize<bytes>;
      return form.store ? ChooseTransfer<kWidth, T, true>(form, contiguous)
                        : ChooseTransfer<kWidth, T, false>(form, contiguous);
    });
  });
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rvv {

HWY_EXPORT(HostVectorBytes);
HWY_EXPORT(TransferKernel);

extern "C" unsigned rvv_host_vector_bytes(unsigned vlenb) {
  simd::HostTargets();
  return HWY_DYNAMIC_DISPATCH(HostVectorBytes)(vlenb);
}

#ifdef SIMD_IN_LOOP
extern "C" RvvLoopTransfer* rvv_loop_transfer(const RvvTransferForm* form,
                                              bool contiguous) {
  return HWY_DYNAMIC_DISPATCH(TransferKernel)(*form, contiguous);
}
#else
extern "C" RvvTransferKernel* rvv_transfer_kernel(const RvvTransferForm* form) {
  return HWY_DYNAMIC_DISPATCH(TransferKernel)(*form, false);
}
#endif

}  // namespace rvv
#endif
