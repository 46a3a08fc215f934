/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Translates a matrix or pack instruction into one call of its kernel. */

#include "smt/cpu/spacemit.h"
#include "smt/decode/insn.h"

/* A kernel sees only vector registers, so TCG keeps its globals in place. */
static TCGHelperInfo tile_kernel_info = {
    .name = "smt_tile_kernel",
    .flags = TCG_CALL_NO_RWG,
    .typemask = dh_typemask(void, 0) | dh_typemask(ptr, 1) |
                dh_typemask(ptr, 2) | dh_typemask(ptr, 3) | dh_typemask(ptr, 4),
};

static TCGTemp *vreg_pointer(DisasContext *s, int reg, int offset)
{
    TCGv_ptr pointer = tcg_temp_new_ptr();

    tcg_gen_addi_ptr(pointer, tcg_env, vreg_ofs(s, reg) + offset);
    return tcgv_ptr_temp(pointer);
}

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

    tcg_gen_call4(call.kernel, &tile_kernel_info, NULL,
                  vreg_pointer(s, insn->vd, 0),
                  vreg_pointer(s, insn->vs1, call.vs1_offset),
                  vreg_pointer(s, insn->vs2, 0),
                  vreg_pointer(s, insn->aux, call.aux_offset));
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
