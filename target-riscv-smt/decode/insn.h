/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A decoded matrix or pack instruction, and when it may execute. */

#ifndef SMT_DECODE_INSN_H
#define SMT_DECODE_INSN_H

#include "target/riscv/cpu_cfg.h"
#include "target/riscv/smt/tiles/tiles.h"

typedef struct SmtInsn {
    const char *name; /* Without the "smt." prefix. */
    SmtOp op;
    bool a_signed;
    bool b_signed;
    bool int4;
    unsigned slide;
    unsigned vd;
    unsigned vs1;
    unsigned vs2;
    unsigned aux; /* The mask or scale register. */
    unsigned imm;
} SmtInsn;

/* Returns false if no core has `word`. */
bool smt_decode(uint32_t word, SmtInsn *insn);

static inline bool smt_has_aux(const SmtInsn *insn)
{
    return insn->op == SMT_SPARSE || insn->op == SMT_SCALED;
}

static inline bool smt_is_float(const SmtInsn *insn)
{
    return insn->op == SMT_SCALED || insn->op == SMT_FLOAT;
}

static inline bool smt_is_pack(const SmtInsn *insn)
{
    return insn->op >= SMT_PACK;
}

/* `sew` is log2 of bytes. */
static inline SmtTileForm smt_tile_form(const SmtInsn *insn, unsigned vlenb,
                                        unsigned sew, bool bf16)
{
    return (SmtTileForm){
        .op = insn->op,
        .vlenb = vlenb,
        .a_signed = insn->a_signed,
        .b_signed = insn->b_signed,
        .int4 = insn->int4,
        .bf16 = bf16,
        .sew_bytes = 1U << sew,
        .slide = insn->slide,
        .imm = insn->imm,
    };
}

/* What legality depends on. With vill set, lmul and sew are those of e8,m1. */
typedef struct SmtState {
    const RISCVCPUConfig *cfg;
    bool vs_on;
    bool fs_on;
    bool vstart_zero;
    bool vill;
    int lmul; /* log2 */
    int sew;  /* log2 of bytes */
} SmtState;

typedef enum SmtVerdict {
    SMT_LEGAL,
    SMT_CORE_LACKS_IT,
    SMT_VS_OFF,
    SMT_FS_OFF,
    SMT_VSTART_NOT_ZERO,
    SMT_VILL_SET,
    SMT_LMUL_NOT_1,
    SMT_OVERLAPS_VS1,
    SMT_OVERLAPS_VS2,
    SMT_OVERLAPS_AUX,
    SMT_SEW_TOO_WIDE,
} SmtVerdict;

bool smt_needs_xsmtvdotii(const SmtInsn *insn);
SmtVerdict smt_check(const SmtInsn *insn, const SmtState *state);

#endif
