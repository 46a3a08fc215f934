// SPDX-License-Identifier: GPL-2.0-or-later
// Instructions on mask registers, 64 elements at a time.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/mask.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

template <class Op>
uint64_t Logic(void* vd, const void* vs2, uint64_t vs1, uint64_t vl,
               const void* /*mask*/, uint64_t /*control*/) {
  return ForEachMaskWord({vd, vl, nullptr, 0}, [&](Chunk& word) SIMD_LAMBDA {
    return Op()(MaskWord(vs2, word.first),
                MaskWord(AsRegister(vs1), word.first), word);
  });
}

template <bool kBefore, bool kItself>
uint64_t MarkFirst(void* vd, const void* vs2, uint64_t /*src1*/, uint64_t vl,
                   const void* mask, uint64_t control) {
  bool found = false;
  return ForEachMaskWord({vd, vl, mask, control}, [&](Chunk& word) SIMD_LAMBDA {
    const uint64_t bits = MaskWord(vs2, word.first) & word.active;
    const uint64_t first = bits & -bits;
    const uint64_t marks = (kBefore ? first - 1 : 0) | (kItself ? first : 0);
    return std::exchange(found, found || bits != 0) ? 0 : marks;
  });
}

uint64_t Count(void* /*vd*/, const void* vs2, uint64_t /*src1*/, uint64_t vl,
               const void* mask, uint64_t /*control*/) {
  uint64_t count = 0;
  RVV_LOOP
  for (size_t i = 0; i < vl; i += 64) {
    count += std::popcount(MaskWord(vs2, i) & ActiveBits(mask, i, vl));
  }
  return count;
}

uint64_t FindFirst(void* /*vd*/, const void* vs2, uint64_t /*src1*/,
                   uint64_t vl, const void* mask, uint64_t /*control*/) {
  for (size_t i = 0; i < vl; i += 64) {
    if (const uint64_t bits = MaskWord(vs2, i) & ActiveBits(mask, i, vl)) {
      return i + std::countr_zero(bits);
    }
  }
  return ~uint64_t{0};
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  const auto logic = []<class Op>(Op) { return RvvCall{.kernel = Logic<Op>}; };

  switch (form.insn.op) {
    case RVV_VMANDN:
      return logic(RVV_OP(a & ~b));
    case RVV_VMAND:
      return logic(RVV_OP(a & b));
    case RVV_VMOR:
      return logic(RVV_OP(a | b));
    case RVV_VMXOR:
      return logic(RVV_OP(a ^ b));
    case RVV_VMORN:
      return logic(RVV_OP(a | ~b));
    case RVV_VMNAND:
      return logic(RVV_OP(~(a & b)));
    case RVV_VMNOR:
      return logic(RVV_OP(~(a | b)));
    case RVV_VMXNOR:
      return logic(RVV_OP(~(a ^ b)));
    case RVV_VCPOP_M:
      return {.kernel = Count};
    case RVV_VFIRST:
      return {.kernel = FindFirst};
    case RVV_VMSBF:
      return {.kernel = MarkFirst<true, false>};
    case RVV_VMSOF:
      return {.kernel = MarkFirst<false, true>};
    case RVV_VMSIF:
      return {.kernel = MarkFirst<true, true>};
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Mask)
