/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the fast vector path takes from QEMU's own translation of the same
 * instruction: the verdict on legality, and the code for the rare cases.
 */

#include "target/riscv/trace.h"

typedef enum { STOCK_ILLEGAL, STOCK_INLINE, STOCK_CALLS } StockCode;

/* Translates the instruction as QEMU would in `trial`, and undoes that. */
static StockCode try_stock(DisasContext trial, const RvvInsn *insn)
{
    TCGOp *mark = tcg_last_op();
    StockCode code =
        decode_insn32(&trial, insn->word) ? STOCK_INLINE : STOCK_ILLEGAL;

    for (TCGOp *op = QTAILQ_NEXT(mark, link); op && code == STOCK_INLINE;
         op = QTAILQ_NEXT(op, link)) {
        if (op->opc == INDEX_op_call) {
            code = STOCK_CALLS;
        }
    }
    tcg_remove_ops_after(mark);
    return code;
}

/*
 * Emits QEMU's code for a legal instruction, on one of several paths that meet
 * again. `s` keeps what holds on all of them. A path may also leave the block.
 *
 * If a new QEMU changes more of the context, that has to be merged here too.
 */
static void gen_stock_path(DisasContext *s, const RvvInsn *insn)
{
    DisasContext after;

    memcpy(&after, s, sizeof(after));
    decode_insn32(&after, insn->word);
    s->insn_start_updated = after.insn_start_updated;
    if (after.base.is_jmp == DISAS_NORETURN) {
        return;
    }
    if (after.frm != s->frm) {
        s->frm = after.frm = -1;
    }
    after.frm_valid = s->frm_valid;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is a copy. */
    g_assert(memcmp(&after, s, sizeof(after)) == 0);
}

static void trace_slow_path(CPURISCVState *env, uint64_t word, uint64_t pc)
{
    RvvInsn insn;
    RvvMnemonic mnemonic;

    rvv_decode(word, &insn);
    mnemonic = rvv_mnemonic(&insn);
    trace_riscv_vector_slow_path(pc, mnemonic.text);
}

/* For -d trace:riscv_vector_slow_path: QEMU's helper is about to run. */
static void gen_trace_slow_path(DisasContext *s, const RvvInsn *insn)
{
    SIGNATURE(trace, void, 3, ISOLATED);

    if (trace_event_get_state_backends(TRACE_RISCV_VECTOR_SLOW_PATH)) {
        gen_call(&trace_signature, trace_slow_path, NULL,
                 (Argument[]){ in_env(0), in_constant(insn->word), in_pc(s) });
    }
}

static void gen_slow_path(DisasContext *s, const RvvInsn *insn)
{
    if (is_capturing(s)) {
        gen_abandon();
    } else {
        gen_trace_slow_path(s, insn);
        gen_stock_path(s, insn);
    }
}

/*
 * Unless `stopped_at` is RVV_FINISHED, has QEMU's code go on from that element.
 * Frees `stopped_at`, and ends at `done`.
 */
static void gen_slow_path_from(DisasContext *s, const RvvInsn *insn,
                               TCGv_i64 stopped_at, TCGLabel *done)
{
    tcg_gen_brcondi_i64(TCG_COND_EQ, stopped_at, RVV_FINISHED, done);
    tcg_gen_extrl_i64_i32(cpu_vstart, stopped_at);
    tcg_temp_free_i64(stopped_at);
    gen_slow_path(s, insn);
    gen_set_label(done);
}
