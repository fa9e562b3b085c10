"""Why a word is said to have changed: gather its neighbours, contexts, examples and timeline."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lexshift.change.run import DICTIONARY_MIN_COUNT, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.suggestions import nearest_spellings
from lexshift.errors import InputError
from lexshift.explain.drift import Drift
from lexshift.explain.explanation import FEW_USES, Analogy, Explanation, Neighbour, Usage
from lexshift.explain.neighbours import candidates, nearest, presentable
from lexshift.explain.timeline import Timeline, timelines
from lexshift.explain.usage import Contrast, choose_examples, distinctive, samples
from lexshift.models.space import Space

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Explanation", "ends", "explain_all", "id_of"]

_NEIGHBOURS = 10
_STILL_NEAR = 50  # a neighbour that only slips a few places is not lost
_CONTEXTS = 8
_ANALOGUES = 4


def explain_all(
    corpus: Corpus,
    spaces: Sequence[Space],
    table: "pd.DataFrame",
    words: Sequence[str],
    drift: Drift | None = None,
) -> list[Explanation]:
    """The evidence for any words of the corpus, whether or not they are in the ranking `table`."""
    ids = np.array([id_of(corpus, word) for word in words], np.int64)
    evidence = _Evidence(corpus, spaces, ids, drift)
    ranks = {corpus.find(word): rank for rank, word in reversed(list(enumerate(table.word)))}
    ranked = int(table.get("anywhere_score", table.score).notna().sum())
    explanations = []
    for index in range(len(ids)):
        rank = ranks.get(int(ids[index]))
        row: dict[str, Any] = {} if rank is None else table.iloc[[rank]].to_dict("records")[0]
        lost, gained = evidence.lost_and_gained(index)
        explanations.append(
            Explanation(
                word=row.get("word", corpus.words[ids[index]]),
                row=row,
                rank=rank + 1 if rank is not None and rank < ranked else None,
                ranked=ranked,
                periods=evidence.usages(index),
                compared=(corpus.periods[evidence.first[index]], corpus.periods[evidence.last[index]]),
                gained=gained,
                lost=lost,
                analogies=evidence.analogies(index),
                timeline=evidence.timelines[index],
                notes=evidence.notes(index, anywhere="anywhere_score" in table),
                in_groups=bool(corpus.group_by),
            )
        )
    return explanations


def id_of(corpus: Corpus, word: str) -> int:
    """The id of a word that the user asked for, or else an error with the nearest spellings."""
    if (found := corpus.find(word.strip())) is not None:
        return found
    spellings = " or ".join(map(repr, nearest_spellings(word, corpus)))
    hint = f"Did you mean {spellings}?" if spellings else "Give one word, spelled as in the text."
    raise InputError(f"The corpus has no word {word!r}. {hint}")


def ends(corpus: Corpus, ids: Ids) -> tuple[Ids, Ids]:
    """For each word, the two periods to compare it between: the outermost that have enough uses of it."""
    counts = corpus.counts[:, ids]
    used = np.ones(counts.shape, bool)
    for fewest in (1, DICTIONARY_MIN_COUNT, FEW_USES):
        used = np.where((counts >= fewest).sum(axis=0) >= 2, counts >= fewest, used)
    first, last, busiest = (
        used.argmax(axis=0),
        len(used) - 1 - used[::-1].argmax(axis=0),
        counts.argmax(axis=0),
    )
    is_missed = ~counts[[first, last], np.arange(len(ids))].any(axis=0)  # used in one inner period alone
    return np.where(is_missed, busiest, first), last


class _Evidence:
    """What is worked out for all the words together. Methods take a word's index in `ids`."""

    def __init__(self, corpus: Corpus, spaces: Sequence[Space], ids: Ids, drift: Drift | None) -> None:
        self.corpus, self.spaces, self.ids = corpus, spaces, ids
        self.sizes = corpus.counts.sum(axis=1)
        self.allowed = presentable(corpus)
        self.uses = [list(samples(corpus, period, ids)) for period in range(len(corpus.periods))]
        self.units = [space.unit(ids) for space in spaces]
        self.pools = [candidates(corpus, space, period, self.allowed) for period, space in enumerate(spaces)]
        self.near = [
            nearest(units, space, pool, _STILL_NEAR + 1)
            for units, space, pool in zip(self.units, spaces, self.pools, strict=True)
        ]
        self.first, self.last = ends(corpus, ids)
        self.analogues = self._analogues(self.first, self.last), self._analogues(self.last, self.first)
        self.timelines: list[Timeline | None] = [None] * len(ids)
        if drift:
            for index, timeline in enumerate(timelines(drift, ids)):
                is_drawn = np.isfinite(timeline.from_start).any() and not self._shares_vector(index)
                self.timelines[index] = timeline if is_drawn else None

    def usages(self, index: int) -> list[Usage]:
        return [self._usage(period, index) for period in range(len(self.corpus.periods))]

    def lost_and_gained(self, index: int) -> tuple[list[str], list[str]]:
        first, last = self.first[index], self.last[index]
        return self._only_near_in(first, last, index), self._only_near_in(last, first, index)

    def analogies(self, index: int) -> list[Analogy]:
        periods, first, last = self.corpus.periods, self.first[index], self.last[index]
        return [
            Analogy(periods[source], periods[target], self._named(found[index]))
            for found, source, target in zip(self.analogues, (first, last), (last, first), strict=True)
            if self._neighbours(source, index) and found[index] and not self._shares_vector(index)
        ]

    def notes(self, index: int, *, anywhere: bool) -> list[str]:
        """A change `anywhere` does not rest on the first and the last period, so they may be thin."""
        notes = []
        if not self.spaces:
            notes.append("This model has no vectors, so there are no neighbours, analogies or timeline.")
        elif not any(units[index].any() for units in self.units):
            notes.append("The word is too rare to have been given a vector, so it has no neighbours.")
        elif self._shares_vector(index):
            notes.append(
                "The model gave this word one vector for all periods, so its neighbours differ only as the "
                "vocabulary does. Make it a target to measure its change."
            )
        for period in (self.first[index], self.last[index]) if anywhere else (0, -1):
            name, count = self.corpus.periods[period], self.corpus.counts[period, self.ids[index]]
            if not count:
                notes.append(f"It is not used in {name}.")
            elif count < FEW_USES:
                notes.append(
                    f"It has only {count} use{'s' * int(count > 1)} in {name}, which is little to go on."
                )
        return notes

    def _usage(self, period: int, index: int) -> Usage:
        corpus, word, uses = self.corpus, self.ids[index], self.uses[period][index]
        ends = int(self.last[index]), int(self.first[index])
        contrasts = [self._contrast(period, other, index) for other in ends if other != period]
        marks = np.max([contrast.marks for contrast in contrasts], axis=0)
        leading = np.argsort(-marks, kind="stable")[: min(_CONTEXTS, np.count_nonzero(marks))]
        n_periods = len(corpus.periods)
        n_examples = 4 if n_periods == 2 else 3 if period in ends else 2 if n_periods <= 20 else 1
        space = self.spaces[period] if self.spaces else None
        return Usage(
            period=corpus.periods[period],
            count=int(corpus.counts[period, word]),
            per_million=float(1e6 * corpus.counts[period, word] / max(1, self.sizes[period])),
            documents=int(corpus.document_counts[period, word]),
            neighbours=self._named(self._neighbours(period, index))[:_NEIGHBOURS],
            contexts=[corpus.words[context] for context in uses.companions[leading]],
            examples=choose_examples(corpus, uses, contrasts, space, n_examples),
        )

    def _contrast(self, period: int, other: int, index: int) -> Contrast:
        here, there = self.uses[period][index], self.uses[other][index]
        return Contrast(
            distinctive(self.corpus, here, there, self.allowed, self.sizes[period]),
            self.units[period][index] - self.units[other][index] if self.spaces else None,
        )

    def _analogues(self, sources: Ids, targets: Ids) -> dict[int, dict[int, float]]:
        """For each word, the words of its target period nearest to its vector in its source period."""
        found: dict[int, dict[int, float]] = {}
        for target in np.unique(targets).tolist() if self.spaces else ():
            indices = np.flatnonzero(targets == target).tolist()
            queries = np.array([self.units[sources[index]][index] for index in indices])
            found.update(
                zip(
                    indices,
                    nearest(queries, self.spaces[target], self.pools[target], _ANALOGUES),
                    strict=True,
                )
            )
        return found

    def _only_near_in(self, period: int, other: int, index: int) -> list[str]:
        if not (there := list(self._neighbours(other, index))):
            return []
        # In a small vocabulary, fifty words are no longer a neighbourhood.
        still_near = there[: max(_NEIGHBOURS, len(self.pools[other]) // 10)]
        here = list(self._neighbours(period, index))[:_NEIGHBOURS]
        return [self.corpus.words[word] for word in here if word not in still_near]

    def _neighbours(self, period: int, index: int) -> dict[int, float]:
        word = self.ids[index]
        if not self.spaces or self.corpus.counts[period, word] < DICTIONARY_MIN_COUNT:
            return {}
        return {other: cosine for other, cosine in self.near[period][index].items() if other != word}

    def _shares_vector(self, index: int) -> bool:
        vectors = [units[index] for units in self.units if units[index].any()]
        return len(vectors) > 1 and all(np.array_equal(vector, vectors[0]) for vector in vectors)

    def _named(self, cosines: dict[int, float]) -> list[Neighbour]:
        return [Neighbour(self.corpus.words[word], cosine) for word, cosine in cosines.items()]
