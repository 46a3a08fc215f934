// SPDX-License-Identifier: GPL-2.0-or-later
// Has translated code count what it executes.

#ifndef TOOLS_PROFILER_COUNTING_H
#define TOOLS_PROFILER_COUNTING_H

#include "tools/profiler/instruction.h"

namespace profiler {

// `files` name the functions in system mode.
void StartCounting(qemu_plugin_id_t id, bool system_mode,
                   std::vector<std::string> files);

void ClearCounts();

Profile CountsSoFar();

}  // namespace profiler

#endif
