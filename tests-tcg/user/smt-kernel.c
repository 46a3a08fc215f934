/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a board's kernel gives a program. Debian's kernel passes it too.
 *
 * Usage: smt-kernel L1_KIB L2_KIB denied|counters
 */

#include <link.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>

#include "board.h"

#define GIB (1UL << 30)
enum { V_SET_CONTROL = 69, V_GET_CONTROL = 70 };
enum { V_OFF = 1, V_ON = 2, V_NEXT_SHIFT = 2, V_INHERIT = 16 };

#define SIGNAL_OF(code)                                                        \
    (STATUS_OF(signal(SIGILL, _exit);                                          \
               __asm__ volatile("" code : : "r"(block) : "t0", "memory")) >>   \
     8)

static char block[64] __attribute__((aligned(64)));

static void check_first_use(void)
{
    uint64_t any;

    CHECK(READ_CSR(vtype) == 0 && READ_CSR(vl) == 0, "vtype is %#lx",
          READ_CSR(vtype));
    __asm__ volatile("vsetvli t0, zero, e64, m8, ta, ma\n"
                     ".irp reg, v8, v16, v24\nvor.vv v0, v0, \\reg\n.endr\n"
                     "vredor.vs v0, v0, v0\nvmv.x.s %0, v0"
                     : "=r"(any)
                     :
                     : "t0");
    CHECK(any == 0, "the registers hold %#lx", any);
}

static void *reserve(void *hint, size_t size)
{
    return mmap(hint, size, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/* NOLINTBEGIN(performance-no-int-to-ptr): addresses are the subject. */
static void check_addresses(void)
{
    void *places[] = { &places,
                       block,
                       malloc(1),
                       reserve((void *)(512 * GIB), 1),
                       reserve(NULL, 128 * GIB),
                       (void *)getauxval(AT_SYSINFO_EHDR) };

    for (size_t i = 0; i < COUNT_OF(places); i++) {
        CHECK((uintptr_t)places[i] < 256 * GIB, "place %zu is %p", i,
              places[i]);
    }
    munmap(places[4], 128 * GIB);
    free(places[2]);
    CHECK(reserve(NULL, 256 * GIB) == MAP_FAILED && errno == ENOMEM, "256 GiB");
}

static void *in_vdso(const char *name)
{
    const char *base = (char *)getauxval(AT_SYSINFO_EHDR);
    const ElfW(Ehdr) *header = (void *)base;
    const ElfW(Shdr) *sections = (void *)(base + header->e_shoff);

    for (const ElfW(Shdr) *s = sections; s < sections + header->e_shnum; s++) {
        const ElfW(Sym) *symbols = (void *)(base + s->sh_offset);

        for (size_t i = 0;
             s->sh_type == SHT_DYNSYM && i < s->sh_size / s->sh_entsize; i++) {
            if (strcmp(base + sections[s->sh_link].sh_offset +
                           symbols[i].st_name,
                       name) == 0) {
                /* QEMU relocates its vDSO in place. */
                return (char *)base + symbols[i].st_value % (uintptr_t)base;
            }
        }
    }
    CHECK(false, "the vDSO lacks %s", name);
}
/* NOLINTEND(performance-no-int-to-ptr) */

#define KEEPS_VECTORS(call)                                                    \
    ({                                                                         \
        __asm__ volatile("vsetivli zero, 3, e32, m1, tu, mu");                 \
        CHECK((call) == 0, "%m");                                              \
        READ_CSR(vtype) == E32 &&READ_CSR(vl) == 3;                            \
    })

static void check_vdso(void)
{
    long (*hwprobe)(void *, size_t, size_t, void *, int) =
        in_vdso("__vdso_riscv_hwprobe");
    uint64_t pair[2] = { 0 };
    struct timespec now;
    struct timeval day;

    /* The first call of each may take a page fault or fill a cache. */
    hwprobe(pair, 1, 0, NULL, 0);
    CHECK(KEEPS_VECTORS(clock_gettime(CLOCK_MONOTONIC, &now)), "clock_gettime");
    CHECK(KEEPS_VECTORS(clock_getres(CLOCK_REALTIME, &now)), "clock_getres");
    CHECK(KEEPS_VECTORS(gettimeofday(&day, NULL)), "gettimeofday");
    CHECK(KEEPS_VECTORS(hwprobe(pair, 1, 0, NULL, 0)) && pair[1] == 0x710,
          "riscv_hwprobe");
    CHECK(!KEEPS_VECTORS(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now)),
          "a CPU clock");
    CHECK(!KEEPS_VECTORS(syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now)),
          "an ecall");
}

static int64_t ticks_of_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 24000000 + now.tv_nsec * 24 / 1000;
}

/* The clock's readings enclose the timer's, so no delay can fail this. */
static void check_timer(void)
{
    int64_t clock[4];
    int64_t ticks;

    clock[0] = ticks_of_clock();
    ticks = -(int64_t)READ_CSR(time);
    clock[1] = ticks_of_clock();
    usleep(20000);
    clock[2] = ticks_of_clock();
    ticks += (int64_t)READ_CSR(time);
    clock[3] = ticks_of_clock();
    CHECK(ticks * 100 > (clock[2] - clock[1]) * 99 &&
              ticks * 99 < (clock[3] - clock[0]) * 100,
          "%ld ticks for %ld", ticks, clock[2] - clock[1]);
}

static int next_program(const char *self, int control, const char *role)
{
    return STATUS_OF(CHECK(prctl(V_SET_CONTROL, control) == 0, "%m");
                     execl(self, self, role, NULL); _exit(1));
}

static void check_vector_control(const char *self)
{
    CHECK(prctl(V_GET_CONTROL) == V_ON, "it is %d", prctl(V_GET_CONTROL));
    CHECK(ERROR_OF(prctl(V_SET_CONTROL, V_OFF)) == EPERM, "switching off");
    CHECK(ERROR_OF(prctl(V_SET_CONTROL, 3)) == EINVAL &&
              ERROR_OF(prctl(V_SET_CONTROL, 3 << V_NEXT_SHIFT)) == EINVAL &&
              ERROR_OF(prctl(V_SET_CONTROL, 32)) == EINVAL,
          "bad values");
    CHECK(next_program(self, V_OFF << V_NEXT_SHIFT, "1") == 0, "off once");
    CHECK(next_program(self, V_OFF << V_NEXT_SHIFT | V_INHERIT, "21") == 0,
          "off for good");
}

static int run_with_vectors_off(int control)
{
    CHECK(prctl(V_GET_CONTROL) == control, "it is %d", prctl(V_GET_CONTROL));
    CHECK(!(getauxval(AT_HWCAP) >> ('V' - 'A') & 1), "AT_HWCAP");
    CHECK(SIGNAL_OF("vsetivli zero, 1, e8, m1, ta, ma") == SIGILL &&
              SIGNAL_OF("csrr t0, vlenb") == SIGILL,
          "it ran");
    CHECK(prctl(V_SET_CONTROL, V_ON) == 0, "%m");
    check_first_use();
    return 0;
}

int main(int argc, char **argv)
{
    int counters;

    if (argc == 2) {
        return run_with_vectors_off((int)strtol(argv[1], NULL, 10));
    }
    CHECK(argc == 4, "name the caches and the counters");
    check_first_use();
    CHECK(STATUS_OF(check_first_use()) == 0, "a child");
    check_addresses();
    check_vdso();
    check_timer();
    check_vector_control(argv[0]);

    counters = strcmp(argv[3], "counters") == 0 ? 0 : SIGILL;
    CHECK(SIGNAL_OF("rdcycle t0") == counters &&
              SIGNAL_OF("rdinstret t0") == counters,
          "the counters");
    CHECK(SIGNAL_OF(CBO(4)) == 0 && SIGNAL_OF(CBO(0)) == SIGILL,
          "cbo.zero and cbo.inval");

    CHECK(getauxval(AT_L1D_CACHESIZE) == strtoul(argv[1], NULL, 10) * 1024 &&
              getauxval(AT_L1I_CACHESIZE) == getauxval(AT_L1D_CACHESIZE) &&
              getauxval(AT_L2_CACHESIZE) == strtoul(argv[2], NULL, 10) * 1024 &&
              getauxval(AT_L1D_CACHEGEOMETRY) % 0x10000 == 64,
          "the caches");
    return 0;
}
