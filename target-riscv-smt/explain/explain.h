/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Messages that tell a programmer why an instruction trapped or may surprise.
 */

#ifndef SMT_EXPLAIN_EXPLAIN_H
#define SMT_EXPLAIN_EXPLAIN_H

#include "cpu.h"

typedef enum SmtVillCause {
    SMT_VILL_RESET,
    SMT_VILL_BAD_VTYPE,
    SMT_VILL_KEPT_VL, /* vsetvli x0, x0 could not keep vl. */
    SMT_VILL_SYSTEM_CALL,
    SMT_VILL_MOVED, /* Its thread moved to another kind of core. */
} SmtVillCause;

/* Call it before vill is set. `ra` is a helper's GETPC(), or 0 for env->pc. */
void smt_note_vill(CPURISCVState *env, SmtVillCause cause, uint64_t vtype,
                   uintptr_t ra);

/* User mode: a fault at env->pc is about to kill the process. */
void smt_explain_signal(CPURISCVState *env, int signal, int code);

/* System mode: the hart is about to take an exception at env->pc. */
void smt_log_exception(CPURISCVState *env, uint64_t cause);

/*
 * Called from translated code under -d guest_errors, before a legal matrix
 * instruction: logs what its result rests on that is surprising or unconfirmed.
 */
void smt_review(CPURISCVState *env, uint64_t word, uint64_t pc, uint64_t vl);

/* "0x10a4c <main+0x1c>: smt.vmadot v2, v4, v5, i8". The caller frees it. */
char *smt_describe_instruction(CPURISCVState *env, uint64_t pc, uint32_t word);

/* The same, without the instruction. */
char *smt_describe_address(uint64_t pc);

#endif
