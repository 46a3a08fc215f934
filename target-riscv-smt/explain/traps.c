/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cause of a trap from a matrix or vector instruction, and its remedy. */

#include "qemu/osdep.h"
#include "smt/explain/explain.h"
#include "accel/tcg/cpu-loop.h"
#include "exec/target_page.h"
#include "exec/translation-block.h"
#include "qemu/log.h"
#include "smt/cpu/spacemit.h"
#include "smt/decode/insn.h"
#include "tcg/insn-start-words.h"
#include "vector/insn/insn.h"

typedef struct {
    GString *cause;
    const char *remedy;
} Explanation;

#define EXPLAIN(why, remedy_, ...)                                             \
    ((why)->remedy = (remedy_), g_string_printf((why)->cause, __VA_ARGS__))

void smt_note_vill(CPURISCVState *env, SmtVillCause cause, uint64_t vtype,
                   uintptr_t ra)
{
    uint64_t unwound[INSN_START_WORDS];

    if (cause == SMT_VILL_KEPT_VL && env->vill) {
        return;
    }
    env->vill_cause = cause;
    env->vill_vtype = vtype;
    env->vill_pc = env->pc;
    /* A kernel asks for vill at each system call, so that case is kept quick.
     */
    if (ra && (int64_t)vtype >= 0 &&
        cpu_unwind_state_data(env_cpu(env), ra, unwound)) {
        env->vill_pc = unwound[0];
        if (env_cpu(env)->tcg_cflags & CF_PCREL) {
            env->vill_pc |= env->pc & TARGET_PAGE_MASK;
        }
    }
}

static char *vtype_name(uint64_t vtype)
{
    static const char *const lmuls[] = { "m1", "m2",  "m4",  "m8",
                                         "m?", "mf8", "mf4", "mf2" };

    return g_strdup_printf("e%d,%s", 8 << FIELD_EX64(vtype, VTYPE, VSEW),
                           lmuls[FIELD_EX64(vtype, VTYPE, VLMUL)]);
}

static void explain_vill(CPURISCVState *env, Explanation *why)
{
    static const char set_it[] =
        "set vtype first, with a vsetvli other than \"vsetvli x0, x0\"";
    g_autofree char *where = smt_describe_address(env->vill_pc);
    g_autofree char *vtype = vtype_name(env->vill_vtype);

    if (env->vill_cause == SMT_VILL_RESET) {
        EXPLAIN(why, set_it, "vill is set, as no vsetvli has set a vtype yet");
    } else if (env->vill_cause == SMT_VILL_SYSTEM_CALL) {
        EXPLAIN(
            why,
            "after a system call, set vtype again with a vsetvli other than "
            "\"vsetvli x0, x0\", and reload the vector registers",
            "the system call at %s set vill", where);
    } else if (env->vill_cause == SMT_VILL_MOVED) {
        EXPLAIN(why,
                "move a thread before it uses vectors, or else set vtype and "
                "reload the vector registers after it",
                "the thread moved to an A100 at %s, which set vill", where);
    } else if (env->vill_cause == SMT_VILL_KEPT_VL) {
        EXPLAIN(why,
                "give that vsetvli a length, or keep the ratio of SEW to LMUL",
                "\"vsetvli x0, x0, %s\" at %s changed VLMAX, which set vill",
                vtype, where);
    } else if ((int64_t)env->vill_vtype < 0) {
        EXPLAIN(why, set_it,
                "a vsetvl asked for vill, as Linux does at each system call");
    } else {
        EXPLAIN(why,
                "choose a vtype that this core has; only -cpu spacemit-a100 "
                "allows an SEW above 64 times LMUL",
                "the vsetvli at %s asked for %s, which this core lacks, and so "
                "set vill",
                where, vtype);
    }
}

/* Returns false unless the board has the instruction on other harts. */
static bool explain_wrong_hart(const RISCVCPUConfig *cfg, const SmtInsn *insn,
                               Explanation *why)
{
    const SpacemitBoard *board = cfg->spacemit_board;

    if (!board || !(cfg->spacemit_harts & ~board->ai_harts) ||
        smt_needs_xsmtvdotii(insn) != spacemit_has_classes(board)) {
        return false;
    }
#ifdef CONFIG_USER_ONLY
    if (spacemit_has_classes(board)) {
        EXPLAIN(why,
                "write 0 to /proc/set_ai_thread in this thread first, or start "
                "with -cpu spacemit-a100",
                "this thread never wrote to /proc/set_ai_thread, so it is on "
                "an X100, which lacks the instruction");
    } else {
        EXPLAIN(why,
                "pin the thread to harts 0-3, as -cpu spacemit-a60 does, or "
                "add migrate-on-trap=on",
                "this thread's mask, 0x%02x, includes harts 4-7, which lack "
                "the matrix unit",
                cfg->spacemit_harts);
    }
    return true;
#else
    if (cfg->smt_mixed_cores) {
        EXPLAIN(why,
                spacemit_has_classes(board) ? "run it on harts 8-15"
                                            : "run it on harts 0-3",
                "hart %d lacks the instruction", ctz32(cfg->spacemit_harts));
    }
    return cfg->smt_mixed_cores;
#endif
}

static void explain_missing(const SmtInsn *insn, Explanation *why)
{
    if (smt_needs_xsmtvdotii(insn)) {
        EXPLAIN(why, "use -cpu spacemit-a100, which has it",
                "this core lacks the instruction, which is in xsmtvdotii");
    } else {
        EXPLAIN(why,
                "use -cpu spacemit-a60 or -cpu spacemit-a100, which have it",
                "this core lacks the instruction, which is in xsmtvdot");
    }
}

static void explain_matrix(CPURISCVState *env, const SmtInsn *insn,
                           Explanation *why)
{
    static const char other_vd[] =
        "choose a vd apart from the sources, counting both registers of a pair";
    g_autofree char *vtype = vtype_name(env->vtype);
    SmtState state = {
        .cfg = riscv_cpu_cfg(env),
#ifdef CONFIG_USER_ONLY
        .vs_on = true,
        .fs_on = true,
#else
        .vs_on = riscv_cpu_vector_enabled(env),
        .fs_on = riscv_cpu_fp_enabled(env),
#endif
        .vstart_zero = env->vstart == 0,
        .vill = env->vill,
        .lmul = sextract32(FIELD_EX64(env->vtype, VTYPE, VLMUL), 0, 3),
        .sew = FIELD_EX64(env->vtype, VTYPE, VSEW),
    };

    switch (smt_check(insn, &state)) {
    case SMT_LEGAL:
        break;
    case SMT_CORE_LACKS_IT:
        if (!explain_wrong_hart(state.cfg, insn, why)) {
            explain_missing(insn, why);
        }
        break;
    case SMT_VS_OFF:
        EXPLAIN(why,
                "turn mstatus.VS on; under Linux, execute any standard vector "
                "instruction first",
                "mstatus.VS is off");
        break;
    case SMT_FS_OFF:
        EXPLAIN(why, "turn mstatus.FS on", "mstatus.FS is off");
        break;
    case SMT_VSTART_NOT_ZERO:
        EXPLAIN(why, "clear vstart, as any vsetvli does",
                "it needs vstart=0 and vstart is %u", env->vstart);
        break;
    case SMT_VILL_SET:
        explain_vill(env, why);
        break;
    case SMT_LMUL_NOT_1:
        EXPLAIN(why, "put \"vsetvli t0, zero, e8, m1\" or another m1 before it",
                "it needs LMUL=1 and vtype is %s", vtype);
        break;
    case SMT_OVERLAPS_VS1:
        EXPLAIN(why, other_vd, "vd overlaps vs1");
        break;
    case SMT_OVERLAPS_VS2:
        EXPLAIN(why, other_vd, "vd overlaps vs2");
        break;
    case SMT_OVERLAPS_AUX:
        EXPLAIN(why, other_vd, "vd overlaps the %s register",
                insn->op == SMT_SPARSE ? "mask" : "scale");
        break;
    case SMT_SEW_TOO_WIDE:
        EXPLAIN(why, "set SEW to the width of the result: e8, e16 or e32",
                "it narrows to SEW from twice that, and vtype is %s", vtype);
        break;
    }
}

static void explain_reserved(uint32_t word, Explanation *why)
{
    SmtInsn insn;

    if (smt_decode(word & ~BIT(7), &insn)) {
        EXPLAIN(why, "use an even vd", "smt.%s writes a pair, and vd is odd",
                insn.name);
    } else if (smt_decode(word & ~BIT(15), &insn) && insn.op == SMT_FLOAT) {
        EXPLAIN(why, "use an even vs1", "smt.%s reads a pair, and vs1 is odd",
                insn.name);
    } else {
        EXPLAIN(why,
                "assemble it with spacemit-ime.h; no core has the vmadotn and "
                "vfmadot of the vendor's older document",
                "the encoding is reserved");
    }
}

#ifdef CONFIG_USER_ONLY
/* Returns false unless it is the board's kernel that forbids the instruction.
 */
static bool explain_denial(CPURISCVState *env, uint32_t word, Explanation *why)
{
    enum { SYSTEM = 0x73 };
    int csr = (int)extract32(word, 20, 12);
    bool denies_csr =
        extract32(word, 0, 7) == SYSTEM && spacemit_denies_csr(env, csr);
    SmtInsn matrix;
    RvvInsn vector;

    if (denies_csr && (csr == CSR_CYCLE || csr == CSR_INSTRET)) {
        EXPLAIN(
            why,
            "use rdtime or clock_gettime, or add user-counters=on to the CPU, "
            "which is kernel.perf_user_access=2",
            "the board's kernel does not let programs read cycle or instret");
    } else if (spacemit_vector_is_off(env) &&
               (denies_csr || smt_decode(word, &matrix) ||
                rvv_decode(word, &vector))) {
        EXPLAIN(why, "turn it on with prctl(PR_RISCV_V_SET_CONTROL)",
                "an earlier program switched the vector unit off for this one");
    }
    return why->remedy;
}
#endif

static void explain_illegal(CPURISCVState *env, uint32_t word, Explanation *why)
{
    enum { CUSTOM_1 = 0x2b };
    const RISCVCPUConfig *cfg = riscv_cpu_cfg(env);
    SmtInsn insn;
    RvvInsn vector;

#ifdef CONFIG_USER_ONLY
    if (explain_denial(env, word, why)) {
        return;
    }
#endif
    if (smt_decode(word, &insn)) {
        explain_matrix(env, &insn, why);
    } else if (extract32(word, 0, 7) == CUSTOM_1) {
        if (has_smt_matrix_p(cfg)) {
            explain_reserved(word, why);
        }
    } else if (rvv_decode(word, &vector) && vector.kind != RVV_SCALAR_FLOAT &&
               env->vill && cfg->ext_zve32x) {
#ifndef CONFIG_USER_ONLY
        /* That trap is how a kernel learns that a thread needs vector state. */
        if (!riscv_cpu_vector_enabled(env)) {
            return;
        }
#endif
        explain_vill(env, why);
    }
}

/* Returns NULL unless there is something to say. */
static char *explain(CPURISCVState *env, bool misaligned)
{
    g_autoptr(GString) cause = g_string_new("");
    g_autofree char *instruction = NULL;
    Explanation why = { .cause = cause };
    RvvInsn insn;
    uint32_t word;

    if (cpu_memory_rw_debug(env_cpu(env), env->pc, &word, sizeof(word),
                            false)) {
        return NULL;
    }
    word = le32_to_cpu(word);
    if (!misaligned) {
        explain_illegal(env, word, &why);
    } else if (rvv_decode(word, &insn) && rvv_is_access(&insn) &&
               riscv_cpu_cfg(env)->rvv_aligned_elements) {
        EXPLAIN(&why,
                "align the data, or move it as bytes with vle8.v and vse8.v",
                "this core needs vector elements naturally aligned, and one is "
                "at 0x%" PRIx64,
                env->badaddr);
    }
    if (!why.remedy) {
        return NULL;
    }
    instruction = smt_describe_instruction(env, env->pc, word);
    return g_strdup_printf("%s at %s\n  cause:  %s\n  remedy: %s\n",
                           misaligned ? "misaligned access"
                                      : "illegal instruction",
                           instruction, cause->str, why.remedy);
}

#ifdef CONFIG_USER_ONLY
#include "qemu.h"

void smt_explain_signal(CPURISCVState *env, int signal, int code)
{
    g_autofree char *text = NULL;

    if (signal == TARGET_SIGILL) {
        text = explain(env, false);
    } else if (signal == TARGET_SIGBUS && code == TARGET_BUS_ADRALN) {
        text = explain(env, true);
    }
    if (text) {
        fprintf(stderr, "qemu: %s", text);
    }
}
#else
void smt_log_exception(CPURISCVState *env, uint64_t cause)
{
    bool misaligned = cause == RISCV_EXCP_LOAD_ADDR_MIS ||
                      cause == RISCV_EXCP_STORE_AMO_ADDR_MIS;

    if (qemu_loglevel_mask(LOG_GUEST_ERROR) &&
        (misaligned || cause == RISCV_EXCP_ILLEGAL_INST)) {
        g_autofree char *text = explain(env, misaligned);

        if (text) {
            qemu_log("%s", text);
        }
    }
}
#endif
