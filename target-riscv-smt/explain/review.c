/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a legal matrix instruction's result may rest on without its author
 * knowing. */

#include "qemu/osdep.h"
#include "smt/explain/explain.h"
#include "qemu/log.h"
#include "smt/cpu/spacemit.h"
#include "smt/decode/insn.h"

typedef struct {
    CPURISCVState *env;
    SmtInsn insn;
    SmtTileForm form;
    uint64_t vl;
    const uint8_t *a;
    const uint8_t *b;
    const uint8_t *aux;
} Operands;

static bool drops_subnormal(const Operands *o)
{
    unsigned least_normal = o->form.bf16 ? 0x0080 : 0x0400;

    for (unsigned at = 0; o->insn.op == SMT_FLOAT && at < o->form.vlenb;
         at += 2) {
        if ((lduw_le_p(o->a + at) & 0x7fffU) - 1 < least_normal - 1 ||
            (lduw_le_p(o->b + at) & 0x7fffU) - 1 < least_normal - 1) {
            return true;
        }
    }
    return false;
}

static bool dot_leaves_int16(const Operands *o)
{
    int32_t dots[64] = {};
    SmtTileForm plain = o->form;

    if (o->insn.op != SMT_SCALED) {
        return false;
    }
    plain.op = SMT_DOT;
    smt_tile_call(&plain).kernel(dots, o->a, o->b, NULL);
    for (size_t i = 0; i < ARRAY_SIZE(dots); i++) {
        if (dots[i] != (int16_t)dots[i]) {
            return true;
        }
    }
    return false;
}

static bool nibble_selects_nothing(const Operands *o)
{
    for (int at = 0; o->insn.op == SMT_SPARSE && at < (o->insn.int4 ? 64 : 32);
         at++) {
        if (ctpop8(o->aux[at] & 0x0f) != 2 || ctpop8(o->aux[at] & 0xf0) != 2) {
            return true;
        }
    }
    return false;
}

static bool ignores_frm(const Operands *o)
{
    return smt_is_float(&o->insn) && o->env->frm != 0;
}

/* The kernel gives a thread vector state only for a standard instruction. */
static bool is_first_use(const Operands *o)
{
#ifdef CONFIG_USER_ONLY
    return riscv_cpu_cfg(o->env)->spacemit_board && !o->env->vector_used;
#else
    return false;
#endif
}

static bool ignores_vl(const Operands *o)
{
    return riscv_cpu_cfg(o->env)->ext_xsmtvdotii && !o->env->vill &&
           !is_first_use(o) && o->vl < o->form.vlenb / o->form.sew_bytes;
}

static bool ignores_vill(const Operands *o)
{
    return o->env->vill;
}

static const struct {
    bool (*applies)(const Operands *o);
    const char *message;
} findings[] = {
    { drops_subnormal, "a subnormal input counts as zero" },
    { dot_leaves_int16,
      "a dot product is outside int16, where a board may give another result" },
    { nibble_selects_nothing,
      "a mask nibble does not have exactly two bits set, and selects nothing" },
    { ignores_frm,
      "frm is not nearest-even, but the result is rounded so; that "
      "is unconfirmed on boards" },
    { ignores_vl, "vl is below VLMAX, but whole registers are used; that is "
                  "unconfirmed on the A100" },
    { ignores_vill, "vill is set, and it runs as under e8,m1; that is "
                    "unconfirmed on boards" },
    { is_first_use, "no standard vector instruction has run in this thread, so "
                    "a board's kernel probably gives SIGILL" },
};

static bool is_first(uint64_t pc, size_t finding)
{
    static GMutex lock;
    static GHashTable *told;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    uintptr_t known;

    if (!told) {
        told = g_hash_table_new(NULL, NULL);
    }
    /* NOLINTBEGIN(performance-no-int-to-ptr): the table holds integers. */
    known = (uintptr_t)g_hash_table_lookup(told, (void *)pc);
    g_hash_table_insert(told, (void *)pc, (void *)(known | BIT(finding)));
    /* NOLINTEND(performance-no-int-to-ptr) */
    return !(known & BIT(finding));
}

void smt_review(CPURISCVState *env, uint64_t word, uint64_t pc, uint64_t vl)
{
    const uint8_t *v0 = (const uint8_t *)env->vreg;
    size_t vlenb = riscv_cpu_cfg(env)->vlenb;
    Operands o = { .env = env, .vl = vl };
    SmtTileCall call;

    smt_decode(word, &o.insn);
    o.form = smt_tile_form(&o.insn, vlenb, FIELD_EX64(env->vtype, VTYPE, VSEW),
                           env->mcpm & MCPM_BF16);
    call = smt_tile_call(&o.form);
    o.a = v0 + o.insn.vs1 * vlenb + call.vs1_offset;
    o.b = v0 + o.insn.vs2 * vlenb;
    o.aux = v0 + o.insn.aux * vlenb + call.aux_offset;

    for (size_t i = 0; i < ARRAY_SIZE(findings); i++) {
        if (findings[i].applies(&o) && is_first(pc, i)) {
            g_autofree char *where = smt_describe_instruction(env, pc, word);

            qemu_log_mask(LOG_GUEST_ERROR, "note at %s\n  %s\n", where,
                          findings[i].message);
        }
    }
}
