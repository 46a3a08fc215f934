/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "smt/translate/guest_memory.h"
#include "accel/tcg/getpc.h"
#include "accel/tcg/probe.h"
#include "exec/page-protection.h"
#include "exec/target_page.h"

#ifdef CONFIG_USER_ONLY
#include "user/guest-host.h"
#include "user/page-protection.h"

/* A page with translated code lacks PAGE_WRITE, and so is left to QEMU. */
static bool peek_window(CPUState *cpu, uint64_t address, bool store,
                        int mmu_index, RvvWindow *window)
{
    const PageRegion *region = page_get_region(address);

    if (!region || !(region->flags & (store ? PAGE_WRITE : PAGE_READ))) {
        return false;
    }
    *window = (RvvWindow){ region->start, region->last - region->start + 1,
                           g2h_untagged_vaddr(region->start) };
    return true;
}

static bool find_window(CPUState *cpu, uint64_t address, bool store,
                        int mmu_index, uintptr_t ra, RvvWindow *window)
{
    return peek_window(cpu, address, store, mmu_index, window);
}
#else
/* Anything special about a page puts flags beside its address in the TLB. */
static bool peek_window(CPUState *cpu, uint64_t address, bool store,
                        int mmu_index, RvvWindow *window)
{
    const CPUTLBDescFast *tlb = cpu_tlb_fast(cpu, mmu_index);
    uint64_t page = address & TARGET_PAGE_MASK;
    CPUTLBEntry *entry = &tlb->table[address >> TARGET_PAGE_BITS &
                                     tlb->mask >> CPU_TLB_ENTRY_BITS];

    if (page != (store ? qatomic_read(&entry->addr_write) : entry->addr_read)) {
        return false;
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): so the TLB works. */
    *window =
        (RvvWindow){ page, TARGET_PAGE_SIZE, (void *)(page + entry->addend) };
    return true;
}

static bool find_window(CPUState *cpu, uint64_t address, bool store,
                        int mmu_index, uintptr_t ra, RvvWindow *window)
{
    void *host;

    if (peek_window(cpu, address, store, mmu_index, window)) {
        return true;
    }
    probe_access_flags(cpu_env(cpu), address, 1,
                       store ? MMU_DATA_STORE : MMU_DATA_LOAD, mmu_index, true,
                       &host, ra);
    return peek_window(cpu, address, store, mmu_index, window);
}
#endif

uint64_t rvv_access_memory(CPURISCVState *env, RvvTransferKernel *kernel,
                           uint64_t base, uint64_t operand, uint64_t vl,
                           uint64_t access)
{
    uint8_t *v0 = (uint8_t *)env->vreg;
    RvvTransfer transfer = {
        .vd = v0 + FIELD_EX64(access, ACCESS, VD) * riscv_cpu_cfg(env)->vlenb,
        .mask = FIELD_EX64(access, ACCESS, MASKED) ? v0 : NULL,
        .base = base,
        .operand = operand,
        .vl = vl,
        .fields = FIELD_EX64(access, ACCESS, FIELDS),
        .group_bytes = FIELD_EX64(access, ACCESS, GROUP_BYTES),
        .masked_off_ones = FIELD_EX64(access, ACCESS, MASKED_OFF_ONES),
        .misaligned = FIELD_EX64(access, ACCESS, MISALIGNED),
    };
    bool store = FIELD_EX64(access, ACCESS, STORE);
    int mmu_index = FIELD_EX64(access, ACCESS, MMU_INDEX);
    uint64_t next;

#ifdef CONFIG_PLUGIN
    if (env_cpu(env)->neg.plugin_mem_cbs) {
        return 0;
    }
#endif
    /* Only an active element's page may be entered into the TLB. */
    peek_window(env_cpu(env), base, store, mmu_index, &transfer.window);
    for (next = kernel(&transfer, 0); next < vl;
         next = kernel(&transfer, next)) {
        if (transfer.missed - transfer.window.start < transfer.window.size ||
            !find_window(env_cpu(env), transfer.missed, store, mmu_index,
                         GETPC(), &transfer.window)) {
            return next;
        }
    }
    return RVV_FINISHED;
}
