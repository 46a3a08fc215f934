/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * vsetvli and vsetivli with no helper and no end of the block, and the same for
 * reading vl and vlenb and setting vxrm. The new vtype is a constant, so
 * translation goes on under it.
 */

static void gen_store_byte(int value, size_t env_offset)
{
    tcg_gen_st8_i32(tcg_constant_i32(value), tcg_env, (intptr_t)env_offset);
}

/* -1 means that vl is known only at run time. */
static void set_static_vl(DisasContext *s, int vl)
{
    if ((vl >= 0) != (s->static_vl >= 0)) {
        gen_store_byte(vl >= 0, BYTE_OFFSET(vl_is_static));
    }
    s->static_vl = vl;
    s->vl_eq_vlmax = vl == current_vlmax(s) && vl << s->sew >= 8;
}

static int8_t lmul_of(uint32_t vtype)
{
    return (int8_t)sextract32(FIELD_EX32(vtype, VTYPE, VLMUL), 0, 3);
}

static void set_vtype(DisasContext *s, uint32_t vtype)
{
    tcg_gen_st_i64(tcg_constant_i64(vtype), tcg_env,
                   offsetof(CPURISCVState, vtype));
    if (s->vill) {
        gen_store_byte(false, BYTE_OFFSET(vill));
    }
    if (!s->vstart_eq_zero) {
        tcg_gen_movi_i32(cpu_vstart, 0);
    }
    if (is_capturing(s)) {
        loop_capture->state = (VectorState){ vtype };
    }
    s->vill = false;
    s->sew = FIELD_EX32(vtype, VTYPE, VSEW);
    s->lmul = lmul_of(vtype);
    s->vta = FIELD_EX32(vtype, VTYPE, VTA) && s->cfg_ptr->rvv_ta_all_1s;
    s->vma = FIELD_EX32(vtype, VTYPE, VMA) && s->cfg_ptr->rvv_ma_all_1s;
    s->altfmt = FIELD_EX32(vtype, VTYPE, ALTFMT);
    finalize_rvv_inst(s);
}

/* TCG's optimiser folds this when `avl` is a constant. */
static void gen_set_vl(DisasContext *s, int rd, TCGv avl)
{
    TCGv vlmax = tcg_constant_tl(current_vlmax(s));
    TCGv vl = tcg_temp_new();

    if (s->cfg_ptr->rvv_vl_half_avl) {
        tcg_gen_umin_tl(vl, avl, tcg_constant_tl(2L * current_vlmax(s)));
        tcg_gen_addi_tl(vl, vl, 1);
        tcg_gen_shri_tl(vl, vl, 1);
        tcg_gen_movcond_tl(TCG_COND_LEU, vl, avl, vlmax, avl, vl);
    } else {
        tcg_gen_umin_tl(vl, avl, vlmax);
    }
    tcg_gen_trunc_tl_i32(cpu_vl, vl);
    gen_set_gpr(s, rd, vl);
}

/* vsetvl with the vtype that is already set changes only vl. */
static bool gen_vsetvl_same_vtype(DisasContext *s, const RvvInsn *insn)
{
    int rd = insn->vd.value;
    int rs1 = insn->vs1.value;
    TCGLabel *same = gen_new_label();
    TCGv vtype = tcg_temp_new();

    set_static_vl(s, -1);
    if (s->vill || !s->vstart_eq_zero || get_xl(s) != MXL_RV64 ||
        s->mstatus_vs != EXT_STATUS_DIRTY) {
        return false;
    }
    tcg_gen_ld_tl(vtype, tcg_env, offsetof(CPURISCVState, vtype));
    tcg_gen_brcond_tl(TCG_COND_EQ, vtype, get_gpr(s, insn->vs2.value, EXT_NONE),
                      same);
    gen_slow_path(s, insn);
    gen_set_label(same);
    if (rd || rs1) {
        gen_set_vl(s, rd,
                   rs1 ? get_gpr(s, rs1, EXT_NONE)
                       : tcg_constant_tl(current_vlmax(s)));
    }
    return true;
}

static bool gen_fast_vsetvl(DisasContext *s, const RvvInsn *insn)
{
    int rd = insn->vd.value;
    int rs1 = insn->vs1.value;
    bool immediate = insn->op == RVV_VSETIVLI;
    bool keeps_vl = !immediate && rd == 0 && rs1 == 0;
    uint32_t vtype = insn->vtype;
    int vlmax = (int)vext_get_vlmax(
        s->cfg_ptr->vlenb, FIELD_EX32(vtype, VTYPE, VSEW), lmul_of(vtype));

    if (insn->op == RVV_VSETVL || keeps_vl) {
        note_vector_state(s);
    }
    if (insn->op == RVV_VSETVL) {
        return try_stock(*s, insn) != STOCK_ILLEGAL &&
               gen_vsetvl_same_vtype(s, insn);
    }
    /* Whatever may set vill is left to QEMU's helper. */
    if (!riscv_vtype_is_legal(cpu_env(s->cs), vtype) ||
        (keeps_vl && (s->vill || vlmax != current_vlmax(s)))) {
        set_static_vl(s, -1);
        return false;
    }

    set_vtype(s, vtype);
    if (keeps_vl) {
        set_static_vl(s, s->static_vl);
    } else if (immediate) {
        gen_set_vl(s, rd, tcg_constant_tl(rs1));
        set_static_vl(s, s->cfg_ptr->rvv_vl_half_avl && rs1 > vlmax
                             ? -1
                             : MIN(rs1, vlmax));
    } else if (rs1 == 0) {
        gen_set_vl(s, rd, tcg_constant_tl(vlmax));
        set_static_vl(s, vlmax);
    } else {
        gen_set_vl(s, rd, get_gpr(s, rs1, EXT_ZERO));
        set_static_vl(s, -1);
    }
    return true;
}

static bool gen_fast_csr_read(DisasContext *s, uint32_t word)
{
    /* csrr is csrrs from x0. */
    enum { CSRR_MASK = 0xff07f, CSRR = 0x02073 };
    unsigned csr = extract32(word, 20, 12);
    TCGv value;

    if ((word & CSRR_MASK) != CSRR || !s->cfg_ptr->ext_zicsr ||
        (csr != CSR_VL && csr != CSR_VLENB)) {
        return false;
    }
    if (csr == CSR_VL) {
        note_vector_state(s);
    }
    value = tcg_temp_new();
    tcg_gen_extu_i32_tl(
        value, csr == CSR_VL ? cpu_vl : tcg_constant_i32(s->cfg_ptr->vlenb));
    gen_set_gpr(s, (int)extract32(word, 7, 5), value);
    return true;
}

static bool gen_fast_set_vxrm(DisasContext *s, uint32_t word)
{
    /* csrwi is csrrwi to x0. */
    enum { CSRWI_MASK = ~0xf8000, CSRWI_VXRM = CSR_VXRM << 20 | 0x5073 };
    unsigned vxrm = extract32(word, 15, 2);

    if ((word & CSRWI_MASK) != CSRWI_VXRM || !s->cfg_ptr->ext_zicsr) {
        return false;
    }
    if (!is_capturing(s)) {
        gen_store_byte((int)vxrm, BYTE_OFFSET(vxrm));
    } else if (assume_vxrm(s) != vxrm) {
        refuse_in_loop(s);
    }
    return true;
}
