// SPDX-License-Identifier: GPL-2.0-or-later
// A profile, and its two printed forms (docs/profiling.md).

#ifndef TOOLS_PROFILER_REPORT_H
#define TOOLS_PROFILER_REPORT_H

#include <cstdint>
#include <map>
#include <string>

namespace profiler {

// Numbers of instructions, but for `macs`.
struct Counts {
  uint64_t matrix = 0;
  uint64_t macs = 0;
  uint64_t packs = 0;
  uint64_t vector = 0;
  uint64_t scalar = 0;
  std::map<std::string, uint64_t> mnemonics;  // Of matrix and packs.

  void Add(const Counts& other, uint64_t times = 1);
  uint64_t Instructions() const { return matrix + packs + vector + scalar; }
  auto operator<=>(const Counts&) const = default;
};

// Either part is empty where it is unknown.
struct Function {
  std::string file;
  std::string symbol;

  auto operator<=>(const Function&) const = default;
};

using Profile = std::map<Function, Counts>;

std::string AsTable(const Profile& profile);
// `program` is empty for a whole machine.
std::string AsJson(const Profile& profile, const std::string& program);

}  // namespace profiler

#endif
