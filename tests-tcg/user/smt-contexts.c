/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Matrix loops keep their accumulators, in many processes and threads, under a
 * fast timer whose handler overwrites every vector register.
 *
 * Usage: smt-contexts PROCESSES THREADS
 */

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hart.h"

enum { STEPS = 100000, SIGNALS_EACH = 20, MAX_THREADS = 16 };

static __thread volatile int signals;
static int next_worker;

static void on_timer(int number)
{
    __asm__ volatile("vsetvli t0, zero, e64, m8, ta, ma\n"
                     ".irp reg, v0, v8, v16, v24\n"
                     "vmv.v.i \\reg, 5\n"
                     ".endr" ::
                         : "t0");
    signals++;
}

static void mask_timer(int how)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGALRM);
    pthread_sigmask(how, &set, NULL);
}

static void *work(void *unused)
{
    long a = 1 + __atomic_fetch_add(&next_worker, 1, __ATOMIC_RELAXED) % 100;
    long side = READ_CSR(vlenb) == 32 ? 4 : 8;

    mask_timer(SIG_UNBLOCK);
    while (signals < SIGNALS_EACH) {
        int32_t sums[64] = { 0 };
        long steps = STEPS;

        __asm__ volatile("vsetvli t0, zero, e8, m1, ta, ma\n"
                         "vmv.v.i v16, 0\n"
                         "vmv.v.i v17, 0\n"
                         "vmv.v.x v2, %[a]\n"
                         "vmv.v.i v3, -3\n"
                         "1: smt.vmadot v16, v2, v3\n"
                         "addi %[steps], %[steps], -1\n"
                         "bnez %[steps], 1b\n"
                         "vs2r.v v16, (%[sums])"
                         : [steps] "+&r"(steps)
                         : [a] "r"(a), [sums] "r"(sums)
                         : "t0", "memory");
        for (long i = 0; i < side * side; i++) {
            CHECK(sums[i] == a * -3 * 2 * side * STEPS, "worker %ld has %d", a,
                  sums[i]);
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    const struct itimerval fast = { { 0, 1000 }, { 0, 1000 } };
    pthread_t threads[MAX_THREADS];
    int processes;
    int count;
    int status;

    CHECK(argc == 3, "name the numbers of processes and threads");
    processes = (int)strtol(argv[1], NULL, 10);
    count = (int)strtol(argv[2], NULL, 10);
    signal(SIGALRM, on_timer);
    on_timer(0);
    mask_timer(SIG_BLOCK);

    /* Each process starts the next. */
    while (--processes && fork() == 0) {
        next_worker += count;
    }
    setitimer(ITIMER_REAL, &fast, NULL);
    for (int i = 0; i < count; i++) {
        pthread_create(&threads[i], NULL, work, NULL);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    CHECK(!processes || (wait(&status) > 0 && status == 0), "a child failed");
    return 0;
}
