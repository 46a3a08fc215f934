// SPDX-License-Identifier: GPL-2.0-or-later
// The vector kernels against records of what QEMU's helpers did. That also
// tests the description: a register that it does not list must not matter or
// change.
//
// Usage: vector-test RECORDS

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <span>
#include <vector>

#include "target-riscv-vector/kernels/kernels.h"
#include "tests-tcg/user/rvv-record.h"
#include "tests/kernels/targets.h"

namespace {

using Bytes = std::span<const uint8_t>;
constexpr int kA0 = 10;

// fflags has them in the opposite order.
uint64_t FlagsOf(const Csrs& csrs) {
  return __builtin_bitreverse8(csrs.fcsr % 32) >> 3;
}

uint64_t ScalarOf(const Scalars& scalars, RvvOperand operand) {
  if (operand.value < kA0 || operand.value >= kA0 + 4) {
    return 0;
  }
  return (operand.shape == RVV_SHAPE_F ? scalars.f
                                       : scalars.x)[operand.value - kA0];
}

// A float that is not boxed in ones reads as the canonical NaN.
uint64_t Unboxed(uint64_t value, const RvvForm& form) {
  if (form.sew_bytes == 8 || ~value >> 8 * form.sew_bytes == 0) {
    return value;
  }
  return form.sew_bytes == 4 ? 0x7fc00000 : form.altfmt ? 0x7fc0 : 0x7e00;
}

enum Outcome { kDiffers, kAgrees, kLeftToQemu };

Outcome ReplayScalar(const Record& r, const RvvForm& form) {
  const RvvInsn& insn = form.insn;
  const unsigned mode = insn.rm == 7 ? form.frm : insn.rm;
  RvvScalarKernel* const kernel = rvv_scalar_kernel(&insn, mode);
  if (kernel == nullptr) {
    return kLeftToQemu;
  }
  const uint64_t value =
      kernel(ScalarOf(r.before, insn.vs1), ScalarOf(r.before, insn.vs2),
             ScalarOf(r.before, insn.rs3),
             FlagsOf(r.csrs_before) | mode << RVV_PARAMETER_SHIFT);
  if (value == RVV_REFUSED) {
    return kLeftToQemu;
  }
  return value == ScalarOf(r.after, insn.vd) &&
                 r.csrs_before.fcsr == r.csrs_after.fcsr
             ? kAgrees
             : kDiffers;
}

uint64_t Call(const Record& r, const RvvForm& form, const RvvCall& call,
              uint8_t* v0) {
  const RvvInsn& insn = form.insn;
  const auto at = [&](RvvOperand operand) {
    return v0 + operand.value % 32 * r.vlenb;
  };
  uint64_t src1 = insn.vs1.value;
  if (insn.vs1.shape == RVV_SHAPE_X) {
    src1 = ScalarOf(r.before, insn.vs1);
  } else if (insn.vs1.shape == RVV_SHAPE_F) {
    src1 = Unboxed(ScalarOf(r.before, insn.vs1), form);
  } else if (insn.vs1.shape != RVV_SHAPE_SIGNED &&
             insn.vs1.shape != RVV_SHAPE_UNSIGNED) {
    src1 = reinterpret_cast<uintptr_t>(at(insn.vs1));
  }
  const uint64_t state = call.protocol == RVV_MAY_STOP ? FlagsOf(r.csrs_before)
                         : call.protocol == RVV_PLAIN ? 0
                                                      : r.csrs_before.vcsr >> 1;
  return call.kernel(at(insn.vd), at(insn.vs2), src1,
                     insn.vd.shape == RVV_SHAPE_WHOLE ? insn.registers * r.vlenb
                                                      : r.csrs_before.vl,
                     insn.reads_v0 ? v0 : nullptr,
                     state | call.parameter << RVV_PARAMETER_SHIFT);
}

Outcome ReplayVector(const Record& r, const RvvForm& form, Bytes before,
                     Bytes after) {
  const RvvInsn& insn = form.insn;
  const RvvLayout layout = {form.vlenb, form.sew_bytes, form.vlmax};
  const uint32_t writes = rvv_writes(&insn, &layout).v;
  const uint32_t matters = rvv_reads(&insn, &layout).v | writes;
  // With no more room than kernels may use, which ASan then guards.
  std::vector<uint8_t> storage(before.size() + 2 * RVV_MARGIN);
  const std::span<uint8_t> actual(&storage[RVV_MARGIN], before.size());
  std::vector<uint8_t> expected(after.begin(), after.end());

  for (size_t at = 0; at < before.size(); ++at) {
    const uint8_t noise = (matters >> at / r.vlenb & 1) != 0 ? 0 : 0xa5;
    if ((writes >> at / r.vlenb & 1) == 0 && before[at] != after[at]) {
      return kDiffers;
    }
    actual[at] = before[at] ^ noise;
    expected[at] ^= noise;
  }
  const RvvCall call = rvv_call(&form);
  if (call.kernel == nullptr) {
    return kLeftToQemu;
  }
  const uint64_t result = Call(r, form, call, actual.data());

  if (call.protocol == RVV_MAY_STOP && result != RVV_FINISHED) {
    const size_t start = insn.vd.value * r.vlenb;
    const size_t done = result * rvv_element_bytes(&insn, insn.vd, &layout);
    return std::equal(&actual[start], &actual[start] + done, &expected[start])
               ? kLeftToQemu
               : kDiffers;
  }
  const uint64_t vxsat = call.protocol == RVV_MAY_SATURATE ? result : 0;
  return std::ranges::equal(actual, expected) &&
                 r.csrs_after.fcsr == r.csrs_before.fcsr &&
                 r.csrs_after.vcsr == (r.csrs_before.vcsr | vxsat) &&
                 (insn.vd.shape != RVV_SHAPE_X ||
                  result == ScalarOf(r.after, insn.vd))
             ? kAgrees
             : kDiffers;
}

Outcome Replay(const Record& r, Bytes before, Bytes after) {
  const uint64_t vtype = r.csrs_before.vtype;
  const unsigned sew_bytes = 1U << (vtype >> 3 & 7);
  const unsigned lmul_eighths = 1U << ((vtype + 3) & 7);
  RvvForm form = {
      .vlenb = static_cast<unsigned>(r.vlenb),
      .vlmax = static_cast<unsigned>(r.vlenb * lmul_eighths / 8 / sew_bytes),
      .sew_bytes = sew_bytes,
      .altfmt = (vtype >> 8 & 1) != 0,
      .frm = static_cast<unsigned>(r.csrs_before.fcsr >> 5),
  };
  if (rvv_host_vector_bytes(form.vlenb) == 0) {
    return kLeftToQemu;
  }
  if (!rvv_decode(r.word, &form.insn)) {
    // Only some of the scalar instructions are described.
    return (r.word & 0x7f) == 0x57 ? kDiffers : kLeftToQemu;
  }
  return form.insn.kind == RVV_SCALAR_FLOAT
             ? ReplayScalar(r, form)
             : ReplayVector(r, form, before, after);
}

long AgreeingCases(const char* path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<uint8_t> registers;
  long cases = 0;
  for (Record r; file.read(reinterpret_cast<char*>(&r), sizeof(r));) {
    const size_t size = 32 * r.vlenb;
    registers.resize(2 * size);
    file.read(reinterpret_cast<char*>(registers.data()), std::ssize(registers));
    const Outcome outcome =
        Replay(r, Bytes(registers).first(size), Bytes(registers).last(size));
    if (outcome == kDiffers) {
      printf("%08lx differs at VLEN=%lu, vtype %#lx, vl %lu\n", r.word,
             r.vlenb * 8, r.csrs_before.vtype, r.csrs_before.vl);
      return -1;
    }
    cases += outcome == kAgrees ? 1 : 0;
  }
  return cases;
}

}  // namespace

int main(int argc, char** argv) {
  CHECK(argc == 2, "name a file of records");
  return OnEachTarget([&] { return AgreeingCases(argv[1]); });
}
