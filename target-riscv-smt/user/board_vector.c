/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What Linux does to a thread's vector state at system calls. */

#include "qemu/osdep.h"
#include "smt/user/board.h"
#include "smt/explain/explain.h"

static void clobber(CPURISCVState *env, int byte)
{
    memset(env->vreg, byte, 32UL * riscv_cpu_cfg(env)->vlenb);
    riscv_vsetvl(env, 0, (target_ulong)1 << (TARGET_LONG_BITS - 1));
    smt_note_vill(env, SMT_VILL_SYSTEM_CALL, 0, 0);
}

void spacemit_discard_vector_state(CPURISCVState *env)
{
    if (env->vector_used && riscv_cpu_cfg(env)->spacemit_core) {
        clobber(env, 0xff);
    }
}

void spacemit_drop_vector_state(CPURISCVState *env)
{
    if (env->vector_used && riscv_cpu_cfg(env)->spacemit_core) {
        clobber(env, 0);
        env->vxrm = 0;
        env->vxsat = 0;
        env->vector_used = false;
    }
}
