/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a compiled loop, and has translated code go on from where it stops. */

#include "qemu/osdep.h"
#include "accel/tcg/cpu-loop.h"
#include "accel/tcg/internal-common.h"
#include "fpu/softfloat-helpers.h"
#include "qemu/timer.h"
#include "target/riscv/trace.h"
#include "vector/loops/internal.h"

enum { MOST_PATIENCE = 4096 };

bool loop_fits(CPURISCVState *env, const HotLoop *loop, uint32_t flags,
               uint64_t cs_base, uint32_t cflags)
{
    const LoopAssumptions *assumes = &loop->assumes;

    return !((flags ^ loop->key.flags) & loop->mask.flags) &&
           !((cs_base ^ loop->key.cs_base) & loop->mask.cs_base) &&
           cflags == loop->key.cflags && !qatomic_read(&loop->is_stale) &&
           (!assumes->has_vxrm || assumes->vxrm == env->vxrm) &&
           (!assumes->has_float ||
            (!(assumes->flags & ~get_float_exception_flags(&env->fp_status)) &&
             (!loop->may_trap || loops_can_trap(env_cpu(env)))));
}

/* A mapping can change only between blocks, so once is enough. */
static bool is_mapped(CPURISCVState *env, const HotLoop *loop)
{
    for (unsigned i = 0; i < loop->other_pages->len; i++) {
        const CodePage *page = &g_array_index(loop->other_pages, CodePage, i);

        if (loops_code_at(env, env->pc + page->offset) != page->host) {
            return false;
        }
    }
    return true;
}

/*
 * Translated code has to get past whatever stopped the loop. That may be many
 * turns after the checkpoint, so each failure in a row doubles the wait.
 */
static void hold_off(CPURISCVState *env, HotLoop *loop)
{
    bool is_stuck = env->loops.held == loop && env->loops.place == 0;

    env->loops.patience =
        is_stuck ? MIN(2 * env->loops.patience, MOST_PATIENCE) : 1;
    env->loops.hold = env->loops.patience;
    env->loops.held = loop;
    qatomic_add(&loop->turns_lost, env->loops.hold);
}

/* Returns whether the next block has to come from the main loop. */
static bool resume(CPURISCVState *env, bool was_abandoned)
{
    HotLoop *loop = g_steal_pointer(&env->loops.running);
    const LoopPlace *place =
        &g_array_index(loop->places, LoopPlace, env->loops.place);

    if (loop->compiled.relies_on_traps) {
        loops_stop_trapping();
    }
    if (!place->jumps) {
        env->pc += place->offset;
    }
    if (!place->state.is_inherited) {
        env->vtype = place->state.vtype;
        env->vill = false;
        env->vl_is_static = false;
    }
    trace_riscv_hot_loop_left(loop->region.pc, env->pc,
                              was_abandoned ? "abandoned" : "finished");
    if (was_abandoned) {
        hold_off(env, loop);
    } else if (!place->jumps && place->offset == 0) {
        /* It may have run nothing, as with a vl that it was not made for. */
        env->loops.held = loop;
        env->loops.hold = env->loops.patience = 1;
    } else if (env->loops.held == loop) {
        env->loops.held = NULL;
    }
    /* No handler may run between the parts of a store. */
    if (place->before_store) {
        env_cpu(env)->cflags_next_tb =
            curr_cflags(env_cpu(env)) | CF_NOIRQ | 1 |
            (loop->assumes.has_plugin ? CF_MEMI_ONLY : 0);
    }
    return place->before_store;
}

static bool run(CPURISCVState *env, HotLoop *loop, LoopCode *code)
{
    env->loops.place = 0;
    env->loops.running = loop;
    if (loop->compiled.relies_on_traps) {
        loops_trap_on_new_flags(env);
    }
    return resume(env, !code(env));
}

/* A loop that is entered very often may be missing a path, or not be worth it.
 */
static bool run_sampled(CPURISCVState *env, LoopHead *head, HotLoop *loop,
                        LoopCode *code)
{
    vaddr pc = env->pc;
    int64_t start = get_clock();
    bool must_exit = run(env, loop, code);

    qatomic_add(&loop->sampled_ns, get_clock() - start);
    qatomic_add(&loop->samples, !loops_are_eager(env));
    loops_refuel(env);
    loops_heat(env, head, pc, false);
    return must_exit;
}

uint64_t hot_loops_enter(CPURISCVState *env, LoopHead *head,
                         const TranslationBlock *tb)
{
    HotLoop *loop = qatomic_load_acquire(&head->loops);
    LoopCode *code = NULL;

    for (; loop; loop = qatomic_load_acquire(&loop->older)) {
        code = qatomic_load_acquire(&loop->code);
        if (code &&
            loop_fits(env, loop, tb->flags, tb->cs_base, tb_cflags(tb))) {
            break;
        }
    }
    if (!loop || !QTAILQ_EMPTY(&env_cpu(env)->breakpoints)) {
        return false;
    }
    if (unlikely(env->loops.held == loop) && env->loops.hold) {
        env->loops.hold--;
        return false;
    }
    if (!is_mapped(env, loop)) {
        return false;
    }
    env->loops.fuel -= ENTRY_FUEL;
    if (env->loops.fuel < 0 ? run_sampled(env, head, loop, code)
                            : run(env, loop, code)) {
        cpu_loop_exit_noexc(env_cpu(env));
    }
    return true;
}

bool hot_loops_is_running_stale(CPURISCVState *env)
{
    return env->loops.running && qatomic_read(&env->loops.running->is_stale);
}

#ifdef CONFIG_USER_ONLY
/* Returns false unless the loop has its own way out of this fault. */
static bool redirect(const HotLoop *loop, ucontext_t *context)
{
#ifdef __x86_64__
    greg_t *pc = &context->uc_mcontext.gregs[REG_RIP];

    for (const LoopFault *fault = loop->compiled.faults; fault && fault->access;
         fault++) {
        if (*pc == (intptr_t)&fault->access + fault->access) {
            *pc = (intptr_t)&fault->next + fault->next;
            return true;
        }
    }
#endif
    return false;
}

bool hot_loops_host_signal(CPUState *cpu, int number, ucontext_t *context)
{
    CPURISCVState *env = cpu_env(cpu);

    if (number == SIGFPE) {
        return loops_note_trap(cpu, context);
    }
    if (!env->loops.running || (number != SIGSEGV && number != SIGBUS)) {
        return false;
    }
    /* Translated code will meet the same fault, and knows what it means. */
    if (redirect(env->loops.running, context)) {
        return true;
    }
    env->retry_addr = 0;
    resume(env, true);
    sigprocmask(SIG_SETMASK, &context->uc_sigmask, NULL);
    cpu_loop_exit_noexc(cpu);
}
#endif
