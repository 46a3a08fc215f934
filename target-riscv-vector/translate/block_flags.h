/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the fast vector path's translation depends on. */

#ifndef RVV_TRANSLATE_BLOCK_FLAGS_H
#define RVV_TRANSLATE_BLOCK_FLAGS_H

#include "cpu.h"

/* For hot loops. No CPU has the second: it is added to translate a block. */
FIELD(EXT_TB_FLAGS, RECORDING, 48, 1)
FIELD(EXT_TB_FLAGS, CAPTURE, 49, 1)
/* Writing frm ends a block, as any CSR write does. */
FIELD(EXT_TB_FLAGS, FRM, 50, 3)
/* vl + 1 if env->vl_is_static, else 0. */
FIELD(EXT_TB_FLAGS, STATIC_VL, 53, 11)
QEMU_BUILD_BUG_ON(RV_VLEN_MAX + 1 >= 1 << R_EXT_TB_FLAGS_STATIC_VL_LENGTH);

static inline void rvv_add_block_flags(CPURISCVState *env, uint32_t *flags,
                                       uint64_t *ext_flags)
{
    uint64_t ours = FIELD_DP64(0, EXT_TB_FLAGS, FRM, env->frm);

    /* QEMU's flags have not grown into ours. The compiler folds this. */
    g_assert(*ext_flags >> R_EXT_TB_FLAGS_RECORDING_SHIFT == 0);
    ours = FIELD_DP64(ours, EXT_TB_FLAGS, RECORDING, env->loops.recording);
    if (env->vl_is_static) {
        ours = FIELD_DP64(ours, EXT_TB_FLAGS, STATIC_VL, env->vl + 1);
    } else if (riscv_cpu_cfg(env)->fast_vector) {
        *flags &= ~R_TB_FLAGS_VL_EQ_VLMAX_MASK;
    }
    *ext_flags |= ours;
}

#endif
