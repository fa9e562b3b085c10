"""The words that took over a sense that was lost, or gave up one that was gained."""

from typing import NamedTuple

import numpy as np

from lexshift.corpus.derived import Arrays
from lexshift.corpus.splits import NO_WORDS, Splits
from lexshift.encoders.base import unit
from lexshift.history.classifier import Floats
from lexshift.history.sensed import Sensed
from lexshift.progress import progress, unseen
from lexshift.uses.naming import Lexicon
from lexshift.uses.scan import Scan

_CANDIDATES, _USES, _OWN_USES = 8, 20, 200
_NEAR = 0.6  # of the cosine that the word's own uses of the sense have to their centre
_LEAST_MOVE = 0.1  # of the meaning's uses


class Rivalry(NamedTuple):
    """The words that have a meaning, this one first, and by period the `uses` with it and their `shares`.

    `rivals` are those whose share moved against the word's, the furthest first.
    """

    words: list[str]
    uses: Floats
    shares: Floats
    rivals: list[str]


def rivalry(sensed: Sensed, sense: int) -> Rivalry:
    corpus = sensed.corpus
    found = sensed.cache.get("rivals", [sensed.recipe, sense], lambda: _other_words(sensed, sense))
    is_member = sensed.is_counted & (sensed.senses == sense)
    uses = np.vstack(
        [np.bincount(sensed.uses.periods[is_member], minlength=len(corpus.periods)), found["uses"]]
    )
    with np.errstate(invalid="ignore"):  # a period in which no word has the meaning
        shares = uses / uses.sum(axis=0)
    known = shares[:, np.isfinite(shares[0])]
    third = max(1, known.shape[1] // 3)
    moves = known[:, -third:].mean(axis=1) - known[:, :third].mean(axis=1)
    against = -np.sign(moves[0]) * moves
    words = [sensed.word, *(corpus.words[word] for word in found["ids"])]
    return Rivalry(
        words, uses, shares, [words[at] for at in np.argsort(-against) if against[at] >= _LEAST_MOVE]
    )


def _other_words(sensed: Sensed, sense: int) -> Arrays:
    """The nearest words, and an estimate of their uses with this meaning, from a sample of each period."""
    table, corpus = sensed.table, sensed.corpus
    members = np.random.default_rng(0).permutation(np.flatnonzero(sensed.guesses.senses == sense))
    vectors = table.of(sensed.uses.select(members[:_OWN_USES]))
    [centre] = unit(vectors.mean(axis=0, keepdims=True))
    with progress("Looking for other words with the meaning", None):
        scan = Scan(table, NO_WORDS, Splits.evenest(corpus), 0, 0)
        scan.look(NO_WORDS, 0, unseen)
        lexicon = Lexicon(corpus, *scan.means()[1:])
        [ids] = lexicon.nearest(int(sensed.uses.words[0]), centre[None], _CANDIDATES)
        uses = np.zeros((len(ids := ids[ids >= 0]), len(corpus.periods)))
        for row, word in zip(uses, ids.tolist(), strict=True):
            sample = corpus.uses(word).sample(_USES)
            has_it = table.of(sample) @ centre >= _NEAR * (vectors @ centre).mean()
            sampled = np.bincount(sample.periods, minlength=len(row))
            row[:] = (
                corpus.counts[:, word]
                * np.bincount(sample.periods, has_it, len(row))
                / np.maximum(sampled, 1)
            )
    return {"ids": ids[uses.any(axis=1)], "uses": uses[uses.any(axis=1)]}
