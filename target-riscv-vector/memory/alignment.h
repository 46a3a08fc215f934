/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The trap that some cores take on a vector element that is not naturally
 * aligned. */

#ifndef RVV_MEMORY_ALIGNMENT_H
#define RVV_MEMORY_ALIGNMENT_H

#include "cpu.h"
#ifdef CONFIG_USER_ONLY
#include "accel/tcg/cpu-loop.h"
#include "user/cpu_loop.h"
#endif

static inline bool rvv_traps_as_misaligned(CPURISCVState *env, vaddr address,
                                           unsigned size)
{
    return unlikely(address & (size - 1)) &&
           riscv_cpu_cfg(env)->rvv_aligned_elements;
}

static inline void rvv_check_alignment(CPURISCVState *env, vaddr address,
                                       unsigned size, MMUAccessType access,
                                       uintptr_t ra)
{
    if (rvv_traps_as_misaligned(env, address, size)) {
#ifdef CONFIG_USER_ONLY
        /* Linux reports the instruction's address, not the element's. */
        cpu_restore_state(env_cpu(env), ra);
        env->badaddr = address;
        cpu_loop_exit_sigbus(env_cpu(env), env->pc, access, 0);
#else
        riscv_cpu_do_unaligned_access(env_cpu(env), address, access,
                                      riscv_env_mmu_index(env, false), ra);
#endif
    }
}

#endif
