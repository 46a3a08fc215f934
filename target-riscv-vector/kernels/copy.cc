// SPDX-License-Identifier: GPL-2.0-or-later
// Contiguous loads and stores with no mask, of memory that is all plain RAM.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/copy.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/moves-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

constexpr size_t kPage = 4096;

// Fewer than kWidth bytes. In a loop their number is a constant.
template <size_t kWidth, bool kStore>
HWY_INLINE void CopyLast(uint8_t* to, const uint8_t* from, size_t bytes) {
  const Tag<uint8_t, kWidth> d;
  if constexpr (kInLoop || (kStore && !kHostMasksStores<uint8_t>)) {
    CopyPieces<kWidth / 2>(to, from, bytes);
  } else if constexpr (kStore) {
    hn::StoreN(LoadLanes(d, from), d, to, bytes);
  } else {
    // Highway 1.2's LoadNOr gets some lengths wrong on AVX2.
    const auto last = hn::LoadN(d, from, bytes);
    StoreLanes(hn::IfThenElse(hn::FirstN(d, bytes), last, LoadLanes(d, to)), d,
               to);
  }
}

template <size_t kWidth, bool kStore>
HWY_INLINE void CopyBytes(void* held, void* memory, size_t bytes) {
  const Tag<uint8_t, kWidth> d;
  auto* const to = static_cast<uint8_t*>(kStore ? memory : held);
  auto* const from = static_cast<uint8_t*>(kStore ? held : memory);
  size_t i = 0;
  RVV_LOOP
  for (; i + kWidth <= bytes; i += kWidth) {
    StoreLanes(LoadLanes(d, from, i), d, to, i);
    InOrder();
  }
  if (i < bytes) {
    CopyLast<kWidth, kStore>(to + i, from + i, bytes - i);
  }
}

// One copy of the code serves all the kernels of segments.
template <size_t kWidth, bool kStore>
HWY_NOINLINE void CopyBuffer(void* buffer, void* memory, size_t bytes) {
  CopyBytes<kWidth, kStore>(buffer, memory, bytes);
}

// A host vector of each field at a time. A shorter one goes through a buffer.
template <size_t kFields, bool kStore, class D, class T>
HWY_INLINE void CopySegments(D d, T* vd, T* memory, size_t count,
                             size_t group) {
  constexpr size_t kWidth = sizeof(T) * kLanes<D>;
  alignas(kWidth) std::array<T, kFields * kLanes<D>> buffer;
  RVV_LOOP
  for (size_t i = 0; i < count; i += kLanes<D>) {
    // A load may read on to the end of its page.
    const bool whole =
        count - i >= kLanes<D> ||
        (!kStore && !kInLoop &&
         reinterpret_cast<uintptr_t>(memory + i * kFields) % kPage +
                 sizeof(buffer) <=
             kPage);
    const size_t bytes = (count - i) * kFields * sizeof(T);
    T* const segments = whole ? memory + i * kFields : buffer.data();
    if constexpr (kStore) {
      StoreFields<kFields>(d, segments,
                           Fields<D, kFields>::Make([&](size_t f) SIMD_LAMBDA {
                             return LoadLanes(d, vd, i + f * group);
                           }));
    }
    if (!whole) {
      CopyBuffer<kWidth, kStore>(segments, memory + i * kFields, bytes);
    }
    if constexpr (!kStore) {
      const auto fields = LoadFields<kFields>(d, segments);
      const auto active = hn::FirstN(d, HWY_MIN(count - i, kLanes<D>));
      Unroll<kFields>([&](auto f) SIMD_LAMBDA {
        T* const to = vd + i + f * group;
        StoreLanes(hn::IfThenElse(active, fields.v[f], LoadLanes(d, to)), d,
                   to);
      });
    }
    InOrder();
  }
}

template <size_t kWidth, class T, size_t kFields, bool kStore>
void Copy(void* vd, void* memory, uint64_t bytes, uint64_t group_bytes,
          uintptr_t* retry_addr) {
  if constexpr (!kInLoop) {
    *retry_addr = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  }
  InOrder();
  if constexpr (kFields == 1) {
    CopyBytes<kWidth, kStore>(vd, memory, bytes);
  } else {
    CopySegments<kFields, kStore>(Tag<T, kWidth>(), static_cast<T*>(vd),
                                  static_cast<T*>(memory), bytes / sizeof(T),
                                  group_bytes / sizeof(T));
  }
  InOrder();
  if constexpr (!kInLoop) {
    *retry_addr = 0;
  }
}

template <size_t kWidth, bool kStore>
RvvCopy* ChooseCopy(const RvvTransferForm& form) {
  if (form.fields == 1) {
    return Copy<kWidth, uint8_t, 1, kStore>;
  }
  return WithConstant<1, 2, 4, 8>(form.element_bytes, [&](auto bytes) {
    using T = hwy::UnsignedFromSize<bytes>;
    return WithConstant<2, 3, 4, 5, 6, 7, 8>(
        form.fields, [](auto fields) -> RvvCopy* {
          // These would not repay their time in the build.
          if constexpr (fields > 4 && (kInLoop || (HWY_TARGET == HWY_AVX2 &&
                                                   sizeof(T) < 4))) {
            return nullptr;
          } else {
            return Copy<kWidth, T, fields, kStore>;
          }
        });
  });
}

RvvCopy* CopyKernel(const RvvTransferForm& form) {
  return WithWidth<RvvCopy*>(form.vlenb, [&](auto width) {
    return form.store ? ChooseCopy<width, true>(form)
                      : ChooseCopy<width, false>(form);
  });
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rvv {

HWY_EXPORT(CopyKernel);

extern "C" RvvCopy* rvv_copy_kernel(const RvvTransferForm* form) {
  return HWY_DYNAMIC_DISPATCH(CopyKernel)(*form);
}

}  // namespace rvv
#endif
