// SPDX-License-Identifier: GPL-2.0-or-later
// Integer instructions that widen, extend or narrow their elements.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-smt/vector/widening.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-smt/vector/integer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

template <size_t kWidth>
RvvCall ChooseExtension(const RvvForm& form) {
  if (form.vs1 < 0b00010 || form.vs1 > 0b00111) {
    return {};
  }
  // vzext and vsext: vf8, vf4, vf2.
  return WithConstant<2, 3, 4, 5, 6, 7>(form.vs1, [&](auto code) {
    using From = Operand<code / 2 - 4, code % 2 == 1>;
    return IntegerCall<kWidth, U, From, U, kScalarOnly>(form, RVV_OP(a));
  });
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  const auto add = RVV_OP(hn::Add(a, b));
  const auto subtract = RVV_OP(hn::Sub(a, b));
  const auto multiply = RVV_OP(hn::Mul(a, b));
  const auto accumulate = RVV_OP(hn::Add(x.Old(), hn::Mul(a, b)));
  const auto shift_right = RVV_OP(x.ShiftRight(a, b));

  switch (Opcode(form)) {
    case Opi(0b101100):  // vnsrl
      return UnsignedImmediate(
          IntegerCall<kWidth, U, WideU, U>(form, shift_right));
    case Opi(0b101101):  // vnsra
      return UnsignedImmediate(
          IntegerCall<kWidth, U, WideS, U>(form, shift_right));
    case Opi(0b110101):  // vwsll
      return UnsignedImmediate(
          IntegerCall<kWidth, WideU, U>(form, RVV_OP(x.ShiftLeft(a, b))));
    case Opm(0b010010):
      return ChooseExtension<kWidth>(form);
    case Opm(0b110000):  // vwaddu
      return IntegerCall<kWidth, WideU, U>(form, add);
    case Opm(0b110001):  // vwadd
      return IntegerCall<kWidth, WideU, S>(form, add);
    case Opm(0b110010):  // vwsubu
      return IntegerCall<kWidth, WideU, U>(form, subtract);
    case Opm(0b110011):  // vwsub
      return IntegerCall<kWidth, WideU, S>(form, subtract);
    case Opm(0b110100):  // vwaddu.w
      return IntegerCall<kWidth, WideU, WideU, U>(form, add);
    case Opm(0b110101):  // vwadd.w
      return IntegerCall<kWidth, WideU, WideU, S>(form, add);
    case Opm(0b110110):  // vwsubu.w
      return IntegerCall<kWidth, WideU, WideU, U>(form, subtract);
    case Opm(0b110111):  // vwsub.w
      return IntegerCall<kWidth, WideU, WideU, S>(form, subtract);
    case Opm(0b111000):  // vwmulu
      return IntegerCall<kWidth, WideU, U>(form, multiply);
    case Opm(0b111010):  // vwmulsu
      return IntegerCall<kWidth, WideU, S, U>(form, multiply);
    case Opm(0b111011):  // vwmul
      return IntegerCall<kWidth, WideU, S>(form, multiply);
    case Opm(0b111100):  // vwmaccu
      return IntegerCall<kWidth, WideU, U>(form, accumulate);
    case Opm(0b111101):  // vwmacc
      return IntegerCall<kWidth, WideU, S>(form, accumulate);
    case Opm(0b111110):  // vwmaccus
      return IntegerCall<kWidth, WideU, S, U, kScalarOnly>(form, accumulate);
    case Opm(0b111111):  // vwmaccsu
      return IntegerCall<kWidth, WideU, U, S>(form, accumulate);
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Widening)
