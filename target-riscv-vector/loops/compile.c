/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs the compiler, which is a library beside the emulator. Each loop gets a
 * thread, one at a time, so an idle process has none that its guest could see.
 */

#include "qemu/osdep.h"
#include <dlfcn.h>
#include <sys/syscall.h>
#include "qemu/error-report.h"
#include "qemu/lockable.h"
#include "qemu/units.h"
#include "target/riscv/trace.h"
#include "vector/loops/internal.h"

#define LIBRARY "../lib/qemu-ime/libloops.so"

/* Compiling takes at most one part in so many of the process's CPU time. */
enum { SHARE = 6 };
enum { LOADING_US = 10000 };

static struct {
    LoopCompile *compile;
    LoopRelease *release;
    bool is_missing;
    bool is_busy;
    QemuCond idle;
    int64_t spent_us;
    /* The thread has no standard error, so it leaves this for a CPU to say. */
    bool has_news;
    char *problem;
    struct {
        uint64_t pc;
        unsigned instructions;
        unsigned calls;
        unsigned us;
    } done;
} compiler;

static int64_t cpu_time_us(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

bool loops_compiler_is_free(CPURISCVState *env, unsigned cost_us)
{
    int64_t cost = cost_us + (compiler.compile ? 0 : LOADING_US);

    return !compiler.is_missing && !compiler.is_busy &&
           (compiler.spent_us + cost) * SHARE <=
               cpu_time_us(CLOCK_PROCESS_CPUTIME_ID) + cost;
}

void loops_wait_for_compiler(void)
{
    while (compiler.is_busy) {
        qemu_cond_wait(&compiler.idle, &loops_lock);
    }
}

/* Returns why it could not, or NULL. */
static char *load_library(void)
{
#ifdef RVV_STATIC_EMULATOR
    return g_strdup("a static emulator cannot load the compiler");
#else
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ?: "");
    g_autofree char *path = g_build_filename(folder, LIBRARY, NULL);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);

    if (library) {
        compiler.release = dlsym(library, "loop_release");
        qatomic_set(&compiler.compile, dlsym(library, "loop_compile"));
    }
    return compiler.compile ? NULL : g_strdup(dlerror());
#endif
}

static void give_up(char *problem)
{
    compiler.is_missing = true;
    compiler.problem = g_strdup_printf(
        "hot loops will run uncompiled, and several times as slowly: %s",
        problem);
    qatomic_set(&compiler.has_news, true);
    g_free(problem);
}

static void *compile(void *data)
{
    enum { UNSHARE = 2 };
    HotLoop *loop = data;
    char *problem = NULL;
    int64_t us;

    /* A descriptor of its own would take a number that the guest expects. */
    syscall(__NR_close_range, 0, UINT_MAX, UNSHARE);
    if (!compiler.compile) {
        problem = load_library();
    }
    if (!problem) {
        compiler.compile(&loop->region, &loop->compiled);
    }
    us = cpu_time_us(CLOCK_THREAD_CPUTIME_ID);

    QEMU_LOCK_GUARD(&loops_lock);
    if (!loop->compiled.code) {
        give_up(problem ?: g_strdup(loop->compiled.error));
    }
    qatomic_store_release(&loop->code, loop->compiled.code);
    g_ptr_array_set_size(loop->storage, 0);
    compiler.done =
        (typeof(compiler.done)){ loop->region.pc, loop->instructions,
                                 loop->compiled.calls, us };
    qatomic_set(&compiler.has_news, true);
    compiler.spent_us += us;
    compiler.is_busy = false;
    qemu_cond_broadcast(&compiler.idle);
    return NULL;
}

/* The child would have no thread to finish what LLVM was doing. */
static void before_fork(void)
{
    qemu_mutex_lock(&loops_lock);
    loops_wait_for_compiler();
}

static void in_parent(void)
{
    qemu_mutex_unlock(&loops_lock);
}

static void in_child(void)
{
    compiler.spent_us = 0;
    compiler.has_news = false;
    qemu_cond_init(&compiler.idle);
    qemu_mutex_unlock(&loops_lock);
}

void loops_start_compiling(HotLoop *loop)
{
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all;
    sigset_t before;

    if (compiler.is_missing) {
        return;
    }
    if (!compiler.idle.initialized) {
        qemu_cond_init(&compiler.idle);
        pthread_atfork(before_fork, in_parent, in_child);
    }
    loop->region.may_trap = loop->may_trap;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, 16 * MiB);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    /* qemu_thread_create() would end the guest for want of a thread. */
    compiler.is_busy = pthread_create(&thread, &attributes, compile, loop) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (!compiler.is_busy) {
        qatomic_set(&loop->is_stale, true);
    }
}

void loops_release(HotLoop *loop)
{
    if (loop->compiled.memory) {
        compiler.release(loop->compiled.memory);
    }
}

void loops_report(void)
{
    if (qatomic_read(&compiler.has_news)) {
        QEMU_LOCK_GUARD(&loops_lock);
        if (compiler.problem) {
            warn_report("%s", compiler.problem);
            g_clear_pointer(&compiler.problem, g_free);
        } else if (compiler.has_news) {
            trace_riscv_hot_loop_compiled(
                compiler.done.pc, compiler.done.instructions,
                compiler.done.calls, compiler.done.us);
        }
        compiler.has_news = false;
    }
}
