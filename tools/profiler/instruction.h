// SPDX-License-Identifier: GPL-2.0-or-later
// An instruction's kind and function. Call these during translation, and from
// one thread at a time.

#ifndef TOOLS_PROFILER_INSTRUCTION_H
#define TOOLS_PROFILER_INSTRUCTION_H

#include <qemu-plugin.h>

#include <string>
#include <vector>

#include "tools/profiler/report.h"
#include "tools/symbols/symbols.h"

namespace profiler {

inline constexpr uint64_t kPageSize = SMT_PAGE_SIZE;

// What one execution adds to the profile.
Counts CountsOf(const qemu_plugin_insn* insn, uint64_t vlenb);

// Whether execution may leave the block at this instruction, before its end.
bool MayLeaveBlock(const qemu_plugin_insn* insn);

// Where a block's first instruction is from, in user mode.
SmtPlace PlaceInProcess(const qemu_plugin_tb* block);

// The process may have mapped another file. Call it at any time.
void ForgetPlaces();

// The same in system mode, if one of these files holds the block's code.
SmtPlace PlaceInFiles(const qemu_plugin_tb* block,
                      const std::vector<std::string>& files);

Function FunctionAt(SmtPlace place);

}  // namespace profiler

#endif
