/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the second tier share. */

#ifndef RVV_LOOPS_INTERNAL_H
#define RVV_LOOPS_INTERNAL_H

#include "accel/tcg/tb-cpu-state.h"
#include "vector/loops/capture.h"
#include "vector/loops/loops.h"

/* Where a loop can stop. Offsets are from its head, which may be mapped
 * anywhere.
 */
typedef struct LoopPlace {
    int64_t offset;
    VectorState state;
    /* The loop has stored the pc. */
    bool jumps;
    /* A store comes next, which plugins have seen and which may have begun. */
    bool before_store;
} LoopPlace;

typedef struct CodePage {
    int64_t offset;
    void *host;
} CodePage;

/* One attempt at a head's loop, whether or not it came to any code. */
typedef struct HotLoop {
    struct HotLoop *older;

    /* What it is for: a block's key under a mask, and at least these flags. */
    TCGTBCPUState key;
    TCGTBCPUState mask;
    LoopAssumptions assumes;
    bool may_trap;
    GArray *other_pages;

    /* What the compiler is given, until it has finished. */
    LoopRegion region;
    GPtrArray *storage;
    GArray *places;
    /* Another attempt with the same would make the same code. */
    uint64_t signature;
    unsigned instructions;
    unsigned cost_us;
    bool is_worthwhile;

    CompiledLoop compiled;
    /* Set once it is compiled, and cleared if it turns out slower. */
    LoopCode *code;
    /* The guest's code has changed. */
    bool is_stale;

    /* Of the sampled entries; and the turns that abandoning it has cost. */
    uint64_t samples;
    uint64_t sampled_ns;
    uint64_t turns_lost;
} HotLoop;

/* How often each value followed each key. */
typedef struct Tally {
    int64_t value;
    uint32_t count;
} Tally;

typedef struct LoopProfile {
    /* By the end of a block: where it went. */
    GHashTable *jumps;
    /* By the start of a block: vl. */
    GHashTable *lengths;
} LoopProfile;

struct LoopHead {
    const void *host;
    /* Newest first. Readers take no lock. */
    HotLoop *loops;
    /* Its blocks begin with a call of hot_loops_enter(). */
    bool is_entered;
    /* Samples since the last attempt, each of which raises the bar. */
    unsigned heat;
    unsigned attempts;
    /* Of a compilation that has been put off. */
    unsigned cost_us;
    LoopProfile *profile;
    /* The last recording strayed, so the next need only return here. */
    bool has_strayed;
};

/* Fuel is in about the time of a scalar instruction in translated code. */
enum {
    FUEL_PER_US = 3000,
    SAMPLE_US = 150,
    ENTRY_FUEL = 100,
};

static inline bool loops_are_eager(CPURISCVState *env)
{
    return riscv_cpu_cfg(env)->hot_loops == HOT_LOOPS_EAGER;
}

/* heads.c. The lock covers the heads' fields and the compiler's state. */
extern QemuMutex loops_lock;
/* NULL unless the page is mapped, executable RAM. */
void *loops_code_at(CPURISCVState *env, vaddr pc);
LoopHead *loops_head_at(const void *host);
HotLoop *loops_new_attempt(CPUState *cpu);
/* Makes `tb` the witness of a block: changing its code makes `loop` stale. */
void loops_watch(HotLoop *loop, TranslationBlock *tb);
/* Has the head's blocks enter its loops just if there are any. Takes the lock.
 */
void loops_update_entry(CPURISCVState *env, LoopHead *head, vaddr pc);

/* profile.c */
LoopProfile *loop_profile_new(void);
void loop_profile_free(LoopProfile *profile);
void loop_profile_count(GHashTable *table, int64_t key, int64_t value,
                        uint32_t count);
/* Most frequent first. Returns how many. */
unsigned loop_profile_find(GHashTable *table, int64_t key, const Tally **found);
/* Adds `recent`, whose addresses are absolute, to a fading `profile`. */
void loop_profile_merge(LoopProfile *profile, const LoopProfile *recent,
                        vaddr head);

/* sample.c */
void loops_refuel(CPURISCVState *env);
/* Counts a sample, and may start a recording. */
void loops_heat(CPURISCVState *env, LoopHead *head, vaddr pc, bool is_at_head);
/* The newest attempt that is for the CPU as it is now. */
HotLoop *loops_attempt_for(CPURISCVState *env, LoopHead *head);
/* The CPU is at the head, after `recent`. */
void loops_attempt(CPURISCVState *env, LoopHead *head,
                   const LoopProfile *recent);

/* record.c */
void loops_start_recording(CPURISCVState *env, LoopHead *head, vaddr pc);

/* region.c. Describes the loop that starts at the CPU's pc. */
void loops_build_region(CPURISCVState *env, const LoopProfile *profile,
                        HotLoop *loop);

/* compile.c. All but the last need the lock. */
bool loops_compiler_is_free(CPURISCVState *env, unsigned cost_us);
void loops_start_compiling(HotLoop *loop);
void loops_wait_for_compiler(void);
void loops_release(HotLoop *loop);
void loops_report(void);

/* enter.c */
bool loop_fits(CPURISCVState *env, const HotLoop *loop, uint32_t flags,
               uint64_t cs_base, uint32_t cflags);

/* traps.c */
bool loops_can_trap(CPUState *cpu);
void loops_trap_on_new_flags(CPURISCVState *env);
void loops_stop_trapping(void);
/* Returns whether a SIGFPE was a loop's. */
bool loops_note_trap(CPUState *cpu, ucontext_t *context);

#endif
