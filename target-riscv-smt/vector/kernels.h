/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The C face of the standard vector instructions' kernels. */

#ifndef SMT_VECTOR_KERNELS_H
#define SMT_VECTOR_KERNELS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

/*
 * A kernel does elements 0 to vl - 1 of an instruction that QEMU found legal.
 * `src1` is the address of vs1 or the scalar, and `mask` is v0 or NULL.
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
  /* frm for conversions to integers, and VLMAX for permutations. */
  RVV_PARAMETER_SHIFT = 17,
};

/* What the kernel reads in `control`, and what it returns. */
typedef enum RvvProtocol {
  RVV_PLAIN,
  /* Reads vxrm, and returns whether it saturated. */
  RVV_FIXED_POINT,
  /*
   * Reads the flags, and never changes one. It stops before any element that
   * might, and returns its index: QEMU's helper goes on from there.
   */
  RVV_MAY_STOP,
} RvvProtocol;

#define RVV_FINISHED UINT64_MAX

/* What the instruction writes, which decides where its tail is. */
typedef enum RvvResult {
  RVV_TO_ELEMENTS,
  RVV_TO_MASK,
  RVV_TO_FIRST_ELEMENT,
  /* The kernel returns how many elements it wrote. */
  RVV_TO_SOME_ELEMENTS,
  /* The kernel returns the value of rd. */
  RVV_TO_SCALAR,
  /* The kernel takes a number of bytes for vl, and there is no tail. */
  RVV_TO_REGISTERS,
} RvvResult;

/* The funct3 field. */
typedef enum RvvCategory {
  RVV_IVV,
  RVV_FVV,
  RVV_MVV,
  RVV_IVI,
  RVV_IVX,
  RVV_FVF,
  RVV_MVX,
  RVV_CONFIGURE,
} RvvCategory;

/* An OP-V instruction and the state that it is translated for. */
typedef struct RvvForm {
  RvvCategory category;
  unsigned funct6;
  unsigned vs1; /* Part of the opcode in the unary groups. */
  bool masked;
  unsigned vlenb;
  unsigned vlmax;
  unsigned sew_bytes;
  bool altfmt;
  unsigned frm;
} RvvForm;

typedef struct RvvCall {
  RvvKernel* kernel; /* NULL leaves the instruction to QEMU's helper. */
  RvvProtocol protocol;
  RvvResult result;
  unsigned element_bytes; /* Of vd. */
  bool unsigned_immediate;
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

/* Loads and stores. */

/* Copies one or more bytes between a register group and host memory. */
typedef void RvvCopy(void* to, const void* from, uint64_t bytes);

RvvCopy* rvv_copy_kernel(unsigned vlenb, bool store);

/* Guest memory that is plain RAM, and contiguous in the host. */
typedef struct RvvWindow {
  uint64_t start;
  uint64_t size;
  uint8_t* host;
} RvvWindow;

enum { RVV_LONGEST_SEGMENT = 64 };

typedef struct RvvTransfer {
  uint8_t* vd;
  const uint8_t* mask;
  uint64_t base;
  uint64_t operand; /* The stride, or the address of the indices. */
  uint64_t vl;
  unsigned fields;
  unsigned group_bytes; /* From one field's registers to the next's. */
  bool masked_off_ones;
  uint64_t misaligned; /* Address bits that must be clear. */
  RvvWindow window;
  uint64_t missed; /* The address that the kernel stopped at. */
} RvvTransfer;

/*
 * Moves segments in order from `first` on, until one is misaligned or not
 * wholly inside the window, whose start is aligned. Returns its index, or vl.
 * It touches nothing outside the window. If the segments are contiguous, it may
 * read inactive ones inside it.
 */
typedef uint64_t RvvTransferKernel(RvvTransfer* transfer, uint64_t first);

typedef struct RvvTransferForm {
  unsigned vlenb;
  unsigned element_bytes;
  unsigned index_bytes; /* 0 unless the access is indexed. */
  unsigned fields;
  bool store;
} RvvTransferForm;

RvvTransferKernel* rvv_transfer_kernel(const RvvTransferForm* form);

/*
 * Scalar floating point, which otherwise dominates vector loops that scale each
 * block. A kernel takes rs1, rs2, rs3 and the sticky flags, and rounds to
 * nearest even. It returns rd, or RVV_REFUSED where RVV_MAY_STOP would stop.
 */
typedef uint64_t RvvScalarKernel(uint64_t rs1, uint64_t rs2, uint64_t rs3,
                                 uint64_t flags);

#define RVV_REFUSED UINT64_MAX

/* NULL leaves the instruction to QEMU's helper. */
RvvScalarKernel* rvv_scalar_kernel(uint32_t word);

#ifdef __cplusplus
}
#endif

#endif
