/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our part of CPURISCVState. */

uint64_t mcpm;

/*
 * Whether the translator knew the value of vl when it was last set. Only then
 * is vl a block flag, so that a chained block always finds the flags that it
 * was made for. Either value is correct at any time, so it is not migrated.
 */
bool vl_is_static;

/* Why vill was last set, for messages only: an SmtVillCause and its details. */
uint8_t vill_cause;
uint64_t vill_vtype;
uint64_t vill_pc;

#ifdef CONFIG_USER_ONLY
/* The board's harts that this thread has chosen, or 0 for the default. */
uint32_t hart_mask;
#endif
