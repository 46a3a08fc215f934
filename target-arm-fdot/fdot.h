/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What QEMU's FDOT helpers try first. Each returns true if it did the work. */

#ifndef FDOT_FDOT_H
#define FDOT_FDOT_H

#include "cpu.h"
#include "fdot/host/kernels.h"

bool fdot_from_fp8(FdotForm form, void *sums, void *n, void *m,
                   CPUARMState *env, uint32_t desc, int index);

/* Only for sums in ZA, where no instruction reports an exception flag. */
bool fdot_from_fp16(void *sums, void *n, void *m, CPUARMState *env,
                    uint32_t desc, int index);

#endif
