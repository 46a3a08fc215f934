// SPDX-License-Identifier: GPL-2.0-or-later
// The kernels of loads and stores against plain loops, at every length. Each
// access ends where a read-only page begins, so a store that rewrites a byte
// beyond its last active element faults, even with the same value.

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdio>
#include <cstring>
#include <vector>

#include "target-riscv-vector/kernels/memory.h"
#include "tests-tcg/model/model.h"
#include "tests/kernels/targets.h"

namespace {

constexpr size_t kReach = 4096;
constexpr uint64_t kGuestEdge = 0x7000000;
enum Layout { kContiguous, kStrided, kIndexed, kLayouts };

uint8_t* edge;
Random seeded = {9};

std::vector<uint8_t> RandomBytes(size_t size) {
  std::vector<uint8_t> bytes(size);
  for (uint8_t& byte : bytes) {
    byte = random_below(&seeded, 256);
  }
  return bytes;
}

// Runs kernel(vd) and model(vd, edge) on equal registers and memory.
template <class Kernel, class Model>
bool Agree(size_t vlenb, const Kernel& kernel, const Model& model) {
  static const auto noise = RandomBytes(2 * kReach);
  const auto from = noise.begin() + random_below(&seeded, kReach - 8 * vlenb);
  std::vector<uint8_t> registers(from, from + 8 * vlenb);
  std::vector<uint8_t> memory(noise.begin() + kReach, noise.end());
  auto expected = registers;
  memcpy(edge - kReach, memory.data(), kReach);
  kernel(registers.data());
  model(expected.data(), memory.data() + kReach);
  return registers == expected &&
         memcmp(edge - kReach, memory.data(), kReach) == 0;
}

void Move(bool store, uint8_t* element, uint8_t* memory, size_t bytes) {
  memcpy(store ? memory : element, store ? element : memory, bytes);
}

bool CopyAgrees(const RvvTransferForm& form, size_t group, size_t count) {
  const size_t size = form.element_bytes;
  const size_t bytes = count * form.fields * size;
  uintptr_t retry_addr = 1;
  return Agree(
             form.vlenb,
             [&](uint8_t* vd) {
               rvv_copy_kernel (&form)(vd, edge - bytes, count * size, group,
                                       &retry_addr);
             },
             [&](uint8_t* vd, uint8_t* end) {
               // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): in a lambda.
               for (size_t i = 0; i < count * form.fields; ++i) {
                 Move(form.store,
                      vd + i % form.fields * group + i / form.fields * size,
                      end - bytes + i * size, size);
               }
             }) &&
         retry_addr == 0;
}

long AgreeingCopies(unsigned vlenb, bool store) {
  long cases = 0;
  for (unsigned n = 0; n < 4 * 8; ++n) {
    const RvvTransferForm form = {.vlenb = vlenb,
                                  .element_bytes = 1U << n % 4,
                                  .fields = 1 + n / 4,
                                  .store = store};
    const size_t group = vlenb * std::bit_floor(8 / form.fields);
    if (form.fields > 4 && rvv_copy_kernel(&form) == nullptr) {
      continue;
    }
    for (size_t vl = 0; vl <= group / form.element_bytes; ++vl, ++cases) {
      if (!CopyAgrees(form, group, vl)) {
        printf("copy %u differs at VLEN=%u, vl %zu\n", n, vlenb * 8, vl);
        return -1;
      }
    }
  }
  return cases;
}

bool TransferAgrees(RvvTransferForm form, Layout layout, bool masked,
                    size_t vl) {
  const size_t size = form.element_bytes;
  const size_t stride = form.fields * size + (layout == kStrided ? size : 0);
  const unsigned group = form.vlenb * (form.fields > 4 ? 1 : 2);
  const auto mask = RandomBytes(form.vlenb);
  const auto is_active = [&](size_t i) {
    return !masked || (mask[i / 8] >> i % 8 & 1) != 0;
  };
  std::vector<uint16_t> offsets(vl);
  size_t reach = 0;
  for (size_t i = 0; i < vl; ++i) {
    offsets[i] = (layout == kIndexed ? random_below(&seeded, vl) : i) * stride;
    if (is_active(i)) {
      reach = std::max(reach, offsets[i] + form.fields * size);
    }
  }
  form.index_bytes = layout == kIndexed ? sizeof(offsets[0]) : 0;
  uint32_t vstart = 0;
  RvvTransfer transfer = {
      .mask = masked ? mask.data() : nullptr,
      .base = kGuestEdge - reach,
      .operand = layout == kIndexed
                     ? reinterpret_cast<uintptr_t>(offsets.data())
                     : stride,
      .vl = vl,
      .vstart = &vstart,
      .fields = form.fields,
      .group_bytes = group,
      .window = {kGuestEdge - kReach, 2 * kReach, edge - kReach},
  };
  uint64_t stop = 0;
  return Agree(
             form.vlenb,
             [&](uint8_t* vd) {
               transfer.vd = vd;
               stop = rvv_transfer_kernel(&form)(&transfer, 0);
             },
             [&](uint8_t* vd, uint8_t* end) {
               // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): in a lambda.
               for (size_t n = 0; n < vl * form.fields; ++n) {
                 const size_t i = n / form.fields;
                 const size_t field = n % form.fields;
                 if (is_active(i)) {
                   Move(form.store, vd + field * group + i * size,
                        end - reach + offsets[i] + field * size, size);
                 }
               }
             }) &&
         stop == vl;
}

long AgreeingTransfers(unsigned vlenb, bool store) {
  long cases = 0;
  for (unsigned n = 0; n < 4 * 5 * kLayouts * 2; ++n) {
    const RvvTransferForm form = {.vlenb = vlenb,
                                  .element_bytes = 1U << n % 4,
                                  .fields = 1 + n / 4 % 5,
                                  .store = store};
    const auto layout = static_cast<Layout>(n / 20 % kLayouts);
    const size_t vlmax = (form.fields > 4 ? 1 : 2) * vlenb / form.element_bytes;
    for (size_t vl = 0; vl <= vlmax; ++vl, ++cases) {
      if (!TransferAgrees(form, layout, n >= 20 * kLayouts, vl)) {
        printf("form %u differs at VLEN=%u, vl %zu\n", n, vlenb * 8, vl);
        return -1;
      }
    }
  }
  return cases;
}

long AgreeingCases() {
  long cases = 0;
  for (const unsigned vlenb : {16, 32, 128}) {
    for (const bool store : {false, true}) {
      if (rvv_host_vector_bytes(vlenb) == 0) {
        continue;
      }
      const long copies = AgreeingCopies(vlenb, store);
      const long transfers = AgreeingTransfers(vlenb, store);
      if (copies < 0 || transfers < 0) {
        return -1;
      }
      cases += copies + transfers;
    }
  }
  return cases;
}

}  // namespace

int main() {
  const size_t page = getpagesize();
  edge = page + static_cast<uint8_t*>(mmap(nullptr, 2 * page, PROT_READ,
                                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(edge - page, page, PROT_READ | PROT_WRITE);
  return OnEachTarget(AgreeingCases);
}
