/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A hart in the device tree, for a machine and for user mode's copy in /sys. */

#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "smt/cpu/boards.h"

typedef struct {
    SpacemitSetProperty *set;
    void *tree;
    const char *path;
} Node;

static void set_cell(const Node *node, const char *prefix, const char *name,
                     uint32_t value)
{
    g_autofree char *whole = g_strconcat(prefix, name, NULL);
    uint32_t cell = cpu_to_be32(value);

    node->set(node->tree, node->path, whole, &cell, sizeof(cell));
}

static void set_cache(const Node *node, const char *prefix,
                      const SpacemitCache *cache)
{
    set_cell(node, prefix, "cache-block-size", SPACEMIT_LINE_BYTES);
    set_cell(node, prefix, "cache-size", cache->kib * 1024);
    set_cell(node, prefix, "cache-sets", spacemit_cache_sets(cache));
}

void spacemit_describe_hart(const SpacemitCore *core, int number, bool is_ai,
                            uint32_t cache_phandle, SpacemitSetProperty *set,
                            void *tree)
{
    g_autofree char *hart_path = g_strdup_printf("/cpus/cpu@%d", number);
    g_autofree char *cache_path =
        g_strdup_printf("/cpus/l2-cache%d", number / SPACEMIT_CLUSTER_HARTS);
    g_autoptr(GString) compatible = g_string_new(core->compatible);
    const Node hart = { set, tree, hart_path };
    const Node cache = { set, tree, cache_path };

    g_string_append_len(compatible, "\0riscv", sizeof("\0riscv"));
    set(tree, hart.path, "compatible", compatible->str, compatible->len);
    if (is_ai) {
        set(tree, hart.path, "cpu-ai", "true", sizeof("true"));
    }
    set_cache(&hart, "d-", &core->caches[CACHE_L1D]);
    set_cache(&hart, "i-", &core->caches[CACHE_L1I]);
    set_cell(&hart, "", "next-level-cache", cache_phandle);

    if (number % SPACEMIT_CLUSTER_HARTS == 0) {
        set(tree, cache.path, "compatible", "cache", sizeof("cache"));
        set(tree, cache.path, "cache-unified", "", 0);
        set_cell(&cache, "", "cache-level", 2);
        set_cell(&cache, "", "phandle", cache_phandle);
        set_cache(&cache, "", &core->caches[CACHE_L2]);
    }
}
