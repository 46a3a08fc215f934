/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Follows a thread from a hot head until it is back there, some thousands of
 * blocks later. Meanwhile it runs blocks that are translated to report here. A
 * signal or an interrupt adds a false jump, which at worst compiles too much.
 */

#include "qemu/osdep.h"
#include "accel/tcg/cpu-loop.h"
#include "exec/translation-block.h"
#include "qemu/lockable.h"
#include "vector/loops/internal.h"

enum {
    ENOUGH_BLOCKS = 6000,
    /* Then it has left the loop, and translating for this is a waste. */
    TOO_MANY_BLOCKS = 4 * ENOUGH_BLOCKS,
    TOO_MANY_DIFFERENT = 500,
    /* Else it would compile the whole of a program's outermost loops. */
    TOO_MANY_IF_EAGER = 48,
};

typedef struct {
    CPURISCVState *env;
    const void *head;
    vaddr head_pc;
    unsigned enough;
    LoopProfile *profile;
    vaddr last_end;
    unsigned blocks;
} Recorder;

static __thread Recorder recorder;

void loops_start_recording(CPURISCVState *env, LoopHead *head, vaddr pc)
{
    loop_profile_free(recorder.profile);
    recorder =
        (Recorder){ env, head->host, pc, head->has_strayed ? 0 : ENOUGH_BLOCKS,
                    loop_profile_new() };
    head->has_strayed = false;
    env->loops.recording = true;
}

/* A loop can be hot although much other code runs between two visits. */
static void keep_what_was_seen(void)
{
    LoopHead *head;

    QEMU_LOCK_GUARD(&loops_lock);
    head = loops_head_at(recorder.head);
    head->profile = head->profile ?: loop_profile_new();
    loop_profile_merge(head->profile, recorder.profile, recorder.head_pc);
    head->has_strayed = true;
}

/* The head at which to finish, if this is one. */
static LoopHead *finishing_head(CPURISCVState *env, vaddr pc)
{
    bool is_eager = loops_are_eager(env);
    const void *host;
    LoopHead *head;

    if (pc >= recorder.last_end ||
        (!is_eager && recorder.blocks < recorder.enough) ||
        !g_hash_table_contains(recorder.profile->lengths, loop_key(pc))) {
        return NULL;
    }
    host = loops_code_at(env, pc);
    if (!host || (!is_eager && host != recorder.head)) {
        return NULL;
    }
    QEMU_LOCK_GUARD(&loops_lock);
    head = loops_head_at(host);
    /* An eager CPU takes any new loop, as its first may have ended. */
    return host == recorder.head || !loops_attempt_for(env, head) ? head : NULL;
}

static G_NORETURN void finish(CPURISCVState *env, vaddr pc, LoopHead *head)
{
    env->loops.recording = false;
    env->pc = pc;
    if (head) {
        loops_attempt(env, head, recorder.profile);
    }
    if (recorder.env == env) {
        loop_profile_free(recorder.profile);
        recorder = (Recorder){};
    }
    cpu_loop_exit_noexc(env_cpu(env));
}

void hot_loops_record(CPURISCVState *env, uint64_t pc,
                      const TranslationBlock *tb)
{
    LoopProfile *profile = recorder.profile;
    LoopHead *head;

    /* A new thread inherits the flag, and one thread may run several CPUs. */
    if (recorder.env != env) {
        finish(env, pc, NULL);
    }
    if (recorder.blocks++) {
        loop_profile_count(profile->jumps, (int64_t)recorder.last_end,
                           (int64_t)pc, 1);
    }
    head = finishing_head(env, pc);
    loop_profile_count(profile->lengths, (int64_t)pc, env->vl, 1);
    if (head || recorder.blocks > TOO_MANY_BLOCKS ||
        g_hash_table_size(profile->lengths) >
            (loops_are_eager(env) ? TOO_MANY_IF_EAGER : TOO_MANY_DIFFERENT)) {
        if (!head && !loops_are_eager(env)) {
            keep_what_was_seen();
        }
        finish(env, pc, head);
    }
    recorder.last_end = pc + tb->size;
}
