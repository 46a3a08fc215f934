/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Start-up and traps for the bare-metal tests; see machine.h. */

    .text
    .globl _start
_start:
    csrr a0, mhartid
    addi t0, a0, 1
    slli t0, t0, 16
    li sp, 0x80400000
    add sp, sp, t0
    lla t0, trap
    csrw mtvec, t0
    /* VS and FS on, and all memory open to the lower privileges. */
    li t0, 1 << 9 | 1 << 13
    csrs mstatus, t0
    li t0, -1
    csrw pmpaddr1, t0
    li t0, 0x1f << 8
    csrw pmpcfg0, t0
    call hart_main
1:  wfi
    j 1b

/* Records the cause in mscratch, and goes on in machine mode, 4 bytes later. */
    .balign 4
trap:
    csrw mscratch, t0
    csrr t0, mepc
    addi t0, t0, 4
    csrw mepc, t0
    li t0, 3 << 11
    csrs mstatus, t0
    csrr t0, mcause
    csrrw t0, mscratch, t0
    mret
