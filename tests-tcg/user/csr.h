/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef TESTS_USER_CSR_H
#define TESTS_USER_CSR_H

#include <stdint.h>

#define READ_CSR(name)                                                         \
    ({                                                                         \
        uint64_t value_;                                                       \
        __asm__ volatile("csrr %0, " #name : "=r"(value_));                    \
        value_;                                                                \
    })

#define WRITE_CSR(name, value)                                                 \
    __asm__ volatile("csrw " #name ", %0" : : "r"((uint64_t)(value)))

#endif
