/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The second tier, as the rest of the emulator sees it.
 *
 * Backward jumps are sampled (sample.c). Once one's target is hot, its thread
 * records where the next blocks go (record.c). The frequent ones are translated
 * again (capture.c) into a region (region.c), which another thread compiles
 * (compile.c). The target's block then begins by entering that (enter.c).
 */

#ifndef RVV_LOOPS_LOOPS_H
#define RVV_LOOPS_LOOPS_H

#include "cpu.h"

typedef enum HotLoopsMode {
    HOT_LOOPS_OFF,
    HOT_LOOPS_ON,
    HOT_LOOPS_EAGER,
} HotLoopsMode;

void hot_loops_add_property(Object *cpu);

/* Where loops start. It lasts until the blocks are flushed. */
typedef struct LoopHead LoopHead;

/* For translation. `host` is the address of the guest's code. */
bool hot_loops_may_start_at(const void *host);
LoopHead *hot_loops_head_to_enter(const void *host);

/* Translated code calls these, and they may leave it by a long jump. */
void hot_loops_sample(CPURISCVState *env, uint64_t target);
void hot_loops_record(CPURISCVState *env, uint64_t pc,
                      const TranslationBlock *tb);
/* Returns whether it ran a loop, and so changed the pc. */
uint64_t hot_loops_enter(CPURISCVState *env, LoopHead *head,
                         const TranslationBlock *tb);

/* Whether the CPU is in a compiled loop whose guest code has changed. */
bool hot_loops_is_running_stale(CPURISCVState *env);

#ifdef CONFIG_USER_ONLY
/*
 * For a fault or trap on the host. Returns false if it was not a loop's. If it
 * was, it may not return.
 */
bool hot_loops_host_signal(CPUState *cpu, int number, ucontext_t *context);
#endif

#endif
