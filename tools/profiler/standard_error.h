// SPDX-License-Identifier: GPL-2.0-or-later
// The standard error that the emulator started with, whatever the guest does to
// its descriptors.

#ifndef TOOLS_PROFILER_STANDARD_ERROR_H
#define TOOLS_PROFILER_STANDARD_ERROR_H

#include <optional>

#include "tools/profiler/system_call.h"

namespace profiler {

// Takes a copy of descriptor 2.
void KeepStandardError();

// Call it before each system call. If the guest's would take our copy away, it
// returns the result to give the guest in place of making the call.
std::optional<int64_t> GuardStandardError(const SystemCall& call);

// A descriptor of that file, or -1. Use it within smt_with_own_descriptors().
int StandardError();

}  // namespace profiler

#endif
