/* SPDX-License-Identifier: GPL-2.0-or-later */
/* SME's FDOT on host SIMD. This is the boundary between QEMU's C and our C++.
 */

#ifndef FDOT_KERNELS_H
#define FDOT_KERNELS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { FDOT_MAX_BYTES = 256, FDOT_NOT_INDEXED = -1 };

typedef enum { FDOT_FP8_TO_FP32, FDOT_FP8_TO_FP16, FDOT_FP16_TO_FP32 } FdotForm;

/* All three registers may be read up to FDOT_MAX_BYTES. */
typedef struct {
  FdotForm form;
  void* sums;
  const void* n;
  const void* m;
  unsigned bytes; /* A multiple of 16. */
  int index;      /* Of the group of m that serves each 16 bytes. */
  bool negative_nan;

  /* From FP8 only. The format is E5M2 where it is not E4M3. */
  bool n_is_e4m3;
  bool m_is_e4m3;
  bool saturate;
  unsigned lscale;

  /* From FP16 only. */
  bool flush_sums;
} Fdot;

/*
 * Adds the dot products to the sums, rounding to nearest even. Returns false,
 * with nothing changed, in the rare cases that need QEMU's own arithmetic.
 */
bool fdot_on_host(const Fdot* fdot);

#ifdef __cplusplus
}
#endif

#endif
