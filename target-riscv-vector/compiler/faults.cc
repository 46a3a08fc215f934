// SPDX-License-Identifier: GPL-2.0-or-later
// For a loop that holds its checkpoints in registers. Nothing but the loop can
// then store them, so each access that may fault gets a way to its end, which
// the signal handler finds in a table. Linux's get_user() works so.

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "target-riscv-vector/compiler/frame.h"
#include "target-riscv-vector/compiler/host.h"

namespace loops {
namespace {

using namespace llvm;

constexpr const char* kSection = ".faults";

// One of x86's instructions, and the type and constraint of its register.
struct Move {
  std::string text;
  Type* type;
  const char* constraint;
};

std::optional<Move> MoveFor(const Instruction& access, bool extends_sign) {
  LLVMContext& context = access.getContext();
  Type* type = getLoadStoreType(&access);
  const int64_t size = SizeOf(type);
  const bool is_load = isa<LoadInst>(access);
  const auto either = [&](const std::string& name) {
    return name + (is_load ? " $1, $0" : " $0, $1");
  };

  if (type->isIntegerTy() && is_contained({1, 2, 4, 8}, size)) {
    const std::string letter(1, " bw l   q"[size]);
    if (!is_load || size == 8) {
      return Move{either("mov" + letter), type, "r"};
    }
    return Move{extends_sign ? "movs" + letter + "q $1, $0"
                : size == 4  ? "movl $1, ${0:k}"
                             : "movz" + letter + "l $1, ${0:k}",
                Type::getInt64Ty(context), "r"};
  }
  if (size == 4) {
    return Move{either("vmovss"), Type::getFloatTy(context), "v"};
  }
  if (size == 8) {
    return Move{either("vmovsd"), Type::getDoubleTy(context), "v"};
  }
  if (size >= 16 && size <= rvv_host_vector_bytes(RVV_MARGIN) &&
      isPowerOf2_64(size)) {
    return Move{either("vmovups"),
                type->isVectorTy() ? type : TypeOfSize(context, size), "v"};
  }
  return {};
}

// Returns false if the host has no one instruction for it.
bool Guard(Frame& frame, Instruction& access) {
  const bool is_load = isa<LoadInst>(access);
  const bool extends_sign =
      is_load && access.hasOneUse() && isa<SExtInst>(access.user_back());
  const std::optional<Move> move = MoveFor(access, extends_sign);
  if (!move) {
    return false;
  }
  Type* type = getLoadStoreType(&access);
  BasicBlock* block = access.getParent();
  BasicBlock* next = block->splitBasicBlock(&access);
  block->getTerminator()->eraseFromParent();
  Builder builder(block);

  SmallVector<Value*, 2> operands;
  SmallVector<Type*, 2> types;
  if (!is_load) {
    operands.push_back(builder.CreateBitCast(access.getOperand(0), move->type));
    types.push_back(move->type);
  }
  operands.push_back(getLoadStorePointerOperand(&access));
  types.push_back(builder.getPtrTy());
  FunctionType* signature = FunctionType::get(
      is_load ? move->type : builder.getVoidTy(), types, false);
  CallBrInst* guarded = builder.CreateCallBr(
      signature,
      InlineAsm::get(
          signature,
          "1: " + move->text + "\n.pushsection " + kSection +
              "\n.long 1b - ., ${2:l} - .\n.popsection",
          std::string(is_load ? "=" : "") + move->constraint + ",*m,!i", true),
      next, {frame.abandon}, operands);
  guarded->addParamAttr(
      operands.size() - 1,
      Attribute::get(access.getContext(), Attribute::ElementType, type));
  guarded->setMetadata(LLVMContext::MD_prof, frame.Rarely(false));

  if (is_load) {
    // The instruction has already extended it.
    for (User* user : make_early_inc_range(access.users())) {
      if (user->getType() == guarded->getType() &&
          (extends_sign || isa<ZExtInst>(user))) {
        user->replaceAllUsesWith(guarded);
      }
    }
    builder.SetInsertPoint(&access);
    access.replaceAllUsesWith(type->isIntegerTy() && SizeOf(type) < 8
                                  ? builder.CreateTrunc(guarded, type)
                                  : builder.CreateBitCast(guarded, type));
  }
  access.eraseFromParent();
  return true;
}

bool IsOfGuest(const Frame& frame, const Instruction& instruction) {
  if (const Value* pointer = getLoadStorePointerOperand(&instruction)) {
    return instruction.isVolatile() &&
           getUnderlyingObject(pointer) != frame.function.getArg(0);
  }
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic != nullptr ? intrinsic->mayReadOrWriteMemory() &&
                                    !intrinsic->isAssumeLikeIntrinsic()
                              : frame.calls_that_fault.contains(&instruction);
}

}  // namespace

void GuardAccesses(Frame& frame) {
  SmallVector<Instruction*> accesses;
  for (Instruction& instruction : instructions(frame.function)) {
    if (IsOfGuest(frame, instruction)) {
      accesses.push_back(&instruction);
    }
  }
  for (Instruction* access : accesses) {
    if (!isa<LoadInst, StoreInst>(access) || !Guard(frame, *access)) {
      Builder(access).CreateCall(frame.flush);
    }
  }

  // The module's assembly comes before the function, and its data after.
  Module& module = *frame.function.getParent();
  const std::string name = '"' + FaultsOf(frame.function) + '"';
  module.setModuleInlineAsm(std::string(".pushsection ") + kSection +
                            ",\"a\"\n.balign 4\n.globl " + name + "\n" + name +
                            ":\n.popsection");
  auto* end = new GlobalVariable(module, frame.builder.getInt32Ty(), true,
                                 GlobalValue::InternalLinkage,
                                 frame.builder.getInt32(0));
  end->setSection(kSection);
}

}  // namespace loops
