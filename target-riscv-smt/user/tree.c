/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The tree is System V shared memory. That needs no descriptor, which a guest
 * could close, and no file, which a killed process would leave behind. It can
 * still be joined after it is marked for removal.
 */

#include "qemu/osdep.h"
#include <sys/shm.h>
#include "exec/cpu-common.h"
#include "hw/core/cpu.h"
#include "qemu/error-report.h"
#include "qemu/futex.h"
#include "qemu/lockable.h"
#include "qemu/thread.h"
#include "smt/user/tree.h"

Tree *tree;
static int segment;

static bool attach(int id)
{
    void *address = shmat(id, NULL, 0);

    segment = id;
    tree = address;
    return (intptr_t)address != -1;
}

bool tree_join(int id)
{
    pthread_mutexattr_t shared;

    if (id >= 0 && attach(id)) {
        return true;
    }
    if (!attach(shmget(IPC_PRIVATE, sizeof(Tree), SHM_NORESERVE | 0600))) {
        error_report("the SpacemiT CPUs need System V shared memory: %s",
                     strerror(errno));
        exit(EXIT_FAILURE);
    }
    shmctl(segment, IPC_RMID, NULL);
    tree->serial = g_random_int();
    pthread_mutexattr_init(&shared);
    pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&shared, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&tree->tcm_lock, &shared);
    return false;
}

int tree_id(void)
{
    return segment;
}

static void stop_own_threads(void)
{
    CPUState *cpu;

    QEMU_LOCK_GUARD(&qemu_cpu_list_lock);
    CPU_FOREACH (cpu) {
        cpu_exit(cpu);
    }
}

/* A signal would do, but it could interrupt a system call of the guest's. */
static void *watch(void *unused)
{
    for (;;) {
        uint32_t seen = qatomic_load_acquire(&tree->moves);

        stop_own_threads();
        qemu_futex(&tree->moves, FUTEX_WAIT, seen, NULL, NULL, 0);
    }
    return NULL;
}

void tree_watch(void)
{
    /* fork() copies no thread. */
    static pid_t watched;
    pid_t self = getpid();
    QemuThread thread;

    if (qatomic_xchg(&watched, self) != self) {
        qemu_thread_create(&thread, "tree", watch, NULL, QEMU_THREAD_DETACHED);
    }
}

void tree_wake(void)
{
    qatomic_inc(&tree->moves);
    qemu_futex(&tree->moves, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
    stop_own_threads();
}
