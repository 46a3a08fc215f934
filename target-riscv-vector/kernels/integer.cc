// SPDX-License-Identifier: GPL-2.0-or-later
// Single-width integer arithmetic, bit manipulation, merges and moves.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "target-riscv-vector/kernels/integer.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h, which includes this file once a target.
#include "target-riscv-vector/kernels/integer-inl.h"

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
RvvCall Choose(const RvvForm& form) {
  const auto plain = [&](auto op) { return IntegerCall<kWidth, U>(form, op); };
  const auto sign = [&](auto op) { return IntegerCall<kWidth, S>(form, op); };
  const auto unary = [&](auto op) {
    return IntegerCall<kWidth, U, U, U, kScalarOnly>(form, op);
  };
  const auto with_v0 = [&](auto op) {
    return IntegerCall<kWidth, U, U, U, IntegerTraits{.reads_v0 = true}>(form,
                                                                         op);
  };

  switch (form.insn.op) {
    case RVV_VADD:
      return plain(RVV_OP(hn::Add(a, b)));
    case RVV_VANDN:
      return plain(RVV_OP(hn::AndNot(b, a)));
    case RVV_VSUB:
      return plain(RVV_OP(hn::Sub(a, b)));
    case RVV_VRSUB:
      return IntegerCall<kWidth, U, U, U, kScalarOnly>(form,
                                                       RVV_OP(hn::Sub(b, a)));
    case RVV_VMINU:
      return plain(RVV_OP(hn::Min(a, b)));
    case RVV_VMIN:
      return sign(RVV_OP(hn::Min(a, b)));
    case RVV_VMAXU:
      return plain(RVV_OP(hn::Max(a, b)));
    case RVV_VMAX:
      return sign(RVV_OP(hn::Max(a, b)));
    case RVV_VAND:
      return plain(RVV_OP(hn::And(a, b)));
    case RVV_VOR:
      return plain(RVV_OP(hn::Or(a, b)));
    case RVV_VXOR:
      return plain(RVV_OP(hn::Xor(a, b)));
    case RVV_VADC:
      return with_v0(RVV_OP(hn::Add(hn::Add(a, b), Carry<decltype(a)>(x))));
    case RVV_VSBC:
      return with_v0(RVV_OP(hn::Sub(hn::Sub(a, b), Carry<decltype(a)>(x))));
    case RVV_VROL:
      return plain(RVV_OP(hn::Rol(a, b)));
    case RVV_VROR:
    case RVV_VROR_I:
      return plain(RVV_OP(hn::Ror(a, b)));
    case RVV_VMERGE:
    case RVV_VFMERGE:
      return with_v0(RVV_OP(hn::IfThenElse(x.V0(), b, a)));
    case RVV_VMV_V:
    case RVV_VFMV_V:
      return plain(RVV_OP(b));
    case RVV_VSLL:
      return plain(RVV_OP(x.ShiftLeft(a, b)));
    case RVV_VSRL:
      return plain(RVV_OP(x.ShiftRight(a, b)));
    case RVV_VSRA:
      return sign(RVV_OP(x.ShiftRight(a, b)));

    case RVV_VBREV8:
      return unary(RVV_OP(hn::BitCast(
          x.d, hn::ReverseBits(hn::BitCast(
                   hn::Repartition<uint8_t, decltype(x.d)>(), a)))));
    case RVV_VREV8:
      return unary([](auto a, auto /*b*/, auto& x) SIMD_LAMBDA {
        if constexpr (sizeof(hn::TFromD<decltype(x.d)>) == 1) {
          return a;
        } else {
          return hn::ReverseLaneBytes(a);
        }
      });
    case RVV_VBREV:
      return unary(RVV_OP(hn::ReverseBits(a)));
    case RVV_VCLZ:
      return unary(RVV_OP(hn::LeadingZeroCount(a)));
    case RVV_VCTZ:
      return unary(RVV_OP(hn::TrailingZeroCount(a)));
    case RVV_VCPOP_V:
      return unary(RVV_OP(hn::PopulationCount(a)));
    case RVV_VDIVU:
      return plain(RVV_OP(Divide(a, b, x)));
    case RVV_VDIV:
      return sign(RVV_OP(Divide(a, b, x)));
    case RVV_VREMU:
      return plain(RVV_OP(hn::Sub(a, hn::Mul(Divide(a, b, x), b))));
    case RVV_VREM:
      return sign(RVV_OP(hn::Sub(a, hn::Mul(Divide(a, b, x), b))));
    case RVV_VMULHU:
      return plain(RVV_OP(hn::MulHigh(a, b)));
    case RVV_VMUL:
      return plain(RVV_OP(hn::Mul(a, b)));
    case RVV_VMULHSU:
      return plain(RVV_OP(MulHighSignedUnsigned(a, b, x)));
    case RVV_VMULH:
      return sign(RVV_OP(hn::MulHigh(a, b)));
    case RVV_VMADD:
      return plain(RVV_OP(hn::Add(a, hn::Mul(b, x.Old()))));
    case RVV_VNMSUB:
      return plain(RVV_OP(hn::Sub(a, hn::Mul(b, x.Old()))));
    case RVV_VMACC:
      return plain(RVV_OP(hn::Add(x.Old(), hn::Mul(a, b))));
    case RVV_VNMSAC:
      return plain(RVV_OP(hn::Sub(x.Old(), hn::Mul(a, b))));

    case RVV_VFSGNJ:
      return plain(RVV_OP(WithSign(a, b, x)));
    case RVV_VFSGNJN:
      return plain(RVV_OP(WithSign(a, hn::Not(b), x)));
    case RVV_VFSGNJX:
      return plain(RVV_OP(WithSign(a, hn::Xor(a, b), x)));
    default:
      return {};
  }
}

}  // namespace
}  // namespace rvv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

RVV_CLASS(Integer)
