/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Function names from 64-bit little-endian ELF files, for the trap messages and
 * the profiler. QEMU itself has none for shared libraries.
 *
 * All results stay valid, and equal names of one file are the same pointer.
 * The functions may be called from any thread.
 */

#ifndef TOOLS_SYMBOLS_SYMBOLS_H
#define TOOLS_SYMBOLS_SYMBOLS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

typedef struct SmtSymbol {
    const char *file;     /* NULL if the code is in no file. */
    const char *function; /* NULL if the file names none there. */
    uint64_t offset;      /* From the start of the function. */
} SmtSymbol;

bool smt_is_elf_file(const char *path);

/* A link-time address in an ELF file. */
typedef struct SmtPlace {
    const char *file; /* NULL for no place. */
    uint64_t address;
} SmtPlace;

/* Where the guest code that user mode has mapped at `host` is from. Slow. */
SmtPlace smt_place_of(const void *host);

enum { SMT_PAGE_SIZE = 4096 };

/*
 * Where the `size` bytes of code at the guest's `address` are in `path`, if
 * they are from there. `page` is a copy of the guest's page that they start in.
 */
SmtPlace smt_place_in(const char *path, uint64_t address, uint64_t size,
                      const uint8_t *page);

SmtSymbol smt_symbol_at(SmtPlace place);

#ifdef __cplusplus
}
#endif

#endif
