/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include <linux/openat2.h>
#include "elf.h"
#include "qemu/path.h"
#include "smt/user/program.h"

/* Linux's limits. */
enum { HEAD_BYTES = 256, MAX_SCRIPTS = 4 };

/* The sysroot comes first, and there an absolute link stays inside it. */
static int open_path(int dirfd, const char *name, int flags)
{
    struct open_how how = {
        .flags =
            O_PATH | O_CLOEXEC | (flags & AT_SYMLINK_NOFOLLOW ? O_NOFOLLOW : 0),
        .resolve = RESOLVE_IN_ROOT,
    };
    int fd = -1;

    if (!*name && flags & AT_EMPTY_PATH) {
        return fcntl(dirfd, F_DUPFD_CLOEXEC, 0);
    }
    if (*name == '/' && !g_str_equal(path("/"), "/")) {
        int root = open(path("/"), O_PATH | O_CLOEXEC);

        fd = (int)syscall(SYS_openat2, root, name, &how, sizeof(how));
        close(root);
    }
    return fd >= 0 ? fd : openat(dirfd, path(name), (int)how.flags);
}

/* Opens a regular file for reading, and sets the program's real path. */
static abi_long open_file(Program *program, int dirfd, const char *name,
                          int flags)
{
    g_autofree char *link = NULL;
    struct stat status;
    struct stat emulator;
    int fd = open_path(dirfd, name, flags);

    /* As /proc/self/exe, it means the guest's own program. */
    if (fd >= 0 && g_str_has_prefix(name, "/proc/") &&
        fstat(fd, &status) == 0 && stat("/proc/self/exe", &emulator) == 0 &&
        status.st_dev == emulator.st_dev && status.st_ino == emulator.st_ino) {
        close(fd);
        fd = open(real_exec_path, O_PATH | O_CLOEXEC);
    }
    if (fd < 0) {
        return 0;
    }
    link = g_strdup_printf("/proc/self/fd/%d", fd);
    program->real_path = g_file_read_link(link, NULL);
    if (program->real_path && fstat(fd, &status) == 0 &&
        S_ISREG(status.st_mode)) {
        if (faccessat(AT_FDCWD, link, X_OK, AT_EACCESS)) {
            close(fd);
            return -TARGET_EACCES;
        }
        program->fd = open(link, O_RDONLY);
    }
    close(fd);
    return 0;
}

static void close_file(Program *program)
{
    if (program->fd >= 0) {
        close(program->fd);
    }
    program->fd = -1;
    g_clear_pointer(&program->real_path, g_free);
}

static bool is_riscv(const Elf64_Ehdr *header)
{
    return memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
           header->e_ident[EI_CLASS] == ELFCLASS64 &&
           header->e_machine == EM_RISCV &&
           (header->e_type == ET_EXEC || header->e_type == ET_DYN);
}

/* The interpreter, its one optional argument and the script replace argv[0]. */
static void take_interpreter(Program *program, char *line)
{
    GPtrArray *arguments = program->arguments;
    char *end = line + strcspn(line, "\n");
    char *rest;

    while (end > line && strchr(" \t", end[-1])) {
        end--;
    }
    *end = '\0';
    line += strspn(line, " \t");
    end = line + strcspn(line, " \t");
    rest = end + strspn(end, " \t");

    g_ptr_array_remove_index(arguments, 0);
    g_ptr_array_insert(arguments, 0, program->name);
    if (*rest) {
        g_ptr_array_insert(arguments, 0, g_strdup(rest));
    }
    program->name = g_strndup(line, end - line);
    g_ptr_array_insert(arguments, 0, g_strdup(program->name));
}

abi_long find_program(Program *program, int dirfd, const char *name, int flags,
                      char **arguments)
{
    program->name =
        *name == '/' || dirfd == AT_FDCWD
            ? g_strdup(name)
            : g_strdup_printf("/dev/fd/%d%s%s", dirfd, *name ? "/" : "", name);
    program->arguments = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; arguments[i]; i++) {
        g_ptr_array_add(program->arguments, g_strdup(arguments[i]));
    }
    if (!arguments[0]) {
        g_ptr_array_add(program->arguments, g_strdup(""));
    }

    for (int scripts = 0; scripts <= MAX_SCRIPTS; scripts++) {
        union {
            Elf64_Ehdr elf;
            char text[HEAD_BYTES + 1];
        } head = { .text = "" };
        abi_long error = open_file(program, dirfd, name, flags);

        if (error || pread(program->fd, head.text, HEAD_BYTES, 0) < 0 ||
            is_riscv(&head.elf)) {
            return error;
        }
        close_file(program);
        if (!g_str_has_prefix(head.text, "#!")) {
            return 0;
        }
        take_interpreter(program, head.text + strlen("#!"));
        dirfd = AT_FDCWD;
        name = program->name;
        flags = 0;
    }
    return -TARGET_ELOOP;
}

void program_clear(Program *program)
{
    close_file(program);
    g_free(program->name);
    g_clear_pointer(&program->arguments, g_ptr_array_unref);
}
