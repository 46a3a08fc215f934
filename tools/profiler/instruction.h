// SPDX-License-Identifier: GPL-2.0-or-later
// An instruction's kind. Call these during translation, and from one thread at
// a time.

#ifndef TOOLS_PROFILER_INSTRUCTION_H
#define TOOLS_PROFILER_INSTRUCTION_H

#include <qemu-plugin.h>

#include "tools/profiler/report.h"

namespace profiler {

// What one execution adds to the profile.
Counts CountsOf(const qemu_plugin_insn* insn);

// Whether execution may leave the block at this instruction, before its end.
bool MayLeaveBlock(const qemu_plugin_insn* insn);

}  // namespace profiler

#endif
