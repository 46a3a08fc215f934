/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The matrix instructions and the VS and FS fields of mstatus. */

#include "machine.h"

enum { OFF, INITIAL, CLEAN, DIRTY };
enum { VS = 9, FS = 13 };

/* A legal instruction dirties VS, and nothing else changes either field. */
#define TRY(instruction, needs_fs)                                             \
    for (uint64_t vs = OFF; vs <= DIRTY; vs++) {                               \
        for (uint64_t fs = OFF; fs <= DIRTY; fs++) {                           \
            bool legal = vs != OFF && (fs != OFF || !(needs_fs));              \
                                                                               \
            WRITE_CSR(mstatus, vs << VS | fs << FS);                           \
            CHECK(CAUSE_OF(instruction, 0) == (legal ? NO_TRAP : ILLEGAL));    \
            CHECK((READ_CSR(mstatus) >> VS & 3) == (legal ? DIRTY : vs));      \
            CHECK((READ_CSR(mstatus) >> FS & 3) == fs);                        \
        }                                                                      \
    }

void hart_main(int hart)
{
    bool is_a100 = READ_CSR(vlenb) == 128;

    if (hart) {
        return;
    }
    __asm__ volatile("vsetvli t0, zero, e8, m1, ta, ma" ::: "t0");
    TRY("smt.vmadot v2, v4, v6", false);
    TRY("smt.vmadot2 v2, v4, v6", false);
    TRY("vadd.vv v2, v4, v6", false);
    TRY("vmul.vv v2, v4, v6", false);
    if (is_a100) {
        TRY("smt.vmadot.sp v2, v4, v6, v0, 0", false);
        TRY("smt.vpack.vv v2, v4, v6, 0", false);
        TRY("smt.vnspack4.vv v2, v4, v6, 0", false);
        TRY("smt.vmadot.hp v2, v4, v6, v0, 0", true);
        TRY("smt.vfwmadot v2, v4, v6", true);
    }
    finish(PASS);
}
