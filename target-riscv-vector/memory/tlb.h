/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that we know of the TLB's layout: the lookup that TCG makes for a scalar
 * access, in C and as generated code. Anything special about a page, such as a
 * device, a watchpoint or translated code, puts flags beside its address. So an
 * entry equals the page's address only for plain RAM.
 */

#ifndef RVV_MEMORY_TLB_H
#define RVV_MEMORY_TLB_H

#include "cpu.h"
#include "exec/target_page.h"
#include "tcg/tcg-op-common.h"
#include "tcg/tcg-temp-internal.h"

QEMU_BUILD_BUG_ON(sizeof(CPUTLBEntry) != 1 << CPU_TLB_ENTRY_BITS);
QEMU_BUILD_BUG_ON(sizeof_field(CPUTLBDescFast, mask) != sizeof(uint64_t) ||
                  sizeof_field(CPUTLBEntry, addr_read) != sizeof(uint64_t) ||
                  sizeof_field(CPUTLBEntry, addr_write) != sizeof(uint64_t) ||
                  sizeof_field(CPUTLBEntry, addend) != sizeof(uint64_t));

/* An address so shifted, under the TLB's mask, is its entry's byte offset. */
#define TLB_SHIFT (TARGET_PAGE_BITS - CPU_TLB_ENTRY_BITS)

static inline size_t tlb_tag_offset(bool store)
{
    return store ? offsetof(CPUTLBEntry, addr_write)
                 : offsetof(CPUTLBEntry, addr_read);
}

/* Returns the host's address for the guest's, or NULL. */
static inline void *tlb_find_ram(CPUState *cpu, int mmu_index, bool store,
                                 uint64_t address)
{
    const CPUTLBDescFast *tlb = cpu_tlb_fast(cpu, mmu_index);
    CPUTLBEntry *entry =
        (void *)tlb->table + (address >> TLB_SHIFT & tlb->mask);
    uint64_t *tag = (void *)entry + tlb_tag_offset(store);

    if (qatomic_read(tag) != (address & TARGET_PAGE_MASK)) {
        return NULL;
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): so the TLB works. */
    return (void *)(address + entry->addend);
}

/*
 * The same, which sets `host` or goes to `miss`. No entry has the tag of the
 * next page, so it misses unless all the bytes are in one.
 */
static inline void gen_tlb_find_ram(CPUState *cpu, int mmu_index, bool store,
                                    TCGv_i64 address, TCGv_i64 bytes,
                                    TCGv_i64 host, TCGLabel *miss)
{
    intptr_t tlb = (char *)cpu_tlb_fast(cpu, mmu_index) - (char *)cpu_env(cpu);
    TCGv_i64 entry = tcg_temp_ebb_new_i64();
    TCGv_i64 field = tcg_temp_ebb_new_i64();

    tcg_gen_shri_i64(entry, address, TLB_SHIFT);
    tcg_gen_ld_i64(field, tcg_env, tlb + offsetof(CPUTLBDescFast, mask));
    tcg_gen_and_i64(entry, entry, field);
    tcg_gen_ld_i64(field, tcg_env, tlb + offsetof(CPUTLBDescFast, table));
    tcg_gen_add_i64(entry, entry, field);

    tcg_gen_ld_i64(field, (TCGv_ptr)entry, tlb_tag_offset(store));
    tcg_gen_subi_i64(host, bytes, 1);
    tcg_gen_add_i64(host, host, address);
    tcg_gen_andi_i64(host, host, TARGET_PAGE_MASK);
    tcg_gen_brcond_i64(TCG_COND_NE, host, field, miss);
    tcg_gen_ld_i64(host, (TCGv_ptr)entry, offsetof(CPUTLBEntry, addend));
    tcg_gen_add_i64(host, host, address);
    tcg_temp_free_i64(field);
    tcg_temp_free_i64(entry);
}

#endif
