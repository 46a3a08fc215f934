/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Vector elements that are not naturally aligned, in each kind of access.
 *
 * Usage: smt-misaligned sigbus|allowed
 */

#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <ucontext.h>

#include "hart.h"

static uint8_t memory[8192] __attribute__((aligned(64)));
static sigjmp_buf escape;
static volatile bool trapped;
static bool strict;

static void on_bus_error(int number, siginfo_t *info, void *context)
{
    CHECK(info->si_code == BUS_ADRALN, "code %d", info->si_code);
    CHECK((uintptr_t)info->si_addr ==
              ((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC],
          "%p", info->si_addr);
    trapped = true;
    siglongjmp(escape, 1);
}

#define TRY(access, offset, misaligned)                                        \
    do {                                                                       \
        trapped = false;                                                       \
        if (!sigsetjmp(escape, 1)) {                                           \
            __asm__ volatile("vsetivli zero, 4, e32, m1, ta, ma\n"             \
                             "vmv.v.i v0, 0\n"                                 \
                             "vid.v v1\n"                                      \
                             "li t0, 6\n" access                               \
                             :                                                 \
                             : "r"(memory + (offset))                          \
                             : "t0", "memory");                                \
        }                                                                      \
        CHECK(trapped == (strict && (misaligned)), "%s", access);              \
    } while (0)

int main(int argc, char **argv)
{
    struct sigaction action = { .sa_sigaction = on_bus_error,
                                .sa_flags = SA_SIGINFO };

    strict = argc == 2 && strcmp(argv[1], "sigbus") == 0;
    sigaction(SIGBUS, &action, NULL);

    TRY("vle32.v v8, (%0)", 4, false);
    TRY("vle8.v v8, (%0)", 1, false);
    TRY("vle32.v v8, (%0), v0.t", 1, false);
    TRY("vle32.v v8, (%0)", 2, true);
    TRY("vse16.v v8, (%0)", 1, true);
    TRY("vle64ff.v v8, (%0)", 4, true);
    TRY("vlseg2e32.v v8, (%0)", 3, true);
    TRY("vlse32.v v8, (%0), t0", 0, true);
    TRY("vsse32.v v8, (%0), t0", 0, true);
    TRY("vluxei32.v v8, (%0), v1", 0, true);
    TRY("vl1re32.v v8, (%0)", 2, true);
    TRY("vl1re8.v v8, (%0)", 1, false);
    TRY("vs1r.v v8, (%0)", 1, false);
    return 0;
}
