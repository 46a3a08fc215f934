/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What translation depends on, of what differs between SpacemiT's harts. */

#ifndef SMT_TRANSLATE_BLOCK_FLAGS_H
#define SMT_TRANSLATE_BLOCK_FLAGS_H

#include "smt/cpu/spacemit.h"

/* QEMU fills EXT_TB_FLAGS from the bottom, and the vector path from the top. */
FIELD(EXT_TB_FLAGS, SMT_HAS_MATRIX, 45, 1)
/* VLEN tells a board's cores apart. */
FIELD(EXT_TB_FLAGS, SMT_WIDE_CORE, 46, 1)
FIELD(EXT_TB_FLAGS, SMT_BF16, 47, 1)

static inline void smt_add_block_flags(CPURISCVState *env, uint32_t *flags,
                                       uint64_t *ext_flags)
{
    const RISCVCPUConfig *cfg = riscv_cpu_cfg(env);
    uint64_t ours = 0;

    g_assert(*ext_flags >> R_EXT_TB_FLAGS_SMT_HAS_MATRIX_SHIFT == 0);
    ours = FIELD_DP64(ours, EXT_TB_FLAGS, SMT_HAS_MATRIX, cfg->ext_xsmtvdot);
    ours = FIELD_DP64(ours, EXT_TB_FLAGS, SMT_WIDE_CORE,
                      cfg->vlenb == XSMTVDOTII_VLEN / 8);
    ours = FIELD_DP64(ours, EXT_TB_FLAGS, SMT_BF16, !!(env->mcpm & MCPM_BF16));
    *ext_flags |= ours;
#ifdef CONFIG_USER_ONLY
    if (unlikely(spacemit_vector_is_off(env))) {
        *flags = FIELD_DP32(*flags, TB_FLAGS, VS, EXT_STATUS_DISABLED);
    }
#endif
}

#endif
