"""The kernels compiled in other ways. numba reads its settings once, so each build needs its own process."""

import os
import subprocess
import sys

import pytest
from numba.core.codegen import get_host_cpu_features

# Trains every model at an odd dimension, on text with rare words, lone words and a missing period.
EVERY_MODEL = """

from pathlib import Path
from corpora import TARGETS, corpus_of, topical
from lexshift.models import MODELS

periods = topical(3, sentences=60)
periods[0] += ["lone", "early " * 30, "rare1 rare2 the"]
periods[2] += ["late the " * 9, "mouse"]
corpus = corpus_of(periods, Path("corpus"))
for model in MODELS.values():
    wanted = {"dim": 17, "epochs": 2, "negatives": 7, "encoder": "corpus"}
    model(**{key: wanted[key] for key in wanted if key in model().get_params()}).fit(corpus, TARGETS)
"""
BAD_ROWS = """
import pytest
from kernel.cases import random_batch
from lexshift.kernels.padding import padded_zeros
from lexshift.kernels.word2vec import train_batch

for cbow in (False, True):
    for inputs, outputs in ((11, 12), (12, 11)):  # the batch uses 12 rows of each
        matrices = padded_zeros(inputs, 17), padded_zeros(outputs, 17)
        with pytest.raises(IndexError):
            train_batch(*matrices, random_batch(2, 5), (0.1, 0.1), cbow=cbow, frozen=False)
"""
PLAIN_TWIN = """
from kernel.cases import check_all_shapes, check_product
check_all_shapes()
check_product()
"""
LANES = "from lexshift.kernels.simd import LANES; print(LANES)"


def run(folder, *scripts, **variables):
    """The scripts' output, from a new process."""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **variables}
    command = [sys.executable, "-c", "\n".join(scripts)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_with_bounds_checking_only_a_bad_row_is_out_of_bounds(tmp_path):
    scripts = PLAIN_TWIN, EVERY_MODEL, BAD_ROWS, "print('done')"
    assert run(tmp_path, *scripts, NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=str(tmp_path)) == "done\n"


@pytest.mark.skipif("+avx2" not in get_host_cpu_features(), reason="this processor has no AVX2")
def test_build_for_avx2(tmp_path):
    cpu = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma"}
    assert run(tmp_path, PLAIN_TWIN, LANES, NUMBA_CACHE_DIR=str(tmp_path), **cpu) == "8\n"


def test_build_without_avx_which_a_second_process_finds_compiled(tmp_path):
    variables = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_CACHE_DIR": str(tmp_path),
        "NUMBA_DEBUG_CACHE": "1",
    }
    first, second = (run(tmp_path, PLAIN_TWIN, LANES, **variables) for _ in range(2))
    assert first.endswith("\n4\n")
    assert second.count("data loaded") == first.count("data saved") > 0
    assert "data saved" not in second
