// SPDX-License-Identifier: GPL-2.0-or-later

#include "tools/profiler/exec.h"

#include <elf.h>
#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#include <cstring>
#include <string>
#include <string_view>

namespace profiler {
namespace {

// Linux's limits on a script's first line, and on scripts that name scripts.
constexpr size_t kHeadBytes = 256;
constexpr int kMostInterpreters = 5;

bool WillExecute(const std::string& path, int interpreters) {
  if (interpreters > kMostInterpreters ||
      !g_file_test(path.c_str(), G_FILE_TEST_IS_REGULAR) ||
      faccessat(AT_FDCWD, path.c_str(), X_OK, AT_EACCESS) != 0) {
    return false;
  }
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return true;
  }
  char head[kHeadBytes + 1] = {};
  const bool was_read = read(file, head, kHeadBytes) >= 0;
  close(file);
  if (std::string_view(head).starts_with("#!")) {
    const char* name = head + 2 + strspn(head + 2, " \t");
    return WillExecute({name, strcspn(name, " \t\n")}, interpreters + 1);
  }
  // Even another machine's program, since binfmt_misc may know it.
  return !was_read || std::string_view(head).starts_with(ELFMAG);
}

}  // namespace

bool HostWillExecute(int folder, const char* path) {
  if (folder == AT_FDCWD || *path == '/') {
    return WillExecute(path, 0);
  }
  const std::string link = "/proc/thread-self/fd/" + std::to_string(folder);
  return WillExecute(*path == '\0' ? link : link + "/" + path, 0);
}

}  // namespace profiler
