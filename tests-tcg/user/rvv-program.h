/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Random vector programs, and random states to run them from. */

#ifndef TESTS_USER_RVV_PROGRAM_H
#define TESTS_USER_RVV_PROGRAM_H

#include "hart.h"

#define PAGE 4096UL
enum { ARENA_PAGES = 6 };

/*
 * A program uses a0-a3 and fa0-fa3 as data, a4 and a5 as addresses in the
 * arena, a6 as a stride and a7 as a vtype. If it accesses memory, v24-v31 hold
 * indices of `index_bytes`, and it does not write them.
 */
typedef struct {
    uint32_t words[32];
    size_t length;
    uint32_t first_vtype;
    int float_bytes;
    int index_bytes; /* 0 if it does not access memory. */
    bool stores;
} Program;

/* Learns which OP-V opcodes the CPU has, by trying them. Call it first. */
void find_opcodes(void);

void random_program(Random *random, Program *program);

void random_state(Random *random, const Program *program, uint64_t arena,
                  uint8_t *registers, uint64_t x[8], uint64_t f[4], Csrs *csrs);

#endif
