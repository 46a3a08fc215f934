/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Direct calls from translated code to functions that translation chooses. */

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

static Argument in_env(size_t offset)
{
    return (Argument){ .env_offset = (int)offset };
}

static Argument in_vreg(DisasContext *s, int reg, int offset)
{
    return in_env(vreg_ofs(s, reg) + offset);
}

static Argument in_pc_plus(DisasContext *s, target_long diff)
{
    TCGv pc = tcg_temp_new();
    TCGv_i64 wide = tcg_temp_new_i64();

    gen_pc_plus_diff(pc, s, diff);
    tcg_gen_extu_tl_i64(wide, pc);
    return in_value(wide);
}

static Argument in_pc(DisasContext *s)
{
    return in_pc_plus(s, 0);
}

/* Pointers are passed as the 64-bit integers that they are on QEMU's hosts. */
QEMU_BUILD_BUG_ON(sizeof(void *) != sizeof(uint64_t));

/* How to call a kind of function. -d op shows the name. */
typedef struct {
    TCGHelperInfo info;
    int arguments;
} Signature;

/* The function does not see TCG's globals, so they stay in host registers. */
#define ISOLATED TCG_CALL_NO_RWG
/* The function may meet a fault, so the globals must be stored before it. */
#define MAY_FAULT TCG_CALL_NO_WG

#define ARGUMENTS_2 (dh_typemask(i64, 1) | dh_typemask(i64, 2))
#define ARGUMENTS_3 (ARGUMENTS_2 | dh_typemask(i64, 3))
#define ARGUMENTS_4 (ARGUMENTS_3 | dh_typemask(i64, 4))
#define ARGUMENTS_5 (ARGUMENTS_4 | dh_typemask(i64, 5))
#define ARGUMENTS_6 (ARGUMENTS_5 | dh_typemask(i64, 6))

#define SIGNATURE(NAME, RESULT, COUNT, FLAGS)                                  \
    static Signature NAME##_signature = {                                      \
        .info = { .name = #NAME,                                               \
                  .flags = (FLAGS),                                            \
                  .typemask = dh_typemask(RESULT, 0) | ARGUMENTS_##COUNT },    \
        .arguments = (COUNT),                                                  \
    }

static void gen_call(Signature *signature, void *function, TCGv_i64 result,
                     const Argument *args)
{
    TCGHelperInfo *info = &signature->info;
    TCGTemp *to = result ? tcgv_i64_temp(result) : NULL;
    TCGTemp *t[6] = {};

    for (int i = 0; i < signature->arguments; i++) {
        if (args[i].value) {
            t[i] = tcgv_i64_temp(args[i].value);
        } else {
            t[i] = tcgv_ptr_temp(tcg_temp_ebb_new_ptr());
            tcg_gen_addi_ptr(temp_tcgv_ptr(t[i]), tcg_env, args[i].env_offset);
        }
    }
    /* It takes only as many as the signature has. */
    tcg_gen_call6(function, info, to, t[0], t[1], t[2], t[3], t[4], t[5]);
    /* A block has few temporaries, and would be cut short without this. */
    for (int i = 0; i < signature->arguments; i++) {
        if (!args[i].value) {
            tcg_temp_free_ptr(temp_tcgv_ptr(t[i]));
        }
    }
}
