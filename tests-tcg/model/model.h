/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The tests' oracle: the matrix instructions as plain loops, written from the
 * specification and sharing nothing with the emulator.
 */

#ifndef TESTS_MODEL_MODEL_H
#define TESTS_MODEL_MODEL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_VLENB = 128, CUSTOM_1 = 0x2b };

typedef enum Kind {
    KIND_DOT,
    KIND_SPARSE,
    KIND_SCALED,
    KIND_FLOAT,
    KIND_PACK,
    KIND_UNPACK,
    KIND_NARROW,
    KIND_NARROW4,
} Kind;

typedef struct Instruction {
    Kind kind;
    int bits; /* Of an integer element. */
    bool a_signed;
    bool b_signed;
    bool saturate;
    int slide;
    int vd;
    int vs1;
    int vs2;
    int aux;
    int imm;
} Instruction;

typedef struct Machine {
    int vlenb;
    int sew; /* In bits. */
    bool bf16;
    uint8_t v[32 * MAX_VLENB]; /* Register n starts at n * vlenb. */
} Machine;

/* Returns false for a reserved encoding. */
bool model_decode(uint32_t word, Instruction *insn);

/* Whether a core with matrix instructions runs it at LMUL=1. */
bool model_is_legal(const Instruction *insn, int vlenb, int sew);

void model_execute(const Instruction *insn, Machine *m);

/* Seeded test data. */
typedef struct Random {
    uint64_t state;
} Random;

uint32_t random_below(Random *random, uint32_t limit);

/* Fills the registers with one of several mixes of random and edge values. */
void random_registers(Random *random, const Instruction *insn, Machine *m);

/*
 * Gives `word`, an encoding, random registers with which it is legal. Returns
 * 0 if no registers make it so.
 */
uint32_t random_legal_word(Random *random, uint32_t word, int vlenb, int sew);

/* Every encoding in custom-1 is one of these, with other registers. */
enum { OPCODE_COUNT = 4096 };
uint32_t nth_opcode(int n);

#ifdef __cplusplus
}
#endif

#endif
