"""Everything that one search for change found, and all that is needed to show why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from lexshift.change.calibration import standardise
from lexshift.change.discovery import Search
from lexshift.change.run import Floats, Ids, Run, dictionary
from lexshift.change.thresholds import Threshold
from lexshift.change.verdicts import Subjects, count_columns, judge
from lexshift.corpus.corpus import Corpus
from lexshift.models.space import Space

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Findings:
    """
    Attributes
    ----------
    title : what was compared, for people. For planted data it says so.
    spaces : the first run's aligned vectors, one `Space` a period; none for a baseline.
    table : `Verdicts.table`, most changed first. With more than two periods it also has `change_period`
        and `change_p`.
    appeared, vanished : words that only the last or only the first period really has, commonest first,
        as `word`, `count_1`, `count_2`... Empty when targets were given.
    cuts : thresholds' names and their cuts on the scale of the `score` column; the one applied comes first.
    settings : `model`, `threshold`, `runs`, `seed`, `measure`, the model's parameters, and `searched`,
        which is true if the table is the dictionary rather than a list of targets.
    background : the dictionary's scores, on the same scale; empty if the model scores only targets.
    notes : sentences that a reader should see, such as which words were filtered out, and credits.
    """

    title: str
    corpus: Corpus
    spaces: list[Space]
    table: "pd.DataFrame"
    appeared: "pd.DataFrame"
    vanished: "pd.DataFrame"
    cuts: dict[str, float]
    settings: dict[str, Any]
    background: Floats
    notes: list[str] = field(default_factory=list)


def gather(
    title: str,
    corpus: Corpus,
    runs: Sequence[Run],
    spaces: list[Space],
    *,
    targets: Sequence[str],
    threshold: Threshold,
    search: Search,
    settings: Mapping[str, Any],
) -> Findings:
    """Judge the targets, or without any the words that `search` admits."""
    subjects, notes = choose_subjects(corpus, runs, targets, search)
    verdicts = judge(corpus, runs, subjects, threshold)
    table = verdicts.table(corpus)
    nothing = np.empty(0, np.int64)
    appeared, vanished = (nothing, nothing) if targets else search.appeared_and_vanished(corpus)
    only_targets = len(runs[0].ids) <= len(targets)
    background = _background(corpus, runs, threshold) if not only_targets else np.empty(0)
    cuts = {threshold.name: float(verdicts.cuts.mean())}
    described = {**settings, "threshold": threshold.name, "searched": subjects.searched}
    return Findings(
        title,
        corpus,
        spaces,
        table,
        _counted(corpus, appeared),
        _counted(corpus, vanished),
        cuts,
        described,
        background,
        notes,
    )


def choose_subjects(
    corpus: Corpus, runs: Sequence[Run], targets: Sequence[str], search: Search
) -> tuple[Subjects, list[str]]:
    """The words to judge, and notes on those that were left out."""
    if targets:
        return Subjects.of_targets(corpus, targets), []
    candidates, notes = search.candidates(corpus)
    return Subjects.of_dictionary(corpus, np.intersect1d(candidates, runs[0].ids)), notes


def _background(corpus: Corpus, runs: Sequence[Run], threshold: Threshold) -> Floats:
    ids = dictionary(corpus, runs[0])
    calibrated = threshold.rule == "calibrated"
    scores = np.mean(
        [run.pick(standardise(corpus, run) if calibrated else run.scores, ids) for run in runs], axis=0
    )
    return np.asarray(scores[np.isfinite(scores)])


def _counted(corpus: Corpus, ids: Ids) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(
        {"word": pd.array([corpus.words[word] for word in ids], dtype="str"), **count_columns(corpus, ids)}
    )
