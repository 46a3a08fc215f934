/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Translates an instruction that computes into one call of its kernel. */

static Argument first_source(DisasContext *s, RvvOperand vs1, TCGv_i64 scratch)
{
    switch (vs1.shape) {
    case RVV_SHAPE_SIGNED:
    case RVV_SHAPE_UNSIGNED:
        return in_constant(vs1.value);
    case RVV_SHAPE_X:
        tcg_gen_ext_tl_i64(scratch, get_gpr(s, vs1.value, EXT_SIGN));
        return in_value(scratch);
    case RVV_SHAPE_F:
        do_nanbox(s, scratch, cpu_fpr[vs1.value]);
        return in_value(scratch);
    default:
        return in_vreg(s, vs1.value, 0);
    }
}

static unsigned constant_control(DisasContext *s, const RvvCall *call)
{
    return call->parameter << RVV_PARAMETER_SHIFT |
           (s->vma ? RVV_MASKED_OFF_ONES : 0);
}

static void gen_control(DisasContext *s, const RvvCall *call, TCGv_i64 control)
{
    if (call->protocol == RVV_PLAIN) {
        tcg_gen_movi_i64(control, constant_control(s, call));
    } else {
        tcg_gen_ld8u_i64(control, tcg_env,
                         call->protocol == RVV_MAY_STOP ? RVV_FLAGS_OFFSET
                                                        : BYTE_OFFSET(vxrm));
        tcg_gen_ori_i64(control, control, constant_control(s, call));
    }
}

static void describe_vector_kernel(DisasContext *s, const RvvInsn *insn,
                                   const RvvCall *call)
{
    RvvForm form = current_form(s, insn);
    LoopCall described = describe_call(LOOP_VECTOR_KERNEL, call->kernel, &form);

    described.control = constant_control(s, call);
    described.may_stop = call->protocol == RVV_MAY_STOP;
    if (call->protocol == RVV_MAY_SATURATE) {
        described.control |= assume_vxrm(s);
    } else if (described.may_stop && insn->is_float) {
        described.control |= assume_flags(s);
    }
    loop_capture_call(&described);
}

/* Returns what the kernel does, which the caller frees. */
static TCGv_i64 gen_vector_kernel(DisasContext *s, const RvvInsn *insn,
                                  const RvvCall *call)
{
    SIGNATURE(vector_kernel, i64, 6, ISOLATED);
    TCGv_i64 result = tcg_temp_ebb_new_i64();
    TCGv_i64 control = tcg_temp_ebb_new_i64();
    TCGv_i64 vl = read_vl(s);

    if (insn->vd.shape == RVV_SHAPE_WHOLE) {
        tcg_gen_movi_i64(vl, insn->registers * s->cfg_ptr->vlenb);
    }
    gen_control(s, call, control);
    gen_call(&vector_kernel_signature, call->kernel, result,
             (Argument[]){ in_vreg(s, insn->vd.value, 0),
                           in_vreg(s, insn->vs2.value, 0),
                           first_source(s, insn->vs1, result), in_value(vl),
                           insn->reads_v0 ? in_vreg(s, 0, 0) : in_constant(0),
                           in_value(control) });
    if (is_capturing(s)) {
        describe_vector_kernel(s, insn, call);
    }
    tcg_temp_free_i64(vl);
    tcg_temp_free_i64(control);
    return result;
}

static bool writes_vl_elements(const RvvInsn *insn)
{
    return (insn->vd.shape == RVV_SHAPE_SEW ||
            insn->vd.shape == RVV_SHAPE_WIDE) &&
           insn->op != RVV_VCOMPRESS;
}

static void gen_with_kernel(DisasContext *s, const RvvInsn *insn,
                            const RvvCall *call)
{
    RvvLayout layout = current_layout(s);
    RvvOperand vd = insn->vd;
    unsigned bits = 8 * rvv_element_bytes(insn, vd, &layout);
    unsigned bytes = rvv_group_bytes(insn, vd, &layout);
    TCGv_i64 result = gen_vector_kernel(s, insn, call);

    if (call->protocol == RVV_MAY_SATURATE) {
        TCGv_i64 vxsat = tcg_temp_ebb_new_i64();

        tcg_gen_ld8u_i64(vxsat, tcg_env, BYTE_OFFSET(vxsat));
        tcg_gen_or_i64(vxsat, vxsat, result);
        tcg_gen_st8_i64(vxsat, tcg_env, BYTE_OFFSET(vxsat));
        tcg_temp_free_i64(vxsat);
    } else if (vd.shape == RVV_SHAPE_X) {
        TCGv rd = dest_gpr(s, vd.value);

        tcg_gen_trunc_i64_tl(rd, result);
        gen_set_gpr(s, vd.value, rd);
    } else if (insn->op == RVV_VCOMPRESS && s->vta) {
        gen_fill_tail(s, vd.value, result, bits, bytes);
    }

    if (call->protocol == RVV_MAY_STOP) {
        gen_slow_path_from(s, insn, result, gen_new_label());
    } else {
        tcg_temp_free_i64(result);
    }

    if (vd.shape == RVV_SHAPE_MASK && s->cfg_vta_all_1s) {
        gen_fill_after_vl(s, vd.value, 1, bytes);
    } else if (writes_vl_elements(insn) && s->vta) {
        gen_fill_after_vl(s, vd.value, bits, bytes);
    } else if ((vd.shape == RVV_SHAPE_FIRST ||
                vd.shape == RVV_SHAPE_WIDE_FIRST) &&
               s->vta) {
        gen_fill_tail(s, vd.value, tcg_constant_i64(1), bits, bytes);
    }
}

/*
 * Emits the code that QEMU expands inline. None of those instructions rounds,
 * and frm is valid, so they need no rounding mode.
 */
static void gen_inline(DisasContext *s, const RvvInsn *insn, bool vl_eq_vlmax)
{
    bool known = s->vl_eq_vlmax;
    int frm = s->frm;

    s->vl_eq_vlmax = vl_eq_vlmax;
    s->frm = RISCV_FRM_DYN;
    if (insn->vd.shape == RVV_SHAPE_F) {
        mark_fs_dirty(s);
    }
    gen_stock_path(s, insn);
    s->vl_eq_vlmax = known;
    s->frm = frm;
}

static bool gen_fast_arithmetic(DisasContext *s, const RvvInsn *insn)
{
    RvvForm form = current_form(s, insn);
    bool may_be_full = s->static_vl < 0 && form.vlmax * form.sew_bytes >= 8;
    DisasContext full = *s;
    StockCode stock;
    RvvCall call;

    if (insn->is_float && form.frm > RISCV_FRM_RMM) {
        return false;
    }
    /* With vl at VLMAX, QEMU expands the simplest instructions inline. */
    full.vl_eq_vlmax |= may_be_full;
    full.frm = RISCV_FRM_DYN;
    stock = try_stock(full, insn);
    if (stock == STOCK_ILLEGAL) {
        return false;
    }
    call = rvv_call(&form);

    if (stock == STOCK_CALLS) {
        if (call.kernel) {
            gen_with_kernel(s, insn, &call);
        }
        return call.kernel;
    }
    /* A loop is made of kernels, and not of TCG's narrower vectors. */
    if (is_capturing(s) && call.kernel &&
        (writes_vl_elements(insn) || insn->vd.shape == RVV_SHAPE_WHOLE)) {
        gen_with_kernel(s, insn, &call);
    } else if (may_be_full && call.kernel && writes_vl_elements(insn)) {
        TCGLabel *partial = gen_new_label();
        TCGLabel *done = gen_new_label();

        tcg_gen_brcondi_i32(TCG_COND_NE, cpu_vl, (int)form.vlmax, partial);
        gen_inline(s, insn, true);
        tcg_gen_br(done);
        gen_set_label(partial);
        gen_with_kernel(s, insn, &call);
        gen_set_label(done);
    } else {
        gen_inline(s, insn, s->vl_eq_vlmax);
    }
    return true;
}
