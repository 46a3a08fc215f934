/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One FP16 matrix product with fp32 sums, by SpacemiT's vfwmadot and by Arm's
 * FDOT:
 *
 *     scripts/run --cpu spacemit-a100 examples/fp16-matmul.c
 *     scripts/run --arch aarch64 examples/fp16-matmul.c
 *
 * vfwmadot rounds after each product and FDOT after each pair, so in general
 * the last bits differ. These values are small enough for every sum to be
 * exact.
 */

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 8, K = 32 };

static _Float16 a[SIDE][K];
static _Float16 b[K][SIDE];
static float c[SIDE][SIDE];

#ifdef __aarch64__
/*
 * Needs a streaming vector length of 256 bits or more. Entering streaming mode
 * clears the floating-point registers, so the caller's must be saved.
 */
static __attribute__((noinline)) void multiply(void)
{
    /* A lane holds two values of k, and there is a lane for each column. */
    static _Float16 pairs[K / 2][SIDE][2];

    for (int k = 0; k < K; k++) {
        for (int j = 0; j < SIDE; j++) {
            pairs[k / 2][j][k % 2] = b[k][j];
        }
    }
    for (int i = 0; i < SIDE; i += 4) {
        __asm__ volatile("smstart\n"
                         "ptrue p0.s, vl8\n"
                         "mov w8, 0\n"
                         "mov x9, %[a]\n"
                         "mov x10, %[b]\n"
                         ".rept %c[steps]\n"
                         "ld1rw z0.s, p0/z, [x9, 0 * %c[pitch]]\n"
                         "ld1rw z1.s, p0/z, [x9, 1 * %c[pitch]]\n"
                         "ld1rw z2.s, p0/z, [x9, 2 * %c[pitch]]\n"
                         "ld1rw z3.s, p0/z, [x9, 3 * %c[pitch]]\n"
                         "ld1w z4.s, p0/z, [x10]\n"
                         "fdot za.s[w8, 0, vgx4], {z0.h-z3.h}, z4.h\n"
                         "add x9, x9, 4\n"
                         "add x10, x10, 32\n"
                         ".endr\n"
                         "mova {z0.s-z3.s}, za.s[w8, 0, vgx4]\n"
                         ".irp row, 0, 1, 2, 3\n"
                         "add x9, %[c], \\row * 32\n"
                         "st1w z\\row\\().s, p0, [x9]\n"
                         ".endr\n"
                         "smstop\n"
                         :
                         : [a] "r"(a[i]), [b] "r"(pairs), [c] "r"(c[i]),
                           [steps] "i"(K / 2), [pitch] "i"(sizeof(a[0]))
                         : "x8", "x9", "x10", "d8", "d9", "d10", "d11", "d12",
                           "d13", "d14", "d15", "memory");
    }
}
#else
static void multiply(void)
{
    /* Each step takes an 8x8 tile of A by rows, and one of B by columns. */
    static _Float16 tiles[K / 8][2][SIDE][8];

    for (int k = 0; k < K; k++) {
        for (int i = 0; i < SIDE; i++) {
            tiles[k / 8][0][i][k % 8] = a[i][k];
            tiles[k / 8][1][i][k % 8] = b[k][i];
        }
    }
    for (int step = 0; step < K / 8; step++) {
        __asm__ volatile("vsetvli t0, zero, e16, m1, ta, ma\n"
                         "vl2re16.v v2, (%[tiles])\n"
                         "vl2re32.v v4, (%[c])\n"
                         "smt.vfwmadot v4, v2, v3\n"
                         "vs2r.v v4, (%[c])\n"
                         :
                         : [tiles] "r"(tiles[step]), [c] "r"(c)
                         : "t0", "v2", "v3", "v4", "v5", "vl", "vtype",
                           "memory");
    }
}
#endif

int main(void)
{
    float total = 0;
    int wrong = 0;

    for (int k = 0; k < K; k++) {
        for (int i = 0; i < SIDE; i++) {
            a[i][k] = (_Float16)(lrand48() % 33 - 16) / 4;
            b[k][i] = (_Float16)(lrand48() % 33 - 16) / 8;
        }
    }
    multiply();
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            float sum = 0;

            for (int k = 0; k < K; k++) {
                sum += (float)a[i][k] * (float)b[k][j];
            }
            wrong += c[i][j] != sum;
            total += c[i][j];
        }
    }
    printf("the sum of C is %g, and %d results are wrong\n", total, wrong);
    return wrong != 0;
}
