// SPDX-License-Identifier: GPL-2.0-or-later
// Scalar floating point: the vector operations, on one lane.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-smt/vector/scalar.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-smt/vector/float_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

template <class Format>
constexpr bool kIsInteger =
    std::is_same_v<Format, Whole<typename Format::Bits>>;

// The ones above a narrow value in a floating-point register.
template <class Format>
constexpr uint64_t kBox =
    kIsInteger<Format>
        ? 0
        : ~uint64_t{hwy::LimitsMax<hwy::MakeUnsigned<typename Format::Bits>>()};

template <class FD, class FA, class Op, bool kCareful>
HWY_NOINLINE uint64_t Scalar(uint64_t rs1, uint64_t rs2, uint64_t rs3,
                             uint64_t flags) {
  const hn::CappedTag<std::common_type_t<typename FD::Host, typename FA::Host>,
                      1>
      df;
  Chunk chunk = {.first = 0, .active = 1, .partial = false};
  rs2 = Op::kUnary ? rs1 : rs2;
  rs3 = Op::kReadsVd ? rs3 : rs1;
  const auto load = [&](uint64_t bits) SIMD_LAMBDA {
    return LoadFloats<FA, true>(df, bits, chunk);
  };

  if (HWY_UNLIKELY((rs1 & rs2 & rs3 & kBox<FA>) != kBox<FA>)) {
    return RVV_REFUSED;
  }
  const auto result = Evaluate<FD, Op, kCareful>(df, load(rs1), load(rs2),
                                                 load(rs3), flags, chunk);
  if (HWY_LIKELY(!chunk.refused && (kCareful || (flags & RVV_INEXACT) != 0))) {
    return kBox<FD> | hn::GetLane(FD::Narrow(df, result));
  }
  if constexpr (kCareful) {
    return RVV_REFUSED;
  } else {
    return Scalar<FD, FA, Op, true>(rs1, rs2, rs3, flags);
  }
}

// Returns choose(Format()) for the value of an fmt field.
template <class F>
RvvScalarKernel* WithFmt(unsigned fmt, const F& choose) {
  switch (fmt) {
    case 0:
      return choose(F32());
    case 1:
      return choose(F64());
    case 2:
      return choose(F16());
    default:
      return nullptr;
  }
}

template <class FD>
RvvScalarKernel* Choose(uint32_t word) {
  const unsigned rs2 = word >> 20 & 31;
  switch (word & 0x7f) {
    case 0x43:  // fmadd
      return Scalar<FD, FD, Fused<4>, false>;
    case 0x47:  // fmsub
      return Scalar<FD, FD, Fused<6>, false>;
    case 0x4b:  // fnmsub
      return Scalar<FD, FD, Fused<7>, false>;
    case 0x4f:  // fnmadd
      return Scalar<FD, FD, Fused<5>, false>;
    case 0x53:
      break;
    default:
      return nullptr;
  }
  switch (word >> 27) {
    case 0b00000:  // fadd
      return Scalar<FD, FD, Add, false>;
    case 0b00001:  // fsub
      return Scalar<FD, FD, Subtract, false>;
    case 0b00010:  // fmul
      return Scalar<FD, FD, Multiply, false>;
    case 0b00011:  // fdiv
      return Scalar<FD, FD, Divide<false>, false>;
    case 0b01011:  // fsqrt
      return Scalar<FD, FD, SquareRoot, false>;
    case 0b01000:  // fcvt from a format; Zfa's roundings are beyond those.
      return WithFmt(rs2, []<class FA>(FA) -> RvvScalarKernel* {
        if constexpr (std::is_same_v<FA, FD> ||
                      sizeof(typename FA::Bits) + sizeof(typename FD::Bits) ==
                          10) {
          return nullptr;
        } else {
          return Scalar<FD, FA, Reformat, false>;
        }
      });
    case 0b11010:  // fcvt from w, wu, l or lu
      if (rs2 < 2) {
        return rs2 == 0 ? Scalar<FD, Whole<int32_t>, FromInteger, false>
                        : Scalar<FD, Whole<uint32_t>, FromInteger, false>;
      }
      if constexpr (!std::is_same_v<FD, F16>) {
        return rs2 == 2 ? Scalar<FD, Whole<int64_t>, FromInteger, false>
                        : Scalar<FD, Whole<uint64_t>, FromInteger, false>;
      }
      return nullptr;
    default:
      return nullptr;
  }
}

RvvScalarKernel* ScalarKernel([[maybe_unused]] uint32_t word) {
#if HWY_NATIVE_FMA
  return WithFmt(word >> 25 & 3,
                 [&]<class FD>(FD) { return Choose<FD>(word); });
#else
  return nullptr;
#endif
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rvv {

HWY_EXPORT(ScalarKernel);

extern "C" RvvScalarKernel* rvv_scalar_kernel(uint32_t word) {
  return HWY_DYNAMIC_DISPATCH(ScalarKernel)(word);
}

}  // namespace rvv
#endif
