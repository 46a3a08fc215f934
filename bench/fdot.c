/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Times FDOT at each vector length and precision, on random finite data. A line
 * of output has the bits, the precision, the best nanoseconds for one vector,
 * and a digest of the sums.
 */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>

enum { SME_SET_VL = 63, ROUNDS = 300, VECTORS_A_ROUND = 16 };

static uint8_t sources[8 * 256];
static uint32_t sums[64];

/* clang-format off */
#define RUN(za, t)                                                             \
    __asm__ volatile(                                                          \
        "smstart\n"                                                            \
        "msr fpmr, %[fpmr]\n"                                                  \
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"                                     \
        "ldr z\\n, [%[sources], \\n, mul vl]\n"                                \
        ".endr\n"                                                              \
        "mov w8, 0\n"                                                          \
        "mov w12, %[rounds]\n"                                                 \
        "1: fdot " za "[w8, 0, vgx4], {z0." t "-z3." t "}, {z4." t "-z7." t "}\n" \
        "fdot " za "[w8, 1, vgx4], {z1." t "-z4." t "}, z6." t "\n"            \
        "fdot " za "[w8, 2, vgx4], {z4." t "-z7." t "}, z1." t "[1]\n"         \
        "fdot " za "[w8, 0, vgx2], {z2." t "-z3." t "}, z7." t "\n"            \
        "fdot " za "[w8, 3, vgx2], {z6." t "-z7." t "}, z0." t "[2]\n"         \
        "subs w12, w12, 1\n"                                                   \
        "b.ne 1b\n"                                                            \
        "str za[w12, 0], [%[sums]]\n"                                          \
        "smstop\n"                                                             \
        :                                                                      \
        : [fpmr] "r"(1L), [sources] "r"(sources), [rounds] "i"(ROUNDS),        \
          [sums] "r"(sums)                                                     \
        : "x8", "x12", "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15",   \
          "cc", "memory")
/* clang-format on */

/* E4M3 meets E5M2. */
static __attribute__((noinline)) void run(int precision)
{
    /* NOLINTNEXTLINE(bugprone-branch-clone): the assembly differs. */
    if (precision == 0) {
        RUN("za.s", "b");
    } else if (precision == 1) {
        RUN("za.h", "b");
    } else {
        RUN("za.s", "h");
    }
}

static long nanoseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

int main(void)
{
    /* Below 2 in every format, and of either sign. */
    for (size_t i = 0; i < sizeof(sources); i++) {
        sources[i] = lrand48() & 0xbf;
    }
    for (int bytes = 16; bytes <= 256; bytes *= 2) {
        prctl(SME_SET_VL, bytes);
        for (int precision = 0; precision < 3; precision++) {
            long best = INT64_MAX;
            uint32_t digest = 0;

            for (int i = 0; i < 10; i++) {
                long time = -nanoseconds();

                run(precision);
                time += nanoseconds();
                best = time < best ? time : best;
            }
            for (int i = 0; i < bytes / 4; i++) {
                digest = digest * 31 + sums[i];
            }
            printf("%d %d %g %x\n", 8 * bytes, precision,
                   (double)best / (ROUNDS * VECTORS_A_ROUND), digest);
        }
    }
    return 0;
}
