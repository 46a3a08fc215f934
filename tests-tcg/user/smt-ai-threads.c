/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A K3's threads move to the A100s one by one, through /proc/set_ai_thread. */

#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <ucontext.h>

#include "board.h"

enum { AI_HARTS = 0xff00, AT_MIN_SIGNAL_STACK = 51 };

/* The same code for every thread: the first sum of a product of ones. */
static __attribute__((noinline)) long depth_of_tile(void)
{
    long sum;

    __asm__ volatile("vsetvli t0, zero, e8, m1, ta, ma\n"
                     "vmv.v.i v2, 0\nvmv.v.i v3, 0\nvmv.v.i v4, 1\n"
                     "smt.vmadot v2, v4, v4\n"
                     "vmv.x.s %0, v2"
                     : "=r"(sum)
                     :
                     : "t0");
    return sum;
}

static void expect_core(bool is_ai)
{
    uint32_t int4 = VMADOT & ~(1U << 29);

    CHECK(READ_CSR(vlenb) == (is_ai ? 128 : 32) &&
              depth_of_tile() == (is_ai ? 16 : 8),
          "the core");
    CHECK((sched_getcpu() >= 8) == is_ai && !(affinity() & AI_HARTS) == !is_ai,
          "the mask");
    CHECK(run_word(int4, NULL, &(Csrs){ .vtype = E8 }) == is_ai, "int4");
    CHECK(run_word(VMADOT, NULL, &(Csrs){ .vtype = VILL }) == is_ai, "vill");
    CHECK(pin(0xffff) == EINVAL && pin(0x180) == EINVAL, "both classes");
    CHECK(pin(is_ai ? 0x1 : 0x100) == EINVAL, "the other class");
}

static void check_bad_writes(void)
{
    static const char *const texts[] = { "\n", "x",     "-1",  "0 ",
                                         " 0", "0\n\n", "0x0", "99999999999" };
    struct stat status;

    CHECK(stat("/proc/set_ai_thread", &status) == 0 &&
              status.st_mode == (S_IFREG | 0222),
          "the mode");
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        CHECK(write_to_gate(texts[i]) == EINVAL, "'%s'", texts[i]);
    }
    CHECK(write_to_gate("2000000000") == ESRCH, "no such task");
    expect_core(false);
}

static void *is_ai_thread(void *unused)
{
    expect_core(true);
    return NULL;
}

/* As a shell's echo does: through a copy of the descriptor, in pieces. */
static void check_moving_itself(void)
{
    struct iovec pieces[] = { { "0", 1 }, { "\n", 1 } };
    int gate = open("/proc/set_ai_thread", O_WRONLY);
    pthread_t thread;

    CHECK(gate >= 0 && writev(dup(gate), pieces, 2) == 2, "%m");
    CHECK(affinity() == AI_HARTS, "%#lx", affinity());
    expect_core(true);
    CHECK(pin(0x300) == 0 && write_to_gate("0") == 0 && affinity() == 0x300,
          "a second write");
    pthread_create(&thread, NULL, is_ai_thread, NULL);
    pthread_join(thread, NULL);
    CHECK(STATUS_OF(expect_core(true)) == 0, "a child");
}

typedef struct {
    volatile pid_t tid;
    volatile bool moved;
    volatile long rounds;
} Worker;

/* It makes no system call between its move and its first look at vlenb. */
static void *wait_to_be_moved(void *argument)
{
    Worker *worker = argument;

    worker->tid = gettid();
    while (!worker->moved) {
    }
    CHECK(READ_CSR(vlenb) == 128, "it has not moved");
    for (; worker->rounds < 100000; worker->rounds++) {
        CHECK(depth_of_tile() == 16, "it ran an X100's code");
    }
    return NULL;
}

static void move_and_run_beside(Worker *worker)
{
    char text[16];

    while (!worker->tid) {
        sched_yield();
    }
    sprintf(text, "%d\n", worker->tid);
    CHECK(write_to_gate(text) == 0 && affinity_of(worker->tid) == AI_HARTS,
          "%m");
    CHECK(pin_task(worker->tid, 0x1) == EINVAL &&
              pin_task(worker->tid, 0x400) == 0,
          "its mask");
    worker->moved = true;
    for (int round = 0; round < 100000; round++) {
        CHECK(depth_of_tile() == 8, "it ran an A100's code");
    }
    expect_core(false);
}

static void check_moving_others(void)
{
    Worker *workers = mmap(NULL, 2 * sizeof(Worker), PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_t thread;
    int status;

    pthread_create(&thread, NULL, wait_to_be_moved, &workers[0]);
    move_and_run_beside(&workers[0]);
    pthread_join(thread, NULL);

    if (fork() == 0) {
        wait_to_be_moved(&workers[1]);
        _exit(0);
    }
    move_and_run_beside(&workers[1]);
    CHECK(wait(&status) > 0 && status == 0, "%#x", status);
}

/* A child moves its parent, as `echo $$ | tee /proc/set_ai_thread` does. */
static void check_being_moved(void)
{
    char text[16];

    sprintf(text, "%d", getpid());
    CHECK(STATUS_OF(CHECK(write_to_gate(text) == 0, "%m");
                    expect_core(false)) == 0,
          "the child");
    expect_core(true);
}

static void move_in_handler(int number, siginfo_t *info, void *context)
{
    /* The vector record's size is the last word of the ucontext. */
    const uint32_t *header = (uint32_t *)((ucontext_t *)context + 1) - 2;
    const uint64_t *vlenb = (const uint64_t *)header + 5;

    CHECK(header[1] == 4152 && *vlenb == READ_CSR(vlenb),
          "the frame has %u bytes", header[1]);
    CHECK(write_to_gate("0") == 0, "%m");
}

static void check_signal_frames(void)
{
    sigaction(SIGUSR1,
              &(struct sigaction){ .sa_sigaction = move_in_handler,
                                   .sa_flags = SA_SIGINFO },
              NULL);
    CHECK(getauxval(AT_MIN_SIGNAL_STACK) == 5248, "AT_MINSIGSTKSZ");
    for (int is_ai = 0; is_ai < 2; is_ai++) {
        expect_core(is_ai);
        raise(SIGUSR1);
    }
    expect_core(true);
}

int main(void)
{
    expect_core(false);
    check_bad_writes();
    CHECK(STATUS_OF(check_moving_itself()) == 0, "moving itself");
    check_moving_others();
    CHECK(STATUS_OF(check_being_moved()) == 0, "being moved");
    CHECK(STATUS_OF(check_signal_frames()) == 0, "signal frames");
    expect_core(false);
    return 0;
}
