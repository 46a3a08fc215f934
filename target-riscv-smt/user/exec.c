/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * execve of a RISC-V program, on any RISC-V CPU.
 *
 * The emulator executes itself, with the options and the variables of its first
 * start. The new image reads the rest from a descriptor that it then closes.
 */

#include "qemu/osdep.h"
#include <sys/prctl.h>
#include "qemu/error-report.h"
#include "qemu/memfd.h"
#include "smt/user/files.h"
#include "smt/user/program.h"
#include "smt/user/tree.h"
#include "user-mmap.h"
#include "user/plugin-exec.h"
#include "user/safe-syscall.h"

#define EMULATOR "/proc/self/exe"
#define HANDOVER "QEMU_EXEC_HANDOVER"
/* These two are for plugins too. */
#define DEPTH "QEMU_EXEC_DEPTH"
#define FIRST_FOLDER "QEMU_FIRST_CWD"

/* A GVariant of these members, in this order. */
#define HANDOVER_FORMAT "(i^ay^ay^aay^ayiuy@ay)"
#define HANDOVER_TYPE "(iayayaayayiuyay)"

static struct {
    int program;
    char *real_path;
    char *argv0;
    char **environment;
    char *board_folder; /* The current one, if it is one of the board's. */
    int tree_id;
    uint32_t harts;
    uint8_t vector_control;
    GVariant *tcm;
} inherited = { .program = -1, .tree_id = -1 };

static SpacemitOptions options;
static char **first_environment;
static char *first_folder;
static int depth;
static int own_folder = -1;

void spacemit_before_options(void)
{
    const char *handover = getenv(HANDOVER);
    g_autoptr(GMappedFile) file = NULL;
    g_autoptr(GBytes) bytes = NULL;
    g_autoptr(GVariant) all = NULL;
    int fd;

    first_environment = environ;
    if (!handover) {
        first_folder = g_get_current_dir();
        return;
    }
    fd = (int)g_ascii_strtoll(handover, NULL, 10);
    file = g_mapped_file_new_from_fd(fd, false, NULL);
    if (!file || !getenv(DEPTH) || !getenv(FIRST_FOLDER)) {
        error_report(HANDOVER " is for the emulator's own use. Unset it.");
        exit(EXIT_FAILURE);
    }
    close(fd);
    bytes = g_bytes_new(g_mapped_file_get_contents(file),
                        g_mapped_file_get_length(file));
    all = g_variant_new_from_bytes(G_VARIANT_TYPE(HANDOVER_TYPE), bytes, false);
    g_variant_get(all, HANDOVER_FORMAT, &inherited.program,
                  &inherited.real_path, &inherited.argv0,
                  &inherited.environment, &inherited.board_folder,
                  &inherited.tree_id, &inherited.harts,
                  &inherited.vector_control, &inherited.tcm);
    depth = (int)g_ascii_strtoll(getenv(DEPTH), NULL, 10);
    first_folder = g_strdup(getenv(FIRST_FOLDER));

    /* Paths in the options are relative to where the first program started. */
    own_folder = open(".", O_PATH | O_CLOEXEC);
    if (own_folder >= 0 && chdir(first_folder)) {
        warn_report("%s: %s", first_folder, strerror(errno));
    }
}

void spacemit_after_options(SpacemitOptions given)
{
    options = given;
    if (depth) {
        *options.argv0 = inherited.argv0;
        /* gdb stays with the first program, and so does its log. */
        *options.gdb = NULL;
        if (*options.log_file) {
            *options.log_file =
                g_strdup_printf("%s.%d.%d", *options.log_file, getpid(), depth);
        }
    }
}

int spacemit_open_program(void)
{
    if (own_folder >= 0 && (fchdir(own_folder) || close(own_folder))) {
        error_report("cannot return to the program's folder: %s",
                     strerror(errno));
        exit(EXIT_FAILURE);
    }
    if (depth) {
        g_autofree char *name = g_path_get_basename(exec_path);

        g_strlcpy(real_exec_path, inherited.real_path, PATH_MAX);
        prctl(PR_SET_NAME, name);
    }
    return inherited.program;
}

void spacemit_start_process(CPURISCVState *env, char ***environment)
{
    if (depth) {
        g_strfreev(*environment);
        *environment = inherited.environment;
    }
    if (!board_of(env)) {
        return;
    }
    if (tree_join(inherited.tree_id)) {
        tree_watch();
    } else if (depth) {
        memcpy(tree->tcm, g_variant_get_data(inherited.tcm) ?: "",
               MIN(g_variant_get_size(inherited.tcm), sizeof(tree->tcm)));
        tree->tcm_was_opened = g_variant_get_size(inherited.tcm);
    }
    if (depth) {
        set_board_folder(env, inherited.board_folder);
    }
    start_on_harts(env, inherited.harts);
    drop_vector_state(env);
    start_vector_control(env, inherited.vector_control);
    env->senvcfg |= SENVCFG_CBCFE;

    /* As on a board, the largest gap is the one below the program. */
    mmap_next_start = task_unmapped_base = (reserved_va + 1) / 8 * 7;
}

/* Returns a descriptor that survives execve, or -1. */
static int write_handover(CPURISCVState *env, const Program *program,
                          char **environment)
{
    bool on_board = board_of(env);
    /* If this is the tree's only process, the tree does not last through exec.
     */
    size_t tcm_bytes = on_board && tree->tcm_was_opened ? sizeof(tree->tcm) : 0;
    g_autoptr(GVariant) all = g_variant_ref_sink(g_variant_new(
        HANDOVER_FORMAT, program->fd, program->real_path,
        program->arguments->pdata[0], environment, board_folder(),
        on_board ? tree_id() : -1, riscv_cpu_cfg(env)->spacemit_harts,
        env->vector_control,
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE,
                                  tcm_bytes ? tree->tcm : NULL, tcm_bytes, 1)));
    int fd = memfd_create("qemu-exec", 0);

    if (fd >= 0 &&
        qemu_write_full(fd, g_variant_get_data(all), g_variant_get_size(all)) !=
            g_variant_get_size(all)) {
        close(fd);
        return -1;
    }
    return fd;
}

/* Empties the array into a list that ends with NULL. */
static char **take_list(GPtrArray *strings)
{
    g_ptr_array_add(strings, NULL);
    return (char **)g_ptr_array_steal(strings, NULL);
}

/* Whether a variable would act on the emulator itself, or on its loader. */
static bool is_for_host(const char *variable)
{
    static const char *const prefixes[] = { "QEMU_", "IME_", "LD_", "GLIBC_",
                                            "G_" };

    for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
        if (g_str_has_prefix(variable, prefixes[i])) {
            return true;
        }
    }
    return false;
}

/* It is the guest's as far as it can be, for those who read it in /proc. */
static char **host_environment(char **guest, int handover)
{
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *number = g_strdup_printf("%d", handover);
    g_autofree char *next_depth = g_strdup_printf("%d", depth + 1);
    char **all;

    for (char **variable = guest; *variable; variable++) {
        if (!is_for_host(*variable)) {
            g_ptr_array_add(strings, g_strdup(*variable));
        }
    }
    for (char **variable = first_environment; *variable; variable++) {
        if (is_for_host(*variable)) {
            g_ptr_array_add(strings, g_strdup(*variable));
        }
    }
    all = g_environ_setenv(take_list(strings), HANDOVER, number, true);
    all = g_environ_setenv(all, DEPTH, next_depth, true);
    return g_environ_setenv(all, FIRST_FOLDER, first_folder, true);
}

static char **host_arguments(const Program *program)
{
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);

    for (int i = 0; i < options.count; i++) {
        g_ptr_array_add(strings, g_strdup(options.words[i]));
    }
    if (!g_str_equal(options.words[options.count - 1], "--")) {
        g_ptr_array_add(strings, g_strdup("--"));
    }
    g_ptr_array_add(strings, g_strdup(program->name));
    for (unsigned i = 1; i < program->arguments->len; i++) {
        g_ptr_array_add(strings, g_strdup(program->arguments->pdata[i]));
    }
    return take_list(strings);
}

/* Returns NULL on a fault. */
static char **guest_strings(abi_ulong list)
{
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);

    for (abi_ulong address; list; list += sizeof(address)) {
        g_autofree char *text = NULL;

        if (get_user_ual(address, list) ||
            (address && !(text = guest_string(address)))) {
            return NULL;
        }
        if (!address) {
            break;
        }
        g_ptr_array_add(strings, g_strdup(text));
    }
    return take_list(strings);
}

static abi_long execute(CPURISCVState *env, const Program *program,
                        char **environment)
{
    int handover = write_handover(env, program, environment);
    g_auto(GStrv) words = host_arguments(program);
    g_auto(GStrv) variables = host_environment(environment, handover);
    abi_long error;

    if (handover < 0) {
        return get_errno(-1);
    }
    /* Whichever thread this is, it goes on with the process's id. */
    if (board_of(env)) {
        qatomic_set(&tree->tasks[getpid()].state,
                    qatomic_read(&env->task->state));
    }
    qemu_plugin_user_before_exec(AT_FDCWD, EMULATOR);
    error = get_errno(safe_syscall(__NR_execve, EMULATOR, words, variables));
    qemu_plugin_user_after_exec();
    close(handover);
    return error;
}

abi_long sys_execve(const Call *call)
{
    bool at = call->number == TARGET_NR_execveat;
    g_autofree char *name = guest_string(call->arg[at]);
    g_auto(GStrv) arguments = guest_strings(call->arg[at + 1]);
    g_auto(GStrv) environment = guest_strings(call->arg[at + 2]);
    g_auto(Program) program = { .fd = -1 };
    abi_long error;

    if (!name || !arguments || !environment) {
        return -TARGET_EFAULT;
    }
    error = find_program(&program, at ? (int)call->arg[0] : AT_FDCWD, name,
                         at ? (int)call->arg[4] : 0, arguments);
    if (!error && program.fd >= 0) {
        error = execute(call->env, &program, environment);
        /* With no /proc, as in a bare chroot, binfmt may still do it. */
        error = error == -TARGET_ENOENT ? 0 : error;
    }
    return error ? error : call_qemu(call);
}
