/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "vector/memory/guest_memory.h"
#include "accel/tcg/getpc.h"
#include "accel/tcg/probe.h"
#include "exec/target_page.h"
#include "vector/loops/loops.h"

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
    /* That may have dropped the page's blocks, to let it be stored to. */
    return !hot_loops_is_running_stale(cpu_env(a->cpu)) &&
           peek_window(a, address, window);
}
#endif

static Access unpack(CPURISCVState *env, uint64_t access)
{
    return (Access){ .cpu = env_cpu(env),
                     .store = FIELD_EX64(access, ACCESS, STORE),
                     .mmu_index = FIELD_EX64(access, ACCESS, MMU_INDEX) };
}

/* Completes `transfer` from `access`, and runs it. Returns as the kernel does.
 */
static inline QEMU_ALWAYS_INLINE uint64_t run(CPURISCVState *env,
                                              RvvTransferKernel *kernel,
                                              RvvTransfer *transfer,
                                              uint64_t access, uintptr_t ra)
{
    const Access a = unpack(env, access);
    uint64_t next = 0;

    transfer->mask = FIELD_EX64(access, ACCESS, MASKED) ? transfer->vd : NULL;
    transfer->vd += FIELD_EX64(access, ACCESS, VD) * riscv_cpu_cfg(env)->vlenb;
    transfer->fields = FIELD_EX64(access, ACCESS, FIELDS);
    transfer->group_bytes = FIELD_EX64(access, ACCESS, GROUP_BYTES);
    transfer->masked_off_ones = FIELD_EX64(access, ACCESS, MASKED_OFF_ONES);
    transfer->misaligned = FIELD_EX64(access, ACCESS, MISALIGNED);
    /* `base` need not be an active element's, so this has no side effect. */
    peek_window(&a, transfer->base, &transfer->window);
    do {
        *transfer->vstart = next;
        next = kernel(transfer, next);
    } while (next < transfer->vl &&
             transfer->missed - transfer->window.start >=
                 transfer->window.size &&
             find_window(&a, transfer->missed, ra, &transfer->window));
    return next;
}

uint64_t rvv_access_memory(CPURISCVState *env, RvvTransferKernel *kernel,
                           uint64_t base, uint64_t operand, uint64_t vl,
                           uint64_t access)
{
    uint64_t next;

#ifdef CONFIG_PLUGIN
    if (env_cpu(env)->neg.plugin_mem_cbs) {
        return 0;
    }
#endif
    env->retry_addr = GETPC();
    next = run(env, kernel,
               &(RvvTransfer){ .vd = (uint8_t *)env->vreg,
                               .base = base,
                               .operand = operand,
                               .vl = vl,
                               .vstart = &env->vstart },
               access, GETPC());
    env->retry_addr = 0;
    env->vstart = 0;
    return next < vl ? next : RVV_FINISHED;
}

uint64_t rvv_access_memory_in_loop(uint8_t *v0, RvvTransferKernel *kernel,
                                   uint64_t base, uint64_t operand, uint64_t vl,
                                   uint64_t access)
{
    CPURISCVState *env = cpu_env(current_cpu);
    uint32_t unused;
    uint32_t *vstart =
        FIELD_EX64(access, ACCESS, STORE) ? &env->vstart : &unused;
    uint64_t next = run(env, kernel,
                        &(RvvTransfer){ .vd = v0,
                                        .base = base,
                                        .operand = operand,
                                        .vl = vl,
                                        .vstart = vstart },
                        access, 0);

    *vstart = next < vl ? next : 0;
    return next < vl ? next : RVV_FINISHED;
}

#ifndef CONFIG_USER_ONLY
void *rvv_find_ram_in_loop(CPURISCVState *env, uint64_t address, uint64_t bytes,
                           uint64_t access)
{
    static __thread uint8_t copy[RV_VLEN_MAX + 16];
    const Access a = unpack(env, access);
    uint64_t offset = address & ~TARGET_PAGE_MASK;
    uint64_t room = TARGET_PAGE_SIZE - offset;
    RvvWindow first;
    RvvWindow second;

    if (bytes == 0) {
        return copy;
    }
    if (!find_window(&a, address, 0, &first)) {
        return NULL;
    }
    if (bytes <= room) {
        return first.host + offset;
    }
    /* Probing for a store marks the page dirty, which must wait its turn. */
    if (a.store || !find_window(&a, address + room, 0, &second)) {
        return NULL;
    }
    /* An aligned element is within an aligned word, which is read at once. */
    for (uint64_t at = ROUND_DOWN(offset, 8); at < offset + bytes; at += 8) {
        uint8_t *page = at < TARGET_PAGE_SIZE ? first.host : second.host;

        stq_he_p(copy + at - ROUND_DOWN(offset, 8),
                 qatomic_read((uint64_t *)(page + at % TARGET_PAGE_SIZE)));
    }
    return copy + offset % 8;
}
#endif
