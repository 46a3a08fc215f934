// SPDX-License-Identifier: GPL-2.0-or-later
// Asks an instruction's class for its kernel, and fills agnostic tails.

#include <cstring>

#include "target-riscv-vector/kernels/classes.h"

namespace rvv {

extern "C" RvvCall rvv_call(const RvvForm* form) {
  switch (form->insn.kind) {
    case RVV_INTEGER:
      return Integer(*form);
    case RVV_WIDENING:
      return Widening(*form);
    case RVV_FIXED_POINT:
      return FixedPoint(*form);
    case RVV_COMPARE:
      return Compare(*form);
    case RVV_FLOAT:
      return Float(*form);
    case RVV_CONVERT:
      return Convert(*form);
    case RVV_REDUCE:
      return Reduce(*form);
    case RVV_PERMUTE:
      return Permute(*form);
    case RVV_MASK:
      return Mask(*form);
    case RVV_CRYPTO:
      return Crypto(*form);
    default:
      return {};
  }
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
