/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Our subsection of a CPU's saved state.
 *
 * Version 1 has only MCPM. Its machines had QEMU's 10 MHz timer, and its K1
 * lacked Svade. A guest has read both from its device tree, so a restored
 * machine keeps them until it is reset. Version 2 says whether that is so.
 */

#include "qemu/osdep.h"
#include "smt/cpu/spacemit.h"
#include "hw/intc/riscv_aclint.h"
#include "hw/riscv/virt.h"
#include "migration/vmstate.h"

static void set_machine(RISCVCPU *cpu, bool is_version_1)
{
    /* On virt, only the ACLINT gives a CPU its time. */
    RISCVAclintMTimerState *timer = cpu->env.rdtime_fn_arg;
    uint32_t old_hz = RISCV_ACLINT_DEFAULT_TIMEBASE_FREQ;

    if (object_dynamic_cast(qdev_get_machine(), TYPE_RISCV_VIRT_MACHINE)) {
        timer->timebase_freq = is_version_1 ? old_hz : spacemit_timer_hz(cpu);
    }
    if (cpu->cfg.spacemit_board == &spacemit_k1 &&
        !riscv_cpu_option_set(cpu, "svade")) {
        cpu->cfg.ext_svade = !is_version_1;
    }
    cpu->env.smt_is_version_1 = is_version_1;
}

void spacemit_forget_snapshot(RISCVCPU *cpu)
{
    if (cpu->env.smt_is_version_1) {
        set_machine(cpu, false);
    }
}

static int post_load(void *opaque, int version)
{
    RISCVCPU *cpu = opaque;

    if (version == 1 || cpu->env.smt_is_version_1) {
        set_machine(cpu, true);
    }
    return 0;
}

static int pre_load(void *opaque)
{
    spacemit_forget_snapshot(opaque);
    return 0;
}

static bool needed(void *opaque)
{
    return spacemit_has_mcpm(&RISCV_CPU(opaque)->cfg);
}

const VMStateDescription vmstate_spacemit = {
    .name = "cpu/spacemit",
    .version_id = 2,
    .minimum_version_id = 1,
    .needed = needed,
    .pre_load = pre_load,
    .post_load = post_load,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64(env.mcpm, RISCVCPU),
            VMSTATE_BOOL_V(env.smt_is_version_1, RISCVCPU, 2),
            VMSTATE_END_OF_LIST(),
        },
};
