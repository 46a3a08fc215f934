// SPDX-License-Identifier: GPL-2.0-or-later
// Finds the class that has an instruction, and fills agnostic tails.

#include <cstring>
#include <initializer_list>

#include "target-riscv-smt/vector/classes.h"

namespace rvv {

extern "C" RvvCall rvv_call(const RvvForm* form) {
  for (const auto choose : {Integer, Widening, FixedPoint, Compare, Float,
                            Convert, Reduce, Permute, Mask}) {
    if (const RvvCall call = choose(*form); call.kernel != nullptr) {
      return call;
    }
  }
  return {};
}

extern "C" void rvv_fill_tail(void* vd, uint64_t vl, uint64_t first,
                              uint64_t end) {
  auto* bytes = static_cast<uint8_t*>(vd);
  if (vl != 0 && first < end) {
    bytes[first / 8] |= 0xff << (first % 8);
    memset(bytes + first / 8 + 1, 0xff, end / 8 - first / 8 - 1);
  }
}

}  // namespace rvv
