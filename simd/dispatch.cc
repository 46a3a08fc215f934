// SPDX-License-Identifier: GPL-2.0-or-later

#include "simd/dispatch.h"

#include <pthread.h>
#include <strings.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace simd {
namespace {

int64_t host_targets;

// In Highway's numbering, a better target has a lower bit.
int64_t NoBetterThan(const char* name, int64_t targets) {
  for (int64_t rest = targets; rest != 0; rest &= rest - 1) {
    if (strcasecmp(name, hwy::TargetName(rest & -rest)) == 0) {
      return rest;
    }
  }
  fprintf(stderr, "qemu: IME_HOST_SIMD is '%s', and this host has only", name);
  for (int64_t rest = targets; rest != 0; rest &= rest - 1) {
    fprintf(stderr, " %s", hwy::TargetName(rest & -rest));
  }
  fputc('\n', stderr);
  exit(EXIT_FAILURE);
}

void ChooseTargets() {
  host_targets = hwy::SupportedTargets() & HWY_TARGETS;
  const char* limit = getenv("IME_HOST_SIMD");
  if (limit != nullptr && *limit != '\0') {
    host_targets = NoBetterThan(limit, host_targets);
  }
  hwy::GetChosenTarget().Update(host_targets);
}

}  // namespace

int64_t HostTargets() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, ChooseTargets);
  return host_targets;
}

}  // namespace simd

// Highway's own would make the emulators load libstdc++.
// NOLINTNEXTLINE(modernize-avoid-variadic-functions): Highway declares it so.
void hwy::Abort(const char* file, int line, const char* format, ...) {
  va_list args;
  va_start(args, format);
  fprintf(stderr, "qemu: %s:%d: ", file, line);
  vfprintf(stderr, format, args);
  va_end(args);
  abort();
}
