/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "smt/translate/guest_memory.h"
#include "accel/tcg/getpc.h"
#include "accel/tcg/helper-retaddr.h"
#include "accel/tcg/probe.h"
#include "exec/page-protection.h"
#include "exec/target_page.h"

typedef struct {
    CPUState *cpu;
    bool store;
    bool masked;
    int mmu_index;
    /* The kernel may read beyond the active elements, within its window. */
    bool reads_gaps;
} Access;

#ifdef CONFIG_USER_ONLY
#include "user/guest-host.h"
#include "user/page-protection.h"

/* A page with translated code lacks PAGE_WRITE, and so is left to QEMU. */
static bool open_window(const Access *a, uint64_t address, bool is_active,
                        RvvWindow *window)
{
    const PageRegion *region = page_get_region(address);

    if (!region || !(region->flags & (a->store ? PAGE_WRITE : PAGE_READ))) {
        return false;
    }
    /* Any other page of a file may lie beyond its end, and fault. */
    if (a->reads_gaps && !(region->flags & PAGE_ANON)) {
        if (!is_active) {
            return false;
        }
        window->start = address & TARGET_PAGE_MASK;
        window->size = TARGET_PAGE_SIZE;
    } else {
        window->start = region->start;
        window->size = region->last - region->start + 1;
    }
    window->host = g2h_untagged_vaddr(window->start);
    return true;
}

static bool peek_window(const Access *a, uint64_t address, RvvWindow *window)
{
    return open_window(a, address, !a->masked, window);
}

static bool find_window(const Access *a, uint64_t address, uintptr_t ra,
                        RvvWindow *window)
{
    return open_window(a, address, true, window);
}
#else
/* Anything special about a page puts flags beside its address in the TLB. */
static bool peek_window(const Access *a, uint64_t address, RvvWindow *window)
{
    const CPUTLBDescFast *tlb = cpu_tlb_fast(a->cpu, a->mmu_index);
    uint64_t page = address & TARGET_PAGE_MASK;
    CPUTLBEntry *entry = &tlb->table[address >> TARGET_PAGE_BITS &
                                     tlb->mask >> CPU_TLB_ENTRY_BITS];

    if (page !=
        (a->store ? qatomic_read(&entry->addr_write) : entry->addr_read)) {
        return false;
    }
    window->start = page;
    window->size = TARGET_PAGE_SIZE;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): so the TLB works. */
    window->host = (void *)(page + entry->addend);
    return true;
}

static bool find_window(const Access *a, uint64_t address, uintptr_t ra,
                        RvvWindow *window)
{
    void *host;

    if (peek_window(a, address, window)) {
        return true;
    }
    probe_access_flags(cpu_env(a->cpu), address, 1,
                       a->store ? MMU_DATA_STORE : MMU_DATA_LOAD, a->mmu_index,
                       true, &host, ra);
    return peek_window(a, address, window);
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
    const Access a = {
        .cpu = env_cpu(env),
        .store = FIELD_EX64(access, ACCESS, STORE),
        .masked = transfer.mask,
        .mmu_index = FIELD_EX64(access, ACCESS, MMU_INDEX),
        .reads_gaps = operand <= RVV_LONGEST_SEGMENT,
    };
    uint64_t next = 0;

#ifdef CONFIG_PLUGIN
    if (a.cpu->neg.plugin_mem_cbs) {
        return 0;
    }
#endif
    /* `base` need not be an active element's, so this has no side effect. */
    peek_window(&a, base, &transfer.window);
    /*
     * The host can still fault, beyond the end of a file or on a page that
     * another thread unmaps. The guest then gets the signal.
     */
    set_helper_retaddr(GETPC());
    while ((next = kernel(&transfer, next)) < vl &&
           transfer.missed - transfer.window.start >= transfer.window.size &&
           find_window(&a, transfer.missed, GETPC(), &transfer.window)) {
        env->vstart = next;
    }
    clear_helper_retaddr();
    env->vstart = 0;
    return next < vl ? next : RVV_FINISHED;
}
