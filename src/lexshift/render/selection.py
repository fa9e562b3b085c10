"""What the report shows: which columns, and which words in full, as it must stay small enough to send."""

from typing import TYPE_CHECKING

import numpy as np

from lexshift.engine.result import Result
from lexshift.explain.explanation import DATE_LEVEL
from lexshift.explain.neighbours import presentable
from lexshift.explain.timeline import shifts

if TYPE_CHECKING:
    import pandas as pd

_LEADING, _TARGETS, _OUTSIDE, _NEWCOMERS = 100, 300, 40, 12
_PERIODS_AT_FULL_SIZE = 8
_SOLID_USES = 50


def as_read(result: Result) -> "pd.DataFrame":
    """The columns of the table that people should read in another way, under the names that they then have.

    With many periods, `score` and `changed` are those of the change anywhere, and the figures that belong to
    the first period against the last are empty. `since` has a date only where the evidence supports one.
    """
    table, are_groups = result.table, bool(result.corpus.group_by)
    read = table[["score", "changed"]]
    if "anywhere_score" in table:
        read = read.assign(**{name: table[f"anywhere_{name}"] for name in ("score", "changed", "chance_q")})
        read = read.assign(
            **dict.fromkeys(("similarity", "p", "q", "chance_p", "score_std", "changed_share"), np.nan)
        )
        earliest, latest = table.anywhere_earliest, table.anywhere_latest
        interval = (earliest + " to " + latest).where(earliest != latest)
        read = read.assign(since=table.anywhere_period, interval=interval)
    elif "change_period" in table and not are_groups:
        read = read.assign(since=table.change_period.where(table.change_p <= DATE_LEVEL))
    if "kind" in table and are_groups:
        read = read.assign(kind=table["kind"].replace(["gained", "lost", "both"], "own sense"))
    return read


def leading_words(result: Result) -> list[str]:
    """The top of a search, or the targets, as far as the corpus has them."""
    words = [word for word in result.table.word if result.corpus.find(word) is not None]
    return words[: _room(result, _LEADING if result.settings["searched"] else _TARGETS)]


def newcomers(result: Result) -> list[str]:
    """The commonest of the words that appeared or vanished."""
    room = _room(result, _NEWCOMERS)
    return [*result.appeared.word[:room], *result.vanished.word[:room]]


def shifts_outside_ranking(result: Result) -> list[str]:
    """The sharpest change points among the words too rare in the first or the last period to be ranked.

    A ranking compares the two ends, and so misses a word that came into use, and then changed, in between.
    """
    corpus, counts, ids = result.corpus, result.corpus.counts, result.ranking.in_between
    if not len(ids) or not result.drift or corpus.group_by:
        return []
    ids = ids[((counts[:, ids] >= _SOLID_USES).sum(axis=0) >= 2) & presentable(corpus)[ids]]
    periods, _, sizes = shifts(result.drift, ids)
    # A shift away from a handful of uses is mostly noise, so each side needs a period with many.
    solid, before = counts[:, ids] >= _SOLID_USES, np.arange(len(counts))[:, None] < periods
    kept = np.flatnonzero((solid & before).any(axis=0) & (solid & ~before).any(axis=0))
    sharpest = kept[np.argsort(-sizes[kept], kind="stable")][: _room(result, _OUTSIDE)]
    return [corpus.words[word] for word in ids[sharpest]]


def _room(result: Result, words: int) -> int:
    """A word's evidence grows with the number of periods."""
    return min(words, max(words // 10, words * _PERIODS_AT_FULL_SIZE // len(result.corpus.periods)))
