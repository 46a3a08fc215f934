/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "rvv-program.h"

#include <string.h>

enum { OP_V = 0x57, UNMASKED = 1 << 25, ALTFMT = 1 << 8 };
enum { IVV, FVV, MVV, IVI, IVX, FVF, MVX, CONFIGURE };
enum { A0 = 10, A4 = 14, A6 = 16, A7 = 17 };

#define ONE_IN(n) (random_below(random, n) == 0)

static uint32_t opcodes[1024];
static size_t opcode_count;

static uint32_t funct3(uint32_t word)
{
    return word >> 12 & 7;
}

/* In these, the vs1 field is part of the opcode. */
static bool is_unary(uint32_t word)
{
    uint32_t funct6 = word >> 26;

    return ((funct3(word) == FVV || funct3(word) == MVV) && funct6 >= 0x10 &&
            funct6 <= 0x14) ||
           (funct3(word) == IVI && funct6 == 0x27);
}

/* Bit 0 is set if it runs with vs2 = v16, and bit 1 if only with v0. */
static int probe(uint32_t word)
{
    static const uint32_t variants[] = { UNMASKED | 16 << 20, 16 << 20,
                                         UNMASKED };

    for (size_t i = 0; i < 2 * COUNT_OF(variants); i++) {
        Csrs csrs = { .vtype = i % 2 ? E64 : E16 };
        /* A scalar result goes to t1, which run_code() does not need. */
        uint32_t rd = word >> 26 == 0x10 ? 6 : 8;

        if (run_word(word | variants[i / 2] | rd << 7, NULL, &csrs)) {
            return i / 2 == 2 ? 2 : 1;
        }
    }
    return 0;
}

void find_opcodes(void)
{
    for (uint32_t n = 0; n < 64 * CONFIGURE * 32; n++) {
        uint32_t word = n % 64 << 26 | n / 64 % CONFIGURE << 12 | OP_V;
        uint32_t vs1 = n / 64 / CONFIGURE;
        int found = is_unary(word) || vs1 == 24 ? probe(word | vs1 << 15) : 0;

        /* Bit 7 marks those that need vs2 = v0. */
        if (found) {
            opcodes[opcode_count++] =
                word | (is_unary(word) ? vs1 << 15 : 0) | (found == 2) << 7;
        }
    }
    CHECK(opcode_count > 250, "only %zu opcodes", opcode_count);
}

/* Mostly legal, and mostly of the width that the data was made for. */
static uint32_t random_vtype(Random *random, int float_bytes)
{
    uint32_t sew = ONE_IN(2) ? (uint32_t)__builtin_ctz(float_bytes) - ONE_IN(4)
                             : random_below(random, 4);
    int lmul = (int)random_below(random, 7) - 3;

    if (lmul < (int)sew - 3 && !ONE_IN(16)) {
        lmul = 0;
    }
    return (lmul & 7) | sew << 3 | random_below(random, 4) << 6 |
           (sew < 2 && ONE_IN(8) ? ALTFMT : 0);
}

static uint32_t random_configure(Random *random, uint32_t vtype)
{
    uint32_t word = CONFIGURE << 12 | OP_V;
    uint32_t rd = (A0 + random_below(random, 4)) << 7;
    uint32_t avl = (A0 + random_below(random, 4)) << 15;

    switch (random_below(random, 12)) {
    case 0:
        return word | vtype << 20;
    case 1:
        return word | 1U << 31 | A7 << 20 | avl | rd;
    case 2:
    case 3:
        return word | 3U << 30 | vtype << 20 | random_below(random, 32) << 15;
    case 4:
    case 5:
    case 6:
    case 7:
        return word | vtype << 20 | rd;
    default:
        return word | vtype << 20 | avl | (ONE_IN(2) ? rd : 0);
    }
}

/* Mostly aligned for a widened group. */
static uint32_t random_register(Random *random, uint32_t vtype, uint32_t limit)
{
    uint32_t lmul = vtype & 4 ? 0 : vtype & 3;
    uint32_t reg = random_below(random, limit);

    if (!ONE_IN(4) && lmul < 3) {
        lmul++;
    }
    return ONE_IN(32) ? reg : reg >> lmul << lmul;
}

static uint32_t random_arithmetic(Random *random, uint32_t vtype,
                                  uint32_t limit)
{
    uint32_t word = opcodes[random_below(random, opcode_count)];
    uint32_t kind = funct3(word);
    uint32_t vd = random_register(random, vtype, limit);
    uint32_t source = random_register(random, vtype, 32);
    bool needs_v0 = word & 1 << 7;

    if (word >> 26 == 0x10 && (kind == FVV || kind == MVV)) {
        vd = A0 + random_below(random, 4);
    }
    if (kind == IVI) {
        source = random_below(random, 32);
    } else if (kind > IVI) {
        source = ONE_IN(16) && kind != FVF ? 0 : A0 + random_below(random, 4);
    }
    word = (word & ~(1U << 7)) | vd << 7 | (is_unary(word) ? 0 : source << 15);
    if (needs_v0 || (word >> 26 == 0x17 && kind != MVV && ONE_IN(2))) {
        return word | (ONE_IN(4) ? 0 : UNMASKED);
    }
    word |= random_register(random, vtype, 32) << 20;
    return word | (ONE_IN(3) ? 0 : UNMASKED);
}

static uint32_t random_access(Random *random, Program *program, uint32_t vtype)
{
    static const uint32_t widths[] = { 0, 5, 6, 7 };
    bool store = ONE_IN(2);
    uint32_t width = ONE_IN(2) ? vtype >> 3 & 3 : random_below(random, 4);
    uint32_t vd = random_register(random, vtype, 17);
    uint32_t word = (ONE_IN(3) ? random_below(random, 8) << 29 : 0) |
                    (ONE_IN(3) ? 0 : UNMASKED);
    uint32_t log2_count = random_below(random, 4);

    switch (random_below(random, 10)) {
    case 0:
        word = ((1U << log2_count) - 1) << 29 | UNMASKED | 8 << 20;
        vd = vd >> log2_count << log2_count;
        width = store ? 0 : width;
        break;
    case 1:
        word = UNMASKED | 11 << 20;
        width = 0;
        break;
    case 2:
        word |= 16 << 20;
        store = false;
        break;
    case 3:
    case 4:
        word |= 2 << 26 | (ONE_IN(8) ? 0 : A6 << 20);
        break;
    case 5:
    case 6:
        word |= (ONE_IN(2) ? 1 : 3) << 26 | 24 << 20;
        width = __builtin_ctz(program->index_bytes);
        break;
    default:
        break;
    }
    program->stores |= store;
    return word | (A4 + random_below(random, 2)) << 15 | widths[width] << 12 |
           vd << 7 | (store ? 0x27 : 0x07);
}

static uint32_t random_scalar_float(Random *random, int float_bytes)
{
    /* Add, subtract, multiply, divide, square root, and the two conversions. */
    static const uint32_t funct5[] = { 0, 1, 2, 3, 11, 8, 26 };
    uint32_t format = float_bytes == 2 ? 2 : float_bytes / 8;
    uint32_t word = (ONE_IN(4) ? random_below(random, 3) : format) << 25;
    uint32_t which = random_below(random, 11);

    word |= (ONE_IN(4) ? random_below(random, 5) : 7) << 12;
    word |= (A0 + random_below(random, 4)) << 7;
    word |= (A0 + random_below(random, 4)) << 15;
    if (which < 4 || which >= 7) {
        word |= (A0 + random_below(random, 4)) << 20;
    } else if (which > 4) {
        word |= random_below(random, 4) << 20;
    }
    return which < 7 ? word | funct5[which] << 27 | 0x53
                     : word | (A0 + random_below(random, 4)) << 27 |
                           (0x43 + 4 * (which - 7));
}

static uint32_t random_scalar(Random *random)
{
    switch (random_below(random, 7)) {
    case 0: /* csrwi vstart */
        return 0x00805073 | random_below(random, 32) << 15;
    case 1: /* csrwi frm */
        return 0x00205073 | random_below(random, 6) << 15;
    case 2: /* csrr a1, vl */
        return 0xc20025f3;
    case 3: /* csrr a2, vlenb */
        return 0xc2202673;
    default: /* bltu a0, a1, the next instruction: ends a block. */
        return 0x00b56263;
    }
}

void random_program(Random *random, Program *program)
{
    uint32_t vtype;

    *program = (Program){ .float_bytes = 2 << random_below(random, 3) };
    program->index_bytes = ONE_IN(3) ? 1 << random_below(random, 4) : 0;
    vtype = program->first_vtype = random_vtype(random, program->float_bytes);

    for (size_t count = 2 + random_below(random, 10);
         program->length < count;) {
        uint32_t word;

        if (ONE_IN(program->length ? 6 : 2)) {
            vtype = random_vtype(random, program->float_bytes);
            word = random_configure(random, vtype);
        } else if (ONE_IN(8)) {
            word = random_scalar_float(random, program->float_bytes);
        } else if (ONE_IN(8)) {
            word = random_scalar(random);
        } else if (program->index_bytes && !ONE_IN(3)) {
            word = random_access(random, program, vtype);
        } else {
            word = random_arithmetic(random, vtype,
                                     program->index_bytes ? 17 : 32);
        }
        program->words[program->length++] = word;
    }
}

static uint64_t random_bits(Random *random)
{
    uint64_t high = random_below(random, UINT32_MAX);

    return high << 32 | random_below(random, UINT32_MAX);
}

typedef struct {
    int bytes;
    int fraction_bits;
    int exponent;    /* The middle of the biased exponents that it uses. */
    int precision;   /* How many fraction bits are random. */
    uint32_t rarity; /* One value in this many is special. */
} Mix;

static Mix random_mix(Random *random, int bytes)
{
    Mix mix = { .bytes = bytes, .rarity = 1U << random_below(random, 14) };
    int bias;

    mix.fraction_bits = bytes == 8 ? 52 : bytes == 4 ? 23 : ONE_IN(4) ? 7 : 10;
    bias = (1 << (8 * bytes - 2 - mix.fraction_bits)) - 1;
    {
        /* Also where products and conversions leave their ranges. */
        const int exponents[] = {
            bias,      bias,      bias,         bias + 4,  1,
            2 * bias,  bias / 2,  bias * 3 / 2, bias - 14, bias + 14,
            bias + 30, bias + 62, bias - 126,   bias + 126
        };

        mix.exponent = exponents[random_below(random, COUNT_OF(exponents))];
    }
    mix.precision = ONE_IN(2) ? mix.fraction_bits
                              : (int)random_below(random, mix.fraction_bits);
    return mix;
}

static uint64_t random_value(Random *random, const Mix *mix)
{
    uint64_t sign = 1ULL << (8 * mix->bytes - 1);
    uint64_t normal = 1ULL << mix->fraction_bits;
    uint64_t infinity = sign - normal;
    uint64_t fraction = random_bits(random) % normal;
    int64_t exponent = mix->exponent + (int)random_below(random, 5) - 2;
    int cut = mix->fraction_bits - mix->precision;

    if (ONE_IN(mix->rarity)) {
        const uint64_t special[] = {
            0,
            0,
            0,
            1,
            normal - 1,
            normal,
            infinity - 1,
            infinity,
            infinity + 1,
            sign - 1,
            fraction,
            fraction & 7,
            fraction & 127,
        };

        return special[random_below(random, COUNT_OF(special))] |
               (ONE_IN(3) ? sign : 0);
    }
    return (ONE_IN(2) ? sign : 0) | (exponent * normal & infinity) |
           fraction >> cut << cut;
}

static void random_group(Random *random, const Program *program, uint8_t *group,
                         size_t size)
{
    Mix mix = random_mix(random, ONE_IN(4) ? 2 << random_below(random, 3)
                                           : program->float_bytes);
    uint32_t style = random_below(random, 12);
    uint64_t keep = style == 0 ? INT64_MAX >> (64 - 8 * mix.bytes) : UINT64_MAX;

    for (size_t at = 0; at < size; at += mix.bytes) {
        uint64_t value = style == 1   ? random_bits(random)
                         : style == 2 ? random_below(random, 2 * size / 8)
                                      : random_value(random, &mix) & keep;

        memcpy(group + at, &value, mix.bytes);
    }
}

static uint64_t random_address(Random *random, uint64_t arena)
{
    uint64_t address = arena + random_below(random, ARENA_PAGES + 1) * PAGE -
                       random_below(random, ONE_IN(2) ? 256 : PAGE);

    return ONE_IN(4) ? address : address & -8;
}

void random_state(Random *random, const Program *program, uint64_t arena,
                  uint8_t *registers, uint64_t x[8], uint64_t f[4], Csrs *csrs)
{
    static const int64_t strides[] = { 0,  1,  2,  4,  8,   12,
                                       16, 24, -4, -8, 520, 4096 };
    size_t group = 8 * READ_CSR(vlenb);
    uint32_t reach = ONE_IN(2) ? 64 : 2 * PAGE;
    uint64_t aligned = ONE_IN(4) ? -1 : -8;

    for (size_t i = 0; i < 4; i++) {
        Mix mix = random_mix(random, program->float_bytes);

        random_group(random, program, registers + i * group, group);
        f[i] = random_value(random, &mix);
        if (mix.bytes < 8 && !ONE_IN(16)) {
            f[i] |= UINT64_MAX << 8 * mix.bytes;
        }
        x[i] = ONE_IN(4) ? random_value(random, &mix)
                         : random_below(random, 4U << random_below(random, 10));
        x[i] = ONE_IN(8) ? -x[i] : x[i];
    }
    for (size_t at = 0; program->index_bytes && at < group;
         at += program->index_bytes) {
        uint64_t index = random_below(random, reach) & aligned;

        memcpy(registers + 3 * group + at, &index, program->index_bytes);
    }
    x[4] = random_address(random, arena);
    x[5] = random_address(random, arena);
    x[6] = strides[random_below(random, COUNT_OF(strides))];
    x[7] = ONE_IN(2) ? program->first_vtype
                     : random_vtype(random, program->float_bytes);

    *csrs = (Csrs){ .vtype = program->first_vtype };
    csrs->vl = ONE_IN(2) ? UINT32_MAX : x[0];
    csrs->vcsr = random_below(random, 4) << 1 | ONE_IN(8);
    csrs->fcsr = ONE_IN(3) ? 0 : ONE_IN(2) ? 1 : random_below(random, 32);
    csrs->fcsr |= ONE_IN(4) ? random_below(random, 6) << 5 : 0;
}
