/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Every key and flag of riscv_hwprobe.
 *
 * Usage: smt-hwprobe k1|k3|virt
 * `virt` is Debian's kernel on eight A100 harts.
 */

#include "board.h"

enum { MARCHID = 1, MIMPID, BEHAVIOR, EXTENSIONS, WHICH_CPUS = 1 };
#define X100 0x8000000058000002
#define A100 0x8000000041000002
#define UNKNOWN 0xdead

static uint64_t probe(int64_t key, uint64_t set)
{
    int64_t pair[2] = { key, 77 };

    CHECK(syscall(NR_HWPROBE, pair, 1, set ? sizeof(set) : 0, set ? &set : NULL,
                  0) == 0,
          "%m");
    return pair[0] == -1 && pair[1] == 0 ? UNKNOWN : pair[1];
}

static uint64_t which(int64_t key, uint64_t value, uint64_t among)
{
    CHECK(syscall(NR_HWPROBE, (uint64_t[]){ key, value }, 1, sizeof(among),
                  &among, WHICH_CPUS) == 0,
          "%m");
    return among;
}

static void check_errors(void)
{
    uint64_t pair[2] = { 0 };
    uint64_t absent = 1UL << 20;

    CHECK(ERROR_OF(syscall(NR_HWPROBE, pair, 1, 0, NULL, 2)) == EINVAL,
          "a flag");
    CHECK(ERROR_OF(syscall(NR_HWPROBE, pair, 1, 0, NULL, WHICH_CPUS)) == EINVAL,
          "no set");
    CHECK(ERROR_OF(syscall(NR_HWPROBE, pair, 1, 8, &absent, 0)) == EINVAL,
          "no hart");
    CHECK(ERROR_OF(syscall(NR_HWPROBE, NULL, 1, 0, NULL, 0)) == EFAULT,
          "no pairs");
    CHECK(probe(99, 0) == UNKNOWN && probe(-2, 0) == UNKNOWN &&
              which(99, 0, 0) == 0,
          "no key");
}

int main(int argc, char **argv)
{
    enum { V = 1 << 2, ZBKC = 1 << 9, ZVBB = 1 << 17, SUPM = 49 };
    bool k1 = argc == 2 && strcmp(argv[1], "k1") == 0;
    bool k3 = argc == 2 && strcmp(argv[1], "k3") == 0;
    uint64_t all = k3 ? 0xffff : 0xff;

    check_errors();
    CHECK(probe(0, 0) == 0x710 && probe(BEHAVIOR, 0) == 1 && probe(6, 0) == 64,
          "the common keys");
    CHECK((probe(EXTENSIONS, 0) & (V | ZBKC | ZVBB)) == (k1 ? V : V | ZVBB),
          "%#lx", probe(EXTENSIONS, 0));
    CHECK(probe(7, 0) == (k1 ? UNKNOWN : 1UL << 38), "the top is %#lx",
          probe(7, 0));
    CHECK(probe(8, 0) == (k1 ? UNKNOWN : 24000000), "the timer is %lu",
          probe(8, 0));
    CHECK(which(EXTENSIONS, V, 0) == all &&
              which(EXTENSIONS, V, 0x30006) == 6 &&
              which(EXTENSIONS, V | ZBKC, 0) == 0,
          "which harts have V");
    if (k1) {
        CHECK(probe(MARCHID, 0) == 0x8000000058000001 && probe(5, 0) == 3,
              "the K1's");
    }
    if (k3) {
        CHECK(probe(5, 0) == 3 && probe(9, 0) == 3 && probe(10, 0) == 3,
              "misalignment");
        CHECK(probe(EXTENSIONS, 0) >> SUPM & 1, "Supm");
        CHECK(probe(MARCHID, 0x0f) == X100 && probe(MARCHID, 0x300) == A100,
              "one kind");
        CHECK(probe(MARCHID, 0) == UINT64_MAX &&
                  probe(MIMPID, 0x180) == UINT64_MAX,
              "both kinds");
        CHECK(which(MARCHID, A100, 0) == 0xff00 &&
                  which(MARCHID, X100, 0x1f0) == 0xf0,
              "which are A100s");
    }
    return 0;
}
