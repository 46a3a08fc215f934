/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Translates a matrix or pack instruction into one call of its kernel. */

#include "smt/cpu/spacemit.h"
#include "smt/decode/insn.h"

static void gen_tile_kernel(DisasContext *s, const SmtInsn *insn, int sew)
{
    SmtTileForm form = {
        .op = insn->op,
        .vlenb = s->cfg_ptr->vlenb,
        .a_signed = insn->a_signed,
        .b_signed = insn->b_signed,
        .int4 = insn->int4,
        .bf16 = FIELD_EX64(s->base.tb->cs_base, EXT_TB_FLAGS, SMT_BF16),
        .sew_bytes = 1 << sew,
        .slide = insn->slide,
        .imm = insn->imm,
    };
    SmtTileCall call = smt_tile_call(&form);

    gen_kernel_call(call.kernel, NULL,
                    (Argument[]){ in_vreg(s, insn->vd, 0),
                                  in_vreg(s, insn->vs1, call.vs1_offset),
                                  in_vreg(s, insn->vs2, 0),
                                  in_vreg(s, insn->aux, call.aux_offset) },
                    4);
}

static bool decode_smt(DisasContext *s, uint32_t word)
{
    SmtInsn insn;
    SmtState state = {
        .cfg = s->cfg_ptr,
        .vs_on = s->mstatus_vs != EXT_STATUS_DISABLED,
        .fs_on = s->mstatus_fs != EXT_STATUS_DISABLED,
        .vstart_zero = s->vstart_eq_zero,
        .lmul = s->vill ? 0 : s->lmul,
        .sew = s->vill ? MO_8 : s->sew,
    };

    if (!smt_decode(word, &insn) || smt_check(&insn, &state) != SMT_LEGAL) {
        return false;
    }
    gen_tile_kernel(s, &insn, state.sew);
    finalize_rvv_inst(s);
    return true;
}
