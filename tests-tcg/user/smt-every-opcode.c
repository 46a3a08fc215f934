/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs every vector and matrix opcode under several vtypes, and every scalar
 * one that does not jump, on ordinary data. Prints each word that is legal.
 *
 * Words are first tried alone. Then the legal ones run again from another
 * address, which the first line gives, so that a trace can tell the two apart.
 */

#include <string.h>

#include "rvv-program.h"

enum { LOAD = 0x07, STORE = 0x27, OP_V = 0x57 };
enum { T1 = 6 };

static uint8_t memory[4 * PAGE] __attribute__((aligned(PAGE)));

/* Every format reads bytes of 0x3c as a normal number below 2. */
static bool runs(const uint32_t *words, size_t count, uint64_t vtype)
{
    static uint8_t registers[32 * MAX_VLENB];
    uint32_t word = words[count - 1];
    size_t vlenb = READ_CSR(vlenb);
    bool from_integer =
        (word & 0xfc03707f) == (0x12U << 26 | 2 << 15 | 1 << 12 | OP_V);
    uint64_t box = (vtype & E64) == E64 ? 0 : UINT64_MAX << (8 << (vtype >> 3));
    Scalars scalars = {
        .x = { [0] = 8, [4] = (uintptr_t)memory + 2 * PAGE - 64, [6] = 8 },
        .f = { 0x3c3c3c3c3c3c3c3c | box },
    };
    Csrs csrs = { .vtype = vtype, .vl = UINT32_MAX, .fcsr = 1 /* inexact */ };

    memset(registers, 0x3c, sizeof(registers));
    /* Indices and integers to convert are small. */
    if ((word & 0x5f) == LOAD || from_integer) {
        memset(registers + 16 * vlenb, 0, 8 * vlenb);
    }
    run_with_scalars(assemble(words, count), registers, &scalars, &csrs);
    return !was_illegal(count - 1);
}

/* It runs with a vl that translation knows, and with one that it does not. */
static bool try_under(uint32_t word, uint32_t vtype)
{
    uint32_t vsetvli = vtype << 20 | 7 << 12 | T1 << 7 | OP_V;

    if (!runs(&word, 1, vtype)) {
        return false;
    }
    runs((uint32_t[]){ vsetvli, word }, 2, vtype);
    runs((uint32_t[]){ vsetvli | A0 << 15, word }, 2, vtype);
    return true;
}

static void try_vector(uint32_t word)
{
    static const uint32_t vtypes[] = {
        E8 | M1,  E8 | M8,  E16 | MF2, E16 | M4,
        E32 | M1, E32 | M4, E64 | M1,  E64 | M8
    };

    for (uint32_t vm = 0; vm <= UNMASKED; vm += UNMASKED) {
        bool legal = false;

        for (size_t i = 0; i < COUNT_OF(vtypes); i++) {
            legal |= try_under(word | vm, vtypes[i]);
        }
        if (legal) {
            printf("%08x\n", word | vm);
        }
    }
}

static void try_accesses(void)
{
    static const uint32_t widths[] = { 0, 5, 6, 7 };
    /* The mop field and the one of vs2. */
    static const uint32_t modes[] = { 0,
                                      8 << 20,
                                      11 << 20,
                                      16 << 20,
                                      1 << 26 | 16 << 20,
                                      2 << 26 | A6 << 20,
                                      3 << 26 | 16 << 20 };

    for (uint32_t n = 0; n < 2 * 4 * 8 * COUNT_OF(modes); n++) {
        try_vector((n % 2 ? STORE : LOAD) | widths[n / 2 % 4] << 12 |
                   n / 8 % 8 << 29 | modes[n / 64] | A4 << 15 | 8 << 7);
    }
}

static void try_matrix(void)
{
    Random random = { 8 };

    for (int n = 0; n < OPCODE_COUNT; n++) {
        uint32_t word = random_legal_word(&random, nth_opcode(n), MAX_VLENB, 8);

        if (word && try_under(word, E8 | M1)) {
            printf("%08x\n", word);
        }
    }
}

/* Not the branches and jumps, SYSTEM, or the major opcodes of vectors. */
static void try_scalars(void)
{
    static const uint32_t majors[] = { 0x03, 0x0f, 0x13, 0x1b, 0x23,
                                       0x2f, 0x33, 0x3b, 0x43, 0x53 };

    for (uint32_t n = 0; n < COUNT_OF(majors) * 8 * 128; n++) {
        uint32_t word = n % 128 << 25 | A4 << 15 | n / 128 % 8 << 12 |
                        (majors[n / 1024] == 0x23 ? 0 : T1) << 7 |
                        majors[n / 1024];

        runs(&word, 1, E64);
    }
}

int main(void)
{
    size_t count = find_opcodes();

    printf("%p\n", (void *)((uint32_t *)assemble(NULL, 0) + 1));
    for (size_t i = 0; i < count; i++) {
        try_vector(plain_word(i));
    }
    /* vmv.v and vfmv.v share their opcodes with the merges. */
    for (size_t i = 0; i < count; i++) {
        if (plain_word(i) >> 26 == 0x17) {
            try_vector(plain_word(i) & ~(31U << 20));
        }
    }
    try_accesses();
    try_matrix();
    try_scalars();
    return 0;
}
