// SPDX-License-Identifier: GPL-2.0-or-later
// The profiler's options and output (docs/profiling.md).

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <span>

#include "tools/profiler/counting.h"

namespace profiler {
namespace {

// Programs close their standard error, and reuse low descriptors.
constexpr int kLeastDescriptor = 900;

int messages;
char* json_path;  // Absolute, since programs change their folder.
bool is_child;

bool WriteFile(const std::string& path, const std::string& text) {
  FILE* file = fopen(path.c_str(), "we");
  const bool written = file != nullptr && fputs(text.c_str(), file) >= 0;
  if (file == nullptr || fclose(file) != 0 || !written) {
    dprintf(messages, "profile: cannot write %s: %s\n", path.c_str(),
            g_strerror(errno));
    return false;
  }
  return true;
}

void OnExit(void* /*unused*/) {
  const std::string pid = is_child ? std::to_string(getpid()) : "";
  if (json_path != nullptr) {
    WriteFile(json_path + (is_child ? "." + pid : ""), AsJson(CountsSoFar()));
  } else {
    dprintf(messages, "Profile%s%s:\n%s", is_child ? " of process " : "",
            pid.c_str(), AsTable(CountsSoFar()).c_str());
  }
}

bool Refuse(const std::string& option, const char* problem) {
  dprintf(messages, "profile: %s: %s\n", option.c_str(), problem);
  return false;
}

bool Install(qemu_plugin_id_t id, const qemu_info_t& info,
             std::span<char*> options) {
  messages = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, kLeastDescriptor);
  if (!g_str_equal(info.target_name, "riscv64")) {
    return Refuse(info.target_name, "the profiler is for riscv64 only");
  }
  std::vector<std::string> files;
  for (const std::string option : options) {
    g_autofree char* path = g_canonicalize_filename(
        option.substr(option.find('=') + 1).c_str(), nullptr);
    if (option.starts_with("json=")) {
      json_path = g_steal_pointer(&path);
    } else if (!option.starts_with("elf=")) {
      return Refuse(option, "the options are json=FILE and elf=FILE");
    } else if (smt_is_elf_file(path)) {
      files.emplace_back(path);
    } else {
      return Refuse(option, "that is not a readable 64-bit ELF file");
    }
  }
  // A bad path fails now, and no earlier run's profile can pass for this one's.
  if (json_path != nullptr && !WriteFile(json_path, "")) {
    return false;
  }
  StartCounting(id, info.system_emulation, std::move(files));
  qemu_plugin_register_atexit_cb(id, OnExit, nullptr);
  pthread_atfork(nullptr, nullptr, [] {
    is_child = true;
    ClearCounts();
  });
  return true;
}

}  // namespace
}  // namespace profiler

int qemu_plugin_version = QEMU_PLUGIN_VERSION;

int qemu_plugin_install(qemu_plugin_id_t id, const qemu_info_t* info, int argc,
                        char** argv) {
  return profiler::Install(id, *info, {argv, argv + argc}) ? 0 : -1;
}
