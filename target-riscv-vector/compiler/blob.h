// SPDX-License-Identifier: GPL-2.0-or-later
// In the compiler, a kernel's address is that of its bitcode. So the functions
// that choose a kernel for translated code choose the same one here.

#ifndef RVV_COMPILER_BLOB_H
#define RVV_COMPILER_BLOB_H

#include <cstdint>

namespace loops {

// The bitcode follows it: a module with one function, kBlobFunction.
struct Blob {
  uint64_t size;
};

constexpr const char* kBlobFunction = "kernel";

}  // namespace loops

#endif
