/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one table of SpacemiT's boards: harts, cores, caches, clocks and TCM. */

#ifndef SMT_CPU_BOARDS_H
#define SMT_CPU_BOARDS_H

#include "qemu/bitops.h"

enum {
    SPACEMIT_VENDOR_ID = 0x710,
    SPACEMIT_TIMER_HZ = 24000000,
    SPACEMIT_LINE_BYTES = 64,
    /* So many harts share a second-level cache. */
    SPACEMIT_CLUSTER_HARTS = 4,
    SPACEMIT_MAX_TCM_BLOCKS = 8,
    XSMTVDOT_VLEN = 256,
    XSMTVDOTII_VLEN = 1024,
};

/* In the order of sysfs, and of the auxiliary vector. */
enum { CACHE_L1I, CACHE_L1D, CACHE_L2, CACHE_COUNT };

typedef struct SpacemitCache {
    unsigned kib;
    unsigned ways;
} SpacemitCache;

typedef struct SpacemitCore {
    /* As /proc/cpuinfo has them. The CPU model is built from `isa` too. */
    const char *model_name;
    const char *compatible;
    const char *isa;
    /* Extensions that the core has and its `isa` leaves out. */
    const char *unlisted;

    unsigned vlen;
    uint64_t marchid;
    uint64_t mimpid;
    unsigned megahertz;
    SpacemitCache caches[CACHE_COUNT];

    /* Vector elements must be naturally aligned in memory. */
    bool aligned_elements;
    /* What runs while vill is set. */
    bool matrix_under_vill;
    bool moves_under_vill;
} SpacemitCore;

typedef struct SpacemitTcm {
    /* The driver of /dev/tcm allocates, or else maps the blocks directly. */
    bool allocates;
    unsigned block_count;
    unsigned block_bytes;
    struct {
        uint64_t address;
        uint32_t harts;
    } blocks[SPACEMIT_MAX_TCM_BLOCKS];
} SpacemitTcm;

typedef struct SpacemitBoard {
    const char *model;
    const char *compatible;
    int hart_count;
    /* Those that the device tree marks with cpu-ai. */
    uint32_t ai_harts;
    uint32_t matrix_harts;
    const SpacemitCore *regular_core;
    const SpacemitCore *ai_core;
    /* The minor version of its Linux 6. */
    int linux_minor;
    SpacemitTcm tcm;
} SpacemitBoard;

extern const SpacemitBoard spacemit_k1;
extern const SpacemitBoard spacemit_k3;

static inline uint32_t spacemit_all_harts(const SpacemitBoard *board)
{
    return MAKE_64BIT_MASK(0, board->hart_count);
}

static inline const SpacemitCore *spacemit_core_of(const SpacemitBoard *board,
                                                   int hart)
{
    return board->ai_harts & BIT(hart) ? board->ai_core : board->regular_core;
}

/* If so, a thread is either a regular or an AI one, and keeps to its core. */
static inline bool spacemit_has_classes(const SpacemitBoard *board)
{
    return board->regular_core != board->ai_core;
}

static inline unsigned spacemit_cache_sets(const SpacemitCache *cache)
{
    return cache->kib * 1024 / cache->ways / SPACEMIT_LINE_BYTES;
}

/* Takes one property of a device tree's node, such as "/cpus/cpu@0". */
typedef void SpacemitSetProperty(void *tree, const char *node, const char *name,
                                 const void *value, int size);

/*
 * Gives the properties that say which kind of hart `number` is, and its caches.
 * The second-level cache of its cluster gets `cache_phandle`.
 */
void spacemit_describe_hart(const SpacemitCore *core, int number, bool is_ai,
                            uint32_t cache_phandle, SpacemitSetProperty *set,
                            void *tree);

#endif
