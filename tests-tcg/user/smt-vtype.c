/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The reserved uses of vsetvli, where the cores differ from other CPUs.
 *
 * Usage: smt-vtype any-sew|small-sew strict-x0|lax-x0
 */

#include <string.h>

#include "hart.h"

static uint32_t vsetvli(uint32_t rd, uint32_t vtype)
{
    return vtype << 20 | 7 << 12 | rd << 7 | 0x57;
}

static int lmul_eighths(uint64_t vtype)
{
    return 1 << ((vtype + 3) & 7);
}

static uint64_t vlmax(uint64_t vtype)
{
    return READ_CSR(vlenb) * lmul_eighths(vtype) / 8 >> (vtype >> 3);
}

static bool is_legal(uint64_t vtype, bool any_sew)
{
    return (vtype & 7) != 4 &&
           (any_sew || (1 << (vtype >> 3)) <= lmul_eighths(vtype));
}

static void expect(uint32_t word, Csrs csrs, uint64_t vtype, uint64_t vl)
{
    uint64_t from = csrs.vtype;

    run_word(word, NULL, &csrs);
    CHECK(csrs.vtype == vtype && csrs.vl == (vtype == VILL ? 0 : vl),
          "%08x from vtype %#lx gives vtype %#lx and vl %lu", word, from,
          csrs.vtype, csrs.vl);
}

int main(int argc, char **argv)
{
    enum { X0 = 0, T0 = 5 };
    bool any_sew;
    bool strict;

    CHECK(argc == 3, "name the two behaviours");
    any_sew = strcmp(argv[1], "any-sew") == 0;
    strict = strcmp(argv[2], "strict-x0") == 0;

    for (uint32_t to = 0; to < 32; to++) {
        bool legal = is_legal(to, any_sew);

        expect(vsetvli(T0, to), (Csrs){ .vtype = VILL }, legal ? to : VILL,
               vlmax(to));
        expect(vsetvli(X0, to), (Csrs){ .vtype = VILL },
               legal && !strict ? to : VILL, 0);
        for (uint32_t from = 0; from < 32; from++) {
            bool kept = legal && (!strict || vlmax(from) == vlmax(to));

            if (is_legal(from, any_sew)) {
                expect(vsetvli(X0, to), (Csrs){ .vtype = from, .vl = 1 },
                       kept ? to : VILL, 1);
            }
        }
    }
    return 0;
}
