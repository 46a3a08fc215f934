/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A linear layer as llama.cpp computes it: 4-bit weights times 8-bit
 * activations, each with a scale for every block of 32, summed in fp32.
 *
 *     scripts/run --cpu spacemit-a100 examples/q4-matmul.c
 *
 * It reads the tile shape from the core, so it runs on spacemit-a60 too.
 */

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { M = 16, N = 64, K = 256, BLOCK = 32, BLOCKS = K / BLOCK };

/* vmadot multiplies `side` rows of A by `side` columns of B, `depth` deep. */
static int side;
static int depth;

static float x[M][K];
static float w[N][K];
static float y[M][N];

/* Quantised values are stored tile by tile, so that one load fills a tile. */
static int8_t x_tiles[M * K];
static uint8_t w_tiles[N * K / 2];
static float x_scale[M][BLOCKS];
static float w_scale[N][BLOCKS];

static int tiled(int row, int k)
{
    return row / side * side * K + k / depth * side * depth +
           row % side * depth + k % depth;
}

/* A byte holds a weight of one tile and the same weight of the next. */
static uint8_t *weight_byte(int column, int k, int *shift)
{
    int tile = tiled(column, k) / (side * depth);

    *shift = tile % 2 * 4;
    return &w_tiles[tile / 2 * side * depth +
                    tiled(column, k) % (side * depth)];
}

static float block_scale(const float *block, float greatest_step)
{
    float greatest = 0;

    for (int k = 0; k < BLOCK; k++) {
        greatest = fmaxf(greatest, fabsf(block[k]));
    }
    return greatest / greatest_step;
}

static void quantise(void)
{
    for (int k = 0; k < K; k++) {
        int block = k / BLOCK;
        int shift;

        for (int m = 0; m < M; m++) {
            if (k % BLOCK == 0) {
                x_scale[m][block] = block_scale(&x[m][k], 127);
            }
            x_tiles[tiled(m, k)] = (int8_t)lrintf(x[m][k] / x_scale[m][block]);
        }
        for (int n = 0; n < N; n++) {
            uint8_t *byte = weight_byte(n, k, &shift);

            if (k % BLOCK == 0) {
                w_scale[n][block] = block_scale(&w[n][k], 7);
            }
            *byte |= (lrintf(w[n][k] / w_scale[n][block]) & 15) << shift;
        }
    }
}

/* The integer sums of one tile of the result over one block of K. */
static void block_dots(int32_t dots[64], const int8_t *a, const uint8_t *b)
{
    long pairs = BLOCK / depth / 2;

    __asm__ volatile("vsetvli t0, zero, e32, m2, ta, ma\n"
                     "vmv.v.i v16, 0\n"
                     "vsetvli t0, zero, e8, m1, ta, ma\n"
                     "1:\n"
                     "vle8.v v8, (%[b])\n"
                     "add %[b], %[b], t0\n"
                     "vsra.vi v9, v8, 4\n"
                     "vsll.vi v8, v8, 4\n"
                     "vsra.vi v8, v8, 4\n"
                     "vle8.v v2, (%[a])\n"
                     "add %[a], %[a], t0\n"
                     "vle8.v v3, (%[a])\n"
                     "add %[a], %[a], t0\n"
                     "smt.vmadot v16, v2, v8\n"
                     "smt.vmadot v16, v3, v9\n"
                     "addi %[pairs], %[pairs], -1\n"
                     "bnez %[pairs], 1b\n"
                     "vs2r.v v16, (%[dots])\n"
                     : [a] "+&r"(a), [b] "+&r"(b), [pairs] "+&r"(pairs)
                     : [dots] "r"(dots)
                     : "t0", "v2", "v3", "v8", "v9", "v16", "v17", "vl",
                       "vtype", "memory");
}

static void multiply_tile(int m, int n)
{
    for (int block = 0; block < BLOCKS; block++) {
        int32_t dots[64] = { 0 };
        int shift;

        block_dots(dots, &x_tiles[tiled(m, block * BLOCK)],
                   weight_byte(n, block * BLOCK, &shift));
        for (int i = 0; i < side; i++) {
            for (int j = 0; j < side; j++) {
                y[m + i][n + j] += (float)dots[i * side + j] *
                                   x_scale[m + i][block] *
                                   w_scale[n + j][block];
            }
        }
    }
}

/* The same sum without matrix instructions. */
static float plain_sum(int m, int n)
{
    float sum = 0;

    for (int block = 0; block < BLOCKS; block++) {
        int dot = 0;

        for (int k = block * BLOCK; k < (block + 1) * BLOCK; k++) {
            dot +=
                x_tiles[tiled(m, k)] * (int)lrintf(w[n][k] / w_scale[n][block]);
        }
        sum += (float)dot * x_scale[m][block] * w_scale[n][block];
    }
    return sum;
}

int main(void)
{
    long vlenb;
    int wrong = 0;

    __asm__("csrr %0, vlenb" : "=r"(vlenb));
    side = vlenb == 32 ? 4 : 8;
    depth = (int)vlenb / side;

    for (int k = 0; k < K; k++) {
        for (int m = 0; m < M; m++) {
            x[m][k] = (float)drand48() - 0.5F;
        }
        for (int n = 0; n < N; n++) {
            w[n][k] = (float)drand48() - 0.5F;
        }
    }
    quantise();
    for (int m = 0; m < M; m += side) {
        for (int n = 0; n < N; n += side) {
            multiply_tile(m, n);
        }
    }

    for (int m = 0; m < M; m++) {
        for (int n = 0; n < N; n++) {
            wrong += y[m][n] != plain_sum(m, n);
        }
    }
    printf("%dx%dx%d on %dx%dx%d tiles: %d of %d results match plain C\n", M, K,
           N, side, depth, side, M * N - wrong, M * N);
    return wrong != 0;
}
