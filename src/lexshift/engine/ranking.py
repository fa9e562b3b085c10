"""A result under one threshold, as people read it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.explain.timeline import change_points
from lexshift.scoring.calibration import standardise
from lexshift.scoring.labels import Words, count_columns
from lexshift.scoring.run import Floats, Ids, dictionary
from lexshift.scoring.thresholds import Threshold

if TYPE_CHECKING:
    import pandas as pd

    from lexshift.engine.result import Result


@dataclass(frozen=True)
class Ranking:
    """The words in order of change, and what is shown beside them.

    Attributes
    ----------
    table : `Labels.table`. With more than two periods it also has `change_period` and `change_p`.
    appeared, vanished : words that only the last or only the first period really has, commonest first,
        as `word`, `count_1`, `count_2`... Empty when targets were given.
    cuts : thresholds' names and their cuts on the scale of the `score` column; the one applied comes first.
    background : the dictionary's scores, on the same scale; empty if the model scores only targets.
    in_between : `Search.in_between`, for a search over more than two periods; otherwise empty.
    notes : sentences that a reader should see, such as which words were filtered out, and credits.
    """

    table: "pd.DataFrame"
    appeared: "pd.DataFrame"
    vanished: "pd.DataFrame"
    cuts: dict[str, float]
    background: Floats
    in_between: Ids
    notes: list[str]


def rank(result: "Result", threshold: Threshold) -> Ranking:
    import pandas as pd

    corpus, search, nothing = result.corpus, result.search, np.empty(0, np.int64)
    labels = result.label(threshold)
    table = labels.table(corpus)
    if has_timelines := len(result.spaces) > 2:
        periods, p = change_points(corpus, result.spaces, Words.of_targets(corpus, table.word.tolist()).ids)
        names = [corpus.periods[period] if period >= 0 else None for period in periods]
        table = table.assign(change_period=pd.Series(names, dtype="str"), change_p=p)
    appeared, vanished = (nothing, nothing) if result.targets else search.appeared_and_vanished(corpus)
    others = {other.name: float(result.label(other).cuts.mean()) for other in threshold.shown_beside}
    return Ranking(
        table=table,
        appeared=_with_counts(corpus, appeared),
        vanished=_with_counts(corpus, vanished),
        cuts={threshold.name: float(labels.cuts.mean())} | others,
        background=_background(result, threshold) if result.scores_dictionary else np.empty(0),
        in_between=search.in_between(corpus) if has_timelines and not result.targets else nothing,
        notes=[*result.words.notes, *result.notes],
    )


def _background(result: "Result", threshold: Threshold) -> Floats:
    corpus, ids = result.corpus, dictionary(result.corpus, result.runs[0])
    by_run = [
        run.pick(standardise(corpus, run) if threshold.is_calibrated else run.scores, ids)
        for run in result.runs
    ]
    scores = np.mean(by_run, axis=0)
    return np.asarray(scores[np.isfinite(scores)])


def _with_counts(corpus: Corpus, ids: Ids) -> "pd.DataFrame":
    import pandas as pd

    words = pd.array([corpus.words[word] for word in ids], dtype="str")
    return pd.DataFrame({"word": words, **count_columns(corpus, ids)})
