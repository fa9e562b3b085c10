"""The words that took over a sense that was lost, or gave up one that was gained."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.derived import Arrays
from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Vectors, unit
from lexshift.encoders.corpus import CorpusEncoder
from lexshift.progress import progress
from lexshift.senses.classifier import Floats
from lexshift.senses.sensed import Sensed
from lexshift.uses.grouping import group_distances
from lexshift.uses.lexicon import word_means
from lexshift.uses.naming import Lexicon
from lexshift.uses.table import UseTable

_REVISION = 3
_CANDIDATES, _USES, _OWN_USES = 8, 20, 200
_NEAR = 0.6  # of the cosine that the word's own uses of the sense have to their centre
_SAME = 0.2  # the distance between two words' contexts, as `group_distances` measures it
_LIKE_SIZE = 3  # how many times larger or smaller than the change in the sense that in such a word may be
_LEAST_MOVE = 0.1  # of the meaning's uses, and of the change in the word's own rate


class Rivalry(NamedTuple):
    """The words that have a meaning, this one first, and by period the `uses` with it and their `shares`.

    `rivals` are those whose share and rate moved against the word's, the furthest first.
    """

    words: list[str]
    uses: Floats
    shares: Floats
    rivals: list[str]


def rivalry(sensed: Sensed, sense: int) -> Rivalry:
    corpus = sensed.corpus
    found = sensed.cache.get("rivals", [_REVISION, sensed.recipe, sense], lambda: _other_words(sensed, sense))
    uses = np.vstack([_uses(sensed, sense), found["uses"]])
    with np.errstate(invalid="ignore"):  # a period in which no word has the meaning
        shares = uses / uses.sum(axis=0)
    is_used = uses.any(axis=0)
    moves, rises = _moves(shares[:, is_used]), _moves((uses / corpus.sizes)[:, is_used])
    # Any steady word loses share to one that spreads. A rival's own rate must have gone the other way too.
    against = np.where(-np.sign(rises[0]) * rises >= _LEAST_MOVE * abs(rises[0]), np.abs(moves), 0)
    against *= abs(moves[0]) >= _LEAST_MOVE  # or the others' shares moved for reasons of their own
    words = [sensed.word, *(corpus.words[word] for word in found["ids"])]
    return Rivalry(
        words, uses, shares, [words[at] for at in np.argsort(-against) if against[at] >= _LEAST_MOVE]
    )


def _uses(sensed: Sensed, sense: int) -> Ids:
    is_member = sensed.is_counted & (sensed.senses == sense)
    return np.bincount(sensed.uses.periods[is_member], minlength=len(sensed.corpus.periods))


def _moves(series: Floats) -> Floats:
    """For each row, the mean of its last third less that of its first."""
    third = max(1, series.shape[1] // 3)
    return np.asarray(series[:, -third:].mean(axis=1) - series[:, :third].mean(axis=1))


def _other_words(sensed: Sensed, sense: int) -> Arrays:
    """The words that have this meaning too, and an estimate of their uses with it in each period."""
    members = np.random.default_rng(0).permutation(np.flatnonzero(sensed.guesses.senses == sense))
    corpus, own = sensed.corpus, sensed.uses.select(members[:_OWN_USES])
    with progress("Looking for other words with the meaning", None):
        found = dict(_alike_in_meaning(sensed.table, own))
        for word in _in_the_same_contexts(corpus, own):
            ours, theirs = _moves(np.array([_uses(sensed, sense), corpus.counts[:, word]]) / corpus.sizes)
            if 1 / _LIKE_SIZE <= -theirs / (ours or np.inf) <= _LIKE_SIZE:  # or it is only a companion
                found[word] = corpus.counts[:, word].astype(float)
    uses = np.reshape(list(found.values()), (-1, len(corpus.periods)))
    return {"ids": np.fromiter(found, int)[uses.any(axis=1)], "uses": uses[uses.any(axis=1)]}


def _alike_in_meaning(table: UseTable, own: Uses) -> Iterator[tuple[int, Floats]]:
    """Of the nearest words, those uses count that lie near the sense's centre."""
    corpus, vectors = table.corpus, table.of(own)
    [centre] = unit(vectors.mean(axis=0, keepdims=True))
    for word in _nearest(table, own, centre):
        sample, periods = corpus.uses(word).sample(_USES), len(corpus.periods)
        has_it = table.of(sample) @ centre >= _NEAR * (vectors @ centre).mean()
        sampled = np.maximum(np.bincount(sample.periods, minlength=periods), 1)
        yield word, corpus.counts[:, word] * np.bincount(sample.periods, has_it, periods) / sampled


def _in_the_same_contexts(corpus: Corpus, own: Uses) -> Iterator[int]:
    """A network leans on the word itself, so it can miss one that was simply replaced. Its contexts tell."""
    table = UseTable(corpus, CorpusEncoder())
    vectors = table.of(own)
    for word in _nearest(table, own, vectors.mean(axis=0)):
        theirs = table.of(corpus.uses(word).sample(_OWN_USES))
        if (
            group_distances(np.vstack([vectors, theirs]), np.repeat([1, 2], [len(own), len(theirs)]))[0, 1]
            < _SAME
        ):
            yield word


def _nearest(table: UseTable, own: Uses, centre: Vectors) -> list[int]:
    return list(
        Lexicon(table.corpus, *word_means(table)[1:]).nearest(own.words[0], centre, _CANDIDATES).tolist()
    )
