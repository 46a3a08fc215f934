/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Vector elements that are not naturally aligned, in each kind of access.
 *
 * Usage: smt-misaligned sigbus|allowed
 */

#include <setjmp.h>
#include <signal.h>
#include <string.h>

#include "hart.h"

static uint8_t memory[8192] __attribute__((aligned(64)));
static sigjmp_buf escape;
static void *volatile fault;
static bool strict;

static void on_bus_error(int number, siginfo_t *info, void *context)
{
    CHECK(info->si_code == BUS_ADRALN, "code %d", info->si_code);
    fault = info->si_addr;
    siglongjmp(escape, 1);
}

/* `bad` is the offset of the first misaligned element, or 0 for none. */
#define TRY(access, offset, bad)                                               \
    do {                                                                       \
        fault = NULL;                                                          \
        if (!sigsetjmp(escape, 1)) {                                           \
            __asm__ volatile("vsetivli zero, 4, e32, m1, ta, ma\n"             \
                             "vmv.v.i v0, 0\n"                                 \
                             "vid.v v1\n"                                      \
                             "li t0, 6\n" access                               \
                             :                                                 \
                             : "r"(memory + (offset))                          \
                             : "t0", "memory");                                \
        }                                                                      \
        CHECK(fault == (strict && (bad) ? memory + (bad) : NULL), "%s: %p",    \
              access, fault);                                                  \
    } while (0)

int main(int argc, char **argv)
{
    struct sigaction action = { .sa_sigaction = on_bus_error,
                                .sa_flags = SA_SIGINFO };

    strict = argc == 2 && strcmp(argv[1], "sigbus") == 0;
    sigaction(SIGBUS, &action, NULL);

    TRY("vle32.v v8, (%0)", 4, 0);
    TRY("vle8.v v8, (%0)", 1, 0);
    TRY("vle32.v v8, (%0), v0.t", 1, 0);
    TRY("vle32.v v8, (%0)", 2, 2);
    TRY("vse16.v v8, (%0)", 1, 1);
    TRY("vle64ff.v v8, (%0)", 4, 4);
    TRY("vlseg2e32.v v8, (%0)", 3, 3);
    TRY("vlse32.v v8, (%0), t0", 0, 6);
    TRY("vsse32.v v8, (%0), t0", 0, 6);
    TRY("vluxei32.v v8, (%0), v1", 0, 1);
    TRY("vl1re32.v v8, (%0)", 2, 2);
    TRY("vl1re8.v v8, (%0)", 1, 0);
    TRY("vs1r.v v8, (%0)", 1, 0);
    return 0;
}
