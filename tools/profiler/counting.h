// SPDX-License-Identifier: GPL-2.0-or-later
// Has translated code count what it executes.

#ifndef TOOLS_PROFILER_COUNTING_H
#define TOOLS_PROFILER_COUNTING_H

#include "tools/profiler/places.h"
#include "tools/profiler/report.h"

namespace profiler {

// `files` name the functions in system mode.
void StartCounting(qemu_plugin_id_t id, bool system_mode,
                   std::vector<const SmtElf*> files);

// Call these two while no other thread runs guest code.
void ClearCounts();
Profile CountsSoFar();

}  // namespace profiler

#endif
