"""A planted benchmark on any corpus: which model finds what, at that corpus's size."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lexshift.corpus.corpus import Corpus
from lexshift.datasets.planting import Planted, Planting, plant
from lexshift.engine.cache import RunStore
from lexshift.engine.executor import train
from lexshift.engine.findings import choose_subjects
from lexshift.engine.jobs import plan
from lexshift.engine.settings import Settings
from lexshift.progress import note
from lexshift.scoring.labels import Subjects, judge
from lexshift.scoring.run import Run
from lexshift.scoring.search import Search
from lexshift.scoring.thresholds import Threshold

SEARCH = "search"
"""In a threshold's place: `calibrated` on the whole dictionary, as `detect` applies it without targets."""
STRENGTHS = {"stable": 0.0, "weak": 0.4, "medium": 0.7, "strong": 1.0}
"""Each band of strengths, and the strength at which it ends."""


def trial(
    corpus: Corpus, plantings: Sequence[Planting], settings: Settings, workers: int | None = None
) -> pd.DataFrame:
    """One row for each planting, model, threshold and target, and for each other word that a search calls.

    `called` is the share of runs that call the word changed; for a search it is 1 if most runs do.
    """
    if "tr" in settings.models:
        note("tr scores only targets, and the dictionary is needed here: using tr-all.")
        settings = settings.tagging_dictionary()
    tables = []
    for number, planting in enumerate(plantings, 1):
        note(f"Planted set {number} of {len(plantings)}")
        with tempfile.TemporaryDirectory(prefix="lexshift-") as folder:
            planted, store = plant(corpus, Path(folder, "corpus"), planting), RunStore(Path(folder, "runs"))
            grids = {name: plan(planted.corpus, planted.targets, settings, name) for name in settings.models}
            train([job for grid in grids.values() for jobs in grid for job in jobs], store, workers=workers)
            for name, grid in grids.items():
                for threshold, words, called in _calls(planted, store.runs(grid, name), settings.thresholds):
                    which = {
                        "share": planting.changed,
                        "seed": planting.seed,
                        "model": name,
                        "threshold": threshold,
                    }
                    strengths = [planted.graded.get(word, np.nan) for word in words]
                    tables.append(
                        pd.DataFrame({**which, "word": words, "strength": strengths, "called": called})
                    )
    return pd.concat(tables, ignore_index=True)


def with_correctness(calls: pd.DataFrame) -> pd.DataFrame:
    """The targets' rows under the thresholds, with the share of runs that got each right."""
    targets = calls[calls.threshold != SEARCH]
    return targets.assign(correct=np.where(targets.strength > 0, targets.called, 1 - targets.called))


def accuracy_table(calls: pd.DataFrame) -> pd.DataFrame:
    """Accuracy, with a row for each share of changed targets and model, and a column for each threshold."""
    return with_correctness(calls).pivot_table("correct", ["share", "model"], "threshold", sort=False)


def strength_table(calls: pd.DataFrame) -> pd.DataFrame:
    """The share of targets called changed in each band of strength, by `calibrated` and by a search."""
    rows = calls[calls.threshold.isin(["calibrated", SEARCH])].dropna()
    bands = pd.cut(rows.strength, [-1, *STRENGTHS.values()], labels=list(STRENGTHS))
    table = rows.assign(band=bands).pivot_table(
        "called", ["threshold", "model"], "band", observed=True, sort=False
    )
    return table[[band for band in STRENGTHS if band in table]].sort_index(level=0, sort_remaining=False)


def _calls(
    planted: Planted, runs: list[Run], thresholds: Sequence[str]
) -> Iterator[tuple[str, list[str], list[float]]]:
    corpus, targets = planted.corpus, Subjects.of_targets(planted.corpus, planted.targets)
    for threshold in map(Threshold.parse, thresholds):
        gold = planted.binary if threshold.is_oracle else None
        called = judge(corpus, runs, targets, threshold, oracle_gold=gold).changed.mean(axis=0)
        yield threshold.name, planted.targets, called.tolist()
    dictionary, _ = choose_subjects(corpus, runs, (), Search())
    table = judge(corpus, runs, dictionary, Threshold.parse("calibrated")).table(corpus)
    calls = dict.fromkeys(planted.targets, 0.0) | dict.fromkeys(table.word[table.changed == 1], 1.0)
    yield SEARCH, list(calls), list(calls.values())
