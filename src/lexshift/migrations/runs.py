"""Runs that lexshift 0.1 trained, so that none of them needs training again.

The first release keyed a run by a hash of its source code and by all its parameters. So revision 1 of its
models is spelled as that hash, and the parameters that they had then always count in a key.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from lexshift.files import Manifest

FIRST_REVISIONS = {
    "tri": "a726ac3bc594c70f8a75",
    "dwe": "0c9b9bff3792ef95bdca",
    "twec": "b2f663e69a3bd007d693",
    "op": "f46b27e78cdb7a0106ad",
    "tr": "f22c12fa5e55ec982f5e",
    "tr-all": "f22c12fa5e55ec982f5e",
    "frequency": "70014cce99ab06338915",
    "count": "38543d15bf2856b0387b",
    "collocation": "df4eb57657c17a615314",
    "majority": "ad43e165e03ebd705f4c",
}
FIRST_PARAMETERS = {
    *("min_count", "max_words", "random_state", "dim", "window", "epochs", "negatives", "sampling", "rate"),
    *("architecture", "threads", "seeds", "lambda_", "gamma", "tau", "compass_share", "base", "alignment"),
    *("backend", "collocates"),
}


def with_first_revisions(plan: Sequence[Sequence[Any]]) -> list[list[Any]]:
    """The planned jobs, with the keys that the first release gave them. A later model raises KeyError."""
    return [[replace(job, revision=FIRST_REVISIONS[job.name]) for job in members] for members in plan]


def never_had_vectors(run: Manifest) -> bool:
    """In version 1, a run that found senses kept no vectors. It is whole without them."""
    return run.version == 1 and "clusters.npy" in run.files


def comparing_all_periods(
    runs: Sequence[Any], measure_again: Callable[[Any], Any]
) -> tuple[list[Any], list[str]]:
    """The runs of a vector model that compare all of many periods, and a note if some do not.

    In version 1, a run compared only the first period with the last. The first run kept its vectors, and can
    be measured again. The others are of no use for a verdict on all the periods.
    """
    usable = [measure_again(runs[0]) if runs[0].counts is None else runs[0]]
    usable += [run for run in runs[1:] if run.counts is not None]
    note = (
        f"Only {len(usable)} of the {len(runs)} runs can be used: lexshift 0.1 trained the others, and kept "
        "just their scores for the first period against the last. Train with a new seed to have them all."
    )
    return usable, [note] * (len(usable) < len(runs))
