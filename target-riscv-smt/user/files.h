/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The board's files in /proc, /sys and /dev.
 *
 * They are a table of nodes (file_table.c). A path is resolved against the
 * table and the host together (paths.c). Every call that takes a path or lists
 * a folder then either answers from a node, or goes on to QEMU (file_calls.c).
 */

#ifndef SMT_USER_FILES_H
#define SMT_USER_FILES_H

#include "smt/user/kernel.h"

#define AI_GATE_PATH "/proc/set_ai_thread"
#define TCM_PATH "/dev/tcm"

typedef struct Node {
    char *path;
    mode_t mode;
    uint64_t inode;
    /* A file's bytes, or a link's target. */
    GString *content;
    const struct Node *parent;
    GPtrArray *children;
    /* A folder of the host's, to which ours only add. */
    bool is_hosts;
} Node;

/* `path` is absolute and has no links. Returns NULL if the table lacks it. */
const Node *find_node(CPURISCVState *env, const char *path);

/* The node for a folder of the host's, or NULL. */
const Node *find_hosts_folder(CPURISCVState *env, const struct stat *status);

/* For a host's file that names the host's CPUs: its text, corrected. Else NULL.
 */
GString *corrected_file(CPURISCVState *env, const char *path);

/* Returns a descriptor that reads `content` and stands for the node at `path`.
 */
int open_descriptor(const char *path, const GString *content, bool cloexec);

/* Returns NULL unless `fd` stands for a node. */
const Node *node_of(CPURISCVState *env, int fd);

typedef struct {
    /* Where it leads, with no links but perhaps the last. */
    GString *path;
    const Node *node;
    /* Set if the table shows that it leads nowhere. */
    abi_long error;
    /* It went through our nodes, so the host cannot follow it as it was given.
     */
    bool is_rerouted;
} Resolved;

Resolved resolve_path(CPURISCVState *env, int dirfd, const char *path,
                      bool follow);

/* The current folder if it is one of ours, else "". */
const char *board_folder(void);
void set_board_folder(CPURISCVState *env, const char *path);

/* Takes any system call, and leaves to QEMU those that are not about nodes. */
abi_long file_syscall(const Call *call);

#endif
