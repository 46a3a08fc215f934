/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where an instruction is, for messages. */

#include "qemu/osdep.h"
#include "smt/explain/explain.h"
#include "disas/disas.h"
#include "smt/decode/disas.h"
#include "symbols/symbols.h"

#ifdef CONFIG_USER_ONLY
#include "user/guest-host.h"

char *smt_describe_address(uint64_t pc)
{
    SmtSymbol symbol = smt_symbol_at(smt_place_of(g2h_untagged_vaddr(pc)));
    GString *text = g_string_new("");

    g_string_printf(text, "0x%" PRIx64, pc);
    if (symbol.function) {
        g_string_append_printf(text, " <%s+0x%" PRIx64 ">", symbol.function,
                               symbol.offset);
    }
    if (symbol.file) {
        g_string_append_printf(text, " in %s", strrchr(symbol.file, '/') + 1);
    }
    return g_string_free(text, false);
}
#else
/* QEMU knows the symbols of an ELF file that it loaded. */
char *smt_describe_address(uint64_t pc)
{
    const char *function = lookup_symbol(pc);

    return *function ? g_strdup_printf("0x%" PRIx64 " <%s>", pc, function)
                     : g_strdup_printf("0x%" PRIx64, pc);
}
#endif

char *smt_describe_instruction(CPURISCVState *env, uint64_t pc, uint32_t word)
{
    g_autofree char *address = smt_describe_address(pc);
    g_autofree char *text = smt_disassemble(riscv_cpu_cfg(env), word);

    return g_strdup_printf("%s: %s (0x%08x)", address, text, word);
}
