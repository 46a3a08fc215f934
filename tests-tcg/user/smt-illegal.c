/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each way to make each form illegal traps and changes nothing. The tests in
 * system/ cover mstatus.VS and mstatus.FS.
 */

#include <string.h>

#include "hart.h"

static Machine machine;
static int cases;

static void expect_trap(uint32_t word, Csrs before, const char *why)
{
    static Machine after;
    Csrs csrs = before;

    after = machine;
    CHECK(!run_word(word, after.v, &csrs), "%08x ran though %s", word, why);
    CHECK(memcmp(after.v, machine.v, sizeof(after.v)) == 0 &&
              memcmp(&before, &csrs, sizeof(csrs)) == 0,
          "%08x trapped because %s, but changed state", word, why);
    cases++;
}

static void try_states(uint32_t word, const Instruction *insn)
{
    static const int lmuls[] = { M2, M4, M8, MF2, MF4, MF8 };

    for (size_t i = 0; i < COUNT_OF(lmuls); i++) {
        expect_trap(word, (Csrs){ .vtype = E8 | lmuls[i], .vl = 1 },
                    "LMUL is not 1");
    }
    expect_trap(word, (Csrs){ .vtype = E8, .vl = 4, .vstart = 1 },
                "vstart is not 0");
    if (insn->kind == KIND_NARROW) {
        expect_trap(word, (Csrs){ .vtype = E64, .vl = 1 }, "SEW is 64");
    }
}

/* Every vd with which the model finds an overlap or a reserved encoding. */
static void try_destinations(uint32_t word)
{
    for (uint32_t vd = 0; vd < 32; vd++) {
        uint32_t moved = (word & ~(31U << 7)) | vd << 7;
        Instruction insn;

        if (!model_decode(moved, &insn) ||
            !model_is_legal(&insn, machine.vlenb, 8)) {
            expect_trap(moved, (Csrs){ .vtype = E8, .vl = 1 }, "vd is wrong");
        }
    }
}

int main(void)
{
    Random random = { 3 };

    machine.vlenb = (int)READ_CSR(vlenb);
    for (int n = 0; n < OPCODE_COUNT; n++) {
        uint32_t word = random_legal_word(&random, nth_opcode(n), MAX_VLENB, 8);
        Instruction insn;

        if (!model_decode(word, &insn)) {
            continue;
        }
        random_registers(&random, &insn, &machine);
        if (model_is_legal(&insn, machine.vlenb, 8)) {
            try_states(word, &insn);
            try_destinations(word);
        } else {
            expect_trap(word, (Csrs){ .vtype = E8 }, "the core lacks it");
        }
    }
    CHECK(cases > 500, "only %d cases ran", cases);
    printf("%d cases trap\n", cases);
    return 0;
}
