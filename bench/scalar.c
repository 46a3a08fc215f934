/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scalar work with many calls and branches. With an argument, it only exits. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 200000 };

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;

    return (a > b) - (a < b);
}

int main(int argc, char **argv)
{
    static double values[COUNT];
    char text[32];
    double sum = 0;

    if (argc > 1) {
        return !argv[1];
    }
    for (int i = 0; i < COUNT; i++) {
        values[i] = sin(drand48());
    }
    qsort(values, COUNT, sizeof(*values), ascending);
    for (int i = 0; i < COUNT; i += 4) {
        snprintf(text, sizeof(text), "%g", values[i]);
        sum += strtod(text, NULL);
    }
    return sum < 0;
}
