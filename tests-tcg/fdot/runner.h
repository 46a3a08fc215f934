/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What fdot.c runs its cases on: sme.c, or the kernels in tests/kernels. */

#ifndef TESTS_FDOT_RUNNER_H
#define TESTS_FDOT_RUNNER_H

#include "model.h"

/* clang-format off */
#define FORMS_OF(X, za, t, last)                                               \
    X(za "[w8, 0, vgx4], {z0." t "-z3." t "}, {z4." t "-z7." t "}")            \
    X(za "[w9, 7, vgx2], {z30." t "-z31." t "}, {z18." t "-z19." t "}")        \
    X(za "[w10, 3, vgx2], {z5." t "-z6." t "}, z15." t)                        \
    X(za "[w11, 5, vgx2], {z31." t "-z0." t "}, z0." t)                        \
    X(za "[w8, 6, vgx4], {z9." t "-z12." t "}, z3." t)                         \
    X(za "[w9, 1, vgx4], {z30." t "-z1." t "}, z8." t)                         \
    X(za "[w10, 2, vgx2], {z2." t "-z3." t "}, z7." t "[0]")                   \
    X(za "[w11, 4, vgx2], {z22." t "-z23." t "}, z14." t "[" last "]")         \
    X(za "[w8, 7, vgx4], {z28." t "-z31." t "}, z1." t "[1]")                  \
    X(za "[w9, 0, vgx4], {z8." t "-z11." t "}, z9." t "[2]")
#define FORMS(X)                                                               \
    FORMS_OF(X, "za.s", "b", "3")                                              \
    FORMS_OF(X, "za.h", "b", "7")                                              \
    FORMS_OF(X, "za.s", "h", "3")
/* clang-format on */

enum { FORMS_EACH = 10, FORM_COUNT = 3 * FORMS_EACH };

void set_vector_bytes(int bytes);

/* Runs the form with this place in FORMS. Returns FPSR, which was clear. */
uint64_t execute(int number, const Form *form, Sme *sme);

/* Returns how many cases trapped as they should. */
int check_traps(void);

#endif
