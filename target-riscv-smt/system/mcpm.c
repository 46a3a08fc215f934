/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * MCPM, the machine-mode CSR that chooses between FP16 and BF16.
 *
 * Its number restricts it to machine mode. A CSR write ends the translation
 * block, and MCPM.BF16 is a block flag, so the next instruction sees a change.
 */

#include "qemu/osdep.h"
#include "smt/cpu/spacemit.h"
#include "target/riscv/tcg/csr.h"

static RISCVException mcpm_exists(CPURISCVState *env, int csrno)
{
    return spacemit_has_mcpm(riscv_cpu_cfg(env)) ? RISCV_EXCP_NONE
                                                 : RISCV_EXCP_ILLEGAL_INST;
}

static RISCVException read_mcpm(CPURISCVState *env, int csrno,
                                target_ulong *value)
{
    *value = env->mcpm;
    return RISCV_EXCP_NONE;
}

static RISCVException write_mcpm(CPURISCVState *env, int csrno,
                                 target_ulong value, uintptr_t ra)
{
    env->mcpm = value & (MCPM_FIRMWARE | MCPM_BF16);
    return RISCV_EXCP_NONE;
}

void spacemit_register_csrs(void)
{
    static const riscv_csr_operations mcpm = {
        .name = "mcpm",
        .predicate = mcpm_exists,
        .read = read_mcpm,
        .write = write_mcpm,
    };

    riscv_set_csr_ops(CSR_MCPM, &mcpm);
}
