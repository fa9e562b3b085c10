"""The one account of a word's senses. Every name, count and verb that is shown of them comes from here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Ids, Split
from lexshift.corpus.uses import Uses
from lexshift.corpus.where import value_key
from lexshift.corpus.wording import Use
from lexshift.errors import unknown
from lexshift.labels.agreement import NONE
from lexshift.senses.accuracy import ErrorRate
from lexshift.senses.classifier import Guesses
from lexshift.uses.clustering import NO_SENSE, Clustered, Profiles
from lexshift.uses.contexts import Contexts
from lexshift.uses.examples import choose_examples
from lexshift.uses.fates import CHANGED_KINDS, Fate, Kind, fates, kind_of
from lexshift.uses.naming import fixed_phrases, typical_phrases
from lexshift.uses.shares import Shares, is_counted, shares_of

_CONTEXT_WORDS, _LABEL_WORDS = 4, 2
_COMMON_RATE, _COMMON_WEIGHT = 0.002, 0.15  # function words tell a reader little
_OTHER_CLASS = 0.3
_TYPICAL_USES, _TYPICALITY_WEIGHT = 4, 7.5


@dataclass(frozen=True)
class Name:
    """What a sense is called.

    Attributes
    ----------
    number : from 1; 0 stands for none of the senses. Merged senses have the lowest of their numbers.
    label : the user's name for it, or else the model's, as in `payment, owed: “bonds outstanding”`.
    key : what `--sense` takes and the concordance shows: the user's name, or else the number.
    nearest, phrase : the other words of the corpus that are used most like it, and a phrase that is typical.
    definition : the nearest of a dictionary's definitions, if one was given with `glosses`; or ''.
    """

    number: int
    label: str
    key: str
    nearest: list[str] = field(default_factory=list)
    phrase: str = ""
    definition: str = ""

    @property
    def caption(self) -> str:
        """As a legend has it."""
        return self.label if self.label == self.key else f"{self.key}: {self.label}"


@dataclass(frozen=True, kw_only=True)
class Sense(Name):
    """A sense with its figures.

    Attributes
    ----------
    contexts : the words that tell its uses from the others, the most distinctive first.
    phrases : its fixed phrases, apart from the one in its name.
    counts, shares : its uses among those read in each period, and their share; NaN for a period without any.
    low, high : the ends of each share's 95% interval.
    gained, lost : the first period that has it, and the first that no longer does; '' if it did not happen.
    typical : the uses nearest to its centre, from different documents where there are several.
    """

    contexts: list[str]
    phrases: list[str]
    counts: list[int]
    shares: list[float]
    low: list[float]
    high: list[float]
    fate: Fate
    gained: str
    lost: str
    typical: list[Use]


class Turn(NamedTuple):
    """A sense, the two shares that its `fate` compares, and a use from where it has more."""

    sense: Sense
    before: float
    after: float
    example: Use


@dataclass(frozen=True, eq=False, repr=False)
class Senses:
    """The uses of a word that have been read, and the sense of each.

    Attributes
    ----------
    source : whether the senses are the `model`'s, were `learnt` from the user, or are the `labels` alone.
    uses, numbers : the uses that were read, and the number of each one's sense; 0 for none.
    names : by number, those of the senses.
    guesses : what the model or the learning made of each use, whatever a person said of it.
    given : the sense that a person gave each use; 0 if they only denied it one, and -1 if they said nothing.
    verdict, split : what the judge found, or '', and the two sides that it compared.
    profiles, merged : those of the model's senses, and by number the sense that each is now part of.
    error : how often learnt senses are wrong, if enough random uses have labels to tell.
    """

    corpus: Corpus
    word: str
    source: Literal["model", "learnt", "labels"]
    uses: Uses
    numbers: Ids
    names: Mapping[int, Name]
    guesses: Guesses
    given: Ids
    verdict: Kind | Literal[""]
    split: Split
    profiles: Profiles | None = None
    error: ErrorRate | None = None
    merged: Sequence[int] = ()

    @classmethod
    def of_sample(
        cls, found: Clustered, split: Split, verdict: Kind, definitions: Sequence[str] = ()
    ) -> Self:
        """The model's senses. Their names follow from its sample, so no further reading alters them."""
        corpus, uses, numbers = found.corpus, found.uses, found.senses
        typicality, names = found.rows["typicality"].astype(float), {}
        for number, phrase in enumerate(typical_phrases(corpus, uses, numbers, typicality.tolist()), 1):
            ids = () if found.profiles is None else found.profiles["nearest"][number - 1]
            nearest = [corpus.words[word] for word in ids if word >= 0]
            label = ": ".join(filter(None, [", ".join(nearest[:_LABEL_WORDS]), phrase and f"“{phrase}”"]))
            if found.profiles is None or not label:  # lexshift 0.1 made no profiles
                label = ", ".join(_distinctive_contexts(uses, numbers == number))
            definition = definitions[number - 1] if definitions else ""
            names[number] = Name(number, label or f"sense {number}", str(number), nearest, phrase, definition)
        guesses, given = Guesses(numbers, np.full(len(uses), np.nan), typicality), np.full(len(uses), -1)
        word = corpus.words[uses.words[0]]
        return cls(
            corpus, word, "model", uses, numbers, names, guesses, given, verdict, split, found.profiles
        )

    def having_read(self, uses: Uses, guesses: Guesses) -> Self:
        return replace(self, uses=uses, numbers=guesses.senses, guesses=guesses, given=np.full(len(uses), -1))

    def named(self, own: Mapping[int, str]) -> Self:
        """With the user's names for some of the senses. Those with one name become one."""
        merged, names = np.arange(self.size), dict[str, Name]()
        for number, name in self.names.items():
            name = replace(name, label=own[number], key=own[number]) if own.get(number) else name
            merged[number] = names.setdefault(value_key(name.key), name).number
        return replace(
            self,
            numbers=merged[self.numbers],
            merged=merged.tolist(),
            names={name.number: name for name in names.values()},
            guesses=self.guesses._replace(senses=merged[self.guesses.senses]),
        )

    @property
    def periods(self) -> tuple[str, ...]:
        return self.corpus.periods

    @property
    def size(self) -> int:
        """The rows of a table by number, from 0."""
        return max(self.names, default=0) + 1

    @cached_property
    def is_counted(self) -> NDArray[np.bool_]:
        """Uses that are set aside have senses too, but count only if these are a person's labels."""
        return is_counted(self.uses) | (self.source == "labels")

    @cached_property
    def by_period(self) -> Shares:
        cells = np.where(self.is_counted, self.uses.periods, -1)
        return shares_of(self.uses, self.numbers, cells, (self.size, len(self.periods)))

    @property
    def sampled(self) -> list[int]:
        """The uses that were read in each period, without those that are set aside."""
        return list(self.by_period.totals.tolist())

    @property
    def total(self) -> int:
        """All the word's uses that could count, read or not."""
        return int(self.corpus.counts[:, self.uses.words[0]].sum())

    @cached_property
    def fates(self) -> list[Fate]:
        """By number."""
        is_called = self.verdict in CHANGED_KINDS and self.source == "model"
        uses, numbers = self.uses.select(self.is_counted), self.numbers[self.is_counted]
        return fates(self.corpus, uses, numbers, self.size, self.split, is_called)

    @property
    def kind(self) -> Kind:
        """The meaning changed if it `gained` or `lost` a sense, or `both`, or if its senses `shifted`.

        Otherwise it is the `same`, or the difference is one of `grammar` or is a `name`, or it is `unknown`.
        The judge decides whether it changed, and these senses only say how.
        """
        if self.verdict not in CHANGED_KINDS:
            return self.verdict or "unknown"
        return kind_of(self.corpus, self.split, [self.fates[number] for number in self.names])

    @cached_property
    def senses(self) -> list[Sense]:
        """Uses that fit none are in no sense, so their shares may add up to less than 1."""
        return list(map(self._described, self.names.values()))

    @cached_property
    def parts(self) -> list[Sense]:
        """The senses and, if there are any, the uses that have none of them."""
        has_rest = self.by_period.counts[NO_SENSE].any()
        return [*self.senses, *([self._described(self.name(NO_SENSE))] if has_rest else [])]

    @cached_property
    def turning(self) -> tuple[Name | None, Name | None]:
        """The sense that went or fell, and the one that came or rose; none if the word stayed the same.

        Of several, they are those between which most uses moved furthest, if possible in one class of words.
        """
        moves = np.array([own.after.share - own.before.share for own in self.fates])
        flows = np.outer(np.abs(moves), np.abs(moves)) + 1e-9 * np.add.outer(np.abs(moves), np.abs(moves))
        if self.profiles is not None:
            centres, classes = (
                self.profiles[own][: self.size - 1].astype(float) for own in ("centre", "classes")
            )
            flows[1:, 1:] *= (_OTHER_CLASS + classes @ classes.T) * (1 - centres @ centres.T)
        fell, rose = (
            self._with(gone) or self._with(less) for gone, less in (("went", "fell"), ("came", "rose"))
        )
        pairs = [(one, other) for one in fell or [NO_SENSE] for other in rose or [NO_SENSE]]
        earlier, later = max(pairs, key=lambda pair: flows[pair])
        is_told = self.verdict not in ("same", "unknown", "")
        return (self.names.get(earlier), self.names.get(later)) if is_told else (None, None)

    @cached_property
    def earlier(self) -> Turn | None:
        return self._turn(self.turning[0])

    @cached_property
    def later(self) -> Turn | None:
        return self._turn(self.turning[1])

    @cached_property
    def by_id(self) -> dict[str, int]:
        """The number of each read use's sense, by the use's id."""
        return {use.id: int(number) for use, number in zip(self.uses, self.numbers, strict=True)}

    def name(self, number: int) -> Name:
        return self.names[number] if number else Name(NO_SENSE, NONE, NONE)

    def number_of(self, typed: str) -> int:
        """Names outrank numbers, and where a user's name is itself a number, only names count."""
        names = [*self.names.values(), self.name(NO_SENSE)]
        known = {value_key(text): own.number for own in names for text in (own.label, own.key)}
        if not any(own.label.isdecimal() for own in names):
            known |= {str(number): now for number, now in enumerate(self.merged or range(self.size))}
        if value_key(typed) not in known:
            raise unknown("sense", typed, [own.key for own in names])
        return known[value_key(typed)]

    def rows_of(self, uses: Uses) -> Ids:
        """For each of these uses, its index among those that were read, or -1."""
        return np.array([self._rows.get(spot, -1) for spot in uses.spots()], np.int64)

    def examples(self, number: int, periods: Sequence[int], count: int = _TYPICAL_USES) -> list[Use]:
        """The most typical of a sense's uses that count in these periods."""
        which = (self.numbers == number) & np.isin(self.uses.periods, periods) & self.is_counted
        appeal = _TYPICALITY_WEIGHT * self.guesses.typicality[which]
        return choose_examples(self.uses.select(which), count, lambda chosen: appeal)

    def __repr__(self) -> str:
        shown = (f"{s.label} ({s.counts[0]} > {s.counts[-1]})" for s in self.senses)
        return f"<Senses of {self.word}, {self.kind}: {'; '.join(shown)}>"

    @cached_property
    def _rows(self) -> dict[tuple[int, int], int]:
        return {spot: row for row, spot in enumerate(self.uses.spots())}

    @cached_property
    def _phrases(self) -> dict[int, list[str]]:
        return defaultdict(list, enumerate(fixed_phrases(self.uses, self.numbers), 1))

    def _with(self, verb: str) -> list[int]:
        return [number for number in self.names if self.fates[number].verb == verb]

    def _described(self, name: Name) -> Sense:
        number, periods = name.number, self.periods
        counts, shares, low, high, _ = (rows[number].tolist() for rows in self.by_period)
        verb, before, after = fate = self.fates[number]
        dates = ["", ""]  # of its coming or going, and of the reverse after a stretch
        if number and verb in ("came", "went"):
            is_date = self.split.stop == len(periods) and not self.corpus.group_by
            used = np.flatnonzero(self.by_period.totals).tolist()
            start = used[len(before.periods)] if is_date and verb == "came" else after.periods[0]
            dates = [periods[start], "" if is_date or self.corpus.group_by else periods[self.split.stop]]
        gained, lost = dates if verb == "came" else dates[::-1]
        return Sense(
            **vars(name),
            contexts=_distinctive_contexts(self.uses, self.numbers == number),
            phrases=[own for own in self._phrases[number] if f"“{own}”" not in name.label],
            counts=counts,
            shares=shares,
            low=low,
            high=high,
            fate=fate if number else fate._replace(verb=""),
            gained=gained,
            lost=lost,
            typical=self.examples(number, range(len(periods))),
        )

    def _turn(self, name: Name | None) -> Turn | None:
        if name is None:
            return None
        [sense] = (own for own in self.senses if own.number == name.number)
        _, before, after = sense.fate
        [example] = self.examples(sense.number, max(before, after, key=lambda span: span.share).periods, 1)
        return Turn(sense, before.share, after.share, example)


def _distinctive_contexts(uses: Uses, is_member: NDArray[np.bool_]) -> list[str]:
    if not is_member.any():
        return []
    contexts = Contexts(uses.select(is_member))
    weights = np.where(contexts.rates > _COMMON_RATE, _COMMON_WEIGHT, 1)
    return contexts.leading(weights * contexts.distinctive(Contexts(uses.select(~is_member))), _CONTEXT_WORDS)
