/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What generated code and the kernels assume of QEMU's CPU state. The TLB's
 * layout is in memory/tlb.h, and the block flags' in translate/block_flags.h.
 */

#ifndef RVV_CPU_LAYOUT_H
#define RVV_CPU_LAYOUT_H

#include "cpu.h"
#include "fpu/softfloat-helpers.h"
#include "vector/kernels/memory.h"

#ifdef CONFIG_USER_ONLY
enum { IS_USER_MODE = true };
#else
enum { IS_USER_MODE = false };
#endif

/* The offset of a field that is loaded or stored as one byte. */
#define BYTE_OFFSET(field)                                                     \
    (offsetof(CPURISCVState, field) +                                          \
     QEMU_BUILD_BUG_ON_ZERO(sizeof_field(CPURISCVState, field) != 1))

QEMU_BUILD_BUG_ON(sizeof_field(CPURISCVState, vtype) != sizeof(uint64_t));
QEMU_BUILD_BUG_ON(sizeof_field(CPURISCVState, vstart) !=
                  sizeof(*((RvvTransfer *)NULL)->vstart));

/* The offset from env of a field of CPUState, which comes just before it. */
QEMU_BUILD_BUG_ON(offsetof(RISCVCPU, env) != sizeof(CPUState));
#define CPU_OFFSET(field) (offsetof(CPUState, field) - sizeof(CPUState))

/* The kernels may read beyond either end of the registers. */
QEMU_BUILD_BUG_ON(offsetof(CPURISCVState, vreg) < RVV_MARGIN ||
                  sizeof(CPURISCVState) <
                      endof(CPURISCVState, vreg) + RVV_MARGIN);

/* They take softfloat's flags as they lie in the first byte of its status. */
#define RVV_FLAGS_OFFSET offsetof(CPURISCVState, fp_status)
QEMU_BUILD_BUG_ON(RVV_INVALID != (int)float_flag_invalid ||
                  RVV_DIVIDE_BY_ZERO != (int)float_flag_divbyzero ||
                  RVV_OVERFLOW != (int)float_flag_overflow ||
                  RVV_UNDERFLOW != (int)float_flag_underflow ||
                  RVV_INEXACT != (int)float_flag_inexact);

#define RVV_ALL_FLAGS (2 * RVV_INEXACT - 1)

/* The flags are a bit-field, which has no offset to check at compile time. */
static inline void rvv_check_flags_offset(void)
{
    /* NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization) */
    float_status status = {};

    set_float_exception_flags(RVV_INVALID | RVV_INEXACT, &status);
    g_assert(*(uint8_t *)&status == (RVV_INVALID | RVV_INEXACT));
}

#endif
