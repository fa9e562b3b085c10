"""Why a word is said to have changed: gather its neighbours, contexts, examples and timeline."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lexshift.change.verdicts import count_unjudged, stated_split
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Ids, Split
from lexshift.explain.explanation import Analogy, Explanation, Neighbour, Usage
from lexshift.explain.neighbours import candidates, nearest, presentable
from lexshift.explain.timeline import FEW_USES, similarity, timelines
from lexshift.explain.usage import Difference, contrasting_examples
from lexshift.models.space import Space
from lexshift.uses.contexts import Contexts

if TYPE_CHECKING:
    import pandas as pd

_SAMPLED_USES = 1000
_NEIGHBOURS = 10
_STILL_NEAR = 50  # a neighbour that only slips a few places is not lost
_CONTEXTS = 8
_ANALOGUES = 4


def explain_all(
    corpus: Corpus, spaces: Sequence[Space], table: "pd.DataFrame", ids: Ids
) -> list[Explanation]:
    """The evidence for any words of the corpus, whether or not they are in the ranking `table`."""
    ranks, rows, splits = rows_of(corpus, table, ids)
    evidence, ranked = _Evidence(corpus, spaces, ids, splits), len(table) - count_unjudged(table)
    has_many = len(corpus.periods) > 2
    leans = list(timelines(corpus, ids, splits)) if has_many else [None] * len(ids)
    explanations = []
    for index, (word, row) in enumerate(zip(ids.tolist(), rows, strict=True)):
        lost, gained = evidence.lost_and_gained(index)
        explanations.append(
            Explanation(
                word=row.get("word", corpus.words[word]),
                row=row,
                rank=ranks[index] + 1 if 0 <= ranks[index] < ranked else None,
                ranked=ranked,
                periods=evidence.usages(index),
                compared=(corpus.periods[evidence.first[index]], corpus.periods[evidence.last[index]]),
                gained=gained,
                lost=lost,
                analogies=evidence.analogies(index),
                split=splits[index],
                timeline=leans[index],
                similarity=similarity(corpus, spaces, word) if has_many and not corpus.group_by else None,
                notes=evidence.notes(index),
                in_groups=bool(corpus.group_by),
            )
        )
    return explanations


def rows_of(
    corpus: Corpus, table: "pd.DataFrame", ids: Ids
) -> tuple[list[int], list[dict[str, Any]], list[Split | None]]:
    """Each word's place in the ranking or -1, its row or an empty one, and its split if it changed."""
    places = {corpus.find(word): place for place, word in reversed(list(enumerate(table.word)))}
    ranks = [places.get(word, -1) for word in ids.tolist()]
    found = iter(table.iloc[[rank for rank in ranks if rank >= 0]].to_dict("records"))
    rows: list[dict[str, Any]] = [next(found) if rank >= 0 else {} for rank in ranks]
    return ranks, rows, [stated_split(corpus, row) if row.get("changed") else None for row in rows]


def compared_periods(corpus: Corpus, ids: Ids, splits: Sequence[Split | None]) -> tuple[Ids, Ids]:
    """For each word, the two periods whose evidence is set side by side.

    They are the outermost that have enough uses of it and, if it has a split, lie on the two sides of that.
    """
    counts, periods = corpus.counts[:, ids], np.arange(len(corpus.periods))
    used = np.ones(counts.shape, bool)
    for fewest in (1, DICTIONARY_MIN_COUNT, FEW_USES):
        used = np.where((counts >= fewest).sum(axis=0) >= 2, counts >= fewest, used)
    first, last = used.argmax(axis=0), periods[-1] - used[::-1].argmax(axis=0)
    is_missed = ~counts[[first, last], np.arange(len(ids))].any(axis=0)  # used in one inner period alone
    first = np.where(is_missed, counts.argmax(axis=0), first)
    for index, split in enumerate(splits):
        if split:
            enough, sides = np.minimum(counts[:, index], FEW_USES), split.sides(periods)
            first[index] = np.where(sides, -1, enough).argmax()
            last[index] = periods[-1] - np.where(sides, enough, -1)[::-1].argmax()
    return first, last


class _Evidence:
    """What is worked out for all the words together. Methods take a word's index in `ids`."""

    def __init__(
        self, corpus: Corpus, spaces: Sequence[Space], ids: Ids, splits: Sequence[Split | None]
    ) -> None:
        self.corpus, self.spaces, self.ids = corpus, spaces, ids
        allowed = presentable(corpus)
        self.units = [space.unit(ids) for space in spaces]
        self.pools = [candidates(corpus, space, period, allowed) for period, space in enumerate(spaces)]
        self.near = [
            nearest(units, space, pool, _STILL_NEAR + 1)
            for units, space, pool in zip(self.units, spaces, self.pools, strict=True)
        ]
        self.first, self.last = compared_periods(corpus, ids, splits)
        self.analogues = self._analogues(self.first, self.last), self._analogues(self.last, self.first)

    def usages(self, index: int) -> list[Usage]:
        uses, periods = (
            self.corpus.uses(self.ids[index]).sample(_SAMPLED_USES),
            range(len(self.corpus.periods)),
        )
        contexts = [Contexts(uses.select(uses.periods == period)) for period in periods]
        return [self._usage(period, index, contexts) for period in periods]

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

    def notes(self, index: int) -> list[str]:
        notes = []
        if not self.spaces:
            notes.append("This model has no vectors, so there are no neighbours or analogies.")
        elif not any(units[index].any() for units in self.units):
            notes.append("The model gave this word no vector, so it has no neighbours.")
        elif self._shares_vector(index):
            notes.append(
                "The model gave this word one vector for all periods, so its neighbours differ only as the "
                "vocabulary does. Make it a target to measure its change."
            )
        for period in (self.first[index], self.last[index]):
            name, count = self.corpus.periods[period], self.corpus.counts[period, self.ids[index]]
            if not count:
                notes.append(f"It is not used in {name}.")
            elif count < FEW_USES:
                notes.append(
                    f"It has only {count} use{'s' * int(count > 1)} in {name}, which is little to go on."
                )
        return notes

    def _usage(self, period: int, index: int, contexts: Sequence[Contexts]) -> Usage:
        corpus, word, own = self.corpus, self.ids[index], contexts[period]
        ends = int(self.last[index]), int(self.first[index])
        differences = [
            Difference(
                own.distinctive(contexts[other]),
                self.units[period][index] - self.units[other][index] if self.spaces else None,
            )
            for other in ends
            if other != period
        ]
        n_periods = len(corpus.periods)
        n_examples = 4 if n_periods == 2 else 3 if period in ends else 2 if n_periods <= 20 else 1
        space = self.spaces[period] if self.spaces else None
        return Usage(
            period=corpus.periods[period],
            count=int(corpus.counts[period, word]),
            per_million=float(1e6 * corpus.counts[period, word] / max(1, corpus.sizes[period])),
            documents=int(corpus.document_counts[period, word]),
            neighbours=self._named(self._neighbours(period, index))[:_NEIGHBOURS],
            contexts=own.leading(np.max([difference.marks for difference in differences], axis=0), _CONTEXTS),
            examples=contrasting_examples(own, differences, space, n_examples),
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
