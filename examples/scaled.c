/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One block of a 4-bit quantised product with vmadot.hp, on spacemit-a100: the
 * integer dots are scaled by column and added up in FP16.
 */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 8, K = 32 };

/* Two values a byte, the first in the low nibble. B is stored by columns. */
static uint8_t a[SIDE][K / 2];
static uint8_t b[SIDE][K / 2];
static _Float16 scales[8][SIDE];
static _Float16 c[SIDE][SIDE];

static int nibble(const uint8_t *row, int k)
{
    return ((row[k / 2] >> k % 2 * 4 & 15) ^ 8) - 8;
}

int main(void)
{
    int wrong = 0;

    for (int i = 0; i < SIDE; i++) {
        scales[3][i] = (_Float16)drand48();
        for (int k = 0; k < K / 2; k++) {
            a[i][k] = (uint8_t)lrand48();
            b[i][k] = (uint8_t)lrand48();
        }
    }

    /* The 3 picks one of the eight sets of scales in v0. */
    __asm__ volatile("vsetvli t0, zero, e8, m1, ta, ma\n"
                     "vle8.v v0, (%[scales])\n"
                     "vle8.v v2, (%[a])\n"
                     "vle8.v v3, (%[b])\n"
                     "vmv.v.i v4, 0\n"
                     "smt.vmadot.hp v4, v2, v3, v0, 3, i4\n"
                     "vse8.v v4, (%[c])\n"
                     :
                     : [scales] "r"(scales), [a] "r"(a), [b] "r"(b), [c] "r"(c)
                     : "t0", "v0", "v2", "v3", "v4", "vl", "vtype", "memory");

    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            int dot = 0;

            for (int k = 0; k < K; k++) {
                dot += nibble(a[i], k) * nibble(b[j], k);
            }
            wrong += c[i][j] != (_Float16)((_Float16)dot * scales[3][j]);
        }
    }
    printf("%d results are wrong\n", wrong);
    return wrong != 0;
}
