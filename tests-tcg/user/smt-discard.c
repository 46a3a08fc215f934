/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a system call leaves of the vector state.
 *
 * Usage: smt-discard ones|kept
 */

#include <string.h>

#include "hart.h"

int main(int argc, char **argv)
{
    /* Calls getpid, and keeps the caller's a0 and a7. */
    static const uint32_t words[] = {
        0x00050293, /* mv t0, a0 */
        0x00088313, /* mv t1, a7 */
        0x0ac00893, /* li a7, 172 */
        0x00000073, /* ecall */
        0x00028513, /* mv a0, t0 */
        0x00030893, /* mv a7, t1 */
    };
    static uint8_t registers[32 * MAX_VLENB];
    bool kept = argc == 2 && strcmp(argv[1], "kept") == 0;
    Csrs csrs = { .vtype = E32, .vl = 3 };

    memset(registers, 0x5a, sizeof(registers));
    run_code(assemble(words, COUNT_OF(words)), registers, &csrs);
    CHECK(csrs.vtype == (kept ? E32 : VILL) && csrs.vl == (kept ? 3 : 0),
          "vtype %#lx, vl %lu", csrs.vtype, csrs.vl);
    for (size_t i = 0; i < 32 * READ_CSR(vlenb); i++) {
        CHECK(registers[i] == (kept ? 0x5a : 0xff), "byte %zu", i);
    }
    return 0;
}
