/* SPDX-License-Identifier: GPL-2.0-or-later */
/* SpacemiT's cores, and the hooks through which QEMU's CPU code reaches us. */

#ifndef SMT_CPU_SPACEMIT_H
#define SMT_CPU_SPACEMIT_H

#include "cpu.h"

#define SPACEMIT_VENDOR_ID 0x710

#define CSR_MCPM 0x7c1
#define MCPM_FIRMWARE BIT_ULL(0) /* Firmware sets it; no effect is known. */
#define MCPM_BF16 BIT_ULL(32)

#define XSMTVDOT_VLEN 256
#define XSMTVDOTII_VLEN 1024

typedef struct SpacemitCore {
    const char *cpu_name;
    unsigned vlen;
    uint64_t marchid;
    uint64_t mimpid;
    /* Vector elements must be naturally aligned in memory. */
    bool aligned_elements;
    /* What runs while vill is set. */
    bool matrix_under_vill;
    bool moves_under_vill;

    /* As /proc/cpuinfo has them. The CPU model is built from `isa` too. */
    const char *model_name;
    const char *uarch;
    const char *isa;
    /* Extensions that the core has and its `isa` leaves out. */
    const char *unlisted;

    /* Its harts on its board, and the core of the board's other harts. */
    uint32_t harts;
    const struct SpacemitCore *sibling;
} SpacemitCore;

/* Returns QEMU's entry for a multi-letter extension, or NULL. */
const RISCVIsaExtData *spacemit_find_extension(const char *name);

static inline bool has_smt_matrix_p(const RISCVCPUConfig *cfg)
{
    return cfg->ext_xsmtvdot || cfg->ext_xsmtvdotii;
}

static inline bool spacemit_has_mcpm(const RISCVCPUConfig *cfg)
{
    return cfg->spacemit_core || cfg->ext_xsmtvdotii;
}

void spacemit_cpu_add_properties(Object *obj);
bool spacemit_cpu_finalize(RISCVCPU *cpu, Error **errp);
void spacemit_cpu_reset(RISCVCPU *cpu);

#ifndef CONFIG_USER_ONLY
void spacemit_register_csrs(void);
extern const VMStateDescription vmstate_spacemit;
#endif

#endif
