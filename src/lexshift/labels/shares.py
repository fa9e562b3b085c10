"""How some of a word's uses divide among senses in each period, by the model or by the user's labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lexshift.corpus.wording import Use
from lexshift.labels.store import Annotations
from lexshift.uses.senses import Senses, shares_with_intervals


@dataclass(frozen=True)
class Part:
    """One sense. `counts`, `shares` and the ends of their 95% intervals are by period; NaN for no uses.

    `name` is the user's label or name, or else the model's `numbers`. `uses` has the typical ones first.
    `label` is the model's name for a sense that the user has not named.
    """

    name: str
    uses: list[Use]
    counts: list[int]
    shares: list[float]
    low: list[float]
    high: list[float]
    numbers: tuple[int, ...] = ()
    label: str = ""

    @property
    def caption(self) -> str:
        return f"{self.name}: {self.label}" if self.label else self.name


@dataclass(frozen=True)
class Shares:
    """`totals` counts the uses that were looked at in each period, of which some may be in no part."""

    periods: tuple[str, ...]
    totals: list[int]
    parts: list[Part]

    @classmethod
    def of_labels(cls, periods: tuple[str, ...], labelled: Sequence[tuple[Use, str]]) -> Self:
        """The commonest label comes first."""
        totals = _by_period(periods, [use for use, _ in labelled])
        counts = Counter(label for _, label in labelled)
        parts = [
            _part(name, [use for use, label in labelled if label == name], periods, totals)
            for name in sorted(counts, key=lambda name: (-counts[name], name))
        ]
        return cls(periods, totals, parts)

    @classmethod
    def of_senses(cls, senses: Senses, annotations: Annotations) -> Self:
        """The model's senses under the user's names. Those with one name are merged."""
        uses = list(senses.uses)
        members: dict[str, dict[str, Use]] = {}
        merged: dict[str, list[int]] = {}
        for sense in senses.senses:
            own = [use for use, number in zip(uses, senses.numbers, strict=True) if number == sense.number]
            name = annotations.name_of(senses.word, (use.id for use in own)) or str(sense.number)
            # The sample is in reading order. Ids are hashes, so their order spreads it over the documents.
            ordered = *sense.typical, *sorted(own, key=lambda use: use.id)
            members.setdefault(name, {}).update({use.id: use for use in ordered})
            merged.setdefault(name, []).append(sense.number)
        labels = {
            str(sense.number): sense.label for sense in senses.senses if sense.nearest or sense.contexts
        }
        parts = [
            _part(
                name,
                list(members[name].values()),
                senses.periods,
                senses.sampled,
                numbers,
                labels.get(name, ""),
            )
            for name, numbers in merged.items()
        ]
        return cls(senses.periods, senses.sampled, parts)


def _part(
    name: str,
    uses: list[Use],
    periods: Sequence[str],
    totals: Sequence[int],
    numbers: Sequence[int] = (),
    label: str = "",
) -> Part:
    counts = _by_period(periods, uses)
    shares, low, high = shares_with_intervals(np.array(counts), np.array(totals)).tolist()
    return Part(name, uses, counts, shares, low, high, tuple(numbers), label)


def _by_period(periods: Sequence[str], uses: Sequence[Use]) -> list[int]:
    counts = Counter(use.period for use in uses)
    return [counts[period] for period in periods]
