/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The C face of the standard vector instructions' kernels. */

#ifndef RVV_KERNELS_KERNELS_H
#define RVV_KERNELS_KERNELS_H

#include "../insn/insn.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * A kernel does elements 0 to vl - 1 of an instruction that QEMU found legal.
 * `src1` is the address of vs1 or the scalar, and `mask` is v0 or NULL.
 *
 * A whole-register move takes a number of bytes for vl. vcompress returns how
 * many elements it wrote, and one whose result is a scalar returns that.
 *
 * It works in whole host vectors, so it may write the rest of a register back
 * unchanged, and read up to RVV_MARGIN bytes beyond either end of a group.
 */
typedef uint64_t RvvKernel(void* vd, const void* vs2, uint64_t src1,
                           uint64_t vl, const void* mask, uint64_t control);

enum { RVV_MARGIN = 64 };

/* `control`. The low half is read at run time, the high half is a constant. */
enum {
  /* For floating point: the sticky flags, in softfloat's order. */
  RVV_INVALID = 1,
  RVV_DIVIDE_BY_ZERO = 2,
  RVV_OVERFLOW = 4,
  RVV_UNDERFLOW = 8,
  RVV_INEXACT = 16,
  /* For fixed point: vxrm. */
  RVV_VXRM = 3,

  /* Masked-off elements become ones. */
  RVV_MASKED_OFF_ONES = 1 << 16,
  /* The rounding mode for floating point, and VLMAX for permutations. */
  RVV_PARAMETER_SHIFT = 17,
};

/* What the kernel reads in `control`, and what it returns. */
typedef enum RvvProtocol {
  RVV_PLAIN,
  /* Reads vxrm, and returns whether it saturated. */
  RVV_MAY_SATURATE,
  /*
   * Reads the flags, and never changes one. It stops before any element that
   * might, and returns its index: QEMU's helper goes on from there.
   */
  RVV_MAY_STOP,
} RvvProtocol;

#define RVV_FINISHED UINT64_MAX

/* An instruction and the state that it is translated for. */
typedef struct RvvForm {
  RvvInsn insn;
  unsigned vlenb;
  unsigned vlmax;
  unsigned sew_bytes;
  bool altfmt;
  unsigned frm;
} RvvForm;

typedef struct RvvCall {
  RvvKernel* kernel; /* NULL leaves the instruction to QEMU's helper. */
  RvvProtocol protocol;
  unsigned parameter;
} RvvCall;

/*
 * The size of the host vectors that the kernels use. Call this first: if it is
 * 0, there are no kernels for this host and VLEN.
 */
unsigned rvv_host_vector_bytes(unsigned vlenb);

RvvCall rvv_call(const RvvForm* form);

/* Sets the bits from `first` to `end` - 1, unless vl is 0. */
void rvv_fill_tail(void* vd, uint64_t vl, uint64_t first, uint64_t end);

/*
 * Scalar floating point. A kernel takes rs1, rs2, rs3, and a `control` with the
 * sticky flags and the rounding mode. It returns rd, or RVV_REFUSED where
 * RVV_MAY_STOP would stop.
 */
typedef uint64_t RvvScalarKernel(uint64_t rs1, uint64_t rs2, uint64_t rs3,
                                 uint64_t control);

/* No result: a NaN with a payload, or an integer too long for a double. */
#define RVV_REFUSED 0x7ff8000000000001

/* NULL leaves the instruction to QEMU's helper. */
RvvScalarKernel* rvv_scalar_kernel(const RvvInsn* insn, unsigned mode);

#ifdef __cplusplus
}
#endif

#endif
