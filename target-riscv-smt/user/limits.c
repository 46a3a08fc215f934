/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The addresses, counters and caches that a board's program finds. */

#include "qemu/osdep.h"
#include <sys/resource.h>
#include "qemu/host-utils.h"
#include "qemu/timer.h"
#include "smt/user/kernel.h"
#include "target/riscv/tcg/csr.h"
#include "user/guest-base.h"

void spacemit_limit_addresses(CPURISCVState *env)
{
    struct rlimit limit;

    /* QEMU reserves all of it at once, so leave half of any limit to QEMU. */
    if (board_of(env) && !reserved_va && getrlimit(RLIMIT_AS, &limit) == 0) {
        reserved_va = MIN(SV39_TOP, pow2floor(limit.rlim_cur / 2)) - 1;
    }
}

abi_ulong spacemit_cache_item(CPURISCVState *env, int index)
{
    const SpacemitCore *core = riscv_cpu_cfg(env)->spacemit_core;
    const SpacemitCache *cache = &core->caches[index / 2];

    return index % 2 ? cache->ways << 16 | SPACEMIT_LINE_BYTES
                     : cache->kib * 1024;
}

bool spacemit_denies_csr(CPURISCVState *env, int csr)
{
    if (csr == CSR_CYCLE || csr == CSR_INSTRET) {
        return board_of(env) && !riscv_cpu_cfg(env)->smt_user_counters;
    }
    return spacemit_vector_is_off(env) && riscv_csr_is_vpu(csr);
}

uint64_t spacemit_read_time(void)
{
    return muldiv64(get_clock(), SPACEMIT_TIMER_HZ, NANOSECONDS_PER_SECOND);
}
