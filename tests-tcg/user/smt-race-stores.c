/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * While one thread stores zeros and ones in turn, another sees no aligned
 * element in halves, and loses none of its own stores to the bytes between.
 */

#include <pthread.h>
#include <string.h>

#include "accesses.h"

/* It stops after this many changes, or rounds if the threads share a CPU. */
enum { CHANGES = 1500, ROUNDS = 15000 };

static uint8_t buffer[2 * SPAN] __attribute__((aligned(4096)));
/* Elements lie across cache lines too. */
static uint8_t *const memory = buffer + 40;
static uint8_t values[2][GROUP] __attribute__((aligned(8)));
static volatile bool stop;

static void *store_in_turn(void *access)
{
    for (int turn = 0; !stop; turn ^= 1) {
        ((const Access *)access)->store(memory, values[turn]);
    }
    return NULL;
}

static int64_t element_at(const volatile void *at, int bytes)
{
    return bytes == 1   ? *(const volatile int8_t *)at
           : bytes == 2 ? *(const volatile int16_t *)at
           : bytes == 4 ? *(const volatile int32_t *)at
                        : *(const volatile int64_t *)at;
}

static void check_whole(const Access *access, const void *at, const char *how)
{
    int64_t value = element_at(at, access->element_bytes);

    CHECK(value == 0 || value == -1, "%s e%d: %s read %#lx", access->name,
          8 * access->element_bytes, how, value);
}

static void race(const Access *access)
{
    static uint8_t loaded[GROUP] __attribute__((aligned(8)));
    volatile uint8_t *neighbours[SPAN + 1];
    int bytes = access->element_bytes;
    int count = 0;
    int end = 0;
    int changes = 0;
    int64_t last = 0;
    pthread_t thread;

    /* The first byte of each gap, and the one after the last element. */
    memset(buffer, 0, sizeof(buffer));
    access->store(memory, values[1]);
    for (int at = 1; at <= SPAN; at++) {
        if (memory[at - 1] && !memory[at]) {
            neighbours[count++] = memory + at;
            end = at;
        }
    }
    stop = false;
    pthread_create(&thread, NULL, store_in_turn, (void *)access);

    for (int round = 0; changes < CHANGES && (round < ROUNDS || !changes);
         round++) {
        int64_t first = element_at(memory, bytes);

        changes += first != last;
        last = first;
        check_whole(access, memory, "a scalar load");
        check_whole(access, memory + end - bytes, "a scalar load");
        access->load(memory, loaded);
        for (int at = 0; at < 8 * bytes; at += bytes) {
            check_whole(access, loaded + at, "a vector load");
        }
        for (int i = 0; i < count; i++) {
            CHECK(*neighbours[i] == (uint8_t)round,
                  "%s e%d undid a store at %td", access->name, 8 * bytes,
                  neighbours[i] - memory);
            *neighbours[i] = round + 1;
        }
    }
    stop = true;
    pthread_join(thread, NULL);
    memset(loaded, 0, sizeof(loaded));
}

int main(void)
{
    memset(values[1], 0xff, GROUP);
    for (size_t i = 0; i < access_count; i++) {
        race(&accesses[i]);
    }
    return 0;
}
