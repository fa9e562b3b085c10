"""Every use of a word or phrase, to filter, sample and sort."""

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.suggestions import id_of
from lexshift.corpus.text import Text
from lexshift.corpus.uses import Uses
from lexshift.corpus.where import Condition, all_hold, value_key
from lexshift.corpus.wording import Use
from lexshift.errors import InputError, listed, unknown, warn
from lexshift.progress import note, progress
from lexshift.readers.dates import year_of
from lexshift.readers.document import column_key
from lexshift.readers.spelling import plain_form
from lexshift.readers.words import words_in

Order = Literal["left", "right", "date"]
_SORTED_WORDS, _SENTENCES_AROUND = 4, 8
_QUIET_USES = 30_000


@dataclass(frozen=True)
class Concordance:
    """The uses of `word`, which is `length` tokens long. A phrase's `uses` are its first token's."""

    word: str
    uses: Uses
    length: int = 1

    @classmethod
    def of(cls, corpus: Corpus, typed: str) -> Self:
        """Find a word, or words that follow each other in one sentence, as a user would type them.

        Every use is found, also those in sentences that are set aside.
        """
        ids = _ids_of(corpus, typed)
        rarest = int(corpus.counts[:, ids].sum(axis=0).argmin())
        uses = corpus.whole.uses(ids[rarest])
        if len(ids) > 1:
            around = uses.around(np.arange(len(ids)) - rarest)
            uses = uses.select((around == ids).all(axis=1))
            uses = replace(uses, positions=uses.positions - rarest)
        if corpus.whole is not corpus:
            places = uses.looked_up(uses.sentences, lambda period, at: corpus.reading_order(period)[at])
            uses = uses.select(np.lexsort((places, uses.periods)))
        return cls(" ".join(corpus.words[word] for word in ids), uses, len(ids))

    @staticmethod
    def spelling(corpus: Corpus, typed: str) -> str:
        """The `word` that `of` would give, without the search for its uses."""
        return " ".join(corpus.words[word] for word in _ids_of(corpus, typed))

    def __len__(self) -> int:
        return len(self.uses)

    def __iter__(self) -> Iterator[Use]:
        with (
            progress(f"Reading {len(self):,} uses", len(self))
            if len(self) > _QUIET_USES
            else nullcontext() as advance
        ):
            for index, use in enumerate(self.uses):
                if advance and index % 1000 == 999:
                    advance(1000)
                if self.length > 1:
                    period, first = self.uses.periods.item(index), self.uses.positions.item(index)
                    last = self.uses.corpus.use_at(period, first + self.length - 1)
                    use = use._replace(word=self.word, end=last.end)
                yield use

    def select(self, which: NDArray[Any]) -> Self:
        return replace(self, uses=self.uses.select(which))

    def in_periods(self, names: Sequence[str]) -> Self:
        periods = self.uses.corpus.periods
        known = {value_key(period): index for index, period in enumerate(periods)}
        for name in names:
            if value_key(name) not in known:
                raise unknown("period", name, periods)
        return self.select(np.isin(self.uses.periods, [known[value_key(name)] for name in names]))

    def where(self, texts: Sequence[str]) -> Self:
        """The uses whose documents meet conditions such as `country=FRA`."""
        corpus, conditions = self.uses.corpus, list(map(Condition, texts))
        keep = np.zeros(len(self), bool)
        for period in range(len(corpus.periods)):
            columns = {condition.key: corpus.metadata(period, condition.column) for condition in conditions}
            rows = zip(*columns.values(), strict=True)
            holds = np.array([all_hold(conditions, dict(zip(columns, row, strict=True))) for row in rows])
            here = self.uses.periods == period
            keep[here] = holds[self.uses.documents[here]]
        for condition in conditions:
            if complaint := condition.complaint():
                if condition.relation == "=":
                    raise InputError(complaint)
                warn(complaint)
        return self.select(keep)

    def sample(self, size: int, seed: int) -> Self:
        return replace(self, uses=self.uses.sample(size, seed))

    def sorted_by(self, side: Order) -> Self:
        """Earliest first, or in alphabetical order of the nearest word on one side, then of the next."""
        if side == "date":
            return self.select(in_time(self.uses, years_of(self.uses)))
        outward = np.arange(_SORTED_WORDS)
        around = self.uses.around(-1 - outward if side == "left" else self.length + outward)
        ids, places = np.unique(around, return_inverse=True)
        words = ["" if word < 0 else self.uses.corpus.words[word] for word in ids.tolist()]
        keys = [(column_key(word), word) for word in words]  # an accent or a capital keeps a word's place
        ranks = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
        return self.select(np.lexsort(ranks[places.reshape(around.shape)].T[::-1]))


class Passage(NamedTuple):
    """A sentence, with some of those before it and after it in its document."""

    before: str
    sentence: str
    after: str


def in_document(use: Uses) -> Passage:
    """The passage of one use. Sentences that were set aside are in their places again."""
    corpus, period, own = use.corpus, int(use.periods[0]), int(use.sentences[0])
    order = corpus.reading_order(period)
    near = np.flatnonzero(np.abs(order - order[own]) <= _SENTENCES_AROUND)
    sentences = {at: corpus.sentence(period, at) for at in near[np.argsort(order[near])].tolist()}
    texts = {
        order[at] - order[own]: text
        for at, (text, *source) in sentences.items()
        if source == [*sentences[own][1:]]
    }
    before, after = (" ".join(text for step, text in texts.items() if step * side > 0) for side in (-1, 1))
    return Passage(before, texts[0], after)


def years_of(uses: Uses) -> NDArray[np.float64]:
    """Each use's year, or NaN."""
    years = np.empty(len(uses))
    for period in np.unique(uses.periods).tolist():
        here = uses.periods == period
        years[here] = document_years(uses.corpus, period)[uses.documents[here]]
    return years


def document_years(corpus: Text, period: int) -> NDArray[np.float64]:
    return np.array([year_of(date) for date in corpus.document_dates(period)], float)


def in_time(uses: Uses, years: NDArray[np.float64]) -> NDArray[np.int64]:
    """The indices of the uses, earliest first. Those without a year end their period or, of groups, all."""
    return np.argsort(years, kind="stable") if uses.corpus.group_by else np.lexsort((years, uses.periods))


def expanded(corpus: Corpus, typed: str) -> list[str]:
    """The words or phrases of the text that match a pattern in which `*` stands for any letters.

    A phrase also matches the word that the text makes of it with underscores.
    """
    if not _has_wildcard(corpus, typed):
        return _with_underscores(corpus, typed)
    choices = []
    for part in typed.split():
        pattern = re.compile(".*".join(re.escape(corpus.speller.form(piece)) for piece in part.split("*")))
        matching = [word for word, form in enumerate(corpus.words) if pattern.fullmatch(plain_form(form))]
        choices += [matching] if "*" in part else [[word] for word in _ids_of(corpus, part)]
    rarest = int(np.argmin([corpus.counts[:, ids].sum() for ids in choices]))
    rows = corpus.whole.uses_of_any(np.array(choices[rarest], np.int64)).around(
        np.arange(len(choices)) - rarest
    )
    rows = rows[np.all([np.isin(column, ids) for column, ids in zip(rows.T, choices, strict=True)], axis=0)]
    if not len(rows):
        raise InputError(f"Nothing in the text matches {typed!r}, in which * stands for any letters.")
    return sorted(" ".join(corpus.words[word] for word in row) for row in np.unique(rows, axis=0))


def _with_underscores(corpus: Corpus, typed: str) -> list[str]:
    """What was typed, and its form as in `Sa_Majesté`. Longer words that hold it are only mentioned."""
    joined = "_".join(map(corpus.speller.form, typed.split()))
    holders = [word for word in corpus.words if "_" in word and f"_{joined}_" in f"_{plain_form(word)}_"]
    if longer := [word for word in holders if plain_form(word) != joined]:
        note(f"Underscores make {typed!r} part of other words, which are not listed: {listed(longer)}.")
    if not (same := [word for word in holders if word not in longer]):
        return [typed]
    try:
        spelling = Concordance.spelling(corpus, typed)
    except InputError:  # One of its words never stands alone.
        return same
    return [typed, *(word for word in same if word != spelling)]


def _has_wildcard(corpus: Corpus, typed: str) -> bool:
    return any("*" in part and corpus.find(part) is None for part in typed.split())


def _ids_of(corpus: Corpus, typed: str) -> list[int]:
    if _has_wildcard(corpus, typed):
        raise InputError(
            f"Only `lexshift uses` takes a pattern such as {typed!r}. Give the words themselves."
        )
    if corpus.find(typed.strip()) is not None or not typed.strip():
        return [id_of(corpus, typed)]
    # What the corpus lacks as it stands, such as `l'état`, is split as the text was.
    chunks = ((c,) if corpus.find(c) is not None else words_in(c) or (c,) for c in typed.split())
    return [id_of(corpus, token) for chunk in chunks for token in chunk]
