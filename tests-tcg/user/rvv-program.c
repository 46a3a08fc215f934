/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "rvv-program.h"

enum { OP_V = 0x57, OP_VE = 0x77, ALTFMT = 1 << 8 };
enum { IVV, FVV, MVV, IVI, IVX, FVF, MVX, CONFIGURE };

static uint32_t opcodes[1024];
static size_t opcode_count;

static uint32_t funct3(uint32_t word)
{
    return word >> 12 & 7;
}

/* In these, the vs1 field is part of the opcode. */
static bool is_unary(uint32_t word)
{
    uint32_t funct6 = word >> 26;

    if ((word & 0x7f) == OP_VE) {
        return funct6 == 0x28 || funct6 == 0x29;
    }
    return ((funct3(word) == FVV || funct3(word) == MVV) && funct6 >= 0x10 &&
            funct6 <= 0x14) ||
           (funct3(word) == IVI && funct6 == 0x27);
}

/* Bit 0 is set if it runs with vs2 = v16, and bit 1 if only with v0. */
static int probe(uint32_t word)
{
    static const uint32_t variants[] = { UNMASKED | 16 << 20, 16 << 20,
                                         UNMASKED };

    for (size_t i = 0; i < 2 * COUNT_OF(variants); i++) {
        Csrs csrs = { .vtype = i % 2                    ? E64
                               : (word & 0x7f) == OP_VE ? E32 | M2
                                                        : E16 };
        /* A scalar result goes to t1, which run_code() does not need. */
        uint32_t rd = word >> 26 == 0x10 ? 6 : 8;

        if (run_word(word | variants[i / 2] | rd << 7, NULL, &csrs)) {
            return i / 2 == 2 ? 2 : 1;
        }
    }
    return 0;
}

size_t find_opcodes(void)
{
    for (uint32_t n = 0; n < 64 * 8 * 32; n++) {
        /* Cryptography takes the place of the vsetvl instructions. */
        uint32_t kind = n / 64 % 8;
        uint32_t word = n % 64 << 26 | (kind == CONFIGURE ? MVV << 12 | OP_VE
                                                          : kind << 12 | OP_V);
        uint32_t vs1 = n / 64 / 8;
        int found = is_unary(word) || vs1 == 24 ? probe(word | vs1 << 15) : 0;

        /* Bit 7 marks those that need vs2 = v0. */
        if (found) {
            opcodes[opcode_count++] =
                word | (is_unary(word) ? vs1 << 15 : 0) | (found == 2) << 7;
        }
    }
    CHECK(opcode_count > 250, "only %zu opcodes", opcode_count);
    return opcode_count;
}

static bool writes_scalar(uint32_t word)
{
    return word >> 26 == 0x10 && (funct3(word) == FVV || funct3(word) == MVV);
}

uint32_t plain_word(size_t opcode)
{
    uint32_t word = opcodes[opcode] & ~(1U << 7);

    word |= (writes_scalar(word) ? A0 : 8) << 7;
    word |= opcodes[opcode] & 1 << 7 ? 0 : 16 << 20;
    return word | (is_unary(word) ? 0 : funct3(word) > IVI ? A0 : 24) << 15;
}

uint32_t random_vtype(Random *random, int float_bytes)
{
    uint32_t sew = ONE_IN(2) ? (uint32_t)__builtin_ctz(float_bytes) - ONE_IN(4)
                             : random_below(random, 4);
    int lmul = (int)random_below(random, 7) - 3;

    if (lmul < (int)sew - 3 && !ONE_IN(16)) {
        lmul = 0;
    }
    return (lmul & 7) | sew << 3 | random_below(random, 4) << 6 |
           (sew < 2 && ONE_IN(8) ? ALTFMT : 0);
}

static uint32_t random_configure(Random *random, uint32_t vtype)
{
    uint32_t word = CONFIGURE << 12 | OP_V;
    uint32_t rd = (A0 + random_below(random, 4)) << 7;
    uint32_t avl = (A0 + random_below(random, 4)) << 15;

    switch (random_below(random, 12)) {
    case 0:
        return word | vtype << 20;
    case 1:
        return word | 1U << 31 | A7 << 20 | avl | rd;
    case 2:
    case 3:
        return word | 3U << 30 | vtype << 20 | random_below(random, 32) << 15;
    case 4:
    case 5:
    case 6:
    case 7:
        return word | vtype << 20 | rd;
    default:
        return word | vtype << 20 | avl | (ONE_IN(2) ? rd : 0);
    }
}

/* Mostly aligned for a widened group. */
static uint32_t random_register(Random *random, uint32_t vtype, uint32_t limit)
{
    uint32_t lmul = vtype & 4 ? 0 : vtype & 3;
    uint32_t reg = random_below(random, limit);

    if (!ONE_IN(4) && lmul < 3) {
        lmul++;
    }
    return ONE_IN(32) ? reg : reg >> lmul << lmul;
}

static uint32_t random_arithmetic(Random *random, size_t opcode, uint32_t vtype,
                                  uint32_t limit)
{
    uint32_t word = opcodes[opcode];
    uint32_t kind = funct3(word);
    uint32_t vd = random_register(random, vtype, limit);
    uint32_t source = random_register(random, vtype, 32);
    bool needs_v0 = word & 1 << 7;

    if (writes_scalar(word)) {
        vd = A0 + random_below(random, 4);
    }
    if (kind == IVI) {
        source = random_below(random, 32);
    } else if (kind > IVI) {
        source = ONE_IN(16) && kind != FVF ? 0 : A0 + random_below(random, 4);
    }
    word = (word & ~(1U << 7)) | vd << 7 | (is_unary(word) ? 0 : source << 15);
    if (needs_v0 || (word >> 26 == 0x17 && kind != MVV && ONE_IN(2))) {
        return word | (ONE_IN(4) ? 0 : UNMASKED);
    }
    word |= random_register(random, vtype, 32) << 20;
    return word | (ONE_IN(3) ? 0 : UNMASKED);
}

static void add(Program *program, uint32_t word)
{
    program->words[program->length++] = word;
}

/* Adds a word that the next one needs. */
static void add_before(Program *program, uint32_t word)
{
    add(program, word);
    program->inner |= 1ULL << program->length;
}

static void add_access(Random *random, Program *program, uint32_t vtype)
{
    static const uint32_t widths[] = { 0, 5, 6, 7 };
    bool store = ONE_IN(2);
    uint32_t width = ONE_IN(2) ? vtype >> 3 & 3 : random_below(random, 4);
    uint32_t vd = random_register(random, vtype, 17);
    uint32_t word = (ONE_IN(3) ? random_below(random, 8) << 29 : 0) |
                    (ONE_IN(3) ? 0 : UNMASKED);
    uint32_t log2_count = random_below(random, 4);
    uint32_t base = A4 + random_below(random, 2);

    switch (random_below(random, 10)) {
    case 0:
        word = ((1U << log2_count) - 1) << 29 | UNMASKED | 8 << 20;
        vd = vd >> log2_count << log2_count;
        width = store ? 0 : width;
        /* Stock QEMU moves 8 bytes at a time, and does not check vstart. */
        if (program->for_stock) {
            add_before(program, CLEAR_VSTART);
            base = A5;
        }
        break;
    case 1:
        word = UNMASKED | 11 << 20;
        width = 0;
        break;
    case 2:
        word |= 16 << 20;
        store = false;
        break;
    case 3:
    case 4:
        word |= 2 << 26 | (ONE_IN(8) ? 0 : A6 << 20);
        break;
    case 5:
    case 6:
        /* Some gathers overwrite their indices: a copy, by vmv8r.v v8, v24. */
        if (!store && ONE_IN(2)) {
            add_before(program, CLEAR_VSTART);
            add_before(program, 0x9f83b457);
            vd = 8;
            word = (word & UNMASKED) | 8 << 20;
        } else {
            word |= 24 << 20;
        }
        word |= (ONE_IN(2) ? 1 : 3) << 26;
        width = __builtin_ctz(program->index_bytes);
        break;
    default:
        break;
    }
    program->stores |= store;
    add(program, word | base << 15 | widths[width] << 12 | vd << 7 |
                     (store ? 0x27 : 0x07));
}

/* On a CPU without them, they are illegal like any other word. */
static uint32_t random_matrix(Random *random, uint32_t limit)
{
    int vlenb = READ_CSR(vlenb) == 32 ? 32 : MAX_VLENB;

    for (;;) {
        uint32_t opcode = nth_opcode((int)random_below(random, OPCODE_COUNT));
        uint32_t word = random_legal_word(random, opcode, vlenb, 8);
        Instruction insn;

        if (model_decode(word, &insn) && insn.vd < limit) {
            return word;
        }
    }
}

enum {
    BLTU_A0_A1 = 0x00b56063,
    BGTZ_T2 = 0x00704063,
    DECREMENT_T2 = 0xfff38393
};

/* Points the branch at `at` to word `target`, or to what that needs. */
static void aim(Program *program, size_t at, size_t target)
{
    uint32_t offset;

    while (program->inner >> target & 1) {
        target--;
    }
    offset = 4 * (target - at);
    program->words[at] |= (offset >> 12 & 1) << 31 | (offset >> 5 & 63) << 25 |
                          (offset >> 1 & 15) << 8 | (offset >> 11 & 1) << 7;
}

static void start(Random *random, Program *program)
{
    *program = (Program){ .float_bytes = 2 << random_below(random, 3) };
    program->first_vtype = random_vtype(random, program->float_bytes);
}

void random_instruction(Random *random, Program *program, size_t opcode)
{
    start(random, program);
    add(program,
        opcode < opcode_count
            ? random_arithmetic(random, opcode, program->first_vtype, 32)
            : random_scalar_float(random, program->float_bytes));
}

/* Adds an instruction, or a few. `vtype` is the one that they should find. */
static void add_any(Random *random, Program *program, uint32_t *vtype)
{
    uint32_t limit = program->index_bytes ? 17 : 32;

    if (ONE_IN(program->length ? 6 : 2)) {
        *vtype = random_vtype(random, program->float_bytes);
        *vtype &= program->has_matrix && !ONE_IN(4) ? ~7U : ~0U;
        add(program, random_configure(random, *vtype));
    } else if (ONE_IN(8)) {
        add(program, random_scalar_float(random, program->float_bytes));
    } else if (ONE_IN(program->is_loop ? 24 : 8)) {
        add(program, random_scalar(random));
    } else if (ONE_IN(10)) {
        add(program, BLTU_A0_A1);
    } else if (program->length && ONE_IN(10)) {
        add_before(program, DECREMENT_T2);
        add(program, BGTZ_T2);
        aim(program, program->length - 1,
            random_below(random, program->length - 2));
    } else if (program->has_matrix && ONE_IN(2)) {
        add(program, random_matrix(random, limit));
    } else if (program->index_bytes && !ONE_IN(3)) {
        add_access(random, program, *vtype);
    } else {
        add(program,
            random_arithmetic(random, random_below(random, opcode_count),
                              *vtype, limit));
    }
}

static void add_scalar(Random *random, Program *program)
{
    bool store = ONE_IN(2);

    if (ONE_IN(3)) {
        add(program, random_scalar_float(random, program->float_bytes));
    } else if (!program->index_bytes || ONE_IN(2)) {
        add(program, random_integer(random));
    } else if (ONE_IN(3)) {
        /* addi a4, a4, up to 504, which walks into the pages that fault. */
        add(program, 0x00070713 | 8 * random_below(random, 64) << 20);
    } else {
        program->stores |= store;
        add(program, random_scalar_access(random, store));
    }
}

void random_program(Random *random, Program *program, bool for_stock,
                    bool is_loop)
{
    uint32_t scalar_share = 1 + random_below(random, 6);
    size_t count = 2 + random_below(random, is_loop ? 24 : 14);
    uint32_t vtype;
    size_t end;

    start(random, program);
    program->for_stock = for_stock;
    program->is_loop = is_loop;
    program->has_matrix = !for_stock && ONE_IN(4);
    program->index_bytes =
        ONE_IN(is_loop ? 2 : 3) ? 1 << random_below(random, 4) : 0;
    /* The matrix instructions need LMUL=1. */
    vtype = program->first_vtype &= program->has_matrix ? ~7U : ~0U;

    if (is_loop && !ONE_IN(4)) {
        add(program, random_configure(random, vtype));
    }
    while (program->length < count) {
        if (is_loop && ONE_IN(scalar_share) && !ONE_IN(8)) {
            add_scalar(random, program);
        } else {
            add_any(random, program, &vtype);
        }
    }
    end = program->length;
    if (is_loop) {
        add_before(program, DECREMENT_T2);
        add(program, BGTZ_T2);
        aim(program, program->length - 1, ONE_IN(4));
    }
    for (size_t at = 0; at < end; at++) {
        if (program->words[at] == BLTU_A0_A1) {
            aim(program, at, at + 1 + random_below(random, end - at));
        }
    }
}
