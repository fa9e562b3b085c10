"""Which words get their evidence in the report, which must stay small enough to send."""

import numpy as np

from lexshift.engine.result import Result
from lexshift.explain.neighbours import presentable
from lexshift.explain.timeline import shifts

_LEADING, _TARGETS, _OUTSIDE, _NEWCOMERS = 100, 300, 40, 12
_PERIODS_AT_FULL_SIZE = 20
_SOLID_USES = 50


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
    if not len(ids) or not result.drift:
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
    return min(words, max(words // 4, words * _PERIODS_AT_FULL_SIZE // len(result.corpus.periods)))
