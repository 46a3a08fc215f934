/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Translates scalar floating-point arithmetic into one call of its kernel. */

static TCGv_i64 scalar_source(DisasContext *s, RvvOperand operand)
{
    TCGv_i64 value;

    if (operand.shape != RVV_SHAPE_X) {
        return operand.shape == RVV_SHAPE_F ? cpu_fpr[operand.value]
                                            : tcg_constant_i64(0);
    }
    value = tcg_temp_new_i64();
    tcg_gen_ext_tl_i64(value, get_gpr(s, operand.value, EXT_SIGN));
    return value;
}

static void gen_scalar_kernel(DisasContext *s, const RvvInsn *insn,
                              RvvScalarKernel *kernel, unsigned mode,
                              TCGv_i64 result)
{
    SIGNATURE(scalar_kernel, i64, 4, ISOLATED);
    TCGv_i64 control = tcg_temp_ebb_new_i64();

    tcg_gen_ld8u_i64(control, tcg_env, RVV_FLAGS_OFFSET);
    tcg_gen_ori_i64(control, control, mode << RVV_PARAMETER_SHIFT);
    gen_call(&scalar_kernel_signature, kernel, result,
             (Argument[]){ in_value(scalar_source(s, insn->vs1)),
                           in_value(scalar_source(s, insn->vs2)),
                           in_value(scalar_source(s, insn->rs3)),
                           in_value(control) });
    tcg_temp_free_i64(control);
    if (is_capturing(s)) {
        loop_capture_call(&(LoopCall){
            .callee = LOOP_SCALAR_KERNEL,
            .function = kernel,
            .form = { .insn = *insn, .frm = mode },
            .control = assume_flags(s) | mode << RVV_PARAMETER_SHIFT });
    }
}

static void gen_set_scalar(DisasContext *s, RvvOperand rd, TCGv_i64 value)
{
    if (rd.shape == RVV_SHAPE_F) {
        tcg_gen_mov_i64(cpu_fpr[rd.value], value);
    } else {
        TCGv narrow = dest_gpr(s, rd.value);

        tcg_gen_trunc_i64_tl(narrow, value);
        gen_set_gpr(s, rd.value, narrow);
    }
}

static bool gen_fast_scalar_float(DisasContext *s, const RvvInsn *insn)
{
    unsigned mode = insn->rm == RISCV_FRM_DYN ? current_frm(s) : insn->rm;
    RvvScalarKernel *kernel = rvv_scalar_kernel(insn, mode);
    TCGLabel *refused;
    TCGLabel *done;
    TCGv_i64 value;

    if (!kernel || s->mstatus_fs != EXT_STATUS_DIRTY || s->cfg_ptr->ext_zfinx ||
        mode > RISCV_FRM_RMM || try_stock(*s, insn) == STOCK_ILLEGAL) {
        return false;
    }
    /* In a loop, a kernel that refuses does not return. */
    if (is_capturing(s) && insn->vd.shape == RVV_SHAPE_F) {
        gen_scalar_kernel(s, insn, kernel, mode, cpu_fpr[insn->vd.value]);
        return true;
    }
    refused = gen_new_label();
    done = gen_new_label();
    value = tcg_temp_ebb_new_i64();

    gen_scalar_kernel(s, insn, kernel, mode, value);
    if (!is_capturing(s)) {
        tcg_gen_brcondi_i64(TCG_COND_EQ, value, RVV_REFUSED, refused);
    }
    gen_set_scalar(s, insn->vd, value);
    tcg_temp_free_i64(value);
    tcg_gen_br(done);
    gen_set_label(refused);
    gen_slow_path(s, insn);
    gen_set_label(done);
    return true;
}
