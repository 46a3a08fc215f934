/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A page comes and goes under each class of access: as another thread protects
 * or unmaps it, and as the file behind it is cut. Each fault is the guest's, at
 * that page, and the resumed instruction gives what an undisturbed one does.
 */

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "accesses.h"

#define PAGE 4096L
enum { FLIPS = 12 };
enum { PROTECT, UNMAP, TRUNCATE, WAYS };

/* Nothing else is mapped near this, so it stays free while it is unmapped. */
static uint8_t *const page = (uint8_t *)0x1000000000;
static int file;
static uint8_t *memory;
static bool must_trim;
static volatile bool stop;
static volatile long progress;
static volatile long faults;

static void on_fault(int number, siginfo_t *info, void *context)
{
    if ((size_t)((uint8_t *)info->si_addr - page) >= PAGE || must_trim) {
        abort();
    }
    faults++;
    progress++;
    sched_yield();
}

static void map(uint8_t *at, off_t offset)
{
    CHECK(mmap(at, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
               offset) == at,
          "%m");
}

static void set_present(int way, bool present)
{
    if (way == PROTECT) {
        mprotect(page, PAGE, present ? PROT_READ | PROT_WRITE : PROT_NONE);
    } else if (way == TRUNCATE) {
        CHECK(ftruncate(file, present ? 2 * PAGE : PAGE) == 0, "%m");
    } else if (present) {
        map(page, PAGE);
    } else {
        munmap(page, PAGE);
    }
}

/* The page that comes and goes holds zeros, as truncation leaves it so. */
static void *load_and_store(void *argument)
{
    const Access *access = argument;
    uint8_t expected[GROUP] = { 0 };
    uint8_t loaded[GROUP];

    access->load(memory, expected);
    for (progress++; !stop; progress++) {
        memset(loaded, 0, sizeof(loaded));
        access->load(memory, loaded);
        CHECK(memcmp(loaded, expected, sizeof(loaded)) == 0, "%s e%d at %p",
              access->name, 8 * access->element_bytes, (void *)memory);
        if (!must_trim) {
            access->store(memory, expected);
        }
        if (progress % 64 == 0) {
            sched_yield();
        }
    }
    return NULL;
}

static void await_progress(void)
{
    for (long before = progress; progress < before + 2;) {
        sched_yield();
    }
}

static void race(const Access *access, long offset)
{
    pthread_t thread;

    memory = page + offset;
    must_trim = offset && strcmp(access->name, "first_only") == 0;
    stop = false;
    pthread_create(&thread, NULL, load_and_store, (void *)access);
    for (int flip = 0; flip < FLIPS; flip++) {
        await_progress();
        set_present(flip % WAYS, false);
        await_progress();
        set_present(flip % WAYS, true);
    }
    stop = true;
    pthread_join(thread, NULL);
}

int main(void)
{
    struct sigaction action = { .sa_sigaction = on_fault,
                                .sa_flags = SA_SIGINFO };
    long races = 0;

    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    file = memfd_create("two pages", 0);
    set_present(TRUNCATE, true);
    map(page - PAGE, 0);
    map(page, PAGE);
    memset(page - PAGE, 0x58, PAGE);

    for (size_t i = 0; i < access_count; i++) {
        if (accesses[i].element_bytes == 1 || accesses[i].element_bytes == 8) {
            race(&accesses[i], 0);
            race(&accesses[i], -2L * accesses[i].element_bytes);
            races += 2;
        }
    }
    CHECK(faults > races * FLIPS / 2, "only %ld faults", faults);
    return 0;
}
