/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the RISC-V program, if any, that an execve would run. */

#ifndef SMT_USER_PROGRAM_H
#define SMT_USER_PROGRAM_H

#include "smt/user/kernel.h"

typedef struct {
    int fd; /* -1 if the host's kernel should decide. */
    char *name;
    char *real_path;
    GPtrArray *arguments; /* With those that "#!" lines add; never empty. */
} Program;

/* Takes what execveat does. Returns 0 or an error. */
abi_long find_program(Program *program, int dirfd, const char *name, int flags,
                      char **arguments);

void program_clear(Program *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

#endif
