/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From an instruction word to an SmtInsn, by the table that forms.py makes. */

#include "insn.h"

#include <stddef.h>

/* What a pattern of xsmtvdot.decode does, which its encoding does not say. */
#define BIND(pattern, ...) static const SmtInsn pattern = { .op = __VA_ARGS__ };

#define UU .a_signed = false, .b_signed = false
#define US .a_signed = false, .b_signed = true
#define SU .a_signed = true, .b_signed = false
#define SS .a_signed = true, .b_signed = true
#define FLOAT .is_float = true
#define WIDE_SOURCES .has_wide_sources = true
/* But for its int4 form. */
#define XSMTVDOT .in_xsmtvdot = true

BIND(vmadot, SMT_DOT, SS, XSMTVDOT)
BIND(vmadotu, SMT_DOT, UU, XSMTVDOT)
BIND(vmadotus, SMT_DOT, US, XSMTVDOT)
BIND(vmadotsu, SMT_DOT, SU, XSMTVDOT)
BIND(vmadot1, SMT_DOT, SS, XSMTVDOT, .slide = 1)
BIND(vmadot1u, SMT_DOT, UU, XSMTVDOT, .slide = 1)
BIND(vmadot1us, SMT_DOT, US, XSMTVDOT, .slide = 1)
BIND(vmadot1su, SMT_DOT, SU, XSMTVDOT, .slide = 1)
BIND(vmadot2, SMT_DOT, SS, XSMTVDOT, .slide = 2)
BIND(vmadot2u, SMT_DOT, UU, XSMTVDOT, .slide = 2)
BIND(vmadot2us, SMT_DOT, US, XSMTVDOT, .slide = 2)
BIND(vmadot2su, SMT_DOT, SU, XSMTVDOT, .slide = 2)
BIND(vmadot3, SMT_DOT, SS, XSMTVDOT, .slide = 3)
BIND(vmadot3u, SMT_DOT, UU, XSMTVDOT, .slide = 3)
BIND(vmadot3us, SMT_DOT, US, XSMTVDOT, .slide = 3)
BIND(vmadot3su, SMT_DOT, SU, XSMTVDOT, .slide = 3)

BIND(vmadot_sp, SMT_SPARSE, SS)
BIND(vmadotu_sp, SMT_SPARSE, UU)
BIND(vmadotus_sp, SMT_SPARSE, US)
BIND(vmadotsu_sp, SMT_SPARSE, SU)

BIND(vmadot_hp, SMT_SCALED, SS, FLOAT)
BIND(vmadotu_hp, SMT_SCALED, UU, FLOAT)
BIND(vmadotus_hp, SMT_SCALED, US, FLOAT)
BIND(vmadotsu_hp, SMT_SCALED, SU, FLOAT)

BIND(vfwmadot, SMT_FLOAT, FLOAT)
BIND(vfwmadot1, SMT_FLOAT, .slide = 1, FLOAT)
BIND(vfwmadot2, SMT_FLOAT, .slide = 2, FLOAT)
BIND(vfwmadot3, SMT_FLOAT, .slide = 3, FLOAT)

BIND(vpack_vv, SMT_PACK)
BIND(vupack_vv, SMT_UNPACK)
BIND(vnpack_vv, SMT_NARROW, WIDE_SOURCES)
BIND(vnspack_vv, SMT_NARROW_SAT, WIDE_SOURCES)
BIND(vnpack4_vv, SMT_NARROW4)
BIND(vnspack4_vv, SMT_NARROW4_SAT)

/* These mirror the classes of forms.py. */

typedef struct {
    uint8_t position;
    uint8_t length;
    uint8_t shift;
} Piece;

enum { MAX_PIECES = 2 };

typedef struct {
    SmtRole role;
    uint8_t registers;
    Piece pieces[MAX_PIECES];
} Operand;

typedef struct {
    const SmtInsn *binding;
    const char *mnemonic;
    const char *printed_type;
    uint32_t mask;
    uint32_t fixed;
    unsigned input_bits;
    Operand operands[SMT_MAX_OPERANDS];
} Form;

#define ROLE_vd SMT_VD
#define ROLE_vs1 SMT_VS1
#define ROLE_vs2 SMT_VS2
#define ROLE_mask SMT_AUX
#define ROLE_scale SMT_AUX
#define ROLE_imm SMT_IMM

#define OPERAND(name, registers, ...)                                          \
    { ROLE_##name, registers, { __VA_ARGS__ } },
#define FORM(pattern, mnemonic, mask, fixed, bits, type, ...)                  \
    { &(pattern), mnemonic, type, mask, fixed, bits, { __VA_ARGS__ } },

static const Form forms[] = {
#include "xsmtvdot-forms.inc"
};

static void take_operand(const Operand *operand, uint32_t word, SmtInsn *insn)
{
    unsigned *const by_role[] = {
        [SMT_VD] = &insn->vd,   [SMT_VS1] = &insn->vs1, [SMT_VS2] = &insn->vs2,
        [SMT_AUX] = &insn->aux, [SMT_IMM] = &insn->imm,
    };
    unsigned value = 0;

    for (int i = 0; i < MAX_PIECES; i++) {
        Piece piece = operand->pieces[i];

        value |= (word >> piece.position) % (1U << piece.length) << piece.shift;
    }
    *by_role[operand->role] = value;
    insn->operands[insn->operand_count++] =
        (SmtOperand){ operand->role, operand->registers, value };
}

static void take_form(const Form *form, uint32_t word, SmtInsn *insn)
{
    *insn = *form->binding;
    insn->name = form->mnemonic;
    insn->type = form->printed_type;
    insn->input_bits = form->input_bits;
    insn->int4 = form->input_bits == 4;
    insn->in_xsmtvdot &= !insn->int4;
    for (int i = 0; i < SMT_MAX_OPERANDS && form->operands[i].pieces->length;
         i++) {
        take_operand(&form->operands[i], word, insn);
    }
}

bool smt_decode(uint32_t word, SmtInsn *insn)
{
    enum { MAJOR_OPCODE = 0x7f };

    /* The profiler asks about every word, and most are not ours. */
    if ((word ^ forms->fixed) & MAJOR_OPCODE) {
        return false;
    }
    for (size_t i = 0; i < sizeof(forms) / sizeof(*forms); i++) {
        if ((word & forms[i].mask) == forms[i].fixed) {
            take_form(&forms[i], word, insn);
            return true;
        }
    }
    return false;
}

uint32_t smt_registers(const SmtInsn *insn, SmtRole role)
{
    for (unsigned i = 0; i < insn->operand_count; i++) {
        const SmtOperand *operand = &insn->operands[i];

        if (operand->role == role) {
            return ((1U << operand->registers) - 1) << operand->value;
        }
    }
    return 0;
}

/* A product adds to vd. */
uint32_t smt_reads(const SmtInsn *insn)
{
    return smt_registers(insn, SMT_VS1) | smt_registers(insn, SMT_VS2) |
           smt_registers(insn, SMT_AUX) |
           (smt_is_pack(insn) ? 0 : smt_writes(insn));
}

uint32_t smt_writes(const SmtInsn *insn)
{
    return smt_registers(insn, SMT_VD);
}

/*
 * B is one register, and each of its elements meets each row of A. A sparse B
 * counts as its stored half.
 */
unsigned smt_macs(const SmtInsn *insn, unsigned vlenb)
{
    unsigned rows = vlenb == 32 ? 4 : 8;

    return smt_is_pack(insn) ? 0 : vlenb * 8 / insn->input_bits * rows;
}
