/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The CPU models spacemit-a60, spacemit-x100 and spacemit-a100. */

#include "qemu/osdep.h"
#include "smt/cpu/spacemit.h"

#define TYPE_SPACEMIT_CPU "riscv-spacemit-cpu"

#define K1_EXTENSIONS                                                          \
    "_zicbom_zicboz_zicntr_zicond_zicsr_zifencei_zihintpause_zihpm_zfh"        \
    "_zfhmin_zca_zcd_zba_zbb_zbc_zbs_zkt_zve32f_zve32x_zve64d_zve64f_zve64x"   \
    "_zvfh_zvfhmin_zvkt_sscofpmf_sstc_svinval_svnapot_svpbmt"

#define K3_EXTENSIONS                                                          \
    "_zicbom_zicbop_zicboz_zicntr_zicond_zicsr_zifencei_zihintntl"             \
    "_zihintpause_zihpm_zimop_zaamo_zalrsc_zawrs_zfa_zfbfmin_zfh_zfhmin_zca"   \
    "_zcb_zcd_zcmop_zba_zbb_zbc_zbs_zkt_zvbb_zvbc_zve32f_zve32x_zve64d"        \
    "_zve64f_zve64x_zvfbfmin_zvfbfwma_zvfh_zvfhmin_zvkb_zvkg_zvkned_zvknha"    \
    "_zvknhb_zvksed_zvksh_zvkt_smaia_smstateen_ssaia_sscofpmf_ssnpm_sstc"      \
    "_svade_svinval_svnapot_svpbmt_sdtrig"

enum { A60, X100, A100, CORE_COUNT };

static const SpacemitCore cores[CORE_COUNT] = {
    [A60] = {
        .cpu_name = "spacemit-a60",
        .vlen = XSMTVDOT_VLEN,
        .marchid = 0x8000000058000001,
        .mimpid = 0x1000000049772200,
        .aligned_elements = true,
        .matrix_under_vill = true,
        .moves_under_vill = true,
        .model_name = "Spacemit(R) X60",
        .uarch = "spacemit,x60",
        .isa = "rv64imafdcv" K1_EXTENSIONS,
        .unlisted = "_zicbop_zbkc",
        /* Harts 4-7 differ only in lacking the matrix extension. */
        .harts = 0x000f,
        .sibling = &cores[A60],
    },
    [X100] = {
        .cpu_name = "spacemit-x100",
        .vlen = XSMTVDOT_VLEN,
        .marchid = 0x8000000058000002,
        .mimpid = 0x33d8a600,
        .model_name = "Spacemit(R) X100",
        .uarch = "spacemit,x100",
        .isa = "rv64imafdcvh" K3_EXTENSIONS,
        .harts = 0x00ff,
        .sibling = &cores[A100],
    },
    [A100] = {
        .cpu_name = "spacemit-a100",
        .vlen = XSMTVDOTII_VLEN,
        .marchid = 0x8000000041000002,
        .mimpid = 0x10000000d5686200,
        .matrix_under_vill = true,
        .model_name = "Spacemit(R) A100",
        .uarch = "spacemit,a100",
        .isa = "rv64imafdcv" K3_EXTENSIONS,
        .harts = 0xff00,
        .sibling = &cores[X100],
    },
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

static void define_model(RISCVCPUDef *def, const SpacemitCore *core)
{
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
    def->cfg.vlenb = core->vlen / 8;
    def->cfg.marchid = core->marchid;
    def->cfg.mimpid = core->mimpid;
    def->cfg.rvv_aligned_elements = core->aligned_elements;
    def->cfg.rvv_moves_under_vill = core->moves_under_vill;
    def->cfg.smt_needs_vtype = !core->matrix_under_vill;
    def->cfg.spacemit_core = core;
}

static void model_class_init(ObjectClass *class, const void *data)
{
    for (int i = 0; i < CORE_COUNT; i++) {
        if (g_str_has_prefix(object_class_get_name(class), cores[i].cpu_name)) {
            define_model(RISCV_CPU_CLASS(class)->def, &cores[i]);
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
    for (int i = 0; i < CORE_COUNT; i++) {
        g_autofree char *name =
            g_strconcat(cores[i].cpu_name, RISCV_CPU_TYPE_SUFFIX, NULL);

        type_register_static(&(TypeInfo){
            .name = name,
            .parent = TYPE_SPACEMIT_CPU,
            .class_init = model_class_init,
        });
    }
}
type_init(register_models)
