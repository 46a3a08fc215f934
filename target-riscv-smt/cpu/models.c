/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The SpacemiT CPU models, and how a CPU becomes one core or another. */

#include "qemu/osdep.h"
#include "smt/cpu/spacemit.h"

#define TYPE_SPACEMIT_CPU "riscv-spacemit-cpu"

/* A model is a board, and the harts of it that the CPU starts on. */
typedef struct {
    const char *name;
    const SpacemitBoard *board;
    uint32_t harts;
} Model;

static const Model models[] = {
    { "spacemit-x60", &spacemit_k1, 0x00ff },
    { "spacemit-a60", &spacemit_k1, 0x000f },
    { "spacemit-x100", &spacemit_k3, 0x00ff },
    { "spacemit-a100", &spacemit_k3, 0xff00 },
};

const RISCVIsaExtData *spacemit_find_extension(const char *name)
{
    for (const RISCVIsaExtData *ext = isa_edata_arr; ext->name; ext++) {
        if (g_str_equal(ext->name, name)) {
            return ext;
        }
    }
    return NULL;
}

static void set_core(RISCVCPUConfig *cfg, const SpacemitCore *core)
{
    cfg->vlenb = core->vlen / 8;
    cfg->marchid = core->marchid;
    cfg->mimpid = core->mimpid;
    cfg->rvv_aligned_elements = core->aligned_elements;
    cfg->rvv_moves_under_vill = core->moves_under_vill;
    cfg->smt_needs_vtype = !core->matrix_under_vill;
    cfg->spacemit_core = core;
}

void spacemit_take_core(RISCVCPU *cpu, uint32_t harts)
{
    const SpacemitCore *core =
        spacemit_core_of(cpu->cfg.spacemit_board, ctz32(harts));

    cpu->cfg.spacemit_harts = harts;
    if (core != cpu->cfg.spacemit_core) {
        /* A board's cores have the same standard extensions but for H. */
        bool has_h = memchr(core->isa, 'h', strcspn(core->isa, "_"));

        riscv_cpu_set_misa_ext(&cpu->env,
                               (cpu->env.misa_ext & ~RVH) | (has_h ? RVH : 0));
        set_core(&cpu->cfg, core);
    }
}

void spacemit_place(RISCVCPU *cpu, uint32_t harts)
{
    RISCVCPUConfig *cfg = &cpu->cfg;
    unsigned vlen;

    spacemit_take_core(cpu, harts);
    vlen = harts & ~cfg->spacemit_board->matrix_harts ? 0 : cfg->vlenb * 8;
    cfg->ext_xsmtvdot = cfg->smt_allows_xsmtvdot && vlen == XSMTVDOT_VLEN;
    cfg->ext_xsmtvdotii = cfg->smt_allows_xsmtvdotii && vlen == XSMTVDOTII_VLEN;
}

static void define_model(RISCVCPUDef *def, const Model *model)
{
    const SpacemitCore *core =
        spacemit_core_of(model->board, ctz32(model->harts));
    g_autofree char *isa = g_strconcat(core->isa, core->unlisted, NULL);
    g_auto(GStrv) names = g_strsplit(isa + strlen("rv64"), "_", 0);

    for (const char *letter = names[0]; *letter; letter++) {
        def->misa_ext |= RV(g_ascii_toupper(*letter));
    }
    for (char **name = names + 1; *name; name++) {
        int offset = spacemit_find_extension(*name)->ext_enable_offset;

        *(bool *)((char *)&def->cfg + offset) = true;
    }
    def->priv_spec =
        def->cfg.ext_zimop ? PRIV_VERSION_1_13_0 : PRIV_VERSION_1_12_0;
    set_core(&def->cfg, core);
    def->cfg.spacemit_board = model->board;
    def->cfg.spacemit_harts = model->harts;
    /* In a machine, harts with and without a matrix unit are separate CPUs. */
    def->cfg.smt_mixed_cores = model->harts & ~model->board->matrix_harts;
}

static void model_class_init(ObjectClass *class, const void *data)
{
    for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
        if (g_str_has_prefix(object_class_get_name(class), models[i].name)) {
            define_model(RISCV_CPU_CLASS(class)->def, &models[i]);
        }
    }
}

static void register_models(void)
{
    static const RISCVCPUDef common = {
        .misa_mxl_max = MXL_RV64,
        .misa_ext = RVS | RVU,
        .priv_spec = RISCV_PROFILE_ATTR_UNUSED,
        .vext_spec = VEXT_VERSION_1_00_0,
        .cfg.mmu = true,
        .cfg.pmp = true,
        .cfg.max_satp_mode = VM_1_10_SV39,
        .cfg.mvendorid = SPACEMIT_VENDOR_ID,
    };

    type_register_static(&(TypeInfo){
        .name = TYPE_SPACEMIT_CPU,
        .parent = TYPE_RISCV_VENDOR_CPU,
        .abstract = true,
        .class_data = &common,
    });
    for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
        g_autofree char *name =
            g_strconcat(models[i].name, RISCV_CPU_TYPE_SUFFIX, NULL);

        type_register_static(&(TypeInfo){
            .name = name,
            .parent = TYPE_SPACEMIT_CPU,
            .class_init = model_class_init,
        });
    }
}
type_init(register_models)
