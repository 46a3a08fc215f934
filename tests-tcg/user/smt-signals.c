/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Vector state in signal frames, in the layout of Linux's asm/ptrace.h. */

#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "hart.h"

enum { EBREAK = 0x00100073, V_MAGIC = 0x53465457, AT_FRAME_SIZE = 51 };

typedef struct {
    uint32_t magic;
    uint32_t size;
    uint64_t vstart;
    uint64_t vl;
    uint64_t vtype;
    uint64_t vcsr;
    uint64_t vlenb;
    uint8_t *data;
} Record;

static const Csrs start = {
    .vtype = E16 | M2, .vl = 5, .vstart = 3, .vcsr = 5
};
static size_t size; /* Of all the registers. */
static void *trap;
static void (*volatile action)(Record *record);
static volatile int depth;
static char *volatile frame;

static void on_trap(int number, siginfo_t *info, void *opaque)
{
    ucontext_t *context = opaque;

    frame = (char *)info;
    context->uc_mcontext.__gregs[REG_PC] += 4;
    action((Record *)((char *)&context->uc_mcontext + 256 + 520));
}

static void fill(uint8_t *registers, int seed)
{
    for (size_t i = 0; i < size; i++) {
        registers[i] = i * 7 + i / 251 + seed;
    }
}

static bool holds(const uint8_t *registers, int seed)
{
    uint8_t expected[32 * MAX_VLENB];

    fill(expected, seed);
    return memcmp(registers, expected, size) == 0;
}

/* Traps from `start`, and expects to go on with `seed` and `end`. */
static void trap_with(void (*what)(Record *), int seed, Csrs end)
{
    uint8_t registers[32 * MAX_VLENB];
    Csrs csrs = start;

    action = what;
    fill(registers, depth);
    run_code(trap, registers, &csrs);
    CHECK(holds(registers, seed), "the registers, at depth %d", depth);
    CHECK(memcmp(&csrs, &end, sizeof(end)) == 0,
          "vtype %#lx, vl %lu, vstart %lu", csrs.vtype, csrs.vl, csrs.vstart);
}

static void no_state(Record *record)
{
    CHECK(record->magic == 0 && record->size == 0, "%#x", record->magic);
}

static void read_and_nest(Record *r)
{
    const uint32_t *end = (uint32_t *)((char *)r + r->size);

    CHECK(r->magic == V_MAGIC && r->size == sizeof(*r) + size, "%u", r->size);
    CHECK(end[0] == 0 && end[1] == 0, "no end marker");
    CHECK(r->vstart == start.vstart && r->vl == start.vl &&
              r->vtype == start.vtype && r->vcsr == start.vcsr &&
              r->vlenb == size / 32,
          "vtype %#lx, vl %lu, vstart %lu", r->vtype, r->vl, r->vstart);
    CHECK(r->data == (uint8_t *)(r + 1) && holds(r->data, depth), "the data");
    /* Nothing promises a handler that vstart is zero. */
    __asm__ volatile("csrw vstart, zero");
    if (depth++ < 3) {
        trap_with(read_and_nest, depth, start);
    }
    depth--;
}

static void change(Record *r)
{
    fill(r->data, 99);
    r->vtype = E32 | M1;
    r->vl = 2;
    r->vstart = 0;
    r->vcsr = 2;
}

/* The state is restored through vsetvl, so it cannot become impossible. */
static void exaggerate(Record *r)
{
    r->vl = -1;
    r->vstart = 0;
}

static void bad_vtype(Record *r)
{
    r->vtype = 0x12345;
    r->vstart = 0;
}

static void bad_magic(Record *r)
{
    r->magic++;
}

static void bad_size(Record *r)
{
    r->size = 0x7ffffff0;
}

static void bad_data(Record *r)
{
    r->data = NULL;
}

static void bad_end(Record *r)
{
    ((uint32_t *)((char *)r + r->size))[1] = 8;
}

static void expect_death(void (*corrupt)(Record *))
{
    int status;

    if (fork() == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
        close(STDERR_FILENO);
        trap_with(corrupt, 0, start);
        _exit(0);
    }
    wait(&status);
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV, "%#x", status);
}

static void check_alternate_stack(void)
{
    static char stack[65536] __attribute__((aligned(16)));
    char *top = stack + sizeof(stack);

    sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
    trap_with(read_and_nest, 0, start);
    trap_with(exaggerate, 0,
              (Csrs){ .vtype = start.vtype, .vl = size / 32, .vcsr = 5 });
    CHECK(top - frame == (long)getauxval(AT_FRAME_SIZE), "%ld, %lu",
          top - frame, getauxval(AT_FRAME_SIZE));
}

int main(void)
{
    struct sigaction handler = { .sa_sigaction = on_trap,
                                 .sa_flags =
                                     SA_SIGINFO | SA_NODEFER | SA_ONSTACK };

    sigaction(SIGTRAP, &handler, NULL);
    trap = assemble(&(uint32_t){ EBREAK }, 1);
    action = no_state;
    ((void (*)(void))trap)();

    size = 32 * READ_CSR(vlenb);
    trap_with(read_and_nest, 0, start);
    trap_with(change, 99, (Csrs){ .vtype = E32 | M1, .vl = 2, .vcsr = 2 });
    trap_with(bad_vtype, 0, (Csrs){ .vtype = VILL, .vcsr = 5 });
    check_alternate_stack();
    expect_death(bad_magic);
    expect_death(bad_size);
    expect_death(bad_data);
    expect_death(bad_end);
    return 0;
}
