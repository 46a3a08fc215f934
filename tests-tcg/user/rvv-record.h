/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What one instruction did, as smt-record-rvv writes it. */

#ifndef TESTS_USER_RVV_RECORD_H
#define TESTS_USER_RVV_RECORD_H

#include "hart.h"

/* The 32 vector registers follow it: before, and then after. */
typedef struct Record {
    uint64_t word;
    uint64_t vlenb;
    Csrs csrs_before;
    Csrs csrs_after;
    Scalars before;
    Scalars after;
} Record;

#endif
