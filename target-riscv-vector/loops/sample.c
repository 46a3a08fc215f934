/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What to compile, and when. A loop is compiled once it has taken as long as
 * that will, so a program never loses more than it might have gained.
 */

#include "qemu/osdep.h"
#include "accel/tcg/cpu-loop.h"
#include "accel/tcg/cpu-ops.h"
#include "accel/tcg/internal-common.h"
#include "qemu/lockable.h"
#include "qemu/timer.h"
#include "target/riscv/trace.h"
#include "vector/loops/internal.h"

/* No compilation is quicker. */
enum { LEAST_COST_US = 6000 };
enum { MOST_DOUBLINGS = 12, MOST_EAGER_ATTEMPTS = 8, MOST_MISSED = 15 };
/* Entering and abandoning a loop takes about as long. */
enum { SHORT_RUN_NS = 200 };

void loops_refuel(CPURISCVState *env)
{
    static __thread uint32_t noise;

    /* A steady period could keep missing one loop of a steady program. */
    noise = noise * 1664525 + 1013904223;
    env->loops.fuel = loops_are_eager(env)
                          ? 0
                          : (int32_t)(SAMPLE_US * FUEL_PER_US / 2 +
                                      (noise >> 8) % (SAMPLE_US * FUEL_PER_US));
}

HotLoop *loops_attempt_for(CPURISCVState *env, LoopHead *head)
{
    CPUState *cpu = env_cpu(env);
    TCGTBCPUState now = cpu->cc->tcg_ops->get_tb_cpu_state(cpu);
    HotLoop *loop = head->loops;

    while (loop &&
           !loop_fits(env, loop, now.flags, now.cs_base, curr_cflags(cpu))) {
        loop = loop->older;
    }
    return loop;
}

static bool is_due(CPURISCVState *env, LoopHead *head, bool is_at_head)
{
    unsigned cost_us = MAX(head->cost_us, LEAST_COST_US);
    unsigned doublings = MIN(head->attempts, MOST_DOUBLINGS);

    if (loops_are_eager(env)) {
        return head->heat > 16U << 2 * doublings ||
               (is_at_head && head->attempts < MOST_EAGER_ATTEMPTS &&
                !loops_attempt_for(env, head));
    }
    return head->heat >= MAX(cost_us, LEAST_COST_US << doublings) / SAMPLE_US &&
           loops_compiler_is_free(env, cost_us);
}

void loops_heat(CPURISCVState *env, LoopHead *head, vaddr pc, bool is_at_head)
{
    loops_report();
    loops_update_entry(env, head, pc);
    QEMU_LOCK_GUARD(&loops_lock);
    head->heat++;
    if (is_due(env, head, is_at_head)) {
        head->heat = 0;
        head->attempts += !loops_are_eager(env);
        loops_start_recording(env, head, pc);
    }
}

/*
 * Fuel only guesses at time. If two samples in a row meet one loop, the time
 * between them was most likely its own. Returns how many more that is worth.
 */
static unsigned samples_missed(const LoopHead *head)
{
    static __thread const LoopHead *last;
    static __thread int64_t last_ns;
    int64_t now = get_clock();
    int64_t periods = head == last ? (now - last_ns) / (SAMPLE_US * 1000) : 0;

    last = head;
    last_ns = now;
    return CLAMP(periods - 1, 0, MOST_MISSED);
}

void hot_loops_sample(CPURISCVState *env, uint64_t target)
{
    const void *host = loops_code_at(env, target);
    LoopHead *head;

    loops_refuel(env);
    if (!host || env->vstart) {
        return;
    }
    WITH_QEMU_LOCK_GUARD(&loops_lock)
    {
        head = loops_head_at(host);
        head->heat += loops_are_eager(env) ? 0 : samples_missed(head);
    }
    loops_heat(env, head, target, true);
    if (env->loops.recording) {
        env->pc = target;
        cpu_loop_exit_noexc(env_cpu(env));
    }
}

static bool is_mostly_abandoned(const HotLoop *loop)
{
    uint64_t entries = loop->samples * (SAMPLE_US * FUEL_PER_US / ENTRY_FUEL);

    return loop->turns_lost > 16 && 4 * loop->turns_lost > entries;
}

/* Returns why not to compile `loop`, which would follow `last`, or NULL. */
static const char *judge(HotLoop *loop, HotLoop *last)
{
    if (!loop->region.block_count) {
        return "it has an instruction that cannot be compiled, or has ended";
    }
    if (!loop->is_worthwhile) {
        if (last) {
            qatomic_set(&last->code, NULL);
        }
        return "it is left too soon";
    }
    if (!last || last->signature != loop->signature) {
        return NULL;
    }
    if (!is_mostly_abandoned(last)) {
        return "nothing has changed";
    }
    /* NaNs, most likely. */
    if (last->may_trap && last->assumes.has_float) {
        qatomic_set(&last->code, NULL);
        loop->may_trap = false;
        return NULL;
    }
    if (last->sampled_ns <= last->samples * SHORT_RUN_NS) {
        qatomic_set(&last->code, NULL);
    }
    return "it is abandoned too often";
}

/* Returns false to put it off. */
static bool settle(CPURISCVState *env, LoopHead *head, HotLoop *loop)
{
    HotLoop *last = loops_attempt_for(env, head);
    bool is_eager = loops_are_eager(env);
    const char *refusal;

    loop->may_trap = loops_can_trap(env_cpu(env)) &&
                     (!last || !last->assumes.has_float || last->may_trap);
    refusal = judge(loop, last);
    if (is_eager) {
        loops_wait_for_compiler();
        head->attempts++;
    }
    if (refusal) {
        trace_riscv_hot_loop_refused(env->pc, refusal);
        /* This one only tells when the code changes. */
        if (last) {
            return true;
        }
        loop->signature = 0;
    } else if (!is_eager &&
               (loop->cost_us > 2 * MAX(head->cost_us, LEAST_COST_US) ||
                !loops_compiler_is_free(env, loop->cost_us))) {
        return false;
    } else {
        loops_start_compiling(loop);
    }
    loop->older = head->loops;
    qatomic_store_release(&head->loops, loop);
    if (is_eager) {
        loops_wait_for_compiler();
    }
    return true;
}

void loops_attempt(CPURISCVState *env, LoopHead *head,
                   const LoopProfile *recent)
{
    LoopProfile *profile;
    HotLoop *loop;

    WITH_QEMU_LOCK_GUARD(&loops_lock)
    {
        loop = loops_new_attempt(env_cpu(env));
        profile = g_steal_pointer(&head->profile) ?: loop_profile_new();
    }
    /* Translation takes locks of its own, under which it may want ours. */
    loop_profile_merge(profile, recent, env->pc);
    loops_build_region(env, profile, loop);
    WITH_QEMU_LOCK_GUARD(&loops_lock)
    {
        loop_profile_free(head->profile);
        head->profile = profile;
        if (!settle(env, head, loop)) {
            head->heat += MAX(head->cost_us, LEAST_COST_US) / SAMPLE_US;
            head->attempts -= head->attempts > 0;
        }
        head->cost_us = loop->cost_us;
        if (!loop->region.blocks) {
            g_ptr_array_set_size(loop->storage, 0);
        }
    }
    loops_report();
    loops_update_entry(env, head, env->pc);
}
