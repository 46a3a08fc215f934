/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A BF16 matrix loop to take a snapshot of. It sets its state once, and checks
 * every round against that, until a round after a key is pressed.
 */

#include "machine.h"

enum { BF16_ONE = 0x3f80, BF16_TWO = 0x4000, FLAGS = 0x15 };

/* 100000 steps of eight products of 1 and 2. */
static void check_round(void)
{
    static float sums[64];
    long steps = 100000;

    __asm__ volatile("vmv.v.i v4, 0\n"
                     "vmv.v.i v5, 0\n"
                     "1: smt.vfwmadot v4, v2, v3\n"
                     "addi %0, %0, -1\n"
                     "bnez %0, 1b\n"
                     "vs2r.v v4, (%1)"
                     : "+&r"(steps)
                     : "r"(sums)
                     : "memory");
    for (int i = 0; i < 64; i++) {
        CHECK(sums[i] == 1600000);
    }
    CHECK(READ_CSR(0x7c1) == MCPM_BF16 && READ_CSR(fflags) == FLAGS);
}

void hart_main(int hart)
{
    enum { LINE_STATUS = 5 };

    WRITE_CSR(0x7c1, MCPM_BF16);
    WRITE_CSR(fflags, FLAGS);
    __asm__ volatile("vsetvli t0, zero, e16, m1, ta, ma\n"
                     "vmv.v.x v2, %0\n"
                     "vmv.v.x v3, %1"
                     :
                     : "r"(BF16_ONE), "r"(BF16_TWO)
                     : "t0");
    print("started\n");
    while (!(UART[LINE_STATUS] & 1)) {
        check_round();
    }
    check_round();
    print("every sum was right\n");
    finish(PASS);
}
