/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Guest memory in a hot loop. No access keeps the state for a fault: in user
 * mode the host's fault abandons the loop, and in a machine a lookup does.
 */

/* Whether running a store twice, with nothing else stored between, could show.
 */
static bool may_repeat_stores(DisasContext *s)
{
    return IS_USER_MODE && !(tb_cflags(s->base.tb) & CF_PARALLEL);
}

static void gen_checkpoint_for_store(DisasContext *s, vaddr pc)
{
    gen_mark(LOOP_CHECKPOINT, 0, (int64_t)pc);
    loop_capture->stored = true;
    loop_capture->may_repeat_store = may_repeat_stores(s);
}

#ifdef CONFIG_USER_ONLY
static TCGv_i64 gen_find_in_loop(DisasContext *s, int mmu_index, bool store,
                                 TCGv_i64 address, TCGv_i64 bytes)
{
    TCGv_i64 host = tcg_temp_new_i64();

    tcg_gen_addi_i64(host, address, (int64_t)guest_base);
    return host;
}
#else
static TCGv_i64 gen_find_in_loop(DisasContext *s, int mmu_index, bool store,
                                 TCGv_i64 address, TCGv_i64 bytes)
{
    SIGNATURE(find_ram, i64, 4, ISOLATED);
    TCGLabel *miss = gen_new_label();
    TCGLabel *found = gen_new_label();
    TCGv_i64 host = tcg_temp_new_i64();
    uint64_t access = FIELD_DP64(0, ACCESS, STORE, store);

    gen_tlb_find_ram(s->cs, mmu_index, store, address, bytes, host, miss);
    tcg_gen_br(found);
    gen_set_label(miss);
    gen_call(&find_ram_signature, rvv_find_ram_in_loop, host,
             (Argument[]){ in_env(0), in_value(address), in_value(bytes),
                           in_constant(FIELD_DP64(access, ACCESS, MMU_INDEX,
                                                  mmu_index)) });
    loop_capture_call(
        &(LoopCall){ .function = rvv_find_ram_in_loop, .is_rare = true });
    gen_abandon_if(TCG_COND_EQ, host, 0);
    gen_set_label(found);
    return host;
}
#endif

/* Gives the last instruction's accesses the host's addresses. */
static void capture_scalar_accesses(DisasContext *s)
{
    bool has_loaded = false;

    for (TCGOp *op = s->base.insn_start; op; op = QTAILQ_NEXT(op, link)) {
        bool store = op->opc == INDEX_op_qemu_st;
        TCGv_i64 address;
        MemOp how;

        if (!store && op->opc != INDEX_op_qemu_ld) {
            continue;
        }
        /* Nothing may fail after a store, since that cannot be undone. */
        if (loop_capture->stored) {
            refuse_in_loop(s);
            return;
        }
        address = temp_tcgv_i64(arg_temp(op->args[1]));
        how = get_memop(op->args[2]);
        /* A temp that is free now may be in use there. */
        tcg_temp_ebb_reset_freed(tcg_ctx);
        tcg_ctx->emit_before_op = op;
        if (store) {
            gen_checkpoint_for_store(s, s->base.pc_next - s->cur_insn_len);
            loop_capture->may_repeat_store &= !has_loaded;
        }
        if (memop_alignment_bits(how)) {
            gen_abandon_if(
                TCG_COND_TSTNE, address,
                (int64_t)MAKE_64BIT_MASK(0, memop_alignment_bits(how)));
        }
        op->args[1] = tcgv_i64_arg(
            gen_find_in_loop(s, (int)get_mmuidx(op->args[2]), store, address,
                             tcg_constant_i64(memop_size(how))));
        tcg_ctx->emit_before_op = NULL;
        has_loaded |= !store;
    }
}

static LoopCall describe_access_call(DisasContext *s, const VectorAccess *a,
                                     LoopCallee callee, const void *function)
{
    RvvForm form = current_form(s, a->insn);
    LoopCall call = describe_call(callee, function, &form);

    call.transfer = transfer_form(s, a);
    call.masked_off_ones = s->vma;
    call.misaligned = misaligned_bits(s, a);
    return call;
}

static void gen_any_access_in_loop(DisasContext *s, const VectorAccess *a,
                                   TCGv_i64 host, bool is_rare)
{
    TCGv_i64 next =
        gen_access_memory(s, a, rvv_access_memory_in_loop, in_vreg(s, 0, 0));
    LoopCall call = describe_access_call(s, a, LOOP_ACCESS_MEMORY,
                                         rvv_access_memory_in_loop);

    call.is_rare = is_rare;
    call.may_stop = true;
    if (host) {
        call.host = (LoopOperand){ LOOP_TEMP, 64,
                                   (int64_t)temp_idx(tcgv_i64_temp(host)) };
    }
    loop_capture_call(&call);
    gen_abandon_if(TCG_COND_NE, next, (int64_t)RVV_FINISHED);
    tcg_temp_free_i64(next);
}

/* Ends an access that has gone to `miss` if it is not within one page of RAM.
 */
static void gen_miss_in_loop(DisasContext *s, const VectorAccess *a,
                             TCGLabel *miss)
{
    TCGLabel *done = gen_new_label();

    tcg_gen_br(done);
    gen_set_label(miss);
    gen_any_access_in_loop(s, a, NULL, true);
    gen_set_label(done);
}

#ifdef CONFIG_USER_ONLY
static void gen_transfer_in_loop(DisasContext *s, const VectorAccess *a)
{
    gen_any_access_in_loop(
        s, a,
        gen_find_in_loop(s, 0, a->store, read_gpr(s, a->insn->vs1.value), NULL),
        false);
}
#else
static void gen_transfer_in_loop(DisasContext *s, const VectorAccess *a)
{
    TCGv_i64 host = tcg_temp_new_i64();
    TCGv_i64 reach;
    TCGLabel *miss;

    if (a->insn->vs2.shape != RVV_SHAPE_NONE) {
        gen_any_access_in_loop(s, a, NULL, false);
        return;
    }
    /* The kernel reads whole host vectors. */
    reach = read_bytes(s, a);
    tcg_gen_addi_i64(reach, reach, RVV_MARGIN - 1);
    tcg_gen_andi_i64(reach, reach, -RVV_MARGIN);
    miss = gen_new_label();
    gen_host_address(s, a, reach, host, miss);
    tcg_temp_free_i64(reach);
    gen_any_access_in_loop(s, a, host, false);
    gen_miss_in_loop(s, a, miss);
}
#endif

/* A fault then leaves part stored, unless one host store does all of it. */
static bool may_store_across_pages(DisasContext *s, const VectorAccess *a)
{
    unsigned bytes = a->count * a->element_bytes * a->insn->fields;

    return may_repeat_stores(s) ||
           (IS_USER_MODE && a->insn->fields == 1 && is_power_of_2(bytes) &&
            bytes <= rvv_host_vector_bytes(RVV_MARGIN));
}

static void gen_copy_in_loop(DisasContext *s, const VectorAccess *a)
{
    TCGv_i64 address = read_gpr(s, a->insn->vs1.value);
    TCGv_i64 bytes = read_bytes(s, a);
    TCGLabel *miss = gen_new_label();
    bool may_miss = a->store && !may_store_across_pages(s, a);
    TCGv_i64 host = tcg_temp_new_i64();
    LoopCall call;

    if (misaligned_bits(s, a)) {
        gen_abandon_if(TCG_COND_TSTNE, address, misaligned_bits(s, a));
    }
    if (may_miss) {
        gen_host_address(s, a, bytes, host, miss);
    } else {
        host = gen_find_in_loop(s, (int)s->mem_idx, a->store, address, bytes);
    }
    call = describe_access_call(s, a, LOOP_COPY, gen_copy_kernel(s, a, host));
    loop_capture_call(&call);
    if (may_miss) {
        gen_miss_in_loop(s, a, miss);
    }
    tcg_temp_free_i64(bytes);
}

static void gen_access_in_loop(DisasContext *s, const VectorAccess *a)
{
#ifdef CONFIG_PLUGIN
    /* A plugin that watches memory then gives this its stores, which refuse it.
     */
    if (s->base.plugin_enabled) {
        tcg_ctx->plugin_insn->calls_helpers = true;
    }
#endif
    if (a->store) {
        gen_checkpoint_for_store(s, s->base.pc_next);
    }
    if (is_plain_copy(s, a) && a->count >= 0) {
        gen_copy_in_loop(s, a);
    } else {
        gen_transfer_in_loop(s, a);
    }
}
