/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "symbols.h"

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "descriptors.h"

typedef struct {
    uint64_t start;
    uint64_t size;
    const char *name;
} Function;

struct SmtElf {
    char *path;
    GMappedFile *file;
    bool movable;
    GStringChunk *names; /* Copies, since the file may be rewritten. */
    GArray *functions;   /* By start. */
    GArray *segments;    /* Of GElf_Phdr. */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

static void read_functions(SmtElf *elf, Elf *reader, Elf_Scn *table,
                           size_t strings)
{
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym symbol;

    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(reader, strings, symbol.st_name);
        int type = GELF_ST_TYPE(symbol.st_info);
        /* Functions in assembly are often only a global label. */
        bool label =
            type == STT_NOTYPE && GELF_ST_BIND(symbol.st_info) != STB_LOCAL;

        if ((type == STT_FUNC || label) && symbol.st_shndx != SHN_UNDEF &&
            symbol.st_shndx < SHN_LORESERVE && name) {
            Function function = { symbol.st_value, symbol.st_size,
                                  g_string_chunk_insert(elf->names, name) };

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

static void map_file(void *opaque)
{
    SmtElf *elf = opaque;

    elf->file = g_mapped_file_new(elf->path, false, NULL);
}

static bool read_contents(SmtElf *elf)
{
    g_autoptr(Elf) reader = NULL;
    GElf_Ehdr header;
    GElf_Phdr segment;
    GElf_Shdr section;

    elf_version(EV_CURRENT);
    reader = elf_memory(g_mapped_file_get_contents(elf->file),
                        g_mapped_file_get_length(elf->file));
    if (!gelf_getehdr(reader, &header) ||
        header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB) {
        return false;
    }
    elf->movable = header.e_type == ET_DYN;
    elf->names = g_string_chunk_new(SMT_PAGE_SIZE);
    elf->functions = g_array_new(false, false, sizeof(Function));
    elf->segments = g_array_new(false, false, sizeof(segment));
    for (int i = 0; gelf_getphdr(reader, i, &segment); i++) {
        if (segment.p_type == PT_LOAD) {
            g_array_append_val(elf->segments, segment);
        }
    }
    for (Elf_Scn *table = elf_nextscn(reader, NULL); table;
         table = elf_nextscn(reader, table)) {
        if (gelf_getshdr(table, &section) &&
            (section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM)) {
            read_functions(elf, reader, table, section.sh_link);
        }
    }
    g_array_sort(elf->functions, by_start);
    return true;
}

static SmtElf *read_elf(const char *path)
{
    SmtElf elf = { .path = g_strdup(path) };

    smt_with_own_descriptors(map_file, &elf);
    if (elf.file && read_contents(&elf)) {
        return g_memdup2(&elf, sizeof(elf));
    }
    g_clear_pointer(&elf.file, g_mapped_file_unref);
    g_free(elf.path);
    return NULL;
}

static char *version_of(const char *path, const struct stat *status)
{
    return g_strdup_printf(
        "%lx %lx %lx %lx.%lx %s", status->st_dev, status->st_ino,
        status->st_size, status->st_ctim.tv_sec, status->st_ctim.tv_nsec, path);
}

/* A second change within one tick of the kernel's clock leaves no trace. */
static bool changed_in_this_tick(const struct stat *status)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return status->st_ctim.tv_sec == now.tv_sec &&
           status->st_ctim.tv_nsec >= now.tv_nsec;
}

const SmtElf *smt_open_elf(const char *path)
{
    static GMutex lock;
    static GHashTable *opened;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *version = NULL;
    struct stat status;
    void *elf;

    if (stat(path, &status) || !S_ISREG(status.st_mode)) {
        return NULL;
    }
    if (changed_in_this_tick(&status)) {
        return read_elf(path);
    }
    if (!opened) {
        opened = g_hash_table_new(g_str_hash, g_str_equal);
    }
    version = version_of(path, &status);
    if (!g_hash_table_lookup_extended(opened, version, NULL, &elf)) {
        elf = read_elf(path);
        g_hash_table_insert(opened, g_steal_pointer(&version), elf);
    }
    return elf;
}

static const Function *function_at(const SmtElf *elf, uint64_t address)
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
    const Function *function =
        place.file ? function_at(place.file, place.address) : NULL;

    return (SmtSymbol){ place.file ? place.file->path : NULL,
                        function ? function->name : NULL,
                        function ? place.address - function->start : 0 };
}

SmtPlace smt_place_at_offset(const SmtElf *file, uint64_t offset)
{
    for (size_t i = 0; file && i < file->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(file->segments, GElf_Phdr, i);

        if (offset - segment->p_offset < segment->p_filesz) {
            return (SmtPlace){ file,
                               segment->p_vaddr + offset - segment->p_offset };
        }
    }
    return (SmtPlace){ 0 };
}

/* /proc/self is the first thread's, and is empty once that has ended. */
static void read_maps(void *text)
{
    g_file_get_contents("/proc/thread-self/maps", text, NULL, NULL);
}

void smt_visit_mappings(void (*visit)(const SmtMapping *, void *),
                        void *argument)
{
    g_autofree char *maps = NULL;
    char *next;

    smt_with_own_descriptors(read_maps, &maps);
    next = maps;
    /* A line is: start-end permissions offset device inode path */
    while (next && *next) {
        char *rest = strsep(&next, "\n");
        SmtMapping mapping;

        mapping.start = strtoull(rest, &rest, 16);
        mapping.end = strtoull(rest + 1, &rest, 16);
        mapping.offset = strtoull(rest + strlen(" rwxp "), &rest, 16);
        mapping.path = strchr(rest, '/');
        if (mapping.path) {
            visit(&mapping, argument);
        }
    }
}

typedef struct {
    uintptr_t host;
    SmtPlace place;
} Search;

static void try_mapping(const SmtMapping *mapping, void *opaque)
{
    Search *search = opaque;

    if (mapping->start <= search->host && search->host < mapping->end) {
        search->place = smt_place_at_offset(smt_open_elf(mapping->path),
                                            search->host - mapping->start +
                                                mapping->offset);
    }
}

SmtPlace smt_place_of(const void *host)
{
    Search search = { .host = (uintptr_t)host };

    smt_visit_mappings(try_mapping, &search);
    return search.place;
}

/* A mapping shows zeros after the end of its file, which are not compared. */
static bool file_holds(const SmtElf *elf, uint64_t offset, const uint8_t *bytes,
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
SmtPlace smt_place_in(const SmtElf *file, uint64_t address, uint64_t size,
                      const uint8_t *page)
{
    uint64_t in_page = address % SMT_PAGE_SIZE;

    for (size_t i = 0; i < file->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(file->segments, GElf_Phdr, i);
        uint64_t to_address = segment->p_vaddr - segment->p_offset;
        uint64_t end = MIN(segment->p_offset + segment->p_filesz,
                           g_mapped_file_get_length(file->file));

        if (address - segment->p_vaddr < segment->p_filesz &&
            file_holds(file, address - to_address, page + in_page,
                       MIN(size, SMT_PAGE_SIZE - in_page))) {
            return (SmtPlace){ file, address };
        }
        for (uint64_t at = segment->p_offset / SMT_PAGE_SIZE * SMT_PAGE_SIZE;
             file->movable && segment->p_flags & PF_X && at < end;
             at += SMT_PAGE_SIZE) {
            if (file_holds(file, at, page, SMT_PAGE_SIZE)) {
                return (SmtPlace){ file, at + to_address + in_page };
            }
        }
    }
    return (SmtPlace){ 0 };
}
