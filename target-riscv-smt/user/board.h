/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The hooks in linux-user, through which we play the board's kernel. */

#ifndef SMT_USER_BOARD_H
#define SMT_USER_BOARD_H

#include "user/abitypes.h"
#include "smt/cpu/spacemit.h"

/* In main(), in this order. */

/* Finds out whether an execve of a guest's led here. */
void spacemit_before_options(void);

typedef struct {
    char **words; /* The emulator's own name and options. */
    int count;
    const char **argv0;
    const char **gdb;
    const char **log_file;
} SpacemitOptions;

void spacemit_after_options(SpacemitOptions options);

/* Returns -1, or the program that execve opened. Then it sets the real path. */
int spacemit_open_program(void);

/* Sets reserved_va, unless the user has. */
void spacemit_limit_addresses(CPURISCVState *env);

/* May replace the program's environment. */
void spacemit_start_process(CPURISCVState *env, char ***environment);

/* The value of AT_FIRST_CACHE + index in the auxiliary vector. */
enum { AT_FIRST_CACHE = 40, SPACEMIT_CACHE_ITEMS = 2 * CACHE_COUNT };
abi_ulong spacemit_cache_item(CPURISCVState *env, int index);

/* In cpu_loop(). */

void spacemit_enter_guest(CPURISCVState *env);
void spacemit_leave_guest(CPURISCVState *env);

/* Returns true if an illegal instruction is worth another try. */
bool spacemit_migrate_on_trap(CPURISCVState *env);

/* At an ecall: leaves the vector registers all ones, and sets vill. */
void spacemit_discard_vector_state(CPURISCVState *env);

/* In system calls. */

typedef abi_long QemuSyscall(CPUArchState *env, int number, abi_long, abi_long,
                             abi_long, abi_long, abi_long, abi_long, abi_long,
                             abi_long);

typedef struct Call {
    CPURISCVState *env;
    int number;
    abi_long arg[6];
    QemuSyscall *qemu;
} Call;

/* Makes the call, with or without QEMU's own implementation. */
abi_long spacemit_syscall(const Call *call);

/* `env` is a copy, for a new thread or process. */
void spacemit_start_child(CPURISCVState *env);

#endif
