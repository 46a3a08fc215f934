/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Sixteen harts of a board run the same code at once, each as its own core. The
 * argument is 1 for a K1, whose harts repeat after eight, and 3 for a K3.
 */

#include "machine.h"

enum { HARTS = 16, MISA_H = 1 << 7 };

static volatile int finished;

static void check_round(int hart)
{
    bool is_a100 = ARGUMENT == 3 && hart >= 8;
    bool has_matrix = ARGUMENT == 3 || hart % 8 < 4;
    volatile uint8_t sum = 0;

    CHECK(READ_CSR(vlenb) == (is_a100 ? 128 : 32));
    CHECK(READ_CSR(marchid) == (ARGUMENT == 1 ? 0x8000000058000001
                                : is_a100     ? 0x8000000041000002
                                              : 0x8000000058000002));
    CHECK(!(READ_CSR(misa) & MISA_H) == (ARGUMENT == 1 || is_a100));
    CHECK(CAUSE_OF("vsetvli t0, zero, e8, m1, ta, ma\n"
                   "vmv.v.i v2, 0\nvmv.v.i v3, 0\nvmv.v.i v4, 1\n"
                   "smt.vmadot v2, v4, v4\n"
                   "vmv.x.s t0, v2\nsb t0, (%0)",
                   &sum) == (has_matrix ? NO_TRAP : ILLEGAL));
    CHECK(sum == (is_a100 ? 16 : has_matrix ? 8 : 0));
    CHECK(CAUSE_OF("smt.vfwmadot v2, v4, v4", 0) ==
          (is_a100 ? NO_TRAP : ILLEGAL));
}

void hart_main(int hart)
{
    for (int round = 0; round < 1000; round++) {
        check_round(hart);
    }
    if (__atomic_add_fetch(&finished, 1, __ATOMIC_SEQ_CST) == HARTS) {
        finish(PASS);
    }
}
