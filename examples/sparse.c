/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A product with weights of which two in every four are zero, with vmadot.sp on
 * spacemit-a100. A mask nibble says which two of its group are stored.
 */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 8, K = 32 };

static int8_t a[SIDE][K];
static int8_t dense[SIDE][K]; /* By columns. */
static int8_t kept[SIDE][K / 2];
static uint8_t mask[128];
static int32_t c[SIDE][SIDE];

static void make_column(int j)
{
    static const uint8_t choices[] = { 0x3, 0x5, 0x6, 0x9, 0xa, 0xc };
    int8_t *next = kept[j];

    for (int group = 0; group < K / 4; group++) {
        int nibble = choices[lrand48() % 6];

        mask[4 * j + group / 2] |= nibble << group % 2 * 4;
        for (int bit = 0; bit < 4; bit++) {
            if (nibble >> bit & 1) {
                *next++ = dense[j][4 * group + bit] = (int8_t)lrand48();
            }
        }
    }
}

int main(void)
{
    int wrong = 0;

    for (int i = 0; i < SIDE; i++) {
        make_column(i);
        for (int k = 0; k < K; k++) {
            a[i][k] = (int8_t)lrand48();
        }
    }

    /* The last operand picks one of the four 32-byte masks in v0. */
    __asm__ volatile(
        "vsetvli t0, zero, e8, m1, ta, ma\n"
        "vle8.v v0, (%[mask])\n"
        "vl2re8.v v2, (%[a])\n"
        "vle8.v v4, (%[kept])\n"
        "vl2re8.v v6, (%[c])\n"
        "smt.vmadot.sp v6, v2, v4, v0, 0\n"
        "vs2r.v v6, (%[c])\n"
        :
        : [mask] "r"(mask), [a] "r"(a), [kept] "r"(kept), [c] "r"(c)
        : "t0", "v0", "v2", "v3", "v4", "v6", "v7", "vl", "vtype", "memory");

    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            int sum = 0;

            for (int k = 0; k < K; k++) {
                sum += a[i][k] * dense[j][k];
            }
            wrong += c[i][j] != sum;
        }
    }
    printf("%d results are wrong\n", wrong);
    return wrong != 0;
}
