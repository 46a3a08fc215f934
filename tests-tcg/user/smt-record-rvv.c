/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs each opcode from random states, and writes a Record of each run. Under
 * QEMU's helpers, that is the oracle for the kernels in tests/kernels.
 *
 * Usage: smt-record-rvv ROUNDS > FILE
 */

#include "rvv-program.h"
#include "rvv-record.h"

int main(int argc, char **argv)
{
    enum { SCALAR_SHARES = 40 };
    static uint8_t before[32 * MAX_VLENB];
    static Machine after;
    size_t count = find_opcodes() + SCALAR_SHARES;
    Random random = { 7 };

    CHECK(argc == 2, "name the number of rounds");
    for (size_t n = 0; n < count * strtoul(argv[1], NULL, 10); n++) {
        Record record = { .vlenb = READ_CSR(vlenb) };
        size_t size = 32 * record.vlenb;
        Program program;

        random_instruction(&random, &program, n % count);
        random_state(&random, &program, 0, before, &record.before,
                     &record.csrs_before);
        /* This makes vl and vtype what the instruction will find. */
        run_code(assemble(NULL, 0), NULL, &record.csrs_before);
        record.word = program.words[0];
        record.after = record.before;
        record.csrs_after = record.csrs_before;
        __builtin_memcpy(after.v, before, size);
        if (!run_with_scalars(assemble(program.words, 1), after.v,
                              &record.after, &record.csrs_after)) {
            fwrite(&record, sizeof(record), 1, stdout);
            fwrite(before, size, 1, stdout);
            fwrite(after.v, size, 1, stdout);
        }
    }
    return fclose(stdout) != 0;
}
