/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The A60's trap on a vector element that is not naturally aligned. */

#ifndef SMT_CPU_ALIGNMENT_H
#define SMT_CPU_ALIGNMENT_H

#include "smt/cpu/spacemit.h"
#ifdef CONFIG_USER_ONLY
#include "user/cpu_loop.h"
#endif

static inline bool spacemit_element_traps(CPURISCVState *env, vaddr address,
                                          unsigned size)
{
    return unlikely(address & (size - 1)) &&
           spacemit_needs_aligned_elements(riscv_cpu_cfg(env));
}

static inline void spacemit_check_element(CPURISCVState *env, vaddr address,
                                          unsigned size, MMUAccessType access,
                                          uintptr_t ra)
{
    if (spacemit_element_traps(env, address, size)) {
#ifdef CONFIG_USER_ONLY
        cpu_loop_exit_sigbus(env_cpu(env), address, access, ra);
#else
        riscv_cpu_do_unaligned_access(env_cpu(env), address, access,
                                      riscv_env_mmu_index(env, false), ra);
#endif
    }
}

#endif
