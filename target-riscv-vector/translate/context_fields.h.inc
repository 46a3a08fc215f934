/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fast vector path's part of DisasContext. */

/* The value of vl, or -1 if it is known only at run time. */
int static_vl;
bool has_vector_insn;
/* The block keeps QEMU's code, and each run of it adds this much warmth. */
bool is_cold;
int warming;
