// SPDX-License-Identifier: GPL-2.0-or-later

#include "target-riscv-vector/compiler/specialise.h"

#include <bit>
#include <map>

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "target-riscv-vector/compiler/bytes.h"
#include "target-riscv-vector/compiler/host.h"

namespace loops {
namespace {

using namespace llvm;

// Beyond this, a call is quicker to compile and hardly slower to run.
constexpr unsigned kMostInstructions = 1200;
constexpr size_t kMostRemembered = 2000;

// How many bytes matter at each argument that is the address of registers.
using Limits = DenseMap<const Value*, int64_t>;

std::unique_ptr<Module> Parse(StringRef bitcode, LLVMContext& context) {
  return cantFail(parseBitcodeFile({bitcode, ""}, context));
}

Function* Wrap(Function& kernel, const std::vector<Parameter>& parameters,
               const Twine& name, Limits& limits) {
  Builder builder(kernel.getContext());
  SmallVector<Type*> types;
  for (const Parameter& parameter : parameters) {
    if (parameter.kind == Parameter::kRegisters) {
      types.push_back(builder.getPtrTy());
    } else if (parameter.kind == Parameter::kValue) {
      types.push_back(builder.getInt64Ty());
    }
  }
  Function* wrapper = NewFunction(
      *kernel.getParent(),
      FunctionType::get(kernel.getReturnType(), types, false), name);
  builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "", wrapper));

  SmallVector<Value*> arguments;
  Argument* next = wrapper->arg_begin();
  for (const auto& [parameter, formal] : zip_equal(parameters, kernel.args())) {
    Value* value = builder.getInt64(parameter.value);
    if (parameter.kind == Parameter::kRegisters) {
      next->addAttr(Attribute::NonNull);
      limits[next] = static_cast<int64_t>(parameter.value);
      value = next++;
    } else if (parameter.kind == Parameter::kValue) {
      value = builder.CreateBinaryIntrinsic(Intrinsic::umin, next++, value);
    }
    arguments.push_back(
        builder.CreateBitOrPointerCast(value, formal.getType()));
  }
  CallInst* call = builder.CreateCall(&kernel, arguments);
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
  InlineFunctionInfo info;
  InlineFunction(*call, info, false, nullptr, false);
  kernel.eraseFromParent();
  return wrapper;
}

// Makes a load and a store of each copy that is one of the host's.
void ExpandCopies(Function& function) {
  for (Instruction& instruction :
       make_early_inc_range(instructions(function))) {
    auto* copy = dyn_cast<MemTransferInst>(&instruction);
    const uint64_t size =
        copy != nullptr
            ? copy->getLengthInBytes().value_or(APInt()).getZExtValue()
            : 0;
    if (std::has_single_bit(size) && size <= RVV_MARGIN) {
      Builder builder(copy);
      Type* type = TypeOfSize(copy->getContext(), static_cast<int64_t>(size));
      builder.CreateAlignedStore(
          builder.CreateAlignedLoad(type, copy->getSource(), Align()),
          copy->getDest(), Align());
      copy->eraseFromParent();
    }
  }
}

// A mask in memory becomes whole bytes.
void ExpandMasks(Function& function) {
  for (Instruction& instruction :
       make_early_inc_range(instructions(function))) {
    Value* pointer = getLoadStorePointerOperand(&instruction);
    Type* type = pointer != nullptr ? getLoadStoreType(&instruction) : nullptr;
    if (type == nullptr || !type->isIntOrIntVectorTy(1)) {
      continue;
    }
    Builder builder(&instruction);
    Type* bits = builder.getIntNTy(type->getPrimitiveSizeInBits());
    Type* bytes = builder.getIntNTy(alignTo(bits->getIntegerBitWidth(), 8));
    if (isa<LoadInst>(instruction)) {
      Value* loaded = builder.CreateAlignedLoad(bytes, pointer, Align());
      instruction.replaceAllUsesWith(
          builder.CreateBitCast(builder.CreateTrunc(loaded, bits), type));
    } else {
      Value* value = builder.CreateBitCast(instruction.getOperand(0), bits);
      builder.CreateAlignedStore(builder.CreateZExt(value, bytes), pointer,
                                 Align());
    }
    instruction.eraseFromParent();
  }
}

// Replaces an access at `offset` with one of the bytes from 0 to `limit`.
void Clip(Instruction& access, Value* base, int64_t offset, int64_t limit) {
  Builder builder(&access);
  Type* type = getLoadStoreType(&access);
  const int64_t size = SizeOf(type);
  const int64_t before = std::clamp<int64_t>(-offset, 0, size);
  const int64_t kept =
      std::clamp<int64_t>(limit - offset, before, size) - before;
  Type* kept_type = type;
  if (kept != size && kept != 0) {
    const int64_t lane = SizeOf(type->getScalarType());
    kept_type = !type->isVectorTy() || kept % lane != 0
                    ? TypeOfSize(access.getContext(), kept)
                : kept == lane
                    ? type->getScalarType()
                    : FixedVectorType::get(type->getScalarType(), kept / lane);
  }
  Value* address =
      builder.CreatePtrAdd(base, builder.getInt64(offset + before));

  if (auto* store = dyn_cast<StoreInst>(&access)) {
    if (kept != 0) {
      builder.CreateStore(
          Join(builder, {{store->getValueOperand(), before, kept}}, kept_type),
          address);
    }
  } else {
    Value* zeros = Constant::getNullValue(type);
    SmallVector<Piece> pieces = {
        {zeros, 0, before},
        {kept != 0 ? builder.CreateLoad(kept_type, address) : zeros, 0, kept},
        {zeros, 0, size - before - kept}};
    erase_if(pieces, [](const Piece& piece) { return piece.size == 0; });
    access.replaceAllUsesWith(Join(builder, pieces, type));
  }
  access.eraseFromParent();
}

// Whether `pointer` is only loaded from and stored to, at constant offsets.
bool IsPlainlyUsed(const Value& pointer) {
  return all_of(pointer.users(), [&](const User* user) {
    if (const auto* sum = dyn_cast<GetElementPtrInst>(user)) {
      return sum->hasAllConstantIndices() && IsPlainlyUsed(*sum);
    }
    return getLoadStorePointerOperand(user) == &pointer &&
           SizeOf(getLoadStoreType(user)) != 0;
  });
}

bool SortAccesses(Function& function, const Limits& limits) {
  if (!all_of(make_first_range(limits),
              [](const Value* base) { return IsPlainlyUsed(*base); })) {
    return false;
  }
  // A masked store cannot be volatile, so the fences around it stay.
  const bool needs_fences =
      any_of(instructions(function), [](Instruction& each) {
        const auto* call = dyn_cast<IntrinsicInst>(&each);
        return call != nullptr && call->mayWriteToMemory() &&
               !call->isAssumeLikeIntrinsic();
      });
  for (Instruction& instruction :
       make_early_inc_range(instructions(function))) {
    Value* pointer = getLoadStorePointerOperand(&instruction);
    if (isa<FenceInst>(instruction) && !needs_fences) {
      instruction.eraseFromParent();
    } else if (pointer != nullptr) {
      APInt offset(64, 0);
      Value* base = pointer->stripAndAccumulateConstantOffsets(
          function.getDataLayout(), offset, true);
      if (limits.contains(base)) {
        Clip(instruction, base, offset.getSExtValue(), limits.at(base));
      } else if (!isa<AllocaInst, GlobalVariable>(getUnderlyingObject(base))) {
        setLoadStoreAlignment(&instruction, Align());
        if (auto* load = dyn_cast<LoadInst>(&instruction)) {
          load->setVolatile(true);
        } else {
          cast<StoreInst>(instruction).setVolatile(true);
        }
      }
    }
  }
  return true;
}

// Empty if the kernel is better called.
std::string BitcodeFor(const Blob& blob,
                       const std::vector<Parameter>& parameters,
                       const Twine& name, const Module& like) {
  const auto module = Parse(
      {reinterpret_cast<const char*>(&blob + 1), blob.size}, like.getContext());
  module->setTargetTriple(like.getTargetTriple());
  Limits limits;
  Function& function =
      *Wrap(*module->getFunction(kBlobFunction), parameters, name, limits);
  Flatten(function);
  ExpandCopies(function);
  ExpandMasks(function);

  std::string bitcode;
  if (function.getInstructionCount() <= kMostInstructions &&
      SortAccesses(function, limits)) {
    raw_string_ostream stream(bitcode);
    WriteBitcodeToFile(*module, stream);
  } else {
    Dump(function);
  }
  return bitcode;
}

}  // namespace

Function* Specialise(const Blob& kernel,
                     const std::vector<Parameter>& parameters, Module& module) {
  struct Made {
    std::string name;
    std::string bitcode;
  };
  // Each loop has a context of its own, so only bitcode outlives one.
  static std::map<std::pair<const Blob*, std::vector<Parameter>>, Made> made;
  static uint64_t serial;

  if (made.size() == kMostRemembered) {
    made.clear();
  }
  const auto [entry, is_new] = made.try_emplace({&kernel, parameters});
  auto& [name, bitcode] = entry->second;
  if (is_new) {
    name = kBlobFunction + std::to_string(++serial);
    bitcode = BitcodeFor(kernel, parameters, name, module);
  }
  if (!bitcode.empty() && module.getFunction(name) == nullptr) {
    Linker::linkModules(module, Parse(bitcode, module.getContext()));
  }
  return module.getFunction(name);
}

}  // namespace loops
