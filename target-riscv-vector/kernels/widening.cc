// SPDX-License-Identifier: GPL-2.0-or-later
// Integer instructions that widen, extend or narrow their elements.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/widening.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/integer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

template <size_t kWidth, int kScale, bool kSigned>
RvvCall Extension(const RvvForm& form) {
  return IntegerCall<kWidth, U, Operand<kScale, kSigned>, U, kScalarOnly>(
      form, RVV_OP(a));
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  const auto add = RVV_OP(hn::Add(a, b));
  const auto subtract = RVV_OP(hn::Sub(a, b));
  const auto multiply = RVV_OP(hn::Mul(a, b));
  const auto accumulate = RVV_OP(hn::Add(x.Old(), hn::Mul(a, b)));
  const auto shift_right = RVV_OP(x.ShiftRight(a, b));

  switch (form.insn.op) {
    case RVV_VNSRL:
      return IntegerCall<kWidth, U, WideU, U>(form, shift_right);
    case RVV_VNSRA:
      return IntegerCall<kWidth, U, WideS, U>(form, shift_right);
    case RVV_VWSLL:
      return IntegerCall<kWidth, WideU, U>(form, RVV_OP(x.ShiftLeft(a, b)));
    case RVV_VZEXT_VF2:
      return Extension<kWidth, -1, false>(form);
    case RVV_VSEXT_VF2:
      return Extension<kWidth, -1, true>(form);
    case RVV_VZEXT_VF4:
      return Extension<kWidth, -2, false>(form);
    case RVV_VSEXT_VF4:
      return Extension<kWidth, -2, true>(form);
    case RVV_VZEXT_VF8:
      return Extension<kWidth, -3, false>(form);
    case RVV_VSEXT_VF8:
      return Extension<kWidth, -3, true>(form);
    case RVV_VWADDU:
      return IntegerCall<kWidth, WideU, U>(form, add);
    case RVV_VWADD:
      return IntegerCall<kWidth, WideU, S>(form, add);
    case RVV_VWSUBU:
      return IntegerCall<kWidth, WideU, U>(form, subtract);
    case RVV_VWSUB:
      return IntegerCall<kWidth, WideU, S>(form, subtract);
    case RVV_VWADDU_W:
      return IntegerCall<kWidth, WideU, WideU, U>(form, add);
    case RVV_VWADD_W:
      return IntegerCall<kWidth, WideU, WideU, S>(form, add);
    case RVV_VWSUBU_W:
      return IntegerCall<kWidth, WideU, WideU, U>(form, subtract);
    case RVV_VWSUB_W:
      return IntegerCall<kWidth, WideU, WideU, S>(form, subtract);
    case RVV_VWMULU:
      return IntegerCall<kWidth, WideU, U>(form, multiply);
    case RVV_VWMULSU:
      return IntegerCall<kWidth, WideU, S, U>(form, multiply);
    case RVV_VWMUL:
      return IntegerCall<kWidth, WideU, S>(form, multiply);
    case RVV_VWMACCU:
      return IntegerCall<kWidth, WideU, U>(form, accumulate);
    case RVV_VWMACC:
      return IntegerCall<kWidth, WideU, S>(form, accumulate);
    case RVV_VWMACCUS:
      return IntegerCall<kWidth, WideU, S, U, kScalarOnly>(form, accumulate);
    case RVV_VWMACCSU:
      return IntegerCall<kWidth, WideU, U, S>(form, accumulate);
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Widening)
