/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our part of CPURISCVState. */

uint64_t mcpm;

/* Why vill was last set, for messages only: an SmtVillCause and its details. */
uint8_t vill_cause;
uint64_t vill_vtype;
uint64_t vill_pc;

#ifdef CONFIG_USER_ONLY
/* The thread's entry in user/tree.h's table; NULL until it first runs. */
struct SmtTask *task;
/* What the next thread or process that it makes will start with. */
uint64_t child_state;
/* As PR_RISCV_V_GET_CONTROL gives it. */
uint8_t vector_control;
#else
/* The guest booted before version 2 of the snapshot format. */
bool smt_is_version_1;
#endif
