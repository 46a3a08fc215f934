// SPDX-License-Identifier: GPL-2.0-or-later
// The few system calls of riscv64 Linux that the library makes.

#ifndef TOOLS_TCM_LINUX_H
#define TOOLS_TCM_LINUX_H

#include <stddef.h>
#include <stdint.h>

namespace linux_abi {

enum Number : long {
  kIoctl = 29,
  kOpenat = 56,
  kClose = 57,
  kFstat = 80,
  kNanosleep = 101,
  kSchedYield = 124,
  kGetpid = 172,
  kGettid = 178,
  kSocket = 198,
  kBind = 200,
  kMunmap = 215,
  kMmap = 222,
};
constexpr long kCloseOnExec = 02000000;

// Returns the result, or a negated errno.
template <class... Arguments>
long Call(Number number, Arguments... arguments) {
  const long given[6] = {(long)arguments...};
  register long a0 __asm__("a0") = given[0];
  register long a1 __asm__("a1") = given[1];
  register long a2 __asm__("a2") = given[2];
  register long a3 __asm__("a3") = given[3];
  register long a4 __asm__("a4") = given[4];
  register long a5 __asm__("a5") = given[5];
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall"
                   : "+r"(a0)
                   : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7)
                   : "memory");
  return a0;
}

inline int Open(const char* path) {
  constexpr long kCurrentFolder = -100;
  constexpr long kReadWrite = 2;
  return Call(kOpenat, kCurrentFolder, path, kReadWrite | kCloseOnExec);
}

inline void Close(int fd) { Call(kClose, fd); }

inline long Ioctl(int fd, unsigned request, void* data) {
  return Call(kIoctl, fd, request, data);
}

inline uint64_t InodeOf(int fd) {
  uint64_t status[16];
  status[1] = 0;
  return Call(kFstat, fd, status) < 0 ? 0 : status[1];
}

inline void* MapShared(int fd, size_t offset, size_t size) {
  constexpr long kReadWrite = 3;
  constexpr long kShared = 1;
  const long address = Call(kMmap, 0, size, kReadWrite, kShared, fd, offset);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): so the kernel returns it.
  return address < 0 ? nullptr : reinterpret_cast<void*>(address);
}

inline void Unmap(void* address, size_t size) { Call(kMunmap, address, size); }

// `name` starts with a zero byte. Returns the socket, or -1.
inline int BindAbstract(const uint64_t (&name)[4]) {
  constexpr long kUnix = 1;
  constexpr long kStream = 1;
  const struct [[gnu::packed]] {
    uint16_t family;
    uint64_t name[4];
  } address = {kUnix, {name[0], name[1], name[2], name[3]}};
  const int fd = Call(kSocket, kUnix, kStream | kCloseOnExec, 0);
  if (Call(kBind, fd, &address, sizeof(address)) < 0) {
    Close(fd);
    return -1;
  }
  return fd;
}

inline long ProcessId() { return Call(kGetpid); }
inline int ThreadId() { return Call(kGettid); }
inline void Yield() { Call(kSchedYield); }

inline void Sleep(size_t microseconds) {
  const size_t time[] = {0, microseconds * 1000};
  Call(kNanosleep, time, 0);
}

}  // namespace linux_abi

#endif
