/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Vector loads and stores of any shape, for as long as they meet only RAM. */

#ifndef RVV_MEMORY_GUEST_MEMORY_H
#define RVV_MEMORY_GUEST_MEMORY_H

#include "cpu.h"
#include "vector/kernels/memory.h"

/* What is known of an access at translation time. */
FIELD(ACCESS, VD, 0, 5)
FIELD(ACCESS, FIELDS, 5, 4)
FIELD(ACCESS, GROUP_BYTES, 9, 11)
FIELD(ACCESS, STORE, 20, 1)
FIELD(ACCESS, MASKED, 21, 1)
FIELD(ACCESS, MASKED_OFF_ONES, 22, 1)
FIELD(ACCESS, MISALIGNED, 23, 3)
FIELD(ACCESS, MMU_INDEX, 26, 5)

/*
 * Called from translated code. `operand` is the stride, or the address of the
 * indices. Returns RVV_FINISHED, or the first segment that it did not move: one
 * that may fault, or is watched, misaligned, or not in RAM.
 */
uint64_t rvv_access_memory(CPURISCVState *env, RvvTransferKernel *kernel,
                           uint64_t base, uint64_t operand, uint64_t vl,
                           uint64_t access);

/*
 * The same for a hot loop, on its copy of the registers. A store leaves vstart
 * at the segment that it returns.
 */
uint64_t rvv_access_memory_in_loop(uint8_t *v0, RvvTransferKernel *kernel,
                                   uint64_t base, uint64_t operand, uint64_t vl,
                                   uint64_t access);

/*
 * For a hot loop that has missed the TLB: returns the bytes in the host, or
 * NULL unless they are plain RAM. For a load across pages, it returns a copy.
 */
void *rvv_find_ram_in_loop(CPURISCVState *env, uint64_t address, uint64_t bytes,
                           uint64_t access);

#endif
