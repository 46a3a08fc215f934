/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What hot loops add to a block. An ordinary one counts its backward jumps, and
 * may begin by entering a compiled loop. A recording one reports that it ran,
 * and a captured one becomes part of a region.
 */

/* In the fuel of loops/internal.h, of which a scalar instruction takes 1. */
enum { MOST_JUMP_FUEL = 256, VECTOR_FUEL_FACTOR = 6 };

static bool is_recording(DisasContext *s)
{
    return s->base.tb->cs_base & R_EXT_TB_FLAGS_RECORDING_MASK;
}

/* Not where a debugger, a log or icount has asked for blocks of some form. */
static bool may_have_loops(DisasContext *s)
{
    /* To wait for each of a kernel's loops would add minutes to a boot. */
    if (s->cfg_ptr->hot_loops == HOT_LOOPS_EAGER &&
        (int64_t)s->base.pc_first < 0) {
        return false;
    }
    return s->cfg_ptr->hot_loops != HOT_LOOPS_OFF && get_xl(s) == MXL_RV64 &&
           !s->itrigger && tb_page_addr0(s->base.tb) != -1 &&
           !(tb_cflags(s->base.tb) &
             ~(CF_PARALLEL | CF_PCREL | CF_CLUSTER_MASK));
}

static void gen_enter_loop(DisasContext *s, LoopHead *head)
{
    SIGNATURE(hot_loops_enter, i64, 3, 0);
    TCGLabel *body = gen_new_label();
    TCGv_i64 ran = tcg_temp_new_i64();

    gen_update_pc(s, 0);
    gen_call(&hot_loops_enter_signature, hot_loops_enter, ran,
             (Argument[]){ in_env(0), in_constant((uintptr_t)head),
                           in_constant((uintptr_t)s->base.tb) });
    tcg_gen_brcondi_i64(TCG_COND_EQ, ran, 0, body);
    tcg_gen_lookup_and_goto_ptr();
    gen_set_label(body);
}

static void loops_before_block(DisasContext *s)
{
    SIGNATURE(hot_loops_record, void, 3, MAY_FAULT);
    LoopHead *head;

    if (is_capturing(s)) {
        loop_capture->state = loop_capture->start;
        loop_capture->refused = -1;
        loop_capture->chose_vl = loop_capture->stored = false;
        loop_capture->kernels = 0;
        g_array_set_size(loop_capture->ops, 0);
        g_hash_table_remove_all(loop_capture->marks);
    } else if (!may_have_loops(s)) {
        return;
    } else if (is_recording(s)) {
        gen_call(&hot_loops_record_signature, hot_loops_record, NULL,
                 (Argument[]){ in_env(0), in_pc(s),
                               in_constant((uintptr_t)s->base.tb) });
    } else if ((head = hot_loops_head_to_enter(s->base.host_addr[0]))) {
        gen_enter_loop(s, head);
    }
}

static void gen_burn_fuel(DisasContext *s, target_long diff)
{
    SIGNATURE(hot_loops_sample, void, 2, MAY_FAULT);
    /* The distance stands for the loop's length. */
    int burnt = (int)MIN(2 - diff / 3, MOST_JUMP_FUEL) *
                (s->has_vector_insn ? VECTOR_FUEL_FACTOR : 1);
    TCGLabel *enough = gen_new_label();
    TCGv_i32 fuel = tcg_temp_new_i32();

    tcg_gen_ld_i32(fuel, tcg_env, offsetof(CPURISCVState, loops.fuel));
    tcg_gen_subi_i32(fuel, fuel, burnt);
    tcg_gen_st_i32(fuel, tcg_env, offsetof(CPURISCVState, loops.fuel));
    tcg_gen_brcondi_i32(TCG_COND_GE, fuel, 0, enough);
    gen_call(&hot_loops_sample_signature, hot_loops_sample, NULL,
             (Argument[]){ in_env(0), in_pc_plus(s, diff) });
    gen_set_label(enough);
}

static bool is_call(uint32_t word)
{
    enum { JAL = 0x6f };

    return extract32(word, 0, 7) == JAL && extract32(word, 7, 5) != 0;
}

/* Returns whether it has made the jump. */
static bool loops_jump(DisasContext *s, target_long diff)
{
    /* QEMU ends a block for its own reasons after the last instruction. */
    bool falls = s->base.is_jmp != DISAS_NEXT;

    if (is_capturing(s)) {
        gen_mark(LOOP_GO, falls ? LOOP_FALLS_THROUGH : LOOP_JUMPS,
                 (int64_t)(s->base.pc_next + diff));
        return true;
    }
    if (diff <= 0 && !falls && !is_call(s->opcode) && may_have_loops(s) &&
        !is_recording(s)) {
        gen_burn_fuel(s, diff);
    }
    return false;
}

static bool sets_vl(uint32_t word)
{
    RvvInsn insn;

    return rvv_decode(word, &insn) && insn.kind == RVV_CONFIGURE;
}

/*
 * A node has one vector state, and a checkpoint follows a store. Plugins count
 * by block, so a loop stops only where one ends, or else just before a store.
 */
static bool ends_captured_block(DisasContext *s)
{
    int64_t offset = (int64_t)(s->base.pc_next - loop_capture->head);

    capture_scalar_accesses(s);
    loop_capture->assumes->has_plugin |= s->base.plugin_enabled;
    if (sets_vl(s->opcode)) {
        loop_capture->state.vl = s->static_vl;
        loop_capture->chose_vl = s->static_vl < 0;
        return true;
    }
    return loop_capture->stored || loop_capture->refused >= 0 ||
           g_hash_table_contains(loop_capture->starts, loop_key(offset));
}

static void loops_after_insn(DisasContext *s)
{
    bool ends = false;

    if (is_capturing(s)) {
        ends = ends_captured_block(s);
    } else if (is_recording(s)) {
        ends = sets_vl(s->opcode);
    } else if (s->base.host_addr[0]) {
        ends = hot_loops_may_start_at(s->base.host_addr[0] +
                                      (s->base.pc_next - s->base.pc_first));
    }
    if (ends && s->base.is_jmp == DISAS_NEXT) {
        s->base.is_jmp = DISAS_TOO_MANY;
    }
}

static void loops_after_block(DisasContext *s)
{
    if (is_capturing(s)) {
        loop_capture_finish(s->base.tb,
                            static_vl_from_flags(s->base.tb->cs_base));
    }
}
