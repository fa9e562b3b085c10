"""An analysis under one threshold, as people read it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lexshift.change.calibration import standardise
from lexshift.change.chance import block_notes, drift_notes
from lexshift.change.run import Floats, Ids, dictionary
from lexshift.change.search import SEARCH_MIN_COUNT, Search
from lexshift.change.threshold_names import shown_beside
from lexshift.change.thresholds import Threshold
from lexshift.change.verdicts import Verdicts, count_columns
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.imbalance import control_notes
from lexshift.corpus.splits import smaller_counts
from lexshift.engine.analysis import Analysis

if TYPE_CHECKING:
    import pandas as pd

_AMPLE_TOKENS = 100_000
_STILL_IN_USE = 0.1  # of the word's rate in its own period


@dataclass(frozen=True)
class Ranking:
    """The words in order of change, and what is shown beside them.

    Attributes
    ----------
    table : see `table_of`.
    appeared, vanished : words that only the last or only the first period really has, commonest first,
        as `word`, `count_1`, `count_2`... They are empty when targets were given. With more than two periods,
        `period` is the one in which a word appeared, or after which it vanished. With more than two groups,
        `appeared` has the words of each group alone, and `period` is that group.
    rule : what follows "A word is called changed if".
    is_calibrated : whether the scores are z-scores among comparable words.
    across_splits : whether the scores compare the sides of each word's split, and not just the end periods.
    cuts : thresholds' names and their cuts on the scale of the `score` column; the one applied comes first.
    background : the dictionary's scores, on the same scale; empty if the model scores only targets.
    notes : sentences that a reader should see, such as which words were filtered out.
    """

    table: "pd.DataFrame"
    appeared: "pd.DataFrame"
    vanished: "pd.DataFrame"
    rule: str
    is_calibrated: bool
    across_splits: bool
    cuts: dict[str, float]
    background: Floats
    notes: list[str]


def rank(analysis: Analysis, threshold: Threshold) -> Ranking:
    threshold = analysis.applied(threshold)
    corpus, verdicts = analysis.corpus, analysis.verdicts(threshold)
    notes = [*analysis.words.notes]
    across_splits = len(corpus.periods) == 2 or analysis.runs[0].counts is not None
    if not across_splits:
        noun, (first, *_, last) = corpus.period_noun, corpus.periods
        notes.append(f"These scores compare only the first {noun}, {first}, with the last, {last}.")
    if verdicts.chance:
        if verdicts.meanings:
            notes = [*verdicts.meanings.notes(verdicts.changed[0]), *notes]
        else:
            notes += drift_notes(corpus, verdicts.chance, searched=analysis.words.searched)
        notes += block_notes(corpus)
    elif (
        corpus.sizes.min() < _AMPLE_TOKENS
        or smaller_counts(corpus)[analysis.words.ids].min() < SEARCH_MIN_COUNT
    ):
        notes.append(
            f"The threshold {threshold.name} has no test against chance, and there is little text, or a word "
            "has few uses. So some calls may be noise; the threshold confirmed tells those from change."
        )
    appeared, vanished = _turnover(corpus, None if analysis.targets else analysis.search)
    others = {other.name: float(analysis.verdicts(other).cuts.mean()) for other in shown_beside(threshold)}
    return Ranking(
        table=table_of(analysis, verdicts),
        appeared=appeared,
        vanished=vanished,
        rule=verdicts.rule,
        is_calibrated=threshold.is_calibrated,
        across_splits=across_splits,
        cuts={} if threshold.judges_meaning else {threshold.name: float(verdicts.cuts.mean())} | others,
        background=_background(analysis, threshold) if analysis.scores_dictionary else np.empty(0),
        notes=[
            *notes,
            *corpus.notes,
            *control_notes(corpus, is_tested=bool(verdicts.chance)),
            *analysis.notes,
        ],
    )


def table_of(analysis: Analysis, verdicts: Verdicts) -> "pd.DataFrame":
    """The one table behind the terminal, the files, the page and MLflow."""
    return analysis.inventory.added_to(verdicts.table(analysis.corpus))


def _background(analysis: Analysis, threshold: Threshold) -> Floats:
    corpus, ids = analysis.corpus, dictionary(analysis.corpus, analysis.runs[0])
    by_run = [
        run.pick(standardise(corpus, run) if threshold.is_calibrated else run.scores, ids)
        for run in analysis.runs
    ]
    scores = np.mean(by_run, axis=0)
    return np.asarray(scores[np.isfinite(scores)])


def _turnover(corpus: Corpus, search: Search | None) -> tuple["pd.DataFrame", "pd.DataFrame"]:
    """The words that appeared, and those that vanished. Only a search looks for them."""
    last, of_groups = len(corpus.periods) - 1, corpus.group_by and len(corpus.periods) > 2
    own = search.turnover(corpus) if search else [np.empty(0, np.int64)] * 2
    if of_groups:
        ids, groups = np.concatenate(own), np.repeat(np.arange(len(own)), list(map(len, own)))
        return _with_counts(corpus, ids, groups), _with_counts(corpus, ids[:0], groups[:0])
    old, new = own
    first_in_use, last_in_use = (
        _in_use(corpus, new, last).argmax(axis=0),
        _in_use(corpus, old, 0)[::-1].argmax(axis=0),
    )
    return _with_counts(corpus, new, first_in_use), _with_counts(corpus, old, last - last_in_use)


def _in_use(corpus: Corpus, ids: Ids, home: int) -> Ids:
    """Whether each period uses each of these words, which are common in the period `home`."""
    counts = corpus.counts[:, ids]
    rates = counts / corpus.sizes[:, None]
    return np.asarray((rates >= _STILL_IN_USE * rates[home]) & (counts >= np.minimum(counts[home], 3)))


def _with_counts(corpus: Corpus, ids: Ids, periods: Ids) -> "pd.DataFrame":
    import pandas as pd

    words = pd.array([corpus.words[word] for word in ids], dtype="str")
    table = pd.DataFrame({"word": words, **count_columns(corpus, ids)})
    if len(corpus.periods) > 2:
        table["period"] = pd.array([corpus.periods[period] for period in periods], dtype="str")
    return table
