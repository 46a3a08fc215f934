/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The fast path takes several times as long to translate as QEMU's own code. So
 * a block starts out with QEMU's, and is translated again once its helpers have
 * taken about as long as that will.
 */

#include "accel/tcg/internal-common.h"
#include "qemu/bitmap.h"

/* So that code which runs once or twice is never translated again. */
enum { MOST_WARMING = 100 };
enum { WARM_BITS = 1 << 18, COUNTERS = 1 << 12 };

/*
 * By a hash of the guest's code's address, and of a block's. A collision only
 * moves the end of a warm-up.
 */
static DECLARE_BITMAP(warm_code, WARM_BITS);
static uint8_t warmth[COUNTERS];

static long warm_bit(const void *code)
{
    return (long)((uintptr_t)code / 2 % (WARM_BITS - 1));
}

static uint8_t *warmth_of(const TranslationBlock *tb)
{
    return &warmth[(uintptr_t)tb / CODE_GEN_ALIGN % (COUNTERS - 1)];
}

static bool is_cold(DisasContext *s)
{
    return s->cfg_ptr->warm_up && !is_capturing(s) && !is_recording(s) &&
           !test_bit(warm_bit(s->base.host_addr[0]), warm_code) &&
           !trace_event_get_state_backends(TRACE_RISCV_VECTOR_SLOW_PATH);
}

/* Leaves an instruction of a cold block to QEMU. */
static void skip_while_cold(DisasContext *s, const RvvInsn *insn)
{
    /* A helper takes about 10 ns, and as long again for each few elements. */
    bool has_elements = insn->kind != RVV_SCALAR_FLOAT &&
                        insn->kind != RVV_CONFIGURE && !s->vill;

    s->warming =
        MAX(s->warming,
            MIN(1 + (has_elements ? current_vlmax(s) / 4 : 0), MOST_WARMING));
    if (insn->kind == RVV_CONFIGURE) {
        /* Then the next block has vl in its key, and QEMU's code may be inline.
         */
        bool gives_constant =
            insn->op == RVV_VSETIVLI ||
            (insn->op == RVV_VSETVLI && insn->vs1.value == 0 &&
             (insn->vd.value != 0 || s->static_vl >= 0));

        set_static_vl(s, gives_constant ? 0 : -1);
    }
}

static void warm_up(TranslationBlock *tb, const void *code, uint64_t more)
{
    more += qatomic_read(warmth_of(tb));
    qatomic_set(warmth_of(tb), MIN(more, UINT8_MAX));
    if (more >= UINT8_MAX) {
        set_bit_atomic(warm_bit(code), warm_code);
        WITH_MMAP_LOCK_GUARD()
        {
            tb_phys_invalidate(tb, -1);
        }
    }
}

/* Has a block that was translated cold begin by counting. */
static void gen_warm_up(DisasContext *s)
{
    SIGNATURE(warm_up, void, 3, ISOLATED);
    TCGOp *first = QTAILQ_FIRST(&tcg_ctx->ops);

    /* A block from a device's memory is run once, and is in no table. */
    if (!s->warming || tb_page_addr0(s->base.tb) == -1) {
        return;
    }
    qatomic_set(warmth_of(s->base.tb), 0);
    tcg_ctx->emit_before_op = first;
    gen_call(&warm_up_signature, warm_up, NULL,
             (Argument[]){ in_constant((uintptr_t)s->base.tb),
                           in_constant((uintptr_t)s->base.host_addr[0]),
                           in_constant(s->warming) });
    tcg_ctx->emit_before_op = NULL;
}
