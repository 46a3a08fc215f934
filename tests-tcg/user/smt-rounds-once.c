/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * vmadot.hp rounds dot * scale + C once. The results are worked by hand.
 *
 * Usage: smt-rounds-once fp16|bf16
 */

#include <string.h>

#include "hart.h"

typedef struct {
    const char *format;
    int8_t a;
    int8_t b;
    uint16_t scale;
    uint16_t c;
    uint16_t result;
} Case;

static const Case cases[] = {
    /* 3 * (1 + 2^-10) - 3 is 3 * 2^-10. A rounded product would give 4. */
    { "fp16", 3, 1, 0x3c01, 0xc200, 0x1a00 },
    /* 2049 is half way to the next, and C = 2^-24 is lost in binary32. */
    { "fp16", 1, 1, 0x6800, 0x3c00, 0x6800 },
    { "fp16", 3, 1, 0x6156, 0x0001, 0x6801 },
    { "fp16", 3, 1, 0x6156, 0x8001, 0x6800 },
    { "fp16", 3, 1, 0x6156, 0x0000, 0x6800 },
    /* The product alone, 65536, would overflow. */
    { "fp16", 64, 64, 0x4c00, 0xf800, 0x7800 },
    /* 259 is half way, and C = -2^-133 is lost even in binary64. */
    { "bf16", 7, 37, 0x3f80, 0x0000, 0x4382 },
    { "bf16", 7, 37, 0x3f80, 0x8001, 0x4381 },
    /* 2^128 - 2^127 */
    { "bf16", 2, 1, 0x7f00, 0xff00, 0x7f00 },
};

int main(int argc, char **argv)
{
    int ran = 0;

    CHECK(argc == 2, "name the float format");
    for (const Case *c = cases; c < cases + COUNT_OF(cases); c++) {
        uint16_t result;

        if (strcmp(c->format, argv[1]) != 0) {
            continue;
        }
        __asm__ volatile("vsetvli t0, zero, e16, m1, tu, ma\n"
                         "vmv.v.i v2, 0\n"
                         "vmv.v.i v3, 0\n"
                         "vmv.s.x v2, %1\n"
                         "vmv.s.x v3, %2\n"
                         "vmv.v.x v0, %3\n"
                         "vmv.v.x v4, %4\n"
                         "smt.vmadot.hp v4, v2, v3, v0, 0, i8\n"
                         "vmv.x.s %0, v4"
                         : "=r"(result)
                         : "r"(c->a), "r"(c->b), "r"(c->scale), "r"(c->c)
                         : "t0");
        CHECK(result == c->result, "case %td gives %#x", c - cases, result);
        ran++;
    }
    return ran == 0;
}
