/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs seeded random programs, and prints a digest of all the state and the
 * traps after each. Two emulators agree if their outputs do.
 *
 * Usage: smt-random-rvv FIRST_SEED COUNT [stock] [loops] [verbose]
 *   stock  keeps to what stock QEMU has and gets right
 *   loops  makes each a loop, and drops the instructions that are illegal
 */

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "hart.h"
#include "rvv-program.h"

/* These pages of the arena make accesses fault part of the way. */
enum { CLOSED = 2, READ_ONLY = 4, BEYOND_FILE = ARENA_PAGES - 1 };

static uint8_t *arena;
static int file;
static uint32_t *code_end;
static bool for_stock;
static bool loops;
static bool verbose;

static volatile bool resumes;
static volatile uint64_t faults;
static volatile long resumed;

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

static uint64_t digest(uint64_t hash, const char *name, const void *data,
                       size_t size)
{
    for (size_t i = 0; i < size / 8; i++) {
        uint64_t word = ((const uint64_t *)data)[i];

        hash = mix(hash, word);
        if (verbose) {
            printf("%s+%zu %016lx\n", name, i * 8, word);
        }
    }
    return hash;
}

static void open_page(size_t page)
{
    if (page == BEYOND_FILE) {
        CHECK(ftruncate(file, PAGE) == 0, "%m");
    } else {
        mprotect(arena + page * PAGE, PAGE, PROT_READ | PROT_WRITE);
    }
}

static void close_pages(void)
{
    mprotect(arena + CLOSED * PAGE, PAGE, PROT_NONE);
    mprotect(arena + READ_ONLY * PAGE, PAGE, PROT_READ);
    CHECK(ftruncate(file, for_stock ? PAGE : 0) == 0, "%m");
}

/* Either mends the page and resumes the instruction, or ends the program. */
static void on_fault(int number, siginfo_t *info, void *context)
{
    unsigned long *pc = &((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC];
    size_t page = ((uint8_t *)info->si_addr - arena) / PAGE;
    uint64_t fault[] = { number, info->si_code, (uintptr_t)code_end - *pc,
                         (uintptr_t)info->si_addr };

    faults = digest(faults, "fault", fault, sizeof(fault));
    if (resumes && page < ARENA_PAGES &&
        (number != SIGBUS || info->si_code != BUS_ADRALN)) {
        open_page(page);
        resumed++;
    } else {
        *pc = (uintptr_t)code_end;
    }
}

static void set_up(Random *random)
{
    struct sigaction action = { .sa_sigaction = on_fault,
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
    file = memfd_create("last page", 0);
    CHECK(mmap(arena + BEYOND_FILE * PAGE, PAGE, PROT_READ | PROT_WRITE,
               MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED,
          "%m");
    close_pages();
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}

static uint64_t run_once(Random *random, const Program *program, void *code,
                         long *legal)
{
    static uint8_t registers[32 * MAX_VLENB] __attribute__((aligned(8)));
    long resumed_before = resumed;
    Scalars scalars;
    Csrs csrs;
    uint64_t hash;

    random_state(random, program, (uintptr_t)arena, registers, &scalars, &csrs);
    resumes = random_below(random, 2);
    faults = 0;
    hash = run_with_scalars(code, registers, &scalars, &csrs);
    for (size_t i = 0; i < program->length; i++) {
        *legal += !was_illegal(i);
    }

    hash = digest(mix(hash, faults), "v", registers, 32 * READ_CSR(vlenb));
    hash = digest(hash, "csrs", &csrs, sizeof(csrs));
    hash = digest(hash, "scalars", &scalars, sizeof(scalars));
    if (program->stores) {
        open_page(CLOSED);
        open_page(BEYOND_FILE);
        hash = digest(hash, "memory", arena, ARENA_PAGES * PAGE);
    }
    if (program->stores || resumed != resumed_before) {
        close_pages();
    }
    return hash;
}

/* A loop with a trap in it is never compiled. */
static void drop_illegal(Program *program)
{
    enum { NOP = 0x13 };
    bool has_changed = false;

    for (size_t i = 0; i < program->length; i++) {
        if (was_illegal(i)) {
            program->words[i] = NOP;
            has_changed = true;
        }
    }
    if (has_changed) {
        assemble(program->words, program->length);
    }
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
    for (int i = 3; i < argc; i++) {
        for_stock |= strcmp(argv[i], "stock") == 0;
        loops |= strcmp(argv[i], "loops") == 0;
        verbose |= strcmp(argv[i], "verbose") == 0;
    }
    find_opcodes();
    set_up(&random);

    for (long seed = first; seed < first + count; seed++) {
        Program program;
        void *code;

        random.state = seed * 0x9e3779b97f4a7c15;
        random_program(&random, &program, for_stock, loops);
        code = assemble(program.words, program.length);
        code_end = (uint32_t *)code + program.length;
        printf("%ld:", seed);
        for (size_t i = 0; i < program.length; i++) {
            printf(" %08x", program.words[i]);
        }
        /* Later runs meet the blocks that the first one chained. */
        for (int run = 0; run < (loops ? 4 : 3); run++) {
            printf(" =%016lx", run_once(&random, &program, code, &legal));
            total += (long)program.length;
            if (loops) {
                drop_illegal(&program);
            }
        }
        putchar('\n');
    }
    CHECK(count < 200 || (legal > total / 2 && resumed > count / 50),
          "only %ld of %ld ran, and %ld resumed", legal, total, resumed);
    return 0;
}
