/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Seeded operands, weighted towards the values where arithmetic goes wrong. */

#include <string.h>

#include "model.h"

#define PICK(random, table)                                                    \
    ((table)[random_below(random, sizeof(table) / sizeof(*(table)))])

uint32_t random_below(Random *random, uint32_t limit)
{
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (random->state >> 32) * limit >> 32;
}

static const uint8_t edge_bytes[] = { 0x00, 0x01, 0x07, 0x08, 0x77,
                                      0x7f, 0x80, 0x88, 0xf8, 0xff };

/* Zero, subnormals, least normal, one, greatest, infinity and NaNs. */
static const uint16_t edge_fp16[] = { 0,      1,      0x03ff, 0x0400, 0x3c00,
                                      0x3c01, 0x7bff, 0x7c00, 0x7c01, 0x7fff };
static const uint16_t edge_bf16[] = { 0,      1,      0x007f, 0x0080, 0x3f80,
                                      0x3f81, 0x7f7f, 0x7f80, 0x7f81, 0x7fff };

/* A float whose exponent field is `centre`, give or take two. */
static uint16_t half_near(Random *random, bool bf16, unsigned centre)
{
    int fraction_bits = bf16 ? 7 : 10;
    unsigned exponent = centre + random_below(random, 5) - 2;

    return random_below(random, 2) << 15 | exponent << fraction_bits |
           random_below(random, 1U << fraction_bits);
}

static void fill_pair(Random *random, Machine *m, int reg, unsigned centre)
{
    unsigned mix = random_below(random, 7);
    unsigned constant = PICK(random, edge_bytes) * 0x101U;
    int end = (reg < 31 ? reg + 2 : 32) * m->vlenb;

    for (int at = reg * m->vlenb; at < end; at += 2) {
        uint16_t value = half_near(random, m->bf16, centre);

        if (mix == 0) {
            value = random_below(random, 0x10000);
        } else if (mix == 1) {
            value = PICK(random, edge_bytes) << 8;
            value |= PICK(random, edge_bytes);
        } else if (mix == 2) {
            value = constant;
        } else if (mix == 3) {
            value = random_below(random, 0x10000) & 0x0303;
        } else if (mix == 4 && random_below(random, 8) == 0) {
            value = (value & 0x8000) | (m->bf16 ? PICK(random, edge_bf16)
                                                : PICK(random, edge_fp16));
        }
        memcpy(&m->v[at], &value, sizeof(value));
    }
}

void random_registers(Random *random, const Instruction *insn, Machine *m)
{
    /* Products near one, and near both ends of binary32's range. */
    static const unsigned fp16_centres[] = { 2, 8, 15, 15, 28 };
    static const unsigned bf16_centres[] = { 2, 58, 127, 127, 190 };
    unsigned centre =
        m->bf16 ? PICK(random, bf16_centres) : PICK(random, fp16_centres);

    fill_pair(random, m, insn->aux, centre);
    fill_pair(random, m, insn->vs1, centre);
    fill_pair(random, m, insn->vs2, centre);
    fill_pair(random, m, insn->vd, random_below(random, 2) ? centre : 2);
}

uint32_t random_legal_word(Random *random, uint32_t word, int vlenb, int sew)
{
    Instruction insn;

    for (int tries = 0; tries < 100 && model_decode(word, &insn); tries++) {
        uint32_t candidate = word | random_below(random, 16) << 8;

        candidate |= random_below(random, 512) << 16;
        if (model_decode(candidate, &insn) &&
            model_is_legal(&insn, vlenb, sew)) {
            return candidate;
        }
    }
    return 0;
}
