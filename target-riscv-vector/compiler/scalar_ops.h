// SPDX-License-Identifier: GPL-2.0-or-later
// TCG's integer arithmetic in LLVM's.

#ifndef RVV_COMPILER_SCALAR_OPS_H
#define RVV_COMPILER_SCALAR_OPS_H

#include "target-riscv-vector/compiler/bytes.h"
#include "target-riscv-vector/compiler/region.h"

namespace loops {

unsigned OutputCount(LoopOpcode opcode);

llvm::Value* Compare(Builder& builder, llvm::Value* a, llvm::Value* b,
                     int64_t condition);

// Returns the op's outputs. `in` has its other operands.
llvm::SmallVector<llvm::Value*, 2> Compute(Builder& builder, const LoopOp& op,
                                           llvm::ArrayRef<llvm::Value*> in);

}  // namespace loops

#endif
