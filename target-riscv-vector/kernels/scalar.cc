// SPDX-License-Identifier: GPL-2.0-or-later
// Scalar floating point: the vector operations, on one lane.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/scalar.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/float_ops-inl.h"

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
  const auto all_quiet = [&]() SIMD_LAMBDA {
    return IsQuiet<FA, true>(df, rs1, chunk) &&
           IsQuiet<FA, true>(df, rs2, chunk) &&
           IsQuiet<FA, true>(df, rs3, chunk);
  };
  const auto result = Evaluate<FD, Op, kCareful>(
      df, load(rs1), load(rs2), load(rs3), flags, chunk, all_quiet);
  if (HWY_LIKELY(!chunk.refused && (kCareful || (flags & RVV_INEXACT) != 0))) {
    return kBox<FD> | hn::GetLane(FD::Narrow(df, result));
  }
  if constexpr (kCareful) {
    return RVV_REFUSED;
  } else {
    return Scalar<FD, FA, Op, true>(rs1, rs2, rs3, flags);
  }
}

template <class FD, class FA>
RvvScalarKernel* Conversion() {
  // Between 16 and 64 bits, going through the host's types would round twice.
  if constexpr (std::is_same_v<FA, FD> ||
                sizeof(typename FA::Bits) + sizeof(typename FD::Bits) ==
                    2 + 8) {
    return nullptr;
  } else {
    using Op = std::conditional_t<kIsInteger<FA>, FromInteger, Reformat>;
    return Scalar<FD, FA, Op, false>;
  }
}

template <class FD>
RvvScalarKernel* Choose(RvvOp op) {
  switch (op) {
    case RVV_FMADD:
      return Scalar<FD, FD, MulAdd<>, false>;
    case RVV_FMSUB:
      return Scalar<FD, FD, MulSub<>, false>;
    case RVV_FNMSUB:
      return Scalar<FD, FD, NegMulAdd<>, false>;
    case RVV_FNMADD:
      return Scalar<FD, FD, NegMulSub<>, false>;
    case RVV_FADD:
      return Scalar<FD, FD, Add, false>;
    case RVV_FSUB:
      return Scalar<FD, FD, Subtract, false>;
    case RVV_FMUL:
      return Scalar<FD, FD, Multiply, false>;
    case RVV_FDIV:
      return Scalar<FD, FD, Divide<false>, false>;
    case RVV_FSQRT:
      return Scalar<FD, FD, SquareRoot, false>;
    case RVV_FCVT_FROM_H:
      return Conversion<FD, F16>();
    case RVV_FCVT_FROM_S:
      return Conversion<FD, F32>();
    case RVV_FCVT_FROM_D:
      return Conversion<FD, F64>();
    case RVV_FCVT_FROM_W:
      return Conversion<FD, Whole<int32_t>>();
    case RVV_FCVT_FROM_WU:
      return Conversion<FD, Whole<uint32_t>>();
    case RVV_FCVT_FROM_L:
      return Conversion<FD, Whole<int64_t>>();
    case RVV_FCVT_FROM_LU:
      return Conversion<FD, Whole<uint64_t>>();
    default:
      return nullptr;
  }
}

RvvScalarKernel* ScalarKernel([[maybe_unused]] const RvvInsn& insn) {
#if HWY_NATIVE_FMA
  return insn.width_bytes == 2   ? Choose<F16>(insn.op)
         : insn.width_bytes == 4 ? Choose<F32>(insn.op)
                                 : Choose<F64>(insn.op);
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

extern "C" RvvScalarKernel* rvv_scalar_kernel(const RvvInsn* insn) {
  return HWY_DYNAMIC_DISPATCH(ScalarKernel)(*insn);
}

}  // namespace rvv
#endif
