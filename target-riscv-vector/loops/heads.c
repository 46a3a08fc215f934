/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of heads, and the end of loops whose code is changed or flushed. */

#include "qemu/osdep.h"
#include "accel/tcg/cpu-mmu-index.h"
#include "accel/tcg/internal-common.h"
#include "accel/tcg/probe.h"
#include "exec/tb-flush.h"
#include "qemu/bitmap.h"
#include "qemu/lockable.h"
#include "vector/loops/internal.h"

/* After so many, everything is flushed, as when TCG's own buffer is full. */
enum { MOST_ATTEMPTS = 1024 };
enum { FILTER_BITS = 1 << 16 };

QemuMutex loops_lock;
/* By the host's address of their code. */
static GHashTable *heads;
static GPtrArray *attempts;
/* Has a bit for each head that is entered, so that translation seldom looks. */
static DECLARE_BITMAP(filter, FILTER_BITS);
/* Blocks are being invalidated although their code has not changed. */
static __thread bool is_only_retranslating;

static long filter_bit(const void *host)
{
    return (long)((uintptr_t)host / 2 % (FILTER_BITS - 1));
}

bool hot_loops_may_start_at(const void *host)
{
    return test_bit(filter_bit(host), filter);
}

LoopHead *hot_loops_head_to_enter(const void *host)
{
    if (hot_loops_may_start_at(host)) {
        QEMU_LOCK_GUARD(&loops_lock);
        LoopHead *head = g_hash_table_lookup(heads, host);

        return head && head->is_entered ? head : NULL;
    }
    return NULL;
}

void *loops_code_at(CPURISCVState *env, vaddr pc)
{
    void *host;

    probe_access_flags(env, pc, 1, MMU_INST_FETCH,
                       cpu_mmu_index(env_cpu(env), true), true, &host, 0);
    return host;
}

/* No real block has these flags, since its XL is never 0. */
enum { WITNESS_FLAGS = 0 };

void loops_watch(HotLoop *loop, TranslationBlock *tb)
{
    tb->flags = WITNESS_FLAGS;
    tb->cs_base = (uintptr_t)loop;
    /* Else one that is no shorter could be dropped as its duplicate. */
    tb->cflags = (tb->cflags & ~CF_COUNT_MASK) | (tb->icount & CF_COUNT_MASK);
}

/* This may be in a signal handler, or under any of TCG's locks. */
static bool may_invalidate(TranslationBlock *tb)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): see loops_watch(). */
    HotLoop *loop = (HotLoop *)tb->cs_base;
    CPUState *cpu;

    if (tb->flags != WITNESS_FLAGS) {
        return true;
    }
    if (is_only_retranslating) {
        return false;
    }
    /* Whoever is running it leaves at the end of the turn. */
    if (!qatomic_xchg(&loop->is_stale, true)) {
        CPU_FOREACH (cpu) {
            qatomic_set(&cpu->neg.icount_decr.u16.high, -1);
        }
    }
    return true;
}

static void forget_all(void)
{
    QEMU_LOCK_GUARD(&loops_lock);
    loops_wait_for_compiler();
    g_hash_table_remove_all(heads);
    g_ptr_array_set_size(attempts, 0);
    bitmap_zero(filter, FILTER_BITS);
}

static void free_head(void *data)
{
    LoopHead *head = data;

    loop_profile_free(head->profile);
    g_free(head);
}

static void free_attempt(void *data)
{
    HotLoop *loop = data;

    loops_release(loop);
    g_ptr_array_unref(loop->storage);
    g_array_unref(loop->places);
    g_array_unref(loop->other_pages);
    g_free(loop);
}

LoopHead *loops_head_at(const void *host)
{
    static const TBWatcher watcher = { may_invalidate, forget_all };
    LoopHead *head;

    if (!heads) {
        heads = g_hash_table_new_full(NULL, NULL, NULL, free_head);
        attempts = g_ptr_array_new_with_free_func(free_attempt);
        qatomic_store_release(&tb_watcher, &watcher);
    }
    head = g_hash_table_lookup(heads, host);
    if (!head) {
        head = g_new0(LoopHead, 1);
        head->host = host;
        g_hash_table_insert(heads, (void *)host, head);
    }
    return head;
}

HotLoop *loops_new_attempt(CPUState *cpu)
{
    HotLoop *loop = g_new0(HotLoop, 1);

    loop->storage =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    loop->places = g_array_new(false, false, sizeof(LoopPlace));
    loop->other_pages = g_array_new(false, false, sizeof(CodePage));
    g_ptr_array_add(attempts, loop);
    if (attempts->len == MOST_ATTEMPTS) {
        queue_tb_flush(cpu);
    }
    return loop;
}

/* Drops the stale loops. Returns whether any of the rest has code. */
static bool prune(LoopHead *head)
{
    bool has_code = false;

    for (HotLoop **link = &head->loops; *link;) {
        HotLoop *loop = *link;

        if (qatomic_read(&loop->is_stale)) {
            qatomic_store_release(link, loop->older);
            /* What is here now may be another program. */
            head->attempts = 0;
            g_clear_pointer(&head->profile, loop_profile_free);
        } else {
            has_code |= qatomic_read(&loop->code) != NULL;
            link = &loop->older;
        }
    }
    return has_code;
}

void loops_update_entry(CPURISCVState *env, LoopHead *head, vaddr pc)
{
    tb_page_addr_t address;

    WITH_QEMU_LOCK_GUARD(&loops_lock)
    {
        if (prune(head) == head->is_entered) {
            return;
        }
        head->is_entered = !head->is_entered;
        set_bit(filter_bit(head->host), filter);
    }
    /* A block that runs into the head will now end before it. */
    WITH_MMAP_LOCK_GUARD()
    {
        if (loops_code_at(env, pc) == head->host) {
            address = get_page_addr_code(env, pc);
            is_only_retranslating = true;
            if (address != -1) {
                tb_invalidate_phys_range(NULL, address, address);
            }
            is_only_retranslating = false;
        }
    }
}

static void __attribute__((constructor)) make_lock(void)
{
    qemu_mutex_init(&loops_lock);
}
