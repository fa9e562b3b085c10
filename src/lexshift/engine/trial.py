"""A benchmark on any corpus: plant changes of meaning in it, and measure how well each model finds them."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lexshift.change.threshold_names import parse_threshold
from lexshift.corpus.corpus import Corpus
from lexshift.datasets.planting import Planted, Planting, plant
from lexshift.engine.analysis import Analysis, analyse
from lexshift.engine.cache import RunCache
from lexshift.engine.settings import Settings
from lexshift.files import temporary_prefix
from lexshift.progress import note

SEARCH = "search"
"""In the column `threshold`, this marks the rows that come from searching the whole dictionary."""
STRENGTHS = {"stable": 0.0, "weak": 0.4, "medium": 0.7, "strong": 1.0}
"""Each band of strengths, and the strength at which it ends."""


def trial(
    corpus: Corpus,
    plantings: Sequence[Planting],
    settings: Settings,
    workers: int | None = None,
    *,
    search: str | None = "confirmed",
) -> pd.DataFrame:
    """One row for each planting, model, threshold and target, and for each other word that a search finds.

    `search` is the search's threshold; None for no search.
    `called` is the share of runs that call the word changed; for a search it is 1 if most runs do.
    """
    with_search = settings.updated({"thresholds": [*settings.thresholds, *filter(None, [search])]})
    tables = []
    for number, planting in enumerate(plantings, 1):
        note(f"Planted set {number} of {len(plantings)}")
        with tempfile.TemporaryDirectory(prefix=temporary_prefix()) as folder:
            planted, cache = plant(corpus, Path(folder, "corpus"), planting), RunCache(Path(folder, "runs"))
            results = analyse(
                planted.corpus, planted.targets, with_search, cache, strict=True, workers=workers
            )
            for result in (result for result in results if result.scores_dictionary):
                which = {"share": planting.changed, "seed": planting.seed, "model": result.settings["model"]}
                for threshold, called in _calls(planted, result, settings.thresholds, search):
                    strengths = [planted.graded.get(word, np.nan) for word in called]
                    columns = {"word": list(called), "strength": strengths, "called": list(called.values())}
                    tables.append(pd.DataFrame({**which, "threshold": threshold, **columns}))
    return pd.concat(tables, ignore_index=True)


def with_correctness(calls: pd.DataFrame) -> pd.DataFrame:
    """The targets' rows under the thresholds, with the share of runs that got each right."""
    targets = calls[calls.threshold != SEARCH]
    return targets.assign(correct=np.where(targets.strength > 0, targets.called, 1 - targets.called))


def accuracy_table(calls: pd.DataFrame) -> pd.DataFrame:
    """Accuracy, with a row for each share of changed targets and model, and a column for each threshold."""
    return with_correctness(calls).pivot_table("correct", ["share", "model"], "threshold", sort=False)


def strength_table(calls: pd.DataFrame) -> pd.DataFrame:
    """The share of targets called changed in each band of strength, in a list and in a search."""
    rows = calls[calls.threshold.isin(["calibrated", "confirmed", SEARCH])].dropna()
    bands = pd.cut(rows.strength, [-1, *STRENGTHS.values()], labels=list(STRENGTHS))
    table = rows.assign(band=bands).pivot_table(
        "called", ["threshold", "model"], "band", observed=True, sort=False
    )
    return table[[band for band in STRENGTHS if band in table]].sort_index(level=0, sort_remaining=False)


def _calls(
    planted: Planted, result: Analysis, thresholds: Sequence[str], search: str | None
) -> Iterator[tuple[str, dict[str, float]]]:
    for name in thresholds:
        called = result.verdicts(parse_threshold(name), gold=planted.binary).changed.mean(axis=0)
        yield name, dict(zip(planted.targets, called.tolist(), strict=True))
    if not search:
        return
    table = replace(result, targets=[]).verdicts(parse_threshold(search)).table(result.corpus)
    yield SEARCH, dict.fromkeys(planted.targets, 0.0) | dict.fromkeys(table.word[table.changed == 1], 1.0)
