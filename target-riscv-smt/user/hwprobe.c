/* SPDX-License-Identifier: GPL-2.0-or-later */
/* riscv_hwprobe, as the boards' kernels answer it. */

#include "qemu/osdep.h"
#include "smt/user/kernel.h"

enum {
    KEY_MVENDORID,
    KEY_MARCHID,
    KEY_MIMPID,
    KEY_BASE_BEHAVIOR,
    KEY_IMA_EXT_0,
    KEY_CPUPERF_0,
    KEY_ZICBOZ_BLOCK_SIZE,
    /* The K1's kernel ends here. */
    KEY_HIGHEST_VIRT_ADDRESS,
    KEY_TIME_CSR_FREQ,
    KEY_MISALIGNED_SCALAR_PERF,
    KEY_MISALIGNED_VECTOR_PERF,
    KEY_VENDOR_EXT_THEAD_0,
    KEY_ZICBOM_BLOCK_SIZE,
    KEY_VENDOR_EXT_SIFIVE_0,
    KEY_VENDOR_EXT_MIPS_0,
    KEY_COUNT,
};

enum { WHICH_CPUS = 1, MISALIGNED_FAST = 3, EXT_ZBKC = 1 << 9 };

typedef struct {
    int64_t key;
    uint64_t value;
} Pair;

static bool is_old_kernel(const Call *call)
{
    return board_of(call->env)->linux_minor <= 6;
}

static bool is_known(const Call *call, int64_t key)
{
    return key >= 0 &&
           key < (is_old_kernel(call) ? KEY_HIGHEST_VIRT_ADDRESS : KEY_COUNT);
}

/* For what all harts have in common, and CPU properties can take away. */
static uint64_t ask_qemu(const Call *call, int64_t key)
{
    Pair pair = { key };
    g_auto(Scratch) scratch = scratch_of(&pair, sizeof(pair));

    call_qemu(
        &(Call){ call->env, call->number, { scratch.address, 1 }, call->qemu });
    copy_from_user(&pair, scratch.address, sizeof(pair));
    return pair.value;
}

static uint64_t value_of(const Call *call, int64_t key, uint32_t harts)
{
    const SpacemitBoard *board = board_of(call->env);
    const SpacemitCore *core = spacemit_core_of(board, ctz32(harts));
    bool is_mixed = spacemit_has_classes(board) && harts & board->ai_harts &&
                    harts & ~board->ai_harts;

    switch (key) {
    case KEY_MARCHID:
        return is_mixed ? UINT64_MAX : core->marchid;
    case KEY_MIMPID:
        return is_mixed ? UINT64_MAX : core->mimpid;
    case KEY_IMA_EXT_0:
        return ask_qemu(call, key) &
               ~(uint64_t)(is_old_kernel(call) ? EXT_ZBKC : 0);
    case KEY_HIGHEST_VIRT_ADDRESS:
        return SV39_TOP;
    case KEY_TIME_CSR_FREQ:
        return SPACEMIT_TIMER_HZ;
    case KEY_MISALIGNED_SCALAR_PERF:
    case KEY_MISALIGNED_VECTOR_PERF:
        return MISALIGNED_FAST;
    default:
        return ask_qemu(call, key);
    }
}

/* Those of `harts` that have the value, or for a set of bits all of them. */
static uint32_t harts_with(const Call *call, Pair wanted, uint32_t harts)
{
    bool is_bits =
        wanted.key >= KEY_BASE_BEHAVIOR && wanted.key <= KEY_CPUPERF_0;

    for (uint32_t rest = harts; rest; rest &= rest - 1) {
        uint64_t value = value_of(call, wanted.key, rest & -rest);

        if ((is_bits ? value & wanted.value : value) != wanted.value) {
            harts &= ~(rest & -rest);
        }
    }
    return harts;
}

abi_long sys_riscv_hwprobe(const Call *call)
{
    uint32_t online = spacemit_all_harts(board_of(call->env));
    abi_ulong set_size = call->arg[2];
    abi_ulong set = call->arg[3];
    uint32_t flags = call->arg[4];
    uint64_t harts;

    if (flags & ~WHICH_CPUS || (flags && (!set_size || !set))) {
        return -TARGET_EINVAL;
    }
    if (!read_hart_set(set, set_size, &harts)) {
        return -TARGET_EFAULT;
    }
    harts = (flags ? !harts : !set_size && !set) ? online : harts & online;
    if (!harts && !flags) {
        return -TARGET_EINVAL;
    }

    for (abi_ulong i = 0; i < (abi_ulong)call->arg[1]; i++) {
        abi_ulong address = call->arg[0] + i * sizeof(Pair);
        Pair pair;

        if (copy_from_user(&pair, address, sizeof(pair))) {
            return -TARGET_EFAULT;
        }
        if (!is_known(call, pair.key)) {
            pair = (Pair){ -1 };
            harts = flags ? 0 : harts;
        } else if (flags) {
            harts = harts_with(call, pair, harts);
            continue;
        } else {
            pair.value = value_of(call, pair.key, harts);
        }
        if (copy_to_user(address, &pair, sizeof(pair))) {
            return -TARGET_EFAULT;
        }
    }
    return flags ? copy_to_user(set, &harts, MIN(set_size, sizeof(harts))) : 0;
}
