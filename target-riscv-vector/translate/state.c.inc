/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The vector state as translation knows it, and agnostic tails. */

static unsigned current_frm(DisasContext *s)
{
    return FIELD_EX64(s->base.tb->cs_base, EXT_TB_FLAGS, FRM);
}

static int static_vl_from_flags(uint64_t ext_flags)
{
    return (int)FIELD_EX64(ext_flags, EXT_TB_FLAGS, STATIC_VL) - 1;
}

static int current_vlmax(DisasContext *s)
{
    return (int)vext_get_vlmax(s->cfg_ptr->vlenb, s->sew, s->lmul);
}

static RvvLayout current_layout(DisasContext *s)
{
    return (RvvLayout){ .vlenb = s->cfg_ptr->vlenb,
                        .sew_bytes = 1U << s->sew,
                        .vlmax = current_vlmax(s) };
}

static RvvForm current_form(DisasContext *s, const RvvInsn *insn)
{
    return (RvvForm){ .insn = *insn,
                      .vlenb = s->cfg_ptr->vlenb,
                      .vlmax = current_vlmax(s),
                      .sew_bytes = 1 << s->sew,
                      .altfmt = s->altfmt,
                      .frm = current_frm(s) };
}

/* The caller frees it. */
static TCGv_i64 read_vl(DisasContext *s)
{
    TCGv_i64 vl = tcg_temp_ebb_new_i64();

    if (s->static_vl >= 0) {
        tcg_gen_movi_i64(vl, s->static_vl);
    } else {
        tcg_gen_extu_i32_i64(vl, cpu_vl);
    }
    return vl;
}

/* Unless vl is 0, sets to ones all but `count` elements of `bytes` at `reg`. */
static void gen_fill_tail(DisasContext *s, int reg, TCGv_i64 count,
                          unsigned element_bits, unsigned bytes)
{
    SIGNATURE(fill_tail, void, 4, ISOLATED);
    TCGv_i64 vl = read_vl(s);
    TCGv_i64 first = tcg_temp_ebb_new_i64();

    tcg_gen_muli_i64(first, count, element_bits);
    gen_call(&fill_tail_signature, rvv_fill_tail, NULL,
             (Argument[]){ in_vreg(s, reg, 0), in_value(vl), in_value(first),
                           in_constant(bytes * 8UL) });
    if (is_capturing(s)) {
        loop_capture_call(&(LoopCall){
            .function = rvv_fill_tail,
            .writes = MAKE_64BIT_MASK(reg, bytes / s->cfg_ptr->vlenb) });
    }
    tcg_temp_free_i64(first);
    tcg_temp_free_i64(vl);
}

/* The same for the elements from vl on. */
static void gen_fill_after_vl(DisasContext *s, int reg, unsigned element_bits,
                              unsigned bytes)
{
    if (s->static_vl < 0 || s->static_vl * element_bits < bytes * 8) {
        TCGv_i64 vl = read_vl(s);

        gen_fill_tail(s, reg, vl, element_bits, bytes);
        tcg_temp_free_i64(vl);
    }
}
