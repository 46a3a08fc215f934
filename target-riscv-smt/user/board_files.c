/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files in /proc and /sys that describe the board. */

#include "qemu/osdep.h"
#include "qemu/memfd.h"
#include "smt/user/board.h"

#define NOT_OURS (-2)

/* The board's ISA string, less what the user has switched off. */
static void append_isa(GString *text, RISCVCPU *cpu, const SpacemitCore *core)
{
    bool own = core == cpu->cfg.spacemit_core;
    g_auto(GStrv) names = g_strsplit(core->isa + strlen("rv64"), "_", 0);

    g_string_append(text, "rv64");
    for (const char *letter = names[0]; *letter; letter++) {
        if (!own || riscv_has_ext(&cpu->env, RV(g_ascii_toupper(*letter)))) {
            g_string_append_c(text, *letter);
        }
    }
    for (char **name = names + 1; *name; name++) {
        int offset = spacemit_find_extension(*name)->ext_enable_offset;

        /* User mode has no trigger module, and so no switch for it. */
        if (!own || isa_ext_is_enabled(cpu, offset) ||
            offset == CPU_CFG_OFFSET(debug)) {
            g_string_append_printf(text, "_%s", *name);
        }
    }
}

static void append_cpuinfo(GString *text, RISCVCPU *cpu)
{
    const SpacemitCore *own = cpu->cfg.spacemit_core;

    for (int hart = 0; hart < spacemit_board_harts(own); hart++) {
        const SpacemitCore *core = spacemit_core_of(own, hart);

        g_string_append_printf(text,
                               "processor\t: %d\n"
                               "hart\t\t: %d\n"
                               "model name\t: %s\n"
                               "isa\t\t: ",
                               hart, hart, core->model_name);
        append_isa(text, cpu, core);
        g_string_append_printf(text,
                               "\nmmu\t\t: sv39\n"
                               "uarch\t\t: %s\n"
                               "mvendorid\t: 0x%x\n"
                               "marchid\t\t: 0x%" PRIx64 "\n"
                               "mimpid\t\t: 0x%" PRIx64 "\n\n",
                               core->uarch, SPACEMIT_VENDOR_ID, core->marchid,
                               core->mimpid);
    }
}

static int open_text(const GString *text, int flags)
{
    int fd;

    if ((flags & O_ACCMODE) != O_RDONLY) {
        errno = EACCES;
        return -1;
    }
    fd = memfd_create("qemu-board", flags & O_CLOEXEC ? MFD_CLOEXEC : 0);
    if (fd >= 0 && pwrite(fd, text->str, text->len, 0) < 0) {
        close(fd);
        return -1;
    }
    return fd;
}

static char *absolute_path(int dirfd, const char *path)
{
    g_autofree char *folder = NULL;

    if (dirfd != AT_FDCWD && !g_path_is_absolute(path)) {
        g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", dirfd);

        folder = g_file_read_link(link, NULL);
        if (!folder || !g_path_is_absolute(folder)) {
            return g_strdup("");
        }
    }
    return g_canonicalize_filename(path, folder);
}

int spacemit_board_open(CPURISCVState *env, int dirfd, const char *path,
                        int flags)
{
    static const char *const hart_lists[] = {
        "/sys/devices/system/cpu/online",
        "/sys/devices/system/cpu/possible",
        "/sys/devices/system/cpu/present",
        NULL,
    };
    const SpacemitCore *core = riscv_cpu_cfg(env)->spacemit_core;
    g_autofree char *name = NULL;
    g_autoptr(GString) text = NULL;

    if (!core) {
        return NOT_OURS;
    }
    name = absolute_path(dirfd, path);
    text = g_string_new("");
    if (g_str_equal(name, "/proc/cpuinfo")) {
        append_cpuinfo(text, env_archcpu(env));
    } else if (g_strv_contains(hart_lists, name)) {
        g_string_printf(text, "0-%d\n", spacemit_board_harts(core) - 1);
    } else if (g_str_equal(name, "/sys/devices/system/cpu/offline")) {
        g_string_append_c(text, '\n');
    } else if (g_str_equal(name, "/proc/set_ai_thread") &&
               core->vlen == XSMTVDOTII_VLEN) {
        /* The thread is on an A100 hart already. */
        return open("/dev/null", flags & (O_ACCMODE | O_CLOEXEC));
    } else {
        return NOT_OURS;
    }
    return open_text(text, flags);
}
