/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A region while it grows. */

#ifndef RVV_LOOPS_GRAPH_H
#define RVV_LOOPS_GRAPH_H

#include "vector/loops/internal.h"

/* A block under one vector state. */
typedef struct LoopNode {
    int64_t offset;
    VectorState state;
    /* It has no instruction, and only picks a node by vl. */
    bool picks_vl;
    /* How often the recordings came here. */
    uint64_t flow;
    bool is_tried;
    /* NULL unless it is in the region. Each LOOP_GO has a node's index. */
    GArray *ops;
    unsigned instructions;
    unsigned kernels;
    bool stores;
} LoopNode;

typedef struct LoopGraph {
    CPURISCVState *env;
    const LoopProfile *profile;
    HotLoop *loop;
    /* The first is the entry. */
    GArray *nodes;
    GArray *calls;
} LoopGraph;

static inline LoopNode *loop_node(const LoopGraph *graph, int64_t index)
{
    return &g_array_index(graph->nodes, LoopNode, index);
}

/* These find or add one, and return its index. */
int loop_add_node(LoopGraph *graph, int64_t offset, VectorState state,
                  bool picks_vl);
int loop_add_place(HotLoop *loop, LoopPlace place);

/* Gives a node its ops if it can, and adds the nodes that they go to. */
void loop_fill_node(LoopGraph *graph, int index);

/* An array that lasts until the loop is compiled, even after a long jump. */
GArray *loop_new_array(HotLoop *loop, size_t element_size);

/* The key of a block at the CPU's pc, under `state`. */
TCGTBCPUState loop_block_key(CPURISCVState *env, VectorState state);

#endif
