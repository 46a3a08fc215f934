/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our part of RISCVCPUConfig. */

BOOL_FIELD(ext_xsmtvdot)
BOOL_FIELD(ext_xsmtvdotii)
BOOL_FIELD(smt_bf16)
/* A matrix instruction traps while vill is set. */
BOOL_FIELD(smt_needs_vtype)
/* A whole-register move does not. */
BOOL_FIELD(rvv_moves_under_vill)

/* NULL unless the CPU is one of the SpacemiT models. */
TYPED_FIELD(const struct SpacemitCore *, spacemit_core, NULL)
