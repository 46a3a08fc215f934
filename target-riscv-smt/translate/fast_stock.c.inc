/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the fast vector path takes from QEMU's own translation of the same
 * instruction: the verdict on legality, and the code for the rare cases.
 */

#include "smt/vector/kernels.h"

typedef enum { STOCK_ILLEGAL, STOCK_INLINE, STOCK_CALLS } StockCode;

/* Translates the instruction as QEMU would in state `trial`, and undoes that.
 */
static StockCode try_stock(DisasContext trial, uint32_t word)
{
    TCGOp *mark = tcg_last_op();
    StockCode code = decode_insn32(&trial, word) ? STOCK_INLINE : STOCK_ILLEGAL;

    for (TCGOp *op = QTAILQ_NEXT(mark, link); op && code == STOCK_INLINE;
         op = QTAILQ_NEXT(op, link)) {
        if (op->opc == INDEX_op_call) {
            code = STOCK_CALLS;
        }
    }
    tcg_remove_ops_after(mark);
    return code;
}

/* Emits QEMU's code on a side path. The block goes on even if that leaves it.
 */
static void gen_stock_aside(DisasContext *s, uint32_t word)
{
    DisasContext aside = *s;

    decode_insn32(&aside, word);
    s->insn_start_updated = aside.insn_start_updated;
    if (aside.frm != s->frm) {
        s->frm = -1;
    }
}

/*
 * Unless `stopped_at` is RVV_FINISHED, has QEMU's code go on from that element,
 * or from the start. Frees `stopped_at`, and ends at `done`.
 */
static void gen_stock_from(DisasContext *s, uint32_t word, TCGv_i64 stopped_at,
                           bool resume, TCGLabel *done)
{
    tcg_gen_brcondi_i64(TCG_COND_EQ, stopped_at, RVV_FINISHED, done);
    if (resume) {
        tcg_gen_extrl_i64_i32(cpu_vstart, stopped_at);
    }
    tcg_temp_free_i64(stopped_at);
    gen_stock_aside(s, word);
    gen_set_label(done);
}

static unsigned current_frm(DisasContext *s)
{
    return FIELD_EX64(s->base.tb->cs_base, EXT_TB_FLAGS, FRM);
}

/* The caller frees it. */
static TCGv_i64 read_vl(DisasContext *s)
{
    TCGv_i64 vl = tcg_temp_ebb_new_i64();

    if (s->static_vl >= 0) {
        tcg_gen_movi_i64(vl, s->static_vl);
    } else {
        tcg_gen_extu_i32_i64(vl, cpu_vl);
    }
    return vl;
}

static int current_vlmax(DisasContext *s)
{
    return (int)vext_get_vlmax(s->cfg_ptr->vlenb, s->sew, s->lmul);
}

/* The bytes of the registers that hold VLMAX elements of this size. */
static unsigned group_bytes(DisasContext *s, unsigned element_bytes)
{
    return MAX(current_vlmax(s) * element_bytes, s->cfg_ptr->vlenb);
}

/* Unless vl is 0, sets to ones all but `count` elements of `bytes` at `reg`. */
static void gen_fill_tail(DisasContext *s, unsigned reg, TCGv_i64 count,
                          unsigned element_bits, unsigned bytes)
{
    TCGv_i64 vl = read_vl(s);
    TCGv_i64 first = tcg_temp_ebb_new_i64();

    tcg_gen_muli_i64(first, count, element_bits);
    gen_kernel_call(rvv_fill_tail, NULL,
                    (Argument[]){ in_vreg(s, reg, 0), in_value(vl),
                                  in_value(first), in_constant(bytes * 8UL) },
                    4);
    tcg_temp_free_i64(first);
    tcg_temp_free_i64(vl);
}

/* The same for the elements from vl on. */
static void gen_fill_after_vl(DisasContext *s, unsigned reg,
                              unsigned element_bits, unsigned bytes)
{
    if (s->static_vl < 0 || s->static_vl * element_bits < bytes * 8) {
        TCGv_i64 vl = read_vl(s);

        gen_fill_tail(s, reg, vl, element_bits, bytes);
        tcg_temp_free_i64(vl);
    }
}
