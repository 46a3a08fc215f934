# SPDX-License-Identifier: GPL-2.0-or-later
# One assembler macro for each @format of xsmtvdot.decode. It checks the
# operands and adds them to \bits, the fixed bits of the instruction.

.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
.set .Lsmt.number.v\n, \n
.endr

# Sets .Lsmt.\role to the number of \reg, the first of \count registers.
.macro smt.operand role, reg, count
  .set .Lsmt.\role, 0
  .ifndef .Lsmt.number.\reg
    .error "\role must be one of v0 to v31, not \reg"
  .elseif .Lsmt.number.\reg % \count
    .error "\role names a register pair and must be even, not \reg"
  .else
    .set .Lsmt.\role, .Lsmt.number.\reg
  .endif
  .set .Lsmt.\role\().end, .Lsmt.\role + \count
.endm

.macro smt.source role, reg, count
  smt.operand \role, \reg, \count
  .if (.Lsmt.vd < .Lsmt.\role\().end) && (.Lsmt.\role < .Lsmt.vd.end)
    .error "vd must not overlap \role, which is \reg"
  .endif
.endm

.macro smt.start bits, vd, vd_count, vs1, vs1_count, vs2
  smt.operand vd, \vd, \vd_count
  smt.source vs1, \vs1, \vs1_count
  smt.source vs2, \vs2, 1
  .set .Lsmt.word, \bits | (.Lsmt.vd << 7) | (.Lsmt.vs1 << 15) | (.Lsmt.vs2 << 20)
.endm

.macro smt.add value
  .set .Lsmt.word, .Lsmt.word | (\value)
.endm

.macro smt.v0_or_v1 role, reg
  smt.source \role, \reg, 1
  .if .Lsmt.\role > 1
    .error "\role must be v0 or v1, not \reg"
  .endif
  smt.add (.Lsmt.\role&1)<<25
.endm

.macro smt.immediate value, max
  .set .Lsmt.imm, \value
  .if (.Lsmt.imm < 0) || (.Lsmt.imm > \max)
    .error "the immediate must be from 0 to \max, not \value"
  .endif
.endm

.macro smt.type type, one, other
  .ifnc \type,\one
    .ifnc \type,\other
      .error "this instruction has no type \type"
    .endif
  .endif
  .ifc \type,i8
    smt.add 1<<29
  .endif
.endm

# Every assembler has the U form of .insn, which marks the word as code.
.macro smt.finish
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    .if ((.Lsmt.word >> 7) & 31) == \n
      .insn u 0x2b, x\n, (.Lsmt.word >> 12) & 0xfffff
    .endif
  .endr
.endm

.macro smt.format.dot bits, vd:req, vs1:req, vs2:req, type=i8
  smt.start \bits, \vd, 2, \vs1, 1, \vs2
  smt.type \type, i8, i4
  smt.finish
.endm

.macro smt.format.slide bits, vd:req, vs1:req, vs2:req, type=i8
  smt.start \bits, \vd, 2, \vs1, 2, \vs2
  smt.type \type, i8, i8
  smt.finish
.endm

.macro smt.format.sparse bits, vd:req, vs1:req, vs2:req, mask:req, imm:req, type=i8
  smt.start \bits, \vd, 2, \vs1, 2, \vs2
  smt.v0_or_v1 mask, \mask
  smt.type \type, i8, i4
  .ifc \type,i4
    smt.immediate \imm, 1
  .else
    smt.immediate \imm, 3
  .endif
  smt.add ((.Lsmt.imm&2)<<14)|((.Lsmt.imm&1)<<7)
  smt.finish
.endm

.macro smt.format.scaled bits, vd:req, vs1:req, vs2:req, scale:req, imm:req, type=i8
  smt.start \bits, \vd, 1, \vs1, 1, \vs2
  smt.v0_or_v1 scale, \scale
  smt.type \type, i8, i4
  smt.immediate \imm, 7
  smt.add .Lsmt.imm<<12
  smt.finish
.endm

# MCPM chooses the format, so the suffix encodes nothing.
.macro smt.format.float bits, vd:req, vs1:req, vs2:req, type=fp16
  smt.start \bits, \vd, 2, \vs1, 1, \vs2
  smt.type \type, fp16, bf16
  smt.finish
.endm

.macro smt.format.fslide bits, vd:req, vs1:req, vs2:req, type=fp16
  smt.start \bits, \vd, 2, \vs1, 2, \vs2
  smt.type \type, fp16, bf16
  smt.finish
.endm

.macro smt.format.pack bits, vd:req, vs1:req, vs2:req, imm:req
  smt.start \bits, \vd, 2, \vs1, 1, \vs2
  smt.immediate \imm, 3
  smt.add .Lsmt.imm<<12
  smt.finish
.endm

.macro smt.format.narrow bits, vd:req, vs1:req, vs2:req, imm:req
  smt.start \bits, \vd, 1, \vs1, 1, \vs2
  smt.immediate \imm, 3
  smt.add .Lsmt.imm<<12
  smt.finish
.endm
