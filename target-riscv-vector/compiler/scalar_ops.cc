// SPDX-License-Identifier: GPL-2.0-or-later

#include "target-riscv-vector/compiler/scalar_ops.h"

namespace loops {
namespace {

using namespace llvm;

int64_t Known(Value* value) { return cast<ConstantInt>(value)->getSExtValue(); }

Value* HighProduct(Builder& b, Value* x, Value* y, bool is_signed) {
  const unsigned bits = x->getType()->getIntegerBitWidth();
  Type* wide = b.getIntNTy(2 * bits);
  Value* product = b.CreateMul(b.CreateIntCast(x, wide, is_signed),
                               b.CreateIntCast(y, wide, is_signed));
  return b.CreateTrunc(b.CreateLShr(product, bits), x->getType());
}

Value* OneOutput(Builder& b, const LoopOp& op, ArrayRef<Value*> in) {
  const unsigned bits = op.args[0].bits;
  Type* type = b.getIntNTy(bits);
  Value* x = in[0];
  Value* y = in.size() > 1 ? in[1] : x;
  // TCG leaves a longer shift unspecified, where LLVM would make it poison.
  const auto count = [&] { return b.CreateAnd(y, bits - 1); };
  const auto funnel = [&](Intrinsic::ID id, Value* high, Value* low,
                          Value* by) {
    return b.CreateIntrinsic(id, type, {high, low, b.CreateTrunc(by, type)});
  };
  const auto zeros = [&](Intrinsic::ID id) {
    return b.CreateSelect(b.CreateIsNull(x), y,
                          b.CreateBinaryIntrinsic(id, x, b.getFalse()));
  };
  const auto swapped = [&](unsigned width) {
    return b.CreateIntCast(
        b.CreateUnaryIntrinsic(Intrinsic::bswap,
                               b.CreateTrunc(x, b.getIntNTy(width))),
        type, (Known(y) & LOOP_BSWAP_SIGNED) != 0);
  };

  switch (op.opcode) {
    case LOOP_add:
      return b.CreateAdd(x, y);
    case LOOP_sub:
      return b.CreateSub(x, y);
    case LOOP_neg:
      return b.CreateNeg(x);
    case LOOP_mul:
      return b.CreateMul(x, y);
    case LOOP_mulsh:
    case LOOP_muluh:
      return HighProduct(b, x, y, op.opcode == LOOP_mulsh);
    case LOOP_divs:
      return b.CreateSDiv(x, y);
    case LOOP_divu:
      return b.CreateUDiv(x, y);
    case LOOP_rems:
      return b.CreateSRem(x, y);
    case LOOP_remu:
      return b.CreateURem(x, y);
    case LOOP_and:
      return b.CreateAnd(x, y);
    case LOOP_or:
      return b.CreateOr(x, y);
    case LOOP_xor:
      return b.CreateXor(x, y);
    case LOOP_not:
      return b.CreateNot(x);
    case LOOP_andc:
      return b.CreateAnd(x, b.CreateNot(y));
    case LOOP_orc:
      return b.CreateOr(x, b.CreateNot(y));
    case LOOP_eqv:
      return b.CreateNot(b.CreateXor(x, y));
    case LOOP_nand:
      return b.CreateNot(b.CreateAnd(x, y));
    case LOOP_nor:
      return b.CreateNot(b.CreateOr(x, y));
    case LOOP_shl:
      return b.CreateShl(x, count());
    case LOOP_shr:
      return b.CreateLShr(x, count());
    case LOOP_sar:
      return b.CreateAShr(x, count());
    case LOOP_rotl:
      return funnel(Intrinsic::fshl, x, x, y);
    case LOOP_rotr:
      return funnel(Intrinsic::fshr, x, x, y);
    case LOOP_extract2:
      return funnel(Intrinsic::fshr, y, x, in[2]);
    case LOOP_clz:
      return zeros(Intrinsic::ctlz);
    case LOOP_ctz:
      return zeros(Intrinsic::cttz);
    case LOOP_ctpop:
      return b.CreateUnaryIntrinsic(Intrinsic::ctpop, x);
    case LOOP_bswap16:
      return swapped(16);
    case LOOP_bswap32:
      return swapped(32);
    case LOOP_bswap64:
      return swapped(64);
    case LOOP_deposit: {
      const int64_t start = Known(in[2]);
      const APInt field = APInt::getBitsSet(bits, start, start + Known(in[3]));
      return b.CreateOr(b.CreateAnd(x, ~field),
                        b.CreateAnd(b.CreateShl(y, start), field));
    }
    case LOOP_extract:
    case LOOP_sextract:
      return b.CreateIntCast(
          b.CreateTrunc(b.CreateLShr(x, Known(y)), b.getIntNTy(Known(in[2]))),
          type, op.opcode == LOOP_sextract);
    case LOOP_ext_i32_i64:
      return b.CreateSExt(x, type);
    case LOOP_extrh_i64_i32:
      return b.CreateTrunc(b.CreateLShr(x, 32), type);
    case LOOP_mov:
    case LOOP_extu_i32_i64:
    case LOOP_extrl_i64_i32:
      return b.CreateZExtOrTrunc(x, type);
    case LOOP_setcond:
    case LOOP_negsetcond:
      return b.CreateIntCast(Compare(b, x, y, Known(in[2])), type,
                             op.opcode == LOOP_negsetcond);
    case LOOP_movcond:
      return b.CreateSelect(Compare(b, x, y, Known(in[4])), in[2], in[3]);
    default:
      llvm_unreachable("not arithmetic");
  }
}

}  // namespace

unsigned OutputCount(LoopOpcode opcode) {
  return is_contained({LOOP_muls2, LOOP_mulu2, LOOP_divs2, LOOP_divu2}, opcode)
             ? 2
             : 1;
}

Value* Compare(Builder& builder, Value* a, Value* b, int64_t condition) {
  CmpInst::Predicate predicate = CmpInst::ICMP_EQ;
  switch (condition & ~1) {
    case LOOP_NEVER:
      return builder.getInt1(condition != LOOP_NEVER);
    case LOOP_LT:
      predicate = CmpInst::ICMP_SLT;
      break;
    case LOOP_GT:
      predicate = CmpInst::ICMP_SGT;
      break;
    case LOOP_LTU:
      predicate = CmpInst::ICMP_ULT;
      break;
    case LOOP_GTU:
      predicate = CmpInst::ICMP_UGT;
      break;
    case LOOP_TSTEQ:
      a = builder.CreateAnd(a, b);
      b = Constant::getNullValue(a->getType());
      break;
    default:
      break;
  }
  return builder.CreateICmp(
      condition % 2 != 0 ? CmpInst::getInversePredicate(predicate) : predicate,
      a, b);
}

SmallVector<Value*, 2> Compute(Builder& builder, const LoopOp& op,
                               ArrayRef<Value*> in) {
  switch (op.opcode) {
    case LOOP_muls2:
    case LOOP_mulu2:
      return {builder.CreateMul(in[0], in[1]),
              HighProduct(builder, in[0], in[1], op.opcode == LOOP_muls2)};
    // TCG makes these only of a dividend that it has extended.
    case LOOP_divs2:
      return {builder.CreateSDiv(in[0], in[2]),
              builder.CreateSRem(in[0], in[2])};
    case LOOP_divu2:
      return {builder.CreateUDiv(in[0], in[2]),
              builder.CreateURem(in[0], in[2])};
    default:
      return {OneOutput(builder, op, in)};
  }
}

}  // namespace loops
