// SPDX-License-Identifier: GPL-2.0-or-later
// Instructions on mask registers, 64 elements at a time.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-smt/vector/mask.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-smt/vector/loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

// The low three bits of funct6.
template <unsigned kCode>
HWY_INLINE uint64_t Combine(uint64_t a, uint64_t b) {
  const std::array<uint64_t, 8> results = {
      a & ~b, a & b, a | b, a ^ b, a | ~b, ~(a & b), ~(a | b), ~(a ^ b)};
  return results[kCode];
}

template <unsigned kCode>
uint64_t Logic(void* vd, const void* vs2, uint64_t vs1, uint64_t vl,
               const void* /*mask*/, uint64_t /*control*/) {
  return ForEachMaskWord({vd, vl, nullptr, 0}, [&](Chunk& word) SIMD_LAMBDA {
    return Combine<kCode>(MaskWord(vs2, word.first),
                          MaskWord(AsRegister(vs1), word.first));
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
  const unsigned opcode = Opcode(form);
  if (form.category != RVV_MVV) {
    return {};
  }
  // vmandn, vmand, vmor, vmxor, vmorn, vmnand, vmnor, vmxnor
  if (opcode >= Opm(0b011000) && opcode <= Opm(0b011111)) {
    return WithConstant<0, 1, 2, 3, 4, 5, 6, 7>(opcode % 8, [](auto code) {
      return RvvCall{.kernel = Logic<code>, .result = RVV_TO_MASK};
    });
  }
  switch (opcode << 5 | form.vs1) {
    case Opm(0b010000) << 5 | 0b10000:  // vcpop.m
      return {.kernel = Count, .result = RVV_TO_SCALAR};
    case Opm(0b010000) << 5 | 0b10001:  // vfirst
      return {.kernel = FindFirst, .result = RVV_TO_SCALAR};
    case Opm(0b010100) << 5 | 0b00001:  // vmsbf
      return {.kernel = MarkFirst<true, false>, .result = RVV_TO_MASK};
    case Opm(0b010100) << 5 | 0b00010:  // vmsof
      return {.kernel = MarkFirst<false, true>, .result = RVV_TO_MASK};
    case Opm(0b010100) << 5 | 0b00011:  // vmsif
      return {.kernel = MarkFirst<true, true>, .result = RVV_TO_MASK};
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Mask)
