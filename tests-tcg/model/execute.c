/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chapters 5 to 7 of the specification, as docs/instructions.md reads them. */

#include <math.h>
#include <string.h>

#include "model.h"

/* Element `index` of the registers from `reg` on, zero- or sign-extended. */
static int64_t get(const Machine *m, int reg, int bits, int index, bool sign)
{
    int at = reg * m->vlenb * 8 + index * bits;
    uint64_t value = 0;

    memcpy(&value, &m->v[at / 8], (bits + 7) / 8);
    value = value >> at % 8 << (64 - bits);
    return sign ? (int64_t)value >> (64 - bits)
                : (int64_t)(value >> (64 - bits));
}

static void set(Machine *m, int reg, int bits, int index, int64_t value)
{
    int at = reg * m->vlenb * 8 + index * bits;
    uint8_t *byte = &m->v[at / 8];

    if (bits == 4) {
        *byte = (*byte & ~(15 << at % 8)) | (value & 15) << at % 8;
    } else {
        memcpy(byte, &value, bits / 8);
    }
}

/* The 16-bit floats, as doubles. */

static int fraction_bits(const Machine *m)
{
    return m->bf16 ? 7 : 10;
}

static int bias(const Machine *m)
{
    return m->bf16 ? 127 : 15;
}

static double from_half(const Machine *m, int64_t half)
{
    int f = fraction_bits(m);
    int exponent = (int)(half & 0x7fff) >> f;
    int fraction = (int)half & ((1 << f) - 1);
    double magnitude;

    if (exponent == 2 * bias(m) + 1) {
        magnitude = fraction ? NAN : INFINITY;
    } else if (exponent == 0) {
        magnitude = ldexp(fraction, 1 - bias(m) - f);
    } else {
        magnitude = ldexp(fraction + (1 << f), exponent - bias(m) - f);
    }
    return half & 0x8000 ? -magnitude : magnitude;
}

static int64_t to_half(const Machine *m, double value)
{
    int f = fraction_bits(m);
    int64_t infinity = (2LL * bias(m) + 1) << f;
    int64_t sign = signbit(value) ? 0x8000 : 0;
    int exponent = 1 - bias(m);
    int64_t bits;

    if (isnan(value)) {
        return infinity | 1 << (f - 1);
    }
    if (isinf(value)) {
        return sign | infinity;
    }
    if (value != 0 && ilogb(value) > exponent) {
        exponent = ilogb(value);
    }
    bits = ((int64_t)(exponent + bias(m) - 1) << f) +
           llrint(ldexp(fabs(value), f - exponent));
    return sign | (bits < infinity ? bits : infinity);
}

static float flushed_input(const Machine *m, int reg, int index)
{
    double value = from_half(m, get(m, reg, 16, index, false));
    bool subnormal = fabs(value) < ldexp(1, 1 - bias(m));

    return (float)(subnormal ? copysign(0, value) : value);
}

/* The elements of C. */

static int side(const Machine *m)
{
    return m->vlenb == 32 ? 4 : 8;
}

static int64_t dot(const Instruction *in, const Machine *m, int row, int column)
{
    int depth = m->vlenb * 8 / in->bits / side(m);
    int64_t sum = 0;

    for (int q = 0; q < depth; q++) {
        sum += get(m, in->vs1, in->bits, (row + in->slide) * depth + q,
                   in->a_signed) *
               get(m, in->vs2, in->bits, column * depth + q, in->b_signed);
    }
    return sum;
}

static int64_t sparse_dot(const Instruction *in, const Machine *m, int row,
                          int column)
{
    int groups = 64 / in->bits;
    int64_t sum = 0;

    for (int q = 0; q < groups; q++) {
        int64_t mask =
            get(m, in->aux, 4, (in->imm * 8 + column) * groups + q, false);
        int next_b = (column * groups + q) * 2;

        if (__builtin_popcountll(mask) != 2) {
            continue;
        }
        for (int place = 0; place < 4; place++) {
            if (mask >> place & 1) {
                sum += get(m, in->vs1, in->bits, (row * groups + q) * 4 + place,
                           in->a_signed) *
                       get(m, in->vs2, in->bits, next_b++, in->b_signed);
            }
        }
    }
    return sum;
}

static int64_t scaled_sum(const Instruction *in, const Machine *m, int row,
                          int column)
{
    double scale =
        from_half(m, get(m, in->aux, 16, in->imm * 8 + column, false));
    double term = (double)dot(in, m, row, column) * scale;
    double c = from_half(m, get(m, in->vd, 16, row * 8 + column, false));

    /*
     * It rounds once. The term is exact, in 31 bits. A c far below those can
     * only break a tie, by its sign, so a larger one that the sum still holds
     * stands in for it.
     */
    if (isnormal(term) && c != 0 && fabs(c) < ldexp(1, ilogb(term) - 35)) {
        c = copysign(ldexp(1, ilogb(term) - 35), c);
    }
    return to_half(m, term + c);
}

static int64_t float_sum(const Instruction *in, const Machine *m, int row,
                         int column)
{
    uint32_t bits = get(m, in->vd, 32, row * 8 + column, false);
    float c;

    memcpy(&c, &bits, sizeof(c));
    for (int q = 0; q < 8; q++) {
        c = fmaf(flushed_input(m, in->vs1, (row + in->slide) * 8 + q),
                 flushed_input(m, in->vs2, column * 8 + q), c);
    }
    memcpy(&bits, &c, sizeof(c));
    return isnan(c) ? 0x7fc00000 : bits;
}

static void multiply(const Instruction *in, Machine *m)
{
    for (int p = 0; p < side(m) * side(m); p++) {
        int row = p / side(m);
        int column = p % side(m);
        int64_t c = get(m, in->vd, in->kind == KIND_SCALED ? 16 : 32, p, false);

        if (in->kind == KIND_DOT) {
            set(m, in->vd, 32, p, c + dot(in, m, row, column));
        } else if (in->kind == KIND_SPARSE) {
            set(m, in->vd, 32, p, c + sparse_dot(in, m, row, column));
        } else if (in->kind == KIND_SCALED) {
            set(m, in->vd, 16, p, scaled_sum(in, m, row, column));
        } else {
            set(m, in->vd, 32, p, float_sum(in, m, row, column));
        }
    }
}

/* The packs. */

static void pack(const Instruction *in, Machine *m)
{
    int block = in->imm ? 8 << in->imm : m->sew / 8;
    int next[2] = { 0, 0 };

    for (int i = 0; i < 2 * m->vlenb; i++) {
        int turn = i / block % 2;

        if (in->kind == KIND_PACK) {
            set(m, in->vd, 8, i,
                get(m, turn ? in->vs2 : in->vs1, 8, next[turn]++, false));
        } else {
            set(m, in->vd + turn, 8, next[turn]++,
                get(m, i < m->vlenb ? in->vs1 : in->vs2, 8, i % m->vlenb,
                    false));
        }
    }
}

static void narrow(const Instruction *in, Machine *m)
{
    int bits = in->kind == KIND_NARROW4 ? 4 : m->sew;
    int64_t max = (1LL << (bits - 1)) - 1;
    int next[2] = { 0, 0 };

    for (int i = 0; i < m->vlenb * 8 / bits; i++) {
        int turn = i * bits / (32 << in->imm) % 2;
        int64_t value =
            get(m, turn ? in->vs2 : in->vs1, 2 * bits, next[turn]++, true);

        if (in->saturate && value > max) {
            value = max;
        } else if (in->saturate && value < -max - 1) {
            value = -max - 1;
        }
        set(m, in->vd, bits, i, value);
    }
}

void model_execute(const Instruction *insn, Machine *m)
{
    if (insn->kind >= KIND_NARROW) {
        narrow(insn, m);
    } else if (insn->kind >= KIND_PACK) {
        pack(insn, m);
    } else {
        multiply(insn, m);
    }
}
