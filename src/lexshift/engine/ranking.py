"""A result under one threshold, as people read it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lexshift.change.calibration import standardise
from lexshift.change.chance import Chance
from lexshift.change.confirmation import chance_notes
from lexshift.change.run import Floats, Ids, dictionary
from lexshift.change.thresholds import Threshold
from lexshift.change.verdicts import Words, count_columns
from lexshift.corpus.controls import imbalances
from lexshift.corpus.corpus import Corpus
from lexshift.engine.anywhere import changes_anywhere
from lexshift.explain.timeline import shifts

if TYPE_CHECKING:
    import pandas as pd

    from lexshift.engine.result import Result

_STILL_IN_USE = 0.1  # of the word's rate in its own period


@dataclass(frozen=True)
class Ranking:
    """The words in order of change, and what is shown beside them.

    Attributes
    ----------
    table : `Verdicts.table`. With more than two periods it also has `change_period` and `change_p`, and under
        `confirmed` the columns of `changes_anywhere`, which then order it.
    appeared, vanished : words that only the last or only the first period really has, commonest first,
        as `word`, `count_1`, `count_2`... Empty when targets were given. With more than two periods,
        `period` is the one in which a word appeared, or after which it vanished.
    cuts : thresholds' names and their cuts on the scale of the `score` column; the one applied comes first.
    background : the dictionary's scores, on the same scale; empty if the model scores only targets.
    in_between : `Search.in_between`, for a search over more than two periods that ranks only the ends.
    notes : sentences that a reader should see, such as which words were filtered out, and credits.
    """

    table: "pd.DataFrame"
    appeared: "pd.DataFrame"
    vanished: "pd.DataFrame"
    cuts: dict[str, float]
    background: Floats
    in_between: Ids
    notes: list[str]

    @property
    def changed(self) -> "pd.Series":
        """The labels that people are shown: of a change anywhere, if that was looked for."""
        return self.table.get("anywhere_changed", self.table.changed)


def rank(result: "Result", threshold: Threshold) -> Ranking:
    import pandas as pd

    corpus, search, nothing = result.corpus, result.search, np.empty(0, np.int64)
    labels = result.label(threshold)
    table, chance, notes = labels.table(corpus), labels.chance, list(result.words.notes)
    in_between = nothing
    if result.drift:
        if chance and not corpus.group_by:  # groups have no order in which to be split
            anywhere, chance, notes = changes_anywhere(result, threshold)
            table = _joined(table, anywhere, chance, corpus)
        elif not result.targets:
            in_between = search.in_between(corpus)
        periods, p, _ = shifts(result.drift, Words.of_targets(corpus, table.word.tolist()).ids)
        names = [corpus.periods[period] if period >= 0 else None for period in periods]
        place = list(table).index("chance_p") if chance else len(table.columns)  # new columns come last
        table.insert(place, "change_period", pd.Series(names, dtype="str"))
        table.insert(place + 1, "change_p", p)
    if chance:
        notes += chance_notes(corpus, chance, searched=not result.targets)
    appeared, vanished = (nothing, nothing) if result.targets else search.appeared_and_vanished(corpus)
    others = {other.name: float(result.label(other).cuts.mean()) for other in threshold.shown_beside}
    return Ranking(
        table=result.inventory.added_to(table),
        appeared=_with_counts(corpus, appeared, -1),
        vanished=_with_counts(corpus, vanished, 0),
        cuts={threshold.name: float(labels.cuts.mean())} | others,
        background=_background(result, threshold) if result.scores_dictionary else np.empty(0),
        in_between=in_between,
        notes=[*notes, *imbalances(corpus), *result.notes],
    )


def _joined(ends: "pd.DataFrame", anywhere: "pd.DataFrame", chance: Chance, corpus: Corpus) -> "pd.DataFrame":
    """A row for each word of `anywhere`, in its order of change. A word rare at an end has no `score`."""
    ids = Words.of_targets(corpus, anywhere.word.tolist()).ids
    table = anywhere[["word"]].merge(ends, how="left", on="word")
    table = table.assign(**count_columns(corpus, ids), changed=table.changed.fillna(0).astype(int))
    table["warning"] = np.array(chance.warnings, str)
    if "tag" in table:
        table["tag"] = [corpus.tag(word) if word >= 0 else "" for word in ids]
    order = np.argsort(-np.where(chance.rests_on_repeats, -np.inf, anywhere.anywhere_score), kind="stable")
    return table.join(anywhere.drop(columns="word")).iloc[order].reset_index(drop=True)


def _background(result: "Result", threshold: Threshold) -> Floats:
    corpus, ids = result.corpus, dictionary(result.corpus, result.runs[0])
    by_run = [
        run.pick(standardise(corpus, run) if threshold.is_calibrated else run.scores, ids)
        for run in result.runs
    ]
    scores = np.mean(by_run, axis=0)
    return np.asarray(scores[np.isfinite(scores)])


def _with_counts(corpus: Corpus, ids: Ids, home: int) -> "pd.DataFrame":
    """The words that only the first period (`home` 0) or only the last (-1) really has."""
    import pandas as pd

    words = pd.array([corpus.words[word] for word in ids], dtype="str")
    table = pd.DataFrame({"word": words, **count_columns(corpus, ids)})
    if len(corpus.periods) > 2:
        counts = corpus.counts[:, ids]
        rates = counts / corpus.counts.sum(axis=1, keepdims=True)
        in_use = (rates >= _STILL_IN_USE * rates[home]) & (counts >= np.minimum(counts[home], 3))
        edges = in_use.argmax(axis=0) if home else len(counts) - 1 - in_use[::-1].argmax(axis=0)
        table["period"] = pd.array([corpus.periods[period] for period in edges], dtype="str")
    return table
