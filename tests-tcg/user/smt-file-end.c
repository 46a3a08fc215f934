/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Vector accesses near the end of a file, in a mapping that goes on beyond it.
 */

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hart.h"

static sigjmp_buf escape;
static char *volatile fault;
static char *end;

static void on_bus_error(int number, siginfo_t *info, void *context)
{
    fault = info->si_addr;
    siglongjmp(escape, 1);
}

/* Eight elements from `offset`, of which the mask has the first two. */
#define TRY(access, offset, faults)                                            \
    do {                                                                       \
        fault = NULL;                                                          \
        if (!sigsetjmp(escape, 1)) {                                           \
            __asm__ volatile("vsetivli zero, 8, e8, m1, ta, ma\n"              \
                             "vmv.v.i v0, 3\n"                                 \
                             "vid.v v1\n"                                      \
                             "li t0, 100\n" access                             \
                             :                                                 \
                             : "r"(end + (offset))                             \
                             : "t0", "memory");                                \
        }                                                                      \
        CHECK((faults) ? fault >= end && fault < end + 1024 : !fault,          \
              "%s: %p", access, fault);                                        \
    } while (0)

int main(void)
{
    struct sigaction action = { .sa_sigaction = on_bus_error,
                                .sa_flags = SA_SIGINFO };
    int file = memfd_create("one page", 0);

    CHECK(ftruncate(file, 4096) == 0, "%m");
    end = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    end += 4096;
    sigaction(SIGBUS, &action, NULL);

    TRY("vle8.v v8, (%0)", -8, false);
    TRY("vle8.v v8, (%0), v0.t", -2, false);
    TRY("vmv.v.i v0, 0\nvle8.v v8, (%0), v0.t", 8, false);
    TRY("vlseg2e8.v v8, (%0)", -16, false);
    TRY("vle8.v v8, (%0)", -7, true);
    TRY("vse8.v v8, (%0)", 0, true);
    TRY("vlseg2e8.v v8, (%0)", -15, true);
    TRY("vsse8.v v8, (%0), t0", -150, true);
    TRY("vluxei8.v v8, (%0), v1", -3, true);
    TRY("vl8re8.v v8, (%0)", -3, true);
    TRY("vs8r.v v8, (%0)", -3, true);
    return 0;
}
