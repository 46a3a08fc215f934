/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The system calls that name harts.
 *
 * A thread's hart mask is bookkeeping: the host schedules it as it likes.
 */

#include "qemu/osdep.h"
#include "qemu/lockable.h"
#include "qemu.h"
#include "user-internals.h"
#include "smt/user/board.h"

/* The harts that have the CPU model's extensions. */
static uint32_t model_harts(CPURISCVState *env)
{
    const RISCVCPUConfig *cfg = riscv_cpu_cfg(env);
    const SpacemitCore *core = cfg->spacemit_core;

    return core->sibling == core && !cfg->ext_xsmtvdot ? core->harts << 4
                                                       : core->harts;
}

/* Programs size their thread pools by this, so the host's CPUs bound it. */
static uint32_t starting_harts(CPURISCVState *env)
{
    uint32_t harts = model_harts(env);
    cpu_set_t host;

    if (sched_getaffinity(0, sizeof(host), &host) == 0 &&
        CPU_COUNT(&host) < ctpop32(harts)) {
        return MAKE_64BIT_MASK(ctz32(harts), CPU_COUNT(&host));
    }
    return harts;
}

static uint32_t thread_harts(CPURISCVState *env)
{
    uint32_t chosen = qatomic_read(&env->hart_mask);

    return chosen ? chosen : starting_harts(env);
}

/* Call with the CPU list locked. Returns NULL for another process. */
static CPURISCVState *find_thread(CPURISCVState *env, pid_t tid)
{
    CPUState *cpu;

    if (tid == 0) {
        return env;
    }
    CPU_FOREACH (cpu) {
        if (get_task_state(cpu) && get_task_state(cpu)->ts_tid == tid) {
            return cpu_env(cpu);
        }
    }
    return NULL;
}

static bool process_exists(pid_t pid)
{
    return pid > 0 && sched_getscheduler(pid) >= 0;
}

static bool read_hart_set(abi_ulong address, abi_ulong size, uint32_t *harts)
{
    uint8_t bytes[sizeof(*harts)] = {};

    if (size && copy_from_user(bytes, address, MIN(size, sizeof(bytes)))) {
        return false;
    }
    *harts = ldl_le_p(bytes);
    return true;
}

static abi_long get_affinity(CPURISCVState *env, pid_t tid, uint32_t size,
                             abi_ulong address)
{
    CPURISCVState *thread;
    abi_ulong harts;

    if (size == 0 || size % sizeof(harts)) {
        return -TARGET_EINVAL;
    }
    WITH_QEMU_LOCK_GUARD(&qemu_cpu_list_lock)
    {
        thread = find_thread(env, tid);
        harts = thread ? thread_harts(thread) : starting_harts(env);
    }
    if (!thread && !process_exists(tid)) {
        return -TARGET_ESRCH;
    }
    return put_user_ual(harts, address) ? -TARGET_EFAULT
                                        : (abi_long)sizeof(harts);
}

static abi_long set_affinity(CPURISCVState *env, pid_t tid, uint32_t size,
                             abi_ulong address)
{
    CPURISCVState *thread;
    uint32_t harts;

    if (!read_hart_set(address, size, &harts)) {
        return -TARGET_EFAULT;
    }
    harts &= model_harts(env);

    QEMU_LOCK_GUARD(&qemu_cpu_list_lock);
    thread = find_thread(env, tid);
    if (!thread) {
        return process_exists(tid) ? -TARGET_EPERM : -TARGET_ESRCH;
    }
    if (!harts) {
        return -TARGET_EINVAL;
    }
    qatomic_set(&thread->hart_mask, harts);
    return 0;
}

/* Threads take the harts of their mask in turn. */
static abi_long get_cpu(CPURISCVState *env, abi_ulong hart_address,
                        abi_ulong node_address)
{
    uint32_t harts = thread_harts(env);

    for (int turn = env_cpu(env)->cpu_index % ctpop32(harts); turn; turn--) {
        harts &= harts - 1;
    }
    if ((hart_address && put_user_u32(ctz32(harts), hart_address)) ||
        (node_address && put_user_u32(0, node_address))) {
        return -TARGET_EFAULT;
    }
    return 0;
}

bool spacemit_board_syscall(CPURISCVState *env, int number, abi_ulong arg1,
                            abi_ulong arg2, abi_ulong arg3, abi_long *result)
{
    if (!riscv_cpu_cfg(env)->spacemit_core) {
        return false;
    }
    switch (number) {
    case TARGET_NR_sched_getaffinity:
        *result = get_affinity(env, (pid_t)arg1, arg2, arg3);
        return true;
    case TARGET_NR_sched_setaffinity:
        *result = set_affinity(env, (pid_t)arg1, arg2, arg3);
        return true;
    case TARGET_NR_getcpu:
        *result = get_cpu(env, arg1, arg2);
        return true;
    default:
        return false;
    }
}

abi_long spacemit_board_hwprobe(CPURISCVState *env, void *pairs, size_t count,
                                abi_ulong set_size, abi_ulong set_address)
{
    enum { KEY_MARCHID = 1, KEY_MIMPID = 2 };
    const SpacemitCore *own = riscv_cpu_cfg(env)->spacemit_core;
    const SpacemitCore *first;
    bool mixed;
    uint32_t harts;

    /* Without a set, the answer is for the harts that the process can use. */
    if (!own || !set_size) {
        return 0;
    }
    if (!read_hart_set(set_address, set_size, &harts)) {
        return -TARGET_EFAULT;
    }
    harts &= MAKE_64BIT_MASK(0, spacemit_board_harts(own));
    if (!harts) {
        return -TARGET_EINVAL;
    }
    first = spacemit_core_of(own, ctz32(harts));
    mixed = first != spacemit_core_of(own, 31 - clz32(harts));

    for (uint8_t *pair = pairs; count--; pair += 2 * sizeof(uint64_t)) {
        uint64_t key = ldq_le_p(pair);

        if (key == KEY_MARCHID || key == KEY_MIMPID) {
            uint64_t id = key == KEY_MARCHID ? first->marchid : first->mimpid;

            stq_le_p(pair + sizeof(key), mixed ? UINT64_MAX : id);
        }
    }
    return 0;
}
