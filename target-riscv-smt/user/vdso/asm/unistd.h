/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lets QEMU's vDSO be built with no cross headers installed. */

#include "asm-riscv/unistd_64.h"
