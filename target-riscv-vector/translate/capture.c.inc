/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What translation tells the capture of a hot loop's block (loops/capture.h).
 */

#include "vector/loops/capture.h"
#include "vector/loops/loops.h"

static bool is_capturing(DisasContext *s)
{
    return s->base.tb->cs_base & R_EXT_TB_FLAGS_CAPTURE_MASK;
}

/* A call that is never made, and stands for one of a region's own ops. */
static void gen_mark(LoopOpcode opcode, int64_t first, int64_t second)
{
    SIGNATURE(mark, void, 2, ISOLATED);

    gen_call(&mark_signature, NULL, NULL,
             (Argument[]){ in_constant(first), in_constant(second) });
    loop_capture_mark(opcode, first, second);
}

static void gen_abandon(void)
{
    gen_mark(LOOP_ABANDON, 0, 0);
}

static void gen_abandon_if(TCGCond condition, TCGv_i64 value, int64_t constant)
{
    TCGLabel *fine = gen_new_label();

    tcg_gen_brcondi_i64(tcg_invert_cond(condition), value, constant, fine);
    gen_abandon();
    gen_set_label(fine);
}

/* This instruction cannot be part of a loop. */
static void refuse_in_loop(DisasContext *s)
{
    loop_capture->refused = s->base.num_insns - 1;
}

/* The code depends on vtype or vl. */
static void note_vector_state(DisasContext *s)
{
    s->has_vector_insn = true;
    if (is_capturing(s)) {
        loop_capture->assumes->vtype |= loop_capture->state.is_inherited;
    }
}

/* Sticky flags only grow, so a loop may count on those that are set now. */
static unsigned assume_flags(DisasContext *s)
{
    loop_capture->assumes->has_float = true;
    loop_capture->assumes->flags =
        get_float_exception_flags(&cpu_env(s->cs)->fp_status) & RVV_ALL_FLAGS;
    return loop_capture->assumes->flags;
}

static unsigned assume_vxrm(DisasContext *s)
{
    loop_capture->assumes->has_vxrm = true;
    loop_capture->assumes->vxrm = cpu_env(s->cs)->vxrm;
    return loop_capture->assumes->vxrm;
}

/* The call that was just emitted, as a kernel of this instruction. */
static LoopCall describe_call(LoopCallee callee, const void *function,
                              const RvvForm *form)
{
    RvvLayout layout = { form->vlenb, form->sew_bytes, form->vlmax };

    return (LoopCall){ .callee = callee,
                       .function = function,
                       .reads = rvv_reads(&form->insn, &layout).v,
                       .writes = rvv_writes(&form->insn, &layout).v,
                       .form = *form };
}
