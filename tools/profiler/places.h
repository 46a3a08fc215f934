// SPDX-License-Identifier: GPL-2.0-or-later
// Which file a block of code is from.

#ifndef TOOLS_PROFILER_PLACES_H
#define TOOLS_PROFILER_PLACES_H

#include <qemu-plugin.h>

#include <vector>

#include "tools/profiler/system_call.h"
#include "tools/symbols/symbols.h"

namespace profiler {

inline constexpr uint64_t kPageSize = SMT_PAGE_SIZE;

// Where a block's first instruction is from, in user mode.
SmtPlace PlaceInProcess(const qemu_plugin_tb* block);

// These tell that function of a system call, before it and after it. Once it
// has unmapped a range, another thread may map it again at any time.
void FollowUnmapping(const SystemCall& call);
void FollowMapping(const SystemCall& call, int64_t result);

// The same place in system mode, if one of these files holds the block's code.
SmtPlace PlaceInFiles(const qemu_plugin_tb* block,
                      const std::vector<const SmtElf*>& files);

}  // namespace profiler

#endif
