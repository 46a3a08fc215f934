/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Translates scalar floating-point arithmetic into one call of its kernel. */

static bool gen_fast_scalar_float(DisasContext *s, uint32_t word)
{
    enum { FROM_INTEGER = 0x1a };
    RvvScalarKernel *kernel = rvv_scalar_kernel(word);
    unsigned rm = extract32(word, 12, 3);
    int rs1 = (int)extract32(word, 15, 5);
    TCGLabel *refused;
    TCGLabel *done;
    TCGv_i64 first;
    TCGv_i64 value;

    if (!kernel || s->mstatus_fs != EXT_STATUS_DIRTY || s->cfg_ptr->ext_zfinx ||
        (rm == RISCV_FRM_DYN ? current_frm(s) : rm) != RISCV_FRM_RNE ||
        try_stock(*s, word) == STOCK_ILLEGAL) {
        return false;
    }
    refused = gen_new_label();
    done = gen_new_label();
    first = tcg_temp_ebb_new_i64();
    value = tcg_temp_ebb_new_i64();

    if (extract32(word, 0, 7) == OPCODE_OP_FP &&
        extract32(word, 27, 5) == FROM_INTEGER) {
        tcg_gen_ext_tl_i64(first, get_gpr(s, rs1, EXT_SIGN));
    } else {
        tcg_gen_mov_i64(first, cpu_fpr[rs1]);
    }
    tcg_gen_ld8u_i64(value, tcg_env, offsetof(CPURISCVState, fp_status));
    gen_kernel_call(kernel, value,
                    (Argument[]){ in_value(first),
                                  in_value(cpu_fpr[extract32(word, 20, 5)]),
                                  in_value(cpu_fpr[extract32(word, 27, 5)]),
                                  in_value(value) },
                    4);
    tcg_gen_brcondi_i64(TCG_COND_EQ, value, RVV_REFUSED, refused);
    tcg_gen_mov_i64(cpu_fpr[extract32(word, 7, 5)], value);
    tcg_temp_free_i64(value);
    tcg_temp_free_i64(first);
    tcg_gen_br(done);
    gen_set_label(refused);
    gen_stock_aside(s, word);
    gen_set_label(done);
    return true;
}
