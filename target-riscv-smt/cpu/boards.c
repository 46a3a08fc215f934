/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * From the vendor's data sheets and kernels, and public reports. Only the ways
 * of the X100's first-level caches are published; the others are assumed.
 */

#include "qemu/osdep.h"
#include "smt/cpu/boards.h"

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

#define K3_UNLISTED "_supm_smnpm_sspm_smepmp"

/* The A60 is an X60 with the matrix unit, and has the same ids. */
static const SpacemitCore x60 = {
    .model_name = "Spacemit(R) X60",
    .compatible = "spacemit,x60",
    .isa = "rv64imafdcv" K1_EXTENSIONS,
    .unlisted = "_zicbop_zbkc_svade",
    .vlen = XSMTVDOT_VLEN,
    .marchid = 0x8000000058000001,
    .mimpid = 0x1000000049772200,
    .megahertz = 1600,
    .caches = { { 32, 4 }, { 32, 4 }, { 512, 16 } },
    .aligned_elements = true,
    .matrix_under_vill = true,
    .moves_under_vill = true,
};

static const SpacemitCore x100 = {
    .model_name = "Spacemit(R) X100",
    .compatible = "spacemit,x100",
    .isa = "rv64imafdcvh" K3_EXTENSIONS,
    .unlisted = K3_UNLISTED,
    .vlen = XSMTVDOT_VLEN,
    .marchid = 0x8000000058000002,
    .mimpid = 0x33d8a600,
    .megahertz = 2400,
    .caches = { { 64, 4 }, { 64, 4 }, { 4096, 16 } },
};

static const SpacemitCore a100 = {
    .model_name = "Spacemit(R) A100",
    .compatible = "spacemit,a100",
    .isa = "rv64imafdcv" K3_EXTENSIONS,
    .unlisted = K3_UNLISTED,
    .vlen = XSMTVDOTII_VLEN,
    .marchid = 0x8000000041000002,
    .mimpid = 0x10000000d5686200,
    .megahertz = 1800,
    .caches = { { 32, 4 }, { 32, 4 }, { 1024, 16 } },
    .matrix_under_vill = true,
};

const SpacemitBoard spacemit_k1 = {
    .model = "SpacemiT K1",
    .compatible = "spacemit,k1",
    .hart_count = 8,
    .ai_harts = 0x0f,
    .matrix_harts = 0x0f,
    .regular_core = &x60,
    .ai_core = &x60,
    .linux_minor = 6,
    .tcm = {
        .allocates = true,
        .block_count = 4,
        .block_bytes = 0x20000,
        .blocks = { { 0xd8000000 }, { 0xd8020000 }, { 0xd8040000 }, { 0xd8060000 } },
    },
};

const SpacemitBoard spacemit_k3 = {
    .model = "SpacemiT K3",
    .compatible = "spacemit,k3",
    .hart_count = 16,
    .ai_harts = 0xff00,
    .matrix_harts = 0xffff,
    .regular_core = &x100,
    .ai_core = &a100,
    .linux_minor = 18,
    .tcm = {
        .block_count = 8,
        .block_bytes = 0x60000,
        .blocks = {
            { 0x0000000, 0x0300 }, { 0x0060000, 0x0300 },
            { 0x00c0000, 0x0c00 }, { 0x0120000, 0x0c00 },
            { 0x2000000, 0x3000 }, { 0x2060000, 0x3000 },
            { 0x20c0000, 0xc000 }, { 0x2120000, 0xc000 },
        },
    },
};
