/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From an instruction word to an SmtInsn, by way of xsmtvdot.decode. */

#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "smt/decode/insn.h"

/* The generated decoder passes this to the trans_ functions. */
typedef SmtInsn DisasContext;

static int times_2(DisasContext *insn, int field)
{
    return field * 2;
}

#include "decode-xsmtvdot.c.inc"

static bool take_operands(SmtInsn *insn, const arg_tile *a)
{
    insn->int4 = !a->int8;
    insn->vd = a->vd;
    insn->vs1 = a->vs1;
    insn->vs2 = a->vs2;
    insn->aux = a->aux;
    insn->imm = a->imm;

    /* An int4 mask segment is half a register (8.3). */
    return !(insn->op == SMT_SPARSE && insn->int4 && insn->imm > 1);
}

#define INSN(PATTERN, NAME, OP, ...)                                           \
    static bool trans_##PATTERN(SmtInsn *insn, arg_tile *a)                    \
    {                                                                          \
        *insn = (SmtInsn){ .name = (NAME), .op = (OP), __VA_ARGS__ };          \
        return take_operands(insn, a);                                         \
    }

#define UU .a_signed = false, .b_signed = false
#define US .a_signed = false, .b_signed = true
#define SU .a_signed = true, .b_signed = false
#define SS .a_signed = true, .b_signed = true

INSN(vmadot, "vmadot", SMT_DOT, SS)
INSN(vmadotu, "vmadotu", SMT_DOT, UU)
INSN(vmadotus, "vmadotus", SMT_DOT, US)
INSN(vmadotsu, "vmadotsu", SMT_DOT, SU)
INSN(vmadot1, "vmadot1", SMT_DOT, SS, .slide = 1)
INSN(vmadot1u, "vmadot1u", SMT_DOT, UU, .slide = 1)
INSN(vmadot1us, "vmadot1us", SMT_DOT, US, .slide = 1)
INSN(vmadot1su, "vmadot1su", SMT_DOT, SU, .slide = 1)
INSN(vmadot2, "vmadot2", SMT_DOT, SS, .slide = 2)
INSN(vmadot2u, "vmadot2u", SMT_DOT, UU, .slide = 2)
INSN(vmadot2us, "vmadot2us", SMT_DOT, US, .slide = 2)
INSN(vmadot2su, "vmadot2su", SMT_DOT, SU, .slide = 2)
INSN(vmadot3, "vmadot3", SMT_DOT, SS, .slide = 3)
INSN(vmadot3u, "vmadot3u", SMT_DOT, UU, .slide = 3)
INSN(vmadot3us, "vmadot3us", SMT_DOT, US, .slide = 3)
INSN(vmadot3su, "vmadot3su", SMT_DOT, SU, .slide = 3)

INSN(vmadot_sp, "vmadot.sp", SMT_SPARSE, SS)
INSN(vmadotu_sp, "vmadotu.sp", SMT_SPARSE, UU)
INSN(vmadotus_sp, "vmadotus.sp", SMT_SPARSE, US)
INSN(vmadotsu_sp, "vmadotsu.sp", SMT_SPARSE, SU)

INSN(vmadot_hp, "vmadot.hp", SMT_SCALED, SS)
INSN(vmadotu_hp, "vmadotu.hp", SMT_SCALED, UU)
INSN(vmadotus_hp, "vmadotus.hp", SMT_SCALED, US)
INSN(vmadotsu_hp, "vmadotsu.hp", SMT_SCALED, SU)

INSN(vfwmadot, "vfwmadot", SMT_FLOAT)
INSN(vfwmadot1, "vfwmadot1", SMT_FLOAT, .slide = 1)
INSN(vfwmadot2, "vfwmadot2", SMT_FLOAT, .slide = 2)
INSN(vfwmadot3, "vfwmadot3", SMT_FLOAT, .slide = 3)

INSN(vpack, "vpack.vv", SMT_PACK)
INSN(vupack, "vupack.vv", SMT_UNPACK)
INSN(vnpack, "vnpack.vv", SMT_NARROW)
INSN(vnspack, "vnspack.vv", SMT_NARROW_SAT)
INSN(vnpack4, "vnpack4.vv", SMT_NARROW4)
INSN(vnspack4, "vnspack4.vv", SMT_NARROW4_SAT)

bool smt_decode(uint32_t word, SmtInsn *insn)
{
    return decode_word(insn, word);
}
