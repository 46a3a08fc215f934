/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "descriptors.h"

#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <unistd.h>

typedef struct {
    void (*job)(void *);
    void *argument;
} Call;

static int run(void *opaque)
{
    const Call *call = opaque;

    close(0);
    call->job(call->argument);
    /* The caller resumes before the kernel would close the copies. */
    close_range(0, ~0U, 0);
    return 0;
}

/*
 * pthread_create() always shares the table, and containers forbid unshare().
 * The thread borrows the caller's thread-local storage, while the caller waits.
 */
void smt_with_own_descriptors(void (*job)(void *), void *argument)
{
    alignas(16) char stack[64 * 1024];
    Call call = { job, argument };
    sigset_t all;
    sigset_t before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (clone(run, stack + sizeof(stack),
              CLONE_VM | CLONE_FS | CLONE_SIGHAND | CLONE_THREAD | CLONE_VFORK,
              &call) < 0) {
        /* The guest has used up its threads. */
        job(argument);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
