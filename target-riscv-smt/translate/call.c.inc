/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Direct calls from translated code to kernels that are chosen at translation.
 */

#include "smt/translate/guest_memory.h"
#include "tcg/tcg-temp-internal.h"

/* A TCG value, or else an offset into the CPU state to pass the address of. */
typedef struct {
    TCGv_i64 value;
    int env_offset;
} Argument;

static Argument in_value(TCGv_i64 value)
{
    return (Argument){ .value = value };
}

static Argument in_constant(uint64_t value)
{
    return in_value(tcg_constant_i64((int64_t)value));
}

static Argument in_env(void)
{
    return (Argument){ .env_offset = 0 };
}

static Argument in_vreg(DisasContext *s, unsigned reg, int offset)
{
    return (Argument){ .env_offset = (int)vreg_ofs(s, (int)reg) + offset };
}

/* Pointers are passed as the 64-bit integers that they are on QEMU's hosts. */
QEMU_BUILD_BUG_ON(sizeof(void *) != sizeof(uint64_t));

/*
 * A kernel neither faults nor sees TCG's globals, so they stay in registers.
 * rvv_access_memory() may fault, and so needs them stored.
 */
#define KERNEL_INFO(RESULT, COUNT, FLAGS)                                      \
    { .name = "smt_kernel",                                                    \
      .flags = (FLAGS),                                                        \
      .typemask = dh_typemask(RESULT, 0) | (dh_typecode_i64 * 01111110 &       \
                                            MAKE_64BIT_MASK(3, 3 * (COUNT))) }

/* Takes 3, 4 or 6 arguments. With 3 there can be no result. */
static void gen_kernel_call(void *kernel, TCGv_i64 result, const Argument *args,
                            int count)
{
    static TCGHelperInfo info3 = KERNEL_INFO(void, 3, TCG_CALL_NO_RWG);
    static TCGHelperInfo info4 = KERNEL_INFO(void, 4, TCG_CALL_NO_RWG);
    static TCGHelperInfo result4 = KERNEL_INFO(i64, 4, TCG_CALL_NO_RWG);
    static TCGHelperInfo info6 = KERNEL_INFO(i64, 6, TCG_CALL_NO_RWG);
    static TCGHelperInfo access = KERNEL_INFO(i64, 6, TCG_CALL_NO_WG);
    TCGTemp *t[6] = {};

    for (int i = 0; i < count; i++) {
        if (args[i].value) {
            t[i] = tcgv_i64_temp(args[i].value);
        } else {
            t[i] = tcgv_ptr_temp(tcg_temp_ebb_new_ptr());
            tcg_gen_addi_ptr(temp_tcgv_ptr(t[i]), tcg_env, args[i].env_offset);
        }
    }
    if (count == 3) {
        tcg_gen_call3(kernel, &info3, NULL, t[0], t[1], t[2]);
    } else if (count == 4) {
        tcg_gen_call4(kernel, result ? &result4 : &info4,
                      result ? tcgv_i64_temp(result) : NULL, t[0], t[1], t[2],
                      t[3]);
    } else {
        tcg_gen_call6(kernel, kernel == rvv_access_memory ? &access : &info6,
                      tcgv_i64_temp(result), t[0], t[1], t[2], t[3], t[4],
                      t[5]);
    }
    /* A block has few temporaries, and would be cut short without this. */
    for (int i = 0; i < count; i++) {
        if (!args[i].value) {
            tcg_temp_free_ptr(temp_tcgv_ptr(t[i]));
        }
    }
}
