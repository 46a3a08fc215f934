/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Ordinary vector code, by hand and auto-vectorised, at a small and a large
 * size. Prints each loop's name, size, best seconds and a checksum.
 *
 * Usage: loops SECONDS, for each
 */

#include <math.h>
#include <riscv_vector.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX = 1 << 16, SIDE = 32 };

static struct {
    uint8_t bytes[MAX + 1];
    int32_t ints[MAX];
    float floats[MAX];
    _Float16 halves[MAX];
    double doubles[MAX];
} a, b, out;

static void copy(size_t n)
{
    for (size_t i = 0, vl; i < n; i += vl) {
        vl = __riscv_vsetvl_e8m8(n - i);
        __riscv_vse8(out.bytes + i, __riscv_vle8_v_u8m8(a.bytes + i, vl), vl);
    }
}

static void fill(size_t n)
{
    for (size_t i = 0, vl; i < n; i += vl) {
        vl = __riscv_vsetvl_e8m8(n - i);
        __riscv_vse8(out.bytes + i, __riscv_vmv_v_x_u8m8(7, vl), vl);
    }
}

static void length(size_t n)
{
    const uint8_t *text = a.bytes + MAX - n;
    long found = -1;

    for (size_t vl; found < 0; text += vl) {
        vuint8m4_t v =
            __riscv_vle8ff_v_u8m4(text, &vl, __riscv_vsetvlmax_e8m4());

        found = __riscv_vfirst(__riscv_vmseq(v, 0, vl), vl);
    }
    out.ints[0] = (int32_t)found;
}

static void compare(size_t n)
{
    long found = -1;

    for (size_t i = 0, vl; i < n && found < 0; i += vl) {
        vl = __riscv_vsetvl_e8m2(n - i);
        found = __riscv_vfirst(
            __riscv_vmseq(__riscv_vle8_v_u8m2(a.bytes + i, vl),
                          __riscv_vle8_v_u8m2(b.bytes + i, vl), vl),
            vl);
    }
    out.ints[0] = (int32_t)found;
}

/* SIDE by SIDE times SIDE by n / SIDE, two rows at a time. */
#define GEMM(name, field, bits)                                                \
    static void name(size_t n)                                                 \
    {                                                                          \
        size_t width = n / SIDE;                                               \
        for (size_t row = 0; row < SIDE; row += 2) {                           \
            for (size_t j = 0, vl; j < width; j += vl) {                       \
                vl = __riscv_vsetvl_e##bits##m2(width - j);                    \
                __auto_type c0 = __riscv_vfmv_v_f_f##bits##m2(0, vl);          \
                __auto_type c1 = c0;                                           \
                for (size_t k = 0; k < SIDE; k++) {                            \
                    __auto_type v = __riscv_vle##bits##_v_f##bits##m2(         \
                        b.field + k * width + j, vl);                          \
                    c0 = __riscv_vfmacc(c0, a.field[row * SIDE + k], v, vl);   \
                    c1 = __riscv_vfmacc(c1, a.field[(row + 1) * SIDE + k], v,  \
                                        vl);                                   \
                }                                                              \
                __riscv_vse##bits(out.field + row * width + j, c0, vl);        \
                __riscv_vse##bits(out.field + (row + 1) * width + j, c1, vl);  \
            }                                                                  \
        }                                                                      \
    }
GEMM(gemm_fp32, floats, 32)
GEMM(gemm_fp16, halves, 16)

static void softmax(size_t n)
{
    float max = -1e9F;
    float sum = 0;

    for (size_t i = 0; i < n; i++) {
        max = fmaxf(max, a.floats[i]);
    }
    for (size_t i = 0; i < n; i++) {
        float x = (a.floats[i] - max) * 8;
        int32_t whole = (int32_t)(x - 0.5F);
        float r = x - (float)whole;
        float power = 1 + r * (0.6931F + r * (0.2402F + r * 0.0555F));
        int32_t bits = (whole + 127) << 23;
        float scale;

        memcpy(&scale, &bits, sizeof(scale));
        out.floats[i] = power * scale;
        sum += out.floats[i];
    }
    for (size_t i = 0; i < n; i++) {
        out.floats[i] /= sum;
    }
}

static void convolve_3x3(size_t n)
{
    size_t width = n / 8;

    for (size_t i = 0; i < 6 * width - 2; i++) {
        float sum = 0;

        for (size_t tap = 0; tap < 9; tap++) {
            sum += a.floats[i + tap / 3 * width + tap % 3] * b.floats[tap];
        }
        out.floats[i] = fmaxf(sum, 0);
    }
}

static void daxpy(size_t n)
{
    for (size_t i = 0; i < n; i++) {
        out.doubles[i] = 1.7 * a.doubles[i] + b.doubles[i];
    }
}

static void dot_int8(size_t n)
{
    int32_t sum = 0;

    for (size_t i = 0; i < n; i++) {
        sum += (int8_t)a.bytes[i] * (int8_t)b.bytes[i];
    }
    out.ints[0] = sum;
}

static void rgb_to_grey(size_t n)
{
    for (size_t i = 0; i < n / 3; i++) {
        out.bytes[i] = (77 * a.bytes[3 * i] + 150 * a.bytes[3 * i + 1] +
                        29 * a.bytes[3 * i + 2]) >>
                       8;
    }
}

static void quantise(size_t n)
{
    for (size_t i = 0; i < n; i++) {
        out.bytes[i] = (int)fminf(fmaxf(a.floats[i] * 200 + 128, 0), 255);
    }
}

static void look_up(size_t n)
{
#pragma clang loop vectorize(enable)
    for (size_t i = 0; i < n; i++) {
        out.ints[i] = a.ints[b.bytes[i]];
    }
}

static void store_if(size_t n)
{
    for (size_t i = 0; i < n; i++) {
        if (a.ints[i] > b.ints[i]) {
            out.ints[i] = a.ints[i] - b.ints[i];
        }
    }
}

static double seconds;

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void measure(const char *name, void (*volatile loop)(size_t), size_t n)
{
    size_t repeats = MAX / n;
    double best = 1e9;
    uint32_t checksum = 0;

    memset(&out, 0, sizeof(out));
    for (double end = now() + seconds; best == 1e9 || now() < end;) {
        double start = now();

        for (size_t i = 0; i < repeats; i++) {
            loop(n);
        }
        best = fmin(best, (now() - start) / (double)repeats);
    }
    for (size_t i = 0; i < sizeof(out); i++) {
        checksum = checksum * 31 + ((uint8_t *)&out)[i];
    }
    printf("%s %zu %g %x\n", name, n, best, checksum);
}

#define MEASURE(loop) (measure(#loop, loop, 608), measure(#loop, loop, MAX))

int main(int argc, char **argv)
{
    seconds = argc > 1 ? strtod(argv[1], NULL) : 0;
    for (size_t i = 0; i < MAX; i++) {
        a.bytes[i] = lrand48() % 127 + 1;
        b.bytes[i] = lrand48() % 127 + 128;
        a.ints[i] = (int32_t)lrand48();
        b.ints[i] = (int32_t)lrand48();
        a.doubles[i] = drand48() - 0.5;
        b.doubles[i] = drand48() - 0.5;
        a.halves[i] = (_Float16)(a.floats[i] = (float)a.doubles[i]);
        b.halves[i] = (_Float16)(b.floats[i] = (float)b.doubles[i]);
    }
    MEASURE(copy);
    MEASURE(fill);
    MEASURE(length);
    MEASURE(compare);
    MEASURE(gemm_fp32);
    MEASURE(gemm_fp16);
    MEASURE(softmax);
    MEASURE(convolve_3x3);
    MEASURE(daxpy);
    MEASURE(dot_int8);
    MEASURE(rgb_to_grey);
    MEASURE(quantise);
    MEASURE(look_up);
    MEASURE(store_if);
    return 0;
}
