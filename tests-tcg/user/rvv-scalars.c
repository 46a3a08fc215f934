/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The scalar instructions of random programs. */

#include "rvv-program.h"

static uint32_t random_data_register(Random *random)
{
    return A0 + random_below(random, 4);
}

uint32_t random_scalar_float(Random *random, int float_bytes)
{
    /* Each is a funct5, and how many values rs2 and then funct3 may choose
     * from. */
    static const uint8_t forms[][3] = {
        { 0 },        { 1 },        { 2 },        { 3 },       { 11, 1 },
        { 8, 4 },     { 26, 4 },    { 24, 4 },    { 4, 0, 3 }, { 5, 0, 2 },
        { 20, 0, 3 }, { 28, 1, 2 }, { 30, 1, 1 },
    };
    static const uint8_t fused[3];
    uint32_t format = float_bytes == 2 ? 2 : float_bytes / 8;
    uint32_t word = (ONE_IN(4) ? random_below(random, 3) : format) << 25;
    uint32_t which = random_below(random, COUNT_OF(forms) + 4);
    const uint8_t *form = which < COUNT_OF(forms) ? forms[which] : fused;
    uint32_t rm = ONE_IN(4) ? random_below(random, 5) : 7;

    word |= (form[2] ? random_below(random, form[2]) : rm) << 12;
    word |= random_data_register(random) << 7;
    word |= random_data_register(random) << 15;
    word |=
        (form[1] ? random_below(random, form[1]) : random_data_register(random))
        << 20;
    return form != fused ? word | form[0] << 27 | 0x53
                         : word | random_data_register(random) << 27 |
                               (0x43 + 4 * (which - COUNT_OF(forms)));
}

uint32_t random_scalar(Random *random)
{
    switch (random_below(random, 7)) {
    case 0: /* csrwi vstart */
        return CLEAR_VSTART | random_below(random, 32) << 15;
    case 1: /* csrwi frm */
        return 0x00205073 | random_below(random, 6) << 15;
    case 2: /* csrr a1, vl */
        return 0xc20025f3;
    case 3: /* csrr a2, vlenb */
        return 0xc2202673;
    case 4: /* csrwi vxrm */
        return 0x00a05073 | random_below(random, 8) << 15;
    case 5: /* addi a0, a0, -3 */
        return 0xffd50513;
    default: /* addi a4, a4, up to 255 */
        return 0x00070713 | random_below(random, 256) << 20;
    }
}

uint32_t random_integer(Random *random)
{
    static const uint8_t majors[] = { 0x13, 0x1b, 0x33, 0x33, 0x3b, 0x37 };
    /* Those of the base, of M and of the bit manipulation extensions. */
    static const uint8_t funct7s[] = {
        0, 0, 1, 1, 4, 5, 7, 0x10, 0x14, 0x20, 0x24, 0x30, 0x34, 0x35
    };
    uint32_t major = majors[random_below(random, COUNT_OF(majors))];
    uint32_t word = major | random_data_register(random) << 7;

    word |= random_data_register(random) << 15;
    word |= random_below(random, 8) << 12;
    word |= funct7s[random_below(random, COUNT_OF(funct7s))] << 25;
    return word | (major & 0x20 ? random_data_register(random)
                   : ONE_IN(2)  ? random_below(random, 8)
                                : random_below(random, 32))
                      << 20;
}

uint32_t random_scalar_access(Random *random, bool store)
{
    uint32_t word = (A4 + random_below(random, 2)) << 15;
    uint32_t data = random_data_register(random);
    uint32_t offset = random_below(random, 4) * 8 + ONE_IN(8);
    bool is_float = ONE_IN(3);

    if (store && ONE_IN(8)) {
        /* An atomic operation. */
        word |= random_below(random, 8) << 29 | (2 + ONE_IN(2)) << 12;
        return word | data << 20 | random_data_register(random) << 7 | 0x2f;
    }
    word |= (is_float ? 1 + random_below(random, 3)
                      : random_below(random, store ? 4 : 7))
            << 12;
    word |= is_float ? 0x07 : 0x03;
    return store ? word | 0x20 | data << 20 | offset << 7
                 : word | data << 7 | offset << 20;
}
