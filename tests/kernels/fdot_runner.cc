// SPDX-License-Identifier: GPL-2.0-or-later
// Runs the cases of tests-tcg/fdot on the kernels alone, with no emulator.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "target-arm-fdot/host/kernels.h"
extern "C" {
#include "tests-tcg/fdot/runner.h"
}

namespace {

long taken;
long refused;

bool Bit(uint64_t bits, int at) { return (bits >> at & 1) != 0; }

// Each row gets an allocation of its own, which ASan then guards.
bool RunRow(const Form& form, Sme& sme, int r) {
  const auto copy = [](const uint8_t* row) {
    return std::vector<uint8_t>(row, row + FDOT_MAX_BYTES);
  };
  uint8_t* const row = sme.za[row_of(&form, &sme, r)];
  auto sums = copy(row);
  const auto n = copy(sme.z[(form.n + r) % 32]);
  const auto m = copy(sme.z[form.m + (form.m_is_group ? r : 0)]);
  const bool to_half = form.sum_bytes == 2;
  const Fdot fdot = {
      .form = form.source_bytes == 2 ? FDOT_FP16_TO_FP32
              : to_half              ? FDOT_FP8_TO_FP16
                                     : FDOT_FP8_TO_FP32,
      .sums = sums.data(),
      .n = n.data(),
      .m = m.data(),
      .bytes = static_cast<unsigned>(sme.bytes),
      .index = form.index,
      .negative_nan = Bit(sme.fpcr, AH),
      .n_is_e4m3 = Bit(sme.fpmr, F8S1),
      .m_is_e4m3 = Bit(sme.fpmr, F8S2),
      .saturate = Bit(sme.fpmr, OSM),
      .lscale =
          static_cast<unsigned>(sme.fpmr >> LSCALE) % (to_half ? 16 : 128),
      .flush_sums =
          form.source_bytes == 2 && (Bit(sme.fpcr, FZ) || Bit(sme.fpcr, FIZ)),
  };
  const bool done = fdot_on_host(&fdot);
  std::ranges::copy(sums, row);
  return done;
}

}  // namespace

void set_vector_bytes(int /*bytes*/) {
  atexit(
      [] { fprintf(stderr, "%ld rows taken, %ld refused\n", taken, refused); });
}

// What a kernel leaves to QEMU comes from the model.
uint64_t execute(int /*number*/, const Form* form, Sme* sme) {
  static Sme modelled;
  const bool has_kernel =
      form->source_bytes == 1 || (sme->fpcr & (3 << RMODE | 1 << FZ16)) == 0;
  modelled = *sme;
  bool is_modelled = false;
  for (int r = 0; r < form->count; ++r) {
    if (has_kernel && RunRow(*form, *sme, r)) {
      ++taken;
      continue;
    }
    if (!std::exchange(is_modelled, true)) {
      model_fdot(form, &modelled);
    }
    const int row = row_of(form, sme, r);
    std::ranges::copy(modelled.za[row], sme->za[row]);
    ++refused;
  }
  return 0;
}

int check_traps() { return 0; }
