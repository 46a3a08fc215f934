/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Grows a region from its head, the most frequent block first. */

#include "qemu/osdep.h"
#include "qemu/xxhash.h"
#include "vector/cpu/layout.h"
#include "vector/loops/graph.h"
#include "vector/translate/block_flags.h"

/* The compiler's time, as measured on a Zen 5. */
enum { REGION_US = 4000, BLOCK_US = 150, INSTRUCTION_US = 60, KERNEL_US = 250 };
enum {
    /* A path is left out if the head runs so many times as often. */
    RARE = 128,
    /* Or this many, in a region that is already slow to compile. */
    SELDOM = 8,
    SLOW_US = 100000,
    TOO_SLOW_US = 600000,
};
/* One store in so many instructions, of a region that has at most so many. */
enum { OFTEN = 32, SMALL = 200 };
/* In fuel, beside an instruction's 1. */
enum { KERNEL_FUEL = 8, TRAPS_FUEL = 150 };

#define FOR_EACH_GO(op, node)                                                  \
    for (LoopOp * (op) = (LoopOp *)(node)->ops->data;                          \
         (op) < (LoopOp *)(node)->ops->data + (node)->ops->len; (op)++)        \
        if ((op)->opcode == LOOP_GO)

static unsigned cost_of(const LoopGraph *graph, const LoopNode *node)
{
    /* A longer register takes more host vectors. */
    unsigned kernel_us =
        KERNEL_US * (riscv_cpu_cfg(graph->env)->vlenb > 64 ? 2 : 1);

    return BLOCK_US + node->instructions * INSTRUCTION_US +
           node->kernels * kernel_us;
}

static int most_frequent_untried(const LoopGraph *graph)
{
    int best = -1;

    for (int i = 0; i < graph->nodes->len; i++) {
        if (!loop_node(graph, i)->is_tried &&
            (best < 0 ||
             loop_node(graph, i)->flow > loop_node(graph, best)->flow)) {
            best = i;
        }
    }
    return best;
}

/* Returns false if a block needs the vtype, which is still the entry's. */
static bool grow(LoopGraph *graph, VectorState entry)
{
    bool is_eager = loops_are_eager(graph->env);
    const Tally *seen;
    unsigned lengths = loop_profile_find(graph->profile->lengths, 0, &seen);
    uint64_t turns = 0;
    unsigned cost = 0;

    while (lengths--) {
        turns += seen[lengths].count;
    }
    g_array_set_size(graph->nodes, 0);
    g_array_set_size(graph->loop->places, 0);
    loop_add_place(graph->loop, (LoopPlace){ 0, { .is_inherited = true } });
    loop_add_node(graph, 0, entry, !entry.is_inherited);
    loop_node(graph, 0)->flow = turns;

    for (int next = 0; next >= 0 && cost < TOO_SLOW_US;
         next = most_frequent_untried(graph)) {
        uint64_t flow = loop_node(graph, next)->flow;

        if (flow == 0 ||
            (!is_eager && flow * (cost < SLOW_US ? RARE : SELDOM) < turns)) {
            break;
        }
        loop_node(graph, next)->is_tried = true;
        loop_fill_node(graph, next);
        cost += cost_of(graph, loop_node(graph, next));
        if (graph->loop->assumes.vtype && entry.is_inherited &&
            !graph->env->vill) {
            return false;
        }
    }
    return true;
}

static bool stays_inside(const LoopGraph *graph, const LoopOp *go)
{
    return go->args[0].value != LOOP_NO_BLOCK &&
           loop_node(graph, go->args[0].value)->ops;
}

/* Drops the nodes that lead only out. */
static void prune(LoopGraph *graph)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = (int)graph->nodes->len - 1; i >= 0; i--) {
            LoopNode *node = loop_node(graph, i);
            bool stays = false;

            if (node->ops) {
                FOR_EACH_GO(op, node)
                {
                    stays |= stays_inside(graph, op);
                }
                node->ops = stays ? node->ops : NULL;
                changed |= !stays;
            }
        }
    }
}

static void assess(const LoopGraph *graph)
{
    HotLoop *loop = graph->loop;
    uint64_t work = 0;
    uint64_t exits = 1;
    uint64_t executed = 0;
    uint64_t stores = 0;

    loop->cost_us = REGION_US;
    loop->signature = 1 + loop->assumes.flags;
    for (int i = 0; i < graph->nodes->len; i++) {
        const LoopNode *node = loop_node(graph, i);
        uint64_t flow = 0;

        if (!node->ops) {
            continue;
        }
        FOR_EACH_GO(op, node)
        {
            flow += op->args[2].value;
            exits += stays_inside(graph, op) ? 0 : op->args[2].value;
        }
        /* An inner loop's head has gained turns since it was filled. */
        flow = i == 0 ? flow : MAX(flow, node->flow);
        work += flow * (node->instructions + node->kernels * KERNEL_FUEL);
        executed += flow * node->instructions;
        stores += flow * node->stores;
        loop->cost_us += cost_of(graph, node);
        loop->instructions += node->instructions;
        loop->signature +=
            qemu_xxhash5(node->offset, node->state.vl, node->state.vtype);
    }
    loop->region.stores_often =
        stores * OFTEN > executed && loop->instructions <= SMALL;
    loop->is_worthwhile =
        loops_are_eager(graph->env) ||
        work > exits * (2 * ENTRY_FUEL +
                        (loop->assumes.has_float ? TRAPS_FUEL : 0));
}

static void describe(LoopGraph *graph)
{
    GArray *blocks = loop_new_array(graph->loop, sizeof(LoopBlock));
    int *numbers = g_new(int, graph->nodes->len);
    LoopRegion *region = &graph->loop->region;

    for (int i = 0; i < graph->nodes->len; i++) {
        const GArray *ops = loop_node(graph, i)->ops;

        numbers[i] = ops ? (int)blocks->len : LOOP_NO_BLOCK;
        if (ops) {
            g_array_append_vals(
                blocks, &(LoopBlock){ (LoopOp *)ops->data, ops->len }, 1);
        }
    }
    for (int i = 0; i < graph->nodes->len; i++) {
        if (loop_node(graph, i)->ops) {
            FOR_EACH_GO(op, loop_node(graph, i))
            {
                if (op->args[0].value != LOOP_NO_BLOCK) {
                    op->args[0].value = numbers[op->args[0].value];
                }
            }
        }
    }
    g_free(numbers);
    region->blocks = (LoopBlock *)blocks->data;
    region->block_count = blocks->len;
    region->calls = (LoopCall *)graph->calls->data;
}

static LoopRegion empty_region(CPURISCVState *env)
{
    return (LoopRegion){
        .pc = env->pc,
        .layout = {
            .vreg = offsetof(CPURISCVState, vreg),
            .fpr = offsetof(CPURISCVState, fpr),
            .size = ROUND_UP(endof(CPURISCVState, loops), 8),
            .vstart = offsetof(CPURISCVState, vstart),
            .place = offsetof(CPURISCVState, loops.place),
            .trapped = offsetof(CPURISCVState, loops.trapped),
            .exit_request = (int)CPU_OFFSET(neg.icount_decr.u32),
            .cpu_index = (int)CPU_OFFSET(cpu_index),
        },
        .vlenb = riscv_cpu_cfg(env)->vlenb,
        .may_fault = IS_USER_MODE,
    };
}

/* The loop checks vl for itself, and many do not care what vtype they find. */
static void set_mask(HotLoop *loop)
{
    loop->mask.flags = ~R_TB_FLAGS_VL_EQ_VLMAX_MASK;
    loop->mask.cs_base =
        ~(R_EXT_TB_FLAGS_STATIC_VL_MASK | R_EXT_TB_FLAGS_RECORDING_MASK);
    if (!loop->assumes.vtype) {
        loop->mask.flags &=
            ~(R_TB_FLAGS_VILL_MASK | R_TB_FLAGS_SEW_MASK |
              R_TB_FLAGS_LMUL_MASK | R_TB_FLAGS_VTA_MASK | R_TB_FLAGS_VMA_MASK);
        loop->mask.cs_base &= ~R_EXT_TB_FLAGS_ALTFMT_MASK;
    }
}

void loops_build_region(CPURISCVState *env, const LoopProfile *profile,
                        HotLoop *loop)
{
    VectorState inherited = { .vl = -1, .is_inherited = true };
    LoopGraph graph = {
        .env = env,
        .profile = profile,
        .loop = loop,
        .nodes = loop_new_array(loop, sizeof(LoopNode)),
        .calls = loop_new_array(loop, sizeof(LoopCall)),
    };

    loop->region = empty_region(env);
    loop->key = loop_block_key(env, inherited);
    if (!env->vstart && !grow(&graph, inherited)) {
        grow(&graph, (VectorState){ (uint32_t)env->vtype, -1 });
    }
    set_mask(loop);
    prune(&graph);
    if (graph.nodes->len && loop_node(&graph, 0)->ops) {
        assess(&graph);
        describe(&graph);
    }
}
