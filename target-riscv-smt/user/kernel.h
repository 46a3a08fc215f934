/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the board's kernel ask of each other. */

#ifndef SMT_USER_KERNEL_H
#define SMT_USER_KERNEL_H

#include "qemu.h"
#include "user-internals.h"
#include "smt/user/board.h"

/* Guest structures are used as they lie in memory. */
QEMU_BUILD_BUG_ON(HOST_BIG_ENDIAN);

/* A program's addresses are below this. */
#define SV39_TOP BIT_ULL(38)

static inline const SpacemitBoard *board_of(CPURISCVState *env)
{
    return riscv_cpu_cfg(env)->spacemit_board;
}

/* syscall.c */

abi_long call_qemu(const Call *call);

/* Copies data to guest memory, for an argument that the guest did not give. */
typedef struct {
    abi_ulong address;
    size_t size;
} Scratch;

Scratch scratch_of(const void *data, size_t size);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scratch, scratch_free)

/* NULL if it is not all there. The caller frees it. */
char *guest_string(abi_ulong address);

/* harts.c */

/* `harts` is 0 for the CPU model's own. */
void start_on_harts(CPURISCVState *env, uint32_t harts);
/* Returns 0 unless `tid` is a thread of this process tree. */
uint32_t harts_of_task(pid_t tid);
abi_long sys_clone(const Call *call);
abi_long sys_sched_getaffinity(const Call *call);
abi_long sys_sched_setaffinity(const Call *call);
abi_long sys_getcpu(const Call *call);
/* What a write of `text` to /proc/set_ai_thread does. Returns 0 or an error. */
abi_long set_ai_thread(CPURISCVState *env, const char *text);
/* Returns false on a fault. Harts beyond 63 are ignored. */
bool read_hart_set(abi_ulong address, abi_ulong size, uint64_t *harts);

/* hwprobe.c */

abi_long sys_riscv_hwprobe(const Call *call);

/* vector_state.c */

/* A thread has no vector state until it first needs some. */
void drop_vector_state(CPURISCVState *env);
void lose_vector_state_in_move(CPURISCVState *env);
/* `control` is what the thread had before execve. */
void start_vector_control(CPURISCVState *env, uint8_t control);
abi_long sys_prctl(const Call *call);

/* exec.c */

abi_long sys_execve(const Call *call);

#endif
