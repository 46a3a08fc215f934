/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "symbols.h"

#include <elf.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t start;
    uint64_t size;
    const char *name;
} Function;

typedef struct {
    GMappedFile *file;
    bool movable;
    GArray *functions; /* By start. */
    GArray *segments;  /* Of Elf64_Phdr. */
} Elf;

static GMutex lock;

/* Copies entry `index` of a table, unless that lies outside the file. */
static bool read_entry(GMappedFile *file, uint64_t table, uint64_t index,
                       void *entry, size_t size)
{
    size_t length = g_mapped_file_get_length(file);

    if (table > length || index >= (length - table) / size) {
        return false;
    }
    memcpy(entry, g_mapped_file_get_contents(file) + table + index * size,
           size);
    return true;
}

static void read_functions(Elf *elf, GMappedFile *file, const Elf64_Shdr *table,
                           const Elf64_Shdr *strings)
{
    size_t length = g_mapped_file_get_length(file);
    Elf64_Sym symbol;

    for (uint64_t i = 0;
         i < table->sh_size / sizeof(symbol) &&
         read_entry(file, table->sh_offset, i, &symbol, sizeof(symbol));
         i++) {
        uint64_t at = strings->sh_offset + symbol.st_name;
        int type = ELF64_ST_TYPE(symbol.st_info);
        /* Functions in assembly are often only a global label. */
        bool label =
            type == STT_NOTYPE && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL;

        if ((type == STT_FUNC || label) && symbol.st_shndx != SHN_UNDEF &&
            symbol.st_shndx < SHN_LORESERVE && at < length) {
            g_autofree char *name = g_strndup(
                g_mapped_file_get_contents(file) + at,
                strnlen(g_mapped_file_get_contents(file) + at, length - at));
            Function function = { symbol.st_value, symbol.st_size,
                                  g_intern_string(name) };

            g_array_append_val(elf->functions, function);
        }
    }
}

/* Of aliases, the last wins: one with a size, and the fewest underscores. */
static int by_start(const void *left, const void *right)
{
    const Function *a = left;
    const Function *b = right;

    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    if (a->size != b->size) {
        return a->size < b->size ? -1 : 1;
    }
    return (int)strspn(b->name, "_") - (int)strspn(a->name, "_");
}

static Elf *read_elf(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    Elf64_Shdr table;
    Elf64_Shdr strings;
    Elf *elf;

    if (!file || !read_entry(file, 0, 0, &header, sizeof(header)) ||
        memcmp(header.e_ident, ELFMAG "\2\1", SELFMAG + 2) != 0) {
        return NULL;
    }
    elf = g_new(Elf, 1);
    elf->file = g_mapped_file_ref(file);
    elf->movable = header.e_type == ET_DYN;
    elf->functions = g_array_new(false, false, sizeof(Function));
    elf->segments = g_array_new(false, false, sizeof(segment));
    for (int i = 0; i < header.e_phnum; i++) {
        if (read_entry(file, header.e_phoff, i, &segment, sizeof(segment)) &&
            segment.p_type == PT_LOAD) {
            g_array_append_val(elf->segments, segment);
        }
    }
    for (int i = 0; i < header.e_shnum; i++) {
        if (read_entry(file, header.e_shoff, i, &table, sizeof(table)) &&
            (table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM) &&
            read_entry(file, header.e_shoff, table.sh_link, &strings,
                       sizeof(strings))) {
            read_functions(elf, file, &table, &strings);
        }
    }
    g_array_sort(elf->functions, by_start);
    return elf;
}

/* Returns NULL for what is no ELF file. */
static const Elf *open_elf(const char *path)
{
    static GHashTable *opened;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    void *elf;

    if (!opened) {
        opened = g_hash_table_new(g_str_hash, g_str_equal);
    }
    if (!g_hash_table_lookup_extended(opened, path, NULL, &elf)) {
        elf = read_elf(path);
        g_hash_table_insert(opened, g_strdup(path), elf);
    }
    return elf;
}

bool smt_is_elf_file(const char *path)
{
    return open_elf(path);
}

static const Function *function_at(const Elf *elf, uint64_t address)
{
    const Function *function = NULL;

    for (size_t low = 0, high = elf->functions->len; low < high;) {
        size_t middle = (low + high) / 2;

        if (g_array_index(elf->functions, Function, middle).start <= address) {
            function = &g_array_index(elf->functions, Function, middle);
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return function && function->size &&
                   address - function->start >= function->size
               ? NULL
               : function;
}

SmtSymbol smt_symbol_at(SmtPlace place)
{
    const Elf *elf = place.file ? open_elf(place.file) : NULL;
    uint64_t address = place.address;

    for (size_t i = 0; elf && i < elf->segments->len; i++) {
        const Elf64_Phdr *segment =
            &g_array_index(elf->segments, Elf64_Phdr, i);
        const Function *function = function_at(elf, address);

        if (address - segment->p_vaddr < segment->p_memsz) {
            return (SmtSymbol){ g_intern_string(place.file),
                                function ? function->name : NULL,
                                function ? address - function->start : 0 };
        }
    }
    return (SmtSymbol){ 0 };
}

/* Finds the file that is mapped at `host`, and what to add for its offset. */
static char *mapped_file(uintptr_t host, uint64_t *to_offset)
{
    g_autofree char *maps = NULL;

    g_file_get_contents("/proc/self/maps", &maps, NULL, NULL);
    /* A line is: start-end permissions offset device inode path */
    for (char *line = maps; line && *line; line = strchr(line, '\n') + 1) {
        char *rest;
        uint64_t start = strtoull(line, &rest, 16);
        uint64_t end = strtoull(rest + 1, &rest, 16);

        if (start <= host && host < end) {
            *to_offset = strtoull(rest + strlen(" rwxp "), &rest, 16) - start;
            rest += strcspn(rest, "/\n");
            return *rest == '/' ? g_strndup(rest, strcspn(rest, "\n")) : NULL;
        }
    }
    return NULL;
}

SmtPlace smt_place_of(const void *host)
{
    uint64_t to_offset = 0;
    g_autofree char *path = mapped_file((uintptr_t)host, &to_offset);
    uint64_t offset = (uintptr_t)host + to_offset;
    const Elf *elf = path ? open_elf(path) : NULL;

    for (size_t i = 0; elf && i < elf->segments->len; i++) {
        const Elf64_Phdr *segment =
            &g_array_index(elf->segments, Elf64_Phdr, i);

        if (offset - segment->p_offset < segment->p_filesz) {
            return (SmtPlace){ g_intern_string(path),
                               segment->p_vaddr + offset - segment->p_offset };
        }
    }
    return (SmtPlace){ 0 };
}

/* A mapping shows zeros after the end of its file, which are not compared. */
static bool file_holds(const Elf *elf, uint64_t offset, const uint8_t *bytes,
                       size_t size)
{
    size_t length = g_mapped_file_get_length(elf->file);

    return offset < length &&
           memcmp(g_mapped_file_get_contents(elf->file) + offset, bytes,
                  MIN(size, length - offset)) == 0;
}

/*
 * Other programs run at the same addresses, so the code is compared too. Code
 * that may have been moved is found by its whole page.
 */
SmtPlace smt_place_in(const char *path, uint64_t address, uint64_t size,
                      const uint8_t *page)
{
    const Elf *elf = open_elf(path);
    uint64_t in_page = address % SMT_PAGE_SIZE;

    for (size_t i = 0; elf && i < elf->segments->len; i++) {
        const Elf64_Phdr *segment =
            &g_array_index(elf->segments, Elf64_Phdr, i);
        uint64_t to_address = segment->p_vaddr - segment->p_offset;
        uint64_t end = MIN(segment->p_offset + segment->p_filesz,
                           g_mapped_file_get_length(elf->file));

        if (address - segment->p_vaddr < segment->p_filesz &&
            file_holds(elf, address - to_address, page + in_page,
                       MIN(size, SMT_PAGE_SIZE - in_page))) {
            return (SmtPlace){ g_intern_string(path), address };
        }
        for (uint64_t at = segment->p_offset / SMT_PAGE_SIZE * SMT_PAGE_SIZE;
             elf->movable && segment->p_flags & PF_X && at < end;
             at += SMT_PAGE_SIZE) {
            if (file_holds(elf, at, page, SMT_PAGE_SIZE)) {
                return (SmtPlace){ g_intern_string(path),
                                   at + to_address + in_page };
            }
        }
    }
    return (SmtPlace){ 0 };
}
