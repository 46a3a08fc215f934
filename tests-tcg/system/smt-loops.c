/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hot loops under interrupts, devices, page tables and stores to their code. */

#include "machine.h"

enum { PAGE = 4096, TURNS = 3000 };
enum { ECALL_FROM_S = 9, STORE_PAGE_FAULT = 15 };

#define MTIME (*(volatile uint64_t *)0x200bff8)
#define MTIMECMP (*(volatile uint64_t *)0x2004000)

/* The only way out of the loop is the timer's interrupt. */
static void check_interrupts(void)
{
    enum { TIMER = 1 << 7 };

    for (int i = 0; i < 40; i++) {
        long ones = 0;
        long threes = 0;

        MTIMECMP = MTIME + 50000;
        __asm__ volatile("lla t0, 2f; csrrw t0, mtvec, t0\n"
                         "csrw mie, %2; csrsi mstatus, 8\n"
                         "1: addi %0, %0, 1; addi %1, %1, 3; j 1b\n"
                         ".balign 4\n"
                         "2: csrw mie, zero; csrw mtvec, t0"
                         : "+&r"(ones), "+&r"(threes)
                         : "r"(TIMER)
                         : "t0");
        CHECK(3 * ones == threes);
    }
}

/* A loop that has been compiled over RAM meets a device. */
static __attribute__((noinline)) uint64_t count_through(volatile uint64_t *word)
{
    *word = 0;
    for (int i = 0; i < TURNS; i++) {
        *word += 2;
    }
    return *word;
}

static void check_device(void)
{
    static uint64_t ram;

    CHECK(count_through(&ram) == 2UL * TURNS);
    CHECK(count_through(&MTIMECMP) == 2UL * TURNS);
}

static uint64_t tables[3][PAGE / 8] __attribute__((aligned(PAGE)));
static uint32_t frames[6][PAGE / 4] __attribute__((aligned(PAGE)));

static uint64_t entry_for(void *frame, uint64_t bits)
{
    return (uintptr_t)frame >> 2 | bits;
}

static void map(int page, int frame)
{
    enum { ANYTHING = 0xcf };

    tables[2][page] = frame < 0 ? 0 : entry_for(frames[frame], ANYTHING);
    __asm__ volatile("sfence.vma" : : : "memory");
}

/* Runs the code at `pc` in supervisor mode, until it traps. */
static long supervise(long pc, long count, long address, long cause)
{
    register long a0 __asm__("a0") = 0;
    register long a1 __asm__("a1") = count;
    register long a2 __asm__("a2") = address;

    __asm__ volatile("vsetivli zero, 16, e8, m1, ta, ma; fence.i\n"
                     "lla t0, 1f; csrrw t0, mtvec, t0; csrw mepc, %3\n"
                     "li t1, 3 << 11; csrc mstatus, t1\n"
                     "li t1, 1 << 11; csrs mstatus, t1; mret\n"
                     ".balign 4\n"
                     "1: csrw mtvec, t0"
                     : "+r"(a0), "+r"(a1), "+r"(a2)
                     : "r"(pc)
                     : "t0", "t1", "memory");
    CHECK(READ_CSR(mcause) == cause);
    return a0;
}

/* The loop's head is the last word of frame 0, and its step begins frame 1
 * or 2. */
static void write_loop(void)
{
    static const uint32_t rest[] = {
        0x00050513, /* addi a0, a0, the step */
        0x02060407, /* vle8.v v8, (a2) */
        0x0280b457, /* vadd.vi v8, v8, 1 */
        0x02060427, /* vse8.v v8, (a2) */
        0x01060613, /* addi a2, a2, 16 */
        0xfe0594e3, /* bnez a1, the head */
        0x00000073, /* ecall */
    };

    frames[0][PAGE / 4 - 1] = 0xfff58593; /* addi a1, a1, -1 */
    for (int frame = 1; frame < 3; frame++) {
        for (unsigned i = 0; i < sizeof(rest) / 4; i++) {
            frames[frame][i] = rest[i] | (i == 0 ? frame << 20 : 0);
        }
    }
}

static void check_mappings(void)
{
    enum { DATA = 8 * PAGE, SV39 = 8 };
    const uint8_t *low = (uint8_t *)frames[5];
    const uint8_t *high = (uint8_t *)frames[3];

    write_loop();
    tables[0][0] = entry_for(tables[1], 1);
    tables[1][0] = entry_for(tables[2], 1);
    WRITE_CSR(satp, (uint64_t)SV39 << 60 | (uintptr_t)tables[0] / PAGE);
    map(8, 5);
    map(9, 3);

    /* The same head, at two addresses and before two different pages. */
    for (long i = 0; i < 8; i++) {
        int page = i < 4 ? 1 : 4;
        int step = 1 + (int)i / 2 % 2;

        map(page, 0);
        map(page + 1, step);
        CHECK(supervise((page + 1L) * PAGE - 4, 400, DATA + 9, ECALL_FROM_S) ==
              400L * step);
    }
    CHECK(low[8] == 0 && low[9] == 8 && low[PAGE - 1] == 8 && high[0] == 8);
    CHECK(high[400 * 16 + 8 - PAGE] == 8 && high[400 * 16 + 9 - PAGE] == 0);

    /* A store that faults after its seventh byte. */
    tables[2][9] &= ~4;
    map(4, 0);
    CHECK(supervise(5 * PAGE - 4, 400, DATA + 9, STORE_PAGE_FAULT) == 2L * 256);
    CHECK(READ_CSR(vstart) == 7 && READ_CSR(mtval) == DATA + PAGE);
    CHECK(READ_CSR(mepc) == 5 * PAGE + 12 && low[PAGE - 1] == 9 &&
          high[0] == 8);

    frames[2][0] += 3 << 20;
    CHECK(supervise(5 * PAGE - 4, 100, DATA, ECALL_FROM_S) == 500);
}

void hart_main(int hart)
{
    if (hart == 0) {
        check_interrupts();
        check_device();
        check_mappings();
        finish(PASS);
    }
}
