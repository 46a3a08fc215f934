/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sends each system call to the part of the board's kernel that it concerns. */

#include "qemu/osdep.h"
#include "smt/user/kernel.h"
#include "smt/user/files.h"
#include "smt/user/tcm.h"
#include "user-mmap.h"

abi_long call_qemu(const Call *c)
{
    return c->qemu(c->env, c->number, c->arg[0], c->arg[1], c->arg[2],
                   c->arg[3], c->arg[4], c->arg[5], 0, 0);
}

/* Without memory, the address is one that gives EFAULT. */
Scratch scratch_of(const void *data, size_t size)
{
    Scratch scratch = {
        .address = target_mmap(0, size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
        .size = size,
    };

    copy_to_user(scratch.address, (void *)data, size);
    return scratch;
}

void scratch_free(Scratch *scratch)
{
    target_munmap(scratch->address, scratch->size);
}

char *guest_string(abi_ulong address)
{
    char *locked = lock_user_string(address);
    char *copy = g_strdup(locked);

    unlock_user(locked, address, 0);
    return copy;
}

abi_long spacemit_syscall(const Call *call)
{
    if (call->number == TARGET_NR_execve ||
        call->number == TARGET_NR_execveat) {
        return sys_execve(call);
    }
    if (!board_of(call->env)) {
        return call_qemu(call);
    }
    switch (call->number) {
    case TARGET_NR_clone:
        return sys_clone(call);
    case TARGET_NR_sched_getaffinity:
        return sys_sched_getaffinity(call);
    case TARGET_NR_sched_setaffinity:
        return sys_sched_setaffinity(call);
    case TARGET_NR_getcpu:
        return sys_getcpu(call);
    case TARGET_NR_riscv_hwprobe:
        return sys_riscv_hwprobe(call);
    case TARGET_NR_prctl:
        return sys_prctl(call);
    case TARGET_NR_mmap:
        return sys_mmap(call);
    case TARGET_NR_ioctl:
        return sys_ioctl(call);
    case TARGET_NR_ppoll:
        return sys_ppoll(call);
    default:
        return file_syscall(call);
    }
}
