/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the virt machine takes from the boards: the timer and the device tree.
 */

#include "qemu/osdep.h"
#include "smt/cpu/spacemit.h"
#include "hw/intc/riscv_aclint.h"
#include "system/device_tree.h"

uint32_t spacemit_timer_hz(RISCVCPU *cpu)
{
    return cpu->cfg.spacemit_board ? SPACEMIT_TIMER_HZ
                                   : RISCV_ACLINT_DEFAULT_TIMEBASE_FREQ;
}

static void set_property(void *fdt, const char *node, const char *name,
                         const void *value, int size)
{
    qemu_fdt_add_path(fdt, node);
    qemu_fdt_setprop(fdt, node, name, value, size);
}

/*
 * OpenSBI would boot on whichever hart comes first, and Linux calls that one
 * CPU 0. Programs take a CPU's number for its hart's.
 */
static void boot_on_hart_0(void *fdt)
{
    static const char node[] = "/chosen/opensbi-config";

    qemu_fdt_add_path(fdt, node);
    qemu_fdt_setprop_string(fdt, node, "compatible", "opensbi,config");
    qemu_fdt_setprop_phandle(fdt, node, "cold-boot-harts", "/cpus/cpu@0");
}

void spacemit_write_fdt(RISCVCPU *cpu, void *fdt)
{
    /* The machine counts its own up from 1, and libfdt's start at 0x8000. */
    enum { FIRST_PHANDLE = 0x7000 };
    const RISCVCPUConfig *cfg = &cpu->cfg;
    const SpacemitBoard *board = cfg->spacemit_board;
    int hart = (int)cpu->env.mhartid;

    if (board) {
        bool is_ai = !(cfg->spacemit_harts & ~board->ai_harts) &&
                     (cfg->ext_xsmtvdot || cfg->ext_xsmtvdotii);

        spacemit_describe_hart(cfg->spacemit_core, hart, is_ai,
                               FIRST_PHANDLE + hart / SPACEMIT_CLUSTER_HARTS,
                               set_property, fdt);
        if (hart == 0) {
            boot_on_hart_0(fdt);
        }
    }
}
