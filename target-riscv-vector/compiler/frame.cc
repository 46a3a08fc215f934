// SPDX-License-Identifier: GPL-2.0-or-later

#include "target-riscv-vector/compiler/frame.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

namespace loops {

using namespace llvm;

Frame::Frame(const LoopRegion& region, Function& function)
    : region(region),
      function(function),
      builder(function.getContext()),
      state(new GlobalVariable(*function.getParent(), builder.getInt8Ty(),
                               false, GlobalValue::ExternalLinkage, nullptr,
                               "state")),
      checkpoint(Function::Create(
          FunctionType::get(builder.getVoidTy(), builder.getInt32Ty(), false),
          GlobalValue::ExternalLinkage, "checkpoint", function.getParent())),
      entry(NewBlock()),
      abandon(NewBlock()) {
  builder.SetInsertPoint(abandon);
  builder.CreateRet(builder.getInt8(0));
  builder.SetInsertPoint(entry);
}

Value* Frame::InState(int64_t offset) {
  return builder.CreatePtrAdd(state, builder.getInt64(offset));
}

Value* Frame::Read(Type* type, int64_t offset) {
  return builder.CreateLoad(type, InState(offset));
}

void Frame::Write(Value* value, int64_t offset) {
  builder.CreateStore(value, InState(offset));
}

Value* Frame::InEnv(int64_t offset) {
  return builder.CreatePtrAdd(function.getArg(0), builder.getInt64(offset));
}

AllocaInst* Frame::NewVariable(Type* type) {
  return Builder(entry, entry->begin()).CreateAlloca(type);
}

BasicBlock* Frame::NewBlock() {
  return BasicBlock::Create(function.getContext(), "", &function);
}

void Frame::Checkpoint(int64_t place) {
  builder.CreateCall(checkpoint, builder.getInt32(place));
}

void Frame::AbandonIf(Value* condition) {
  BasicBlock* next = NewBlock();
  builder.CreateCondBr(
      condition, abandon, next,
      MDBuilder(function.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(next);
}

bool IsTrapTest(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->isInlineAsm() &&
         cast<InlineAsm>(call->getCalledOperand())->hasSideEffects();
}

}  // namespace loops
