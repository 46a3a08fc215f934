/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which instructions run while vill is set, as it is after a system call.
 *
 * Usage: smt-under-vill matrix|no-matrix moves|no-moves
 */

#include <string.h>

#include "hart.h"

#define VADD 0x030c0457  /* vadd.vv v8, v16, v24 */
#define VMV1R 0x9f003457 /* vmv1r.v v8, v16 */

int main(int argc, char **argv)
{
    static uint8_t registers[32 * MAX_VLENB];
    size_t vlenb = READ_CSR(vlenb);

    CHECK(argc == 3, "name the two behaviours");
    CHECK(run_word(VMADOT, NULL, &(Csrs){ .vtype = E8 }), "no matrix unit");
    CHECK(run_word(VMADOT, NULL, &(Csrs){ .vtype = VILL }) ==
              (strcmp(argv[1], "matrix") == 0),
          "vmadot");
    CHECK(!run_word(VADD, NULL, &(Csrs){ .vtype = VILL }), "vadd.vv ran");

    for (uint32_t count = 1; count <= 8; count *= 2) {
        bool moves = strcmp(argv[2], "moves") == 0;
        Csrs csrs = { .vtype = VILL };

        memset(registers, 0, sizeof(registers));
        memset(registers + 16 * vlenb, 1, 8 * vlenb);
        CHECK(run_word(VMV1R | (count - 1) << 15, registers, &csrs) == moves &&
                  csrs.vtype == VILL,
              "vmv%ur.v", count);
        CHECK(memchr(registers + 8 * vlenb, 0, 17 * vlenb) ==
                  registers +
                      (count == 8 && moves ? 24 : 8 + count * moves) * vlenb,
              "vmv%ur.v moved the wrong bytes", count);
    }
    return 0;
}
