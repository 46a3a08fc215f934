/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "vector/memory/guest_memory.h"
#include "accel/tcg/getpc.h"
#include "accel/tcg/probe.h"

typedef struct {
    CPUState *cpu;
    bool store;
    int mmu_index;
} Access;

#ifdef CONFIG_USER_ONLY
#include "exec/page-protection.h"
#include "user/guest-host.h"
#include "user/page-protection.h"

/* A page with translated code lacks PAGE_WRITE, and so is left to QEMU. */
static bool peek_window(const Access *a, uint64_t address, RvvWindow *window)
{
    const PageRegion *region = page_get_region(address);

    if (!region || !(region->flags & (a->store ? PAGE_WRITE : PAGE_READ))) {
        return false;
    }
    window->start = region->start;
    window->size = region->last - region->start + 1;
    window->host = g2h_untagged_vaddr(window->start);
    return true;
}

static bool find_window(const Access *a, uint64_t address, uintptr_t ra,
                        RvvWindow *window)
{
    return peek_window(a, address, window);
}
#else
#include "vector/memory/tlb.h"

static bool peek_window(const Access *a, uint64_t address, RvvWindow *window)
{
    uint64_t page = address & TARGET_PAGE_MASK;
    void *host = tlb_find_ram(a->cpu, a->mmu_index, a->store, page);

    if (host) {
        *window = (RvvWindow){ page, TARGET_PAGE_SIZE, host };
    }
    return host;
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
        .vstart = &env->vstart,
        .fields = FIELD_EX64(access, ACCESS, FIELDS),
        .group_bytes = FIELD_EX64(access, ACCESS, GROUP_BYTES),
        .masked_off_ones = FIELD_EX64(access, ACCESS, MASKED_OFF_ONES),
        .misaligned = FIELD_EX64(access, ACCESS, MISALIGNED),
    };
    const Access a = {
        .cpu = env_cpu(env),
        .store = FIELD_EX64(access, ACCESS, STORE),
        .mmu_index = FIELD_EX64(access, ACCESS, MMU_INDEX),
    };
    uint64_t next = 0;

#ifdef CONFIG_PLUGIN
    if (a.cpu->neg.plugin_mem_cbs) {
        return 0;
    }
#endif
    /* `base` need not be an active element's, so this has no side effect. */
    peek_window(&a, base, &transfer.window);
    env->retry_addr = GETPC();
    do {
        env->vstart = next;
        next = kernel(&transfer, next);
    } while (next < vl &&
             transfer.missed - transfer.window.start >= transfer.window.size &&
             find_window(&a, transfer.missed, GETPC(), &transfer.window));
    env->retry_addr = 0;
    env->vstart = 0;
    return next < vl ? next : RVV_FINISHED;
}
