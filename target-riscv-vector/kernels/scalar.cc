// SPDX-License-Identifier: GPL-2.0-or-later
// Scalar floating point: the vector operations, on one lane.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/scalar.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/exact_ops-inl.h"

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

HWY_INLINE uint64_t Refuse() {
  if constexpr (kInLoop) {
    simd_abandon_loop();
  } else {
    return RVV_REFUSED;
  }
}

// An instruction's operands of Format, in lanes of Host.
template <class Format, class Host = Format::Host>
struct Operands {
  static constexpr hn::CappedTag<Host, 1> df{};

  HWY_INLINE bool AreBoxed() const {
    return (rs1 & rs2 & rs3 & kBox<Format>) == kBox<Format>;
  }
  HWY_INLINE auto Load(uint64_t bits) const {
    return LoadFloats<Format, true>(df, bits, chunk);
  }
  HWY_INLINE bool AreQuiet() const {
    return IsQuiet<Format, true>(df, rs1, chunk) &&
           IsQuiet<Format, true>(df, rs2, chunk) &&
           IsQuiet<Format, true>(df, rs3, chunk);
  }

  uint64_t rs1;
  uint64_t rs2 = rs1;
  uint64_t rs3 = rs1;
  Chunk chunk = {.first = 0, .active = 1, .partial = false};
};

template <class FD, class FA, class Op, bool kCareful>
HWY_NOINLINE uint64_t Rounded(uint64_t rs1, uint64_t rs2, uint64_t rs3,
                              uint64_t control) {
  Operands<FA, std::common_type_t<typename FD::Host, typename FA::Host>> x = {
      rs1, Op::kUnary ? rs1 : rs2, Op::kReadsVd ? rs3 : rs1};
  if (HWY_UNLIKELY(!x.AreBoxed())) {
    return Refuse();
  }
  const auto result = Evaluate<FD, Op, kCareful>(
      x.df, x.Load(x.rs1), x.Load(x.rs2), x.Load(x.rs3), control, x.chunk,
      [&]() SIMD_LAMBDA { return x.AreQuiet(); });
  if (HWY_LIKELY(!x.chunk.refused &&
                 (kCareful || kInLoop || (control & RVV_INEXACT) != 0))) {
    return kBox<FD> | hn::GetLane(FD::Narrow(x.df, result));
  }
  if constexpr (kCareful || kInLoop) {
    return Refuse();
  } else {
    return Rounded<FD, FA, Op, true>(rs1, rs2, rs3, control);
  }
}

// Op takes the two operands, the flags, the chunk and may_pass_nans.
template <class Format, class Host, bool kUnary, class Op>
uint64_t Exact(uint64_t rs1, uint64_t rs2, uint64_t /*rs3*/, uint64_t control) {
  Operands<Format, Host> x = {rs1, kUnary ? rs1 : rs2};
  const uint64_t result =
      Op()(x.Load(x.rs1), x.Load(x.rs2), control, x.chunk, [&]() SIMD_LAMBDA {
        return (control & RVV_INVALID) != 0 || x.AreQuiet();
      });
  return HWY_LIKELY(x.AreBoxed() && !x.chunk.refused) ? result : Refuse();
}

template <class Format, bool kMax>
RvvScalarKernel* Extremum() {
  const auto op = [](auto a, auto b, auto&&... rest) SIMD_LAMBDA {
    const auto best = Extreme<kMax>::template Apply<Format>(a, b, rest...);
    return kBox<Format> |
           hn::GetLane(Format::Narrow(hn::DFromV<decltype(a)>(), best));
  };
  return Exact<Format, typename Format::Host, false, decltype(op)>;
}

template <class Format, bool kQuiet, class Op>
RvvScalarKernel* Comparison(Op /*op*/) {
  const auto op = [](auto a, auto b, auto&&... rest) SIMD_LAMBDA {
    return ToBits(hn::DFromV<decltype(a)>(),
                  Compared<kQuiet, Op>(a, b, rest...));
  };
  return Exact<Format, typename Format::Host, false, decltype(op)>;
}

// Even an unsigned word is extended by its sign.
template <class Format, class T>
RvvScalarKernel* ToInteger() {
  const auto op = [](auto a, auto /*b*/, uint64_t control, Chunk& chunk,
                     auto /*may_pass_nans*/) SIMD_LAMBDA {
    return static_cast<hwy::MakeSigned<T>>(
        hn::GetLane(ToWhole<T>(hn::DFromV<decltype(a)>(), a, control, chunk)));
  };
  // FP16 does not widen to binary64 in one step.
  if constexpr (sizeof(T) + sizeof(typename Format::Bits) == 8 + 2) {
    return nullptr;
  } else {
    return Exact<Format, WholeHost<T, Format>, true, decltype(op)>;
  }
}

template <class Op, class FD, class FA = FD>
RvvScalarKernel* Arithmetic(unsigned mode) {
  if constexpr (!kInLoop) {
    return mode == kNearestEven ? Rounded<FD, FA, Op, false>
                                : Rounded<FD, FA, Op, true>;
  } else if constexpr (kHostTraps) {
    return mode == kNearestEven ? Rounded<FD, FA, Op, false> : nullptr;
  } else {
    return nullptr;
  }
}

template <class FD, class FA>
RvvScalarKernel* Conversion(unsigned mode) {
  // Between 16 and 64 bits, going through the host's types would round twice.
  if constexpr (std::is_same_v<FA, FD> ||
                sizeof(typename FA::Bits) + sizeof(typename FD::Bits) ==
                    2 + 8) {
    return nullptr;
  } else {
    using Op = std::conditional_t<kIsInteger<FA>, FromInteger, Reformat>;
    return Arithmetic<Op, FD, FA>(mode);
  }
}

template <class F>
RvvScalarKernel* Choose(RvvOp op, unsigned mode) {
  switch (op) {
    case RVV_FMADD:
      return Arithmetic<MulAdd<>, F>(mode);
    case RVV_FMSUB:
      return Arithmetic<MulSub<>, F>(mode);
    case RVV_FNMSUB:
      return Arithmetic<NegMulAdd<>, F>(mode);
    case RVV_FNMADD:
      return Arithmetic<NegMulSub<>, F>(mode);
    case RVV_FADD:
      return Arithmetic<Add, F>(mode);
    case RVV_FSUB:
      return Arithmetic<Subtract, F>(mode);
    case RVV_FMUL:
      return Arithmetic<Multiply, F>(mode);
    case RVV_FDIV:
      return Arithmetic<Divide<false>, F>(mode);
    case RVV_FSQRT:
      return Arithmetic<SquareRoot, F>(mode);
    case RVV_FMIN:
      return Extremum<F, false>();
    case RVV_FMAX:
      return Extremum<F, true>();
    case RVV_FEQ:
      return Comparison<F, true>(RVV_OP(hn::Eq(a, b)));
    case RVV_FLT:
      return Comparison<F, false>(RVV_OP(hn::Lt(a, b)));
    case RVV_FLE:
      return Comparison<F, false>(RVV_OP(hn::Le(a, b)));
    case RVV_FCVT_FROM_H:
      return Conversion<F, F16>(mode);
    case RVV_FCVT_FROM_S:
      return Conversion<F, F32>(mode);
    case RVV_FCVT_FROM_D:
      return Conversion<F, F64>(mode);
    case RVV_FCVT_FROM_W:
      return Conversion<F, Whole<int32_t>>(mode);
    case RVV_FCVT_FROM_WU:
      return Conversion<F, Whole<uint32_t>>(mode);
    case RVV_FCVT_FROM_L:
      return Conversion<F, Whole<int64_t>>(mode);
    case RVV_FCVT_FROM_LU:
      return Conversion<F, Whole<uint64_t>>(mode);
    case RVV_FCVT_TO_W:
      return ToInteger<F, int32_t>();
    case RVV_FCVT_TO_WU:
      return ToInteger<F, uint32_t>();
    case RVV_FCVT_TO_L:
      return ToInteger<F, int64_t>();
    case RVV_FCVT_TO_LU:
      return ToInteger<F, uint64_t>();
    default:
      return nullptr;
  }
}

RvvScalarKernel* ScalarKernel([[maybe_unused]] const RvvInsn& insn,
                              [[maybe_unused]] unsigned mode) {
#if HWY_NATIVE_FMA
  return insn.width_bytes == 2   ? Choose<F16>(insn.op, mode)
         : insn.width_bytes == 4 ? Choose<F32>(insn.op, mode)
                                 : Choose<F64>(insn.op, mode);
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

extern "C" RvvScalarKernel* rvv_scalar_kernel(const RvvInsn* insn,
                                              unsigned mode) {
  return HWY_DYNAMIC_DISPATCH(ScalarKernel)(*insn, mode);
}

}  // namespace rvv
#endif
