/* SPDX-License-Identifier: GPL-2.0-or-later */
/* MCPM. The argument says how it resets. */

#include "machine.h"

enum { RESETS_TO_FP16 = 1, RESETS_TO_BF16, ABSENT };

/* Outside the program, so that a reset leaves it. */
#define WAS_RESET (*(volatile uint32_t *)0x80700008)

/* Eight products of 0x4100, which is 2.5 in FP16 and 8 in BF16, with itself. */
enum { AS_FP16 = 0x42480000, AS_BF16 = 0x44000000 };

static volatile int stage;

/* Writes MCPM directly before the instruction, and gives a sum's bits. */
static __attribute__((noinline)) long product_after(uint64_t set,
                                                    uint64_t clear)
{
    long sum;

    __asm__ volatile("vsetvli t0, zero, e16, m1, ta, ma\n"
                     "vmv.v.x v2, %[value]\n"
                     "vmv.v.i v4, 0\n"
                     "csrs 0x7c1, %[set]\n"
                     "csrc 0x7c1, %[clear]\n"
                     "smt.vfwmadot v4, v2, v2\n"
                     "vsetvli t0, zero, e32, m1, ta, ma\n"
                     "vmv.x.s %[sum], v4"
                     : [sum] "=r"(sum)
                     : [value] "r"(0x4100), [set] "r"(set), [clear] "r"(clear)
                     : "t0");
    return sum;
}

static void check_lower_privileges(void)
{
    for (long mpp = 0; mpp < 2; mpp++) {
        WRITE_CSR(mstatus, (READ_CSR(mstatus) & ~(3UL << 11)) | mpp << 11);
        CHECK(CAUSE_OF("lla t0, 1f\ncsrw mepc, t0\nmret\n1: csrw 0x7c1, %0",
                       0) == ILLEGAL);
        WRITE_CSR(mstatus, (READ_CSR(mstatus) & ~(3UL << 11)) | mpp << 11);
        CHECK(CAUSE_OF("lla t0, 1f\ncsrw mepc, t0\nmret\n1: csrr t1, 0x7c1",
                       0) == ILLEGAL);
    }
}

void hart_main(int hart)
{
    uint64_t at_reset = ARGUMENT == RESETS_TO_BF16 ? MCPM_BF16 : 0;
    bool has_floats = READ_CSR(vlenb) == 128;

    if (ARGUMENT == ABSENT) {
        CHECK(CAUSE_OF("csrr t0, 0x7c1", 0) == ILLEGAL);
        finish(PASS);
    }
    CHECK(READ_CSR(0x7c1) == at_reset);
    if (WAS_RESET) {
        finish(PASS);
    }
    if (hart == 1) {
        while (stage != 1) {
        }
        CHECK(READ_CSR(0x7c1) == at_reset);
        CHECK(!has_floats ||
              product_after(0, 0) == (at_reset ? AS_BF16 : AS_FP16));
        stage = 2;
        return;
    }

    WRITE_CSR(0x7c1, -1);
    CHECK(READ_CSR(0x7c1) == (MCPM_BF16 | 1));
    check_lower_privileges();
    CHECK(READ_CSR(0x7c1) == (MCPM_BF16 | 1));
    for (int i = 0; has_floats && i < 3; i++) {
        CHECK(product_after(0, MCPM_BF16) == AS_FP16);
        CHECK(product_after(MCPM_BF16, 0) == AS_BF16);
    }

    WRITE_CSR(0x7c1, ~at_reset);
    stage = 1;
    while (stage != 2) {
    }
    WAS_RESET = true;
    finish(RESET);
}
