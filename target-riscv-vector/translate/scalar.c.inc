/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Translates scalar floating-point arithmetic into one call of its kernel. */

static bool gen_fast_scalar_float(DisasContext *s, const RvvInsn *insn)
{
    SIGNATURE(scalar_kernel, i64, 4, ISOLATED);
    RvvScalarKernel *kernel = rvv_scalar_kernel(insn);
    unsigned rm = insn->rm == RISCV_FRM_DYN ? current_frm(s) : insn->rm;
    TCGLabel *refused;
    TCGLabel *done;
    TCGv_i64 first;
    TCGv_i64 value;

    if (!kernel || s->mstatus_fs != EXT_STATUS_DIRTY || s->cfg_ptr->ext_zfinx ||
        rm != RISCV_FRM_RNE || try_stock(*s, insn) == STOCK_ILLEGAL) {
        return false;
    }
    refused = gen_new_label();
    done = gen_new_label();
    first = tcg_temp_ebb_new_i64();
    value = tcg_temp_ebb_new_i64();

    if (insn->vs1.shape == RVV_SHAPE_X) {
        tcg_gen_ext_tl_i64(first, get_gpr(s, insn->vs1.value, EXT_SIGN));
    } else {
        tcg_gen_mov_i64(first, cpu_fpr[insn->vs1.value]);
    }
    tcg_gen_ld8u_i64(value, tcg_env, RVV_FLAGS_OFFSET);
    gen_call(&scalar_kernel_signature, kernel, value,
             (Argument[]){ in_value(first), in_value(cpu_fpr[insn->vs2.value]),
                           in_value(cpu_fpr[insn->rs3.value]),
                           in_value(value) });
    tcg_gen_brcondi_i64(TCG_COND_EQ, value, RVV_REFUSED, refused);
    tcg_gen_mov_i64(cpu_fpr[insn->vd.value], value);
    tcg_temp_free_i64(value);
    tcg_temp_free_i64(first);
    tcg_gen_br(done);
    gen_set_label(refused);
    gen_slow_path(s, insn);
    gen_set_label(done);
    return true;
}
