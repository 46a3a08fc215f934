// SPDX-License-Identifier: GPL-2.0-or-later
// libspine_tcm.so for the guest, over either driver of /dev/tcm. The interface
// is the one that ggml's spine_tcm.h declares.
//
// mem_get maps a block. try_wait and release take turns on it, between threads
// and processes. The library uses no C library, so that any program can load
// it, a static one too.

#include "tools/tcm/linux.h"

namespace {

struct Layout {
  size_t block_size;
  size_t block_count;
  int is_fake;
};

struct BlockInfo {
  int id;
  void* address;
  size_t size;
  uint64_t physical_address;
  uint64_t harts;
  int owner_tid;
  int is_acquired;
};

struct Block {
  void* address;
  int references;
  int turn;  // A socket that holds the block's name, if `owner_tid` is set.
  int owner_tid;
  long owner_pid;  // A forked child does not inherit its parent's turn.
};

constexpr size_t kMaxBlocks = 16;
constexpr unsigned kDirectInfo = 0x80046307;
constexpr unsigned kDirectBlockInfo = 0xc0046309;
constexpr unsigned kAllocatorPhysical = 0x80046304;
// The allocator has no request for the K1's layout.
constexpr Layout kAllocatorLayout = {0x20000, 4, 0};

Layout layout;
bool is_direct;
uint64_t device_inode;
Block blocks[kMaxBlocks];
bool busy;

class Lock {
 public:
  Lock() {
    while (__atomic_test_and_set(&busy, __ATOMIC_ACQUIRE)) {
      linux_abi::Yield();
    }
  }
  ~Lock() { __atomic_clear(&busy, __ATOMIC_RELEASE); }
};

// It is opened for each use, since a program may close what it did not open.
class Device {
 public:
  ~Device() { linux_abi::Close(fd); }
  const int fd = linux_abi::Open("/dev/tcm");
};

bool IsAvailable() {
  if (layout.block_count == 0) {
    const Device device;
    uint64_t info[3] = {};
    if (linux_abi::Ioctl(device.fd, kDirectInfo, info) < 0 ||
        info[2] > kMaxBlocks) {
      return false;
    }
    is_direct = info[1] != 0;
    layout = is_direct ? Layout{info[1], info[2], 0} : kAllocatorLayout;
    device_inode = linux_abi::InodeOf(device.fd);
  }
  return true;
}

Block* Find(int id) {
  if (!IsAvailable() || static_cast<size_t>(id) >= layout.block_count) {
    return nullptr;
  }
  Block& block = blocks[id];
  if (block.owner_tid != 0 && block.owner_pid != linux_abi::ProcessId()) {
    linux_abi::Close(block.turn);
    block.owner_tid = 0;
  }
  return &block;
}

void* Map(int id) {
  Block* const block = Find(id);
  if (block == nullptr) {
    return nullptr;
  }
  if (block->references == 0) {
    block->address = linux_abi::MapShared(Device().fd, id * layout.block_size,
                                          layout.block_size);
  }
  block->references += block->address != nullptr ? 1 : 0;
  return block->address;
}

void Unmap(Block& block) {
  if (--block.references == 0) {
    linux_abi::Unmap(block.address, layout.block_size);
    block.address = nullptr;
  }
}

// Only one socket can have an abstract name, and it goes with its process. The
// allocator's blocks are each process's own. Returns the socket, or -1.
int Claim(int id) {
  constexpr uint64_t kTag = 0x6d63745f746d7300;  // A zero, then "smt_tcm".
  const uint64_t name[] = {
      kTag, device_inode,
      is_direct ? 0 : static_cast<uint64_t>(linux_abi::ProcessId()),
      static_cast<uint64_t>(id)};
  return linux_abi::BindAbstract(name);
}

bool IsTaken(int id) {
  const int turn = Claim(id);
  linux_abi::Close(turn);
  return turn < 0;
}

// Sets `failed` if waiting longer cannot help.
void* TryToTake(int id, bool& failed) {
  const Lock lock;
  void* const address = Map(id);
  failed = Find(id) == nullptr;
  if (address == nullptr) {
    return nullptr;
  }
  Block& block = blocks[id];
  const int turn = Claim(id);
  if (turn < 0) {
    Unmap(block);
    return nullptr;
  }
  block.turn = turn;
  block.owner_tid = linux_abi::ThreadId();
  block.owner_pid = linux_abi::ProcessId();
  return address;
}

int Release(int id, bool whoever_has_it) {
  const Lock lock;
  Block* const block = Find(id);
  if (block == nullptr || block->owner_tid == 0 ||
      (!whoever_has_it && block->owner_tid != linux_abi::ThreadId())) {
    return -1;
  }
  linux_abi::Close(block->turn);
  block->owner_tid = 0;
  Unmap(*block);
  return 0;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// Programs look for this to learn that the library is loaded.
int spine_tcm_runtime_marker;

const char* spine_tcm_runtime_version() { return "qemu-ime"; }

int spine_tcm_runtime_is_available() {
  const Lock lock;
  return IsAvailable() ? 1 : 0;
}

int spine_tcm_runtime_layout_info(Layout* info) {
  const Lock lock;
  if (info == nullptr || !IsAvailable()) {
    return -1;
  }
  *info = layout;
  return 0;
}

int spine_tcm_runtime_mem_info(int id, BlockInfo* info) {
  const Lock lock;
  const Block* const block = Find(id);
  if (info == nullptr || block == nullptr) {
    return -1;
  }
  // The direct driver takes the block's number, and the allocator an address.
  uint64_t answer[4] = {
      is_direct ? id : reinterpret_cast<uintptr_t>(block->address)};
  linux_abi::Ioctl(Device().fd,
                   is_direct ? kDirectBlockInfo : kAllocatorPhysical, answer);
  *info = {.id = id,
           .address = block->address,
           .size = layout.block_size,
           .physical_address = answer[1],
           .harts = answer[3],
           .owner_tid = block->owner_tid,
           .is_acquired = IsTaken(id) ? 1 : 0};
  return 0;
}

void* spine_tcm_runtime_mem_get(int id) {
  const Lock lock;
  return Map(id);
}

int spine_tcm_runtime_mem_free(int id) {
  const Lock lock;
  Block* const block = Find(id);
  // A turn holds a reference of its own.
  if (block == nullptr ||
      block->references <= (block->owner_tid != 0 ? 1 : 0)) {
    return -1;
  }
  Unmap(*block);
  return 0;
}

void* spine_tcm_runtime_mem_try_wait(int id, size_t timeout_us) {
  constexpr size_t kPauseUs = 200;
  for (size_t waited = 0;; waited += kPauseUs) {
    bool failed = false;
    void* const address = TryToTake(id, failed);
    if (address != nullptr || failed || waited >= timeout_us) {
      return address;
    }
    linux_abi::Sleep(kPauseUs);
  }
}

int spine_tcm_runtime_mem_release(int id) { return Release(id, false); }

int spine_tcm_runtime_mem_force_release(int id) { return Release(id, true); }

int spine_tcm_runtime_mem_query(int id) {
  const Lock lock;
  return Find(id) == nullptr ? -1 : IsTaken(id) ? 1 : 0;
}
}
#pragma GCC visibility pop
