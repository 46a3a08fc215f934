/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Times instruction words in a loop. Each line of input is, in hexadecimal,
 *
 *     VTYPE SHORT HALF BYTES TWIST WORD WORD WORD WORD
 *
 * where vl is VLMAX - SHORT, and the registers hold values of BYTES: floats of
 * the format whose 0.5 is HALF, or integers if that is 0. TWIST is a rounding
 * mode or one of those below. Each output is the best nanoseconds per
 * instruction, or "illegal".
 */

#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { UNROLL = 16, COLD_LENGTH = 64, WORDS = 4, REGISTER_BYTES = 32 * 128 };
/* Quiet NaNs, zeros, values that saturate, and code that runs once. */
enum { ALL_ONES = 8, ZEROS, HUGE_VALUES, COLD };

typedef struct {
    uint64_t vtype;
    uint64_t vl_short;
    uint64_t half;
    uint64_t bytes;
    uint64_t twist;
    uint64_t words[WORDS];
} Case;

static sigjmp_buf on_illegal;
static uint8_t registers[REGISTER_BYTES];
static _Alignas(4096) uint8_t memory[1 << 16];

static void illegal(int number)
{
    siglongjmp(on_illegal, number);
}

/* Floats lie between 0.5 and 1; integers serve as indices and divisors too. */
static void fill(const Case *c, size_t vlenb)
{
    srand48(1);
    for (size_t at = 0; at < sizeof(registers); at += c->bytes) {
        uint64_t fraction = (uint64_t)mrand48() * 0x9e3779b97f4a7c15;
        uint64_t value = c->half ? c->half | fraction % (c->half & -c->half)
                                 : (fraction >> 61 | 1) * c->bytes;

        if (c->twist == HUGE_VALUES) {
            value &= ~(1UL << (8 * c->bytes - 4));
        }
        value = c->twist == ALL_ONES      ? UINT64_MAX
                : c->twist == ZEROS       ? 0
                : c->twist == HUGE_VALUES ? value | 3UL << (8 * c->bytes - 3)
                                          : value;
        memcpy(registers + at, &value, c->bytes);
    }
    for (size_t at = 0; at < vlenb; at++) {
        registers[at] = mrand48();
    }
}

static __attribute__((noinline)) double seconds(const Case *c, void *code,
                                                long rounds)
{
    uint64_t scalar =
        c->bytes < 8 ? c->half | UINT64_MAX << 8 * c->bytes : c->half;
    struct timespec start;
    struct timespec end;

    clock_gettime(CLOCK_MONOTONIC, &start);
    __asm__ volatile(
        "csrr t0, vlenb\n"
        "slli t0, t0, 3\n"
        "mv t1, %[registers]\n"
        ".irp reg, v0, v8, v16, v24\n"
        "vl8re8.v \\reg, (t1)\n"
        "add t1, t1, t0\n"
        ".endr\n"
        "vsetvl t1, zero, %[vtype]\n"
        "sub t1, t1, %[vl_short]\n"
        "mv t0, %[rounds]\n"
        "fmv.d.x fa0, %[scalar]\n"
        "li a0, 3\n"
        "mv a1, %[memory]\n"
        "li a2, 64\n"
        "mv a4, %[vtype]\n"
        "fsrm %[mode]\n"
        "jalr %[code]\n"
        "fsrmi 0\n"
        :
        : [registers] "r"(registers), [vtype] "r"(c->vtype),
          [vl_short] "r"(c->vl_short), [rounds] "r"(rounds),
          [scalar] "r"(scalar), [memory] "r"(memory), [code] "r"(code),
          [mode] "r"(c->twist < ALL_ONES ? c->twist : 0)
        : "ra", "t0", "t1", "a0", "a1", "a2", "a3", "a4", "fa0", "fa3", "vl",
          "vtype", "memory");
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) +
           (double)(end.tv_nsec - start.tv_nsec) * 1e-9;
}

static void write_loop(const Case *c, uint32_t *code, int length)
{
    uint32_t *next = code;
    int32_t back = -4 * (length + 1);

    /* vsetvli t1, zero for VLMAX, or vsetvli zero, t1 */
    *next++ = c->vtype << 20 | (c->vl_short ? 0x37057 : 0x07357);
    for (int i = 0; i < length; i++) {
        *next++ = c->words[i % WORDS];
    }
    *next++ = 0xfff28293; /* addi t0, t0, -1 */
    /* bnez t0, the first word */
    *next++ = 0x800290e3 | (back >> 5 & 63) << 25 | (back >> 1 & 15) << 8;
    *next++ = 0x00008067; /* ret */
    __builtin___clear_cache((char *)code, (char *)next);
}

static double nanoseconds(const Case *c, uint32_t *code)
{
    int length = c->twist == COLD ? COLD_LENGTH : UNROLL;
    double best = 1;
    long rounds = 1;

    write_loop(c, code, length);
    if (c->twist != COLD) {
        seconds(c, code, 2);
        while (seconds(c, code, rounds) < 1e-4) {
            rounds *= 2;
        }
    }
    for (int i = 0; i < 4; i++) {
        double time;

        if (c->twist == COLD) {
            write_loop(c, code, length);
        }
        time = seconds(c, code, rounds);
        best = time < best ? time : best;
    }
    return best * 1e9 / (double)(rounds * length);
}

int main(void)
{
    uint32_t *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char line[256];
    size_t vlenb;

    __asm__("csrr %0, vlenb" : "=r"(vlenb));
    signal(SIGILL, illegal);
    while (fgets(line, sizeof(line), stdin)) {
        uint64_t fields[sizeof(Case) / sizeof(uint64_t)];
        char *rest = line;
        Case c;

        for (size_t i = 0; i < sizeof(fields) / sizeof(*fields); i++) {
            fields[i] = strtoull(rest, &rest, 16);
        }
        memcpy(&c, fields, sizeof(c));
        fill(&c, vlenb);
        if (sigsetjmp(on_illegal, 1)) {
            __asm__ volatile("fsrmi 0");
            puts("illegal");
        } else {
            printf("%g\n", nanoseconds(&c, code));
        }
    }
    return 0;
}
