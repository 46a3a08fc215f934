/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * On a K1, any thread can pin itself to any hart, and only harts 0-3 multiply.
 *
 * Usage: smt-k1-harts traps|migrates|virt
 * On `virt` a real kernel runs the thread on just one hart of its mask at a
 * time.
 */

#include "board.h"

static bool runs(uint32_t word)
{
    static uint8_t registers[32 * MAX_VLENB];
    bool ran;

    /* The sums are of ones, and the state must come through a migration. */
    memset(registers, 0, sizeof(registers));
    memset(registers + 4 * 32, 1, 2 * 32);
    ran = run_word(word, registers, &(Csrs){ .vtype = E8 });
    CHECK(registers[2 * 32] == (ran ? 8 : 0), "the sum is %d",
          registers[2 * 32]);
    return ran;
}

static void expect(uint64_t mask, bool migrates)
{
    bool has_unit = !(mask & 0xf0);

    CHECK(pin(mask) == 0, "%#lx: %m", mask);
    /* No hart has the int4 form, so that moves no thread. */
    CHECK(!runs(VMADOT & ~(1U << 29)) && affinity() == mask, "%#lx", mask);
    CHECK(runs(VMADOT) == (has_unit || migrates), "%#lx", mask);
    CHECK(affinity() == (migrates && !has_unit ? 0x0f : mask), "%#lx", mask);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2, "name the kernel's behaviour");
    for (int hart = 0; hart < 8; hart++) {
        expect(1 << hart, strcmp(argv[1], "migrates") == 0);
    }
    expect(0x0f, false);
    if (strcmp(argv[1], "virt") != 0) {
        expect(0x11, strcmp(argv[1], "migrates") == 0);
    }
    return 0;
}
