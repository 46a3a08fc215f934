// SPDX-License-Identifier: GPL-2.0-or-later
// The kernel's list of mappings takes time in proportion to its length. So it
// is read once, and the guest's system calls keep our copy up to date.

#include "tools/profiler/places.h"

#include <sys/stat.h>

#include <map>
#include <optional>
#include <string>

#include "tools/profiler/fork_safe_mutex.h"

namespace profiler {
namespace {

// What is mapped from some guest address up to the next Range's.
struct Range {
  std::string path;  // Empty for no file.
  uint64_t to_offset = 0;
  std::optional<ino_t> inode;
  std::optional<const SmtElf*> file;  // Opened when code in it first runs.
};

std::mutex lock;
// Never destroyed, since other threads may outlast static destructors.
std::map<uint64_t, Range>* ranges;

Range& RangeAt(uint64_t address) {
  return std::prev(ranges->upper_bound(address))->second;
}

void Map(uint64_t start, uint64_t size, const Range& range) {
  const uint64_t end = start + (size + kPageSize - 1) / kPageSize * kPageSize;
  const auto after = ranges->try_emplace(end, RangeAt(end)).first;
  ranges->erase(ranges->lower_bound(start), after);
  ranges->try_emplace(start, range);
}

void ReadMappings(uint64_t guest_base) {
  ranges = new std::map<uint64_t, Range>{{0, {}}};
  smt_visit_mappings(
      [](const SmtMapping* mapping, void* argument) {
        const uint64_t base = *static_cast<uint64_t*>(argument);
        if (mapping->start >= base) {
          const uint64_t start = mapping->start - base;
          Map(start, mapping->end - mapping->start,
              {.path = mapping->path, .to_offset = mapping->offset - start});
        }
      },
      &guest_base);
  HoldOverForks<lock>();
}

Range RangeOfDescriptor(int descriptor, uint64_t to_offset) {
  const std::string link = "/proc/thread-self/fd/" + std::to_string(descriptor);
  g_autofree char* path = g_file_read_link(link.c_str(), nullptr);
  struct stat status;
  if (path == nullptr || fstat(descriptor, &status) != 0) {
    return {};
  }
  return {.path = path, .to_offset = to_offset, .inode = status.st_ino};
}

// No names are better than those of a file that has taken the path since.
const SmtElf* Open(const Range& range) {
  struct stat status;
  return stat(range.path.c_str(), &status) == 0 &&
                 status.st_ino == range.inode.value_or(status.st_ino)
             ? smt_open_elf(range.path.c_str())
             : nullptr;
}

}  // namespace

SmtPlace PlaceInProcess(const qemu_plugin_tb* block) {
  const uint64_t address = qemu_plugin_tb_vaddr(block);
  const std::scoped_lock guard(lock);
  if (ranges == nullptr) {
    const void* host =
        qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(block, 0));
    ReadMappings(reinterpret_cast<uintptr_t>(host) - address);
  }
  Range& range = RangeAt(address);
  if (!range.file) {
    range.file = Open(range);
  }
  return smt_place_at_offset(*range.file, address + range.to_offset);
}

void FollowUnmapping(const SystemCall& call) {
  constexpr uint64_t kUserEnd = uint64_t{1} << 56;
  const uint64_t start = call.arguments[0];
  const uint64_t size = call.arguments[1];
  if (call.number == SystemCall::kMunmap && start % kPageSize == 0 &&
      start < kUserEnd && size != 0 && size < kUserEnd) {
    const std::scoped_lock guard(lock);
    Map(start, size, {});
  }
}

void FollowMapping(const SystemCall& call, int64_t result) {
  constexpr uint64_t kAnonymous = 0x20;
  if (result < 0) {
    return;
  }
  if (call.number == SystemCall::kMmap) {
    const auto [hint, size, access, flags, descriptor, offset] = call.arguments;
    const Range range =
        (flags & kAnonymous) != 0
            ? Range{}
            : RangeOfDescriptor(static_cast<int>(descriptor), offset - result);
    const std::scoped_lock guard(lock);
    Map(result, size, range);
  } else if (call.number == SystemCall::kMremap) {
    const uint64_t old_start = call.arguments[0];
    const uint64_t new_size = call.arguments[2];
    const std::scoped_lock guard(lock);
    Range range = RangeAt(old_start);
    range.to_offset += old_start - result;
    Map(result, new_size, range);
  }
}

SmtPlace PlaceInFiles(const qemu_plugin_tb* block,
                      const std::vector<const SmtElf*>& files) {
  const uint64_t start = qemu_plugin_tb_vaddr(block);
  const auto* last =
      qemu_plugin_tb_get_insn(block, qemu_plugin_tb_n_insns(block) - 1);
  const uint64_t size =
      qemu_plugin_insn_vaddr(last) + qemu_plugin_insn_size(last) - start;
  g_autoptr(GByteArray) page = g_byte_array_new();
  SmtPlace place = {};
  if (!files.empty() && qemu_plugin_read_memory_vaddr(start - start % kPageSize,
                                                      page, kPageSize)) {
    for (size_t i = 0; i < files.size() && place.file == nullptr; ++i) {
      place = smt_place_in(files[i], start, size, page->data);
    }
  }
  return place;
}

}  // namespace profiler
