/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * In custom-1, exactly the legal words execute; and so do ruapu's probes.
 *
 * Usage: smt-sweep none|xsmtvdot|x100|xsmtvdotii [all]
 * With "all" it tries each of the 2^25 words, which takes minutes.
 */

#include <string.h>
#include <unistd.h>

#include "hart.h"

/* The VLEN, in bytes, that goes with the expected extension; 0 for none. */
static int extension_vlenb;
static uint32_t batch[MAX_WORDS];
static size_t batched;
static long executed;
static long tried;

static void run_batch(void)
{
    Csrs csrs = { .vtype = E8 };

    run_code(assemble(batch, batched), NULL, &csrs);
    for (size_t i = 0; i < batched; i++) {
        Instruction insn;
        bool legal = extension_vlenb && model_decode(batch[i], &insn) &&
                     model_is_legal(&insn, extension_vlenb, 8);

        CHECK(was_illegal(i) != legal, "%08x %s", batch[i],
              legal ? "trapped" : "ran");
        executed += legal;
    }
    tried += (long)batched;
    batched = 0;
}

static void try_word(uint32_t word)
{
    batch[batched++] = word;
    if (batched == MAX_WORDS) {
        run_batch();
    }
}

/* Every opcode, with registers that are apart, adjacent and equal. */
static void sweep_opcodes(void)
{
    static const uint8_t registers[][3] = {
        { 4, 8, 12 }, { 0, 8, 12 },  { 4, 4, 12 },   { 4, 8, 4 },
        { 4, 8, 5 },  { 4, 2, 2 },   { 4, 6, 3 },    { 2, 0, 1 },
        { 30, 0, 0 }, { 2, 30, 31 }, { 30, 28, 31 },
    };
    Random random = { 4 };

    for (int n = 0; n < OPCODE_COUNT; n++) {
        for (size_t i = 0; i < COUNT_OF(registers); i++) {
            try_word(nth_opcode(n) | registers[i][0] << 7 |
                     registers[i][1] << 15 | registers[i][2] << 20);
        }
        for (int i = 0; i < 8; i++) {
            try_word(random_below(&random, 1 << 25) << 7 | CUSTOM_1);
        }
    }
}

/* ncnn's feature detector runs each straight after a system call. */
static void try_probes(bool traps_under_vill)
{
    static const uint32_t probes[] = {
        0xe200312b, 0xc200312b, 0xe600b12b, 0xea00012b, 0x9e00412b,
        0xf000012b, 0xd000012b, 0x6600212b, 0x6200612b,
    };

    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        bool expected = extension_vlenb == 128 ||
                        (extension_vlenb == 32 && (i == 0 || i == 2));
        void (*probe)(void) = assemble(&probes[i], 1);

        __asm__ volatile("vsetivli zero, 1, e8, m1, ta, ma");
        getppid();
        probe();
        CHECK(was_illegal(0) != (expected && !traps_under_vill), "probe %08x",
              probes[i]);
    }
}

int main(int argc, char **argv)
{
    CHECK(argc >= 2, "name the extension");
    if (strcmp(argv[1], "none") != 0) {
        extension_vlenb = strcmp(argv[1], "xsmtvdotii") == 0 ? 128 : 32;
    }
    try_probes(strcmp(argv[1], "x100") == 0);
    if (argc > 2) {
        for (uint32_t high = 0; high < 1 << 25; high++) {
            try_word(high << 7 | CUSTOM_1);
        }
    } else {
        sweep_opcodes();
    }
    run_batch();
    CHECK(!extension_vlenb == !executed, "%ld words ran", executed);
    printf("%ld of %ld words execute\n", executed, tried);
    return 0;
}
