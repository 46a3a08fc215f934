/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fast vector path's part of CPURISCVState. */

/*
 * Whether the translator knew the value of vl when it was last set. Only then
 * is vl a block flag, so that a chained block always finds the flags that it
 * was made for. Either value is correct at any time, so it is not migrated.
 */
bool vl_is_static;
