/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The C face of the tile kernels. It needs no QEMU header. */

#ifndef SMT_TILES_TILES_H
#define SMT_TILES_TILES_H

#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

typedef enum SmtOp {
  SMT_DOT,    /* vmadot and its slides */
  SMT_SPARSE, /* vmadot.sp */
  SMT_SCALED, /* vmadot.hp */
  SMT_FLOAT,  /* vfwmadot and its slides */
  SMT_PACK,
  SMT_UNPACK,
  SMT_NARROW,
  SMT_NARROW_SAT,
  SMT_NARROW4,
  SMT_NARROW4_SAT,
} SmtOp;

/* All that is known of a legal instruction at translation time. */
typedef struct SmtTileForm {
  SmtOp op;
  unsigned vlenb; /* 32 or 128 */
  bool a_signed;
  bool b_signed;
  bool int4;
  bool bf16;
  unsigned sew_bytes;
  unsigned slide;
  unsigned imm;
} SmtTileForm;

/* A register pair is contiguous. vd overlaps none of the others. */
typedef void SmtTileKernel(void* vd, const void* vs1, const void* vs2,
                           const void* aux);

/* The offsets are bytes to add to the addresses of the registers. */
typedef struct SmtTileCall {
  SmtTileKernel* kernel;
  int vs1_offset;
  int aux_offset;
} SmtTileCall;

/* Chooses the kernel for `form` and this host. */
SmtTileCall smt_tile_call(const SmtTileForm* form);

#ifdef __cplusplus
}
#endif

#endif
