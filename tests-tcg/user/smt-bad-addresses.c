/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Cache-block instructions and riscv_hwprobe, where memory is not there.
 *
 * Usage: smt-bad-addresses [clean]
 * With `clean`, programs may use cbo.clean and cbo.flush too.
 */

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hart.h"

#define PAGE 4096L
enum { SYS_HWPROBE = 258 };

static sigjmp_buf escape;
static void *volatile fault;

static void on_fault(int number, siginfo_t *info, void *context)
{
    fault = info->si_addr;
    siglongjmp(escape, number);
}

#define TRY(code, address, number)                                             \
    do {                                                                       \
        int got = sigsetjmp(escape, 1);                                        \
                                                                               \
        if (!got) {                                                            \
            __asm__ volatile("" code : : "r"(address) : "memory");             \
        }                                                                      \
        CHECK(got == (number) && fault == (address), "signal %d at %p", got,   \
              fault);                                                          \
    } while (0)

int main(int argc, char **argv)
{
    struct sigaction action = { .sa_sigaction = on_fault,
                                .sa_flags = SA_SIGINFO };
    int file = memfd_create("one page", 0);
    uint8_t *memory =
        mmap(NULL, 3 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

    CHECK(ftruncate(file, PAGE) == 0, "%m");
    mprotect(memory + 2 * PAGE, PAGE, PROT_NONE);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);

    TRY(CBO(4), memory + PAGE + 77, SIGBUS); /* cbo.zero */
    TRY(CBO(4), memory + 2 * PAGE + 77, SIGSEGV);
    if (argc > 1) {
        TRY(CBO(1), memory + 2 * PAGE + 78, SIGSEGV);
        TRY(CBO(2), memory + 2 * PAGE + 79, SIGSEGV);
        __asm__ volatile(CBO(1) "\n" CBO(2) : : "r"(memory));
    }

    /* The size of the array wraps around to 16 bytes. */
    mprotect(memory + PAGE, PAGE, PROT_NONE);
    CHECK(syscall(SYS_HWPROBE, memory, (1UL << 60) + 1, 0, 0, 0) == -1 &&
              errno == EFAULT,
          "%m");
    return 0;
}
