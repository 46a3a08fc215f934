// SPDX-License-Identifier: GPL-2.0-or-later
// The kernels of each RvvClass.

#ifndef RVV_KERNELS_CLASSES_H
#define RVV_KERNELS_CLASSES_H

#include "simd/constant.h"
#include "simd/dispatch.h"
#include "target-riscv-vector/kernels/kernels.h"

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
RvvCall Crypto(const RvvForm& form);

// Whether src1 is a value, and not a register's address.
constexpr bool HasScalar(const RvvForm& form) {
  switch (form.insn.vs1.shape) {
    case RVV_SHAPE_X:
    case RVV_SHAPE_F:
    case RVV_SHAPE_SIGNED:
    case RVV_SHAPE_UNSIGNED:
      return true;
    default:
      return false;
  }
}

// The values of frm.
enum Rounding : uint8_t { kNearestEven, kToZero, kDown, kUp, kNearestAway };

constexpr uint64_t ModeOf(uint64_t control) {
  return control >> RVV_PARAMETER_SHIFT & 7;
}

constexpr RvvCall MayStop(RvvKernel* kernel, unsigned parameter = 0) {
  return {.kernel = kernel, .protocol = RVV_MAY_STOP, .parameter = parameter};
}

}  // namespace rvv

#endif
