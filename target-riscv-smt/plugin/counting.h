// SPDX-License-Identifier: GPL-2.0-or-later
// Has translated code count what it executes.

#ifndef SMT_PLUGIN_COUNTING_H
#define SMT_PLUGIN_COUNTING_H

#include "target-riscv-smt/plugin/instruction.h"

namespace profiler {

// `files` name the functions in system mode.
void StartCounting(qemu_plugin_id_t id, bool system_mode,
                   std::vector<std::string> files);

void ClearCounts();

Profile CountsSoFar();

}  // namespace profiler

#endif
