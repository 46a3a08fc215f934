// SPDX-License-Identifier: GPL-2.0-or-later

#include "target-riscv-vector/compiler/frame.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

namespace loops {

using namespace llvm;

namespace {

GlobalVariable* NewSpace(Function& function) {
  return new GlobalVariable(*function.getParent(),
                            Type::getInt8Ty(function.getContext()), false,
                            GlobalValue::ExternalLinkage, nullptr, "space");
}

Function* NewMark(Function& function, ArrayRef<Type*> parameters) {
  return Function::Create(
      FunctionType::get(Type::getVoidTy(function.getContext()), parameters,
                        false),
      GlobalValue::ExternalLinkage, "mark", function.getParent());
}

}  // namespace

Frame::Frame(const LoopRegion& region, Function& function)
    : region(region),
      function(function),
      builder(function.getContext()),
      state(NewSpace(function)),
      checkpoint(NewMark(function, builder.getInt32Ty())),
      holds_checkpoints(region.stores_often &&
                        (!region.may_fault ||
                         function.getParent()->getTargetTriple().isX86())),
      held(NewSpace(function)),
      flush(NewMark(function, {})),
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

MDNode* Frame::Rarely(bool first) const {
  MDBuilder weights(function.getContext());
  return first ? weights.createUnlikelyBranchWeights()
               : weights.createLikelyBranchWeights();
}

void Frame::Checkpoint(int64_t place) {
  builder.CreateCall(checkpoint, builder.getInt32(place));
}

void Frame::AbandonIf(Value* condition) {
  BasicBlock* next = NewBlock();
  builder.CreateCondBr(condition, abandon, next, Rarely());
  builder.SetInsertPoint(next);
}

bool IsTrapTest(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->isInlineAsm() &&
         cast<InlineAsm>(call->getCalledOperand())->hasSideEffects();
}

}  // namespace loops
