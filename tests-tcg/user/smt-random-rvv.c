/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs seeded random sequences of standard vector instructions, and prints a
 * digest of all the state and the traps after each. Two emulators agree if
 * their outputs do.
 *
 * Usage: smt-random-rvv FIRST_SEED COUNT [verbose]
 */

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "hart.h"
#include "rvv-program.h"

typedef struct {
    uint64_t x[8]; /* a0 to a7 */
    uint64_t f[4]; /* fa0 to fa3 */
} Scalars;

static uint8_t *arena;
static uint32_t *code_end;
static volatile uint64_t fault[2];
static bool verbose;

static uint64_t digest(uint64_t hash, const char *name,
                       const volatile void *data, size_t size)
{
    for (size_t i = 0; i < size / 8; i++) {
        uint64_t word = ((const volatile uint64_t *)data)[i];

        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
        if (verbose) {
            printf("%s+%zu %016lx\n", name, i * 8, word);
        }
    }
    return hash;
}

static void end_sequence(int number, siginfo_t *info, void *context)
{
    unsigned long *pc = &((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC];

    fault[0] = number | ((uintptr_t)code_end - *pc) << 8;
    fault[1] = (uintptr_t)info->si_addr;
    *pc = (uintptr_t)code_end;
}

/* run_code() calls this, which calls `sequence` with the scalars in place. */
static volatile Scalars scalars __attribute__((used));
static void *volatile sequence __attribute__((used));
extern char with_scalars[];
/* clang-format off */
#define FOR_ALL_SCALARS(integer, floating)                                     \
    "lla t0, scalars\n"                                                        \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n" integer " a\\n, 8 * \\n(t0)\n.endr\n"   \
    ".irp n, 0, 1, 2, 3\n" floating " fa\\n, 64 + 8 * \\n(t0)\n.endr\n"
#define FOR_ALL_SAVED(access)                                                  \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n" access " a\\n, 8 * \\n(sp)\n.endr\n"    \
    access " ra, 64(sp)\n"
__asm__(".text\nwith_scalars:\n"
        "addi sp, sp, -80\n"
        FOR_ALL_SAVED("sd")
        FOR_ALL_SCALARS("ld", "fld")
        "ld t0, sequence\n"
        "jalr t0\n"
        FOR_ALL_SCALARS("sd", "fsd")
        FOR_ALL_SAVED("ld")
        "addi sp, sp, 80\n"
        "ret\n");
/* clang-format on */

static void set_up(Random *random)
{
    struct sigaction action = { .sa_sigaction = end_sequence,
                                .sa_flags = SA_SIGINFO };
    /* A fixed address, as the digest holds addresses; and room for strides. */
    uint8_t *reserved = mmap((void *)0x1000000000, 64 << 20, PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);

    CHECK(reserved != MAP_FAILED, "no memory");
    arena = reserved + (32 << 20);
    mprotect(arena, ARENA_PAGES * PAGE, PROT_READ | PROT_WRITE);
    for (size_t i = 0; i < ARENA_PAGES * PAGE; i++) {
        arena[i] = random_below(random, 256);
    }
    /* These two make accesses fault part of the way. */
    mprotect(arena + 2 * PAGE, PAGE, PROT_NONE);
    mprotect(arena + 4 * PAGE, PAGE, PROT_READ);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}

static uint64_t run_once(Random *random, const Program *program, long *legal)
{
    static uint8_t registers[32 * MAX_VLENB] __attribute__((aligned(8)));
    Csrs csrs;
    uint64_t hash;

    random_state(random, program, (uintptr_t)arena, registers,
                 (uint64_t *)scalars.x, (uint64_t *)scalars.f, &csrs);
    fault[0] = fault[1] = 0;
    hash = run_code(with_scalars, registers, &csrs);
    *legal += (long)(program->length - hash);

    hash = digest(hash, "v", registers, 32 * READ_CSR(vlenb));
    hash = digest(hash, "csrs", &csrs, sizeof(csrs));
    hash = digest(hash, "scalars", &scalars, sizeof(scalars));
    hash = digest(hash, "fault", fault, sizeof(fault));
    for (size_t page = 0; program->stores && page < ARENA_PAGES; page++) {
        if (page != 2) {
            hash = digest(hash, "memory", arena + page * PAGE, PAGE);
        }
    }
    return hash;
}

int main(int argc, char **argv)
{
    Random random = { 5 };
    long first;
    long count;
    long legal = 0;
    long total = 0;

    CHECK(argc >= 3, "name the first seed and a count");
    first = strtol(argv[1], NULL, 0);
    count = strtol(argv[2], NULL, 0);
    verbose = argc > 3;
    find_opcodes();
    set_up(&random);

    for (long seed = first; seed < first + count; seed++) {
        Program program;

        random.state = seed * 0x9e3779b97f4a7c15;
        random_program(&random, &program);
        sequence = assemble(program.words, program.length);
        code_end = (uint32_t *)sequence + program.length;
        printf("%ld:", seed);
        for (size_t i = 0; i < program.length; i++) {
            printf(" %08x", program.words[i]);
        }
        /* Later runs meet the blocks that the first one chained. */
        for (int run = 0; run < 3; run++) {
            printf(" =%016lx", run_once(&random, &program, &legal));
            total += (long)program.length;
        }
        putchar('\n');
    }
    CHECK(count < 100 || legal > total / 2, "only %ld of %ld ran", legal,
          total);
    return 0;
}
