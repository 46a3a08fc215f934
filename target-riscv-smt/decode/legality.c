/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When a decoded instruction is illegal (docs/instructions.md). */

#include "qemu/osdep.h"
#include "qemu/range.h"
#include "exec/memop.h"
#include "smt/decode/insn.h"

bool smt_needs_xsmtvdotii(const SmtInsn *insn)
{
    return insn->op != SMT_DOT || insn->int4;
}

static bool vd_overlaps(const SmtInsn *insn, unsigned first, unsigned count)
{
    bool single = insn->op == SMT_SCALED || insn->op >= SMT_NARROW;

    return ranges_overlap(insn->vd, single ? 1 : 2, first, count);
}

SmtVerdict smt_check(const SmtInsn *insn, const SmtState *state)
{
    bool vs1_is_pair = insn->slide || insn->op == SMT_SPARSE;

    if (!state->cfg->ext_xsmtvdotii &&
        (!state->cfg->ext_xsmtvdot || smt_needs_xsmtvdotii(insn))) {
        return SMT_CORE_LACKS_IT;
    }
    if (!state->vs_on) {
        return SMT_VS_OFF;
    }
    if (!state->fs_on && smt_is_float(insn)) {
        return SMT_FS_OFF;
    }
    if (!state->vstart_zero) {
        return SMT_VSTART_NOT_ZERO;
    }
    if (state->vill && state->cfg->smt_needs_vtype) {
        return SMT_VILL_SET;
    }
    if (state->lmul != 0) {
        return SMT_LMUL_NOT_1;
    }
    if (vd_overlaps(insn, insn->vs1, vs1_is_pair ? 2 : 1)) {
        return SMT_OVERLAPS_VS1;
    }
    if (vd_overlaps(insn, insn->vs2, 1)) {
        return SMT_OVERLAPS_VS2;
    }
    if (smt_has_aux(insn) && vd_overlaps(insn, insn->aux, 1)) {
        return SMT_OVERLAPS_AUX;
    }
    if ((insn->op == SMT_NARROW || insn->op == SMT_NARROW_SAT) &&
        state->sew == MO_64) {
        return SMT_SEW_TOO_WIDE;
    }
    return SMT_LEGAL;
}
