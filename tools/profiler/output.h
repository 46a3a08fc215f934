// SPDX-License-Identifier: GPL-2.0-or-later
// Where a program's report goes, and under what name (docs/profiling.md).

#ifndef TOOLS_PROFILER_OUTPUT_H
#define TOOLS_PROFILER_OUTPUT_H

#include <ctime>
#include <string>
#include <tuple>

#include "tools/profiler/report.h"

namespace profiler {

// Prints "profile: SUBJECT: PROBLEM", and returns false.
bool Complain(const std::string& subject, const std::string& problem);

// The functions that return false have said why.
class Output {
 public:
  // `json` is an absolute path, or empty for a table. `exec_depth` counts the
  // execs since the first program.
  Output(std::string json, unsigned exec_depth)
      : json_(std::move(json)), exec_depth_(exec_depth) {}

  // A bad path fails now, and no earlier run's profile can pass for this one's.
  bool Prepare();

  void NameProgram(std::string path) { program_ = std::move(path); }
  void BecomeChild() { is_child_ = true; }

  bool Write(const Profile& profile);

  // Undoes the last Write. Returns false, in silence, if it went to a stream.
  bool Retract();

 private:
  using Time = std::tuple<time_t, long>;

  bool IsFirstProgram() const { return !is_child_ && exec_depth_ == 0; }
  std::string Title() const;
  int CreateOwnFile();
  bool WriteJson(const std::string& text);

  std::string json_;
  unsigned exec_depth_;
  std::string program_;  // Empty in system mode.
  bool is_child_ = false;
  std::string written_;
  Time prepared_;  // Files older than this are from earlier runs.
};

}  // namespace profiler

#endif
