/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "smt/decode/disas.h"
#include "smt/cpu/spacemit.h"
#include "smt/decode/insn.h"

static void print_matrix(const SmtInsn *insn, disassemble_info *info)
{
    info->fprintf_func(info->stream, "smt.%-19s", insn->name);
    for (unsigned i = 0; i < insn->operand_count; i++) {
        const SmtOperand *operand = &insn->operands[i];

        info->fprintf_func(info->stream, "%s %s%u", i ? "," : "",
                           operand->registers ? "v" : "", operand->value);
    }
    if (*insn->type) {
        info->fprintf_func(info->stream, ", %s", insn->type);
    }
}

static int print_insn(bfd_vma address, disassemble_info *info)
{
    bfd_byte bytes[4];
    SmtInsn insn;

    /* The last instruction of a page or a buffer may have only two bytes. */
    if (info->read_memory_func(address, bytes, 2, info) ||
        (bytes[0] & 3) != 3 ||
        info->read_memory_func(address, bytes, 4, info) ||
        !smt_decode(bfd_getl32(bytes), &insn)) {
        return print_insn_riscv64(address, info);
    }
    if (info->show_opcodes) {
        info->fprintf_func(info->stream, "%08x          ",
                           (unsigned)bfd_getl32(bytes));
    }
    print_matrix(&insn, info);
    return sizeof(bytes);
}

void smt_disas_set_info(const RISCVCPUConfig *cfg, disassemble_info *info)
{
    if (cfg->spacemit_core || has_smt_matrix_p(cfg)) {
        info->print_insn = print_insn;
    }
}

static int G_GNUC_PRINTF(2, 3) append(FILE *stream, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_string_append_vprintf((GString *)stream, format, args);
    va_end(args);
    return 0;
}

static int read_word(bfd_vma address, bfd_byte *bytes, int size,
                     disassemble_info *info)
{
    memcpy(bytes, info->buffer + address, size);
    return 0;
}

char *smt_disassemble(const RISCVCPUConfig *cfg, uint32_t word)
{
    g_autoptr(GString) text = g_string_new("");
    g_autoptr(GRegex) spaces = g_regex_new(" +|(?<=,)(?! )", 0, 0, NULL);
    /* Room for the longest instruction that the word could begin. */
    bfd_byte bytes[8] = {};
    disassemble_info info = {
        .fprintf_func = append,
        .stream = (FILE *)text,
        .read_memory_func = read_word,
        .buffer = bytes,
        .target_info = (void *)cfg,
    };

    stl_le_p(bytes, word);
    print_insn(0, &info);
    return g_regex_replace_literal(spaces, g_strchomp(text->str), -1, 0, " ", 0,
                                   NULL);
}
