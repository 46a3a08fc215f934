/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The result tables of the specification's six examples (5.1.6, 5.2.6, 5.3.7,
 * 5.4.7, 6.1.7 and 6.2.7), from their inputs and a zero accumulator.
 */

#include <string.h>

#include "hart.h"

/* clang-format off */
static const int a60_dot[] = {
      140,   168,   196,   224,
      168,   204,   240,   284,
      196,   240,   284,   344,
      252,   312,   372,   464,
};
static const int a60_slides[] = {
      504,   612,   720,   852,
      616,   756,   896,  1092,
      728,   900,  1072,  1332,
      840,  1044,  1248,  1572,
};
static const int sparse[] = {
     2544,  2856,  3184,  3200,  3528,  3576,  4032,  4322,
     2664,  2992,  3336,  3368,  3712,  3776,  4248,  4544,
     2784,  3128,  3488,  3536,  3896,  3976,  4464,  4766,
     2812,  3164,  3532,  3588,  3956,  4044,  4540,  4840,
     2932,  3300,  3684,  3756,  4140,  4244,  4756,  5062,
     3052,  3436,  3836,  3924,  4324,  4444,  4972,  5284,
     3172,  3572,  3988,  4092,  4508,  4644,  5188,  5506,
     3292,  3708,  4140,  4260,  4692,  4844,  5404,  5728,
};
static const int scaled[] = {
     1240,  2720,  4440,  6400,  8600, 11040, 13720, 16640,
     1360,  2992,  4896,  7072,  9520, 12240, 15232, 18496,
     1480,  3264,  5352,  7744, 10440, 13440, 16736, 20352,
     1600,  3536,  5808,  8416, 11360, 14640, 18256, 22208,
     1720,  3808,  6264,  9088, 12280, 15840, 19776, 24064,
     1840,  4080,  6720,  9760, 13200, 17040, 21280, 25920,
     1960,  4352,  7176, 10432, 14120, 18240, 22784, 27776,
     2080,  4624,  7632, 11104, 15040, 19440, 24304, 29632,
};
static const int float_dot[] = {
      140,   168,   196,   224,   252,   280,   308,   336,
      168,   204,   240,   276,   312,   348,   384,   420,
      196,   240,   284,   328,   372,   416,   460,   504,
      224,   276,   328,   380,   432,   484,   536,   588,
      252,   312,   372,   432,   492,   552,   612,   672,
      280,   348,   416,   484,   552,   620,   688,   756,
      308,   384,   460,   536,   612,   688,   764,   840,
      336,   420,   504,   588,   672,   756,   840,   924,
};
static const int float_slides[] = {
      504,   612,   720,   828,   936,  1044,  1152,  1260,
      588,   720,   852,   984,  1116,  1248,  1380,  1512,
      672,   828,   984,  1140,  1296,  1452,  1608,  1764,
      756,   936,  1116,  1296,  1476,  1656,  1836,  2016,
      840,  1044,  1248,  1452,  1656,  1860,  2064,  2268,
      924,  1152,  1380,  1608,  1836,  2064,  2292,  2520,
     1008,  1260,  1512,  1764,  2016,  2268,  2520,  2772,
     1092,  1368,  1644,  1920,  2196,  2472,  2748,  3024,
};
/* clang-format on */

/* v0 holds masks or scales, v2 and v3 hold A, v4 holds B, and C starts at v6.
 */
static uint8_t registers[32 * MAX_VLENB];
static uint8_t *aux;
static uint8_t *a;
static uint8_t *b;
static uint8_t *c;

#define DEFINE_CODE(name, text)                                                \
    __asm__(".text\n" #name ":\n" text "\nret");                               \
    extern char(name)[]

DEFINE_CODE(dot_code, "smt.vmadot v6, v2, v4");
DEFINE_CODE(slides_code, "vmadot v6, v2, v4; vmadot1 v6, v2, v4;"
                         "vmadot2 v6, v2, v4");
DEFINE_CODE(sparse_code, "smt.vmadot.sp v6, v2, v4, v0, 0, i8");
DEFINE_CODE(scaled_code, "smt.vmadot.hp v6, v2, v4, v0, 0, i8");
DEFINE_CODE(float_code, "smt.vfwmadot v6, v2, v4");
DEFINE_CODE(float_slides_code, "vfwmadot v6, v2, v4; vfwmadot1 v6, v2, v4;"
                               "vfwmadot2 v6, v2, v4");

/* Both are exact for the positive integers of these examples. */
static uint32_t float_bits(int value)
{
    float f = (float)value;
    uint32_t bits;

    memcpy(&bits, &f, sizeof(bits));
    return bits;
}

static uint32_t half_bits(int value)
{
    return value ? (float_bits(value) >> 13) - (112 << 10) : 0;
}

static uint32_t int_bits(int value)
{
    return value;
}

/* Element j of row i is i + j, as an int8 or an FP16. */
static void ramp(uint8_t *to, int rows, int columns, int size)
{
    for (int at = 0; at < rows * columns; at++, to += size) {
        int value = at / columns + at % columns;
        uint32_t bits = size == 2 ? half_bits(value) : int_bits(value);

        memcpy(to, &bits, size);
    }
}

static void expect(void *code, const int *table, int count, size_t size,
                   uint32_t (*encode)(int))
{
    Csrs csrs = { .vtype = E8 };

    memset(c, 0, count * size);
    run_code(code, registers, &csrs);
    for (int i = 0; i < count; i++) {
        uint32_t actual = 0;

        memcpy(&actual, c + i * size, size);
        CHECK(actual == encode(table[i]), "element %d is %#x, and not %d", i,
              actual, table[i]);
    }
}

static void a60_examples(void)
{
    /* A has no row that starts at 3. */
    ramp(a, 7, 8, 1);
    memmove(a + 24, a + 32, 24);
    ramp(b, 4, 8, 1);
    b[24] = 11;
    expect(dot_code, a60_dot, 16, 4, int_bits);
    expect(slides_code, a60_slides, 16, 4, int_bits);
}

static void a100_examples(void)
{
    static const uint8_t masks[] = { 0x99, 0xaa, 0xcc, 0x55,
                                     0x66, 0x33, 0x99, 0xaa };

    /* From row 3 on, A's second half is one less. */
    ramp(a, 8, 32, 1);
    for (int at = 3 * 32; at < 8 * 32; at++) {
        a[at] -= at % 32 >= 16;
    }
    ramp(b, 8, 16, 1);
    b[7 * 16 + 3] = 0;
    for (int at = 0; at < 32; at++) {
        aux[at] = masks[at / 4];
    }
    expect(sparse_code, sparse, 64, 4, int_bits);

    ramp(a, 8, 16, 1);
    ramp(b, 8, 16, 1);
    ramp(aux, 1, 9, 2);
    memmove(aux, aux + 2, 16);
    expect(scaled_code, scaled, 64, 2, half_bits);

    ramp(a, 16, 8, 2);
    ramp(b, 8, 8, 2);
    expect(float_code, float_dot, 64, 4, float_bits);
    expect(float_slides_code, float_slides, 64, 4, float_bits);
}

int main(void)
{
    size_t vlenb = READ_CSR(vlenb);

    aux = registers;
    a = registers + 2 * vlenb;
    b = registers + 4 * vlenb;
    c = registers + 6 * vlenb;
    if (vlenb == 32) {
        a60_examples();
    } else {
        a100_examples();
    }
    return 0;
}
