/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our part of CPURISCVState. */

uint64_t mcpm;

#ifdef CONFIG_USER_ONLY
/* The board's harts that this thread has chosen, or 0 for the default. */
uint32_t hart_mask;
#endif
