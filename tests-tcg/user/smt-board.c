/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Everything that names harts agrees.
 *
 * Usage: smt-board STARTING_MASK USABLE_MASK k1|k3|virt
 * On `virt`, a real kernel answers, and its eight harts have one name.
 */

#include <pthread.h>
#include <sys/mman.h>

#include "board.h"

static uint64_t usable;
static int harts;

static const char *cpuinfo(int hart, const char *key)
{
    static char value[1024];
    const char *at;

    sprintf(value, "processor\t: %d\n", hart);
    at = strstr(read_file("/proc/cpuinfo"), value);
    if (!at) {
        return NULL;
    }
    sprintf(value, "\n%s\t", key);
    at = strstr(at, value);
    CHECK(at && sscanf(at, "%*[^:]: %1000[^\n]", value) == 1, "no %s", key);
    return value;
}

static void check_lists(void)
{
    static const char *const lists[] = { "online", "possible", "present" };
    char path[64];
    char range[16];

    sprintf(range, "0-%d\n", harts - 1);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        sprintf(path, "/sys/devices/system/cpu/%s", lists[i]);
        CHECK(strcmp(read_file(path), range) == 0, "%s", path);
    }
    CHECK(cpuinfo(harts - 1, "isa") && !cpuinfo(harts, "isa"), "cpuinfo");
    CHECK(sysconf(_SC_NPROCESSORS_CONF) == harts, "sysconf");
}

static void check_ids(int hart)
{
    static const char *const keys[] = { "mvendorid", "marchid", "mimpid" };
    uint64_t pairs[3][2] = { { 0 }, { 1 }, { 2 } };
    uint64_t set = 1UL << hart;

    CHECK(syscall(NR_HWPROBE, pairs, 3, sizeof(set), &set, 0) == 0, "%m");
    CHECK(pairs[0][1] == 0x710, "the vendor is %#lx", pairs[0][1]);
    for (int i = 0; i < 3; i++) {
        CHECK(strtoull(cpuinfo(hart, keys[i]), NULL, 16) == pairs[i][1],
              "%s of hart %d", keys[i], hart);
    }
}

static void check_names(int hart)
{
    int core = harts == 8 ? 0 : 1 + hart / 8;
    const char *model[] = { "Spacemit(R) X60", "Spacemit(R) X100",
                            "Spacemit(R) A100" };
    const char *uarch[] = { "spacemit,x60", "spacemit,x100", "spacemit,a100" };
    const char *isa[] = { "rv64imafdcv_zicbom_zicboz_", "rv64imafdcvh_zicbom_",
                          "rv64imafdcv_zicbom_zicbop_" };

    CHECK(strcmp(cpuinfo(hart, "model name"), model[core]) == 0, "%d", hart);
    CHECK(strcmp(cpuinfo(hart, "uarch"), uarch[core]) == 0, "%d", hart);
    CHECK(strncmp(cpuinfo(hart, "isa"), isa[core], strlen(isa[core])) == 0 &&
              !strstr(cpuinfo(hart, "isa"), "xsmt"),
          "%d", hart);
    CHECK(!strstr(read_file("/proc/cpuinfo"), "\nhart isa\t: rv64") ==
              (harts == 8),
          "hart isa");
}

static void *inherits_and_moves(void *mask)
{
    CHECK(affinity() == *(uint64_t *)mask, "%#lx", affinity());
    CHECK(pin(usable) == 0 && affinity() == usable, "%#lx", affinity());
    return NULL;
}

static void check_pinning(int hart)
{
    uint64_t before = affinity();
    uint64_t mask = 1UL << hart;
    pthread_t thread;
    char lines[64];

    if (!(usable & mask)) {
        CHECK(pin(mask) == EINVAL && affinity() == before, "hart %d", hart);
        return;
    }
    /* Stock Linux drops the harts that are not there. A K3's refuses them. */
    CHECK(pin(mask | ~usable) == (harts == 8 ? 0 : EINVAL), "hart %d", hart);
    CHECK(pin(mask) == 0 && sched_getcpu() == hart, "hart %d", hart);
    sprintf(lines, "\nCpus_allowed:\t%0*lx\nCpus_allowed_list:\t%d\n",
            harts / 4, mask, hart);
    CHECK(strstr(read_file("/proc/self/status"), lines), "hart %d", hart);
    pthread_create(&thread, NULL, inherits_and_moves, &mask);
    pthread_join(thread, NULL);
    CHECK(STATUS_OF(inherits_and_moves(&mask)) == 0, "a child of hart %d",
          hart);
    CHECK(affinity() == mask, "hart %d has the mask %#lx", hart, affinity());
}

int main(int argc, char **argv)
{
    void *memory = mmap(NULL, 4 << 20, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    CHECK(argc == 4, "name the harts and the board");
    usable = strtoull(argv[2], NULL, 16);
    harts = strcmp(argv[3], "k3") == 0 ? 16 : 8;

    CHECK(affinity() && !(affinity() & ~strtoull(argv[1], NULL, 16)),
          "starts on %#lx", affinity());
    CHECK(affinity() >> sched_getcpu() & 1, "runs on %d", sched_getcpu());
    printf("starts on %lx\n", affinity());
    fflush(stdout);
    check_lists();
    for (int hart = 0; hart < harts; hart++) {
        check_ids(hart);
        if (strcmp(argv[3], "virt") != 0) {
            check_names(hart);
        }
    }
    for (int hart = 0; hart <= harts; hart++) {
        check_pinning(hart);
    }
    CHECK(pin(0) == EINVAL, "an empty mask");
    CHECK((access("/proc/set_ai_thread", W_OK) == 0) == (harts == 16), "%m");
    CHECK(madvise(memory, 4 << 20, MADV_HUGEPAGE) == 0, "%m");
    return 0;
}
