/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files of our own, in a process whose descriptors belong to a guest. */

#ifndef TOOLS_SYMBOLS_DESCRIPTORS_H
#define TOOLS_SYMBOLS_DESCRIPTORS_H

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Calls `job` with a copy of the table of descriptors, in which 0 is free. So
 * it can open one file even if the guest has taken every number, and no thread
 * of the guest can close or replace a descriptor under it. It gets no signals.
 */
void smt_with_own_descriptors(void (*job)(void *), void *argument);

#ifdef __cplusplus
}
#endif

#endif
