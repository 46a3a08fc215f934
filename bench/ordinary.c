/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Plain C from many fields, which builds for the guest and for the host alike.
 * Prints each loop's name, its best seconds and a checksum.
 *
 * Usage: ordinary SECONDS [NAME...]
 */

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { N = 1 << 14, SIDE = 64, WIDTH = 250, HEIGHT = 60 };

static struct {
    uint8_t bytes[4 * N];
    int16_t shorts[N];
    int32_t ints[N];
    float floats[N];
    double doubles[N];
} a, b, out;

/* The compiler must not know a length. */
static volatile int n_given = N - 7;
static volatile int side_given = SIDE;
static volatile int width_given = WIDTH;

#define LOOP(name)                                                             \
    static __attribute__((noinline)) void name(int n, int side, int width)

static int clamp(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

LOOP(sgemm)
{
    memset(out.floats, 0, sizeof(float) * side * side);
    for (int i = 0; i < side; i++) {
        for (int k = 0; k < side; k++) {
            for (int j = 0; j < side; j++) {
                out.floats[i * side + j] +=
                    a.floats[i * side + k] * b.floats[k * side + j];
            }
        }
    }
}

LOOP(gemm_int8)
{
    for (int i = 0; i < 16; i++) {
        for (int j = 0; j < side; j++) {
            int32_t sum = 0;

            for (int k = 0; k < 8 * side; k++) {
                sum += (int8_t)a.bytes[i * 8 * side + k] *
                       (int8_t)b.bytes[j * 8 * side + k];
            }
            out.ints[i * side + j] = sum;
        }
    }
}

LOOP(daxpy)
{
    for (int i = 0; i < n; i++) {
        out.doubles[i] = 1.7 * a.doubles[i] + b.doubles[i];
    }
}

LOOP(dot)
{
    float sum = 0;

    for (int i = 0; i < n; i++) {
        sum += a.floats[i] * b.floats[i];
    }
    out.floats[0] = sum;
}

LOOP(fir)
{
    for (int i = 0; i < n - 16; i++) {
        int32_t sum = 0;

        for (int tap = 0; tap < 16; tap++) {
            sum += a.shorts[i + tap] * b.shorts[tap];
        }
        out.shorts[i] = (int16_t)(sum >> 15);
    }
}

LOOP(biquad)
{
    float z1 = 0;
    float z2 = 0;

    for (int i = 0; i < n; i++) {
        float y = 0.2F * a.floats[i] + z1;

        z1 = 0.4F * a.floats[i] + 0.3F * y + z2;
        z2 = 0.2F * a.floats[i] - 0.2F * y;
        out.floats[i] = y;
    }
}

LOOP(jacobi)
{
    for (int y = 1; y < HEIGHT - 1; y++) {
        for (int x = 1; x < width - 1; x++) {
            const double *at = &a.doubles[y * width + x];

            out.doubles[y * width + x] =
                0.25 * (at[-1] + at[1] + at[-width] + at[width]);
        }
    }
}

LOOP(sobel)
{
    for (int y = 1; y < HEIGHT - 1; y++) {
        for (int x = 1; x < width - 1; x++) {
            const uint8_t *up = &a.bytes[(y - 1) * width + x];
            const uint8_t *at = up + width;
            const uint8_t *down = at + width;
            int across =
                up[1] + 2 * at[1] + down[1] - up[-1] - 2 * at[-1] - down[-1];
            int along =
                down[-1] + 2 * down[0] + down[1] - up[-1] - 2 * up[0] - up[1];

            out.bytes[y * width + x] = clamp(abs(across) + abs(along), 0, 255);
        }
    }
}

LOOP(rgb_to_grey)
{
    for (long i = 0; i < n; i++) {
        out.bytes[i] = (77 * a.bytes[3 * i] + 150 * a.bytes[3 * i + 1] +
                        29 * a.bytes[3 * i + 2]) >>
                       8;
    }
}

LOOP(alpha_blend)
{
    for (int i = 0; i < n; i++) {
        unsigned alpha = a.bytes[N + i];

        out.bytes[i] =
            (a.bytes[i] * alpha + b.bytes[i] * (255 - alpha) + 127) / 255;
    }
}

LOOP(block_match)
{
    for (int shift = 0; shift < side; shift++) {
        int sum = 0;

        for (int y = 0; y < 16; y++) {
            for (int x = 0; x < side; x++) {
                sum += abs(a.bytes[y * width + x] -
                           b.bytes[y * width + x + shift]);
            }
        }
        out.ints[shift] = sum;
    }
}

LOOP(haar)
{
    for (long i = 0; i < n / 2; i++) {
        int difference = a.shorts[2 * i + 1] - a.shorts[2 * i];

        out.shorts[i] = (int16_t)(a.shorts[2 * i] + (difference >> 1));
        out.shorts[N / 2 + i] = (int16_t)difference;
    }
}

LOOP(quantise)
{
    for (int i = 0; i < n; i++) {
        out.bytes[i] = (int)fminf(fmaxf(a.floats[i] * 300 + 128, 0), 255);
    }
}

LOOP(leaky_relu)
{
    for (int i = 0; i < n; i++) {
        out.floats[i] = a.floats[i] > 0 ? a.floats[i] : 0.1F * a.floats[i];
    }
}

LOOP(sigmoid)
{
    for (int i = 0; i < n; i++) {
        float x = a.floats[i] * -11.5F;
        int32_t whole = (int32_t)(x + 127);
        float r = x + 127 - (float)whole;
        int32_t bits = whole << 23;
        float scale;

        memcpy(&scale, &bits, sizeof(scale));
        out.floats[i] =
            1 / (1 + scale * (1 + r * (0.6951F + r * (0.2262F + r * 0.0782F))));
    }
}

LOOP(rms_norm)
{
    for (int row = 0; row < n / width; row++) {
        const float *x = a.floats + (size_t)row * (unsigned)width;
        float sum = 0;

        for (int i = 0; i < width; i++) {
            sum += x[i] * x[i];
        }
        sum = 1 / sqrtf(sum / (float)width);
        for (int i = 0; i < width; i++) {
            out.floats[row * width + i] = x[i] * sum * b.floats[i];
        }
    }
}

LOOP(count_words)
{
    int count = 0;

    for (int i = 1; i < 4 * n; i++) {
        count += (a.bytes[i] > ' ') & (a.bytes[i - 1] <= ' ');
    }
    out.ints[0] = count;
}

LOOP(upper_case)
{
    for (int i = 0; i < 4 * n; i++) {
        uint8_t letter = a.bytes[i];

        out.bytes[i] = letter >= 'a' && letter <= 'z' ? letter - 32 : letter;
    }
}

LOOP(find_text)
{
    const uint8_t *word = &a.bytes[4 * n - 9];
    int at = 0;

    for (int same = 0; same < 8; at++) {
        for (same = 0; same < 8 && a.bytes[at + same] == word[same];) {
            same++;
        }
    }
    out.ints[0] = at;
}

LOOP(shell_sort)
{
    n /= 8;
    memcpy(out.ints, a.ints, sizeof(int32_t) * n);
    for (int gap = n / 3; gap > 0; gap = gap == 2 ? 1 : gap / 3) {
        for (int i = gap; i < n; i++) {
            int32_t value = out.ints[i];
            int j = i;

            for (; j >= gap && out.ints[j - gap] > value; j -= gap) {
                out.ints[j] = out.ints[j - gap];
            }
            out.ints[j] = value;
        }
    }
}

LOOP(bitonic_step)
{
    for (int i = 0; i < n / 2; i++) {
        int32_t low = a.ints[i];
        int32_t high = a.ints[N / 2 + i];

        out.ints[i] = low < high ? low : high;
        out.ints[N / 2 + i] = low < high ? high : low;
    }
}

LOOP(hash_keys)
{
    for (int i = 0; i < n; i++) {
        uint32_t hash = a.ints[i];

        hash = (hash ^ hash >> 16) * 0x85ebca6b;
        hash = (hash ^ hash >> 13) * 0xc2b2ae35;
        out.ints[i] = (int32_t)(hash ^ hash >> 16);
    }
}

LOOP(table_checksum)
{
    uint32_t sum = 0;

    for (int i = 0; i < n; i++) {
        sum = b.ints[(sum ^ a.bytes[i]) & 255] ^ sum >> 8;
    }
    out.ints[0] = (int32_t)sum;
}

LOOP(histogram)
{
    memset(out.ints, 0, sizeof(int32_t) * 256);
    for (int i = 0; i < n; i++) {
        out.ints[a.bytes[i]]++;
    }
}

LOOP(look_up)
{
    for (int i = 0; i < n; i++) {
        out.ints[i] = a.ints[b.bytes[i]] + i;
    }
}

LOOP(complex_multiply)
{
    for (long i = 0; i < n / 2; i++) {
        const float *x = &a.floats[2 * i];
        const float *y = &b.floats[2 * i];

        out.floats[2 * i] = x[0] * y[0] - x[1] * y[1];
        out.floats[2 * i + 1] = x[0] * y[1] + x[1] * y[0];
    }
}

LOOP(gravity)
{
    for (int i = 0; i < side; i++) {
        for (int j = 0; j < width; j++) {
            double x = a.doubles[j] - a.doubles[width + i];
            double y = b.doubles[j] - b.doubles[width + i];
            double square = x * x + y * y + 0.01;

            out.doubles[i * width + j] = x / (square * sqrt(square));
        }
    }
}

LOOP(life)
{
    for (int y = 1; y < HEIGHT - 1; y++) {
        for (int x = 1; x < width - 1; x++) {
            const uint8_t *at = &a.bytes[y * width + x];
            uint8_t near = 0;

            for (int i = 0; i < 9; i++) {
                near += at[(i / 3 - 1) * width + i % 3 - 1] & 1;
            }
            out.bytes[y * width + x] = (near == 3) | ((near == 4) & at[0]);
        }
    }
}

LOOP(edit_distance)
{
    for (int j = 0; j <= width; j++) {
        out.ints[j] = j;
    }
    for (int i = 0; i < side; i++) {
        int diagonal = out.ints[0]++;

        for (int j = 1; j <= width; j++) {
            int above = out.ints[j];
            int least = above < out.ints[j - 1] ? above : out.ints[j - 1];

            diagonal += a.bytes[i] != a.bytes[N + j];
            out.ints[j] = diagonal < least + 1 ? diagonal : least + 1;
            diagonal = above;
        }
    }
}

LOOP(mix_audio)
{
    for (int i = 0; i < n; i++) {
        out.shorts[i] = (int16_t)clamp(5 * a.shorts[i] + (b.shorts[i] * 3 >> 1),
                                       INT16_MIN, INT16_MAX);
    }
}

LOOP(unpack_nibbles)
{
    for (long i = 0; i < n / 2; i++) {
        out.floats[2 * i] = (float)((b.bytes[i] & 15) - 8) * a.floats[0];
        out.floats[2 * i + 1] = (float)((b.bytes[i] >> 4) - 8) * a.floats[0];
    }
}

LOOP(peak)
{
    int32_t most = 0;

    for (int i = 0; i < n; i++) {
        int32_t size = abs(a.ints[i] >> 1);

        most = size > most ? size : most;
    }
    out.ints[0] = most;
}

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void measure(const char *name, void (*loop)(int, int, int), char **words)
{
    enum { REPEATS = 8 };
    bool is_wanted = !words[1];
    double best = 1e9;
    uint64_t checksum = 0;

    for (char **word = words + 1; *word; word++) {
        is_wanted |= strcmp(*word, name) == 0;
    }
    if (!is_wanted) {
        return;
    }
    memset(&out, 0, sizeof(out));
    for (double end = now() + strtod(words[0], NULL);
         best == 1e9 || now() < end;) {
        double start = now();

        for (int i = 0; i < REPEATS; i++) {
            loop(n_given, side_given, width_given);
        }
        best = fmin(best, (now() - start) / REPEATS);
    }
    for (size_t i = 0; i < sizeof(out); i += 8) {
        uint64_t word;

        memcpy(&word, (char *)&out + i, 8);
        checksum = (checksum ^ checksum >> 29) * 31 + word;
    }
    printf("%s %g %lx\n", name, best, checksum);
}

#define MEASURE(loop) measure(#loop, loop, argv + 1)

int main(int argc, char **argv)
{
    if (argc < 2) {
        return fputs("name the seconds for each loop\n", stderr), 1;
    }
    for (size_t i = 0; i < sizeof(a.bytes); i++) {
        a.bytes[i] = lrand48() % 128;
        b.bytes[i] = lrand48();
    }
    for (size_t i = 0; i < N; i++) {
        a.ints[i] = (int32_t)mrand48();
        b.ints[i] = (int32_t)mrand48();
        a.shorts[i] = (int16_t)(a.ints[i] >> 18);
        b.shorts[i] = (int16_t)(b.ints[i] >> 18);
        a.floats[i] = (float)(a.doubles[i] = drand48() - 0.5);
        b.floats[i] = (float)(b.doubles[i] = drand48() - 0.5);
    }
    MEASURE(sgemm);
    MEASURE(gemm_int8);
    MEASURE(daxpy);
    MEASURE(dot);
    MEASURE(fir);
    MEASURE(biquad);
    MEASURE(jacobi);
    MEASURE(sobel);
    MEASURE(rgb_to_grey);
    MEASURE(alpha_blend);
    MEASURE(block_match);
    MEASURE(haar);
    MEASURE(quantise);
    MEASURE(leaky_relu);
    MEASURE(sigmoid);
    MEASURE(rms_norm);
    MEASURE(count_words);
    MEASURE(upper_case);
    MEASURE(find_text);
    MEASURE(shell_sort);
    MEASURE(bitonic_step);
    MEASURE(hash_keys);
    MEASURE(table_checksum);
    MEASURE(histogram);
    MEASURE(look_up);
    MEASURE(complex_multiply);
    MEASURE(gravity);
    MEASURE(life);
    MEASURE(edit_distance);
    MEASURE(mix_audio);
    MEASURE(unpack_nibbles);
    MEASURE(peak);
    return 0;
}
