/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From a path or a descriptor to one of the board's nodes. */

#include "qemu/osdep.h"
#include "qemu/memfd.h"
#include "qemu/path.h"
#include "smt/user/files.h"

/*
 * An open node is a sealed memfd with the node's path in its name, so it lasts
 * through dup, fork and execve with no bookkeeping. The sticky bit saves
 * looking up the name of every other file.
 */
#define NAME_PREFIX "board:"
#define MARKED_MODE (S_IFREG | S_ISVTX | 0444)

static const Node *current_folder;

const char *board_folder(void)
{
    const Node *node = qatomic_read(&current_folder);

    return node ? node->path : "";
}

void set_board_folder(CPURISCVState *env, const char *path)
{
    qatomic_set(&current_folder, find_node(env, path));
}

int open_descriptor(const char *path, const GString *content, bool cloexec)
{
    g_autofree char *name = g_strconcat(NAME_PREFIX, path, NULL);
    int fd =
        memfd_create(name, MFD_ALLOW_SEALING | (cloexec ? MFD_CLOEXEC : 0));

    if (fd >= 0 &&
        (pwrite(fd, content->str, content->len, 0) < 0 ||
         fchmod(fd, MARKED_MODE) ||
         fcntl(fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK))) {
        close(fd);
        return -1;
    }
    return fd;
}

static char *host_path_of(int fd)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);

    return g_file_read_link(link, NULL);
}

static const Node *node_named(CPURISCVState *env, const char *host_path)
{
    static const char prefix[] = "/memfd:" NAME_PREFIX;
    g_autofree char *path = NULL;

    if (!host_path || !g_str_has_prefix(host_path, prefix)) {
        return NULL;
    }
    /* " (deleted)" follows it. */
    host_path += strlen(prefix);
    path = g_strndup(host_path, strcspn(host_path, " "));
    return find_node(env, path);
}

const Node *node_of(CPURISCVState *env, int fd)
{
    g_autofree char *host_path = NULL;
    struct stat status;

    if (fstat(fd, &status) || status.st_mode != MARKED_MODE) {
        return NULL;
    }
    host_path = host_path_of(fd);
    return node_named(env, host_path);
}

static void set_path(CPURISCVState *env, Resolved *at, const char *path)
{
    g_string_assign(at->path, g_str_equal(path, "/") ? "" : path);
    at->node = find_node(env, path);
    at->is_rerouted |= at->node && !at->node->is_hosts;
}

/* Returns false if the folder is not known. */
static bool start_at(CPURISCVState *env, Resolved *at, int dirfd)
{
    const char *sysroot = path("/");
    size_t length = strlen(sysroot) - 1;
    char buffer[PATH_MAX];
    g_autofree char *folder = NULL;
    const Node *node;

    if (dirfd == AT_FDCWD) {
        node = qatomic_read(&current_folder);
        folder = g_strdup(getcwd(buffer, sizeof(buffer)));
    } else {
        folder = host_path_of(dirfd);
        node = node_named(env, folder);
    }
    if (node) {
        set_path(env, at, node->path);
    } else if (!folder || *folder != '/') {
        return false;
    } else if (strncmp(folder, sysroot, length) == 0 &&
               strchr("/", folder[length])) {
        /* Opening "/" gives the sysroot. */
        set_path(env, at, folder + length);
    } else {
        set_path(env, at, folder);
    }
    return true;
}

static void go_up(CPURISCVState *env, Resolved *at)
{
    g_autofree char *folder =
        g_path_get_dirname(at->path->len ? at->path->str : "/");

    set_path(env, at, folder);
}

/* Returns the length of the link's target, 0 for no link, or -1 for no file. */
static ssize_t read_link(const Resolved *at, bool is_system,
                         char target[PATH_MAX])
{
    ssize_t length;

    if (at->node) {
        return S_ISLNK(at->node->mode)
                   ? (ssize_t)g_strlcpy(target, at->node->content->str,
                                        PATH_MAX)
                   : 0;
    }
    length = readlink(is_system ? at->path->str : path(at->path->str), target,
                      PATH_MAX);
    return length < 0 && errno == EINVAL ? 0 : length;
}

Resolved resolve_path(CPURISCVState *env, int dirfd, const char *given,
                      bool follow)
{
    enum { MAX_LINKS = 40 };
    g_autoptr(GString) rest = g_string_new(given);
    Resolved at = { .path = g_string_new("") };
    char target[PATH_MAX];
    int links = 0;

    if (*given != '/' && !start_at(env, &at, dirfd)) {
        return at;
    }
    while (rest->len) {
        size_t slashes = strspn(rest->str, "/");
        g_autofree char *name =
            g_strndup(rest->str + slashes, strcspn(rest->str + slashes, "/"));
        const Node *folder = at.node;
        ssize_t length;

        g_string_erase(rest, 0, (gssize)(slashes + strlen(name)));
        if (folder && !S_ISDIR(folder->mode)) {
            at.error = -TARGET_ENOTDIR;
            break;
        }
        if (!*name || g_str_equal(name, ".")) {
            continue;
        }
        if (g_str_equal(name, "..")) {
            go_up(env, &at);
            continue;
        }
        g_string_append_printf(at.path, "/%s", name);
        at.node = find_node(env, at.path->str);
        at.is_rerouted |= at.node && !at.node->is_hosts;
        if (folder && !folder->is_hosts && !at.node) {
            at.error = -TARGET_ENOENT;
            break;
        }
        length = follow || rest->len ? read_link(&at, folder, target) : 0;
        if (length < 0 || (length > 0 && ++links > MAX_LINKS)) {
            /* The host says what is wrong. */
            g_string_append(at.path, rest->str);
            at.node = NULL;
            break;
        }
        if (length > 0) {
            g_string_prepend_len(rest, target, length);
            if (*target == '/') {
                set_path(env, &at, "/");
            } else {
                go_up(env, &at);
            }
        }
    }
    return at;
}
