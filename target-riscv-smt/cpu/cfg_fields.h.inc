/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our part of RISCVCPUConfig. */

/* The properties. */
BOOL_FIELD(ext_xsmtvdot)
BOOL_FIELD(ext_xsmtvdotii)
BOOL_FIELD(smt_bf16)
BOOL_FIELD(smt_mixed_cores)
BOOL_FIELD(smt_migrate_on_trap)
BOOL_FIELD(smt_user_counters)

/* The properties allow these, on a core that has them. */
BOOL_FIELD(smt_allows_xsmtvdot)
BOOL_FIELD(smt_allows_xsmtvdotii)

/* A matrix instruction traps while vill is set. */
BOOL_FIELD(smt_needs_vtype)
/* A whole-register move does not. */
BOOL_FIELD(rvv_moves_under_vill)

/*
 * These are NULL and 0 unless the CPU is one of the SpacemiT models. It stands
 * for any of `spacemit_harts`, which in user mode are its thread's mask.
 */
TYPED_FIELD(const struct SpacemitBoard *, spacemit_board, NULL)
TYPED_FIELD(const struct SpacemitCore *, spacemit_core, NULL)
TYPED_FIELD(uint32_t, spacemit_harts, 0)
