// SPDX-License-Identifier: GPL-2.0-or-later
// The instruction classes. Each knows its opcodes, and has no kernel for
// others.

#ifndef SMT_VECTOR_CLASSES_H
#define SMT_VECTOR_CLASSES_H

#include "simd/constant.h"
#include "simd/dispatch.h"
#include "target-riscv-smt/vector/kernels.h"

namespace rvv {

RvvCall Integer(const RvvForm& form);
RvvCall Widening(const RvvForm& form);
RvvCall FixedPoint(const RvvForm& form);
RvvCall Compare(const RvvForm& form);
RvvCall Float(const RvvForm& form);
RvvCall Convert(const RvvForm& form);
RvvCall Reduce(const RvvForm& form);
RvvCall Permute(const RvvForm& form);
RvvCall Mask(const RvvForm& form);

// The specification lists funct6 in three tables: OPI, OPM and OPF.
constexpr unsigned Opi(unsigned funct6) { return funct6; }
constexpr unsigned Opm(unsigned funct6) { return funct6 + 64; }
constexpr unsigned Opf(unsigned funct6) { return funct6 + 128; }

constexpr unsigned Opcode(const RvvForm& form) {
  switch (form.category) {
    case RVV_MVV:
    case RVV_MVX:
      return Opm(form.funct6);
    case RVV_FVV:
    case RVV_FVF:
      return Opf(form.funct6);
    default:
      return Opi(form.funct6);
  }
}

constexpr bool HasScalar(const RvvForm& form) {
  return form.category >= RVV_IVI;
}

constexpr RvvCall UnsignedImmediate(RvvCall call) {
  call.unsigned_immediate = true;
  return call;
}

// The values of frm.
enum Rounding : uint8_t { kNearestEven, kToZero, kDown, kUp, kNearestAway };

}  // namespace rvv

#endif
