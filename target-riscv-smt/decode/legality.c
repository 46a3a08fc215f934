/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When a decoded instruction is illegal (docs/instructions.md). */

#include "qemu/osdep.h"
#include "exec/memop.h"
#include "smt/decode/insn.h"
#include "target/riscv/cpu_cfg.h"

static bool vd_overlaps(const SmtInsn *insn, SmtRole source)
{
    return smt_writes(insn) & smt_registers(insn, source);
}

SmtVerdict smt_check(const SmtInsn *insn, const SmtState *state)
{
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
    if (vd_overlaps(insn, SMT_VS1)) {
        return SMT_OVERLAPS_VS1;
    }
    if (vd_overlaps(insn, SMT_VS2)) {
        return SMT_OVERLAPS_VS2;
    }
    if (vd_overlaps(insn, SMT_AUX)) {
        return SMT_OVERLAPS_AUX;
    }
    if (insn->has_wide_sources && state->sew == MO_64) {
        return SMT_SEW_TOO_WIDE;
    }
    return SMT_LEGAL;
}
