# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's llama.cpp over ggml's SpacemiT back end, started as on a board."""

import functools
import json
import sys

import pytest
from support import BUILD, QEMU, ROOT, TCM_FOLDER, run

sys.path.insert(0, str(ROOT / "scripts/lib"))
from llama_cpp import llama_program, write_model  # noqa: E402


@pytest.fixture(scope="module")
def complete(tmp_path_factory):
    """Gives the text, the log and the number of matrix instructions."""
    folder = tmp_path_factory.mktemp("llama")
    write_model(folder / "model.gguf")

    @functools.cache
    def completion(core, *libraries):
        done = run("env", "-i", QEMU, "-cpu", f"spacemit-{core}", "-plugin",
                   f"{BUILD}/lib/qemu-ime/libprofile.so,json=profile",
                   *llama_program("llama-completion", "riscv64", "ime", *libraries),
                   "-m", "model.gguf", "-p", "Eight harts and one", "-n", 12, "-t", 2,
                   "--temp", 0, "--ignore-eos", "--no-display-prompt", "-v", cwd=folder)
        profile = json.loads((folder / "profile").read_text())
        return done.stdout.split(), done.stderr, profile["total"]["matrix"]
    return completion


@pytest.mark.parametrize("start, workers, libraries", [
    ("x100", "a100", []), ("x100", "a100", [TCM_FOLDER]), ("x60", "a60", [TCM_FOLDER])])
def test_says_what_it_says_on_the_matrix_harts(complete, start, workers, libraries):
    words, log, matrix = complete(start, *libraries)
    assert len(set(words)) > 3 and words == complete(workers)[0]
    assert f"use_ime{2 if workers == 'a100' else 1}: 1" in log
    assert ("tcm is available" in log) == bool(libraries)
    assert matrix > 100000
