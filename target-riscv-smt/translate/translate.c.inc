/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our part of QEMU's translate.c, whose static functions it builds on. */

#include "smt/translate/block_flags.h"

enum {
    OPCODE_LOAD_FP = 0x07,
    OPCODE_STORE_FP = 0x27,
    OPCODE_MADD = 0x43,
    OPCODE_OP_FP = 0x53,
    OPCODE_OP_V = 0x57,
    OPCODE_SYSTEM = 0x73,
};

/* clang-format off */
#include "smt/translate/call.c.inc"
#include "smt/translate/trans_smt.c.inc"
#include "smt/translate/fast_stock.c.inc"
#include "smt/translate/fast_configure.c.inc"
#include "smt/translate/fast_arithmetic.c.inc"
#include "smt/translate/fast_memory.c.inc"
#include "smt/translate/fast_scalar.c.inc"
/* clang-format on */

static int static_vl_from_flags(uint64_t ext_flags)
{
    return (int)FIELD_EX64(ext_flags, EXT_TB_FLAGS, STATIC_VL) - 1;
}

static bool has_fast_vector_p(const RISCVCPUConfig *cfg)
{
    return cfg->fast_vector;
}

/* Returns false to leave the instruction to QEMU's own decoder. */
static bool decode_fast_vector(DisasContext *s, uint32_t word)
{
    unsigned opcode = extract32(word, 0, 7);

    if (opcode >= OPCODE_MADD && opcode <= OPCODE_OP_FP) {
        return gen_fast_scalar_float(s, word);
    }
    if (s->mstatus_vs == EXT_STATUS_DISABLED) {
        return false;
    }
    if (opcode == OPCODE_OP_V && extract32(word, 12, 3) == RVV_CONFIGURE) {
        return gen_fast_vsetvl(s, word);
    }
    /* QEMU resumes instructions, and marks the state dirty for the first time.
     */
    if (!s->vstart_eq_zero || s->mstatus_vs != EXT_STATUS_DIRTY) {
        return false;
    }
    switch (opcode) {
    case OPCODE_OP_V:
        return gen_fast_arithmetic(s, word);
    case OPCODE_LOAD_FP:
    case OPCODE_STORE_FP:
        return gen_fast_access(s, word, opcode == OPCODE_STORE_FP);
    case OPCODE_SYSTEM:
        return gen_fast_csr_read(s, word);
    default:
        return false;
    }
}
