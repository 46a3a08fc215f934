/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calls that /dev/tcm answers. Each leaves other descriptors to QEMU. */

#ifndef SMT_USER_TCM_H
#define SMT_USER_TCM_H

#include "smt/user/kernel.h"

abi_long sys_mmap(const Call *call);
abi_long sys_ioctl(const Call *call);
abi_long sys_ppoll(const Call *call);

#endif
