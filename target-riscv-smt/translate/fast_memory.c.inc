/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Translates a vector load or store into up to three attempts:
 *
 *  1. If it is contiguous, unmasked and within one page of RAM: one copy.
 *  2. rvv_access_memory(), for as many segments as lie in RAM.
 *  3. QEMU's own code, from the first segment that is left.
 */

#include "smt/translate/guest_memory.h"

typedef struct {
    bool store;
    bool masked;
    bool strided;
    bool whole_registers;
    bool of_mask;
    unsigned vd;
    int rs1;
    int rs2;
    unsigned fields;
    unsigned element_bytes;
    unsigned index_bytes;
    unsigned group_bytes;
    unsigned misaligned; /* Address bits that make this CPU trap. */
    int count;           /* Of segments; -1 if known only at run time. */
} VectorAccess;

static VectorAccess decode_access(DisasContext *s, uint32_t word, bool store)
{
    enum { UNIT_STRIDE = 0, STRIDED = 2, WHOLE_REGISTERS = 8, MASK = 11 };
    unsigned mode = extract32(word, 26, 2);
    unsigned width = 1 << extract32(word, 12, 2);
    VectorAccess a = {
        .store = store,
        .masked = !extract32(word, 25, 1),
        .strided = mode == STRIDED,
        .vd = extract32(word, 7, 5),
        .rs1 = (int)extract32(word, 15, 5),
        .rs2 = (int)extract32(word, 20, 5),
        .fields = extract32(word, 29, 3) + 1,
        .element_bytes = mode % 2 ? 1U << s->sew : width,
        .index_bytes = mode % 2 ? width : 0,
        .count = s->static_vl,
    };

    a.group_bytes = group_bytes(s, a.element_bytes);
    if (spacemit_needs_aligned_elements(s->cfg_ptr)) {
        a.misaligned = a.element_bytes - 1;
    }
    if (mode == UNIT_STRIDE && a.rs2 == WHOLE_REGISTERS) {
        /* QEMU moves these 8 bytes at a time, and a fault shows that. */
        a.whole_registers = true;
        a.element_bytes = 8;
        a.count = (int)a.fields * s->cfg_ptr->vlenb / 8;
        a.fields = 1;
    } else if (mode == UNIT_STRIDE && a.rs2 == MASK) {
        a.of_mask = true;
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
    } else if (a->of_mask) {
        tcg_gen_addi_i64(count, count, 7);
        tcg_gen_shri_i64(count, count, 3);
    }
    return count;
}

static TCGv_i64 read_gpr(DisasContext *s, int reg)
{
    /* TCGv is TCGv_i64, because gen_fast_access() refuses RV32. */
    return (TCGv_i64)get_gpr(s, reg, EXT_NONE);
}

/* Goes to `miss` unless the bytes, one or more, are all in one page. */
static void gen_check_one_page(const VectorAccess *a, TCGv_i64 address,
                               TCGv_i64 bytes, TCGLabel *miss)
{
    unsigned misaligned =
        a->whole_registers ? a->misaligned : a->element_bytes - 1;
    TCGv_i64 offset = tcg_temp_ebb_new_i64();
    TCGv_i64 room = tcg_temp_ebb_new_i64();

    if (a->count < 0) {
        tcg_gen_brcondi_i64(TCG_COND_EQ, bytes, 0, miss);
    }
    /* QEMU decides which address a fault on a misaligned element reports. */
    if (misaligned) {
        tcg_gen_brcondi_i64(TCG_COND_TSTNE, address, misaligned, miss);
    }
    tcg_gen_andi_i64(offset, address, ~TARGET_PAGE_MASK);
    tcg_gen_subfi_i64(room, TARGET_PAGE_SIZE, bytes);
    tcg_gen_brcond_i64(TCG_COND_GTU, offset, room, miss);
    tcg_temp_free_i64(room);
    tcg_temp_free_i64(offset);
}

#ifdef CONFIG_USER_ONLY
#include "user/guest-base.h"

/* Moving the first byte takes any fault that the page has, at element 0. */
static void gen_host_address(DisasContext *s, const VectorAccess *a,
                             TCGv_i64 host, TCGLabel *miss)
{
    TCGv address = get_gpr(s, a->rs1, EXT_NONE);

    if (a->store) {
        tcg_gen_ld8u_i64(host, tcg_env, vreg_ofs(s, (int)a->vd));
        tcg_gen_qemu_st_i64(host, address, s->mem_idx, MO_UB);
    } else {
        tcg_gen_qemu_ld_i64(host, address, s->mem_idx, MO_UB);
    }
    tcg_gen_addi_i64(host, read_gpr(s, a->rs1), (int64_t)guest_base);
}
#else
/* The TLB lookup that TCG makes for a scalar access. */
static void gen_host_address(DisasContext *s, const VectorAccess *a,
                             TCGv_i64 host, TCGLabel *miss)
{
    intptr_t tlb =
        (char *)cpu_tlb_fast(s->cs, (int)s->mem_idx) - (char *)cpu_env(s->cs);
    TCGv_i64 address = read_gpr(s, a->rs1);
    TCGv_i64 entry = tcg_temp_ebb_new_i64();
    TCGv_i64 field = tcg_temp_ebb_new_i64();

    tcg_gen_shri_i64(entry, address, TARGET_PAGE_BITS - CPU_TLB_ENTRY_BITS);
    tcg_gen_ld_i64(field, tcg_env, tlb + offsetof(CPUTLBDescFast, mask));
    tcg_gen_and_i64(entry, entry, field);
    tcg_gen_ld_i64(field, tcg_env, tlb + offsetof(CPUTLBDescFast, table));
    tcg_gen_add_i64(entry, entry, field);

    tcg_gen_ld_i64(field, (TCGv_ptr)entry,
                   a->store ? offsetof(CPUTLBEntry, addr_write)
                            : offsetof(CPUTLBEntry, addr_read));
    tcg_gen_andi_i64(host, address, TARGET_PAGE_MASK);
    tcg_gen_brcond_i64(TCG_COND_NE, host, field, miss);
    tcg_gen_ld_i64(host, (TCGv_ptr)entry, offsetof(CPUTLBEntry, addend));
    tcg_gen_add_i64(host, host, address);
    tcg_temp_free_i64(field);
    tcg_temp_free_i64(entry);
}
#endif

/*
 * Returns false unless the copy is a few whole 256-bit vectors, and TCG has
 * those. Its 128-bit loads and stores need aligned addresses.
 */
static bool gen_inline_copy(DisasContext *s, const VectorAccess *a,
                            TCGv_i64 host)
{
    const int width = 32;
    int bytes = a->count * (int)a->element_bytes;
    TCGv_vec piece;

    if (bytes < 0 || bytes % width || bytes > 4 * width ||
        !tcg_op_supported(INDEX_op_ld_vec, TCG_TYPE_V256, 0)) {
        return false;
    }
    piece = tcg_temp_new_vec(TCG_TYPE_V256);
    for (int at = 0; at < bytes; at += width) {
        if (a->store) {
            tcg_gen_ld_vec(piece, tcg_env, vreg_ofs(s, (int)a->vd) + at);
            tcg_gen_st_vec(piece, (TCGv_ptr)host, at);
        } else {
            tcg_gen_ld_vec(piece, (TCGv_ptr)host, at);
            tcg_gen_st_vec(piece, tcg_env, vreg_ofs(s, (int)a->vd) + at);
        }
    }
    tcg_temp_free_vec(piece);
    return true;
}

static void gen_copy_in_page(DisasContext *s, const VectorAccess *a,
                             TCGLabel *miss)
{
    TCGv_i64 host = tcg_temp_ebb_new_i64();
    TCGv_i64 bytes;

#ifdef CONFIG_PLUGIN
    if (s->base.plugin_enabled) {
        tcg_gen_ld_i64(host, tcg_env,
                       offsetof(CPUState, neg.plugin_mem_cbs) -
                           sizeof(CPUState));
        tcg_gen_brcondi_i64(TCG_COND_NE, host, 0, miss);
    }
#endif
    bytes = read_count(s, a);
    tcg_gen_muli_i64(bytes, bytes, a->element_bytes);
    gen_check_one_page(a, read_gpr(s, a->rs1), bytes, miss);
    gen_host_address(s, a, host, miss);
    if (!gen_inline_copy(s, a, host)) {
        Argument vd = in_vreg(s, a->vd, 0);

        gen_kernel_call(rvv_copy_kernel(s->cfg_ptr->vlenb, a->store), NULL,
                        (Argument[]){ a->store ? in_value(host) : vd,
                                      a->store ? vd : in_value(host),
                                      in_value(bytes) },
                        3);
    }
    tcg_temp_free_i64(bytes);
    tcg_temp_free_i64(host);
}

/* Returns what rvv_access_memory() does, which the caller frees. */
static TCGv_i64 gen_access_memory(DisasContext *s, const VectorAccess *a)
{
    RvvTransferKernel *kernel = rvv_transfer_kernel(&(RvvTransferForm){
        .vlenb = s->cfg_ptr->vlenb,
        .element_bytes = a->element_bytes,
        .index_bytes = a->index_bytes,
        .fields = a->fields,
        .store = a->store,
    });
    Argument operand = in_constant((uint64_t)a->fields * a->element_bytes);
    TCGv_i64 count = read_count(s, a);
    uint64_t access = 0;

    if (a->index_bytes) {
        operand = in_vreg(s, a->rs2, 0);
    } else if (a->strided) {
        operand = in_value(read_gpr(s, a->rs2));
    }
    access = FIELD_DP64(access, ACCESS, VD, a->vd);
    access = FIELD_DP64(access, ACCESS, FIELDS, a->fields);
    access = FIELD_DP64(access, ACCESS, GROUP_BYTES, a->group_bytes);
    access = FIELD_DP64(access, ACCESS, STORE, a->store);
    access = FIELD_DP64(access, ACCESS, MASKED, a->masked);
    access = FIELD_DP64(access, ACCESS, MASKED_OFF_ONES, s->vma);
    access = FIELD_DP64(access, ACCESS, MISALIGNED, a->misaligned);
    access = FIELD_DP64(access, ACCESS, MMU_INDEX, s->mem_idx);
    gen_kernel_call(rvv_access_memory, count,
                    (Argument[]){ in_env(), in_constant((uintptr_t)kernel),
                                  in_value(read_gpr(s, a->rs1)), operand,
                                  in_value(count), in_constant(access) },
                    6);
    return count;
}

static void gen_load_tail(DisasContext *s, const VectorAccess *a)
{
    if (a->of_mask && s->cfg_vta_all_1s) {
        TCGv_i64 count = read_count(s, a);

        gen_fill_tail(s, a->vd, count, 8, s->cfg_ptr->vlenb);
        tcg_temp_free_i64(count);
    } else if (s->vta && !a->of_mask && !a->whole_registers) {
        for (unsigned field = 0; field < a->fields; field++) {
            gen_fill_after_vl(
                s, a->vd + field * a->group_bytes / s->cfg_ptr->vlenb,
                a->element_bytes * 8, a->group_bytes);
        }
    }
}

static bool gen_fast_access(DisasContext *s, uint32_t word, bool store)
{
    unsigned width = extract32(word, 12, 3);
    VectorAccess a;
    TCGLabel *done;
    bool ordered;

    /* Widths 1 to 4 are scalar. QEMU keeps masked pointers and byte swaps. */
    if ((width >= 1 && width <= 4) || get_xl(s) != MXL_RV64 ||
        s->addr_xl != 64 || s->mo_endianness != MO_LE ||
        try_stock(*s, word) == STOCK_ILLEGAL) {
        return false;
    }
    a = decode_access(s, word, store);
    done = gen_new_label();
    /* The same barriers as QEMU's. */
    ordered = s->ztso && !a.strided && !a.index_bytes && !a.whole_registers;

    if (ordered && store) {
        tcg_gen_mb(TCG_MO_ALL | TCG_BAR_STRL);
    }
    if (!a.masked && !a.strided && !a.index_bytes && a.fields == 1 && a.count) {
        TCGLabel *miss = gen_new_label();

        gen_copy_in_page(s, &a, miss);
        tcg_gen_br(done);
        gen_set_label(miss);
    }
    /* QEMU's code for whole registers starts again; that is harmless in RAM. */
    gen_stock_from(s, word, gen_access_memory(s, &a), !a.whole_registers, done);
    if (!store) {
        gen_load_tail(s, &a);
    }
    if (ordered && !store) {
        tcg_gen_mb(TCG_MO_ALL | TCG_BAR_LDAQ);
    }
    return true;
}
