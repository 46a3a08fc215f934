/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our part of CPURISCVState. */

uint64_t mcpm;

/* Why vill was last set, for messages only: an SmtVillCause and its details. */
uint8_t vill_cause;
uint64_t vill_vtype;
uint64_t vill_pc;

#ifdef CONFIG_USER_ONLY
/* The board's harts that this thread has chosen, or 0 for the default. */
uint32_t hart_mask;
#endif
