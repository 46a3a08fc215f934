/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The system calls that take a path or a descriptor, on the board's nodes. */

#include "qemu/osdep.h"
#include <dirent.h>
#include <linux/magic.h>
#include <sys/sysmacros.h>
#include "smt/user/files.h"
#include "smt/user/tree.h"
#include "fd-trans.h"

/* An anonymous device, as procfs and sysfs have; and one of the misc devices.
 */
#define NODE_DEVICE makedev(0, 0xff)
#define TCM_DEVICE makedev(10, 125)

/* `arg` are the arguments that follow the path. */
typedef abi_long NodeCall(const Call *call, const Node *node,
                          const abi_long *arg);

static abi_long open_flags(const Call *call, const abi_long *arg)
{
    uint64_t flags = arg[0];

    /* openat2's are the first member of a structure. QEMU reports a bad one. */
    if (call->number == TARGET_NR_openat2 && get_user_u64(flags, arg[0])) {
        return 0;
    }
    return (abi_long)flags;
}

static abi_long give_descriptor(int fd)
{
    fd_trans_unregister(fd);
    return get_errno(fd);
}

static abi_long node_access(const Call *call, const Node *node,
                            const abi_long *arg)
{
    return arg[0] & ~(R_OK | W_OK | X_OK) ? -TARGET_EINVAL
           : arg[0] & ~node->mode         ? -TARGET_EACCES
                                          : 0;
}

static abi_long node_open(const Call *call, const Node *node,
                          const abi_long *arg)
{
    abi_long flags = open_flags(call, arg);
    int use = (int)(flags & TARGET_O_ACCMODE);
    int needs = (use != TARGET_O_WRONLY ? R_OK : 0) |
                (use != TARGET_O_RDONLY ? W_OK : 0);

    if (flags & TARGET_O_DIRECTORY && !S_ISDIR(node->mode)) {
        return -TARGET_ENOTDIR;
    }
    if (!(flags & TARGET_O_PATH)) {
        if (flags & TARGET_O_CREAT && flags & TARGET_O_EXCL) {
            return -TARGET_EEXIST;
        }
        if (S_ISLNK(node->mode)) {
            return -TARGET_ELOOP;
        }
        if (needs & ~node->mode) {
            return S_ISDIR(node->mode) ? -TARGET_EISDIR : -TARGET_EACCES;
        }
    }
    if (S_ISCHR(node->mode)) {
        qatomic_set(&tree->tcm_was_opened, true);
    }
    /* Not QEMU's open, which would prefer an empty folder in the sysroot. */
    if (node->is_hosts) {
        return give_descriptor(
            open(node->path, flags & TARGET_O_CLOEXEC ? O_CLOEXEC : 0));
    }
    return give_descriptor(
        open_descriptor(node->path, node->content, flags & TARGET_O_CLOEXEC));
}

static abi_long node_stat(const Call *call, const Node *node,
                          const abi_long *arg)
{
    struct target_stat status = {
        .st_dev = NODE_DEVICE,
        .st_ino = node->inode,
        .st_mode = node->mode,
        .st_nlink = 1,
        .st_rdev = S_ISCHR(node->mode) ? TCM_DEVICE : 0,
        .st_size = (abi_long)node->content->len,
        .st_blksize = TARGET_PAGE_SIZE,
    };

    return copy_to_user(arg[0], &status, sizeof(status));
}

static abi_long node_statx(const Call *call, const Node *node,
                           const abi_long *arg)
{
    struct target_statx status = {
        .stx_mask = STATX_BASIC_STATS,
        .stx_dev_minor = minor(NODE_DEVICE),
        .stx_ino = node->inode,
        .stx_mode = node->mode,
        .stx_nlink = 1,
        .stx_rdev_major = S_ISCHR(node->mode) ? major(TCM_DEVICE) : 0,
        .stx_rdev_minor = S_ISCHR(node->mode) ? minor(TCM_DEVICE) : 0,
        .stx_size = node->content->len,
        .stx_blksize = TARGET_PAGE_SIZE,
    };

    return copy_to_user(arg[2], &status, sizeof(status));
}

static abi_long node_statfs(const Call *call, const Node *node,
                            const abi_long *arg)
{
    struct target_statfs status = {
        .f_type = g_str_has_prefix(node->path, "/proc")  ? PROC_SUPER_MAGIC
                  : g_str_has_prefix(node->path, "/sys") ? SYSFS_MAGIC
                                                         : TMPFS_MAGIC,
        .f_bsize = TARGET_PAGE_SIZE,
        .f_namelen = NAME_MAX,
    };

    return copy_to_user(arg[0], &status, sizeof(status));
}

static abi_long node_readlink(const Call *call, const Node *node,
                              const abi_long *arg)
{
    int size = MIN((int)arg[1], (int)node->content->len);

    if (!S_ISLNK(node->mode) || size <= 0) {
        return -TARGET_EINVAL;
    }
    return copy_to_user(arg[0], node->content->str, size) ?: size;
}

/* The host's own current folder becomes the nearest one that it has. */
static abi_long node_chdir(const Call *call, const Node *node,
                           const abi_long *arg)
{
    const Node *hosts = node;

    if (!S_ISDIR(node->mode)) {
        return -TARGET_ENOTDIR;
    }
    while (!hosts->is_hosts) {
        hosts = hosts->parent;
    }
    if (chdir(hosts->path)) {
        return get_errno(-1);
    }
    set_board_folder(call->env, node->path);
    return 0;
}

static abi_long node_getxattr(const Call *call, const Node *node,
                              const abi_long *arg)
{
    return -TARGET_EOPNOTSUPP;
}

static abi_long node_listxattr(const Call *call, const Node *node,
                               const abi_long *arg)
{
    return 0;
}

static abi_long node_create(const Call *call, const Node *node,
                            const abi_long *arg)
{
    return -TARGET_EEXIST;
}

static abi_long node_change(const Call *call, const Node *node,
                            const abi_long *arg)
{
    return -TARGET_EPERM;
}

/* When a link in the last place is followed; or else which argument has AT_
 * flags. */
enum { ALWAYS = -1, NEVER = -2, BY_OPEN_FLAGS = -3 };

typedef struct {
    int number;
    /* The index of the path. If `has_dirfd`, that is just before it. */
    int path;
    bool has_dirfd;
    int follows;
    NodeCall *on_node;
} PathCall;

static const PathCall path_calls[] = {
    { TARGET_NR_openat, 1, true, BY_OPEN_FLAGS, node_open },
    { TARGET_NR_openat2, 1, true, BY_OPEN_FLAGS, node_open },
    { TARGET_NR_newfstatat, 1, true, 3, node_stat },
    { TARGET_NR_statx, 1, true, 2, node_statx },
    { TARGET_NR_faccessat, 1, true, ALWAYS, node_access },
    { TARGET_NR_faccessat2, 1, true, 3, node_access },
    { TARGET_NR_readlinkat, 1, true, NEVER, node_readlink },
    { TARGET_NR_chdir, 0, false, ALWAYS, node_chdir },
    { TARGET_NR_statfs, 0, false, ALWAYS, node_statfs },
    { TARGET_NR_getxattr, 0, false, ALWAYS, node_getxattr },
    { TARGET_NR_lgetxattr, 0, false, NEVER, node_getxattr },
    { TARGET_NR_listxattr, 0, false, ALWAYS, node_listxattr },
    { TARGET_NR_llistxattr, 0, false, NEVER, node_listxattr },
    { TARGET_NR_mkdirat, 1, true, NEVER, node_create },
    { TARGET_NR_mknodat, 1, true, NEVER, node_create },
    { TARGET_NR_symlinkat, 2, true, NEVER, node_create },
    { TARGET_NR_linkat, 1, true, NEVER, node_change },
    { TARGET_NR_renameat2, 1, true, NEVER, node_change },
    { TARGET_NR_unlinkat, 1, true, NEVER, node_change },
    { TARGET_NR_truncate, 0, false, ALWAYS, node_change },
    { TARGET_NR_fchmodat, 1, true, ALWAYS, node_change },
    { TARGET_NR_fchownat, 1, true, 4, node_change },
    { TARGET_NR_utimensat, 1, true, 3, node_change },
};

static bool follows(const PathCall *kind, const Call *call)
{
    if (kind->follows == BY_OPEN_FLAGS) {
        return !(open_flags(call, &call->arg[kind->path + 1]) &
                 TARGET_O_NOFOLLOW);
    }
    return kind->follows == ALWAYS ||
           (kind->follows != NEVER &&
            !(call->arg[kind->follows] & AT_SYMLINK_NOFOLLOW));
}

static abi_long leave_to_qemu(const Call *call)
{
    abi_long result = call_qemu(call);

    if (result == 0 &&
        (call->number == TARGET_NR_chdir || call->number == TARGET_NR_fchdir)) {
        set_board_folder(call->env, "");
    }
    return result;
}

static abi_long call_qemu_on(const Call *call, int index, const GString *path)
{
    const char *text = path->len ? path->str : "/";
    g_auto(Scratch) scratch = scratch_of(text, strlen(text) + 1);
    Call rerouted = *call;

    rerouted.arg[index] = (abi_long)scratch.address;
    return leave_to_qemu(&rerouted);
}

static abi_long path_call(const PathCall *kind, const Call *call)
{
    const abi_long *arg = &call->arg[kind->path + 1];
    int dirfd = kind->has_dirfd ? (int)call->arg[kind->path - 1] : AT_FDCWD;
    g_autofree char *given = guest_string(call->arg[kind->path]);
    g_autoptr(GString) path = NULL;
    g_autoptr(GString) corrected = NULL;
    Resolved at;

    if (!given || !*given) {
        bool means_dirfd = given && kind->follows >= 0 &&
                           call->arg[kind->follows] & AT_EMPTY_PATH;
        const Node *node = means_dirfd ? node_of(call->env, dirfd) : NULL;

        return node ? kind->on_node(call, node, arg) : call_qemu(call);
    }
    at = resolve_path(call->env, dirfd, given, follows(kind, call));
    path = at.path;
    if (at.error) {
        return at.error;
    }
    if (at.node && (!at.node->is_hosts || kind->on_node == node_open)) {
        return kind->on_node(call, at.node, arg);
    }
    if (kind->on_node == node_open &&
        (corrected = corrected_file(call->env, path->str))) {
        return node_open(call,
                         &(Node){ .path = path->str,
                                  .mode = S_IFREG | 0444,
                                  .content = corrected },
                         arg);
    }
    return at.is_rerouted ? call_qemu_on(call, kind->path, path)
                          : leave_to_qemu(call);
}

/* Adds an entry to getdents64's buffer, if it fits. */
static bool add_entry(GByteArray *buffer, size_t room, const char *name,
                      const Node *node, int64_t next)
{
    struct dirent64 entry = {
        .d_ino = node->inode,
        .d_off = next,
        .d_reclen =
            ROUND_UP(offsetof(struct dirent64, d_name) + strlen(name) + 1, 8),
        .d_type = IFTODT(node->mode),
    };

    if (buffer->len + entry.d_reclen > room) {
        return false;
    }
    g_strlcpy(entry.d_name, name, sizeof(entry.d_name));
    g_byte_array_append(buffer, (void *)&entry, entry.d_reclen);
    return true;
}

static const char *name_of(const Node *node)
{
    return strrchr(node->path, '/') + 1;
}

/* The descriptor's offset is the number of the next entry. */
static abi_long list_own_folder(const Call *call, const Node *node)
{
    g_autoptr(GByteArray) buffer = g_byte_array_new();
    int fd = (int)call->arg[0];
    off_t at = lseek(fd, 0, SEEK_CUR);

    for (; at < node->children->len + 2; at++) {
        const Node *entry = at == 0   ? node
                            : at == 1 ? node->parent
                                      : node->children->pdata[at - 2];

        if (!add_entry(buffer, (uint32_t)call->arg[2],
                       at == 0   ? "."
                       : at == 1 ? ".."
                                 : name_of(entry),
                       entry, at + 1)) {
            if (!buffer->len) {
                return -TARGET_EINVAL;
            }
            break;
        }
    }
    lseek(fd, at, SEEK_SET);
    return copy_to_user(call->arg[1], buffer->data, buffer->len)
               ?: (abi_long)buffer->len;
}

/* What the host lacks comes before its own first entries. */
static abi_long list_hosts_folder(const Call *call, const Node *node)
{
    g_autoptr(GByteArray) buffer = g_byte_array_new();
    Call rest = *call;
    abi_long listed;

    for (unsigned i = 0; i < node->children->len; i++) {
        const Node *child = node->children->pdata[i];

        if (faccessat(AT_FDCWD, child->path, F_OK, AT_SYMLINK_NOFOLLOW)) {
            add_entry(buffer, (uint32_t)call->arg[2] / 2, name_of(child), child,
                      0);
        }
    }
    rest.arg[1] += buffer->len;
    rest.arg[2] -= buffer->len;
    listed = copy_to_user(call->arg[1], buffer->data, buffer->len)
                 ?: call_qemu(&rest);
    return is_error(listed) ? listed : listed + buffer->len;
}

static abi_long sys_getdents64(const Call *call)
{
    int fd = (int)call->arg[0];
    const Node *node = node_of(call->env, fd);
    struct stat status;

    if (node && S_ISDIR(node->mode)) {
        return list_own_folder(call, node);
    }
    /* Only file systems that are on no disk have folders that we add to. */
    if (lseek(fd, 0, SEEK_CUR) == 0 && fstat(fd, &status) == 0 &&
        major(status.st_dev) == 0 &&
        (node = find_hosts_folder(call->env, &status))) {
        return list_hosts_folder(call, node);
    }
    return call_qemu(call);
}

/* The bytes of a write or writev, as far as a number could reach. */
static abi_long write_to_gate(const Call *call)
{
    char text[32] = "";
    struct target_iovec piece = { call->arg[1], call->arg[2] };
    bool is_vector = call->number == TARGET_NR_writev;
    size_t length = 0;

    for (abi_long i = 0; i < (is_vector ? call->arg[2] : 1); i++) {
        if (is_vector &&
            copy_from_user(&piece, call->arg[1] + i * sizeof(piece),
                           sizeof(piece))) {
            return -TARGET_EFAULT;
        }
        if ((size_t)piece.iov_len >= sizeof(text) - length) {
            return -TARGET_EINVAL;
        }
        if (piece.iov_len &&
            copy_from_user(text + length, piece.iov_base, piece.iov_len)) {
            return -TARGET_EFAULT;
        }
        length += piece.iov_len;
    }
    return set_ai_thread(call->env, text) ?: (abi_long)length;
}

/* The seal fails each write to a node, so other writes cost nothing here. */
static abi_long sys_write(const Call *call)
{
    abi_long result = call_qemu(call);
    const Node *node =
        result == -TARGET_EPERM ? node_of(call->env, (int)call->arg[0]) : NULL;

    if (!node) {
        return result;
    }
    return g_str_equal(node->path, AI_GATE_PATH) ? write_to_gate(call)
                                                 : -TARGET_EBADF;
}

static abi_long descriptor_call(const Call *call, NodeCall *on_node)
{
    const Node *node = node_of(call->env, (int)call->arg[0]);

    return node ? on_node(call, node, &call->arg[1]) : leave_to_qemu(call);
}

static abi_long sys_getcwd(const Call *call)
{
    const char *folder = board_folder();
    abi_long size = (abi_long)strlen(folder) + 1;

    if (!*folder) {
        return call_qemu(call);
    }
    return (abi_ulong)call->arg[1] < size ? -TARGET_ERANGE
           : copy_to_user(call->arg[0], (void *)folder, size) ?: size;
}

abi_long file_syscall(const Call *call)
{
    switch (call->number) {
    case TARGET_NR_write:
    case TARGET_NR_writev:
    case TARGET_NR_pwrite64:
        return sys_write(call);
    case TARGET_NR_fstat:
        return descriptor_call(call, node_stat);
    case TARGET_NR_fstatfs:
        return descriptor_call(call, node_statfs);
    case TARGET_NR_fchdir:
        return descriptor_call(call, node_chdir);
    case TARGET_NR_getdents64:
        return sys_getdents64(call);
    case TARGET_NR_getcwd:
        return sys_getcwd(call);
    default:
        break;
    }
    for (size_t i = 0; i < ARRAY_SIZE(path_calls); i++) {
        if (path_calls[i].number == call->number) {
            return path_call(&path_calls[i], call);
        }
    }
    return call_qemu(call);
}
