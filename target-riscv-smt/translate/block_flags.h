/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our translation block flags. */

#ifndef SMT_TRANSLATE_BLOCK_FLAGS_H
#define SMT_TRANSLATE_BLOCK_FLAGS_H

#include "smt/cpu/spacemit.h"

/* QEMU fills EXT_TB_FLAGS from the bottom. */
FIELD(EXT_TB_FLAGS, SMT_BF16, 49, 1)
/* Writing frm ends a block, as any CSR write does. */
FIELD(EXT_TB_FLAGS, FRM, 50, 3)
/* vl + 1 if env->vl_is_static, else 0. */
FIELD(EXT_TB_FLAGS, STATIC_VL, 53, 11)

static inline void smt_add_block_flags(CPURISCVState *env, uint32_t *flags,
                                       uint64_t *ext_flags)
{
    uint64_t ours = 0;

    ours = FIELD_DP64(ours, EXT_TB_FLAGS, SMT_BF16, !!(env->mcpm & MCPM_BF16));
    ours = FIELD_DP64(ours, EXT_TB_FLAGS, FRM, env->frm);
    if (env->vl_is_static) {
        ours = FIELD_DP64(ours, EXT_TB_FLAGS, STATIC_VL, env->vl + 1);
    } else if (riscv_cpu_cfg(env)->fast_vector) {
        *flags &= ~R_TB_FLAGS_VL_EQ_VLMAX_MASK;
    }
    *ext_flags |= ours;
}

#endif
