/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Translates a matrix or pack instruction into one call of its kernel. */

#include "smt/cpu/spacemit.h"
#include "smt/decode/insn.h"
#include "smt/explain/explain.h"
#include "smt/translate/block_flags.h"

static void gen_tile_kernel(DisasContext *s, const SmtInsn *insn, int sew)
{
    SIGNATURE(tile_kernel, void, 4, ISOLATED);
    SmtTileForm form =
        smt_tile_form(insn, s->cfg_ptr->vlenb, sew,
                      FIELD_EX64(s->base.tb->cs_base, EXT_TB_FLAGS, SMT_BF16));
    SmtTileCall call = smt_tile_call(&form);

    gen_call(&tile_kernel_signature, call.kernel, NULL,
             (Argument[]){ in_vreg(s, insn->vd, 0),
                           in_vreg(s, insn->vs1, call.vs1_offset),
                           in_vreg(s, insn->vs2, 0),
                           in_vreg(s, insn->aux, call.aux_offset) });
    if (is_capturing(s)) {
        LoopCall described = { .callee = LOOP_TILE_KERNEL,
                               .function = call.kernel,
                               .reads = smt_reads(insn),
                               .writes = smt_writes(insn) };

        memcpy(described.tile, &form, sizeof(form));
        loop_capture_call(&described);
    }
}

static void gen_review(DisasContext *s, uint32_t word)
{
    SIGNATURE(review, void, 4, ISOLATED);
    TCGv_i64 vl = read_vl(s);

    gen_call(
        &review_signature, smt_review, NULL,
        (Argument[]){ in_env(0), in_constant(word), in_pc(s), in_value(vl) });
    tcg_temp_free_i64(vl);
}

static bool decode_smt(DisasContext *s, uint32_t word)
{
    SmtInsn insn;
    SmtState state = {
        .cfg = s->cfg_ptr,
        .vs_on = s->mstatus_vs != EXT_STATUS_DISABLED,
        .fs_on = s->mstatus_fs != EXT_STATUS_DISABLED,
        .vstart_zero = s->vstart_eq_zero,
        .vill = s->vill,
        .lmul = s->vill ? 0 : s->lmul,
        .sew = s->vill ? MO_8 : s->sew,
    };

    if (!smt_decode(word, &insn) || smt_check(&insn, &state) != SMT_LEGAL) {
        return false;
    }
    if (qemu_loglevel_mask(LOG_GUEST_ERROR)) {
        gen_review(s, word);
    }
    note_vector_state(s);
    gen_tile_kernel(s, &insn, state.sew);
    finalize_rvv_inst(s);
    return true;
}
