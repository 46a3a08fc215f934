// SPDX-License-Identifier: GPL-2.0-or-later
// Makes straight code of a kernel, for the arguments that are known.

#ifndef RVV_COMPILER_SPECIALISE_H
#define RVV_COMPILER_SPECIALISE_H

#include <compare>
#include <vector>

#include "llvm/IR/Module.h"
#include "target-riscv-vector/compiler/blob.h"

namespace loops {

struct Parameter {
  enum Kind : uint8_t {
    kConstant,
    // Known at run time, and at most `value`.
    kValue,
    // The address of vector registers, of which only `value` bytes matter. The
    // rest read as zeros and are not written, so that no result waits for them.
    kRegisters,
  };

  // NOLINTNEXTLINE(bugprone-easily-swappable-parameters)
  auto operator<=>(const Parameter&) const = default;

  Kind kind;
  uint64_t value;
};

// Returns a function in `module`, which takes the parameters that are not
// constant. It finds registers at constant offsets, and any other access is
// volatile. Returns null if the kernel cannot be made so.
llvm::Function* Specialise(const Blob& kernel,
                           const std::vector<Parameter>& parameters,
                           llvm::Module& module);

}  // namespace loops

#endif
