/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A hot loop's code is rewritten and unmapped, by itself and by another thread,
 * while threads share it and the process forks.
 *
 * Usage: smt-loop-code TURNS, which is how long a loop must run to be compiled.
 */

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define PAGE 4096L

/*
 * Adds its step to the result in each turn, stores `word` at *where, and ends
 * once *stop is at most the number of turns. The step is on the second page.
 */
typedef long Loop(volatile long *stop, uint32_t *volatile *where, uint32_t word,
                  volatile long *turns);
extern const char template[];
extern const char template_step[];
extern const char template_end[];
__asm__(".text\n.option push\n.option norvc\n"
        "template: li t0, 0; li t1, 0\n"
        "1: ld t2, (a0); bge t1, t2, 2f\n"
        "template_step: addi t0, t0, 0\n"
        "ld t2, (a1); sw a2, (t2)\n"
        "addi t1, t1, 1; sd t1, (a3); j 1b\n"
        "2: mv a0, t0; ret\n"
        "template_end:\n.option pop");

static long long_enough;
static _Thread_local sigjmp_buf back;

static size_t offset_of(const char *label)
{
    return (uintptr_t)label - (uintptr_t)template;
}

static uint32_t adding(int step)
{
    return 0x00028293 | step << 20;
}

static uint32_t *step_of(Loop *loop)
{
    return (uint32_t *)((char *)loop + offset_of(template_step));
}

static void set_step(Loop *loop, int step)
{
    *step_of(loop) = adding(step);
    __builtin___clear_cache((char *)step_of(loop), (char *)(step_of(loop) + 1));
}

static Loop *new_loop(int step)
{
    char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *start = pages + PAGE - offset_of(template_step);

    memcpy(start, template, offset_of(template_end));
    set_step((Loop *)start, step);
    return (Loop *)start;
}

static long run_for(Loop *loop, long count)
{
    uint32_t nowhere;
    long turns;

    return loop(&count, &(uint32_t *){ &nowhere }, 0, &turns);
}

static void check_rewriting(void)
{
    Loop *loop = new_loop(1);
    long turns;

    for (int step = 1; step < 4; step++) {
        set_step(loop, step);
        CHECK(run_for(loop, long_enough) == step * long_enough, "step %d",
              step);
    }
    /* The first turn rewrites the step, as QEMU lets it without a fence. */
    CHECK(loop(&(long){ 1000 }, &(uint32_t *){ step_of(loop) }, adding(7),
               &turns) == 3 + 999 * 7,
          "by itself");
}

typedef struct {
    Loop *loop;
    volatile long stop;
    volatile long turns;
    long result;
} Job;

static void *work(void *argument)
{
    Job *job = argument;
    uint32_t nowhere;

    if (sigsetjmp(back, 1)) {
        return job;
    }
    job->result =
        job->loop(&job->stop, &(uint32_t *){ &nowhere }, 0, &job->turns);
    return NULL;
}

static pthread_t start(Job *job, Loop *loop)
{
    pthread_t thread;

    *job = (Job){ .loop = loop, .stop = INT64_MAX };
    pthread_create(&thread, NULL, work, job);
    while (job->turns < long_enough) {
        sched_yield();
    }
    return thread;
}

static void on_fault(int number)
{
    siglongjmp(back, number);
}

static void check_other_threads(void)
{
    Job job;
    pthread_t thread = start(&job, new_loop(0));
    void *faulted;
    long old;

    /* The turn under way and no other may still take the old step. */
    set_step(job.loop, 1);
    old = job.turns + 2;
    while (job.turns < old + 1000) {
        sched_yield();
    }
    job.stop = 0;
    pthread_join(thread, NULL);
    CHECK(job.result >= job.turns - old, "%ld of %ld", job.result,
          job.turns - old);

    signal(SIGSEGV, on_fault);
    thread = start(&job, job.loop);
    munmap(step_of(job.loop), PAGE);
    pthread_join(thread, &faulted);
    CHECK(faulted, "it ran unmapped code");
}

static void *share(void *loop)
{
    CHECK(run_for(loop, long_enough / 4) == 5 * (long_enough / 4),
          "in a thread");
    return NULL;
}

static void check_many_threads(void)
{
    Loop *loop = new_loop(5);
    pthread_t threads[12];

    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_create(&threads[i], NULL, share, loop);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
    }
}

static volatile bool is_done;

static void *keep_compiling(void *unused)
{
    for (int step = 0; !is_done; step = (step + 1) % 100) {
        CHECK(run_for(new_loop(step), long_enough) == step * long_enough,
              "beside forks");
    }
    return NULL;
}

static void check_forks(void)
{
    Loop *old = new_loop(2);
    pthread_t thread;
    int status;

    pthread_create(&thread, NULL, keep_compiling, NULL);
    run_for(old, long_enough);
    for (int i = 0; i < 12; i++) {
        if (fork() == 0) {
            _exit(run_for(old, 1000) != 2000 ||
                  run_for(new_loop(3), long_enough / 4) !=
                      3 * (long_enough / 4));
        }
        CHECK(wait(&status) > 0 && status == 0, "status %#x", status);
    }
    is_done = true;
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2, "name a number of turns");
    long_enough = strtol(argv[1], NULL, 10);
    check_rewriting();
    check_other_threads();
    check_many_threads();
    check_forks();
    return 0;
}
