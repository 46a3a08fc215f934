// SPDX-License-Identifier: GPL-2.0-or-later

#ifndef TOOLS_PROFILER_EXEC_H
#define TOOLS_PROFILER_EXEC_H

namespace profiler {

// Whether the host's execveat() will take this file. Nothing of the process is
// left once that is certain, so this looks for the usual causes of failure.
bool HostWillExecute(int folder, const char* path);

}  // namespace profiler

#endif
