/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * SME's multi-vector FDOT against the exact model.
 *
 * Usage: fdot pairs|random|traps VECTOR_BITS
 */

#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

#include "model.h"
#include "user/check.h"
#include "model/model.h"

/* clang-format off */
#define FORMS_OF(X, za, t, last)                                               \
    X(za "[w8, 0, vgx4], {z0." t "-z3." t "}, {z4." t "-z7." t "}")            \
    X(za "[w9, 7, vgx2], {z30." t "-z31." t "}, {z18." t "-z19." t "}")        \
    X(za "[w10, 3, vgx2], {z5." t "-z6." t "}, z15." t)                        \
    X(za "[w11, 5, vgx2], {z31." t "-z0." t "}, z0." t)                        \
    X(za "[w8, 6, vgx4], {z9." t "-z12." t "}, z3." t)                         \
    X(za "[w9, 1, vgx4], {z30." t "-z1." t "}, z8." t)                         \
    X(za "[w10, 2, vgx2], {z2." t "-z3." t "}, z7." t "[0]")                   \
    X(za "[w11, 4, vgx2], {z22." t "-z23." t "}, z14." t "[" last "]")         \
    X(za "[w8, 7, vgx4], {z28." t "-z31." t "}, z1." t "[1]")                  \
    X(za "[w9, 0, vgx4], {z8." t "-z11." t "}, z9." t "[2]")
#define FORMS(X)                                                               \
    FORMS_OF(X, "za.s", "b", "3")                                              \
    FORMS_OF(X, "za.h", "b", "7")                                              \
    FORMS_OF(X, "za.s", "h", "3")
/* clang-format on */
#define AS_CODE(operands) "fdot " operands "\nret\n"
#define AS_TEXT(operands) operands,

enum { FORMS_EACH = 10 };
static const char *const texts[] = { FORMS(AS_TEXT) };
extern const uint64_t codes[];
__asm__(".text\n.balign 8\ncodes:\n" FORMS(AS_CODE));

/* clang-format off */
#define FOR_ALL_STATE(access)                                                  \
    "mov x13, %[z]\n"                                                          \
    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,"   \
    "24,25,26,27,28,29,30,31\n"                                                \
    access " z\\n, [x13]\n"                                                    \
    "add x13, x13, 256\n"                                                      \
    ".endr\n"                                                                  \
    "mov w12, 0\n"                                                             \
    "1:" access " za[w12, 0], [x13]\n"                                         \
    "add x13, x13, 256\n"                                                      \
    "add w12, w12, 1\n"                                                        \
    "cmp w12, %w[bytes]\n"                                                     \
    "b.ne 1b\n"

/* Returns FPSR, which was clear before the instruction. */
static uint64_t execute(int form, Sme *sme)
{
    uint64_t fpsr;

    __asm__ volatile(
        "smstart\n"
        FOR_ALL_STATE("ldr")
        "ldp w8, w9, [%[w]]\n"
        "ldp w10, w11, [%[w], 8]\n"
        "msr fpmr, %[fpmr]\n"
        "msr fpcr, %[fpcr]\n"
        "msr fpsr, xzr\n"
        "blr %[code]\n"
        "mrs %[fpsr], fpsr\n"
        "msr fpcr, xzr\n"
        FOR_ALL_STATE("str")
        "smstop\n"
        : [fpsr] "=&r"(fpsr)
        : [z] "r"(sme->z), [w] "r"(sme->w), [bytes] "r"(sme->bytes),
          [fpmr] "r"(sme->fpmr), [fpcr] "r"(sme->fpcr), [code] "r"(&codes[form])
        : "x8", "x9", "x10", "x11", "x12", "x13", "x30", "cc", "memory",
          "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10",
          "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20",
          "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30",
          "v31");
    return fpsr;
}
/* clang-format on */

static Sme expected;
static Sme actual;
static long cases;

/* Runs one form from the state in `actual`, which `expected` must equal. */
static void compare(int number)
{
    Form form = read_form(texts[number]);

    CHECK(execute(number, &actual) == 0, "%s set a flag", texts[number]);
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

static sigjmp_buf trapped;

static void on_illegal(int number)
{
    siglongjmp(trapped, 1);
}

/* FDOT needs both streaming mode and ZA. */
static void expect_trap(int number, uint64_t svcr)
{
    if (!sigsetjmp(trapped, 1)) {
        __asm__ volatile("msr svcr, %0\nblr %1\nsmstop"
                         :
                         : "r"(svcr), "r"(&codes[number])
                         : "x30", "memory");
        CHECK(false, "%s ran with SVCR=%lu", texts[number], svcr);
    }
    cases++;
}

int main(int argc, char **argv)
{
    enum { SME_SET_VL = 63 };
    Random random = { 6 };

    CHECK(argc == 3, "name a test and a vector length");
    actual.bytes = (int)strtol(argv[2], NULL, 10) / 8;
    CHECK(prctl(SME_SET_VL, actual.bytes) == actual.bytes, "no such length");

    if (strcmp(argv[1], "pairs") == 0) {
        all_pairs(0, 4);
        all_pairs(FORMS_EACH, 2);
    } else if (strcmp(argv[1], "random") == 0) {
        for (int i = 0; i < 150000 / actual.bytes; i++) {
            random_case(&random, i % (int)COUNT_OF(texts));
        }
    } else {
        signal(SIGILL, on_illegal);
        for (int i = 0; i < 3 * (int)COUNT_OF(texts); i++) {
            expect_trap(i / 3, i % 3);
        }
    }
    printf("%ld cases agree\n", cases);
    return 0;
}
