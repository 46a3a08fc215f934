/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What Linux does to a thread's vector state. */

#include "qemu/osdep.h"
#include "qemu/log.h"
#include "smt/explain/explain.h"
#include "smt/user/kernel.h"

static void discard(CPURISCVState *env, SmtVillCause cause)
{
    memset(env->vreg, 0xff, 32UL * riscv_cpu_cfg(env)->vlenb);
    riscv_vsetvl(env, 0, (target_ulong)1 << (TARGET_LONG_BITS - 1));
    smt_note_vill(env, cause, 0, 0);
}

/* QEMU's vDSO always makes the system call, where the kernel's often need not.
 */
static bool stays_in_vdso(CPURISCVState *env)
{
    const unsigned timer_clocks =
        BIT(CLOCK_REALTIME) | BIT(CLOCK_MONOTONIC) | BIT(CLOCK_MONOTONIC_RAW) |
        BIT(CLOCK_REALTIME_COARSE) | BIT(CLOCK_MONOTONIC_COARSE) |
        BIT(CLOCK_BOOTTIME) | BIT(CLOCK_TAI);
    const uint64_t *arg = &env->gpr[xA0];

    if (env->pc - get_task_state(env_cpu(env))->info->vdso >=
        TARGET_PAGE_SIZE) {
        return false;
    }
    switch (env->gpr[xA7]) {
    case TARGET_NR_gettimeofday:
        return true;
    case TARGET_NR_clock_gettime:
    case TARGET_NR_clock_getres:
        return (uint32_t)arg[0] < 32 && timer_clocks & BIT((uint32_t)arg[0]);
    case TARGET_NR_riscv_hwprobe:
        return !arg[2] && !arg[3] && !(uint32_t)arg[4];
    default:
        return false;
    }
}

void spacemit_discard_vector_state(CPURISCVState *env)
{
    if (env->vector_used && board_of(env) && !stays_in_vdso(env)) {
        discard(env, SMT_VILL_SYSTEM_CALL);
    }
}

void drop_vector_state(CPURISCVState *env)
{
    memset(env->vreg, 0, sizeof(env->vreg));
    riscv_vsetvl(env, 0, 0);
    env->vxrm = 0;
    env->vxsat = 0;
    env->vector_used = false;
}

void lose_vector_state_in_move(CPURISCVState *env)
{
    if (!env->vector_used) {
        return;
    }
    discard(env, SMT_VILL_MOVED);
    if (qemu_loglevel_mask(LOG_GUEST_ERROR)) {
        g_autofree char *where = smt_describe_address(env->pc);

        qemu_log(
            "note at %s\n  thread %d moves to an A100 after it has used "
            "vectors or read vlenb, and whatever it kept of the old length "
            "is now wrong\n",
            where, qemu_get_thread_id());
    }
}

void start_vector_control(CPURISCVState *env, uint8_t control)
{
    int next = FIELD_EX8(control, V_CONTROL, NEXT);

    control = FIELD_EX8(control, V_CONTROL, INHERIT) ? control : 0;
    env->vector_control =
        FIELD_DP8(control, V_CONTROL, CURRENT, next ? next : V_CONTROL_ON);
}

static abi_long set_vector_control(CPURISCVState *env, abi_ulong control)
{
    int old = FIELD_EX8(env->vector_control, V_CONTROL, CURRENT);
    int current = FIELD_EX8(control, V_CONTROL, CURRENT);

    if (control >= 2 * R_V_CONTROL_INHERIT_MASK || current > V_CONTROL_ON) {
        return -TARGET_EINVAL;
    }
    if (current == V_CONTROL_OFF && old != V_CONTROL_OFF) {
        return -TARGET_EPERM;
    }
    if (FIELD_EX8(control, V_CONTROL, NEXT) > V_CONTROL_ON) {
        return -TARGET_EINVAL;
    }
    env->vector_control =
        FIELD_DP8(control, V_CONTROL, CURRENT, current ? current : old);
    return 0;
}

abi_long sys_prctl(const Call *call)
{
    enum { V_SET_CONTROL = 69, V_GET_CONTROL = 70 };

    switch ((int)call->arg[0]) {
    case V_SET_CONTROL:
        return set_vector_control(call->env, call->arg[1]);
    case V_GET_CONTROL:
        return call->env->vector_control;
    default:
        return call_qemu(call);
    }
}
