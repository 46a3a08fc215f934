/* SPDX-License-Identifier: GPL-2.0-or-later */
/* libspine_tcm.so, through ggml's own header. Prints the layout, and block 3.
 */

#define SPINE_TCM_DIRECT_LINK
#include <pthread.h>
#include <spine_tcm.h>

#include "user/board.h"

enum { BLOCK = 3, TURNS = 200 };

/* With no turns, a yield between the load and the store would lose counts. */
static void *count_in_turn(void *unused)
{
    for (int turn = 0; turn < TURNS; turn++) {
        volatile int *count = spine_tcm_mem_try_wait(BLOCK, SIZE_MAX / 2);
        int before = *count;

        sched_yield();
        *count = before + 1;
        CHECK(spine_tcm_mem_release(BLOCK) == 0, "release");
    }
    return NULL;
}

static void *cannot_take(void *unused)
{
    CHECK(spine_tcm_mem_query(BLOCK) == 1 &&
              !spine_tcm_mem_try_wait(BLOCK, 0) &&
              spine_tcm_mem_release(BLOCK) != 0,
          "it is another thread's");
    return NULL;
}

int main(void)
{
    spine_tcm_mem_info_t layout;
    spine_tcm_block_info_t block;
    pthread_t thread;
    int *count = spine_tcm_mem_get(BLOCK);

    CHECK(spine_tcm_is_available() && spine_tcm_mem_info(&layout) == 0 &&
              !layout.is_fake_tcm,
          "no TCM");
    CHECK(count && spine_tcm_mem_get(BLOCK) == count &&
              spine_tcm_mem_free(BLOCK) == 0,
          "get");
    CHECK(!spine_tcm_mem_get(-1) &&
              !spine_tcm_mem_try_wait((int)layout.blk_num, SIZE_MAX),
          "no such block");

    pthread_create(&thread, NULL, count_in_turn, NULL);
    count_in_turn(NULL);
    pthread_join(thread, NULL);
    CHECK(*count == 2 * TURNS, "the count is %d", *count);

    CHECK(spine_tcm_mem_try_wait(BLOCK, 0) == count &&
              spine_tcm_block_info(BLOCK, &block) == 0,
          "a turn");
    CHECK(block.va == count && block.size == layout.blk_size &&
              block.is_acquired && block.owner_tid == gettid(),
          "the block");
    pthread_create(&thread, NULL, cannot_take, NULL);
    pthread_join(thread, NULL);
    /* Processes share the direct driver's blocks, which name their harts. */
    if (block.cpu_affinity_mask) {
        CHECK(STATUS_OF(cannot_take(NULL)) == 0, "another process");
    }
    CHECK(spine_tcm_mem_force_release(BLOCK) == 0 &&
              spine_tcm_mem_query(BLOCK) == 0,
          "force");
    CHECK(spine_tcm_mem_free(BLOCK) == 0 && spine_tcm_mem_free(BLOCK) != 0,
          "free");

    printf("%#zx %zu %#lx %#lx", layout.blk_size, layout.blk_num,
           block.phys_addr, block.cpu_affinity_mask);
    return 0;
}
