/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The libelf.a of elfutils 0.192, as in Debian 13, calls these but lacks them.
 * They keep a tree that only elf_getdata_rawchunk() fills, which we never call.
 */

void eu_search_tree_init(void *tree);
void eu_search_tree_fini(void *tree, void (*free_node)(void *));

__attribute__((weak)) void eu_search_tree_init(void *tree)
{
}

__attribute__((weak)) void eu_search_tree_fini(void *tree,
                                               void (*free_node)(void *))
{
}
