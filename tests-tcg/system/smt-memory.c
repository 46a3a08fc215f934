/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Vector accesses that are misaligned, reach a device, or fault part of the
 * way. The argument is 1 if the core traps misaligned elements.
 */

#include "machine.h"

enum { LOAD_MISALIGNED = 4, LOAD_FAULT, STORE_MISALIGNED, STORE_FAULT };

#define MTIMECMP ((volatile uint32_t *)0x2004000)
#define FOUR_WORDS "vsetivli zero, 4, e32, m1, ta, ma\n"

static volatile uint32_t words[2048] __attribute__((aligned(4096)));

static void check_misaligned(bool traps)
{
    uintptr_t odd = (uintptr_t)words + 2;

    CHECK(CAUSE_OF(FOUR_WORDS "vle32.v v8, (%0)", odd) ==
          (traps ? LOAD_MISALIGNED : NO_TRAP));
    CHECK(!traps || READ_CSR(mtval) == odd);
    CHECK(CAUSE_OF(FOUR_WORDS "vmv.v.i v8, -1\nvse32.v v8, (%0)", odd) ==
          (traps ? STORE_MISALIGNED : NO_TRAP));
    CHECK(words[1] == (traps ? 0 : UINT32_MAX));
    CHECK(CAUSE_OF(FOUR_WORDS "li t0, 5\nvlse32.v v8, (%0), t0", words) ==
          (traps ? LOAD_MISALIGNED : NO_TRAP));
    CHECK(READ_CSR(vstart) == traps);
}

/* The timer's compare registers, of two harts, keep what is written to them. */
static void check_device(void)
{
    for (int pass = 1; pass < 4; pass++) {
        CAUSE_OF(FOUR_WORDS "vid.v v8\nvadd.vx v8, v8, %0", pass << 20);
        CHECK(CAUSE_OF("vse32.v v8, (%0)", MTIMECMP) == NO_TRAP);
        CHECK(CAUSE_OF("vle32.v v9, (%0)", MTIMECMP) == NO_TRAP);
        CAUSE_OF("vse32.v v9, (%0)", words);
        for (int i = 0; i < 4; i++) {
            CHECK(MTIMECMP[i] == (pass << 20) + i && words[i] == MTIMECMP[i]);
        }
    }
}

/* A locked PMP entry closes the second page, to machine mode too. */
static void check_fault(void)
{
    volatile uint32_t *edge = &words[1024];

    WRITE_CSR(pmpaddr0, (uintptr_t)edge >> 2 | 0x1ff);
    WRITE_CSR(pmpcfg0, READ_CSR(pmpcfg0) | 0x98);
    CHECK(CAUSE_OF(FOUR_WORDS "vmv.v.i v8, 7\nvse32.v v8, (%0)", edge - 3) ==
          STORE_FAULT);
    CHECK(READ_CSR(vstart) == 3 && READ_CSR(mtval) == (uintptr_t)edge);
    CHECK(edge[-1] == 7);
    CHECK(CAUSE_OF(FOUR_WORDS "vle32.v v9, (%0)", edge - 2) == LOAD_FAULT);
    CHECK(READ_CSR(vstart) == 2);
    CHECK(CAUSE_OF(FOUR_WORDS "vle32ff.v v9, (%0)", edge - 1) == NO_TRAP);
    CHECK(READ_CSR(vl) == 1);
    /* Nothing is at this address, which only the access itself finds out. */
    CHECK(CAUSE_OF(FOUR_WORDS "vle32ff.v v9, (%0)", 0x70000000000) ==
          LOAD_FAULT);
    CHECK(READ_CSR(vl) == 4);
    /* cbo.zero */
    CHECK(CAUSE_OF(".insn i 0x0f, 2, zero, %0, 4", edge + 3) == STORE_FAULT);
    CHECK(READ_CSR(mtval) == (uintptr_t)(edge + 3));
}

void hart_main(int hart)
{
    if (hart == 0) {
        check_misaligned(ARGUMENT == 1);
        check_device();
        check_fault();
        finish(PASS);
    }
}
