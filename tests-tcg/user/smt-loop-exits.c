/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What can stop a compiled loop in the middle: a fault, a signal, a new flag or
 * a NaN. Each must find the state that it would without the compiler.
 */

#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

#include "check.h"
#include "csr.h"

#define PAGE 4096L
enum { A0 = 10, A1, A2 };
enum { INEXACT = 1, UNDERFLOW = 2, OVERFLOW = 4, BY_ZERO = 8, INVALID = 16 };

static sigjmp_buf back;
static unsigned long seen[32];
static void *fault_address;

static void stop(int number, siginfo_t *info, void *context)
{
    memcpy(seen, ((ucontext_t *)context)->uc_mcontext.__gregs, sizeof(seen));
    fault_address = info->si_addr;
    siglongjmp(back, 1);
}

/* Each counts a1 up by 3 and a0 by 8 in a turn, and never ends by itself. */
void sum(void *a0, long a1);
void fill(void *a0, long a1);
void spin(void *a0, long a1);
extern char sum_load[];
extern char fill_store[];
__asm__(".text\n"
        "sum: li a2, 0\n"
        "1: addi a1, a1, 3\n"
        "sum_load: ld t0, (a0)\n"
        "add a2, a2, t0; addi a0, a0, 8; j 1b\n"
        "fill: vsetivli zero, 1, e64, m1, ta, ma\n"
        "1: addi a1, a1, 3; vmv.v.x v8, a1\n"
        "fill_store: vse64.v v8, (a0)\n"
        "addi a0, a0, 8; j 1b\n"
        "spin: fcvt.d.l fa0, a1\n"
        "1: addi a1, a1, 3; fsqrt.d fa0, fa0; addi a0, a0, 8; j 1b");

static void check_faults(long pages)
{
    long *words = mmap(NULL, (pages + 1) * PAGE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    long count = pages * PAGE / 8;

    mprotect(words + count, PAGE, PROT_NONE);
    if (!sigsetjmp(back, 1)) {
        fill(words, 0);
    }
    CHECK(seen[REG_PC] == (uintptr_t)fill_store &&
              fault_address == words + count &&
              seen[A0] == (uintptr_t)fault_address && seen[A1] == 3 * count + 3,
          "after %ld pages", pages);
    if (!sigsetjmp(back, 1)) {
        sum(words, 0);
    }
    CHECK(seen[REG_PC] == (uintptr_t)sum_load &&
              fault_address == words + count && seen[A1] == 3 * count + 3 &&
              seen[A2] == 3 * count * (count + 1) / 2,
          "after %ld pages", pages);
    munmap(words, (pages + 1) * PAGE);
}

/* It takes a few signals to get past the compilation. */
static void check_signals(void)
{
    for (volatile int i = 0; i < 40; i++) {
        if (!sigsetjmp(back, 1)) {
            setitimer(ITIMER_REAL,
                      &(struct itimerval){ .it_value.tv_usec = 3000 }, NULL);
            spin(NULL, 0);
        }
        /* It may even have come before the call. */
        CHECK(seen[REG_PC] - (uintptr_t)spin >= 32 ||
                  seen[A1] / 3 - seen[A0] / 8 <= 1,
              "%lu and %lu", seen[A0], seen[A1]);
    }
}

enum { COUNT = 4096, LATE = COUNT - 100 };
static float a[COUNT];
static float b[COUNT];
static float out[COUNT];

static __attribute__((noinline)) void divide_scalars(void)
{
    for (volatile float *to = out; to < out + COUNT; to++) {
        *to = a[to - out] / b[to - out];
    }
}

static __attribute__((noinline)) void divide_vectors(void)
{
    for (long i = 0; i < COUNT; i += 4) {
        __asm__ volatile("vsetivli zero, 4, e32, m1, ta, ma\n"
                         "vle32.v v8, (%0); vle32.v v9, (%1)\n"
                         "vfdiv.vv v8, v8, v9; vse32.v v8, (%2)"
                         :
                         : "r"(a + i), "r"(b + i), "r"(out + i)
                         : "memory");
    }
}

/* Nothing reads these quotients but the flags. */
static __attribute__((noinline)) void divide_for_nothing(void)
{
    for (long i = 0; i < COUNT; i++) {
        __asm__ volatile("fdiv.s ft0, %0, %1; fmv.w.x ft0, zero"
                         :
                         : "f"(a[i]), "f"(b[i])
                         : "ft0");
    }
}

static void check_flags(void (*divide)(void), unsigned before)
{
    static const struct {
        uint32_t a, b, quotient, flags;
    } cases[] = {
        { 0x40c00000, 0x40000000, 0x40400000, 0 },
        { 0x3f800000, 0x40400000, 0x3eaaaaab, INEXACT },
        { 0x00800001, 0x40800000, 0x00200000, UNDERFLOW | INEXACT },
        { 0x00800000, 0x40800000, 0x00200000, 0 },
        { 0x7f000000, 0x3e800000, 0x7f800000, OVERFLOW | INEXACT },
        { 0x3f800000, 0x80000000, 0xff800000, BY_ZERO },
        { 0x00000000, 0x00000000, 0x7fc00000, INVALID },
        { 0xffc01234, 0x3f800000, 0x7fc00000, 0 },
        { 0x7f801234, 0x3f800000, 0x7fc00000, INVALID },
    };

    for (size_t i = 0; i < COUNT; i++) {
        a[i] = 6;
        b[i] = 2;
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t quotient;
        unsigned flags;

        memcpy(&a[LATE], &cases[i].a, 4);
        memcpy(&b[LATE], &cases[i].b, 4);
        __asm__ volatile("fsflags %0" : : "r"(before) : "memory");
        divide();
        flags = READ_CSR(fflags);
        memcpy(&quotient, &out[LATE], 4);
        CHECK(
            flags == (before | cases[i].flags) &&
                (divide == divide_for_nothing || quotient == cases[i].quotient),
            "case %zu gave %#x and flags %#x", i, quotient, flags);
    }
}

static void check_all_flags(void)
{
    static const unsigned before[] = { 0, INEXACT, 31 };

    for (size_t i = 0; i < COUNT_OF(before); i++) {
        check_flags(divide_scalars, before[i]);
        check_flags(divide_vectors, before[i]);
        check_flags(divide_for_nothing, before[i]);
    }
}

int main(void)
{
    struct sigaction action = { .sa_sigaction = stop, .sa_flags = SA_SIGINFO };
    sigset_t set;

    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
    for (long pages = 1; pages < 3000; pages *= 3) {
        check_faults(pages);
    }
    check_signals();

    /* The host's SIGFPE is the emulator's business, whatever the guest does. */
    check_all_flags();
    signal(SIGFPE, (void (*)(int))abort);
    check_all_flags();
    signal(SIGFPE, SIG_IGN);
    check_all_flags();
    sigfillset(&set);
    sigprocmask(SIG_BLOCK, &set, NULL);
    check_all_flags();
    return 0;
}
