/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The one description of a matrix or pack instruction, for translation,
 * explanations and tools, and when it may execute. It needs no QEMU header.
 */

#ifndef SMT_DECODE_INSN_H
#define SMT_DECODE_INSN_H

#include <stdint.h>

#include "../tiles/tiles.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum SmtRole {
    SMT_VD,
    SMT_VS1,
    SMT_VS2,
    SMT_AUX, /* The mask or scale register. */
    SMT_IMM,
} SmtRole;

typedef struct SmtOperand {
    SmtRole role;
    unsigned registers; /* 2 for a pair, and 0 for an immediate. */
    unsigned value;
} SmtOperand;

enum { SMT_MAX_OPERANDS = 5 };

typedef struct SmtInsn {
    const char *name; /* Without the "smt." prefix. */
    const char *type; /* What is printed after the operands, or "". */
    SmtOp op;
    bool a_signed;
    bool b_signed;
    bool int4;
    /* It works on floats, and so needs mstatus.FS on. */
    bool is_float;
    /* Its sources' elements have twice SEW bits. */
    bool has_wide_sources;
    /* The first extension has it, and not only xsmtvdotii. */
    bool in_xsmtvdot;
    unsigned input_bits; /* Of a product; 0 for a pack. */
    unsigned slide;
    /* In the assembler's order. */
    SmtOperand operands[SMT_MAX_OPERANDS];
    unsigned operand_count;
    /* Their values by role, or 0 for one that it lacks. */
    unsigned vd;
    unsigned vs1;
    unsigned vs2;
    unsigned aux;
    unsigned imm;
} SmtInsn;

/* Returns false if no core has `word`. */
bool smt_decode(uint32_t word, SmtInsn *insn);

/* Bit n of each result stands for vector register n. */
uint32_t smt_registers(const SmtInsn *insn, SmtRole role);
uint32_t smt_reads(const SmtInsn *insn);
uint32_t smt_writes(const SmtInsn *insn);

/* The multiply-accumulates of one execution. */
unsigned smt_macs(const SmtInsn *insn, unsigned vlenb);

static inline bool smt_is_float(const SmtInsn *insn)
{
    return insn->is_float;
}

static inline bool smt_is_pack(const SmtInsn *insn)
{
    return insn->input_bits == 0;
}

static inline bool smt_needs_xsmtvdotii(const SmtInsn *insn)
{
    return !insn->in_xsmtvdot;
}

/* `sew` is log2 of bytes. */
static inline SmtTileForm smt_tile_form(const SmtInsn *insn, unsigned vlenb,
                                        unsigned sew, bool bf16)
{
    return (SmtTileForm){
        .op = insn->op,
        .vlenb = vlenb,
        .a_signed = insn->a_signed,
        .b_signed = insn->b_signed,
        .int4 = insn->int4,
        .bf16 = bf16,
        .sew_bytes = 1U << sew,
        .slide = insn->slide,
        .imm = insn->imm,
    };
}

struct RISCVCPUConfig;

/* What legality depends on. With vill set, lmul and sew are those of e8,m1. */
typedef struct SmtState {
    const struct RISCVCPUConfig *cfg;
    bool vs_on;
    bool fs_on;
    bool vstart_zero;
    bool vill;
    int lmul; /* log2 */
    int sew;  /* log2 of bytes */
} SmtState;

typedef enum SmtVerdict {
    SMT_LEGAL,
    SMT_CORE_LACKS_IT,
    SMT_VS_OFF,
    SMT_FS_OFF,
    SMT_VSTART_NOT_ZERO,
    SMT_VILL_SET,
    SMT_LMUL_NOT_1,
    SMT_OVERLAPS_VS1,
    SMT_OVERLAPS_VS2,
    SMT_OVERLAPS_AUX,
    SMT_SEW_TOO_WIDE,
} SmtVerdict;

SmtVerdict smt_check(const SmtInsn *insn, const SmtState *state);

#ifdef __cplusplus
}
#endif

#endif
