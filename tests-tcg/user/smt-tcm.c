/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The two drivers of /dev/tcm.
 *
 * Usage: smt-tcm direct|allocator
 */

#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "board.h"

#define K1_BLOCK 0x20000L
#define K3_BLOCK 0x60000L

static int device;

static uint8_t *map(size_t size, off_t offset)
{
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, device, offset);
}

static bool is_refused(size_t size, off_t offset)
{
    return map(size, offset) == MAP_FAILED && errno == EINVAL;
}

static void check_direct(char *self)
{
    uint64_t info[4] = { 9, 9, 9, 9 };
    uint8_t *all = map(8 * K3_BLOCK, 0);

    CHECK(ioctl(device, 0x80046307, info) == 0 && info[0] == 0 &&
              info[1] == K3_BLOCK && info[2] == 8 && info[3] == 9,
          "the layout");
    for (uint64_t i = 0; i < 8; i++) {
        info[0] = i;
        CHECK(ioctl(device, 0xc0046309, info) == 0 &&
                  info[1] == i % 4 * K3_BLOCK + i / 4 * 0x2000000 &&
                  info[2] == K3_BLOCK && info[3] == 0x300 << i / 2 * 2,
              "block %lu", i);
    }
    info[0] = 8;
    CHECK(ERROR_OF(ioctl(device, 0xc0046309, info)) == EINVAL, "block 8");
    CHECK(ERROR_OF(ioctl(device, 0x80046304, info)) == ENOTTY,
          "another request");
    CHECK(is_refused(2 * K3_BLOCK, 7 * K3_BLOCK) && is_refused(1, 8 * K3_BLOCK),
          "beyond the end");

    CHECK(STATUS_OF(map(K3_BLOCK, 3 * K3_BLOCK)[5] = 41) == 0 &&
              all[3 * K3_BLOCK + 5] == 41,
          "a child");
    CHECK(STATUS_OF(execl(self, self, "count", NULL); _exit(1)) >> 8 == 42 &&
              all[3 * K3_BLOCK + 5] == 42,
          "a child program");
    munmap(all, 8 * K3_BLOCK);
    /* It lasts with no mapping, and through the exec of the only process. */
    execl(self, self, "last", NULL);
    CHECK(false, "%m");
}

static uint64_t physical(uint8_t *address)
{
    uint64_t pair[2] = { (uintptr_t)address };

    CHECK(ioctl(device, 0x80046304, pair) == 0, "%m");
    return pair[1];
}

static bool is_granted(int timeout)
{
    struct pollfd wanted = { .fd = device, .events = POLLIN };

    return poll(&wanted, 1, timeout) == 1 && wanted.revents == POLLIN;
}

static void check_allocator(char *self)
{
    uint8_t *first = map(K1_BLOCK / 2, 3 * K1_BLOCK);
    uint8_t *second = map(3 * K1_BLOCK, 0);
    size_t wish = 2 * K1_BLOCK;
    pid_t holder;

    CHECK(physical(first + 7) == 0xd8000007 &&
              physical(second + K1_BLOCK) == 0xd8030000,
          "first fit");
    CHECK(is_refused(K1_BLOCK, 0), "more than is free");
    CHECK(STATUS_OF(execl(self, self, "full", NULL); _exit(1)) == 0,
          "a child program");
    CHECK(STATUS_OF(second[9] = 41) == 0 && second[9] == 41, "a child");
    munmap(first, K1_BLOCK / 2);
    /* It takes the two gaps. */
    first = map(K1_BLOCK, 0);
    CHECK(physical(first) == 0xd8000000 &&
              physical(first + K1_BLOCK / 2) == 0xd8070000,
          "across blocks");

    /* The last unmap frees, even if that is a process's death. */
    holder = fork();
    if (holder == 0) {
        pause();
    }
    munmap(second, 3 * K1_BLOCK);
    CHECK(ioctl(device, 0x80046305, &wish) == 0 && !is_granted(0), "too early");
    kill(holder, SIGKILL);
    CHECK(is_granted(-1) && map(wish, 0) != MAP_FAILED, "the wish");
    wish = 1;
    CHECK(ioctl(device, 0x80046305, &wish) == 0 && is_granted(0),
          "a small wish");
    CHECK(ioctl(device, 0x80046306, &wish) == 0 && !is_granted(0), "withdrawn");
    CHECK(ioctl(device, 0x80046307, &wish) == 0 && wish == 1,
          "another request");
}

int main(int argc, char **argv)
{
    device = open("/dev/tcm", O_RDWR);
    CHECK(argc == 2 && device >= 0, "%m");
    if (strcmp(argv[1], "count") == 0) {
        return ++map(K3_BLOCK, 3 * K3_BLOCK)[5];
    }
    if (strcmp(argv[1], "last") == 0) {
        return map(K3_BLOCK, 3 * K3_BLOCK)[5] != 42;
    }
    if (strcmp(argv[1], "full") == 0) {
        return !is_refused(K1_BLOCK, 0);
    }
    (strcmp(argv[1], "direct") == 0 ? check_direct : check_allocator)(argv[0]);
    return 0;
}
