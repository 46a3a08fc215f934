/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "hart.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { RET = 0x00008067 };

static uint32_t *buffer;
static volatile bool illegal[MAX_WORDS];
static volatile int illegal_count;

static void skip_illegal(int number, siginfo_t *info, void *context)
{
    unsigned long *pc = &((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC];
    size_t index = (*pc - (uintptr_t)buffer) / 4;

    if (index >= MAX_WORDS || (uintptr_t)info->si_addr != *pc) {
        abort();
    }
    illegal[index] = true;
    illegal_count++;
    *pc += 4;
}

void *assemble(const uint32_t *words, size_t count)
{
    if (!buffer) {
        struct sigaction action = { .sa_sigaction = skip_illegal,
                                    .sa_flags = SA_SIGINFO };

        buffer = mmap(NULL, (MAX_WORDS + 1) * sizeof(*buffer),
                      PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        CHECK(buffer != MAP_FAILED, "no memory for code");
        sigaction(SIGILL, &action, NULL);
    }
    for (size_t i = 0; i < count; i++) {
        buffer[i] = words[i];
        illegal[i] = false;
    }
    buffer[count] = RET;
    __builtin___clear_cache((char *)buffer, (char *)(buffer + count + 1));
    return buffer;
}

bool was_illegal(size_t index)
{
    return illegal[index];
}

#define FOR_ALL_REGISTERS(access)                                              \
    "beqz %[registers], 1f\n"                                                  \
    "csrr t0, vlenb\n"                                                         \
    "slli t0, t0, 3\n"                                                         \
    "mv t1, %[registers]\n"                                                    \
    ".irp reg, v0, v8, v16, v24\n" access " \\reg, (t1)\n"                     \
    "add t1, t1, t0\n"                                                         \
    ".endr\n"                                                                  \
    "1:\n"

int run_code(void *code, uint8_t *registers, Csrs *csrs)
{
    illegal_count = 0;
    /* clang-format off */
    __asm__ volatile(
        FOR_ALL_REGISTERS("vl8re8.v")
        "vsetvl zero, %[vl], %[vtype]\n"
        "csrw vcsr, %[vcsr]\n"
        "csrw fcsr, %[fcsr]\n"
        "csrw vstart, %[vstart]\n"
        "jalr %[code]\n"
        "csrrw %[vstart], vstart, zero\n"
        "csrrw %[fcsr], fcsr, zero\n"
        "csrr %[vcsr], vcsr\n"
        "csrr %[vtype], vtype\n"
        "csrr %[vl], vl\n"
        FOR_ALL_REGISTERS("vs8r.v")
        : [vtype] "+&r"(csrs->vtype), [vl] "+&r"(csrs->vl),
          [vstart] "+&r"(csrs->vstart), [vcsr] "+&r"(csrs->vcsr),
          [fcsr] "+&r"(csrs->fcsr)
        : [code] "r"(code), [registers] "r"(registers)
        : "ra", "t0", "t1", "memory");
    /* clang-format on */
    return illegal_count;
}

/* run_code() calls this, which calls `sequence` with the scalars in place. */
static volatile Scalars in_place __attribute__((used));
static void *volatile sequence __attribute__((used));
extern char with_scalars[];
/* clang-format off */
#define FOR_ALL_SCALARS(integer, floating)                                     \
    "lla t0, in_place\n"                                                        \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n" integer " a\\n, 8 * \\n(t0)\n.endr\n"   \
    ".irp n, 0, 1, 2, 3\n" floating " fa\\n, 64 + 8 * \\n(t0)\n.endr\n" \
    integer " t2, 96(t0)\n"
#define FOR_ALL_SAVED(access)                                                  \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n" access " a\\n, 8 * \\n(sp)\n.endr\n"    \
    access " ra, 64(sp)\n" access " t2, 72(sp)\n"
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

int run_with_scalars(void *code, uint8_t *registers, Scalars *scalars,
                     Csrs *csrs)
{
    int illegals;

    sequence = code;
    in_place = *scalars;
    illegals = run_code(with_scalars, registers, csrs);
    *scalars = in_place;
    return illegals;
}
