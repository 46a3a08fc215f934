/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs instruction words from a chosen state, and reports what they did. */

#ifndef TESTS_USER_HART_H
#define TESTS_USER_HART_H

#include <stddef.h>

#include "check.h"
#include "csr.h"
#include "model/model.h"

#define VILL (1ULL << 63)
/* 0 is cbo.inval, 1 cbo.clean, 2 cbo.flush and 4 cbo.zero, of the block at %0.
 */
#define CBO(operation) ".insn i 0x0f, 2, zero, %0, " #operation
#define VMADOT 0xe252312b /* smt.vmadot v2, v4, v5 */
enum { E8 = 0, E16 = 8, E32 = 16, E64 = 24 };
enum { M1 = 0, M2 = 1, M4 = 2, M8 = 3, MF8 = 5, MF4 = 6, MF2 = 7 };

typedef struct Csrs {
    uint64_t vtype;
    uint64_t vl;
    uint64_t vstart;
    uint64_t vcsr;
    uint64_t fcsr;
} Csrs;

/* Returns a function that executes the words. */
void *assemble(const uint32_t *words, size_t count);

/*
 * Calls `code` with these registers and CSRs, and stores them back. Returns how
 * many instructions were illegal; each is skipped. `registers` may be NULL.
 */
int run_code(void *code, uint8_t *registers, Csrs *csrs);

typedef struct Scalars {
    uint64_t x[8]; /* a0 to a7 */
    uint64_t f[4]; /* fa0 to fa3 */
    uint64_t t2;
} Scalars;

/* The same with these scalars too. The code may also change t0 and t1. */
int run_with_scalars(void *code, uint8_t *registers, Scalars *scalars,
                     Csrs *csrs);

static inline bool run_word(uint32_t word, uint8_t *registers, Csrs *csrs)
{
    return run_code(assemble(&word, 1), registers, csrs) == 0;
}

/* After run_code, whether the word at `index` of the code was illegal. */
bool was_illegal(size_t index);

enum { MAX_WORDS = 4096 };

#endif
