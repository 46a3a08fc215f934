/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chapter 8 of the specification, and the rules on registers. */

#include "model.h"

static int field(uint32_t word, int high, int low)
{
    return (int)(word >> low & ((2U << (high - low)) - 1));
}

static void set_signs(Instruction *insn, int signs)
{
    insn->a_signed = signs & 2;
    insn->b_signed = signs & 1;
}

static bool decode_integer(uint32_t word, Instruction *insn)
{
    static const int scaled_signs[] = { [3] = 0, [4] = 3, [5] = 2, [6] = 1 };
    int group = field(word, 28, 26);
    int funct3 = field(word, 14, 12);
    bool bit25 = field(word, 25, 25);

    insn->bits = field(word, 29, 29) ? 8 : 4;
    set_signs(insn, funct3);
    switch (group) {
    case 0:
        insn->kind = KIND_DOT;
        return bit25 && funct3 < 4 && insn->vd % 2 == 0;
    case 1:
        insn->kind = KIND_DOT;
        insn->slide = field(word, 15, 14) + 1;
        insn->vs1 &= ~1;
        return bit25 && insn->bits == 8 && insn->slide < 4 && insn->vd % 2 == 0;
    case 2:
        insn->kind = KIND_SPARSE;
        insn->aux = bit25;
        insn->imm = insn->vs1 % 2 * 2 + insn->vd % 2;
        insn->vs1 &= ~1;
        insn->vd &= ~1;
        return funct3 < 4 && (insn->bits == 8 || insn->imm < 2);
    case 7:
        return false;
    default:
        insn->kind = KIND_SCALED;
        insn->aux = bit25;
        insn->imm = funct3;
        set_signs(insn, scaled_signs[group]);
        return true;
    }
}

bool model_decode(uint32_t word, Instruction *insn)
{
    int funct3 = field(word, 14, 12);

    *insn = (Instruction){
        .vd = field(word, 11, 7),
        .vs1 = field(word, 19, 15),
        .vs2 = field(word, 24, 20),
    };
    if (field(word, 6, 0) != CUSTOM_1) {
        return false;
    }
    if (field(word, 31, 30) == 3) {
        return decode_integer(word, insn);
    }
    switch (field(word, 31, 25)) {
    case 0x4f:
        insn->kind = KIND_FLOAT;
        insn->slide = funct3 - 4;
        return funct3 >= 4 && insn->vd % 2 == 0 &&
               (insn->slide == 0 || insn->vs1 % 2 == 0);
    case 0x33:
        insn->kind = funct3 < 4 ? KIND_PACK : KIND_UNPACK;
        insn->imm = funct3 % 4;
        return insn->vd % 2 == 0;
    case 0x31:
    case 0x21:
        insn->kind = field(word, 29, 29) ? KIND_NARROW : KIND_NARROW4;
        insn->saturate = funct3 >= 4;
        insn->imm = funct3 % 4;
        return true;
    default:
        return false;
    }
}

bool model_is_legal(const Instruction *insn, int vlenb, int sew)
{
    Kind kind = insn->kind;
    uint64_t written = 1ULL << insn->vd;
    uint64_t read = 1ULL << insn->vs1 | 1ULL << insn->vs2;

    if (kind != KIND_SCALED && kind != KIND_NARROW && kind != KIND_NARROW4) {
        written |= 2ULL << insn->vd;
    }
    if (insn->slide || kind == KIND_SPARSE) {
        read |= 2ULL << insn->vs1;
    }
    if (kind == KIND_SPARSE || kind == KIND_SCALED) {
        read |= 1ULL << insn->aux;
    }
    if (vlenb == 32 && (kind != KIND_DOT || insn->bits != 8)) {
        return false;
    }
    return !(written & read) && !(kind == KIND_NARROW && sew == 64);
}

uint32_t nth_opcode(int n)
{
    /* Bits 15 and 7 are part of the opcode where a register must be even. */
    uint32_t bits = n;

    return bits >> 5 << 25 | (bits >> 1 & 15) << 12 | (bits & 1) << 7 |
           CUSTOM_1;
}
