/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Translates a vector load or store into up to three attempts:
 *
 *  1. If it is contiguous, unmasked and in RAM: one copy.
 *  2. rvv_access_memory(), for as many segments as lie in RAM.
 *  3. QEMU's own code, from the first segment that is left.
 *
 * If the host faults in a kernel, the instruction is translated once more, as a
 * retry, which has only the third.
 */

#include "vector/memory/guest_memory.h"

typedef struct {
    const RvvInsn *insn;
    bool store;
    unsigned element_bytes;
    unsigned index_bytes; /* 0 unless it is indexed. */
    unsigned group_bytes;
    int count; /* Of segments; -1 if known only at run time. */
} VectorAccess;

static VectorAccess describe_access(DisasContext *s, const RvvInsn *insn)
{
    RvvLayout layout = current_layout(s);
    VectorAccess a = {
        .insn = insn,
        .store = insn->kind == RVV_STORE,
        .element_bytes = rvv_element_bytes(insn, insn->vd, &layout),
        .index_bytes = rvv_element_bytes(insn, insn->vs2, &layout),
        .group_bytes = rvv_group_bytes(insn, insn->vd, &layout),
        .count = s->static_vl,
    };

    if (insn->vd.shape == RVV_SHAPE_WHOLE) {
        a.count = (int)(a.group_bytes / a.element_bytes);
    } else if (insn->vd.shape == RVV_SHAPE_MASK) {
        a.element_bytes = 1;
        a.count = a.count < 0 ? -1 : DIV_ROUND_UP(a.count, 8);
    }
    return a;
}

/* The caller frees it. */
static TCGv_i64 read_count(DisasContext *s, const VectorAccess *a)
{
    TCGv_i64 count = read_vl(s);

    if (a->count >= 0) {
        tcg_gen_movi_i64(count, a->count);
    } else if (a->insn->vd.shape == RVV_SHAPE_MASK) {
        tcg_gen_addi_i64(count, count, 7);
        tcg_gen_shri_i64(count, count, 3);
    }
    return count;
}

/* Of all fields. The caller frees it. */
static TCGv_i64 read_bytes(DisasContext *s, const VectorAccess *a)
{
    TCGv_i64 bytes = read_count(s, a);

    tcg_gen_muli_i64(bytes, bytes, (int64_t)a->element_bytes * a->insn->fields);
    return bytes;
}

/* The bits of an address that make it trap. */
static unsigned misaligned_bits(DisasContext *s, const VectorAccess *a)
{
    return s->cfg_ptr->rvv_aligned_elements ? a->element_bytes - 1 : 0;
}

static RvvTransferForm transfer_form(DisasContext *s, const VectorAccess *a)
{
    return (RvvTransferForm){ .vlenb = s->cfg_ptr->vlenb,
                              .element_bytes = a->element_bytes,
                              .index_bytes = a->index_bytes,
                              .fields = a->insn->fields,
                              .store = a->store };
}

static bool is_plain_copy(DisasContext *s, const VectorAccess *a)
{
    RvvTransferForm form = transfer_form(s, a);

    return a->insn->vs2.shape == RVV_SHAPE_NONE && !a->insn->reads_v0 &&
           rvv_copy_kernel(&form);
}

static TCGv_i64 read_gpr(DisasContext *s, int reg)
{
    /* TCGv is TCGv_i64, because gen_fast_access() refuses RV32. */
    return (TCGv_i64)get_gpr(s, reg, EXT_NONE);
}

enum { INLINE_PIECE = 32 };

/*
 * A few whole 256-bit vectors, if TCG has those. Its 128-bit loads and stores
 * need aligned addresses.
 */
static bool copies_inline(DisasContext *s, const VectorAccess *a)
{
    int bytes = a->count * (int)a->element_bytes;

    return a->insn->fields == 1 && !is_capturing(s) && bytes > 0 &&
           bytes % INLINE_PIECE == 0 && bytes <= 4 * INLINE_PIECE &&
           tcg_op_supported(INDEX_op_ld_vec, TCG_TYPE_V256, 0);
}

static void gen_inline_copy(DisasContext *s, const VectorAccess *a,
                            TCGv_i64 host)
{
    TCGv_vec piece = tcg_temp_new_vec(TCG_TYPE_V256);
    uint32_t vd = vreg_ofs(s, a->insn->vd.value);

    for (int at = 0; at < a->count * a->element_bytes; at += INLINE_PIECE) {
        if (a->store) {
            tcg_gen_ld_vec(piece, tcg_env, vd + at);
            tcg_gen_st_vec(piece, (TCGv_ptr)host, at);
        } else {
            tcg_gen_ld_vec(piece, (TCGv_ptr)host, at);
            tcg_gen_st_vec(piece, tcg_env, vd + at);
        }
    }
    tcg_temp_free_vec(piece);
}

#ifdef CONFIG_USER_ONLY
#include "user/guest-base.h"

/* Goes to `miss` unless the bytes are all in one page. */
static void gen_check_one_page(TCGv_i64 address, TCGv_i64 bytes, TCGLabel *miss)
{
    TCGv_i64 offset = tcg_temp_ebb_new_i64();
    TCGv_i64 room = tcg_temp_ebb_new_i64();

    tcg_gen_andi_i64(offset, address, ~TARGET_PAGE_MASK);
    tcg_gen_subfi_i64(room, TARGET_PAGE_SIZE, bytes);
    tcg_gen_brcond_i64(TCG_COND_GTU, offset, room, miss);
    tcg_temp_free_i64(room);
    tcg_temp_free_i64(offset);
}

static void gen_host_address(DisasContext *s, const VectorAccess *a,
                             TCGv_i64 bytes, TCGv_i64 host, TCGLabel *miss)
{
    int base = a->insn->vs1.value;

    /*
     * A plain load may cross pages, since doing it again after a fault shows
     * nowhere. One that is fault-only-first expects to meet faults, which are
     * slow.
     */
    if (copies_inline(s, a) || a->store || a->insn->op == RVV_VLEFF) {
        gen_check_one_page(read_gpr(s, base), bytes, miss);
    }
    /*
     * A fault in generated code goes straight to the guest, for element 0. TCG
     * stores its globals only before what it knows can fault, hence this load.
     */
    if (copies_inline(s, a)) {
        tcg_gen_qemu_ld_i64(host, get_gpr(s, base, EXT_NONE), s->mem_idx,
                            MO_UB);
    }
    tcg_gen_addi_i64(host, read_gpr(s, base), (int64_t)guest_base);
}

SIGNATURE(copy, void, 5, MAY_FAULT);
#else
#include "vector/memory/tlb.h"

static void gen_host_address(DisasContext *s, const VectorAccess *a,
                             TCGv_i64 bytes, TCGv_i64 host, TCGLabel *miss)
{
    gen_tlb_find_ram(s->cs, (int)s->mem_idx, a->store,
                     read_gpr(s, a->insn->vs1.value), bytes, host, miss);
}

SIGNATURE(copy, void, 5, ISOLATED);
#endif

/* Returns the kernel that it calls. */
static RvvCopy *gen_copy_kernel(DisasContext *s, const VectorAccess *a,
                                TCGv_i64 host)
{
    RvvTransferForm form = transfer_form(s, a);
    RvvCopy *kernel = rvv_copy_kernel(&form);
    TCGv_i64 bytes = read_count(s, a);

    tcg_gen_muli_i64(bytes, bytes, a->element_bytes);
    gen_call(&copy_signature, kernel, NULL,
             (Argument[]){ in_vreg(s, a->insn->vd.value, 0), in_value(host),
                           in_value(bytes), in_constant(a->group_bytes),
                           in_env(offsetof(CPURISCVState, retry_addr)) });
    tcg_temp_free_i64(bytes);
    return kernel;
}

static void gen_copy(DisasContext *s, const VectorAccess *a, TCGLabel *miss)
{
    TCGv_i64 host = tcg_temp_ebb_new_i64();
    TCGv_i64 bytes;

#ifdef CONFIG_PLUGIN
    if (s->base.plugin_enabled) {
        tcg_gen_ld_i64(host, tcg_env, CPU_OFFSET(neg.plugin_mem_cbs));
        tcg_gen_brcondi_i64(TCG_COND_NE, host, 0, miss);
    }
#endif
    /* QEMU decides which address a fault on a misaligned element reports. */
    if (a->element_bytes > 1 &&
        (copies_inline(s, a) || s->cfg_ptr->rvv_aligned_elements)) {
        tcg_gen_brcondi_i64(TCG_COND_TSTNE, read_gpr(s, a->insn->vs1.value),
                            a->element_bytes - 1, miss);
    }
    bytes = read_bytes(s, a);
    gen_host_address(s, a, bytes, host, miss);
    if (copies_inline(s, a)) {
        gen_inline_copy(s, a, host);
    } else {
        gen_copy_kernel(s, a, host);
    }
    tcg_temp_free_i64(bytes);
    tcg_temp_free_i64(host);
}

/* Returns what `function` does, which the caller frees. */
static TCGv_i64 gen_access_memory(DisasContext *s, const VectorAccess *a,
                                  void *function, Argument first)
{
    SIGNATURE(access_memory, i64, 6, MAY_FAULT);
    const RvvInsn *insn = a->insn;
    RvvTransferForm form = transfer_form(s, a);
    RvvTransferKernel *kernel = rvv_transfer_kernel(&form);
    Argument operand = in_constant((uint64_t)insn->fields * a->element_bytes);
    TCGv_i64 count = read_count(s, a);
    uint64_t access = 0;

    if (a->index_bytes) {
        operand = in_vreg(s, insn->vs2.value, 0);
    } else if (insn->vs2.shape == RVV_SHAPE_X) {
        operand = in_value(read_gpr(s, insn->vs2.value));
    }
    access = FIELD_DP64(access, ACCESS, VD, insn->vd.value);
    access = FIELD_DP64(access, ACCESS, FIELDS, insn->fields);
    access = FIELD_DP64(access, ACCESS, GROUP_BYTES, a->group_bytes);
    access = FIELD_DP64(access, ACCESS, STORE, a->store);
    access = FIELD_DP64(access, ACCESS, MASKED, insn->reads_v0);
    access = FIELD_DP64(access, ACCESS, MASKED_OFF_ONES, s->vma);
    access = FIELD_DP64(access, ACCESS, MISALIGNED, misaligned_bits(s, a));
    access = FIELD_DP64(access, ACCESS, MMU_INDEX, s->mem_idx);
    gen_call(&access_memory_signature, function, count,
             (Argument[]){ first, in_constant((uintptr_t)kernel),
                           in_value(read_gpr(s, insn->vs1.value)), operand,
                           in_value(count), in_constant(access) });
    return count;
}

static void gen_load_tail(DisasContext *s, const VectorAccess *a)
{
    RvvOperand vd = a->insn->vd;
    unsigned registers = a->group_bytes / s->cfg_ptr->vlenb;

    if (vd.shape == RVV_SHAPE_MASK) {
        if (s->cfg_vta_all_1s) {
            TCGv_i64 count = read_count(s, a);

            gen_fill_tail(s, vd.value, count, 8, a->group_bytes);
            tcg_temp_free_i64(count);
        }
    } else if (s->vta && vd.shape != RVV_SHAPE_WHOLE) {
        for (unsigned field = 0; field < a->insn->fields; field++) {
            gen_fill_after_vl(s, vd.value + field * registers,
                              a->element_bytes * 8, a->group_bytes);
        }
    }
}

static void gen_attempts(DisasContext *s, const VectorAccess *a)
{
    TCGLabel *done = gen_new_label();

    if (is_plain_copy(s, a)) {
        TCGLabel *miss = gen_new_label();

        gen_copy(s, a, miss);
        tcg_gen_br(done);
        gen_set_label(miss);
    }
    gen_slow_path_from(s, a->insn,
                       gen_access_memory(s, a, rvv_access_memory, in_env(0)),
                       done);
}

static void gen_access_in_loop(DisasContext *s, const VectorAccess *a);

static bool gen_fast_access(DisasContext *s, const RvvInsn *insn)
{
    bool is_retry = tb_cflags(s->base.tb) & CF_MEMI_ONLY;
    bool unit_stride = insn->vs2.shape == RVV_SHAPE_NONE;
    /* The same barriers as QEMU's. */
    bool ordered = s->ztso && unit_stride && insn->vd.shape != RVV_SHAPE_WHOLE;
    VectorAccess a;

    /* QEMU keeps masked pointers and byte swaps. */
    if (is_retry || get_xl(s) != MXL_RV64 || s->addr_xl != 64 ||
        s->mo_endianness != MO_LE || try_stock(*s, insn) == STOCK_ILLEGAL) {
        return false;
    }
    a = describe_access(s, insn);

    if (ordered && a.store) {
        tcg_gen_mb(TCG_MO_ALL | TCG_BAR_STRL);
    }
    if (is_capturing(s)) {
        gen_access_in_loop(s, &a);
    } else {
        gen_attempts(s, &a);
    }
    if (!a.store) {
        gen_load_tail(s, &a);
    }
    if (ordered && !a.store) {
        tcg_gen_mb(TCG_MO_ALL | TCG_BAR_LDAQ);
    }
    return true;
}
