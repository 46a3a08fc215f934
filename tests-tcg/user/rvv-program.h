/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Random vector programs, and random states to run them from. */

#ifndef TESTS_USER_RVV_PROGRAM_H
#define TESTS_USER_RVV_PROGRAM_H

#include "hart.h"

#define PAGE 4096UL
enum { ARENA_PAGES = 7, UNMASKED = 1 << 25 };

enum { A0 = 10, A4 = 14, A5 = 15, A6 = 16, A7 = 17 };
enum { CLEAR_VSTART = 0x00805073 };

#define ONE_IN(n) (random_below(random, n) == 0)

/*
 * A program uses a0-a3 and fa0-fa3 as data, a4 and a5 as addresses in the
 * arena, a6 as a stride, a7 as a vtype and t2 as the count of all its loops. If
 * it accesses memory, v24-v31 hold indices of `index_bytes`, and it does not
 * write them.
 */
typedef struct {
    uint32_t words[64];
    size_t length;
    /* Bit n is set if word n needs the one before it, so no jump goes there. */
    uint64_t inner;
    uint32_t first_vtype;
    int float_bytes;
    int index_bytes; /* 0 if it does not access memory. */
    bool stores;
    bool for_stock;
    bool has_matrix;
    /* It is one loop of many turns, with more of scalar code. */
    bool is_loop;
} Program;

/*
 * Learns which opcodes that compute on vectors the CPU has, by trying them, and
 * returns how many. Call it first.
 */
size_t find_opcodes(void);

/* With vd = v8, vs2 = v16 and vs1 = v24, or a0 or fa0 for a scalar. */
uint32_t plain_word(size_t opcode);

/* Mostly legal, and mostly of the width that the data was made for. */
uint32_t random_vtype(Random *random, int float_bytes);

/* Each is one instruction, which some CPUs may lack. */
uint32_t random_scalar_float(Random *random, int float_bytes);
uint32_t random_scalar(Random *random);
uint32_t random_integer(Random *random);
uint32_t random_scalar_access(Random *random, bool store);

void random_program(Random *random, Program *program, bool for_stock,
                    bool is_loop);

/* One instruction: that opcode, or scalar floating point beyond the last. */
void random_instruction(Random *random, Program *program, size_t opcode);

void random_state(Random *random, const Program *program, uint64_t arena,
                  uint8_t *registers, Scalars *scalars, Csrs *csrs);

#endif
