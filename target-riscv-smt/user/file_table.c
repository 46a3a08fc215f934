/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The board's files, made from the board table when one is first asked for. */

#include "qemu/osdep.h"
#include "smt/user/files.h"
#include "smt/user/tree.h"

#define CPUS "/sys/devices/system/cpu"
#define DEVICE_TREE "/sys/firmware/devicetree/base"

static GHashTable *nodes;

static Node *add(const char *path, mode_t mode)
{
    Node *node = g_hash_table_lookup(nodes, path);
    g_autofree char *folder = g_path_get_dirname(path);
    Node *parent;

    if (node) {
        return node;
    }
    node = g_new0(Node, 1);
    *node = (Node){ .path = g_strdup(path),
                    .mode = mode,
                    .content = g_string_new(""),
                    .children = g_ptr_array_new() };
    g_hash_table_insert(nodes, node->path, node);
    node->inode = g_hash_table_size(nodes);

    /* The folders above ours stay the host's, where it has them. */
    parent = g_hash_table_lookup(nodes, folder);
    if (!parent) {
        parent = add(folder, S_IFDIR | 0555);
        parent->is_hosts =
            parent->parent->is_hosts && access(folder, F_OK) == 0;
    }
    node->parent = parent;
    if (parent != node) {
        g_ptr_array_add(parent->children, node);
    }
    return node;
}

static void add_folder(const char *path)
{
    add(path, S_IFDIR | 0555);
}

static void G_GNUC_PRINTF(3, 4)
    add_line(const char *folder, const char *name, const char *format, ...)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GString *text = add(path, S_IFREG | 0444)->content;
    va_list args;

    va_start(args, format);
    g_string_vprintf(text, format, args);
    va_end(args);
    g_string_append_c(text, '\n');
}

static void add_link(const char *path, const char *target)
{
    g_string_assign(add(path, S_IFLNK | 0777)->content, target);
}

/* As "0-3,6". The caller frees it. */
static char *hart_list(uint32_t harts)
{
    GString *text = g_string_new("");

    while (harts) {
        int first = ctz32(harts);
        int count = cto32(harts >> first);

        g_string_append_printf(text, "%s%d", text->len ? "," : "", first);
        if (count > 1) {
            g_string_append_printf(text, "-%d", first + count - 1);
        }
        harts &= ~MAKE_64BIT_MASK(first, count);
    }
    return g_string_free(text, false);
}

/* sysfs gives each set of harts twice. */
static void add_harts(const SpacemitBoard *board, const char *folder,
                      const char *mask_name, const char *list_name,
                      uint32_t harts)
{
    g_autofree char *list = hart_list(harts);

    add_line(folder, mask_name, "%0*x", board->hart_count / 4, harts);
    add_line(folder, list_name, "%s", list);
}

static uint32_t cluster_of(int hart)
{
    return MAKE_64BIT_MASK(QEMU_ALIGN_DOWN(hart, SPACEMIT_CLUSTER_HARTS),
                           SPACEMIT_CLUSTER_HARTS);
}

static void add_topology(const SpacemitBoard *board, const char *cpu, int hart)
{
    g_autofree char *folder = g_strconcat(cpu, "/topology", NULL);
    uint32_t all = spacemit_all_harts(board);

    add_line(folder, "physical_package_id", "0");
    add_line(folder, "cluster_id", "%d", hart / SPACEMIT_CLUSTER_HARTS);
    add_line(folder, "core_id", "%d", hart);
    add_harts(board, folder, "package_cpus", "package_cpus_list", all);
    add_harts(board, folder, "core_siblings", "core_siblings_list", all);
    add_harts(board, folder, "cluster_cpus", "cluster_cpus_list",
              cluster_of(hart));
    add_harts(board, folder, "core_cpus", "core_cpus_list", BIT(hart));
    add_harts(board, folder, "thread_siblings", "thread_siblings_list",
              BIT(hart));
}

static void add_caches(const SpacemitBoard *board, const char *cpu, int hart)
{
    static const char *const types[] = {
        [CACHE_L1I] = "Instruction",
        [CACHE_L1D] = "Data",
        [CACHE_L2] = "Unified",
    };

    for (int i = 0; i < CACHE_COUNT; i++) {
        const SpacemitCache *cache = &spacemit_core_of(board, hart)->caches[i];
        g_autofree char *folder = g_strdup_printf("%s/cache/index%d", cpu, i);

        add_line(folder, "level", "%d", i == CACHE_L2 ? 2 : 1);
        add_line(folder, "type", "%s", types[i]);
        add_line(folder, "size", "%uK", cache->kib);
        add_line(folder, "coherency_line_size", "%d", SPACEMIT_LINE_BYTES);
        add_line(folder, "ways_of_associativity", "%u", cache->ways);
        add_line(folder, "number_of_sets", "%u", spacemit_cache_sets(cache));
        add_harts(board, folder, "shared_cpu_map", "shared_cpu_list",
                  i == CACHE_L2 ? cluster_of(hart) : BIT(hart));
    }
}

static void add_cpu_folder(const SpacemitBoard *board, int hart)
{
    g_autofree char *cpu = g_strdup_printf(CPUS "/cpu%d", hart);
    g_autofree char *of_node = g_strconcat(cpu, "/of_node", NULL);
    g_autofree char *to_node = g_strdup_printf(
        "../../../../firmware/devicetree/base/cpus/cpu@%d", hart);
    g_autofree char *on_bus =
        g_strdup_printf("/sys/bus/cpu/devices/cpu%d", hart);
    g_autofree char *to_cpu =
        g_strdup_printf("../../../devices/system/cpu/cpu%d", hart);
    unsigned kilohertz = spacemit_core_of(board, hart)->megahertz * 1000;

    add_line(cpu, "online", "1");
    add_line(cpu, "cpufreq/cpuinfo_min_freq", "%u", kilohertz);
    add_line(cpu, "cpufreq/cpuinfo_max_freq", "%u", kilohertz);
    add_line(cpu, "cpufreq/scaling_max_freq", "%u", kilohertz);
    add_line(cpu, "cpufreq/scaling_cur_freq", "%u", kilohertz);
    add_topology(board, cpu, hart);
    add_caches(board, cpu, hart);
    add_link(of_node, to_node);
    add_link(on_bus, to_cpu);
}

/* The core's ISA string, less what the user has switched off. */
static char *isa_of(RISCVCPU *cpu, const SpacemitCore *core)
{
    g_auto(GStrv) names = g_strsplit(core->isa + strlen("rv64"), "_", 0);
    GString *text = g_string_new("rv64");

    for (const char *letter = names[0]; *letter; letter++) {
        if (*letter == 'h' ||
            riscv_has_ext(&cpu->env, RV(g_ascii_toupper(*letter)))) {
            g_string_append_c(text, *letter);
        }
    }
    for (char **name = names + 1; *name; name++) {
        int offset = spacemit_find_extension(*name)->ext_enable_offset;

        /* User mode has no trigger module, and so no switch for it. */
        if (isa_ext_is_enabled(cpu, offset) ||
            offset == CPU_CFG_OFFSET(debug)) {
            g_string_append_printf(text, "_%s", *name);
        }
    }
    return g_string_free(text, false);
}

static void add_to_cpuinfo(RISCVCPU *cpu, int hart)
{
    const SpacemitBoard *board = cpu->cfg.spacemit_board;
    const SpacemitCore *core = spacemit_core_of(board, hart);
    GString *text = add("/proc/cpuinfo", S_IFREG | 0444)->content;
    g_autofree char *own = isa_of(cpu, core);

    g_string_append_printf(text,
                           "processor\t: %d\n"
                           "hart\t\t: %d\n"
                           "model name\t: %s\n"
                           "isa\t\t: %s\n"
                           "mmu\t\t: sv39\n"
                           "uarch\t\t: %s\n"
                           "mvendorid\t: 0x%x\n"
                           "marchid\t\t: 0x%" PRIx64 "\n"
                           "mimpid\t\t: 0x%" PRIx64 "\n",
                           hart, hart, core->model_name, own, core->compatible,
                           SPACEMIT_VENDOR_ID, core->marchid, core->mimpid);
    if (board->linux_minor > 6) {
        g_string_append_printf(text, "hart isa\t: %s\n", own);
    }
    g_string_append_c(text, '\n');
}

static void set_property(void *unused, const char *node, const char *name,
                         const void *value, int size)
{
    g_autofree char *path = g_build_filename(DEVICE_TREE, node, name, NULL);

    g_string_append_len(add(path, S_IFREG | 0444)->content, value, size);
}

static void set_string(const char *node, const char *name, const char *value)
{
    set_property(NULL, node, name, value, (int)strlen(value) + 1);
}

static void set_cell(const char *node, const char *name, uint32_t value)
{
    value = cpu_to_be32(value);
    set_property(NULL, node, name, &value, sizeof(value));
}

static void add_to_device_tree(RISCVCPU *cpu, int hart)
{
    const SpacemitBoard *board = cpu->cfg.spacemit_board;
    const SpacemitCore *core = spacemit_core_of(board, hart);
    g_autofree char *node = g_strdup_printf("/cpus/cpu@%d", hart);
    g_autofree char *isa = isa_of(cpu, core);

    set_string(node, "name", "cpu");
    set_string(node, "device_type", "cpu");
    set_string(node, "status", "okay");
    set_string(node, "riscv,isa", isa);
    set_string(node, "mmu-type", "riscv,sv39");
    set_cell(node, "reg", hart);
    spacemit_describe_hart(core, hart, board->ai_harts & BIT(hart),
                           1 + hart / SPACEMIT_CLUSTER_HARTS, set_property,
                           NULL);
}

static void add_all(RISCVCPU *cpu)
{
    const SpacemitBoard *board = cpu->cfg.spacemit_board;
    g_autofree char *all = hart_list(spacemit_all_harts(board));

    nodes = g_hash_table_new(g_str_hash, g_str_equal);
    add("/", S_IFDIR | 0555)->is_hosts = true;
    /* These hide the host's, with its NUMA nodes. */
    add_folder("/sys/devices/system");
    add_folder("/sys/bus/cpu/devices");
    add_folder("/sys/firmware/devicetree");

    add_line(CPUS, "online", "%s", all);
    add_line(CPUS, "possible", "%s", all);
    add_line(CPUS, "present", "%s", all);
    add_line(CPUS, "offline", "%s", "");
    add_line(CPUS, "isolated", "%s", "");
    add_line(CPUS, "kernel_max", "%d", board->hart_count - 1);

    add_link("/proc/device-tree", DEVICE_TREE);
    set_string("/", "model", board->model);
    set_string("/", "compatible", board->compatible);
    set_cell("/cpus", "timebase-frequency", SPACEMIT_TIMER_HZ);
    for (int hart = 0; hart < board->hart_count; hart++) {
        add_cpu_folder(board, hart);
        add_to_cpuinfo(cpu, hart);
        add_to_device_tree(cpu, hart);
    }

    if (spacemit_has_classes(board)) {
        add(AI_GATE_PATH, S_IFREG | 0222);
    }
    /* Its inode tells programs whether they share a TCM. */
    add(TCM_PATH, S_IFCHR | 0666)->inode |= (uint64_t)tree->serial << 32;
}

static GHashTable *table(CPURISCVState *env)
{
    static gsize made;

    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is GLib's macro. */
    if (g_once_init_enter(&made)) {
        add_all(env_archcpu(env));
        g_once_init_leave(&made, 1);
    }
    return nodes;
}

const Node *find_node(CPURISCVState *env, const char *path)
{
    /* Most programs never come here, and need not pay for the table. */
    static const char *const tops[] = { "/proc", "/sys", "/dev" };

    for (size_t i = 0; i < ARRAY_SIZE(tops); i++) {
        if (g_str_has_prefix(path, tops[i])) {
            return g_hash_table_lookup(table(env), path);
        }
    }
    return NULL;
}

static gboolean is_folder(void *path, void *value, void *wanted)
{
    const struct stat *other = wanted;
    struct stat status;

    return ((Node *)value)->is_hosts && stat(path, &status) == 0 &&
           status.st_dev == other->st_dev && status.st_ino == other->st_ino;
}

const Node *find_hosts_folder(CPURISCVState *env, const struct stat *status)
{
    return g_hash_table_find(table(env), is_folder, (void *)status);
}

GString *corrected_file(CPURISCVState *env, const char *path)
{
    const SpacemitBoard *board = board_of(env);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *text = NULL;
    g_autofree char *list = NULL;
    GString *corrected;
    const char *rest;
    char *line;
    uint32_t harts;

    /* hwloc leaves out the harts that its control group does not allow. */
    if (g_pattern_match_simple("/sys/fs/cgroup/*cpuset.*cpus*", path) &&
        access(path, R_OK) == 0) {
        corrected = g_string_new("");
        g_string_printf(corrected, "0-%d\n", board->hart_count - 1);
        return corrected;
    }
    if (!g_pattern_match_simple("/proc/*/status", path) ||
        !(harts = harts_of_task(
              (pid_t)g_ascii_strtoll(strrchr(folder, '/') + 1, NULL, 10))) ||
        !g_file_get_contents(path, &text, NULL, NULL) ||
        !(line = strstr(text, "\nCpus_allowed:"))) {
        return NULL;
    }
    /* The list is the next line. */
    rest = strchrnul(strchrnul(line + 1, '\n') + 1, '\n');
    list = hart_list(harts);
    corrected = g_string_new_len(text, line - text);
    g_string_append_printf(corrected,
                           "\nCpus_allowed:\t%0*x\nCpus_allowed_list:\t%s%s",
                           board->hart_count / 4, harts, list, rest);
    return corrected;
}
