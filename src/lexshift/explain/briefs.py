"""Evidence that is cheap enough for every word: neighbours, and sentences drawn at random."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Ids, Split
from lexshift.corpus.wording import Use
from lexshift.explain.evidence import compared_periods
from lexshift.explain.neighbours import candidates, nearest, presentable
from lexshift.models.space import Space
from lexshift.uses.examples import choose_examples

_NEIGHBOURS, _SENTENCES, _DRAWN = 8, 2, 12


class End(NamedTuple):
    """A word in one of the two periods between which it is compared."""

    period: int
    n_uses: int
    neighbours: list[str]
    uses: list[Use]


def briefs(
    corpus: Corpus, spaces: Sequence[Space], ids: Ids, splits: Sequence[Split | None]
) -> Iterator[list[End]]:
    """Each word's two ends; only one where the other has no use of it."""
    periods, allowed = np.array(compared_periods(corpus, ids, splits)), presentable(corpus)
    near: dict[tuple[int, int], list[str]] = {}
    for period in np.unique(periods).tolist() if spaces else ():
        space = spaces[period]
        own = ids[(periods == period).any(axis=0) & (corpus.counts[period, ids] >= DICTIONARY_MIN_COUNT)]
        found = nearest(space.unit(own), space, candidates(corpus, space, period, allowed), _NEIGHBOURS + 1)
        for word, others in zip(own.tolist(), found, strict=True):
            near[word, period] = [corpus.words[other] for other in others if other != word][:_NEIGHBOURS]
    for word, pair in zip(ids.tolist(), periods.T.tolist(), strict=True):
        yield [
            End(period, count, near.get((word, period), []), _readable_uses(corpus, word, period))
            for period in pair
            if (count := int(corpus.counts[period, word]))
        ]


def _readable_uses(corpus: Corpus, word: int, period: int) -> list[Use]:
    # Each word has its own seed, or all would quote the same stretch of the period.
    return choose_examples(corpus.uses(word, period).sample(_DRAWN, word), _SENTENCES)
