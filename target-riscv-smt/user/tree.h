/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What all the processes that descend from one start of the emulator share, as
 * they would share a board.
 */

#ifndef SMT_USER_TREE_H
#define SMT_USER_TREE_H

#include "qemu/units.h"

typedef struct SmtTask {
    /*
     * Its hart mask, and above that a number that tells it from earlier tasks
     * with the same tid. Anyone may change the mask.
     */
    uint64_t state;
    /* The mask that it is running guest code under, or 0 if it is not. */
    uint32_t running_on;
} SmtTask;

enum {
    MAX_TID = 1 << 22, /* Linux's limit. */
    MAX_TCM_BYTES = 3 * MiB,
    MAX_TCM_PAGES = MAX_TCM_BYTES / (4 * KiB),
};

/* Only the pages that are used take memory. */
typedef struct {
    /* First, so that it is aligned for any size of page. */
    uint8_t tcm[MAX_TCM_BYTES];
    bool tcm_was_opened;
    /* For the allocator: the shared memory segment that has each page, plus 1.
     */
    int tcm_owners[MAX_TCM_PAGES];
    pthread_mutex_t tcm_lock;

    uint32_t serial; /* Random, to tell trees apart. */
    uint32_t births;
    uint32_t moves; /* A futex, for tree_wake(). */
    SmtTask tasks[MAX_TID];
} Tree;

extern Tree *tree;

/*
 * Joins the tree of that id if it still has a process, or else makes one.
 * Returns whether it joined.
 */
bool tree_join(int id);
int tree_id(void);

/* The tree now has, or had, another process. Call it in each of them. */
void tree_watch(void);

/* Has every thread of the tree come out of guest code for a moment. */
void tree_wake(void);

#endif
