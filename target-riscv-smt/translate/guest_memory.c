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
static bool find_window(CPUState *cpu, uint64_t address, bool store,
                        int mmu_index, uintptr_t ra, RvvWindow *window)
{
    vaddr start;
    vaddr last;

    if (!(page_get_region(address, &start, &last) &
          (store ? PAGE_WRITE : PAGE_READ))) {
        return false;
    }
    *window = (RvvWindow){ start, last - start + 1, g2h_untagged_vaddr(start) };
    return true;
}
#else
/* Anything special about a page puts flags beside its address in the TLB. */
static bool window_from_tlb(CPUState *cpu, uint64_t address, bool store,
                            int mmu_index, RvvWindow *window)
{
    const CPUTLBDescFast *tlb = cpu_tlb_fast(cpu, mmu_index);
    uint64_t page = address & TARGET_PAGE_MASK;
    CPUTLBEntry *entry = &tlb->table[address >> TARGET_PAGE_BITS &
                                     tlb->mask >> CPU_TLB_ENTRY_BITS];

    /* NOLINTNEXTLINE(performance-no-int-to-ptr): so the TLB works. */
    *window = (RvvWindow){ page, TARGET_PAGE_SIZE, (void *)(page + entry->addend) };
    return page == (store ? qatomic_read(&entry->addr_write) : entry->addr_read);
}

static bool find_window(CPUState *cpu, uint64_t address, bool store,
                        int mmu_index, uintptr_t ra, RvvWindow *window)
{
    void *host;

    if (window_from_tlb(cpu, address, store, mmu_index, window)) {
        return true;
    }
    probe_access_flags(cpu_env(cpu), address, 1,
                       store ? MMU_DATA_STORE : MMU_DATA_LOAD, mmu_index, true,
                       &host, ra);
    return window_from_tlb(cpu, address, store, mmu_index, window);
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
    uint64_t next;

#ifdef CONFIG_PLUGIN
    if (env_cpu(env)->neg.plugin_mem_cbs) {
        return 0;
    }
#endif
    /* The window starts empty, so only active elements are ever looked up. */
    for (next = kernel(&transfer, 0); next < vl; next = kernel(&transfer, next)) {
        if (transfer.missed - transfer.window.start < transfer.window.size ||
            !find_window(env_cpu(env), transfer.missed,
                         FIELD_EX64(access, ACCESS, STORE),
                         FIELD_EX64(access, ACCESS, MMU_INDEX), GETPC(),
                         &transfer.window)) {
            return next;
        }
    }
    return RVV_FINISHED;
}
