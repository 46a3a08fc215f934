/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fault-only-first loads trim vl at a bad page, and nowhere else. */

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hart.h"

#define PAGE 4096L

static sigjmp_buf escape;

static void on_fault(int number)
{
    siglongjmp(escape, 1);
}

/* Asks for 16 elements. A `length` of 0 means a signal. */
#define TRY(access, address, length)                                           \
    do {                                                                       \
        volatile long vl = 0;                                                  \
                                                                               \
        if (!sigsetjmp(escape, 1)) {                                           \
            __asm__ volatile("vsetivli zero, 16, e8, m1, ta, ma\n"             \
                             "vmv.v.i v0, -2\n" access "\ncsrr %0, vl"         \
                             : "=r"(vl)                                        \
                             : "r"(address)                                    \
                             : "memory");                                      \
        }                                                                      \
        CHECK(vl == (length), "%s gave vl=%ld", access, vl);                   \
    } while (0)

static void try_before(const uint8_t *end)
{
    TRY("vle8ff.v v8, (%1)", end - 16, 16);
    TRY("vle8ff.v v8, (%1)", end - 5, 5);
    TRY("vle8ff.v v8, (%1)", end - 1, 1);
    TRY("vle8ff.v v8, (%1)", end, 0);
    TRY("vle32ff.v v8, (%1)", end - 12, 3);
    TRY("vlseg3e8ff.v v8, (%1)", end - 8, 2);
    TRY("vlseg3e8ff.v v8, (%1)", end - 2, 0);
    /* Elements 0 and 8 are masked off. */
    TRY("vle8ff.v v8, (%1), v0.t", end - 8, 9);
    TRY("vle8ff.v v8, (%1), v0.t", end, 1);
}

int main(void)
{
    int file = memfd_create("two pages", 0);
    uint8_t *memory = mmap(NULL, 3 * PAGE, PROT_READ, MAP_SHARED, file, 0);

    CHECK(ftruncate(file, 2 * PAGE) == 0, "%m");
    signal(SIGSEGV, on_fault);
    signal(SIGBUS, on_fault);

    /* Under a real kernel, a page that is not yet in memory trims too. */
    CHECK(*(volatile uint8_t *)(memory + PAGE) == 0, "a hole");
    TRY("vle8ff.v v8, (%1)", memory + PAGE - 3, 16);
    try_before(memory + 2 * PAGE);
    mprotect(memory + PAGE, PAGE, PROT_NONE);
    try_before(memory + PAGE);
    return 0;
}
