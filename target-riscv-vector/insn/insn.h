/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The one description of a standard vector instruction, for translation,
 * explanations and tools. It needs no QEMU header. It says what a word is, and
 * leaves to QEMU whether that is legal on some CPU and under some vtype.
 */

#ifndef RVV_INSN_INSN_H
#define RVV_INSN_INSN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

typedef enum RvvOp {
#define INSN(name, ...) RVV_##name,
#include "insns.def"
#undef INSN
} RvvOp;

typedef enum RvvClass {
  RVV_CONFIGURE,
  RVV_LOAD,
  RVV_STORE,
  RVV_INTEGER,
  RVV_WIDENING, /* Integer instructions that widen, extend or narrow. */
  RVV_FIXED_POINT,
  RVV_COMPARE,
  RVV_FLOAT,
  RVV_CONVERT,
  RVV_REDUCE,
  RVV_MASK,
  RVV_PERMUTE,
  RVV_CRYPTO,
  RVV_SCALAR_FLOAT, /* The one class that is not of vector instructions. */
} RvvClass;

/* What an operand's field stands for. */
typedef enum RvvShape {
  RVV_SHAPE_NONE,
  /* A register group of vl elements: of SEW bits, twice that, and so on. */
  RVV_SHAPE_SEW,
  RVV_SHAPE_WIDE,
  RVV_SHAPE_HALF,
  RVV_SHAPE_QUARTER,
  RVV_SHAPE_EIGHTH,
  RVV_SHAPE_INDEX16,
  RVV_SHAPE_EEW, /* As an access's width field says. */
  /* One register: a mask, element 0, or the first four elements. */
  RVV_SHAPE_MASK,
  RVV_SHAPE_FIRST,
  RVV_SHAPE_WIDE_FIRST,
  RVV_SHAPE_FIRST_GROUP,
  /* RvvInsn.registers of them, whatever vl and vtype are. */
  RVV_SHAPE_WHOLE,
  /* Scalar registers, and immediates. */
  RVV_SHAPE_X,
  RVV_SHAPE_F,
  RVV_SHAPE_SIGNED,
  RVV_SHAPE_UNSIGNED,
} RvvShape;

typedef struct RvvOperand {
  RvvShape shape;
  int value; /* The register's number, or the immediate. */
} RvvOperand;

typedef struct RvvInsn {
  uint32_t word;
  RvvOp op;
  RvvClass kind;
  /* A store's vd is its data, which it reads. */
  RvvOperand vd;
  RvvOperand vs2;
  RvvOperand vs1;
  /* The addend of a scalar fused multiply-add. */
  RvvOperand rs3;
  bool reads_vd;
  /* As a mask, or as carries or a choice. */
  bool reads_v0;
  /* It needs mstatus.FS on and a valid frm. */
  bool is_float;
  unsigned fields;      /* In a segment; 1 for all but accesses. */
  unsigned registers;   /* For RVV_SHAPE_WHOLE. */
  unsigned width_bytes; /* An access's width field, or a scalar's format. */
  unsigned rm;          /* Of scalar floating point that rounds, else 0. */
  uint32_t vtype;       /* Of vsetvli and vsetivli. */
} RvvInsn;

/* Returns false if `word` is not in insns.def. */
bool rvv_decode(uint32_t word, RvvInsn* insn);

/* As assemblers spell it, without aliases: "vlseg2e8.v", "vadd.vx". */
typedef struct RvvMnemonic {
  char text[24];
} RvvMnemonic;

RvvMnemonic rvv_mnemonic(const RvvInsn* insn);

/* Only these can fault. */
static inline bool rvv_is_access(const RvvInsn* insn) {
  return insn->kind == RVV_LOAD || insn->kind == RVV_STORE;
}

/* What the sizes of the operands depend on. */
typedef struct RvvLayout {
  unsigned vlenb;
  unsigned sew_bytes;
  unsigned vlmax;
} RvvLayout;

/* 0 for an operand that is a mask, or is not in vector registers. */
unsigned rvv_element_bytes(const RvvInsn* insn, RvvOperand operand,
                           const RvvLayout* layout);

/* The bytes of the whole registers that an operand, or one field, takes up. */
unsigned rvv_group_bytes(const RvvInsn* insn, RvvOperand operand,
                         const RvvLayout* layout);

/* Bit n of each stands for register n. */
typedef struct RvvRegisters {
  uint32_t v;
  uint32_t x;
  uint32_t f;
} RvvRegisters;

/* Elements that it leaves undisturbed do not count as read. */
RvvRegisters rvv_reads(const RvvInsn* insn, const RvvLayout* layout);
RvvRegisters rvv_writes(const RvvInsn* insn, const RvvLayout* layout);

#ifdef __cplusplus
}
#endif

#endif
