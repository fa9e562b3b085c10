"""The benchmarks' official answer archives, from tracked runs."""

import csv
import io
import statistics
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lexshift.compare.comparison import Comparison
from lexshift.compare.filters import select
from lexshift.datasets.answers import write_answers
from lexshift.datasets.benchmarks import SEMEVAL
from lexshift.errors import InputError, listed, warn
from lexshift.project.folders import Project
from lexshift.project.tracking.query import TrackedRun, finished_runs
from lexshift.views.sheets import sheet


def export_answers(
    project: Project,
    out: Path,
    model: str,
    threshold: str,
    *,
    datasets: Sequence[str] = (),
    params: Sequence[str] = (),
    overwrite: bool = False,
) -> list[Path]:
    """Write the archives and return their paths. A label is the majority of the runs, a score their mean."""
    runs = Comparison(select(finished_runs(project), datasets, [model], [threshold], params)).threshold_runs
    if runs.is_oracle.any():
        raise InputError(
            f"{threshold} is an oracle: it chooses its cut by the gold labels, so it gives no answers "
            "to submit. Use mu-sigma, mu or calibrated."
        )
    labels, scores = {}, {}
    for row in _one_run_a_benchmark(runs).itertuples():
        labels[row.benchmark], scores[row.benchmark] = _read_answers(row.run)
    if missing := [name for name in SEMEVAL if name not in labels and labels.keys() & set(SEMEVAL)]:
        warn(f"semeval.zip lacks {listed(missing)}, for which there is no such run.")
    return write_answers(labels, scores, out, overwrite)


def _one_run_a_benchmark(runs: pd.DataFrame) -> pd.DataFrame:
    runs = runs[(runs.benchmark != "") & (runs.targets > 0)]
    if runs.empty:
        raise InputError(
            "None of these runs is on the targets of a SemEval or DIACR-Ita benchmark. "
            "Make one, as with `lexshift run semeval-latin`."
        )
    if not runs.benchmark.is_unique or runs.model.nunique() > 1:
        matches = sorted(runs.dataset + " / " + runs.model + " / " + runs.threshold)
        raise InputError(
            f"Answers need one configuration and one run a benchmark, but these match: {listed(matches)}. "
            "Choose with --dataset or --param KEY=VALUE; data_hash=HASH chooses a version of the data."
        )
    for row in runs[runs.is_stand_in].itertuples():
        warn(f"{row.benchmark} is answered from a stand-in, {row.dataset_name}.")
    return runs


def _read_answers(run: TrackedRun) -> tuple[dict[str, int], dict[str, float]]:
    """A word without a score is stable, and gets the median."""
    table = csv.DictReader(io.StringIO(run.artifact_text("scores.tsv"), newline=""), delimiter="\t")
    rows = {_unguarded(row["word"]): row for row in table}
    scores = {word: float(row["score"]) for word, row in rows.items() if row["score"]}
    median = statistics.median(scores.values())
    return {word: int(row["changed"]) for word, row in rows.items()}, dict.fromkeys(rows, median) | scores


def _unguarded(text: str) -> str:
    """Remove the apostrophe that `sheet` puts before a formula. A word such as 'tis keeps its own."""
    as_written = sheet(pd.DataFrame(columns=[text]), for_spreadsheets=False)
    return text[1:] if sheet(pd.DataFrame(columns=[text[1:]])) == as_written else text
