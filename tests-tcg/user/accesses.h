/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One load and one store of each class that the emulator treats differently. */

#ifndef TESTS_USER_ACCESSES_H
#define TESTS_USER_ACCESSES_H

#include "hart.h"

/* No access reaches further than SPAN. GROUP holds eight registers. */
enum { SPAN = 1024, GROUP = 8 * MAX_VLENB };

typedef struct {
    const char *name;
    int element_bytes;
    /* Both take v8 to v15 from `registers`, and the load writes them back. */
    void (*load)(void *memory, void *registers);
    void (*store)(void *memory, void *registers);
} Access;

extern const Access accesses[];
extern const size_t access_count;

#endif
