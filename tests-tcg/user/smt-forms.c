/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Every form against the model, from random states. Only vd may change, and
 * vl, vill where it runs, the rounding modes and the flags must not matter.
 *
 * Usage: smt-forms fp16|bf16
 */

#include <string.h>

#include "hart.h"

enum { ROUNDS = 24 };

/* smt-under-vill.c checks on which cores. */
static bool runs_under_vill;

static Csrs random_csrs(Random *random, Machine *m, int round)
{
    int sew_field = round % 4;
    Csrs csrs = {
        .vtype = random_below(random, 4) << 6 | sew_field << 3,
        .vcsr = random_below(random, 8),
        /* frm can be one of the reserved values too. */
        .fcsr = random_below(random, 256),
    };

    m->sew = 8 << sew_field;
    if (round == 4 && runs_under_vill) {
        csrs.vtype = VILL;
    } else if (round > 4) {
        csrs.vl = random_below(random, (m->vlenb >> sew_field) + 1);
    }
    return csrs;
}

int main(int argc, char **argv)
{
    static Machine expected;
    static Machine actual;
    Random random = { 2 };
    int cases = 0;

    CHECK(argc == 2, "name the float format");
    expected.vlenb = (int)READ_CSR(vlenb);
    expected.bf16 = strcmp(argv[1], "bf16") == 0;
    runs_under_vill = run_word(VMADOT, NULL, &(Csrs){ .vtype = VILL });

    for (int n = 0; n < OPCODE_COUNT * ROUNDS; n++) {
        Csrs before = random_csrs(&random, &expected, n % ROUNDS);
        Csrs after = before;
        uint32_t word = random_legal_word(&random, nth_opcode(n / ROUNDS),
                                          expected.vlenb, expected.sew);
        Instruction insn;

        if (!model_decode(word, &insn)) {
            continue;
        }
        random_registers(&random, &insn, &expected);
        actual = expected;
        CHECK(run_word(word, actual.v, &after), "%08x trapped", word);
        model_execute(&insn, &expected);
        CHECK(memcmp(actual.v, expected.v, sizeof(actual.v)) == 0,
              "%08x differs from the model at e%d", word, expected.sew);
        CHECK(memcmp(&before, &after, sizeof(before)) == 0,
              "%08x changed a CSR", word);
        cases++;
    }
    CHECK(cases >= 16 * ROUNDS, "only %d cases ran", cases);
    printf("%d cases agree\n", cases);
    return 0;
}
