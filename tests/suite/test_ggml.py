# SPDX-License-Identifier: GPL-2.0-or-later
"""ggml's SpacemiT back end, unmodified and with no environment variable."""

import functools
import signal

import pytest
from support import BUILD, QEMU, ROOT, TCM_FOLDER, run

PRODUCTS = BUILD / "ggml-ime/ggml-products"
A60_TYPES = ["q4_0", "q4_1", "q4_K", "q8_0"]
A100_TYPES = A60_TYPES + ["q2_K", "q3_K", "q5_0", "q5_1", "q5_K", "q6_K",
                          "mxfp4"]
CASES = [*(("a60", kind) for kind in A60_TYPES),
         *(("a100", kind) for kind in A100_TYPES)]
# The back end requantises these.
LOSSY = {"q4_1", "q4_K", "q5_1", "q5_K"}
ROWS = [1, 4, 64]


def check_output(kind, output):
    """Return the digests, and the bytes of TCM that each product changed."""
    rows, errors, digests, tcm = zip(*map(str.split, output.splitlines()))
    assert list(map(int, rows)) == ROWS
    assert max(map(float, errors)) < (6e-3 if kind in LOSSY else 1e-4)
    return digests, list(map(int, tcm))


@functools.cache
def products(cpu, kind, *variables):
    return check_output(kind, run(
        "env", "-i", *variables, QEMU, "-cpu", f"spacemit-{cpu}", PRODUCTS, "check",
        kind, 256, 512, *ROWS).stdout)


@pytest.mark.parametrize("cpu, kind", CASES)
def test_agrees_with_the_plain_path(cpu, kind):
    assert products(cpu, kind)[1] == [0] * len(ROWS)


@pytest.mark.parametrize("kind", A100_TYPES)
def test_workers_move_from_the_x100_to_the_a100(kind):
    assert products("x100", kind, "THREADS=2") == products("a100", kind)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("cpu, kind", [*(("x60", kind) for kind in A60_TYPES),
                                       *(("x100", kind) for kind in A100_TYPES)])
def test_through_tcm(cpu, kind, threads):
    """With TCM it pins its own threads, so it works on a K1 as that starts."""
    digests, tcm = products(cpu, kind, f"LD_LIBRARY_PATH={TCM_FOLDER}",
                            f"THREADS={threads}")
    assert digests == products(cpu.replace("x", "a"), kind)[0]
    assert min(tcm) > 256


def test_more_threads_than_matrix_harts_abort_as_on_a_board(tmp_path):
    assert "exceeds perfer_core_ids size 4" in run(
        ROOT / "scripts/run", "--tcm", "--cpu=spacemit-x60", PRODUCTS, "check", "q4_0",
        32, 256, 1, env={"THREADS": "5", "GGML_NO_BACKTRACE": "1"},
        status=-signal.SIGABRT, cwd=tmp_path).stderr


@pytest.mark.parametrize("rows", ROWS)
@pytest.mark.parametrize("cpu, kind", CASES)
def test_takes_the_matrix_path(cpu, kind, rows, tmp_path):
    run(QEMU, "-cpu", f"spacemit-{cpu}", "-plugin",
        f"{BUILD}/lib/qemu-ime/libprofile.so,json=profile", PRODUCTS, "check", kind,
        32, 256, rows, cwd=tmp_path)
    assert "smt.vmadot" in (tmp_path / "profile").read_text()
