/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The C face of the kernels of loads and stores.
 *
 * Other threads see them as RVWMO allows. An aligned element is read or written
 * in one access. A store writes each active element once, and no other byte.
 *
 * In user mode any access can fault on the host: beyond the end of a file, or
 * after another thread's munmap. The kernel is then abandoned, and QEMU's
 * helper runs the instruction from vstart. So a kernel owns nothing, goes
 * through memory in the order of the elements, and keeps vstart where starting
 * again is right.
 */

#ifndef RVV_KERNELS_MEMORY_H
#define RVV_KERNELS_MEMORY_H

#include "kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct RvvTransferForm {
  unsigned vlenb;
  unsigned element_bytes;
  unsigned index_bytes; /* 0 unless the access is indexed. */
  unsigned fields;
  bool store;
} RvvTransferForm;

/*
 * Copies `bytes` of each field between its register group and contiguous
 * segments in host memory. Meanwhile it keeps its return address in
 * `retry_addr`.
 */
typedef void RvvCopy(void* vd, void* memory, uint64_t bytes,
                     uint64_t group_bytes, uintptr_t* retry_addr);

/* NULL if it has none for so many fields. */
RvvCopy* rvv_copy_kernel(const RvvTransferForm* form);

/* Guest memory that is plain RAM, and contiguous in the host. */
typedef struct RvvWindow {
  uint64_t start;
  uint64_t size;
  uint8_t* host;
} RvvWindow;

typedef struct RvvTransfer {
  uint8_t* vd;
  const uint8_t* mask;
  uint64_t base;
  uint64_t operand; /* The stride, or the address of the indices. */
  uint64_t vl;
  volatile uint32_t* vstart;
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

RvvTransferKernel* rvv_transfer_kernel(const RvvTransferForm* form);

/*
 * The same for a hot loop in user mode, whose window is all of the host's
 * memory. Only a store keeps vstart: a load starts again from a checkpoint.
 */
typedef uint64_t RvvLoopTransfer(void* vd, uint64_t base, uint64_t operand,
                                 uint64_t vl, const void* mask, uint64_t fields,
                                 uint64_t group_bytes, uint64_t masked_off_ones,
                                 uint64_t misaligned, uint32_t* vstart);

RvvLoopTransfer* rvv_loop_transfer(const RvvTransferForm* form,
                                   bool contiguous);

#ifdef __cplusplus
}
#endif

#endif
