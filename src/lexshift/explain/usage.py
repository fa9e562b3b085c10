"""How a period uses a word: the words around it, and real sentences that show the difference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.change.run import Floats, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.explain.quotation import Example, quote
from lexshift.models.space import Space

SAMPLED_USES = 1000
_STEPS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])
_NEARNESS = np.abs(_STEPS) ** -0.5
_CANDIDATE_USES = 150
_READABLE_TOKENS = 10, 32
_LEAST_ATTRACTION = 4  # times as common near the word as in the period at large
_LEAST_G2 = 3.84  # chi-squared at .05


@dataclass(frozen=True)
class Sample:
    """An even sample of a word's uses in one period. `windows` holds the words around each; -1 for none."""

    period: int
    places: Ids
    sentences: Ids
    lengths: Ids
    windows: Ids

    @cached_property
    def _tally(self) -> tuple[Ids, Ids]:
        # A sentence that repeats the word for effect counts once.
        rows = np.sort(self.windows[np.diff(self.sentences, prepend=-1) != 0], axis=1)
        return np.unique(rows[(rows >= 0) & (np.diff(rows, axis=1, prepend=-1) != 0)], return_counts=True)

    @cached_property
    def n_sentences(self) -> int:
        return len(np.unique(self.sentences))

    @property
    def companions(self) -> Ids:
        return self._tally[0]

    def near(self, ids: Ids) -> Ids:
        """How many of the sampled sentences have each of these words nearby."""
        words, counts = self._tally
        at = np.searchsorted(words, ids)
        return np.where(np.append(words, -2)[at] == ids, np.append(counts, 0)[at], 0)


class Contrast(NamedTuple):
    """What sets a word's uses in one period off from those in another.

    `marks` come from `distinctive`. Counts say little of a rare word, so `direction`, the difference between
    its two vectors, speaks for the nearby words that lie that way.
    """

    marks: Floats
    direction: NDArray[np.float32] | None


def samples(corpus: Corpus, period: int, ids: Ids) -> Iterator[Sample]:
    """The uses of each of these words, from one pass over the period."""
    tokens, offsets = corpus.tokens(period), corpus.offsets(period)
    positions = corpus.positions(period, ids)
    positions = positions[np.argsort(tokens[positions], kind="stable")]
    words = tokens[positions]
    for word, start, end in zip(ids, words.searchsorted(ids), words.searchsorted(ids, "right"), strict=True):
        at = positions[start:end][_evenly(end - start, SAMPLED_USES)]
        sentences = offsets.searchsorted(at, "right") - 1
        first, last = offsets[sentences], offsets[sentences + 1]
        around = at[:, None] + _STEPS
        windows = tokens.take(around, mode="clip").astype(np.int64)
        windows[(around < first[:, None]) | (around >= last[:, None]) | (windows == word)] = -1
        yield Sample(period, at - first, sentences, last - first, windows)


def distinctive(corpus: Corpus, here: Sample, there: Sample, allowed: NDArray[np.bool_], size: int) -> Floats:
    """For each of `here.companions`, how much it marks these uses off from those `there`; 0 if it does not.

    This is Dunning's log-likelihood ratio, for words that the word attracts: others, such as `the`, tell of
    the period's style rather than of the word. `size` is the number of tokens in the period.
    """
    ids = here.companions
    n, m, a, b = here.n_sentences, there.n_sentences, here.near(ids), there.near(ids)
    if not n:
        return np.empty(0)
    by_chance = corpus.counts[here.period, ids] * n * (here.windows >= 0).sum(axis=1).mean() / size
    if not m:  # nothing to contrast with but the period at large
        m, b = 100 * n, np.minimum(100 * by_chance, 100 * n)
    share = (a + b) / (n + m)
    cells = (a, n * share), (b, m * share), (n - a, n * (1 - share)), (m - b, m * (1 - share))
    g2 = 2 * sum(seen * np.log(np.maximum(seen, 1e-9) / np.maximum(due, 1e-9)) for seen, due in cells)
    marked = (a >= 2) & (a * m >= 2 * b * n) & (a >= _LEAST_ATTRACTION * by_chance) & (g2 >= _LEAST_G2)
    return np.where(marked & allowed[ids], g2, 0)


def choose_examples(
    corpus: Corpus, uses: Sample, contrasts: Sequence[Contrast], space: Space | None, n: int
) -> list[Example]:
    """Up to `n` sentences of readable length, from different documents, that show each contrast in turn."""
    if not len(uses.places):
        return []
    picked = _evenly(len(uses.places), _CANDIDATE_USES)
    sentences, lengths = uses.sentences[picked], uses.lengths[picked]
    documents = corpus.document_of(uses.period, sentences)
    words, slots = np.unique(uses.windows[picked], return_inverse=True)
    slots = slots.reshape(len(picked), -1)
    merit = -1.5 * np.abs(np.log(lengths / np.clip(lengths, *_READABLE_TOKENS)))
    cues, leanings = np.zeros((len(contrasts), len(words))), np.zeros((len(contrasts), len(picked)))
    for index, (marks, direction) in enumerate(contrasts):
        cue = np.sqrt(np.append(marks, 0)[np.where(words >= 0, uses.companions.searchsorted(words), -1)])
        cues[index] = cue / (cue.max() or 1)
        if space and direction is not None:
            leaning = (space.unit(words) @ direction)[slots] @ _NEARNESS
            leanings[index] = 0.3 * np.clip((leaning - leaning.mean()) / (leaning.std() or 1), -2, 1.5)

    examples: dict[str, Example] = {}
    for _ in range(4 * n):  # spare turns, for sentences that repeat an earlier one
        turn = len(examples) % len(contrasts)
        best = int(np.argmax(merit + leanings[turn] + np.minimum(cues[turn][slots] @ _NEARNESS, 1.2)))
        if len(examples) == n or merit[best] == -np.inf:
            break
        example = quote(corpus, uses.period, int(sentences[best]), int(uses.places[picked[best]]))
        examples.setdefault(example.text.casefold(), example)
        cues[:, slots[best]] *= 0.5  # the next example should show something else
        merit[np.abs(picked - picked[best]) < len(uses.places) / 10] -= 0.2  # spread them over the period
        merit[documents == documents[best]] -= 10
        merit[sentences == sentences[best]] = -np.inf
    return list(examples.values())


def _evenly(size: int, most: int) -> Ids:
    return np.linspace(0, size - 1, min(size, most)).astype(np.int64)
