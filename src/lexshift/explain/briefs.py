"""Evidence that is cheap enough for every word: neighbours, and sentences drawn at random."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexshift.change.run import DICTIONARY_MIN_COUNT, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.uses import Use
from lexshift.explain.evidence import ends
from lexshift.explain.neighbours import candidates, nearest, presentable
from lexshift.models.space import Space

_NEIGHBOURS, _SENTENCES, _DRAWN = 8, 2, 12
_READABLE_TOKENS = 8, 32


class End(NamedTuple):
    """A word in one of the two periods between which it is compared."""

    period: int
    n_uses: int
    neighbours: list[str]
    uses: list[Use]


def briefs(corpus: Corpus, spaces: Sequence[Space], ids: Ids) -> Iterator[list[End]]:
    """Each word's two ends; only one where the other has no use of it."""
    periods, allowed = np.array(ends(corpus, ids)), presentable(corpus)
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
    """Of a few random uses, those in sentences of a readable length, from different documents if possible."""
    positions, offsets = corpus.uses(word, period).positions, corpus.offsets(period)
    drawn = np.random.default_rng(word).choice(positions, min(_DRAWN, len(positions)), replace=False)
    sentences = offsets.searchsorted(drawn, "right") - 1
    lengths, documents = offsets[sentences + 1] - offsets[sentences], corpus.document_of(period, sentences)
    merit = -np.abs(lengths - lengths.clip(*_READABLE_TOKENS)).astype(float)
    uses: list[Use] = []
    while len(uses) < _SENTENCES and merit[best := merit.argmax()] > -np.inf:
        uses.append(corpus.use_at(period, int(drawn[best])))
        merit[documents == documents[best]] -= 1e4
        merit[sentences == sentences[best]] = -np.inf
    return uses
