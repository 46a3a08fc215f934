/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A convolution of width 4 with the slides, on spacemit-a100. The input is
 * loaded once, and each tap reads it from one row further on.
 */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { POSITIONS = 8, CHANNELS = 16, FILTERS = 8, TAPS = 4 };

static int8_t input[2 * POSITIONS][CHANNELS];
static int8_t weights[TAPS][FILTERS][CHANNELS];
static int32_t output[POSITIONS][FILTERS];

int main(void)
{
    int wrong = 0;

    for (int c = 0; c < CHANNELS; c++) {
        for (int p = 0; p < 2 * POSITIONS; p++) {
            input[p][c] = (int8_t)lrand48();
        }
        for (int i = 0; i < TAPS * FILTERS; i++) {
            weights[i / FILTERS][i % FILTERS][c] = (int8_t)lrand48();
        }
    }

    __asm__ volatile(
        "vsetvli t0, zero, e8, m1, ta, ma\n"
        "vl2re8.v v2, (%[input])\n"
        "vl4re8.v v4, (%[weights])\n"
        "vl2re8.v v8, (%[output])\n"
        "smt.vmadot v8, v2, v4\n"
        "smt.vmadot1 v8, v2, v5\n"
        "smt.vmadot2 v8, v2, v6\n"
        "smt.vmadot3 v8, v2, v7\n"
        "vs2r.v v8, (%[output])\n"
        :
        : [input] "r"(input), [weights] "r"(weights), [output] "r"(output)
        : "t0", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "vl", "vtype",
          "memory");

    for (int p = 0; p < POSITIONS; p++) {
        for (int f = 0; f < FILTERS; f++) {
            int sum = 0;

            for (int tap = 0; tap < TAPS; tap++) {
                for (int c = 0; c < CHANNELS; c++) {
                    sum += input[p + tap][c] * weights[tap][f][c];
                }
            }
            wrong += output[p][f] != sum;
        }
    }
    printf("%d results are wrong\n", wrong);
    return wrong != 0;
}
