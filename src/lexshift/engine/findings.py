"""Everything that one search for change found, and all that is needed to show why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.explain.timeline import change_points
from lexshift.models.space import Space
from lexshift.scoring.calibration import standardise
from lexshift.scoring.labels import Subjects, count_columns, judge
from lexshift.scoring.run import Floats, Ids, Run, dictionary
from lexshift.scoring.search import Search
from lexshift.scoring.thresholds import Threshold

if TYPE_CHECKING:
    import pandas as pd

_PAPER_THRESHOLDS = ("mu-sigma", "mu", "mu+sigma")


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
    in_between : `Search.in_between`, for a search over more than two periods; otherwise empty.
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
    in_between: Ids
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
    if len(spaces) > 2:
        table = _with_change_points(table, corpus, spaces)
    nothing = np.empty(0, np.int64)
    appeared, vanished = (nothing, nothing) if targets else search.appeared_and_vanished(corpus)
    only_targets = len(runs[0].ids) <= len(targets)
    background = _background(corpus, runs, threshold) if not only_targets else np.empty(0)
    cuts = {threshold.name: float(verdicts.cuts.mean())}
    if threshold.rule == "gaussian":  # the paper's three, for comparison
        for name in _PAPER_THRESHOLDS:
            other = replace(Threshold.parse(name), population=threshold.population)
            name += f":{other.population}" * (other.population != "targets")
            cuts.setdefault(name, float(judge(corpus, runs, subjects, other).cuts.mean()))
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
        nothing if targets or len(spaces) < 3 else search.in_between(corpus),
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


def _with_change_points(table: "pd.DataFrame", corpus: Corpus, spaces: Sequence[Space]) -> "pd.DataFrame":
    import pandas as pd

    periods, p = change_points(corpus, spaces, Subjects.of_targets(corpus, table.word.tolist()).ids)
    names = [corpus.periods[period] if period >= 0 else None for period in periods]
    return table.assign(change_period=pd.Series(names, dtype="str"), change_p=p)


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
