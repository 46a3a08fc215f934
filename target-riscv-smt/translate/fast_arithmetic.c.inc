/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Translates an OP-V instruction into one call of its kernel. */

#include "fpu/softfloat-types.h"

/* The kernels read softfloat's flags from the start of float_status. */
QEMU_BUILD_BUG_ON(RVV_INVALID != (int)float_flag_invalid ||
                  RVV_DIVIDE_BY_ZERO != (int)float_flag_divbyzero ||
                  RVV_OVERFLOW != (int)float_flag_overflow ||
                  RVV_UNDERFLOW != (int)float_flag_underflow ||
                  RVV_INEXACT != (int)float_flag_inexact);
QEMU_BUILD_BUG_ON(offsetof(CPURISCVState, vreg) < RVV_MARGIN ||
                  sizeof(CPURISCVState) <
                      endof(CPURISCVState, vreg) + RVV_MARGIN);

static Argument first_source(DisasContext *s, const RvvForm *form,
                             const RvvCall *call, TCGv_i64 scratch)
{
    switch (form->category) {
    case RVV_IVI:
        return in_constant(call->unsigned_immediate
                               ? form->vs1
                               : (uint64_t)sextract64(form->vs1, 0, 5));
    case RVV_IVX:
    case RVV_MVX:
        tcg_gen_ext_tl_i64(scratch, get_gpr(s, (int)form->vs1, EXT_SIGN));
        return in_value(scratch);
    case RVV_FVF:
        do_nanbox(s, scratch, cpu_fpr[form->vs1]);
        return in_value(scratch);
    default:
        return in_vreg(s, form->vs1, 0);
    }
}

static void gen_control(DisasContext *s, const RvvCall *call, TCGv_i64 control)
{
    if (call->protocol == RVV_PLAIN) {
        tcg_gen_movi_i64(control, 0);
    } else {
        tcg_gen_ld8u_i64(control, tcg_env,
                         call->protocol == RVV_MAY_STOP
                             ? offsetof(CPURISCVState, fp_status)
                             : offsetof(CPURISCVState, vxrm));
    }
    tcg_gen_ori_i64(control, control,
                    call->parameter << RVV_PARAMETER_SHIFT |
                        (s->vma ? RVV_MASKED_OFF_ONES : 0));
}

/* Returns what the kernel does, which the caller frees. */
static TCGv_i64 gen_vector_kernel(DisasContext *s, uint32_t word,
                                  const RvvForm *form, const RvvCall *call)
{
    TCGv_i64 result = tcg_temp_ebb_new_i64();
    TCGv_i64 control = tcg_temp_ebb_new_i64();
    TCGv_i64 vl = read_vl(s);

    if (call->result == RVV_TO_REGISTERS) {
        tcg_gen_movi_i64(vl, (form->vs1 + 1L) * form->vlenb);
    }
    gen_control(s, call, control);
    gen_kernel_call(
        call->kernel, result,
        (Argument[]){ in_vreg(s, extract32(word, 7, 5), 0),
                      in_vreg(s, extract32(word, 20, 5), 0),
                      first_source(s, form, call, result), in_value(vl),
                      form->masked ? in_vreg(s, 0, 0) : in_constant(0),
                      in_value(control) },
        6);
    tcg_temp_free_i64(vl);
    tcg_temp_free_i64(control);
    return result;
}

static void gen_agnostic_tail(DisasContext *s, unsigned vd, const RvvCall *call)
{
    unsigned bits = call->element_bytes * 8;

    if (call->result == RVV_TO_MASK && s->cfg_vta_all_1s) {
        gen_fill_after_vl(s, vd, 1, s->cfg_ptr->vlenb);
    } else if (call->result == RVV_TO_ELEMENTS && s->vta) {
        gen_fill_after_vl(s, vd, bits, group_bytes(s, call->element_bytes));
    } else if (call->result == RVV_TO_FIRST_ELEMENT && s->vta) {
        gen_fill_tail(s, vd, tcg_constant_i64(1), bits, s->cfg_ptr->vlenb);
    }
}

static void gen_with_kernel(DisasContext *s, uint32_t word, const RvvForm *form,
                            const RvvCall *call)
{
    unsigned vd = extract32(word, 7, 5);
    TCGv_i64 result = gen_vector_kernel(s, word, form, call);

    if (call->protocol == RVV_FIXED_POINT) {
        TCGv_i64 vxsat = tcg_temp_ebb_new_i64();

        tcg_gen_ld8u_i64(vxsat, tcg_env, offsetof(CPURISCVState, vxsat));
        tcg_gen_or_i64(vxsat, vxsat, result);
        tcg_gen_st8_i64(vxsat, tcg_env, offsetof(CPURISCVState, vxsat));
        tcg_temp_free_i64(vxsat);
    } else if (call->result == RVV_TO_SCALAR) {
        TCGv rd = dest_gpr(s, (int)vd);

        tcg_gen_trunc_i64_tl(rd, result);
        gen_set_gpr(s, (int)vd, rd);
    } else if (call->result == RVV_TO_SOME_ELEMENTS && s->vta) {
        gen_fill_tail(s, vd, result, call->element_bytes * 8,
                      group_bytes(s, call->element_bytes));
    }

    if (call->protocol == RVV_MAY_STOP) {
        gen_stock_from(s, word, result, true, gen_new_label());
    } else {
        tcg_temp_free_i64(result);
    }
    gen_agnostic_tail(s, vd, call);
}

static bool gen_fast_arithmetic(DisasContext *s, uint32_t word)
{
    RvvForm form = {
        .category = extract32(word, 12, 3),
        .funct6 = extract32(word, 26, 6),
        .vs1 = extract32(word, 15, 5),
        .masked = !extract32(word, 25, 1),
        .vlenb = s->cfg_ptr->vlenb,
        .vlmax = current_vlmax(s),
        .sew_bytes = 1 << s->sew,
        .altfmt = s->altfmt,
        .frm = current_frm(s),
    };
    bool is_float = form.category == RVV_FVV || form.category == RVV_FVF;
    bool may_be_full = s->static_vl < 0 && form.vlmax * form.sew_bytes >= 8;
    DisasContext full = *s;
    StockCode stock;
    RvvCall call;

    if (s->vill || (is_float && form.frm > RISCV_FRM_RMM)) {
        return false;
    }
    /* With vl at VLMAX, QEMU expands the simplest instructions inline. */
    full.vl_eq_vlmax |= may_be_full;
    /* None of those rounds, and frm is valid, so they need no rounding mode. */
    full.frm = RISCV_FRM_DYN;
    stock = try_stock(full, word);
    if (stock == STOCK_ILLEGAL) {
        return false;
    }
    call = rvv_call(&form);

    if (stock == STOCK_CALLS) {
        if (call.kernel) {
            gen_with_kernel(s, word, &form, &call);
        }
        return call.kernel;
    }
    if (may_be_full && call.kernel && call.result == RVV_TO_ELEMENTS) {
        TCGLabel *partial = gen_new_label();
        TCGLabel *done = gen_new_label();

        tcg_gen_brcondi_i32(TCG_COND_NE, cpu_vl, (int)form.vlmax, partial);
        decode_insn32(&full, word);
        tcg_gen_br(done);
        gen_set_label(partial);
        gen_with_kernel(s, word, &form, &call);
        gen_set_label(done);
        return true;
    }
    full.vl_eq_vlmax = s->vl_eq_vlmax;
    decode_insn32(&full, word);
    s->mstatus_fs = full.mstatus_fs;
    return true;
}
