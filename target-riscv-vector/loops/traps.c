/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * On x86, a loop's floating point is not tested. The host is made to trap on
 * any flag that the guest does not have yet, and on NaNs (simd/traps-inl.h).
 * The handler only notes that, and the loop's next checkpoint abandons it.
 */

#include "qemu/osdep.h"
#include "vector/cpu/layout.h"
#include "vector/loops/internal.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#ifdef CONFIG_USER_ONLY
#include "qemu.h"
#endif

/* Nothing reads the host's flags, and some hosts are slow to raise one. */
enum { USUAL = _MM_MASK_MASK | _MM_EXCEPT_MASK };

static __thread enum { UNTRIED, TRYING, WORKS, FAILS } trial;

void loops_trap_on_new_flags(CPURISCVState *env)
{
    int flags = get_float_exception_flags(&env->fp_status);

    env->loops.trapped = false;
    _mm_setcsr(_MM_EXCEPT_MASK | _MM_MASK_DENORM |
               (flags & RVV_DIVIDE_BY_ZERO ? _MM_MASK_DIV_ZERO : 0) |
               (flags & RVV_OVERFLOW ? _MM_MASK_OVERFLOW : 0) |
               (flags & RVV_UNDERFLOW ? _MM_MASK_UNDERFLOW : 0) |
               (flags & RVV_INEXACT ? _MM_MASK_INEXACT : 0));
}

void loops_stop_trapping(void)
{
    _mm_setcsr(USUAL);
}

bool loops_note_trap(CPUState *cpu, ucontext_t *context)
{
    if (!cpu || (!cpu_env(cpu)->loops.running && trial != TRYING)) {
        return false;
    }
    cpu_env(cpu)->loops.trapped = true;
    context->uc_mcontext.fpregs->mxcsr |= USUAL;
    return true;
}

#ifndef CONFIG_USER_ONLY
static void on_trap(int number, siginfo_t *info, void *context)
{
    if (info->si_code <= 0 || !loops_note_trap(current_cpu, context)) {
        signal(number, SIG_DFL);
        raise(number);
    }
}
#endif

/* Emulators of x86, and valgrind, never trap. */
static bool host_traps(CPURISCVState *env)
{
    float zero = 0;
    sigset_t set;

#ifndef CONFIG_USER_ONLY
    sigaction(
        SIGFPE,
        &(struct sigaction){ .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO },
        NULL);
#endif
    sigemptyset(&set);
    sigaddset(&set, SIGFPE);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    trial = TRYING;
    loops_trap_on_new_flags(env);
    __asm__ volatile("divss %0, %0" : "+x"(zero) : : "memory");
    loops_stop_trapping();
    return env->loops.trapped;
}

bool loops_can_trap(CPUState *cpu)
{
#ifdef CONFIG_USER_ONLY
    /* Then the host's is blocked too, and a trap would kill the process. */
    if (sigismember(&get_task_state(cpu)->signal_mask, SIGFPE)) {
        return false;
    }
#endif
    if (unlikely(trial == UNTRIED)) {
        trial = host_traps(cpu_env(cpu)) ? WORKS : FAILS;
    }
    return trial == WORKS;
}
#else
bool loops_can_trap(CPUState *cpu)
{
    return false;
}

void loops_trap_on_new_flags(CPURISCVState *env)
{
    g_assert_not_reached();
}

void loops_stop_trapping(void)
{
    g_assert_not_reached();
}

bool loops_note_trap(CPUState *cpu, ucontext_t *context)
{
    return false;
}
#endif
