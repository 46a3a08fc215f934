/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fast vector path's part of RISCVCPUConfig. */

BOOL_FIELD(fast_vector)
BOOL_FIELD(warm_up)
/* A vector element that is not naturally aligned in memory traps. */
BOOL_FIELD(rvv_aligned_elements)
/* A HotLoopsMode. */
TYPED_FIELD(uint8_t, hot_loops, 0)
