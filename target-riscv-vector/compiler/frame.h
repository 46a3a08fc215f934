// SPDX-License-Identifier: GPL-2.0-or-later
// A loop's function while it is being built.
//
// Until Promote() has run, the CPU state is read and written at constant
// offsets from `state`, which is nowhere, and a checkpoint is a call.

#ifndef RVV_COMPILER_FRAME_H
#define RVV_COMPILER_FRAME_H

#include <vector>

#include "llvm/ADT/SmallPtrSet.h"
#include "target-riscv-vector/compiler/bytes.h"
#include "target-riscv-vector/compiler/region.h"

namespace loops {

// A plugin's counter is part of the state too: a word after the CPU's own.
struct Counter {
  bool operator==(const Counter&) const = default;

  uint64_t address;
  uint64_t cpu_stride;
};

struct Frame {
  Frame(const LoopRegion& region, llvm::Function& function);

  llvm::Value* InState(int64_t offset);
  llvm::Value* Read(llvm::Type* type, int64_t offset);
  void Write(llvm::Value* value, int64_t offset);

  // The real thing, for what is no part of a transaction.
  llvm::Value* InEnv(int64_t offset);

  llvm::AllocaInst* NewVariable(llvm::Type* type);
  llvm::BasicBlock* NewBlock();
  // Weights for a branch whose first way is rare, or else its second.
  llvm::MDNode* Rarely(bool first = true) const;
  void Checkpoint(int64_t place);
  void AbandonIf(llvm::Value* condition);

  const LoopRegion& region;
  llvm::Function& function;
  Builder builder;
  llvm::GlobalVariable* state;
  llvm::Function* checkpoint;
  // If checkpoints are held in registers, they write to `held` as the loop does
  // to `state`, and a call of `flush` stores that.
  bool holds_checkpoints;
  llvm::GlobalVariable* held;
  llvm::Function* flush;
  llvm::SmallPtrSet<const llvm::Value*, 4> calls_that_fault;
  llvm::BasicBlock* entry;
  llvm::BasicBlock* abandon;
  std::vector<Counter> counters;
  unsigned called_kernels = 0;
};

// Whether it is the mark of floating point that relies on the host's traps.
bool IsTrapTest(const llvm::Instruction& instruction);

// Builds the function from the region's blocks.
void Lower(Frame& frame);

// Gives each access to guest memory a way to `abandon`, or else flushes first.
void GuardAccesses(Frame& frame);

// Keeps the state in values, which each checkpoint stores if they have changed.
void Promote(Frame& frame);

}  // namespace loops

#endif
