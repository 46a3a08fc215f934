/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "model.h"

#include <stdlib.h>
#include <string.h>

/* Wide enough for any sum, in units of 2^-POINT. */
typedef _BitInt(384) Fixed;
enum { POINT = 192 };

typedef struct {
    int exponent_bits;
    int fraction_bits;
} Format;

static const Format e5m2 = { 5, 2 };
static const Format e4m3 = { 4, 3 };
static const Format fp16 = { 5, 10 };
static const Format fp32 = { 8, 23 };

/* A finite value is size * 2^exponent. */
typedef struct {
    enum { FINITE, INFINITE, NOT_A_NUMBER } kind;
    bool negative;
    uint64_t size;
    int exponent;
} Value;

static int least_exponent(Format f)
{
    return 2 - (1 << (f.exponent_bits - 1)) - f.fraction_bits;
}

static Value unpack(uint32_t bits, Format f, bool flush)
{
    uint32_t one = 1U << f.fraction_bits;
    uint32_t fraction = bits % one;
    int top = (1 << f.exponent_bits) - 1;
    int field = (int)(bits / one) & top;
    Value v = { .negative = bits / one >> f.exponent_bits & 1 };

    /* E4M3 has no infinity, and one NaN of each sign. */
    if (field == top && (f.exponent_bits != 4 || fraction == 7)) {
        v.kind = fraction ? NOT_A_NUMBER : INFINITE;
    } else if (field) {
        v.size = one + fraction;
        v.exponent = least_exponent(f) + field - 1;
    } else if (!flush) {
        v.size = fraction;
        v.exponent = least_exponent(f);
    }
    return v;
}

static bool is_zero(Value v)
{
    return v.kind == FINITE && !v.size;
}

static Value multiply(Value a, Value b, int scale)
{
    Value product = { .kind = a.kind > b.kind ? a.kind : b.kind,
                      .negative = a.negative != b.negative,
                      .size = a.size * b.size,
                      .exponent = a.exponent + b.exponent - scale };

    if (product.kind == INFINITE && (is_zero(a) || is_zero(b))) {
        product.kind = NOT_A_NUMBER;
    }
    return product;
}

typedef struct {
    enum { NEAREST, UP, DOWN, TO_ZERO } mode;
    bool saturate;
    bool flush;
    bool negative_nan;
} Rounding;

static uint32_t infinity(Format f)
{
    return ((1U << f.exponent_bits) - 1) << f.fraction_bits;
}

static uint32_t round_size(Fixed size, bool negative, Format f, Rounding how)
{
    bool away = how.mode == (negative ? DOWN : UP);
    int least = POINT + least_exponent(f);
    int length = 0;
    int dropped;
    uint64_t bits;
    Fixed rest;
    Fixed half;

    for (int step = 256; step; step /= 2) {
        if (length + step < 384 && size >> (length + step - 1)) {
            length += step;
        }
    }
    dropped = length - 1 - f.fraction_bits;
    if (dropped < least && how.flush) {
        return 0;
    }
    dropped = dropped < least ? least : dropped;
    bits = (uint64_t)(size >> dropped);
    rest = size - ((Fixed)bits << dropped);
    half = (Fixed)1 << (dropped - 1);
    bits += how.mode == NEAREST ? rest > half || (rest == half && bits % 2)
                                : rest && away;
    bits += (uint64_t)(dropped - least) << f.fraction_bits;
    if (bits >= infinity(f)) {
        return infinity(f) - (how.saturate || (how.mode != NEAREST && !away));
    }
    return bits;
}

/* The exact sum of the terms, rounded once. */
static uint32_t add(const Value *terms, int count, Format f, Rounding how)
{
    uint32_t sign = 1U << (f.exponent_bits + f.fraction_bits);
    bool infinite[2] = { false, false };
    bool nan = false;
    int negatives = 0;
    Fixed sum = 0;

    for (const Value *v = terms; v < terms + count; v++) {
        Fixed size = (Fixed)v->size << (POINT + v->exponent);

        nan |= v->kind == NOT_A_NUMBER;
        infinite[v->negative] |= v->kind == INFINITE;
        negatives += v->negative;
        sum += v->negative ? -size : size;
    }
    if (nan || (infinite[0] && infinite[1])) {
        return sign * how.negative_nan | infinity(f) |
               1U << (f.fraction_bits - 1);
    }
    if (infinite[0] || infinite[1]) {
        return sign * infinite[1] | infinity(f);
    }
    if (sum == 0) {
        return sign * (negatives == count || (negatives && how.mode == DOWN));
    }
    return sign * (sum < 0) | round_size(sum < 0 ? -sum : sum, sum < 0, f, how);
}

/* One rounding, to nearest even, whatever FPCR says. */
static uint32_t dot_fp8(const Sme *sme, int count, uint32_t sum, uint32_t n,
                        uint32_t m)
{
    Format wide = count == 4 ? fp32 : fp16;
    int scale = (int)(sme->fpmr >> LSCALE) & (count == 4 ? 127 : 15);
    Value terms[5] = { unpack(sum, wide, false) };

    for (int i = 0; i < count; i++) {
        terms[1 + i] =
            multiply(unpack(n >> 8 * i & 255,
                            sme->fpmr >> F8S1 & 1 ? e4m3 : e5m2, false),
                     unpack(m >> 8 * i & 255,
                            sme->fpmr >> F8S2 & 1 ? e4m3 : e5m2, false),
                     scale);
    }
    return add(terms, 1 + count, wide,
               (Rounding){ .saturate = sme->fpmr >> OSM & 1,
                           .negative_nan = sme->fpcr >> AH & 1 });
}

/* The two products' sum is rounded, and then the accumulation. */
static uint32_t dot_fp16(const Sme *sme, uint32_t sum, uint32_t n, uint32_t m)
{
    Rounding how = { .mode = sme->fpcr >> RMODE & 3,
                     .flush = sme->fpcr >> FZ & 1,
                     .negative_nan = sme->fpcr >> AH & 1 };
    bool flush_sum = sme->fpcr >> FIZ & 1 || (how.flush && !how.negative_nan);
    bool flush16 = sme->fpcr >> FZ16 & 1;
    Value terms[2];

    for (int i = 0; i < 2; i++) {
        terms[i] = multiply(unpack(n >> 16 * i & 0xffff, fp16, flush16),
                            unpack(m >> 16 * i & 0xffff, fp16, flush16), 0);
    }
    terms[0] = unpack(add(terms, 2, fp32, how), fp32, false);
    terms[1] = unpack(sum, fp32, flush_sum);
    return add(terms, 2, fp32, how);
}

static int number_after(const char **text, const char *prefix)
{
    *text = strstr(*text, prefix) + strlen(prefix);
    return (int)strtol(*text, NULL, 10);
}

Form read_form(const char *text)
{
    Form form = { .sum_bytes = strstr(text, "za.s") ? 4 : 2,
                  .source_bytes = strstr(text, ".b") ? 1 : 2 };

    form.w = number_after(&text, "[w");
    form.offset = number_after(&text, ",");
    form.count = number_after(&text, "vgx");
    form.n = number_after(&text, "{z");
    text = strchr(text, '}');
    form.m_is_group = strchr(text, '{');
    form.m = number_after(&text, "z");
    form.index = strchr(text, '[') ? number_after(&text, "[") : -1;
    return form;
}

int row_of(const Form *form, const Sme *sme, int r)
{
    int stride = sme->bytes / form->count;

    return (int)(((uint64_t)sme->w[form->w - 8] + form->offset) % stride) +
           r * stride;
}

void model_fdot(const Form *form, Sme *sme)
{
    int size = form->sum_bytes;

    for (int r = 0; r < form->count; r++) {
        for (int at = 0; at < sme->bytes; at += size) {
            int m_at = form->index < 0 ? at : at / 16 * 16 + form->index * size;
            uint8_t *element = &sme->za[row_of(form, sme, r)][at];
            uint32_t sum = 0;
            uint32_t n = 0;
            uint32_t m = 0;

            memcpy(&sum, element, size);
            memcpy(&n, &sme->z[(form->n + r) % 32][at], size);
            memcpy(&m, &sme->z[form->m + r * form->m_is_group][m_at], size);
            sum = form->source_bytes == 1 ? dot_fp8(sme, size, sum, n, m)
                                          : dot_fp16(sme, sum, n, m);
            memcpy(element, &sum, size);
        }
    }
}
