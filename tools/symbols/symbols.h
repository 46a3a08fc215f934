/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Function names from 64-bit little-endian ELF files, for the trap messages and
 * the profiler. QEMU itself has none for shared libraries.
 *
 * Files and names stay valid. The functions may be called from any thread.
 */

#ifndef TOOLS_SYMBOLS_SYMBOLS_H
#define TOOLS_SYMBOLS_SYMBOLS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SmtElf SmtElf;

/* The file as it is now, or NULL for what is no such ELF file. */
const SmtElf *smt_open_elf(const char *path);

/* A link-time address in an ELF file. */
typedef struct SmtPlace {
    const SmtElf *file; /* NULL for no place. */
    uint64_t address;
} SmtPlace;

/* `file` may be NULL. */
SmtPlace smt_place_at_offset(const SmtElf *file, uint64_t offset);

/* A range of the host's addresses that shows a file from `offset` on. */
typedef struct SmtMapping {
    uint64_t start;
    uint64_t end;
    uint64_t offset;
    const char *path; /* Valid during the visit. */
} SmtMapping;

/* Slow. */
void smt_visit_mappings(void (*visit)(const SmtMapping *, void *),
                        void *argument);

/* Where the guest code that user mode has mapped at `host` is from. Slow. */
SmtPlace smt_place_of(const void *host);

enum { SMT_PAGE_SIZE = 4096 };

/*
 * Where the `size` bytes of code at the guest's `address` are in `file`, if
 * they are from there. `page` is a copy of the guest's page that they start in.
 */
SmtPlace smt_place_in(const SmtElf *file, uint64_t address, uint64_t size,
                      const uint8_t *page);

typedef struct SmtSymbol {
    const char *file;     /* NULL if the code is in no file. */
    const char *function; /* NULL if the file names none there. */
    uint64_t offset;      /* From the start of the function. */
} SmtSymbol;

SmtSymbol smt_symbol_at(SmtPlace place);

#ifdef __cplusplus
}
#endif

#endif
