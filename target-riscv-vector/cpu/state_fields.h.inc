/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fast vector path's part of CPURISCVState. */

/*
 * Whether the translator knew the value of vl when it was last set. Only then
 * is vl a block flag, so that a chained block always finds the flags that it
 * was made for. Either value is correct at any time, so it is not migrated.
 */
bool vl_is_static;

/* Hot loops. Any values are correct between blocks, so none is migrated. */
struct {
    /* Backward jumps use it up, and then take a sample. */
    int32_t fuel;
    /* Blocks report to this thread's recorder. */
    bool recording;
    /* The compiled loop, its last checkpoint, and whether the host trapped. */
    struct HotLoop *running;
    uint32_t place;
    uint32_t trapped;
    /* A loop that was abandoned is not entered for `hold` turns. */
    const void *held;
    uint32_t hold;
    uint32_t patience;
} loops;
