/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * SME's multi-vector FDOT against the exact model.
 *
 * Usage: fdot pairs|random|traps VECTOR_BITS
 */

#include <string.h>

#include "runner.h"
#include "user/check.h"
#include "model/model.h"

#define AS_TEXT(operands) operands,

static const char *const texts[] = { FORMS(AS_TEXT) };
static Sme expected;
static Sme actual;
static long cases;

/* Runs one form from the state in `actual`, which `expected` must equal. */
static void compare(int number)
{
    Form form = read_form(texts[number]);

    CHECK(execute(number, &form, &actual) == 0, "%s set a flag", texts[number]);
    model_fdot(&form, &expected);
    for (int row = 0; row < actual.bytes; row++) {
        CHECK(memcmp(actual.za[row], expected.za[row], actual.bytes) == 0,
              "case %ld: %s differs in row %d; FPMR %#lx, FPCR %#lx", cases,
              texts[number], row, actual.fpmr, actual.fpcr);
    }
    CHECK(memcmp(actual.z, expected.z, sizeof(actual.z)) == 0,
          "%s changed a source", texts[number]);
    cases++;
}

/* Every pair of FP8 values, alone in an element, in each pair of formats. */
static void all_pairs(int number, int size)
{
    for (int formats = 0; formats < 4; formats++) {
        for (int pair = 0; pair < 65536;) {
            memset(actual.z, 0, sizeof(actual.z));
            memset(actual.za, 0, sizeof(actual.za));
            actual.fpmr = formats % 2 << F8S1 | formats / 2 << F8S2;
            for (int at = 0; at < 4 * actual.bytes; at += size, pair++) {
                int byte = at % actual.bytes + pair / 3 % size;

                actual.z[at / actual.bytes][byte] = pair;
                actual.z[4 + at / actual.bytes][byte] = pair >> 8;
            }
            expected = actual;
            compare(number);
        }
    }
}

/* Of `bytes` bytes. `mix` chooses how wild the values are. */
static uint32_t random_float(Random *random, int bytes, uint32_t mix)
{
    uint32_t top = 1U << (8 * bytes - 1);
    uint32_t sign = random_below(random, 2) * top;
    uint32_t any = random_below(random, top);
    uint32_t infinity = bytes == 4 ? 0x7f800000 : top / 32 * 31;
    uint32_t edges[] = { 0, 1, infinity, infinity - 1, top - 1, top - 2 };

    switch (random_below(random, 8) ? mix : random_below(random, mix + 1)) {
    case 0: /* Near one. */
        return sign | (top / 16 * 7 + any / 8);
    case 1: /* Subnormal, or nearly. */
        return sign | any >> (bytes == 4 ? 7 : 4);
    case 2:
        return sign | any;
    default:
        return sign | edges[random_below(random, COUNT_OF(edges))];
    }
}

static void fill(Random *random, uint8_t *row, int bytes, uint32_t mix)
{
    for (int at = 0; at < actual.bytes; at += bytes) {
        uint32_t value = random_float(random, bytes, mix);

        memcpy(row + at, &value, bytes);
    }
}

static void flip_signs(uint8_t *row, int first, int step)
{
    for (int at = first; at < actual.bytes; at += step) {
        row[at] ^= 0x80;
    }
}

static void random_case(Random *random, int number)
{
    Form form = read_form(texts[number]);
    int size = form.source_bytes;
    uint32_t mix = random_below(random, 4);
    uint32_t cancel = random_below(random, 4);

    actual.fpmr = random_below(random, 2) << F8S1 |
                  random_below(random, 2) << F8S2 |
                  random_below(random, 2) << OSM |
                  random_below(random, 2) * random_below(random, 128) << LSCALE;
    actual.fpcr = random_below(random, 2) * random_below(random, 1 << 25) &
                  (1 << FIZ | 1 << AH | 1 << FZ16 | 3 << RMODE | 1 << FZ);
    actual.w[form.w - 8] = random_below(random, UINT32_MAX);
    for (int r = 0; r < form.count; r++) {
        uint8_t *n = actual.z[(form.n + r) % 32];
        uint8_t *m = actual.z[form.m + r * form.m_is_group];

        fill(random, n, size, mix);
        fill(random, m, size, mix);
        fill(random, actual.za[row_of(&form, &actual, r)], form.sum_bytes,
             random_below(random, 4));
        /* The first two products of each element cancel. */
        for (int at = 0; cancel == 0 && at < actual.bytes; at += 4) {
            memcpy(n + at + size, n + at, size);
            memcpy(m + at + size, m + at, size);
            n[at + size - 1] ^= 0x80;
        }
    }
    expected = actual;
    compare(number);
    /* The same products again, negated, cancel most of the sums. */
    if (cancel == 1) {
        for (int r = 0; r < form.count; r++) {
            flip_signs(actual.z[(form.n + r) % 32], size - 1, size);
        }
        expected = actual;
        compare(number);
    }
}

int main(int argc, char **argv)
{
    Random random = { 6 };

    CHECK(argc == 3, "name a test and a vector length");
    actual.bytes = (int)strtol(argv[2], NULL, 10) / 8;
    set_vector_bytes(actual.bytes);

    if (strcmp(argv[1], "pairs") == 0) {
        all_pairs(0, 4);
        all_pairs(FORMS_EACH, 2);
    } else if (strcmp(argv[1], "random") == 0) {
        for (int i = 0; i < 150000 / actual.bytes; i++) {
            random_case(&random, i % (int)COUNT_OF(texts));
        }
    } else {
        cases = check_traps();
    }
    printf("%ld cases agree\n", cases);
    return 0;
}
