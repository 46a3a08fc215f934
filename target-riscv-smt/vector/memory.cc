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
  _Pragma("GCC unroll 1") for (; i + kWidth <= bytes; i += kWidth) {
    StoreLanes(LoadLanes(d, memory, i), d, vd, i);
  }
  if (i < bytes) {
    StoreLanes(hn::LoadNOr(LoadRegister(d, vd, i), d,
                           static_cast<const uint8_t*>(memory) + i, bytes - i),
               d, vd, i);
  }
}

template <size_t kWidth>
void CopyOut(void* memory, const void* vd, uint64_t bytes) {
  const Tag<uint8_t, kWidth> d;
  size_t i = 0;
  _Pragma("GCC unroll 1") for (; i + kWidth <= bytes; i += kWidth) {
    StoreLanes(LoadRegister(d, vd, i), d, memory, i);
  }
  if (i < bytes) {
    hn::StoreN(LoadRegister(d, vd, i), d, static_cast<uint8_t*>(memory) + i,
               bytes - i);
  }
}

// Moves one host vector of each of kFields fields.
template <bool kStore, size_t kFields, class D, class T>
HWY_INLINE void MoveFields(D d, T* memory, T* vd, size_t group) {
  std::array<hn::Vec<D>, 4> v;
  if constexpr (kStore) {
    for (size_t field = 0; field < kFields; ++field) {
      v[field] = LoadRegister(d, vd, field * group);
    }
    if constexpr (kFields == 2) {
      hn::StoreInterleaved2(v[0], v[1], d, memory);
    } else if constexpr (kFields == 3) {
      hn::StoreInterleaved3(v[0], v[1], v[2], d, memory);
    } else {
      hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, memory);
    }
  } else {
    if constexpr (kFields == 2) {
      hn::LoadInterleaved2(d, memory, v[0], v[1]);
    } else if constexpr (kFields == 3) {
      hn::LoadInterleaved3(d, memory, v[0], v[1], v[2]);
    } else {
      hn::LoadInterleaved4(d, memory, v[0], v[1], v[2], v[3]);
    }
    for (size_t field = 0; field < kFields; ++field) {
      StoreLanes(v[field], d, vd, field * group);
    }
  }
}

// Moves the whole host vectors that segments `i` to `end` - 1, consecutive from
// `memory` on, fill. Returns the first segment that is left.
template <size_t kWidth, class T, bool kStore>
HWY_INLINE size_t MoveConsecutive(const RvvTransfer& t, T* memory, size_t i,
                                  size_t end) {
  const Tag<T, kWidth> d;
  constexpr size_t kN = kLanes<decltype(d)>;
  T* const vd = reinterpret_cast<T*>(t.vd);
  const auto each = [&](size_t fields, const auto& move) SIMD_LAMBDA {
    _Pragma("GCC unroll 1") for (; i + kN <= end; i += kN) {
      move();
      memory += kN * fields;
    }
    return i;
  };
  const auto segments = [&]<size_t kFields>() SIMD_LAMBDA {
    return each(kFields, [&]() SIMD_LAMBDA {
      MoveFields<kStore, kFields>(d, memory, vd + i, t.group_bytes / sizeof(T));
    });
  };

  if (t.mask != nullptr) {
    if (t.fields > 1 || i % kN != 0) {
      return i;
    }
    return each(1, [&]() SIMD_LAMBDA {
      const auto active = ToMask(d, MaskBits(t.mask, i));
      const auto old = LoadRegister(d, vd, i);
      if constexpr (kStore) {
        hn::BlendedStore(old, active, d, memory);
      } else {
        const auto off = t.masked_off_ones ? hn::Not(hn::Zero(d)) : old;
        StoreLanes(hn::IfThenElse(active, hn::LoadU(d, memory), off), d, vd, i);
      }
    });
  }
  switch (t.fields) {
    case 1:
      memcpy(kStore ? memory : vd + i, kStore ? vd + i : memory,
             (end - i) * sizeof(T));
      return end;
    case 2:
      return segments.template operator()<2>();
    case 3:
      return segments.template operator()<3>();
    case 4:
      return segments.template operator()<4>();
    default:
      return i;
  }
}

// Index is void for a strided access. kPlain means one field and no mask.
template <class T, class Index, bool kStore, bool kPlain>
HWY_INLINE uint64_t MoveEach(RvvTransfer& transfer, size_t i) {
  const RvvTransfer t = transfer;
  const size_t fields = kPlain ? 1 : t.fields;
  const size_t span = fields * sizeof(T);
  const uint64_t starts = t.window.size < span ? 0 : t.window.size - span + 1;

  _Pragma("GCC unroll 2") for (; i < t.vl; ++i) {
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
    _Pragma("GCC unroll 1") for (size_t field = 0; field < fields; ++field) {
      memcpy(kStore ? memory : element, kStore ? element : memory, sizeof(T));
      memory += sizeof(T);
      element += t.group_bytes;
    }
  }
  return i;
}

template <size_t kWidth, class T, class Index, bool kStore>
uint64_t Transfer(RvvTransfer* transfer, uint64_t i) {
  const RvvTransfer& t = *transfer;
  if constexpr (std::is_void_v<Index>) {
    const size_t span = t.fields * sizeof(T);
    const uint64_t offset = t.base + i * span - t.window.start;
    if (t.operand == span && offset < t.window.size &&
        (offset & t.misaligned) == 0) {
      const uint64_t room = t.window.size - offset;
      const size_t end = (t.vl - i) * span <= room ? t.vl : i + room / span;
      i = MoveConsecutive<kWidth, T, kStore>(
          t, reinterpret_cast<T*>(t.window.host + offset), i, end);
    }
  }
  return t.fields == 1 && t.mask == nullptr
             ? MoveEach<T, Index, kStore, true>(*transfer, i)
             : MoveEach<T, Index, kStore, false>(*transfer, i);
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
RvvTransferKernel* TransferKernelByIndex(unsigned index_bytes) {
  if (index_bytes == 0) {
    return Transfer<kWidth, T, void, kStore>;
  }
  // These use no host vectors, so one width serves all.
  return WithConstant<1, 2, 4, 8>(
      index_bytes, [](auto bytes) -> RvvTransferKernel* {
        return Transfer<16, T, hwy::UnsignedFromSize<bytes>, kStore>;
      });
}

RvvTransferKernel* TransferKernel(unsigned vlenb, unsigned element_bytes,
                                  unsigned index_bytes, bool store) {
  return WithWidth<RvvTransferKernel*>(vlenb, [&](auto width) {
    return WithConstant<1, 2, 4, 8>(element_bytes, [&](auto bytes) {
      constexpr size_t kWidth = decltype(width)::value;
      using T = hwy::UnsignedFromSize<bytes>;
      return store ? TransferKernelByIndex<kWidth, T, true>(index_bytes)
                   : TransferKernelByIndex<kWidth, T, false>(index_bytes);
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

extern "C" RvvTransferKernel* rvv_transfer_kernel(unsigned vlenb,
                                                  unsigned element_bytes,
                                                  unsigned index_bytes,
                                                  bool store) {
  return HWY_DYNAMIC_DISPATCH(TransferKernel)(vlenb, element_bytes, index_bytes,
                                              store);
}

}  // namespace rvv
#endif
