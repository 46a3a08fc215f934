# SPDX-License-Identifier: GPL-2.0-or-later
"""ggml's SpacemiT back end, unmodified and with no environment variable."""

import signal

import pytest
from support import BUILD, QEMU, run

PRODUCTS = BUILD / "ggml-ime/ggml-products"
A60_TYPES = ["q4_0", "q4_1", "q4_K", "q8_0"]
A100_TYPES = A60_TYPES + ["q2_K", "q3_K", "q5_0", "q5_1", "q5_K", "q6_K",
                          "mxfp4"]
CASES = ([("spacemit-a60", "xsmtvdot", kind) for kind in A60_TYPES]
         + [("spacemit-a100", "xsmtvdotii", kind) for kind in A100_TYPES])
# The back end requantises these.
LOSSY = {"q4_1", "q4_K", "q5_1", "q5_K"}
ROWS = [1, 4, 64]


def check_output(kind, output):
    errors = dict(line.split() for line in output.splitlines())
    assert list(errors) == [str(rows) for rows in ROWS]
    for error in errors.values():
        assert float(error) < (6e-3 if kind in LOSSY else 1e-4)


@pytest.mark.parametrize("cpu, extension, kind", CASES)
def test_agrees_with_the_plain_path(cpu, extension, kind):
    done = run("env", "-i", QEMU, "-cpu", cpu, PRODUCTS, "check", kind, 256, 512,
               *ROWS)
    check_output(kind, done.stdout)


@pytest.mark.parametrize("rows", ROWS)
@pytest.mark.parametrize("cpu, extension, kind", CASES)
def test_takes_the_matrix_path(cpu, extension, kind, rows, tmp_path):
    run(QEMU, "-cpu", f"{cpu},{extension}=off", PRODUCTS, "check", kind, 32, 256,
        rows, status=-signal.SIGILL, cwd=tmp_path)
