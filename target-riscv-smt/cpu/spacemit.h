/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The hooks through which QEMU's CPU and machine code reaches us. */

#ifndef SMT_CPU_SPACEMIT_H
#define SMT_CPU_SPACEMIT_H

#include "cpu.h"
#include "smt/cpu/boards.h"

#define CSR_MCPM 0x7c1
#define MCPM_FIRMWARE BIT_ULL(0) /* Firmware sets it; no effect is known. */
#define MCPM_BF16 BIT_ULL(32)

/* Returns QEMU's entry for a multi-letter extension, or NULL. */
const RISCVIsaExtData *spacemit_find_extension(const char *name);

/* Whether it has a matrix unit, or can move to a hart that has. */
static inline bool has_smt_matrix_p(const RISCVCPUConfig *cfg)
{
    return cfg->spacemit_core || cfg->ext_xsmtvdot || cfg->ext_xsmtvdotii;
}

static inline bool spacemit_has_mcpm(const RISCVCPUConfig *cfg)
{
    return cfg->spacemit_core || cfg->ext_xsmtvdotii;
}

/* Signal frames and gdb's registers have room for the widest core. */
static inline unsigned spacemit_widest_vlenb(const RISCVCPUConfig *cfg)
{
#ifdef CONFIG_USER_ONLY
    bool is_mixed = cfg->spacemit_board;
#else
    bool is_mixed = cfg->smt_mixed_cores;
#endif

    return is_mixed ? cfg->spacemit_board->ai_core->vlen / 8 : cfg->vlenb;
}

void spacemit_cpu_add_properties(Object *obj);
/* These two come before and after QEMU checks the CPU's extensions. */
bool spacemit_cpu_prepare(RISCVCPU *cpu, Error **errp);
bool spacemit_cpu_finalize(RISCVCPU *cpu, Error **errp);
void spacemit_cpu_reset(RISCVCPU *cpu);

/* Makes it the core that `harts` have. They are all of one class. */
void spacemit_take_core(RISCVCPU *cpu, uint32_t harts);

/* The same, with the matrix unit if all of them have one. */
void spacemit_place(RISCVCPU *cpu, uint32_t harts);

#ifdef CONFIG_USER_ONLY
/* The fields of env->vector_control, and their values. */
FIELD(V_CONTROL, CURRENT, 0, 2)
FIELD(V_CONTROL, NEXT, 2, 2)
FIELD(V_CONTROL, INHERIT, 4, 1)
enum { V_CONTROL_DEFAULT, V_CONTROL_OFF, V_CONTROL_ON };

static inline bool spacemit_vector_is_off(CPURISCVState *env)
{
    return FIELD_EX8(env->vector_control, V_CONTROL, CURRENT) == V_CONTROL_OFF;
}

/* Whether the board's kernel keeps this CSR from programs. */
bool spacemit_denies_csr(CPURISCVState *env, int csr);

uint64_t spacemit_read_time(void);
#else
void spacemit_register_csrs(void);
extern const VMStateDescription vmstate_spacemit;

/* Undoes what a snapshot of an older format changed in the machine. */
void spacemit_forget_snapshot(RISCVCPU *cpu);

/* The frequency of the timer in a virt machine of such CPUs. */
uint32_t spacemit_timer_hz(RISCVCPU *cpu);

void spacemit_write_fdt(RISCVCPU *cpu, void *fdt);
#endif

#endif
