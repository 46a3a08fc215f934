/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the emulator hands to the compiler of hot loops: a graph of blocks, each
 * a list of TCG's ops. It needs no header of QEMU's or LLVM's.
 *
 * Compiled code works in transactions. The CPU state in memory is always that
 * of the last checkpoint, whose place is stored beside it, and one comes before
 * each store to guest memory. So whatever is rare, a fault included, just
 * abandons the loop, and translated code goes on from that place. A small loop
 * holds its checkpoints in registers, and stores the last when it ends.
 */

#ifndef RVV_COMPILER_REGION_H
#define RVV_COMPILER_REGION_H

#include "../kernels/memory.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These have TCG's operands: outputs, inputs, and then constants. */
/* clang-format off */
#define LOOP_TCG_OPS(X)                                                        \
  X(mov) X(add) X(sub) X(neg) X(mul) X(mulsh) X(muluh) X(muls2) X(mulu2)       \
  X(divs) X(divu) X(rems) X(remu) X(divs2) X(divu2)                            \
  X(and) X(or) X(xor) X(not) X(andc) X(orc) X(eqv) X(nand) X(nor)              \
  X(shl) X(shr) X(sar) X(rotl) X(rotr) X(clz) X(ctz) X(ctpop)                  \
  X(bswap16) X(bswap32) X(bswap64) X(deposit) X(extract) X(sextract)           \
  X(extract2) X(ext_i32_i64) X(extu_i32_i64) X(extrl_i64_i32) X(extrh_i64_i32) \
  X(setcond) X(negsetcond) X(movcond) X(brcond) X(br) X(set_label)
/* clang-format on */

typedef enum LoopOpcode {
#define OPCODE(name) LOOP_##name,
  LOOP_TCG_OPS(OPCODE)
#undef OPCODE
  /* value, base, offset, bytes, signed: of the emulator's or a plugin's. */
  LOOP_LOAD,
  LOOP_STORE,
  /* The same of guest memory, at a host address. */
  LOOP_GUEST_LOAD,
  LOOP_GUEST_STORE,
  /* Whether it orders stores before loads. */
  LOOP_FENCE,
  /* The index of a LoopCall, the result or a constant, and the arguments. */
  LOOP_CALL,
  /* A block or LOOP_NO_BLOCK, the place to leave at if so, and how often. */
  LOOP_GO,
  /* A place. */
  LOOP_CHECKPOINT,
  LOOP_ABANDON,
} LoopOpcode;

enum { LOOP_NO_BLOCK = -1 };

/* A condition is one of these, plus 1 for its opposite. */
typedef enum LoopCondition {
  LOOP_NEVER = 0,
  LOOP_LT = 2,
  LOOP_GT = 6,
  LOOP_EQ = 8,
  LOOP_LTU = 10,
  LOOP_TSTEQ = 12,
  LOOP_GTU = 14,
} LoopCondition;

enum { LOOP_BSWAP_SIGNED = 4 };

typedef enum LoopOperandKind {
  LOOP_CONSTANT,
  LOOP_TEMP,    /* By number. It lives within a block. */
  LOOP_FIELD,   /* The CPU state at this offset. */
  LOOP_ADDRESS, /* The address of that. */
} LoopOperandKind;

typedef struct LoopOperand {
  LoopOperandKind kind;
  unsigned bits;
  int64_t value;
} LoopOperand;

enum { LOOP_MAX_OPERANDS = 8 };

typedef struct LoopOp {
  LoopOpcode opcode;
  unsigned count;
  LoopOperand args[LOOP_MAX_OPERANDS];
} LoopOp;

/* The type of a function, which says where to find it as bitcode. */
typedef enum LoopCallee {
  LOOP_OTHER,
  LOOP_VECTOR_KERNEL,
  LOOP_SCALAR_KERNEL,
  LOOP_TILE_KERNEL,
  LOOP_COPY,
  LOOP_ACCESS_MEMORY,
} LoopCallee;

typedef struct LoopCall {
  LoopCallee callee;
  /* It is called if it cannot be inlined, on a copy of these registers. */
  const void* function;
  uint32_t reads;
  uint32_t writes;
  bool is_rare;

  RvvForm form;
  /* With the flags and vxrm that the loop may assume. */
  uint64_t control;
  /* It returns RVV_FINISHED, or where it stopped. */
  bool may_stop;
  RvvTransferForm transfer;
  bool masked_off_ones;
  uint64_t misaligned;
  /* For LOOP_ACCESS_MEMORY: a temp with the host's address for its base, if all
   * that the access reaches lies at that distance. */
  LoopOperand host;
  /* An SmtTileForm. */
  uint32_t tile[8];
} LoopCall;

typedef struct LoopBlock {
  const LoopOp* ops;
  unsigned op_count;
} LoopBlock;

/* Offsets from the CPU state. */
typedef struct LoopLayout {
  int vreg;
  int fpr;
  int size;
  /* These are 32 bits, and are not part of a transaction. */
  int vstart;
  int place;
  int trapped;
  int exit_request; /* Negative when there is one. */
  int cpu_index;
} LoopLayout;

typedef struct LoopRegion {
  uint64_t pc;
  const LoopBlock* blocks; /* The first is the entry. */
  unsigned block_count;
  const LoopCall* calls;
  LoopLayout layout;
  unsigned vlenb;
  /* Whether floating point may rely on the host's traps. */
  bool may_trap;
  /* It stores so often that its checkpoints are best held in registers. */
  bool stores_often;
  /* In user mode, the host's faults are the guest's. */
  bool may_fault;
} LoopRegion;

/* Returns false if it was abandoned, and true if it left at a checkpoint. */
typedef bool LoopCode(void* env);

/* After a fault at `access`, it must go on at `next`. Each is from its own
 * address. */
typedef struct LoopFault {
  int32_t access;
  int32_t next;
} LoopFault;

typedef struct CompiledLoop {
  LoopCode* code; /* NULL if there is an error. */
  bool relies_on_traps;
  /* NULL, or a list that ends with an `access` of 0. After any other fault, the
   * last checkpoint is in memory. */
  const LoopFault* faults;
  /* Of the kernels, those that it calls. */
  unsigned calls;
  void* memory;
  char error[160];
} CompiledLoop;

/* libloops.so's two functions, for one thread at a time. */
typedef void LoopCompile(const LoopRegion* region, CompiledLoop* result);
typedef void LoopRelease(void* memory);

#ifdef __cplusplus
}
#endif

#endif
