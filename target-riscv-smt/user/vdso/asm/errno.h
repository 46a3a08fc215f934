/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The 64-bit vDSO includes this, and uses nothing of it. */
