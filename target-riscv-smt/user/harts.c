/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which harts each thread may run on, and so which core it is.
 *
 * Any thread of the tree may change another's mask. The owner takes up the new
 * one whenever it enters guest code. The host schedules them all as it likes.
 */

#include "qemu/osdep.h"
#include "qemu/cutils.h"
#include "smt/decode/insn.h"
#include "smt/user/kernel.h"
#include "smt/user/tree.h"

static uint32_t own_harts(CPURISCVState *env)
{
    return riscv_cpu_cfg(env)->spacemit_harts;
}

static uint64_t new_state(uint32_t harts)
{
    return (uint64_t)qatomic_inc_fetch(&tree->births) << 32 | harts;
}

/* Parent and child both do this, in either order, and only the first counts. */
static SmtTask *enrol(pid_t tid, uint64_t state)
{
    SmtTask *task = &tree->tasks[tid];
    uint64_t old = qatomic_read(&task->state);

    if (old >> 32 != state >> 32) {
        qatomic_set(&task->running_on, 0);
        qatomic_cmpxchg(&task->state, old, state);
    }
    return task;
}

/*
 * Programs size their thread pools by the mask, so the host's CPUs bound it.
 * One with harts of two kinds keeps some of each.
 */
static uint32_t starting_harts(CPURISCVState *env)
{
    uint32_t matrix = board_of(env)->matrix_harts;
    uint32_t kinds[] = { own_harts(env) & matrix, own_harts(env) & ~matrix };
    uint32_t harts = 0;
    cpu_set_t host;
    int count =
        sched_getaffinity(0, sizeof(host), &host) ? INT_MAX : CPU_COUNT(&host);

    while (ctpop32(harts) < count && harts != own_harts(env)) {
        for (int i = 0; i < 2 && (ctpop32(harts) < count || count == 1); i++) {
            harts |= kinds[i] & -kinds[i];
            kinds[i] &= ~harts;
        }
    }
    return harts;
}

static void move(CPURISCVState *env, uint32_t harts)
{
    const SpacemitCore *before = riscv_cpu_cfg(env)->spacemit_core;

    spacemit_place(env_archcpu(env), harts);
    if (riscv_cpu_cfg(env)->spacemit_core != before) {
        lose_vector_state_in_move(env);
    }
}

void start_on_harts(CPURISCVState *env, uint32_t harts)
{
    /* Across execve the entry lasts, and others may have changed it since. */
    if (!harts_of_task(getpid())) {
        enrol(getpid(), new_state(harts ? harts : starting_harts(env)));
    }
    env->task = &tree->tasks[getpid()];
    move(env, harts_of_task(getpid()));
}

void spacemit_start_child(CPURISCVState *env)
{
    if (board_of(env)) {
        env->task = NULL;
        drop_vector_state(env);
        move(env, (uint32_t)env->child_state);
    }
}

abi_long sys_clone(const Call *call)
{
    uint64_t state = call->env->child_state = new_state(own_harts(call->env));
    abi_long tid = call_qemu(call);
    bool is_thread = (call->arg[0] & (CLONE_VM | CLONE_VFORK)) == CLONE_VM;

    if (tid > 0) {
        enrol((pid_t)tid, state);
    }
    if (tid >= 0 && !is_thread) {
        tree_watch();
    }
    return tid;
}

void spacemit_enter_guest(CPURISCVState *env)
{
    if (!board_of(env)) {
        return;
    }
    if (!env->task) {
        env->task = enrol(qemu_get_thread_id(), env->child_state);
    }
    for (;;) {
        uint32_t harts;

        /* Either set_harts() sees this, or this sees its mask. */
        qatomic_set_mb(&env->task->running_on, own_harts(env));
        harts = qatomic_read(&env->task->state);
        if (harts == own_harts(env)) {
            return;
        }
        move(env, harts);
    }
}

void spacemit_leave_guest(CPURISCVState *env)
{
    if (env->task) {
        qatomic_set(&env->task->running_on, 0);
    }
}

static bool exists(pid_t tid)
{
    return tid > 0 && sched_getscheduler(tid) >= 0;
}

uint32_t harts_of_task(pid_t tid)
{
    return tid < MAX_TID && exists(tid) ? qatomic_read(&tree->tasks[tid].state)
                                        : 0;
}

static bool run_alike(const SpacemitBoard *board, uint32_t a, uint32_t b)
{
    return !(a & ~board->ai_harts) == !(b & ~board->ai_harts);
}

/* On return the task executes nothing more on a core of the wrong kind. */
static void set_harts(CPURISCVState *env, pid_t tid, uint32_t harts)
{
    /* A stopped or killed process never answers. */
    enum { PAUSE_US = 50, PATIENCE_US = G_USEC_PER_SEC };
    SmtTask *task = &tree->tasks[tid];
    uint32_t running_on;

    qatomic_set_mb(&task->state,
                   deposit64(qatomic_read(&task->state), 0, 32, harts));
    if (task == env->task) {
        move(env, harts);
    }
    for (int waited = 0; (running_on = qatomic_read(&task->running_on)) &&
                         !run_alike(board_of(env), running_on, harts) &&
                         waited < PATIENCE_US && exists(tid);
         waited += PAUSE_US) {
        tree_wake();
        g_usleep(PAUSE_US);
    }
}

static pid_t tid_of(abi_long argument)
{
    return (pid_t)argument ? (pid_t)argument : qemu_get_thread_id();
}

/* For a task that is not ours to change. */
static abi_long refuse(pid_t tid)
{
    return exists(tid) ? -TARGET_EPERM : -TARGET_ESRCH;
}

bool read_hart_set(abi_ulong address, abi_ulong size, uint64_t *harts)
{
    *harts = 0;
    return !size || !copy_from_user(harts, address, MIN(size, sizeof(*harts)));
}

abi_long sys_sched_getaffinity(const Call *call)
{
    const SpacemitBoard *board = board_of(call->env);
    pid_t tid = tid_of(call->arg[0]);
    uint32_t size = call->arg[1];
    abi_ulong harts = harts_of_task(tid);

    if (size == 0 || size % sizeof(harts)) {
        return -TARGET_EINVAL;
    }
    if (!harts && !exists(tid)) {
        return -TARGET_ESRCH;
    }
    /* Any other process is as a board would start it. */
    if (!harts) {
        harts = spacemit_all_harts(board) &
                ~(spacemit_has_classes(board) ? board->ai_harts : 0);
    }
    return put_user_ual(harts, call->arg[2]) ? -TARGET_EFAULT
                                             : (abi_long)sizeof(harts);
}

abi_long sys_sched_setaffinity(const Call *call)
{
    const SpacemitBoard *board = board_of(call->env);
    pid_t tid = tid_of(call->arg[0]);
    uint32_t old = harts_of_task(tid);
    uint64_t allowed = spacemit_all_harts(board);
    uint64_t harts;

    if (!read_hart_set(call->arg[2], (uint32_t)call->arg[1], &harts)) {
        return -TARGET_EFAULT;
    }
    if (!old) {
        return refuse(tid);
    }
    if (spacemit_has_classes(board)) {
        allowed &= old & board->ai_harts ? board->ai_harts : ~board->ai_harts;
    } else {
        harts &= allowed;
    }
    if (!harts || harts & ~allowed) {
        return -TARGET_EINVAL;
    }
    set_harts(call->env, tid, harts);
    return 0;
}

abi_long set_ai_thread(CPURISCVState *env, const char *text)
{
    uint32_t ai_harts = board_of(env)->ai_harts;
    const char *end;
    uint32_t old;
    pid_t tid;

    if (!g_ascii_isdigit(*text) || qemu_strtoi(text, &end, 10, &tid) ||
        end[*end == '\n']) {
        return -TARGET_EINVAL;
    }
    tid = tid_of(tid);
    old = harts_of_task(tid);
    if (!old) {
        return refuse(tid);
    }
    if (!(old & ai_harts)) {
        set_harts(env, tid, ai_harts);
    }
    return 0;
}

/* Threads take the harts of their mask in turn. */
abi_long sys_getcpu(const Call *call)
{
    uint32_t harts = qatomic_read(&call->env->task->state);

    for (int turn = env_cpu(call->env)->cpu_index % ctpop32(harts); turn;
         turn--) {
        harts &= harts - 1;
    }
    if ((call->arg[0] && put_user_u32(ctz32(harts), call->arg[0])) ||
        (call->arg[1] && put_user_u32(0, call->arg[1]))) {
        return -TARGET_EFAULT;
    }
    return 0;
}

bool spacemit_migrate_on_trap(CPURISCVState *env)
{
    const RISCVCPUConfig *cfg = riscv_cpu_cfg(env);
    uint32_t word;
    SmtInsn insn;

    if (!cfg->smt_migrate_on_trap ||
        !(own_harts(env) & ~board_of(env)->matrix_harts) ||
        get_user_u32(word, env->pc) || !smt_decode(word, &insn) ||
        smt_needs_xsmtvdotii(&insn)) {
        return false;
    }
    set_harts(env, qemu_get_thread_id(), board_of(env)->matrix_harts);
    return true;
}
