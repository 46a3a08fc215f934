/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the matrix instructions' translation depends on. */

#ifndef SMT_TRANSLATE_BLOCK_FLAGS_H
#define SMT_TRANSLATE_BLOCK_FLAGS_H

#include "smt/cpu/spacemit.h"

/* QEMU fills EXT_TB_FLAGS from the bottom, and the vector path from the top. */
FIELD(EXT_TB_FLAGS, SMT_BF16, 49, 1)

static inline void smt_add_block_flags(CPURISCVState *env, uint32_t *flags,
                                       uint64_t *ext_flags)
{
    g_assert(*ext_flags >> R_EXT_TB_FLAGS_SMT_BF16_SHIFT == 0);
    *ext_flags |=
        FIELD_DP64(0, EXT_TB_FLAGS, SMT_BF16, !!(env->mcpm & MCPM_BF16));
}

#endif
