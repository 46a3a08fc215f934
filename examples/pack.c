/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * From two planes of int16 to interleaved, saturated int8 with the packs, on
 * spacemit-a100: vpack takes from each in turn, and vnspack narrows.
 */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 64 };

static int16_t planes[2][COUNT];
static int8_t pairs[COUNT][2];

int main(void)
{
    int wrong = 0;

    for (int i = 0; i < 2 * COUNT; i++) {
        planes[i % 2][i / 2] = (int16_t)(lrand48() % 400 - 200);
    }

    /*
     * vnspack takes 4 result bytes from each source in turn. So vupack first
     * deals the stream out in blocks of 4 elements, which are 64 bits.
     */
    __asm__ volatile("vl2re16.v v2, (%[planes])\n"
                     "vsetvli t0, zero, e16, m1, ta, ma\n"
                     "smt.vpack.vv v4, v2, v3, 0\n"
                     "vsetvli t0, zero, e64, m1, ta, ma\n"
                     "smt.vupack.vv v6, v4, v5, 0\n"
                     "vsetvli t0, zero, e8, m1, ta, ma\n"
                     "smt.vnspack.vv v8, v6, v7, 0\n"
                     "vse8.v v8, (%[pairs])\n"
                     :
                     : [planes] "r"(planes), [pairs] "r"(pairs)
                     : "t0", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "vl",
                       "vtype", "memory");

    for (int i = 0; i < 2 * COUNT; i++) {
        int value = planes[i % 2][i / 2];

        value = value > INT8_MAX ? INT8_MAX : value;
        value = value < INT8_MIN ? INT8_MIN : value;
        wrong += pairs[i / 2][i % 2] != value;
    }
    printf("%d results are wrong\n", wrong);
    return wrong != 0;
}
