// SPDX-License-Identifier: GPL-2.0-or-later
// Single-width integer arithmetic, bit manipulation, merges and moves.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-smt/vector/integer.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-smt/vector/integer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rvv::HWY_NAMESPACE {
namespace {

template <class V, class X>
HWY_INLINE V Carry(const X& x) {
  return hn::IfThenElseZero(x.V0(), x.Set(1));
}

// The host's division is undefined for 0, and for -1 when it overflows.
template <class V, class X>
HWY_INLINE V Divide(V a, V b, const X& x) {
  const auto ones = hn::Not(x.Set(0));
  const auto by_zero = hn::Eq(b, x.Set(0));
  if constexpr (hwy::IsSigned<hn::TFromV<V>>()) {
    const auto negates = hn::Eq(b, ones);
    const auto safe = hn::IfThenElse(hn::Or(by_zero, negates), x.Set(1), b);
    return hn::IfThenElse(
        by_zero, ones, hn::IfThenElse(negates, hn::Neg(a), hn::Div(a, safe)));
  } else {
    return hn::IfThenElse(by_zero, ones,
                          hn::Div(a, hn::IfThenElse(by_zero, x.Set(1), b)));
  }
}

template <class V, class X>
HWY_INLINE V MulHighSignedUnsigned(V a, V b, const X& x) {
  const hn::RebindToSigned<decltype(x.d)> di;
  const auto sign = hn::BitCast(x.d, hn::BroadcastSignBit(hn::BitCast(di, a)));
  return hn::Sub(hn::MulHigh(a, b), hn::And(sign, b));
}

// Replaces the sign of a with that of `sign`.
template <class V, class X>
HWY_INLINE V WithSign(V a, V sign, const X& x) {
  return hn::BitwiseIfThenElse(hn::SignBit(x.d), sign, a);
}

template <size_t kWidth>
RvvCall ChooseUnary(const RvvForm& form) {
  const auto unary = [&](auto op) {
    return IntegerCall<kWidth, U, U, U, kScalarOnly>(form, op);
  };
  switch (form.vs1) {
    case 0b01000:  // vbrev8
      return unary(RVV_OP(hn::BitCast(
          x.d, hn::ReverseBits(hn::BitCast(
                   hn::Repartition<uint8_t, decltype(x.d)>(), a)))));
    case 0b01001:  // vrev8
      return unary([](auto a, auto /*b*/, auto& x) SIMD_LAMBDA {
        if constexpr (sizeof(hn::TFromD<decltype(x.d)>) == 1) {
          return a;
        } else {
          return hn::ReverseLaneBytes(a);
        }
      });
    case 0b01010:  // vbrev
      return unary(RVV_OP(hn::ReverseBits(a)));
    case 0b01100:  // vclz
      return unary(RVV_OP(hn::LeadingZeroCount(a)));
    case 0b01101:  // vctz
      return unary(RVV_OP(hn::TrailingZeroCount(a)));
    case 0b01110:  // vcpop.v
      return unary(RVV_OP(hn::PopulationCount(a)));
    default:
      return {};
  }
}

template <size_t kWidth>
RvvCall Choose(const RvvForm& form) {
  const auto plain = [&](auto op) { return IntegerCall<kWidth, U>(form, op); };
  const auto sign = [&](auto op) { return IntegerCall<kWidth, S>(form, op); };
  const auto with_v0 = [&](auto op) {
    return IntegerCall<kWidth, U, U, U, IntegerTraits{.reads_v0 = true}>(form,
                                                                         op);
  };

  switch (Opcode(form)) {
    case Opi(0b000000):  // vadd
      return plain(RVV_OP(hn::Add(a, b)));
    case Opi(0b000001):  // vandn
      return plain(RVV_OP(hn::AndNot(b, a)));
    case Opi(0b000010):  // vsub
      return plain(RVV_OP(hn::Sub(a, b)));
    case Opi(0b000011):  // vrsub
      return IntegerCall<kWidth, U, U, U, kScalarOnly>(form,
                                                       RVV_OP(hn::Sub(b, a)));
    case Opi(0b000100):  // vminu
      return plain(RVV_OP(hn::Min(a, b)));
    case Opi(0b000101):  // vmin
      return sign(RVV_OP(hn::Min(a, b)));
    case Opi(0b000110):  // vmaxu
      return plain(RVV_OP(hn::Max(a, b)));
    case Opi(0b000111):  // vmax
      return sign(RVV_OP(hn::Max(a, b)));
    case Opi(0b001001):  // vand
      return plain(RVV_OP(hn::And(a, b)));
    case Opi(0b001010):  // vor
      return plain(RVV_OP(hn::Or(a, b)));
    case Opi(0b001011):  // vxor
      return plain(RVV_OP(hn::Xor(a, b)));
    case Opi(0b010000):  // vadc
      return with_v0(RVV_OP(hn::Add(hn::Add(a, b), Carry<decltype(a)>(x))));
    case Opi(0b010010):  // vsbc
      return with_v0(RVV_OP(hn::Sub(hn::Sub(a, b), Carry<decltype(a)>(x))));
    case Opi(0b010101):  // vrol; with an immediate, vror by 32 more
      if (form.category != RVV_IVI) {
        return plain(RVV_OP(hn::Rol(a, b)));
      }
      return UnsignedImmediate(IntegerCall<kWidth, U, U, U, kScalarOnly>(
          form, RVV_OP(hn::Ror(a, hn::Add(b, x.Set(32))))));
    case Opi(0b010100):  // vror
      return UnsignedImmediate(plain(RVV_OP(hn::Ror(a, b))));
    case Opi(0b010111):  // vmerge, vmv.v
    case Opf(0b010111):  // vfmerge, vfmv.v.f
      return form.masked ? with_v0(RVV_OP(hn::IfThenElse(x.V0(), b, a)))
                         : plain(RVV_OP(b));
    case Opi(0b100101):  // vsll
      return UnsignedImmediate(plain(RVV_OP(x.ShiftLeft(a, b))));
    case Opi(0b101000):  // vsrl
      return UnsignedImmediate(plain(RVV_OP(x.ShiftRight(a, b))));
    case Opi(0b101001):  // vsra
      return UnsignedImmediate(sign(RVV_OP(x.ShiftRight(a, b))));

    case Opm(0b010010):
      return ChooseUnary<kWidth>(form);
    case Opm(0b100000):  // vdivu
      return plain(RVV_OP(Divide(a, b, x)));
    case Opm(0b100001):  // vdiv
      return sign(RVV_OP(Divide(a, b, x)));
    case Opm(0b100010):  // vremu
      return plain(RVV_OP(hn::Sub(a, hn::Mul(Divide(a, b, x), b))));
    case Opm(0b100011):  // vrem
      return sign(RVV_OP(hn::Sub(a, hn::Mul(Divide(a, b, x), b))));
    case Opm(0b100100):  // vmulhu
      return plain(RVV_OP(hn::MulHigh(a, b)));
    case Opm(0b100101):  // vmul
      return plain(RVV_OP(hn::Mul(a, b)));
    case Opm(0b100110):  // vmulhsu
      return plain(RVV_OP(MulHighSignedUnsigned(a, b, x)));
    case Opm(0b100111):  // vmulh
      return sign(RVV_OP(hn::MulHigh(a, b)));
    case Opm(0b101001):  // vmadd
      return plain(RVV_OP(hn::Add(a, hn::Mul(b, x.Old()))));
    case Opm(0b101011):  // vnmsub
      return plain(RVV_OP(hn::Sub(a, hn::Mul(b, x.Old()))));
    case Opm(0b101101):  // vmacc
      return plain(RVV_OP(hn::Add(x.Old(), hn::Mul(a, b))));
    case Opm(0b101111):  // vnmsac
      return plain(RVV_OP(hn::Sub(x.Old(), hn::Mul(a, b))));

    case Opf(0b001000):  // vfsgnj
      return plain(RVV_OP(WithSign(a, b, x)));
    case Opf(0b001001):  // vfsgnjn
      return plain(RVV_OP(WithSign(a, hn::Not(b), x)));
    case Opf(0b001010):  // vfsgnjx
      return plain(RVV_OP(WithSign(a, hn::Xor(a, b), x)));
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Integer)
