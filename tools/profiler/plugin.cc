// SPDX-License-Identifier: GPL-2.0-or-later
// The profiler's options, and when it reports (docs/profiling.md).

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <span>
#include <utility>

#include "tools/profiler/counting.h"
#include "tools/profiler/exec.h"
#include "tools/profiler/output.h"
#include "tools/profiler/standard_error.h"

namespace profiler {
namespace {

// Never destroyed: QEMU asks for the report after static destructors have run.
Output* output;
// A child of vfork or posix_spawn is there only to exec.
bool is_vforked;
bool reported_for_exec;
volatile sig_atomic_t fatal_signal;
thread_local SystemCall current_call;

void Report() {
  if (!is_vforked && !output->Write(CountsSoFar())) {
    fflush(nullptr);
    _exit(EXIT_FAILURE);
  }
}

void OnExit(void* /*unused*/) {
  Report();
  if (fatal_signal != 0) {
    raise(fatal_signal);
  }
}

void BeforeExec(int folder, const char* path) {
  reported_for_exec = !is_vforked && HostWillExecute(folder, path);
  if (reported_for_exec) {
    Report();
  }
}

// Each instruction belongs in exactly one report.
void AfterFailedExec() {
  if (reported_for_exec && !output->Retract()) {
    ClearCounts();
  }
}

void InChild() {
  is_vforked = current_call.number == SystemCall::kClone &&
               (current_call.arguments[0] & CLONE_VFORK) != 0;
  output->BecomeChild();
  ClearCounts();
}

void OnNewVcpu(unsigned vcpu, void* /*unused*/) {
  static bool is_named;
  if (vcpu == 0 && !std::exchange(is_named, true)) {
    g_autofree const char* given = qemu_plugin_path_to_binary();
    g_autofree char* path = g_canonicalize_filename(given, nullptr);
    output->NameProgram(path);
  }
}

bool OnSystemCall(unsigned /*vcpu*/, int64_t number, uint64_t a0, uint64_t a1,
                  uint64_t a2, uint64_t a3, uint64_t a4, uint64_t a5,
                  uint64_t /*a6*/, uint64_t /*a7*/, int64_t* result,
                  void* /*unused*/) {
  if (!SystemCall::IsFollowed(number)) {
    return false;
  }
  current_call = {number, {a0, a1, a2, a3, a4, a5}};
  FollowUnmapping(current_call);
  const std::optional<int64_t> instead = GuardStandardError(current_call);
  if (instead) {
    *result = *instead;
  }
  return instead.has_value();
}

void OnSystemCallEnd(unsigned /*vcpu*/, int64_t number, int64_t result,
                     void* /*unused*/) {
  if (SystemCall::IsFollowed(number)) {
    FollowMapping(current_call, result);
  }
}

void FollowProcess(qemu_plugin_id_t id) {
  qemu_plugin_register_vcpu_init_cb(id, OnNewVcpu, nullptr);
  qemu_plugin_register_vcpu_syscall_filter_cb(id, OnSystemCall, nullptr);
  qemu_plugin_register_vcpu_syscall_ret_cb(id, OnSystemCallEnd, nullptr);
  pthread_atfork(nullptr, nullptr, InChild);
}

// The system emulator shuts down in order on SIGINT, SIGHUP and SIGTERM. These
// are the other signals by which it is told to die. A second one kills at once.
void ShutDownOnFatalSignals() {
  struct sigaction action = {};
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  action.sa_handler = [](int number) {
    fatal_signal = number;
    kill(getpid(), SIGTERM);
  };
  for (const int number : {SIGQUIT, SIGUSR2, SIGXCPU, SIGPWR}) {
    struct sigaction before;
    if (sigaction(number, nullptr, &before) == 0 &&
        before.sa_handler == SIG_DFL) {
      sigaction(number, &action, nullptr);
    }
  }
}

// Programs change their folder, and an emulator that they exec starts in it.
std::string Absolute(const std::string& path) {
  const char* folder = getenv("QEMU_FIRST_CWD");
  g_autofree char* absolute = g_canonicalize_filename(
      path.c_str(), folder != nullptr && *folder == '/' ? folder : nullptr);
  return absolute;
}

unsigned ExecDepth() {
  const char* depth = getenv("QEMU_EXEC_DEPTH");
  return depth != nullptr ? strtoul(depth, nullptr, 10) : 0;
}

bool Install(qemu_plugin_id_t id, const qemu_info_t& info,
             std::span<char*> options) {
  KeepStandardError();
  if (!g_str_equal(info.target_name, "riscv64")) {
    return Complain(info.target_name, "the profiler is for riscv64 only");
  }
  std::string json;
  std::vector<const SmtElf*> files;
  for (const std::string option : options) {
    const std::string path = Absolute(option.substr(option.find('=') + 1));
    if (option.starts_with("json=")) {
      json = path;
    } else if (!option.starts_with("elf=")) {
      return Complain(option, "the options are json=FILE and elf=FILE");
    } else if (const SmtElf* file = smt_open_elf(path.c_str())) {
      files.push_back(file);
    } else {
      return Complain(option, "that is not a readable 64-bit ELF file");
    }
  }
  output = new Output(json, ExecDepth());
  if (!output->Prepare()) {
    return false;
  }
  StartCounting(id, info.system_emulation, std::move(files));
  qemu_plugin_register_atexit_cb(id, OnExit, nullptr);
  if (info.system_emulation) {
    ShutDownOnFatalSignals();
  } else {
    FollowProcess(id);
  }
  return true;
}

}  // namespace
}  // namespace profiler

int qemu_plugin_version = QEMU_PLUGIN_VERSION;

int qemu_plugin_install(qemu_plugin_id_t id, const qemu_info_t* info, int argc,
                        char** argv) {
  return profiler::Install(id, *info, {argv, argv + argc}) ? 0 : -1;
}

// Our patch to QEMU looks for these two (include/user/plugin-exec.h).

extern "C" QEMU_PLUGIN_EXPORT void qemu_plugin_before_exec(int folder,
                                                           const char* path) {
  profiler::BeforeExec(folder, path);
}

extern "C" QEMU_PLUGIN_EXPORT void qemu_plugin_after_exec() {
  profiler::AfterFailedExec();
}
