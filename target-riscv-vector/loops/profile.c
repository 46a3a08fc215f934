/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What recordings saw: where blocks went, and what vl they had. */

#include "qemu/osdep.h"
#include "vector/loops/internal.h"

/* Further values are counted together, as this one. */
enum { MOST_VALUES = 64, OTHER = -1 };

static GHashTable *new_table(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL,
                                 (GDestroyNotify)g_array_unref);
}

LoopProfile *loop_profile_new(void)
{
    LoopProfile profile = { new_table(), new_table() };

    return g_memdup2(&profile, sizeof(profile));
}

void loop_profile_free(LoopProfile *profile)
{
    if (profile) {
        g_hash_table_unref(profile->jumps);
        g_hash_table_unref(profile->lengths);
        g_free(profile);
    }
}

void loop_profile_count(GHashTable *table, int64_t key, int64_t value,
                        uint32_t count)
{
    GArray *list = g_hash_table_lookup(table, loop_key(key));
    Tally *tallies;
    unsigned i = 0;

    if (!list) {
        list = g_array_new(false, true, sizeof(Tally));
        g_hash_table_insert(table, loop_key(key), list);
    }
    while (i < list->len && g_array_index(list, Tally, i).value != value) {
        i++;
    }
    if (i == list->len) {
        if (i >= MOST_VALUES && value != OTHER) {
            loop_profile_count(table, key, OTHER, count);
            return;
        }
        g_array_set_size(list, i + 1);
    }
    tallies = (Tally *)list->data;
    count += tallies[i].count;
    for (; i > 0 && tallies[i - 1].count < count; i--) {
        tallies[i] = tallies[i - 1];
    }
    tallies[i] = (Tally){ value, count };
}

unsigned loop_profile_find(GHashTable *table, int64_t key, const Tally **found)
{
    GArray *list = g_hash_table_lookup(table, loop_key(key));

    *found = list ? (Tally *)list->data : NULL;
    return list ? list->len : 0;
}

static void merge(GHashTable *table, GHashTable *recent, vaddr key_base,
                  vaddr value_base)
{
    GHashTableIter each;
    GArray *list;
    void *key;

    g_hash_table_iter_init(&each, table);
    while (g_hash_table_iter_next(&each, NULL, (void **)&list)) {
        for (unsigned i = 0; i < list->len; i++) {
            Tally *tally = &g_array_index(list, Tally, i);

            tally->count = DIV_ROUND_UP(tally->count, 4);
        }
    }
    g_hash_table_iter_init(&each, recent);
    while (g_hash_table_iter_next(&each, &key, (void **)&list)) {
        for (unsigned i = 0; i < list->len; i++) {
            Tally tally = g_array_index(list, Tally, i);

            loop_profile_count(table, (int64_t)((vaddr)key - key_base),
                               tally.value == OTHER
                                   ? OTHER
                                   : tally.value - (int64_t)value_base,
                               tally.count);
        }
    }
}

void loop_profile_merge(LoopProfile *profile, const LoopProfile *recent,
                        vaddr head)
{
    merge(profile->jumps, recent->jumps, head, head);
    merge(profile->lengths, recent->lengths, head, 0);
}
