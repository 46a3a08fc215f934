/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A block of a hot loop is translated once more, with no slow paths, and its
 * ops are taken instead of being turned into host code.
 */

#ifndef RVV_LOOPS_CAPTURE_H
#define RVV_LOOPS_CAPTURE_H

#include "cpu.h"
#include "tcg/tcg.h"
#include "vector/compiler/region.h"

/* For GLib's tables of addresses and offsets. */
static inline void *loop_key(uint64_t number)
{
    return GSIZE_TO_POINTER(number); /* NOLINT(performance-no-int-to-ptr) */
}

/* Within a loop, vtype is a constant and is stored only on leaving. */
typedef struct VectorState {
    uint32_t vtype;
    int32_t vl; /* -1 if it is known only at run time. */
    /* Both are still whatever they were at the entry. */
    bool is_inherited;
} VectorState;

/* What translation took as constants, and each entry has to check. */
typedef struct LoopAssumptions {
    bool vtype;
    bool has_float;
    uint8_t flags;
    bool has_vxrm;
    uint8_t vxrm;
    bool has_plugin;
} LoopAssumptions;

/* A LOOP_GO, before region.c resolves it, has one of these and a pc. */
typedef enum LoopJump {
    LOOP_FALLS_THROUGH,
    LOOP_JUMPS,
    LOOP_JUMPS_INDIRECTLY,
} LoopJump;

/* Two temps that are not TCG's. The first stands for the pc. */
enum { LOOP_PC_TEMP = TCG_MAX_TEMPS, LOOP_SPARE_TEMP };

typedef struct LoopCapture {
    struct HotLoop *loop;
    LoopAssumptions *assumes;
    /* Blocks start at the offsets from `head` that are keys of this. */
    vaddr head;
    GHashTable *starts;
    /* Of LoopCall, for the whole region. */
    GArray *calls;

    /* As the block starts, and as it ends. */
    VectorState start;
    VectorState state;
    /* It ends with a vsetvli that gave no constant. */
    bool chose_vl;
    /* It ends with a store, which may or may not be run again unnoticed. */
    bool stored;
    bool may_repeat_store;
    /* Of LoopOp. A LOOP_CHECKPOINT has the pc for its place. */
    GArray *ops;
    /* The first instruction that a loop cannot hold, or -1. */
    int refused;
    unsigned kernels;

    /* By TCGOp, the LoopOp that a call stands for. */
    GHashTable *marks;
} LoopCapture;

/* It holds only while a block with EXT_TB_FLAGS.CAPTURE is being translated. */
extern __thread LoopCapture *loop_capture;

/* These say what the last op, a call, stands for. */
void loop_capture_call(const LoopCall *call);
void loop_capture_mark(LoopOpcode opcode, int64_t first, int64_t second);

/* Takes the ops, and leaves a block that does nothing and is never run. */
void loop_capture_finish(TranslationBlock *tb, int static_vl);

static inline LoopOperand loop_constant(int64_t value)
{
    return (LoopOperand){ LOOP_CONSTANT, 64, value };
}

#define LOOP_OP(OPCODE, ...)                                                   \
    ((LoopOp){ .opcode = (OPCODE),                                             \
               .count = sizeof((LoopOperand[]){ __VA_ARGS__ }) /               \
                        sizeof(LoopOperand),                                   \
               .args = { __VA_ARGS__ } })

static inline void loop_append(GArray *ops, LoopOp op)
{
    g_array_append_val(ops, op);
}

#endif
