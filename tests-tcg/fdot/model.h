/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The oracle for SME's FDOT: exact fixed-point sums, rounded by hand. */

#ifndef TESTS_FDOT_MODEL_H
#define TESTS_FDOT_MODEL_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_BYTES = 256 };

/* The fields of FPMR and FPCR. */
enum { F8S1 = 0, F8S2 = 3, OSM = 14, LSCALE = 16 };
enum { FIZ = 0, AH = 1, FZ16 = 19, RMODE = 22, FZ = 24 };

typedef struct Sme {
    uint8_t z[32][MAX_BYTES];
    uint8_t za[MAX_BYTES][MAX_BYTES];
    uint32_t w[4]; /* w8 to w11 */
    uint64_t fpmr;
    uint64_t fpcr;
    int bytes; /* The streaming vector length. */
} Sme;

typedef struct Form {
    int sum_bytes;
    int source_bytes;
    int w;
    int offset;
    int count; /* 2 or 4 */
    int n;
    int m;
    bool m_is_group;
    int index; /* -1 unless indexed */
} Form;

/* Reads operands such as "za.s[w8, 0, vgx2], {z0.b-z1.b}, z4.b[1]". */
Form read_form(const char *text);

/* The row of ZA that register `r` of the group adds to. */
int row_of(const Form *form, const Sme *sme, int r);

void model_fdot(const Form *form, Sme *sme);

#endif
