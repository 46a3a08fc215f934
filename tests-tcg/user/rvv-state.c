/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Random states, weighted towards the values where arithmetic goes wrong. */

#include <string.h>

#include "rvv-program.h"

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
                  uint8_t *registers, Scalars *scalars, Csrs *csrs)
{
    static const int64_t strides[] = { 0,  1,  2,  4,  8,   12,
                                       16, 24, -4, -8, 520, 4096 };
    uint64_t *x = scalars->x;
    uint64_t *f = scalars->f;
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
    x[5] &= program->for_stock ? -8 : -1;
    x[6] = strides[random_below(random, COUNT_OF(strides))];
    x[7] = ONE_IN(2) ? program->first_vtype
                     : random_vtype(random, program->float_bytes);
    scalars->t2 = 1 + random_below(random, ONE_IN(4) ? 40 : 4);
    if (program->is_loop) {
        scalars->t2 += 4 + (ONE_IN(16) ? 600 : 0);
    }

    *csrs = (Csrs){ .vtype = program->first_vtype };
    csrs->vl = ONE_IN(2) ? UINT32_MAX : x[0];
    csrs->vcsr = random_below(random, 4) << 1 | ONE_IN(8);
    csrs->fcsr = ONE_IN(3) ? 0 : ONE_IN(2) ? 1 : random_below(random, 32);
    csrs->fcsr |= ONE_IN(4) ? random_below(random, 6) << 5 : 0;
}
