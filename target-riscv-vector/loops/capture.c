/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies a block's TCG ops, if they do nothing that a loop could not undo. */

#include "qemu/osdep.h"
#include "tcg/tcg-op-common.h"
/* This needs the one above. */
#include "tcg/tcg-internal.h"
#include "vector/cpu/layout.h"
#include "vector/loops/internal.h"

#define SAME(ours, theirs) QEMU_BUILD_BUG_ON((int)(ours) != (int)(theirs))
SAME(LOOP_NEVER + 1, TCG_COND_ALWAYS);
SAME(LOOP_LT + 1, TCG_COND_GE);
SAME(LOOP_GT + 1, TCG_COND_LE);
SAME(LOOP_EQ + 1, TCG_COND_NE);
SAME(LOOP_LTU + 1, TCG_COND_GEU);
SAME(LOOP_TSTEQ + 1, TCG_COND_TSTNE);
SAME(LOOP_GTU + 1, TCG_COND_LEU);
SAME(LOOP_BSWAP_SIGNED, TCG_BSWAP_OS);

#define FIELD_AT(name) ((int64_t)offsetof(CPURISCVState, name))

__thread LoopCapture *loop_capture;

typedef struct {
    /* As the block starts. */
    int vl;
    /* For a temp that holds the address of some CPU state: its offset + 1. */
    int addresses[TCG_MAX_TEMPS];
    /* Nothing leads here. */
    bool is_dead;
    /* Since the instruction began. */
    bool has_branched;
} Reader;

void loop_capture_mark(LoopOpcode opcode, int64_t first, int64_t second)
{
    LoopOp op = LOOP_OP(opcode, loop_constant(first), loop_constant(second));
    TCGOp *next = tcg_ctx->emit_before_op;

    g_hash_table_insert(loop_capture->marks,
                        next ? QTAILQ_PREV(next, link) : tcg_last_op(),
                        g_memdup2(&op, sizeof(op)));
}

void loop_capture_call(const LoopCall *call)
{
    loop_capture_mark(LOOP_CALL, loop_capture->calls->len, 0);
    g_array_append_vals(loop_capture->calls, call, 1);
    loop_capture->kernels += call->callee != LOOP_OTHER && !call->is_rare;
}

static bool is_vl(const TCGTemp *t)
{
    return t->kind == TEMP_GLOBAL && t->mem_offset == FIELD_AT(vl);
}

/* Where a loop keeps one of TCG's variables. */
static LoopOperand variable(TCGTemp *t)
{
    unsigned bits = 8 * tcg_type_size(t->type);

    if (t->kind != TEMP_GLOBAL) {
        return (LoopOperand){ LOOP_TEMP, bits, (int64_t)temp_idx(t) };
    }
    if (t->mem_offset == FIELD_AT(pc)) {
        return (LoopOperand){ LOOP_TEMP, bits, LOOP_PC_TEMP };
    }
    /* It is 0 throughout, and writing a constant does nothing. */
    if (t->mem_offset == FIELD_AT(vstart)) {
        return (LoopOperand){ LOOP_CONSTANT, bits, 0 };
    }
    return (LoopOperand){ LOOP_FIELD, bits, t->mem_offset };
}

static LoopOperand output(Reader *r, TCGArg arg)
{
    TCGTemp *t = arg_temp(arg);

    r->addresses[temp_idx(t)] = 0;
    if (is_vl(t)) {
        r->vl = -1;
    }
    return variable(t);
}

static LoopOperand input(const Reader *r, TCGArg arg)
{
    TCGTemp *t = arg_temp(arg);
    unsigned bits = 8 * tcg_type_size(t->type);
    int address = r->addresses[temp_idx(t)];

    if (t->kind == TEMP_CONST) {
        return (LoopOperand){ LOOP_CONSTANT, bits, t->val };
    }
    if (t->kind == TEMP_FIXED || address) {
        return (LoopOperand){ LOOP_ADDRESS, bits, MAX(address - 1, 0) };
    }
    if (is_vl(t) && r->vl >= 0) {
        return (LoopOperand){ LOOP_CONSTANT, bits, r->vl };
    }
    return variable(t);
}

static void emit(Reader *r, LoopOp op)
{
    loop_append(loop_capture->ops, op);
    r->is_dead = op.opcode == LOOP_br || op.opcode == LOOP_GO ||
                 op.opcode == LOOP_ABANDON;
}

static bool take_plain(Reader *r, const TCGOp *from, LoopOpcode opcode)
{
    const TCGOpDef *def = &tcg_op_defs[from->opc];
    LoopOp op = { .opcode = opcode, .count = def->nb_args };
    bool has_address = false;

    for (int i = def->nb_oargs; i < def->nb_args; i++) {
        op.args[i] = i < def->nb_oargs + def->nb_iargs
                         ? input(r, from->args[i])
                         : loop_constant((int64_t)from->args[i]);
        has_address |= op.args[i].kind == LOOP_ADDRESS;
    }
    for (int i = 0; i < def->nb_oargs; i++) {
        op.args[i] = output(r, from->args[i]);
    }
    if (def->flags & TCG_OPF_BB_END) {
        assert(op.count > 0);
        op.args[op.count - 1].value = arg_label(from->args[op.count - 1])->id;
        r->has_branched = true;
    }
    if (!has_address) {
        emit(r, op);
        return true;
    }
    /* An address in the CPU state is made only to be passed to a call. */
    r->addresses[temp_idx(arg_temp(from->args[0]))] =
        (int)(op.args[1].value + op.args[2].value + 1);
    return opcode == LOOP_mov ||
           (opcode == LOOP_add && op.args[2].kind == LOOP_CONSTANT);
}

static bool is_transactional(int64_t offset)
{
    return (offset >= FIELD_AT(vreg) && offset < endof(CPURISCVState, vreg)) ||
           offset == FIELD_AT(vxsat);
}

static bool take_load(Reader *r, const TCGOp *from, int bytes, bool is_signed)
{
    LoopOperand base = input(r, from->args[1]);
    int64_t offset = (int64_t)from->args[2];
    int64_t field = base.value + offset;

    emit(r, LOOP_OP(LOOP_LOAD, output(r, from->args[0]), base,
                    loop_constant(offset), loop_constant(bytes),
                    loop_constant(is_signed)));
    return base.kind != LOOP_ADDRESS || field < 0 || is_transactional(field) ||
           field == FIELD_AT(vxrm) || field == RVV_FLAGS_OFFSET;
}

static bool take_store(Reader *r, const TCGOp *from, int bytes)
{
    LoopOperand base = input(r, from->args[1]);
    int64_t offset = (int64_t)from->args[2];
    int64_t field = base.value + offset;

    /* Any other address is that of a plugin's counter. */
    if (base.kind != LOOP_ADDRESS || is_transactional(field)) {
        emit(r, LOOP_OP(LOOP_STORE, input(r, from->args[0]), base,
                        loop_constant(offset), loop_constant(bytes)));
        return true;
    }
#ifdef CONFIG_PLUGIN
    /* A plugin's callback is next. One that has a condition should be rare. */
    if (field == (int64_t)CPU_OFFSET(neg.plugin_cb_flags)) {
        emit(r, LOOP_OP(LOOP_ABANDON, loop_constant(0)));
        return r->has_branched;
    }
    /* Only a callback would read it. */
    if (field == (int64_t)CPU_OFFSET(neg.plugin_mem_value_low)) {
        return true;
    }
#endif
    /* A place has the first three, and a loop does no I/O. */
    return field == FIELD_AT(vtype) || field == FIELD_AT(vill) ||
           field == FIELD_AT(vl_is_static) ||
           field == (int64_t)CPU_OFFSET(neg.can_do_io);
}

/* Translation has already put the host's address in place of the guest's. */
static bool take_guest_access(Reader *r, const TCGOp *from, bool store)
{
    MemOp how = get_memop(from->args[2]);
    LoopOperand address = input(r, from->args[1]);
    LoopOperand value =
        store ? input(r, from->args[0]) : output(r, from->args[0]);
    bool is_float = value.kind == LOOP_FIELD && value.value >= FIELD_AT(fpr) &&
                    value.value < endof(CPURISCVState, fpr);

    emit(r, LOOP_OP(store ? LOOP_GUEST_STORE : LOOP_GUEST_LOAD, value, address,
                    loop_constant(0), loop_constant(memop_size(how)),
                    loop_constant(how & MO_SIGN), loop_constant(is_float)));
    return !(how & MO_BSWAP);
}

static bool take_call(Reader *r, TCGOp *from)
{
    const LoopOp *mark = g_hash_table_lookup(loop_capture->marks, from);
    unsigned outputs = TCGOP_CALLO(from);
    unsigned inputs = TCGOP_CALLI(from);
    LoopOp op = { .opcode = LOOP_CALL, .count = 2 + inputs };
    bool is_pure =
        (tcg_call_flags(from) & TCG_CALL_NO_RWG_SE) == TCG_CALL_NO_RWG_SE;

    if (mark && mark->opcode != LOOP_CALL) {
        emit(r, *mark);
        return true;
    }
    if (!g_strcmp0(tcg_call_info(from)->name, "lookup_tb_ptr")) {
        emit(r, LOOP_OP(LOOP_GO, loop_constant(LOOP_JUMPS_INDIRECTLY)));
        return true;
    }
    if (outputs > 1 || op.count > LOOP_MAX_OPERANDS) {
        return false;
    }
    for (unsigned i = 0; i < inputs; i++) {
        op.args[2 + i] = input(r, from->args[outputs + i]);
        is_pure &= op.args[2 + i].kind != LOOP_ADDRESS;
    }
    op.args[1] = outputs ? output(r, from->args[0]) : loop_constant(0);
    op.args[0] = mark ? mark->args[0] : loop_constant(loop_capture->calls->len);
    if (!mark) {
        g_array_append_vals(loop_capture->calls,
                            &(LoopCall){ .function = tcg_call_func(from) }, 1);
    }
    emit(r, op);
    return mark || is_pure;
}

static bool take(Reader *r, TCGOp *op)
{
    int whole = TCGOP_TYPE(op) == TCG_TYPE_I32 ? 4 : 8;

    switch (op->opc) {
#define PLAIN(name)                                                            \
    case INDEX_op_##name:                                                      \
        return take_plain(r, op, LOOP_##name);
        LOOP_TCG_OPS(PLAIN)
#undef PLAIN
    case INDEX_op_ld8u:
    case INDEX_op_ld8s:
        return take_load(r, op, 1, op->opc == INDEX_op_ld8s);
    case INDEX_op_ld16u:
    case INDEX_op_ld16s:
        return take_load(r, op, 2, op->opc == INDEX_op_ld16s);
    case INDEX_op_ld32u:
    case INDEX_op_ld32s:
        return take_load(r, op, 4, op->opc == INDEX_op_ld32s);
    case INDEX_op_ld:
        return take_load(r, op, whole, false);
    case INDEX_op_st8:
        return take_store(r, op, 1);
    case INDEX_op_st16:
        return take_store(r, op, 2);
    case INDEX_op_st32:
        return take_store(r, op, 4);
    case INDEX_op_st:
        return take_store(r, op, whole);
    case INDEX_op_qemu_ld:
    case INDEX_op_qemu_st:
        return take_guest_access(r, op, op->opc == INDEX_op_qemu_st);
    case INDEX_op_mb:
        emit(r, LOOP_OP(LOOP_FENCE, loop_constant(op->args[0] & TCG_MO_ST_LD)));
        return true;
    case INDEX_op_call:
        return take_call(r, op);
    default:
        return op->opc == INDEX_op_discard;
    }
}

static void take_all(int static_vl)
{
    Reader r = { .vl = static_vl };
    int instruction = -1;
    TCGOp *op;

    QTAILQ_FOREACH(op, &tcg_ctx->ops, link)
    {
        if (op->opc == INDEX_op_insn_start) {
            instruction++;
            r.has_branched = false;
        } else if ((!r.is_dead || op->opc == INDEX_op_set_label) &&
                   !take(&r, op)) {
            loop_capture->refused = MAX(instruction, 0);
            return;
        }
    }
}

void loop_capture_finish(TranslationBlock *tb, int static_vl)
{
    TCGOp *op;
    TCGOp *next;

    if (loop_capture->refused < 0) {
        take_all(static_vl);
    }
    QTAILQ_FOREACH_SAFE(op, &tcg_ctx->ops, link, next)
    {
        if (op->opc != INDEX_op_insn_start) {
            tcg_op_remove(tcg_ctx, op);
        }
    }
    tcg_gen_exit_tb(NULL, 0);
    loops_watch(loop_capture->loop, tb);
}
