/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One node of a region: its captured block, and the ways on from it. */

#include "qemu/osdep.h"
#include "accel/tcg/cpu-ops.h"
#include "accel/tcg/internal-common.h"
#include "exec/target_page.h"
#include "vector/cpu/layout.h"
#include "vector/loops/graph.h"
#include "vector/translate/block_flags.h"

/* Beyond the labels of any block. */
enum { FIRST_LABEL = 1 << 20 };
/* How many lengths, and targets of one jump, get code of their own. */
enum { MOST_LENGTHS = 2, MOST_TARGETS = 48 };

static const LoopOperand pc_temp = { LOOP_TEMP, 64, LOOP_PC_TEMP };
static const LoopOperand pc_field = { LOOP_FIELD, 64,
                                      offsetof(CPURISCVState, pc) };

GArray *loop_new_array(HotLoop *loop, size_t element_size)
{
    GArray *array = g_array_new(false, true, element_size);

    g_ptr_array_add(loop->storage, array);
    return array;
}

static bool is_same_state(VectorState a, VectorState b)
{
    return a.vtype == b.vtype && a.vl == b.vl &&
           a.is_inherited == b.is_inherited;
}

int loop_add_node(LoopGraph *graph, int64_t offset, VectorState state,
                  bool picks_vl)
{
    LoopNode node = { offset, state, picks_vl };

    for (int i = 0; i < graph->nodes->len; i++) {
        const LoopNode *old = loop_node(graph, i);

        if (old->offset == offset && old->picks_vl == picks_vl &&
            is_same_state(old->state, state)) {
            return i;
        }
    }
    return (int)g_array_append_val(graph->nodes, node)->len - 1;
}

int loop_add_place(HotLoop *loop, LoopPlace place)
{
    return (int)g_array_append_val(loop->places, place)->len - 1;
}

TCGTBCPUState loop_block_key(CPURISCVState *env, VectorState state)
{
    CPUState *cpu = env_cpu(env);
    uint64_t vtype = env->vtype;
    uint32_t vl = env->vl;
    bool vill = env->vill;
    bool vl_is_static = env->vl_is_static;
    TCGTBCPUState key;

    if (!state.is_inherited) {
        env->vtype = state.vtype;
        env->vill = false;
    }
    env->vl = MAX(state.vl, 0);
    env->vl_is_static = state.vl >= 0;
    key = cpu->cc->tcg_ops->get_tb_cpu_state(cpu);
    key.cflags = curr_cflags(cpu);
    env->vtype = vtype;
    env->vl = vl;
    env->vill = vill;
    env->vl_is_static = vl_is_static;
    return key;
}

static void go(LoopGraph *graph, GArray *ops, int64_t offset, VectorState state,
               bool picks_vl, uint64_t count)
{
    int node = loop_add_node(graph, offset, state, picks_vl);

    loop_node(graph, node)->flow += count;
    loop_append(ops, LOOP_OP(LOOP_GO, loop_constant(node),
                             loop_constant(loop_add_place(
                                 graph->loop, (LoopPlace){ offset, state })),
                             loop_constant((int64_t)count)));
}

static void go_if(LoopGraph *graph, GArray *ops, LoopOperand operand,
                  Tally when, int64_t offset, VectorState state)
{
    LoopOperand label = loop_constant(FIRST_LABEL + (int64_t)ops->len);

    loop_append(ops, LOOP_OP(LOOP_brcond, operand,
                             { LOOP_CONSTANT, operand.bits, when.value },
                             loop_constant(LOOP_EQ + 1), label));
    go(graph, ops, offset, state, false, when.count);
    loop_append(ops, LOOP_OP(LOOP_set_label, label));
}

/* A length gets its own code if it is most of those that are left. */
static void pick_vl(LoopGraph *graph, GArray *ops, LoopNode node)
{
    const LoopOperand vl = { LOOP_FIELD, 32, offsetof(CPURISCVState, vl) };
    unsigned vlmax = vext_get_vlmax(
        riscv_cpu_cfg(graph->env)->vlenb,
        FIELD_EX32(node.state.vtype, VTYPE, VSEW),
        (int8_t)sextract32(FIELD_EX32(node.state.vtype, VTYPE, VLMUL), 0, 3));
    const Tally *seen;
    unsigned count =
        loop_profile_find(graph->profile->lengths, node.offset, &seen);
    uint64_t left = 0;

    for (unsigned i = 0; i < count; i++) {
        left += seen[i].count;
    }
    for (unsigned i = 0;
         i < MIN(count, MOST_LENGTHS) && 2UL * seen[i].count >= left &&
         (uint64_t)seen[i].value <= vlmax;
         i++) {
        go_if(graph, ops, vl, seen[i], node.offset,
              (VectorState){ node.state.vtype, (int32_t)seen[i].value });
        left -= seen[i].count;
    }
    go(graph, ops, node.offset, node.state, false,
       MAX(left, loops_are_eager(graph->env)));
}

static uint64_t times_taken(LoopGraph *graph, int64_t end, int64_t target)
{
    const Tally *seen;
    unsigned count = loop_profile_find(graph->profile->jumps, end, &seen);

    for (unsigned i = 0; i < count; i++) {
        if (seen[i].value == target) {
            return seen[i].count;
        }
    }
    return 0;
}

static void jump_indirectly(LoopGraph *graph, GArray *ops, int64_t end,
                            VectorState state)
{
    const LoopOperand offset = { LOOP_TEMP, 64, LOOP_SPARE_TEMP };
    const Tally *seen;
    unsigned count = loop_profile_find(graph->profile->jumps, end, &seen);
    int place =
        loop_add_place(graph->loop, (LoopPlace){ 0, state, .jumps = true });

    loop_append(ops, LOOP_OP(LOOP_sub, offset, pc_temp,
                             graph->loop->key.cflags & CF_PCREL
                                 ? pc_field
                                 : loop_constant((int64_t)graph->env->pc)));
    for (unsigned i = 0; i < MIN(count, MOST_TARGETS); i++) {
        if (seen[i].value % 2 == 0) {
            go_if(graph, ops, offset, seen[i], seen[i].value, state);
        }
    }
    loop_append(ops, LOOP_OP(LOOP_mov, pc_field, pc_temp));
    loop_append(ops, LOOP_OP(LOOP_GO, loop_constant(LOOP_NO_BLOCK),
                             loop_constant(place), loop_constant(0)));
}

static void checkpoint(LoopGraph *graph, GArray *ops, LoopPlace place)
{
    loop_append(ops,
                LOOP_OP(LOOP_CHECKPOINT,
                        loop_constant(loop_add_place(graph->loop, place))));
}

/* Copies the block's ops, with nodes and places for its addresses. */
static void resolve(LoopGraph *graph, GArray *ops, LoopNode node,
                    const LoopCapture *block, int64_t end)
{
    for (unsigned i = 0; i < block->ops->len; i++) {
        LoopOp op = g_array_index(block->ops, LoopOp, i);
        int64_t target = op.args[1].value - (int64_t)block->head;

        if (op.opcode == LOOP_CHECKPOINT) {
            checkpoint(graph, ops,
                       (LoopPlace){ target, node.state, .before_store = true });
        } else if (op.opcode != LOOP_GO) {
            loop_append(ops, op);
        } else if (op.args[0].value == LOOP_JUMPS_INDIRECTLY) {
            jump_indirectly(graph, ops, end, block->state);
        } else if (op.args[0].value == LOOP_JUMPS) {
            go(graph, ops, target, block->state, false,
               times_taken(graph, end, target));
        } else {
            if (block->stored && !block->may_repeat_store) {
                checkpoint(graph, ops, (LoopPlace){ target, block->state });
            }
            go(graph, ops, target, block->state, block->chose_vl, node.flow);
        }
    }
}

/* Only in a machine can the same page of code follow one head and not another.
 */
static bool take_page(LoopGraph *graph, vaddr pc)
{
    GArray *pages = graph->loop->other_pages;
    vaddr start = pc & TARGET_PAGE_MASK;
    CodePage page = { (int64_t)(start - graph->env->pc),
                      loops_code_at(graph->env, start) };
    bool is_known =
        IS_USER_MODE || start == (graph->env->pc & TARGET_PAGE_MASK);

    for (unsigned i = 0; i < pages->len; i++) {
        is_known |= g_array_index(pages, CodePage, i).offset == page.offset;
    }
    if (page.host && !is_known) {
        g_array_append_val(pages, page);
    }
    return page.host && get_page_addr_code(graph->env, pc) != -1;
}

/* Returns the block, as far as a loop can hold it, or NULL. */
static TranslationBlock *capture(LoopGraph *graph, LoopNode node,
                                 LoopCapture *block)
{
    TCGTBCPUState key = loop_block_key(graph->env, node.state);
    TranslationBlock *tb = NULL;

    key.pc += node.offset;
    key.cs_base |= R_EXT_TB_FLAGS_CAPTURE_MASK;
    key.cflags |= CF_NOIRQ;
    loop_capture = block;
    WITH_MMAP_LOCK_GUARD()
    {
        /* Its first instruction may cross into the next page. */
        if (!take_page(graph, key.pc) || !take_page(graph, key.pc + 3)) {
            return NULL;
        }
        do {
            key.cflags = (key.cflags & ~CF_COUNT_MASK) | MAX(block->refused, 0);
            tb = tb_gen_code(env_cpu(graph->env), key);
        } while (block->refused > 0);
    }
    return block->refused == 0 ? NULL : tb;
}

void loop_fill_node(LoopGraph *graph, int index)
{
    /* A copy, as the array moves when it grows. */
    LoopNode node = *loop_node(graph, index);
    g_autoptr(GHashTable) marks =
        g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GArray *ops = loop_new_array(graph->loop, sizeof(LoopOp));
    LoopCapture block = {
        .loop = graph->loop,
        .assumes = &graph->loop->assumes,
        .head = graph->env->pc,
        .starts = graph->profile->lengths,
        .calls = graph->calls,
        .start = node.state,
        .ops = loop_new_array(graph->loop, sizeof(LoopOp)),
        .marks = marks,
    };
    TranslationBlock *tb = node.picks_vl ? NULL : capture(graph, node, &block);

    if (node.picks_vl) {
        pick_vl(graph, ops, node);
    } else if (tb) {
        loop_append(ops, LOOP_OP(LOOP_add, pc_temp, pc_field,
                                 loop_constant(node.offset)));
        resolve(graph, ops, node, &block, node.offset + tb->size);
        loop_node(graph, index)->instructions = tb->icount;
        loop_node(graph, index)->kernels = block.kernels;
        loop_node(graph, index)->stores = block.stored;
    } else {
        return;
    }
    loop_node(graph, index)->ops = ops;
}
