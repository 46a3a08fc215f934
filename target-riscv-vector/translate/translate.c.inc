/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our part of QEMU's translate.c, whose static functions it builds on. */

#include "vector/cpu/layout.h"
#include "vector/kernels/kernels.h"
#include "vector/translate/block_flags.h"

/* clang-format off */
#include "vector/translate/call.c.inc"
#include "vector/translate/capture.c.inc"
#include "vector/translate/state.c.inc"
#include "vector/translate/stock.c.inc"
#include "vector/translate/configure.c.inc"
#include "vector/translate/arithmetic.c.inc"
#include "vector/translate/memory.c.inc"
#include "vector/translate/loop_memory.c.inc"
#include "vector/translate/scalar.c.inc"
#include "vector/translate/loops.c.inc"
#include "vector/translate/warm_up.c.inc"
/* clang-format on */

static bool has_fast_vector_p(const RISCVCPUConfig *cfg)
{
    return cfg->fast_vector;
}

/* QEMU resumes instructions, and marks the state dirty for the first time. */
static bool is_under_way(DisasContext *s)
{
    return s->cfg_ptr->ext_zve32x && s->vstart_eq_zero &&
           s->mstatus_vs == EXT_STATUS_DIRTY;
}

static bool gen_fast(DisasContext *s, const RvvInsn *insn)
{
    switch (insn->kind) {
    case RVV_SCALAR_FLOAT:
        return gen_fast_scalar_float(s, insn);
    case RVV_CONFIGURE:
        return s->cfg_ptr->ext_zve32x && s->mstatus_vs != EXT_STATUS_DISABLED &&
               gen_fast_vsetvl(s, insn);
    case RVV_LOAD:
    case RVV_STORE:
        note_vector_state(s);
        return is_under_way(s) && gen_fast_access(s, insn);
    default:
        note_vector_state(s);
        return is_under_way(s) && gen_fast_arithmetic(s, insn);
    }
}

/* Returns false to leave the instruction to QEMU's own decoder. */
static bool decode_fast_vector(DisasContext *s, uint32_t word)
{
    RvvInsn insn;

    if (!rvv_decode(word, &insn)) {
        return is_under_way(s) &&
               (gen_fast_csr_read(s, word) || gen_fast_set_vxrm(s, word));
    }
    /*
     * QEMU's helpers make FS dirty only if they raise a flag. The block would
     * be chained to one for that case, which never marks its own writes.
     */
    if (insn.is_float && insn.kind != RVV_SCALAR_FLOAT &&
        s->mstatus_fs != EXT_STATUS_DISABLED) {
        mark_fs_dirty(s);
    }
    if (s->is_cold) {
        skip_while_cold(s, &insn);
        return false;
    }
    if (gen_fast(s, &insn)) {
        return true;
    }
    gen_trace_slow_path(s, &insn);
    return false;
}

static void rvv_before_block(DisasContext *s)
{
    s->has_vector_insn = false;
    s->warming = 0;
    s->is_cold = is_cold(s);
    loops_before_block(s);
}

static void rvv_after_block(DisasContext *s)
{
    gen_warm_up(s);
    loops_after_block(s);
}
