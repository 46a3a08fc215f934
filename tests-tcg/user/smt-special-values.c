/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Floating point on every triple of special values, which random data rarely
 * brings together. Prints a digest of each instruction's results and flags.
 */

#include <stdint.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* v8, v16 and v24 hold a, b and c, as do fa0, fa1 and fa2. */
#define CODES(X)                                                               \
    X(add, "vfadd.vv v24, v8, v16", 64)                                        \
    X(rsub, "vfrsub.vf v24, v8, fa1", 64)                                      \
    X(mul, "vfmul.vv v24, v8, v16", 64)                                        \
    X(div, "vfdiv.vv v24, v8, v16", 64)                                        \
    X(sqrt, "vfsqrt.v v24, v8", 64)                                            \
    X(macc, "vfmacc.vv v24, v8, v16", 64)                                      \
    X(nmsub, "vfnmsub.vf v24, fa0, v16", 64)                                   \
    X(min, "vfmin.vv v24, v8, v16", 64)                                        \
    X(max, "vfmax.vf v24, v8, fa1", 64)                                        \
    X(eq, "vmfeq.vv v24, v8, v16", 64)                                         \
    X(ne, "vmfne.vf v24, v8, fa1", 64)                                         \
    X(lt, "vmflt.vv v24, v8, v16", 64)                                         \
    X(to_signed, "vfcvt.x.f.v v24, v8", 64)                                    \
    X(to_unsigned, "vfcvt.rtz.xu.f.v v24, v8", 64)                             \
    X(wide_macc, "vfwmacc.vv v24, v8, v16", 32)                                \
    X(wide_add, "vfwadd.wv v24, v8, v16", 32)                                  \
    X(widen, "vfwcvt.f.f.v v24, v8", 32)                                       \
    X(narrow, "vfncvt.f.f.w v24, v8", 32)                                      \
    X(to_odd, "vfncvt.rod.f.f.w v24, v8", 32)                                  \
    X(to_wide, "vfwcvt.xu.f.v v24, v8", 32)                                    \
    X(to_narrow, "vfncvt.x.f.w v24, v8", 32)                                   \
    X(madd_h, "fmadd.h fa2, fa0, fa1, fa2; vfmv.s.f v24, fa2", 16)             \
    X(madd_s, "fmadd.s fa2, fa0, fa1, fa2; vfmv.s.f v24, fa2", 32)             \
    X(madd_d, "fmadd.d fa2, fa0, fa1, fa2; vfmv.s.f v24, fa2", 64)

typedef struct {
    uint64_t result;
    uint64_t flags;
} Outcome;

#define DEFINE(name, code, widest)                                             \
    static Outcome run_##name(uint64_t vtype, const uint64_t *v,               \
                              uint64_t flags)                                  \
    {                                                                          \
        Outcome o = { .flags = flags };                                        \
                                                                               \
        __asm__ volatile("vsetvl t0, zero, %2\n"                               \
                         "vmv.v.x v8, %3\nvmv.v.x v16, %4\nvmv.v.x v24, %5\n"  \
                         "vfmv.f.s fa0, v8\nvfmv.f.s fa1, v16\n"               \
                         "vfmv.f.s fa2, v24\nfsflags %1\n" code "\n"           \
                         "frflags %1\nvsetivli zero, 1, e64, m1, ta, ma\n"     \
                         "vmv.x.s %0, v24"                                     \
                         : "=r"(o.result), "+r"(o.flags)                       \
                         : "r"(vtype), "r"(v[0]), "r"(v[1]), "r"(v[2])         \
                         : "t0", "fa0", "fa1", "fa2");                         \
        return o;                                                              \
    }
CODES(DEFINE)

#define ENTRY(name, code, widest) { code, run_##name, widest },
static const struct {
    const char *code;
    Outcome (*run)(uint64_t vtype, const uint64_t *values, uint64_t flags);
    int widest;
} instructions[] = { CODES(ENTRY) };

static uint64_t digest_of(size_t index, int bits)
{
    /* Nothing, inexact, invalid and both. */
    static const uint64_t flags[] = { 0, 0x01, 0x10, 0x11 };
    uint64_t sign = 1ULL << (bits - 1);
    uint64_t normal = 1ULL << (bits == 16 ? 10 : bits == 32 ? 23 : 52);
    uint64_t infinity = sign - normal;
    uint64_t one = infinity / 2 & infinity;
    const uint64_t values[] = {
        0,
        sign,
        1,
        one + 1,
        sign | (one + normal),
        infinity - 1,
        infinity,
        sign | infinity,
        infinity + 1,
        infinity + normal / 2,
        UINT64_MAX,
    };
    size_t count = COUNT_OF(values);
    uint64_t hash = 0;

    for (size_t n = 0; n < count * count * count * COUNT_OF(flags); n++) {
        const uint64_t triple[] = { values[n % count],
                                    values[n / count % count],
                                    values[n / count / count % count] };
        Outcome o =
            instructions[index].run((__builtin_ctz(bits) - 3) << 3, triple,
                                    flags[n / count / count / count]);

        hash = ((hash ^ o.result) * 0x9e3779b97f4a7c15 ^ o.flags) *
               0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return hash;
}

int main(void)
{
    for (size_t i = 0; i < COUNT_OF(instructions); i++) {
        for (int bits = 16; bits <= instructions[i].widest; bits *= 2) {
            printf("%s, e%d: %016lx\n", instructions[i].code, bits,
                   digest_of(i, bits));
        }
    }
    return 0;
}
