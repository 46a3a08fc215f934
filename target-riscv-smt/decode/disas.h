/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The matrix instructions as text, in LLVM's syntax. */

#ifndef SMT_DECODE_DISAS_H
#define SMT_DECODE_DISAS_H

#include "disas/dis-asm.h"
#include "target/riscv/cpu_cfg.h"

/* Has `info` print the matrix instructions too, if the CPU is SpacemiT's. */
void smt_disas_set_info(const RISCVCPUConfig *cfg, disassemble_info *info);

/* Any 32-bit instruction, with single spaces. The caller frees it. */
char *smt_disassemble(const RISCVCPUConfig *cfg, uint32_t word);

#endif
