/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "accesses.h"

/* clang-format off */
#define VL(n, W, lmul) "li t0, " #n "\nvsetvli t0, t0, e" #W ", " #lmul ", tu, mu\n"
#define FULL(W, lmul) "vsetvli t0, zero, e" #W ", " #lmul ", tu, mu\n"
#define MASK "vsetivli zero, 8, e8, m1, ta, ma\nli t0, 0x6d\nvmv.v.x v0, t0\n"
#define INDICES(reg) "vid.v " #reg "\nvsll.vi " #reg ", " #reg ", 4\n"

#define CLASSES(X, W)                                                          \
    X(W, one_register, FULL(W, m1), "vle" #W ".v v8, (%0)", "vse" #W ".v v8, (%0)") \
    X(W, group, FULL(W, m8), "vle" #W ".v v8, (%0)", "vse" #W ".v v8, (%0)")   \
    X(W, one_element, VL(1, W, m1), "vle" #W ".v v8, (%0)", "vse" #W ".v v8, (%0)") \
    X(W, partial, VL(11, W, m8), "vle" #W ".v v8, (%0)", "vse" #W ".v v8, (%0)") \
    X(W, masked, MASK VL(19, W, m8), "vle" #W ".v v8, (%0), v0.t",             \
      "vse" #W ".v v8, (%0), v0.t")                                            \
    X(W, first_only, VL(11, W, m8), "vle" #W "ff.v v8, (%0)", "vse" #W ".v v8, (%0)") \
    X(W, whole, "", "vl2re" #W ".v v8, (%0)", "vs2r.v v8, (%0)")               \
    X(W, strided, VL(9, W, m4) "li t0, 24\n", "vlse" #W ".v v8, (%0), t0",     \
      "vsse" #W ".v v8, (%0), t0")                                             \
    X(W, indexed, VL(9, W, m4) INDICES(v16), "vloxei" #W ".v v8, (%0), v16",   \
      "vsoxei" #W ".v v8, (%0), v16")                                          \
    X(W, own_indices, VL(9, W, m4) INDICES(v16),                               \
      "vmv.v.v v8, v16\nvluxei" #W ".v v8, (%0), v8", "vsuxei" #W ".v v8, (%0), v16") \
    X(W, segments, VL(7, W, m2), "vlseg3e" #W ".v v8, (%0)", "vsseg3e" #W ".v v8, (%0)") \
    X(W, masked_segments, MASK VL(7, W, m2), "vlseg2e" #W ".v v8, (%0), v0.t", \
      "vsseg2e" #W ".v v8, (%0), v0.t")                                        \
    X(W, long_segments, VL(3, W, m1), "vlseg5e" #W ".v v8, (%0)",              \
      "vsseg5e" #W ".v v8, (%0)")

#define ALL_CLASSES(X)                                                         \
    CLASSES(X, 8) CLASSES(X, 16) CLASSES(X, 32) CLASSES(X, 64)                 \
    X(8, mask, VL(20, 8, m2), "vlm.v v8, (%0)", "vsm.v v8, (%0)")

#define FUNCTION(name, code)                                                   \
    static void name(void *memory, void *registers)                            \
    {                                                                          \
        __asm__ volatile("vl8re8.v v8, (%1)\n" code                            \
                         : : "r"(memory), "r"(registers) : "t0", "memory");    \
    }
#define DEFINE(W, name, setup, load, store)                                    \
    FUNCTION(load_##name##W, setup load "\nvs8r.v v8, (%1)")                   \
    FUNCTION(store_##name##W, setup store)
#define LIST(W, name, ...) { #name, (W) / 8, load_##name##W, store_##name##W },

ALL_CLASSES(DEFINE)

const Access accesses[] = { ALL_CLASSES(LIST) };
/* clang-format on */

const size_t access_count = COUNT_OF(accesses);
