/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One tile of an int8 matrix product with vmadot, on any of the three cores. */

#include <stdint.h>
#include <stdio.h>

int main(void)
{
    /* A is stored by rows and B by columns. B is unsigned: hence vmadotsu. */
    int8_t a[128];
    uint8_t b[128];
    int32_t c[64] = { 0 };
    long vlenb;
    int wrong = 0;

    __asm__("csrr %0, vlenb" : "=r"(vlenb));
    int side = vlenb == 32 ? 4 : 8;
    int depth = 2 * side;

    for (int i = 0; i < 128; i++) {
        a[i] = (int8_t)(i * 37);
        b[i] = (uint8_t)(i * 91);
    }

    __asm__ volatile("vsetvli t0, zero, e8, m1, ta, ma\n"
                     "vle8.v v2, (%[a])\n"
                     "vle8.v v3, (%[b])\n"
                     "vmv.v.i v4, 0\n"
                     "vmv.v.i v5, 0\n"
                     "smt.vmadotsu v4, v2, v3\n"
                     "vs2r.v v4, (%[c])\n"
                     :
                     : [a] "r"(a), [b] "r"(b), [c] "r"(c)
                     : "t0", "v2", "v3", "v4", "v5", "vl", "vtype", "memory");

    for (int i = 0; i < side; i++) {
        for (int j = 0; j < side; j++) {
            int sum = 0;

            for (int k = 0; k < depth; k++) {
                sum += a[i * depth + k] * b[j * depth + k];
            }
            wrong += c[i * side + j] != sum;
        }
    }
    printf("%d results are wrong\n", wrong);
    return wrong != 0;
}
