// SPDX-License-Identifier: GPL-2.0-or-later
// LLVM's values as strings of bytes, to cut and to join.

#ifndef RVV_COMPILER_BYTES_H
#define RVV_COMPILER_BYTES_H

#include "llvm/IR/IRBuilder.h"

namespace loops {

using Builder = llvm::IRBuilder<>;

// `size` bytes of `value`, from byte `start` on.
struct Piece {
  llvm::Value* value;
  int64_t start;
  int64_t size;
};

int64_t SizeOf(llvm::Type* type);

// An integer or a vector, as a host register would best hold it.
llvm::Type* TypeOfSize(llvm::LLVMContext& context, int64_t size);

// The pieces, one after another.
llvm::Value* Join(Builder& builder, llvm::ArrayRef<Piece> pieces,
                  llvm::Type* type);

}  // namespace loops

#endif
