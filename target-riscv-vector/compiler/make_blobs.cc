// SPDX-License-Identifier: GPL-2.0-or-later
// For the build: replaces each kernel in a module with its Blob.
//
// Usage: make-blobs INPUT.bc OUTPUT.bc

#include "llvm/ADT/STLExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "target-riscv-vector/compiler/blob.h"

namespace loops {
namespace {

using namespace llvm;

bool IsInDispatchTable(const Value& value) {
  return any_of(value.users(), [](const User* user) {
    return isa<GlobalValue>(user)
               ? user->getName().contains("HighwayDispatchTable")
               : isa<Constant>(user) && IsInDispatchTable(*user);
  });
}

// Nothing else has its address taken.
bool IsKernel(const Function& function) {
  return !function.isDeclaration() && function.hasAddressTaken() &&
         !IsInDispatchTable(function) &&
         !function.getName().starts_with("_GLOBAL__sub_I");
}

void InlineCallees(Function& function) {
  for (bool again = true; std::exchange(again, false);) {
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call != nullptr && call->getCalledFunction() != nullptr &&
          !call->getCalledFunction()->isDeclaration()) {
        InlineFunctionInfo info;
        again = InlineFunction(*call, info).isSuccess();
        break;
      }
    }
  }
}

// Gives a module its own copy of each table and declaration that is met.
class Importer final : public ValueMaterializer {
 public:
  explicit Importer(Module& module) : module_(module) {}

  Value* materialize(Value* value) override {
    if (auto* function = dyn_cast<Function>(value)) {
      return module_
          .getOrInsertFunction(function->getName(), function->getFunctionType())
          .getCallee();
    }
    if (auto* table = dyn_cast<GlobalVariable>(value)) {
      auto* copy = new GlobalVariable(module_, table->getValueType(), true,
                                      GlobalValue::PrivateLinkage,
                                      table->getInitializer());
      copy->setAlignment(table->getAlign());
      return copy;
    }
    return nullptr;
  }

 private:
  Module& module_;
};

SmallVector<char> BitcodeOf(const Function& kernel) {
  Module module("", kernel.getContext());
  module.setDataLayout(kernel.getDataLayout());
  Function* copy =
      Function::Create(kernel.getFunctionType(), GlobalValue::ExternalLinkage,
                       kBlobFunction, module);
  ValueToValueMapTy map;
  for (const auto& [from, to] : zip(kernel.args(), copy->args())) {
    map[&from] = &to;
  }
  Importer importer(module);
  SmallVector<ReturnInst*> returns;
  CloneFunctionBodyInto(*copy, kernel, map, RF_None, returns, "", nullptr,
                        nullptr, &importer);
  // This drops the pragmas that keep loops rolled.
  for (Instruction& instruction : instructions(copy)) {
    instruction.dropUnknownNonDebugMetadata(LLVMContext::MD_prof);
  }
  if (verifyModule(module, &errs())) {
    reportFatalUsageError(kernel.getName() + " cannot stand alone");
  }
  SmallVector<char> bitcode;
  BitcodeWriter writer(bitcode);
  writer.writeModule(module);
  writer.writeStrtab();
  return bitcode;
}

void ReplaceKernels(Module& module) {
  LLVMContext& context = module.getContext();
  SmallVector<std::pair<Function*, SmallVector<char>>> kernels;
  for (Function& function : module) {
    if (IsKernel(function)) {
      InlineCallees(function);
      kernels.emplace_back(&function, BitcodeOf(function));
    }
  }
  for (const auto& [kernel, bitcode] : kernels) {
    Constant* contents = ConstantStruct::getAnon(
        {ConstantInt::get(Type::getInt64Ty(context), bitcode.size()),
         ConstantDataArray::get(context, bitcode)});
    auto* blob = new GlobalVariable(module, contents->getType(), true,
                                    GlobalValue::PrivateLinkage, contents);
    blob->setAlignment(Align(alignof(Blob)));
    kernel->replaceAllUsesWith(blob);
    kernel->eraseFromParent();
  }
}

}  // namespace
}  // namespace loops

int main(int argc, char** argv) {
  const llvm::ExitOnError check("make-blobs: ");
  if (argc != 3) {
    check(llvm::createStringError("name the input and the output"));
  }
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  const auto module = llvm::parseIRFile(argv[1], problem, context);
  if (module == nullptr) {
    check(llvm::createStringError(problem.getMessage()));
  }
  loops::ReplaceKernels(*module);
  check(llvm::writeToOutput(argv[2], [&](llvm::raw_ostream& output) {
    llvm::WriteBitcodeToFile(*module, output);
    return llvm::Error::success();
  }));
}
