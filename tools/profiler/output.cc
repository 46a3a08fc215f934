// SPDX-License-Identifier: GPL-2.0-or-later

#include "tools/profiler/output.h"

#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>

#include "tools/profiler/standard_error.h"
#include "tools/symbols/descriptors.h"

namespace profiler {
namespace {

constexpr int kCreate = O_WRONLY | O_CREAT | O_CLOEXEC;
constexpr mode_t kMode = 0666;

// Returns errno if `job` returns false, and otherwise 0.
template <class Job>
int WithOwnDescriptors(Job job) {
  int error = 0;
  auto call = [&] { error = job() ? 0 : errno; };
  smt_with_own_descriptors(
      [](void* argument) { (*static_cast<decltype(call)*>(argument))(); },
      &call);
  return error;
}

// The guest may have made a stream that it shares with us non-blocking.
bool WriteAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd ready = {.fd = descriptor, .events = POLLOUT};
      poll(&ready, 1, -1);
    } else {
      return false;
    }
  }
  return true;
}

bool Print(const std::string& text) {
  return WithOwnDescriptors([&] { return WriteAll(StandardError(), text); }) ==
         0;
}

std::tuple<time_t, long> TimeOfChange(const std::string& path) {
  struct stat status = {};
  stat(path.c_str(), &status);
  return {status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

}  // namespace

bool Complain(const std::string& subject, const std::string& problem) {
  Print("profile: " + subject + ": " + problem + "\n");
  return false;
}

bool Output::Prepare() {
  if (json_.empty() || !IsFirstProgram()) {
    return true;
  }
  const bool is_writable = WriteJson("");
  prepared_ = TimeOfChange(json_);
  return is_writable;
}

bool Output::Write(const Profile& profile) {
  return json_.empty() ? Print(Title() + AsTable(profile))
                       : WriteJson(AsJson(profile, program_));
}

bool Output::Retract() {
  return !json_.empty() && (IsFirstProgram() ? truncate(written_.c_str(), 0)
                                             : unlink(written_.c_str())) == 0;
}

std::string Output::Title() const {
  return "Profile" + (program_.empty() ? "" : " of " + program_) +
         (IsFirstProgram() ? "" : ", process " + std::to_string(getpid())) +
         ":\n";
}

// Process ids come round again, in a long run or in another namespace.
int Output::CreateOwnFile() {
  const std::string name = json_ + "." + std::to_string(getpid()) +
                           (is_child_ ? "" : "." + std::to_string(exec_depth_));
  if (TimeOfChange(name) < prepared_) {
    unlink(name.c_str());
  }
  for (int turn = 1;; ++turn) {
    written_ = turn == 1 ? name : name + "-" + std::to_string(turn);
    const int file = open(written_.c_str(), kCreate | O_EXCL, kMode);
    if (file >= 0 || errno != EEXIST) {
      return file;
    }
  }
}

bool Output::WriteJson(const std::string& text) {
  written_ = json_;
  const int error = WithOwnDescriptors([&] {
    const int file = IsFirstProgram()
                         ? open(json_.c_str(), kCreate | O_TRUNC, kMode)
                         : CreateOwnFile();
    return file >= 0 && WriteAll(file, text) && close(file) == 0;
  });
  return error == 0 || Complain("cannot write " + written_, g_strerror(error));
}

}  // namespace profiler
