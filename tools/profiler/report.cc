// SPDX-License-Identifier: GPL-2.0-or-later

#include "tools/profiler/report.h"

#include <cxxabi.h>
#include <glib.h>

#include <algorithm>
#include <cinttypes>
#include <nlohmann/json.hpp>
#include <vector>

namespace profiler {
namespace {

// The table has this many functions, and any others that use the matrix unit.
constexpr size_t kBusiest = 15;

using Json = nlohmann::ordered_json;
using Entry = std::pair<Function, Counts>;

std::vector<Entry> BusiestFirst(const Profile& profile) {
  std::vector<Entry> entries(profile.begin(), profile.end());
  std::ranges::sort(entries, {}, [](const Entry& entry) {
    return std::pair(~entry.second.Instructions(), entry.first);
  });
  return entries;
}

Counts Total(const Profile& profile) {
  Counts total;
  for (const auto& [function, counts] : profile) {
    total.Add(counts);
  }
  return total;
}

double MatrixShare(const Counts& counts) {
  return static_cast<double>(counts.matrix) /
         static_cast<double>(std::max<uint64_t>(counts.Instructions(), 1));
}

std::string Demangled(const std::string& symbol) {
  g_autofree char* name =
      symbol.starts_with("_Z")
          ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
          : nullptr;
  return name != nullptr ? name : symbol;
}

// C++ signatures run to several lines, so the parameters are left out.
std::string Label(const Function& function) {
  std::string name = Demangled(function.symbol);
  if (name.ends_with(')')) {
    size_t open = name.size();
    for (int depth = 0; open > 0 && (depth > 0 || open == name.size());) {
      --open;
      depth += int{name[open] == ')'} - int{name[open] == '('};
    }
    name.resize(open);
  }
  const std::string file = function.file.substr(function.file.rfind('/') + 1);
  return (name.empty() ? "(no symbol)" : name) +
         (file.empty() ? "" : " in " + file);
}

void AppendRow(GString* table, const Counts& counts, const std::string& label) {
  g_string_append_printf(table,
                         "%12" PRIu64 " %15" PRIu64 " %11" PRIu64 " %12" PRIu64
                         " %12" PRIu64 " %5.1f%%  %s\n",
                         counts.matrix, counts.macs, counts.packs,
                         counts.vector, counts.scalar,
                         100 * MatrixShare(counts), label.c_str());
  for (const auto& [mnemonic, count] : counts.mnemonics) {
    g_string_append_printf(table, "%77s%s: %" PRIu64 "\n", "", mnemonic.c_str(),
                           count);
  }
}

Json ToJson(const Counts& counts) {
  return {{"matrix", counts.matrix},      {"macs", counts.macs},
          {"packs", counts.packs},        {"vector", counts.vector},
          {"scalar", counts.scalar},      {"matrix_share", MatrixShare(counts)},
          {"mnemonics", counts.mnemonics}};
}

Json TextOrNull(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

}  // namespace

void Counts::Add(const Counts& other, uint64_t times) {
  matrix += other.matrix * times;
  macs += other.macs * times;
  packs += other.packs * times;
  vector += other.vector * times;
  scalar += other.scalar * times;
  for (const auto& [mnemonic, count] : other.mnemonics) {
    mnemonics[mnemonic] += count * times;
  }
}

std::string AsTable(const Profile& profile) {
  g_autoptr(GString) table = g_string_new("");
  g_string_printf(table, "%12s %15s %11s %12s %12s %6s  %s\n", "matrix", "MACs",
                  "packs", "vector", "scalar", "share", "function");
  Counts others;
  size_t rank = 0;
  for (const auto& [function, counts] : BusiestFirst(profile)) {
    if (rank++ < kBusiest || !counts.mnemonics.empty()) {
      AppendRow(table, counts, Label(function));
    } else {
      others.Add(counts);
    }
  }
  if (others.Instructions() != 0) {
    AppendRow(table, others, "(all others)");
  }
  AppendRow(table, Total(profile), "(total)");
  return table->str;
}

std::string AsJson(const Profile& profile, const std::string& program) {
  Json functions = Json::array();
  for (const auto& [function, counts] : BusiestFirst(profile)) {
    functions.push_back({{"name", TextOrNull(Demangled(function.symbol))},
                         {"file", TextOrNull(function.file)}});
    functions.back().update(ToJson(counts));
  }
  const Json all = {{"program", TextOrNull(program)},
                    {"total", ToJson(Total(profile))},
                    {"functions", functions}};
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace profiler
