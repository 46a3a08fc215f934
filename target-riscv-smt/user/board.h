/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a user-mode process sees of a K1 or K3: the hooks in linux-user. */

#ifndef SMT_USER_BOARD_H
#define SMT_USER_BOARD_H

#include "user/abitypes.h"
#include "smt/cpu/spacemit.h"

static inline int spacemit_board_harts(const SpacemitCore *core)
{
    return core->sibling == core ? 8 : 16;
}

static inline const SpacemitCore *spacemit_core_of(const SpacemitCore *core,
                                                   int hart)
{
    return core->harts & BIT(hart) ? core : core->sibling;
}

/* Returns -2 if `path` is none of the board's files, else as open() does. */
int spacemit_board_open(CPURISCVState *env, int dirfd, const char *path,
                        int flags);

/* Returns false if the call is not about the board's harts. */
bool spacemit_board_syscall(CPURISCVState *env, int number, abi_ulong arg1,
                            abi_ulong arg2, abi_ulong arg3, abi_long *result);

/* Corrects riscv_hwprobe's key and value pairs for the harts asked about. */
abi_long spacemit_board_hwprobe(CPURISCVState *env, void *pairs, size_t count,
                                abi_ulong set_size, abi_ulong set_address);

/* A system call leaves the vector registers all ones, and sets vill. */
void spacemit_discard_vector_state(CPURISCVState *env);

/* A new thread or process starts with no vector state. */
void spacemit_drop_vector_state(CPURISCVState *env);

#endif
