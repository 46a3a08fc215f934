/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns FPMR and FPCR into the kernels' settings. */

#include "qemu/osdep.h"
#include "fdot/fdot.h"
#include "fpu/softfloat.h"
#include "internals.h"
#include "tcg/tcg-gvec-desc.h"

QEMU_BUILD_BUG_ON(sizeof(ARMVectorReg) != FDOT_MAX_BYTES);

static Fdot describe(FdotForm form, void *sums, void *n, void *m,
                     CPUARMState *env, uint32_t desc, int index)
{
    return (Fdot){
        .form = form,
        .sums = sums,
        .n = n,
        .m = m,
        .bytes = simd_maxsz(desc),
        .index = index,
        .negative_nan = env->vfp.fpcr & FPCR_AH,
    };
}

bool fdot_from_fp8(FdotForm form, void *sums, void *n, void *m,
                   CPUARMState *env, uint32_t desc, int index)
{
    Fdot fdot = describe(form, sums, n, m, env, desc, index);
    uint64_t fpmr = env->vfp.fpmr;
    unsigned n_format = FIELD_EX64(fpmr, FPMR, F8S1);
    unsigned m_format = FIELD_EX64(fpmr, FPMR, F8S2);

    /* QEMU keeps reserved formats, and the forms that clear a register's top.
     */
    if (n_format > 1 || m_format > 1 || simd_oprsz(desc) != fdot.bytes) {
        return false;
    }
    fdot.n_is_e4m3 = n_format;
    fdot.m_is_e4m3 = m_format;
    fdot.saturate = FIELD_EX64(fpmr, FPMR, OSM);
    fdot.lscale = FIELD_EX64(fpmr, FPMR, LSCALE);
    if (form == FDOT_FP8_TO_FP16) {
        fdot.lscale %= 16;
    }
    return fdot_on_host(&fdot);
}

bool fdot_from_fp16(void *sums, void *n, void *m, CPUARMState *env,
                    uint32_t desc, int index)
{
    Fdot fdot = describe(FDOT_FP16_TO_FP32, sums, n, m, env, desc, index);

    fdot.flush_sums = env->vfp.fpcr & (FPCR_FZ | FPCR_FIZ);
    return !(env->vfp.fpcr & (FPCR_RMODE_MASK | FPCR_FZ16)) &&
           fdot_on_host(&fdot);
}
