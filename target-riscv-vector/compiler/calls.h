// SPDX-License-Identifier: GPL-2.0-or-later
// A region's calls: of a kernel's bitcode where that helps, else of the
// function.

#ifndef RVV_COMPILER_CALLS_H
#define RVV_COMPILER_CALLS_H

#include "target-riscv-vector/compiler/frame.h"

namespace loops {

// An integer, or the address of the CPU state at `offset`.
struct CallArgument {
  llvm::Value* value;
  int64_t offset;
};

class Calls {
 public:
  explicit Calls(Frame& frame) : frame_(frame) {}

  // Returns the result, as 64 bits. `host` is the call's, or null.
  llvm::Value* Emit(const LoopCall& call,
                    llvm::ArrayRef<CallArgument> arguments, llvm::Value* host);

  // Inlines the bitcode, once the function is whole.
  void Finish();

 private:
  llvm::Value* EmitInlined(const LoopCall& call,
                           llvm::ArrayRef<CallArgument> arguments,
                           llvm::Value* host);
  llvm::Value* EmitCalled(const LoopCall& call,
                          llvm::ArrayRef<CallArgument> arguments);
  llvm::Value* InCopy(int64_t offset);

  Frame& frame_;
  llvm::AllocaInst* copy_ = nullptr;
  llvm::SmallVector<llvm::CallInst*> to_inline_;
};

}  // namespace loops

#endif
