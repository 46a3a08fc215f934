// SPDX-License-Identifier: GPL-2.0-or-later

#include "tools/profiler/standard_error.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include "tools/profiler/fork_safe_mutex.h"

namespace profiler {
namespace {

// Programs expect the low numbers, and a higher one would enlarge the table.
constexpr rlim_t kPreferredLimit = 1024;

std::mutex lock;  // Held to change or to step around `kept`.
std::atomic<int> kept = -1;
struct stat original;

int HighCopy(int descriptor) {
  rlimit limit;
  getrlimit(RLIMIT_NOFILE, &limit);
  int least = static_cast<int>(std::min(limit.rlim_cur, kPreferredLimit));
  int copy = -1;
  while (copy < 0 && --least > STDERR_FILENO) {
    copy = fcntl(descriptor, F_DUPFD_CLOEXEC, least);
  }
  return copy;
}

std::optional<int64_t> MakeWay() {
  const int copy = HighCopy(kept);
  if (copy < 0) {
    // As if the limit were one lower.
    return -EBADF;
  }
  close(kept.exchange(copy));
  return std::nullopt;
}

std::optional<int64_t> CloseAround(unsigned first, unsigned last, int flags) {
  const unsigned ours = kept;
  if (ours < first || ours > last) {
    return std::nullopt;
  }
  if ((first == ours || close_range(first, ours - 1, flags) == 0) &&
      (last == ours || close_range(ours + 1, last, flags) == 0)) {
    return 0;
  }
  // Without close_range, closefrom() goes on until no descriptor is left.
  if (errno != EINVAL) {
    close(kept.exchange(-1));
  }
  return std::nullopt;
}

}  // namespace

void KeepStandardError() {
  HoldOverForks<lock>();
  kept = HighCopy(STDERR_FILENO);
  fstat(STDERR_FILENO, &original);
}

std::optional<int64_t> GuardStandardError(const SystemCall& call) {
  if (kept < 0 ||
      (call.number != SystemCall::kClose && call.number != SystemCall::kDup3 &&
       call.number != SystemCall::kCloseRange)) {
    return std::nullopt;
  }
  const auto first = static_cast<int>(call.arguments[0]);
  const auto second = static_cast<int>(call.arguments[1]);
  const std::scoped_lock guard(lock);
  if (call.number == SystemCall::kCloseRange) {
    return CloseAround(first, second, static_cast<int>(call.arguments[2]));
  }
  if (first == kept) {
    return -EBADF;
  }
  return call.number == SystemCall::kDup3 && second == kept ? MakeWay()
                                                            : std::nullopt;
}

// A call that was already under way when our copy moved may have replaced it.
int StandardError() {
  for (const int descriptor : {kept.load(), STDERR_FILENO}) {
    struct stat status;
    if (fstat(descriptor, &status) == 0 && status.st_dev == original.st_dev &&
        status.st_ino == original.st_ino) {
      return descriptor;
    }
  }
  return -1;
}

}  // namespace profiler
