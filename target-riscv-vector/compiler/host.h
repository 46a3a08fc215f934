// SPDX-License-Identifier: GPL-2.0-or-later
// LLVM, set up for this host: its passes, code generator and linker.

#ifndef RVV_COMPILER_HOST_H
#define RVV_COMPILER_HOST_H

#include <memory>

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "target-riscv-vector/compiler/region.h"

namespace loops {

// Call this before the others.
llvm::Error SetUpHost();

std::unique_ptr<llvm::Module> NewModule(llvm::LLVMContext& context);

// A function that may use the host's widest vectors.
llvm::Function* NewFunction(llvm::Module& module, llvm::FunctionType* type,
                            const llvm::Twine& name);

// Unrolls a kernel's loops and folds its constants.
void Flatten(llvm::Function& kernel);

void Optimise(llvm::Function& loop);

// Writes it to the folder IME_DUMP_LOOPS, if that is set.
void Dump(const llvm::Function& function);

// The name of a loop's table of faults, if it has one.
std::string FaultsOf(const llvm::Function& loop);

// Sets the result's code, faults and memory.
llvm::Error Load(llvm::Function& loop, CompiledLoop& result);
void Unload(void* memory);

}  // namespace loops

#endif
