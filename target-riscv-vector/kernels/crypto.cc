// SPDX-License-Identifier: GPL-2.0-or-later
// AES, GHASH, SHA-256 and carry-less multiplication, on the host's
// instructions.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/crypto.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/integer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

constexpr size_t kGroup = 4;

// Op takes vd, vs2 and src1, as 32-bit lanes in which each 128 bits are a
// group. With kOneKey, vs2 is its first group throughout.
template <size_t kWidth, bool kOneKey, class Op>
uint64_t GroupKernel(void* vd, const void* vs2, uint64_t src1, uint64_t vl,
                     const void* /*mask*/, uint64_t /*control*/) {
  const Tag<uint32_t, kWidth> d;
  // That is illegal, as QEMU's code will say.
  if (HWY_UNLIKELY(vl % kGroup != 0)) {
    return 0;
  }
  return ForEachVector(d, {vd, vl, nullptr, 0}, [&](Chunk& chunk) SIMD_LAMBDA {
    const auto key = kOneKey
                         ? hn::LoadDup128(d, static_cast<const uint32_t*>(vs2))
                         : LoadLanes(d, vs2, chunk.first);
    return hn::BitCast(
        d, Op::Apply(d, LoadLanes(d, vd, chunk.first), key, src1, chunk.first));
  });
}

template <class T, class V>
HWY_INLINE auto As(V v) {
  return hn::BitCast(hn::Repartition<T, hn::DFromV<V>>(), v);
}

template <class F>
struct Round {
  template <class D, class V>
  static HWY_INLINE auto Apply(D d, V state, V key, uint64_t /*src1*/,
                               size_t /*first*/) {
    return F()(As<uint8_t>(state), As<uint8_t>(key), d);
  }
};

// vaeskf1 makes the next key of AES-128, and vaeskf2 that of AES-256.
template <bool k256>
struct NextKey {
  template <class D, class V>
  static HWY_INLINE V Apply(D d, V older, V last, uint64_t number,
                            size_t /*first*/) {
    number %= 16;
    if (number < (k256 ? 2 : 1) || number > (k256 ? 14 : 10)) {
      number ^= 8;
    }
    const bool rotates = !k256 || number % 2 == 0;
    const uint64_t power = k256 ? (number - 1) / 2 : number - 1;
    const uint32_t constant = power < 8 ? 1 << power : 0x1b << (power - 8);
    // Shifting the rows changes nothing where all columns are the same.
    const V word = hn::Broadcast<3>(last);
    const auto substituted =
        hn::AESLastRound(As<uint8_t>(rotates ? hn::RotateRight<8>(word) : word),
                         As<uint8_t>(hn::Set(d, rotates ? constant : 0)));
    V sums = k256 ? older : last;
    sums = hn::Xor(sums, hn::ShiftLeftLanes<1>(d, sums));
    sums = hn::Xor(sums, hn::ShiftLeftLanes<2>(d, sums));
    return hn::Xor(sums, hn::BitCast(d, substituted));
  }
};

// In GF(2^128), where x^128 is 0x87 and each byte has its lowest power on top.
template <bool kAddsVs1>
struct FieldProduct {
  template <class D, class V>
  static HWY_INLINE auto Apply(D d, V y, V h, uint64_t src1, size_t first) {
    const hn::Repartition<uint64_t, D> d64;
    const auto reflected = [](auto v) SIMD_LAMBDA {
      return As<uint64_t>(hn::ReverseBits(As<uint8_t>(v)));
    };
    if constexpr (kAddsVs1) {
      y = hn::Xor(y, LoadSource1<false>(d, src1, first));
    }
    const auto a = reflected(y);
    const auto b = reflected(h);
    const auto crossed = hn::Shuffle01(b);
    const auto wrap = hn::Set(d64, 0x87);
    const auto high = hn::CLMulUpper(a, b);
    const auto middle =
        hn::Xor3(hn::CLMulLower(a, crossed), hn::CLMulUpper(a, crossed),
                 hn::CLMulUpper(high, wrap));
    return reflected(hn::Xor3(
        hn::CLMulLower(a, b), hn::ShiftLeftLanes<1>(d64, middle),
        hn::CLMulLower(hn::Xor(high, hn::ShiftRightLanes<1>(d64, middle)),
                       wrap)));
  }
};

template <bool kHigh>
struct CarrylessProduct {
  template <class V, class X>
  HWY_INLINE V operator()(V a, V b, const X& x) const {
    const V even = hn::CLMulLower(a, b);
    const V odd = hn::CLMulUpper(a, b);
    return kHigh ? hn::InterleaveUpper(x.d, even, odd)
                 : hn::InterleaveLower(x.d, even, odd);
  }
};

template <size_t kWidth, bool kHigh>
RvvCall Carryless(const RvvForm& form) {
  using T = uint64_t;
  using Op = CarrylessProduct<kHigh>;
  constexpr IntegerTraits kTraits;
  return {.kernel = HasScalar(form)
                        ? IntegerKernel<kWidth, kTraits, T, T, T, true, Op>
                        : IntegerKernel<kWidth, kTraits, T, T, T, false, Op>};
}

#if HWY_TARGET <= HWY_AVX2
// Highway has no SHA, which not every host of a target has.
template <RvvOp kOp>
__attribute__((target(HWY_TARGET_STR ",sha"))) uint64_t
Sha256(void* vd, const void* vs2, uint64_t vs1, uint64_t vl,
       const void* /*mask*/, uint64_t /*control*/) {
  using V = hn::Vec128<uint32_t>;
  const hn::Full128<uint32_t> d;
  if (HWY_UNLIKELY(vl % kGroup != 0)) {
    return 0;
  }
  RVV_LOOP
  for (size_t i = 0; i < vl; i += kGroup) {
    V state = LoadLanes(d, vd, i);
    const V middle = LoadLanes(d, vs2, i);
    V last = LoadSource1<false>(d, vs1, i);
    if constexpr (kOp == RVV_VSHA2MS) {
      state = hn::Add(V{_mm_sha256msg1_epu32(state.raw, middle.raw)},
                      hn::CombineShiftRightLanes<1>(d, last, middle));
      state.raw = _mm_sha256msg2_epu32(state.raw, last.raw);
    } else {
      last = kOp == RVV_VSHA2CH ? hn::Shuffle1032(last) : last;
      state.raw = _mm_sha256rnds2_epu32(state.raw, middle.raw, last.raw);
    }
    StoreLanes(state, d, vd, i);
  }
  return RVV_FINISHED;
}
#endif

template <RvvOp kOp>
RvvCall Sha([[maybe_unused]] const RvvForm& form) {
#if HWY_TARGET <= HWY_AVX2
  if (form.sew_bytes == 4 && __builtin_cpu_supports("sha")) {
    return MayStop(Sha256<kOp>);
  }
#endif
  return {};
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  const auto round = [&]<class F>(F) {
    return MayStop(form.insn.vs2.shape == RVV_SHAPE_FIRST_GROUP
                       ? GroupKernel<kWidth, true, Round<F>>
                       : GroupKernel<kWidth, false, Round<F>>);
  };

  switch (form.insn.op) {
    case RVV_VCLMUL:
      return Carryless<kWidth, false>(form);
    case RVV_VCLMULH:
      return Carryless<kWidth, true>(form);
    case RVV_VAESDM:
    case RVV_VAESDM_S:
      return round(RVV_OP(hn::AESRoundInv(a, hn::AESInvMixColumns(b))));
    case RVV_VAESDF:
    case RVV_VAESDF_S:
      return round(RVV_OP(hn::AESLastRoundInv(a, b)));
    case RVV_VAESEM:
    case RVV_VAESEM_S:
      return round(RVV_OP(hn::AESRound(a, b)));
    case RVV_VAESEF:
    case RVV_VAESEF_S:
      return round(RVV_OP(hn::AESLastRound(a, b)));
    case RVV_VAESZ:
      return round(RVV_OP(hn::Xor(a, b)));
    case RVV_VAESKF1:
      return MayStop(GroupKernel<kWidth, false, NextKey<false>>);
    case RVV_VAESKF2:
      return MayStop(GroupKernel<kWidth, false, NextKey<true>>);
    case RVV_VGHSH:
      return MayStop(GroupKernel<kWidth, false, FieldProduct<true>>);
    case RVV_VGMUL:
      return MayStop(GroupKernel<kWidth, false, FieldProduct<false>>);
    case RVV_VSHA2MS:
      return Sha<RVV_VSHA2MS>(form);
    case RVV_VSHA2CH:
      return Sha<RVV_VSHA2CH>(form);
    case RVV_VSHA2CL:
      return Sha<RVV_VSHA2CL>(form);
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Crypto)
