"""Every use of a word with its sense, which is the model's or was learnt from the user's labels."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.concordance import Concordance, in_time, years_of
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.derived import Arrays, Derived
from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses
from lexshift.corpus.where import value_key
from lexshift.errors import counted, unknown, warn
from lexshift.files import cache_folder
from lexshift.progress import foretelling, part_of, progress
from lexshift.senses.classifier import Classifier, Floats, Guesses, views_of
from lexshift.uses.table import UseTable

NONE = "none of these"

_REVISION = 2
_OTHER_USES, _MOST_TOGETHER = 600, 20_000
_TRUST = 5  # so many uses of each sense count as guessed rightly, or a few labels would correct too much


@dataclass(frozen=True, eq=False)
class Sensed:
    """A word's senses, as far as some of its uses show them.

    Attributes
    ----------
    names : each sense's name. The senses count from 1, and 0 is none of them.
    known, labels : the uses that show the senses, and the sense of each.
    is_learnt : whether those are the user's labels and examples, and not the model's sample.
    aliases : for each sense, the names and numbers by which a user may ask for it. The first is its number.
    given : the sense that a person gave to a use, by its period and position. It overrules any guess.
    """

    table: UseTable
    word: str
    names: Sequence[str]
    known: Uses
    labels: Ids
    is_learnt: bool
    given: Mapping[tuple[int, int], int]
    aliases: Sequence[Sequence[str]] = ()

    @property
    def corpus(self) -> Corpus:
        return self.table.corpus

    @cached_property
    def uses(self) -> Uses:
        """All of them in reading order, also those that are set aside."""
        return Concordance.of(self.corpus, self.word).uses

    @cached_property
    def is_counted(self) -> NDArray[np.bool_]:
        return np.asarray(self.uses.positions < self.corpus.sizes[self.uses.periods])

    @cached_property
    def years(self) -> Floats:
        """Each use's year, or NaN."""
        return years_of(self.uses)

    @cached_property
    def in_time(self) -> Ids:
        """The indices of the uses, earliest first. Of groups, only the dated uses have a place in time."""
        order = in_time(self.uses, self.years)
        return order[: np.isfinite(self.years).sum()] if self.corpus.group_by else order

    @cached_property
    def guesses(self) -> Guesses:
        """Those of all `uses`."""
        return Guesses(*(self._stored[name] for name in Guesses._fields))

    @cached_property
    def by_person(self) -> Ids:
        """For each of `uses`, the sense that a person gave it, or -1."""
        return _looked_up(self.uses, self.given)

    @cached_property
    def senses(self) -> Ids:
        return np.where(self.by_person < 0, self.guesses.senses, self.by_person)

    @cached_property
    def confusion(self) -> Floats:
        """For each true sense, a row with the shares of the guesses that its held-out labels got."""
        counts, held_out = _TRUST * np.eye(len(self.names) + 1), self._stored["held_out"]
        np.add.at(counts, (self.labels[held_out >= 0], held_out[held_out >= 0]), self.is_learnt)
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    @property
    def error_rate(self) -> float:
        """The share of held-out labels that were guessed wrongly, with each sense weighted by its uses."""
        held_out, uses = self._stored["held_out"], np.bincount(self.senses, minlength=len(self.names) + 1)
        labels = self.labels[held_out >= 0]
        weights = uses[labels] / np.bincount(labels)[labels] if len(labels) else np.empty(0)
        return (
            float(np.average(held_out[held_out >= 0] != labels, weights=weights)) if weights.any() else np.nan
        )

    def shown_number(self, sense: int) -> int:
        """A sense keeps the model's number, even if others before it were merged."""
        return int(self.aliases[sense - 1][0]) if self.aliases and sense else sense

    def number_of(self, typed: str) -> int:
        for sense, name in enumerate([NONE, *self.names]):
            aliases = self.aliases[sense - 1] if self.aliases and sense else [str(sense)]
            if value_key(typed) in map(value_key, (name, *aliases)):
                return sense
        raise unknown("sense", typed, [own[-1] for own in self.aliases] or self.names)

    def senses_of(self, uses: Uses) -> Ids:
        """`senses` for some of the uses."""
        given = _looked_up(uses, self.given)
        return np.where(given < 0, self.guess(uses).senses, given)

    def guess(self, uses: Uses) -> Guesses:
        """Those of some of the uses. Unless all are known already, only these are encoded."""
        if 2 * len(uses) < len(self.uses) and not self.cache.has("senses", self.recipe):
            return self._guessed(uses)
        rows = _looked_up(uses, {spot: row for row, spot in enumerate(self.uses.spots())})
        return Guesses._make(values[rows] for values in self.guesses)

    def _guessed(self, uses: Uses) -> Guesses:
        """A use of the model's sample keeps its sense."""
        parts = []
        with progress(work := f"Finding the sense of {counted(len(uses), 'use')}", 1) as advance:
            advance = part_of(foretelling(advance, work), 1 / max(1, len(uses)))
            for start in range(0, len(uses), _MOST_TOGETHER):
                views = views_of(self.table, uses.select(slice(start, start + _MOST_TOGETHER)), advance)
                parts.append(self._classifier.guess(views))
        senses, confidence, typicality = map(np.concatenate, zip(_NO_GUESSES, *parts, strict=True))
        if not self.is_learnt:
            sampled = _looked_up(uses, dict(zip(self.known.spots(), self.labels.tolist(), strict=True)))
            confidence = np.where((sampled < 0) | (sampled == senses), confidence, 1 - confidence)
            senses = np.where(sampled < 0, senses, sampled)
        return Guesses(senses, confidence, typicality)

    @cached_property
    def recipe(self) -> object:
        """All that decides the guesses besides the corpus."""
        known = self.known.spots(), self.labels.tolist(), self.is_learnt
        return _REVISION, self.word, self.table.encoder.identity, known

    @cached_property
    def cache(self) -> Derived:
        """It is the user's, like that of the vectors, and holds no text."""
        try:
            (folder := cache_folder() / "histories").mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            warn(
                f"The cache {cache_folder()} cannot be written to ({error.strerror}), so this work is not "
                "kept. Set LEXSHIFT_CACHE to a folder that you can write to."
            )
            return Derived(self.corpus.checksum, None)
        return Derived(self.corpus.checksum, folder)

    @cached_property
    def _stored(self) -> Arrays:
        def make() -> Arrays:
            return self._guessed(self.uses)._asdict() | {"held_out": self._classifier.held_out}

        return self.cache.get("senses", self.recipe, make)

    @cached_property
    def _classifier(self) -> Classifier:
        others = self.uses.select(np.random.default_rng(0).permutation(len(self.uses))[:_OTHER_USES])
        return Classifier(views_of(self.table, self.known), self.labels, views_of(self.table, others))


_NO_GUESSES = Guesses(np.empty(0, np.int64), np.empty(0), np.empty(0))


def _looked_up(uses: Uses, senses: Mapping[tuple[int, int], int]) -> Ids:
    return np.array([senses.get(key, -1) for key in uses.spots()], np.int64)
