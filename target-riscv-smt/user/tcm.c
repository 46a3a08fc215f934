/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * /dev/tcm, with the K3's direct driver and the K1's allocator.
 *
 * The direct driver maps the tree's own TCM. For the allocator, each allocation
 * is a shared memory segment that is already marked for removal. So the host
 * frees it at its last unmap, whichever process that is in and however it ends.
 */

#include "qemu/osdep.h"
#include <poll.h>
#include <sys/shm.h>
#include "exec/mmap-lock.h"
#include "exec/page-protection.h"
#include "smt/user/files.h"
#include "smt/user/tcm.h"
#include "smt/user/tree.h"
#include "user/guest-host.h"
#include "user/page-protection.h"

/* All of them encode a size of 4, which is not what is copied. */
#define DIRECT_INFO 0x80046307
#define DIRECT_BLOCK_INFO 0xc0046309
#define ALLOCATOR_PHYSICAL 0x80046304
#define ALLOCATOR_WISH 0x80046305
#define ALLOCATOR_WITHDRAW 0x80046306

typedef struct {
    abi_ulong address;
    size_t size;
    int owner;
} Allocation;

/* This process's, the latest first. mmap_lock() guards it. */
static GSList *allocations;
/* The bytes that poll waits for, or 0. */
static size_t wish;

static const SpacemitTcm *tcm_of(const Call *call, abi_long fd)
{
    const Node *node = node_of(call->env, (int)fd);

    return node && S_ISCHR(node->mode) ? &board_of(call->env)->tcm : NULL;
}

static size_t total_bytes(const SpacemitTcm *tcm)
{
    return (size_t)tcm->block_count * tcm->block_bytes;
}

static void lock_allocator(void)
{
    if (pthread_mutex_lock(&tree->tcm_lock) == EOWNERDEAD) {
        pthread_mutex_consistent(&tree->tcm_lock);
    }
}

/* Also takes back the pages of segments that are gone. */
static size_t free_bytes(const SpacemitTcm *tcm)
{
    size_t page = qemu_real_host_page_size();
    size_t bytes = 0;
    struct shmid_ds status;

    for (int *owner = tree->tcm_owners;
         owner < tree->tcm_owners + total_bytes(tcm) / page; owner++) {
        if (*owner && shmctl(*owner - 1, IPC_STAT, &status)) {
            *owner = 0;
        }
        bytes += *owner ? 0 : page;
    }
    return bytes;
}

/* Returns the new segment's owner number, with its memory in `host`; or 0. */
static int allocate(const SpacemitTcm *tcm, size_t size, void **host)
{
    int owner = 0;

    lock_allocator();
    if (size <= free_bytes(tcm)) {
        owner = shmget(IPC_PRIVATE, size, 0600) + 1;
    }
    if (owner) {
        *host = shmat(owner - 1, NULL, 0);
        shmctl(owner - 1, IPC_RMID, NULL);
        for (int *page = tree->tcm_owners; size; page++) {
            if (!*page) {
                *page = owner;
                size -= qemu_real_host_page_size();
            }
        }
    }
    pthread_mutex_unlock(&tree->tcm_lock);
    return owner;
}

/* QEMU finds the place and keeps the books, and `host` then takes it over. */
static abi_long map_at_guest(const Call *call, void *host, size_t size)
{
    Call anonymous = *call;
    abi_long address;

    anonymous.arg[3] = (call->arg[3] & ~TARGET_MAP_TYPE) | TARGET_MAP_SHARED |
                       TARGET_MAP_ANONYMOUS;
    anonymous.arg[4] = -1;
    anonymous.arg[5] = 0;
    address = call_qemu(&anonymous);
    /* With an old size of 0, mremap maps the same pages once more. */
    if (!is_error(address) &&
        (mremap(host, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED,
                g2h_untagged(address)) == MAP_FAILED ||
         mprotect(g2h_untagged(address), size,
                  (int)call->arg[2] & (PROT_READ | PROT_WRITE)))) {
        return get_errno(-1);
    }
    return address;
}

abi_long sys_mmap(const Call *call)
{
    const SpacemitTcm *tcm =
        call->arg[3] & TARGET_MAP_ANONYMOUS ? NULL : tcm_of(call, call->arg[4]);
    size_t size = ROUND_UP(call->arg[1], qemu_real_host_page_size());
    abi_ulong offset = call->arg[5];
    Allocation allocation = { .size = size };
    void *host = NULL;

    if (!tcm) {
        return call_qemu(call);
    }
    if (!size || size > total_bytes(tcm) || offset % TARGET_PAGE_SIZE) {
        return -TARGET_EINVAL;
    }
    if (!tcm->allocates) {
        return offset > total_bytes(tcm) - size
                   ? -TARGET_EINVAL
                   : map_at_guest(call, tree->tcm + offset, size);
    }
    /* A fork must not copy the mapping at `host`, which would never be freed.
     */
    WITH_MMAP_LOCK_GUARD()
    {
        allocation.owner = allocate(tcm, size, &host);
        if (!allocation.owner) {
            return -TARGET_EINVAL;
        }
        allocation.address = map_at_guest(call, host, size);
        shmdt(host);
        allocations = g_slist_prepend(
            allocations, g_memdup2(&allocation, sizeof(allocation)));
    }
    return (abi_long)allocation.address;
}

/* Returns 0 unless the address is in one of this process's allocations. */
static uint64_t physical_address(const SpacemitTcm *tcm, abi_ulong address)
{
    size_t page = qemu_real_host_page_size();

    WITH_MMAP_LOCK_GUARD()
    {
        for (GSList *item = allocations; item; item = item->next) {
            const Allocation *allocation = item->data;
            size_t offset = address - allocation->address;

            if (offset >= allocation->size ||
                !(page_get_flags(address) & PAGE_VALID)) {
                continue;
            }
            for (size_t at = 0; at < total_bytes(tcm); at += page) {
                if (tree->tcm_owners[at / page] == allocation->owner) {
                    if (offset < page) {
                        return tcm->blocks[at / tcm->block_bytes].address +
                               at % tcm->block_bytes + offset;
                    }
                    offset -= page;
                }
            }
        }
    }
    return 0;
}

static abi_long allocator_ioctl(const SpacemitTcm *tcm, uint32_t request,
                                abi_ulong argument)
{
    uint64_t value;

    switch (request) {
    case ALLOCATOR_PHYSICAL:
        return get_user_u64(value, argument)
                   ?: put_user_u64(physical_address(tcm, value),
                                   argument + sizeof(value));
    case ALLOCATOR_WISH:
        if (get_user_u64(value, argument)) {
            return -TARGET_EFAULT;
        }
        qatomic_set(&wish, MAX(value, 1));
        return 0;
    case ALLOCATOR_WITHDRAW:
        qatomic_set(&wish, 0);
        return 0;
    default:
        return 0;
    }
}

static abi_long direct_ioctl(const SpacemitTcm *tcm, uint32_t request,
                             abi_ulong argument)
{
    uint64_t info[] = { tcm->blocks[0].address, tcm->block_bytes,
                        tcm->block_count };
    struct {
        uint32_t number;
        uint32_t reserved;
        uint64_t address;
        uint64_t size;
        uint64_t harts;
    } block;

    if (request == DIRECT_INFO) {
        return copy_to_user(argument, info, sizeof(info));
    }
    if (request != DIRECT_BLOCK_INFO) {
        return -TARGET_ENOTTY;
    }
    if (copy_from_user(&block, argument, sizeof(block))) {
        return -TARGET_EFAULT;
    }
    if (block.number >= tcm->block_count) {
        return -TARGET_EINVAL;
    }
    block.address = tcm->blocks[block.number].address;
    block.size = tcm->block_bytes;
    block.harts = tcm->blocks[block.number].harts;
    return copy_to_user(argument, &block, sizeof(block));
}

abi_long sys_ioctl(const Call *call)
{
    const SpacemitTcm *tcm = tcm_of(call, call->arg[0]);
    uint32_t request = call->arg[1];

    /* The kernel answers these for any file. */
    if (!tcm || request == TARGET_FIOCLEX || request == TARGET_FIONCLEX ||
        request == TARGET_FIONBIO) {
        return call_qemu(call);
    }
    return (tcm->allocates ? allocator_ioctl : direct_ioctl)(tcm, request,
                                                             call->arg[2]);
}

static bool wish_is_granted(const SpacemitTcm *tcm)
{
    size_t wanted = qatomic_read(&wish);
    bool granted;

    lock_allocator();
    granted = wanted && wanted <= free_bytes(tcm);
    pthread_mutex_unlock(&tree->tcm_lock);
    return granted;
}

/* Polls the descriptors but the allocator's for so long, and then adds those.
 */
static abi_long poll_once(const Call *call, struct target_pollfd *fds,
                          int64_t microseconds)
{
    size_t count = (uint32_t)call->arg[1];
    g_autofree struct target_pollfd *others =
        g_memdup2(fds, count * sizeof(*fds));
    struct target_timespec timeout = { .tv_nsec = microseconds * 1000 };
    bool granted = wish_is_granted(&board_of(call->env)->tcm);
    Call shortened = *call;
    abi_long ready;

    for (size_t i = 0; i < count; i++) {
        others[i].fd = tcm_of(call, fds[i].fd) ? -1 : fds[i].fd;
    }
    g_auto(Scratch) list = scratch_of(others, count * sizeof(*fds));
    g_auto(Scratch) time = scratch_of(&timeout, sizeof(timeout));
    shortened.arg[0] = (abi_long)list.address;
    shortened.arg[2] = (abi_long)time.address;
    ready = call_qemu(&shortened);
    copy_from_user(others, list.address, list.size);

    for (size_t i = 0; i < count && ready >= 0; i++) {
        fds[i].revents = others[i].revents;
        if (others[i].fd != fds[i].fd && granted && fds[i].events & POLLIN) {
            fds[i].revents = POLLIN;
            ready++;
        }
    }
    return ready;
}

/* Nothing tells us when a segment is freed, so this looks every millisecond. */
abi_long sys_ppoll(const Call *call)
{
    size_t size = (uint32_t)call->arg[1] * sizeof(struct target_pollfd);
    struct target_timespec timeout = { .tv_sec = INT32_MAX };
    g_autofree struct target_pollfd *fds = NULL;
    bool has_tcm = false;
    int64_t deadline;
    int64_t left;
    abi_long ready;

    if (!board_of(call->env)->tcm.allocates ||
        !qatomic_read(&tree->tcm_was_opened) || !size ||
        !(fds = g_try_malloc(size)) ||
        copy_from_user(fds, call->arg[0], size) ||
        (call->arg[2] &&
         copy_from_user(&timeout, call->arg[2], sizeof(timeout))) ||
        timeout.tv_sec < 0 ||
        (abi_ulong)timeout.tv_nsec >= 1000 * G_USEC_PER_SEC) {
        return call_qemu(call);
    }
    for (size_t i = 0; i < size / sizeof(*fds); i++) {
        has_tcm |= tcm_of(call, fds[i].fd) != NULL;
    }
    if (!has_tcm) {
        return call_qemu(call);
    }
    deadline = g_get_monotonic_time() +
               MIN(timeout.tv_sec, INT32_MAX) * G_USEC_PER_SEC +
               timeout.tv_nsec / 1000;
    do {
        left = MAX(deadline - g_get_monotonic_time(), 0);
        ready = poll_once(call, fds, MIN(left, 1000));
    } while (ready == 0 && left);
    return is_error(ready) ? ready : copy_to_user(call->arg[0], fds, size) ?: ready;
}
