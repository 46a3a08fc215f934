/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The virt machine, for bare-metal tests. Every hart calls hart_main(). */

#ifndef TESTS_SYSTEM_MACHINE_H
#define TESTS_SYSTEM_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#include "../user/csr.h"

#define UART ((volatile uint8_t *)0x10000000)
#define FINISHER (*(volatile uint32_t *)0x100000)
#define ARGUMENT (*(volatile uint32_t *)0x80700000)

enum { FAIL = 0x13333, PASS = 0x5555, RESET = 0x7777 };
enum { NO_TRAP = 99, ILLEGAL = 2 };
#define MCPM_BF16 (1UL << 32)

void hart_main(int hart);

static inline void print(const char *text)
{
    while (*text) {
        UART[0] = *text++;
    }
}

static inline __attribute__((noreturn)) void finish(uint32_t how)
{
    FINISHER = how;
    for (;;) {
    }
}

#define CHECK(condition)                                                       \
    do {                                                                       \
        if (!(condition)) {                                                    \
            print("failed: " #condition "\n");                                 \
            finish(FAIL);                                                      \
        }                                                                      \
    } while (0)

/* NOLINTBEGIN(bugprone-macro-parentheses): assembly cannot have them. */
/* Runs assembly with `operand` in %0, and gives its last trap's cause. */
#define CAUSE_OF(code, operand)                                                \
    ({                                                                         \
        WRITE_CSR(mscratch, NO_TRAP);                                          \
        __asm__ volatile(code : : "r"(operand) : "t0", "t1", "memory");        \
        READ_CSR(mscratch);                                                    \
    })
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
