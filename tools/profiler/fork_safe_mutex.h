// SPDX-License-Identifier: GPL-2.0-or-later

#ifndef TOOLS_PROFILER_FORK_SAFE_MUTEX_H
#define TOOLS_PROFILER_FORK_SAFE_MUTEX_H

#include <pthread.h>

#include <mutex>

namespace profiler {

// QEMU stops translation for a fork, but not the callbacks of system calls. A
// lock that those take must not be copied while another thread has it.
template <std::mutex& kMutex>
void HoldOverForks() {
  const auto unlock = [] { kMutex.unlock(); };
  pthread_atfork([] { kMutex.lock(); }, unlock, unlock);
}

}  // namespace profiler

#endif
