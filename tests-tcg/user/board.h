/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the tests of a board's kernel share. */

#ifndef TESTS_USER_BOARD_H
#define TESTS_USER_BOARD_H

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hart.h"

enum { NR_HWPROBE = 258 };

/* The errno of a call that fails with a negative result, or 0. */
#define ERROR_OF(call) ((call) < 0 ? errno : 0)

/* Runs the statements in a child process, and gives its status. */
#define STATUS_OF(...)                                                         \
    ({                                                                         \
        int status_;                                                           \
                                                                               \
        fflush(stdout);                                                        \
        if (fork() == 0) {                                                     \
            __VA_ARGS__;                                                       \
            _exit(0);                                                          \
        }                                                                      \
        wait(&status_);                                                        \
        status_;                                                               \
    })

/* Valid until the next call. */
static inline char *read_at(int folder, const char *path)
{
    static char text[32768];
    int fd = openat(folder, path, O_RDONLY);
    size_t size = 0;

    CHECK(fd >= 0, "%s: %m", path);
    for (ssize_t got;
         (got = read(fd, text + size, sizeof(text) - 1 - size)) > 0;) {
        size += got;
    }
    text[size] = 0;
    close(fd);
    return text;
}

static inline char *read_file(const char *path)
{
    return read_at(AT_FDCWD, path);
}

static inline uint64_t affinity_of(pid_t tid)
{
    cpu_set_t set;

    CHECK(sched_getaffinity(tid, sizeof(set), &set) == 0, "%m");
    return set.__bits[0];
}

static inline uint64_t affinity(void)
{
    return affinity_of(0);
}

static inline int pin_task(pid_t tid, uint64_t mask)
{
    cpu_set_t set = { { mask } };

    return ERROR_OF(sched_setaffinity(tid, sizeof(set), &set));
}

static inline int pin(uint64_t mask)
{
    return pin_task(0, mask);
}

/* Returns the errno of the write. */
static inline int write_to_gate(const char *text)
{
    int fd = open("/proc/set_ai_thread", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    int error = ERROR_OF(write(fd, text, strlen(text)));

    CHECK(fd >= 0, "there is no /proc/set_ai_thread");
    close(fd);
    return error;
}

#endif
