# SPDX-License-Identifier: GPL-2.0-or-later
# The checks of operands that make_header.py builds each instruction's macro
# from. Each sets .Lsmt.\role to the operand's value.

.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
.set .Lsmt.number.v\n, \n
.endr

# \reg is the first of \count registers.
.macro smt.register role, reg, largest, count
  .set .Lsmt.\role, 0
  .ifndef .Lsmt.number.\reg
    .error "\role must be one of v0 to v31, not \reg"
  .elseif .Lsmt.number.\reg % \count
    .error "\role names a register pair and must be even, not \reg"
  .elseif .Lsmt.number.\reg <= \largest
    .set .Lsmt.\role, .Lsmt.number.\reg
  .elseif \largest == 1
    .error "\role must be v0 or v1, not \reg"
  .else
    .error "\role must be one of v0 to v\largest, not \reg"
  .endif
  .set .Lsmt.\role\().end, .Lsmt.\role + \count
.endm

.macro smt.apart role, reg
  .if (.Lsmt.vd < .Lsmt.\role\().end) && (.Lsmt.\role < .Lsmt.vd.end)
    .error "vd must not overlap \role, which is \reg"
  .endif
.endm

.macro smt.immediate role, value, largest
  .set .Lsmt.\role, \value
  .if (.Lsmt.\role < 0) || (.Lsmt.\role > \largest)
    .error "the immediate must be from 0 to \largest, not \value"
  .endif
.endm

# Every assembler has the U form of .insn, which marks .Lsmt.word as code.
.macro smt.emit
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    .if ((.Lsmt.word >> 7) & 31) == \n
      .insn u 0x2b, x\n, (.Lsmt.word >> 12) & 0xfffff
    .endif
  .endr
.endm
