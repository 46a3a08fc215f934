/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Our CPU properties, their defaults and the combinations that are refused.
 *
 * The matrix extensions stay out of isa_edata_arr, because no board names them
 * in its ISA string or device tree.
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qapi/visitor.h"
#include "smt/cpu/spacemit.h"
#include "smt/explain/explain.h"
#include "vector/cpu/layout.h"
#include "vector/loops/loops.h"

typedef struct {
    const char *name;
    size_t offset;
    const char *description;
} Switch;

static const Switch switches[] = {
    { "xsmtvdot", CPU_CFG_OFFSET(ext_xsmtvdot),
      "The int8 matrix instructions of SpacemiT's A60 (VLEN=256)" },
    { "xsmtvdotii", CPU_CFG_OFFSET(ext_xsmtvdotii),
      "The matrix instructions of SpacemiT's A100 (VLEN=1024)" },
    { "smt-bf16", CPU_CFG_OFFSET(smt_bf16), "Set MCPM.BF16 at reset" },
    { "fast-vector", CPU_CFG_OFFSET(fast_vector),
      "Run the standard vector instructions on host SIMD" },
    { "warm-up", CPU_CFG_OFFSET(warm_up),
      "Leave them to QEMU's helpers in code that has hardly run" },
#ifdef CONFIG_USER_ONLY
    { "migrate-on-trap", CPU_CFG_OFFSET(smt_migrate_on_trap),
      "On a K1, move a thread to harts 0-3 at its first matrix instruction" },
    { "user-counters", CPU_CFG_OFFSET(smt_user_counters),
      "Let programs on a SpacemiT CPU read cycle and instret" },
#else
    { "mixed-cores", CPU_CFG_OFFSET(smt_mixed_cores),
      "Make each hart the core that it is on the SpacemiT board" },
#endif
};

static void get_switch(Object *obj, Visitor *v, const char *name, void *opaque,
                       Error **errp)
{
    const Switch *sw = opaque;
    bool value = isa_ext_is_enabled(RISCV_CPU(obj), sw->offset);

    visit_type_bool(v, name, &value, errp);
}

static void set_switch(Object *obj, Visitor *v, const char *name, void *opaque,
                       Error **errp)
{
    const Switch *sw = opaque;
    bool value;

    if (visit_type_bool(v, name, &value, errp)) {
        isa_ext_update_enabled(RISCV_CPU(obj), sw->offset, value);
        g_hash_table_add(RISCV_CPU(obj)->user_options, (gpointer)sw->name);
    }
}

void spacemit_cpu_add_properties(Object *obj)
{
    RISCV_CPU(obj)->cfg.fast_vector = true;
    RISCV_CPU(obj)->cfg.warm_up = true;
    hot_loops_add_property(obj);
    for (size_t i = 0; i < ARRAY_SIZE(switches); i++) {
        object_property_add(obj, switches[i].name, "bool", get_switch,
                            set_switch, NULL, (void *)&switches[i]);
        object_property_set_description(obj, switches[i].name,
                                        switches[i].description);
    }
}

bool spacemit_cpu_prepare(RISCVCPU *cpu, Error **errp)
{
    const SpacemitBoard *board = cpu->cfg.spacemit_board;

#ifdef CONFIG_USER_ONLY
    if (cpu->cfg.smt_migrate_on_trap && board != &spacemit_k1) {
        error_setg(errp, "migrate-on-trap needs spacemit-x60 or spacemit-a60");
        return false;
    }
    /* A K1's thread is without the matrix unit only while it is on harts 4-7.
     */
    if (board == &spacemit_k1 && !cpu->cfg.ext_xsmtvdot &&
        g_hash_table_remove(cpu->user_options, "xsmtvdot")) {
        spacemit_take_core(cpu,
                           spacemit_all_harts(board) & ~board->matrix_harts);
    }
#else
    if (cpu->cfg.smt_mixed_cores) {
        if (!board) {
            error_setg(errp, "mixed-cores needs a SpacemiT CPU");
            return false;
        }
        spacemit_take_core(cpu, BIT(cpu->env.mhartid % board->hart_count));
    }
#endif
    return true;
}

/*
 * A SpacemiT model or `max` may have, by default, the extension that fits its
 * VLEN. `enabled` comes in as the property's value.
 */
static bool finalize_extension(RISCVCPU *cpu, const char *name, bool *enabled,
                               bool *allowed, unsigned vlen, Error **errp)
{
    bool has_v = riscv_has_ext(&cpu->env, RVV) && cpu->cfg.elen == 64 &&
                 riscv_cpu_mxl(&cpu->env) == MXL_RV64;
    unsigned cpu_vlen = cpu->cfg.vlenb * 8;

    *allowed = *enabled;
    if (!riscv_cpu_option_set(cpu, name)) {
        *allowed =
            has_v && (cpu->cfg.spacemit_core ||
                      object_dynamic_cast(OBJECT(cpu), TYPE_RISCV_CPU_MAX));
        *enabled = *allowed && cpu_vlen == vlen;
    } else if (*enabled && !has_v) {
        error_setg(errp, "%s needs an RV64 CPU with v=on and elen=64", name);
        return false;
    } else if (*enabled && cpu_vlen != vlen) {
        error_setg(errp, "%s needs vlen=%u, and this CPU has vlen=%u", name,
                   vlen, cpu_vlen);
        error_append_hint(errp, "xsmtvdot goes with vlen=256 (spacemit-a60), "
                                "xsmtvdotii with vlen=1024 (spacemit-a100).\n");
        return false;
    }
    return true;
}

bool spacemit_cpu_finalize(RISCVCPU *cpu, Error **errp)
{
    RISCVCPUConfig *cfg = &cpu->cfg;

    if (!finalize_extension(cpu, "xsmtvdot", &cfg->ext_xsmtvdot,
                            &cfg->smt_allows_xsmtvdot, XSMTVDOT_VLEN, errp) ||
        !finalize_extension(cpu, "xsmtvdotii", &cfg->ext_xsmtvdotii,
                            &cfg->smt_allows_xsmtvdotii, XSMTVDOTII_VLEN,
                            errp)) {
        return false;
    }
    if (cfg->spacemit_board) {
        spacemit_place(cpu, cfg->spacemit_harts);
    }
    if (cfg->smt_bf16 && !spacemit_has_mcpm(cfg)) {
        error_setg(errp, "smt-bf16 needs a SpacemiT CPU or xsmtvdotii");
        error_append_hint(errp, "Try -cpu spacemit-a100,smt-bf16=on.\n");
        return false;
    }
    rvv_check_flags_offset();
    cfg->fast_vector &= rvv_host_vector_bytes(cfg->vlenb) != 0;
    if (!cfg->fast_vector) {
        cfg->hot_loops = HOT_LOOPS_OFF;
    }
    cfg->warm_up &= cfg->hot_loops != HOT_LOOPS_EAGER;
#ifndef CONFIG_USER_ONLY
    if (spacemit_has_mcpm(cfg)) {
        spacemit_register_csrs();
    }
#endif
    return true;
}

void spacemit_cpu_reset(RISCVCPU *cpu)
{
    cpu->env.mcpm = cpu->cfg.smt_bf16 ? MCPM_BF16 : 0;
    cpu->env.vill_cause = SMT_VILL_RESET;
#ifndef CONFIG_USER_ONLY
    spacemit_forget_snapshot(cpu);
#endif
}
