"""Find the uses that stored labels, or the rows of a sheet, refer to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import groupby, product, starmap

import numpy as np

from lexshift.corpus.concordance import Concordance, Passage, in_document
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.identity import Anchor, use_key
from lexshift.corpus.uses import Uses
from lexshift.corpus.wording import Use
from lexshift.errors import InputError
from lexshift.migrations.use_ids import former_blind_id

_LEAST_LIKENESS = 2
_POSSIBLE_END = re.compile(r"[.!?…:;。\n]+")


def spelled(corpus: Corpus, typed: str) -> str:
    """A word or phrase as the corpus spells it; as typed if the corpus lacks it."""
    with suppress(InputError):
        return Concordance.spelling(corpus, typed)
    return typed


class Finder:
    """One word's uses. A use is named by its index in the word's `concordance`."""

    def __init__(self, corpus: Corpus, word: str) -> None:
        self._corpus, self.ids, self._keys = corpus, list[str](), list[str]()
        self._by_id: dict[str, int] = {}
        self._by_key: dict[str, list[int]] = defaultdict(list)
        self._other_keys: dict[str, dict[str, set[int]]] = {}
        try:
            self.concordance = Concordance.of(corpus, word)
        except InputError:  # the corpus lacks the word
            return
        for use, (key, former) in zip(
            self.concordance, starmap(corpus.keys_in, self.concordance.uses.places()), strict=True
        ):
            for name in (use.id, former_blind_id(use.id, use.sentence) if corpus.marks else use.id, former):
                self._by_id.setdefault(name, len(self.ids))
            self._by_key[key].append(len(self.ids))
            self.ids.append(use.id)
            self._keys.append(key)

    def use(self, index: int) -> Use:
        return next(iter(self.concordance.select(np.array([index]))))

    def passage(self, name: str) -> Passage:
        if name not in (found := self.find([name])):
            raise InputError(f"{name!r} is the id of no use of {self.concordance.word!r} in this corpus.")
        return in_document(self.concordance.uses.select(np.array([found[name]])))

    def anchor(self, index: int) -> Anchor:
        uses = self.concordance.uses
        return self._corpus.anchor(self._keys[index], uses.periods.item(index), uses.sentences.item(index))

    def with_key(self, key: str) -> list[int]:
        """The uses in all copies of one sentence."""
        return self._by_key.get(key, [])

    def find(self, names: Iterable[str]) -> dict[str, int]:
        """The use that each id or anchor refers to, as far as there is one. No two get the same use."""
        claims = [(*claim, name) for name in names if (claim := self._claim(name))]
        claims.sort(key=lambda claim: claim[0])  # so that the surest claim on a use is the last
        return {name: index for index, name in {index: name for _, index, name in claims}.items()}

    def _claim(self, name: str) -> tuple[int, int] | None:
        """How sure the match is, and the use."""
        if not (anchor := Anchor.parse(name)):
            return (0, self._by_id[name]) if name in self._by_id else None
        copies = self.with_key(anchor.key)
        if anchor.copy is None and len(copies) == 1:
            return _LEAST_LIKENESS, copies[0]
        if anchor.copy is None and not copies and self.ids:
            years = [anchor.surroundings.year] if anchor.surroundings else self._by_year
            found = [index for year in years for index in self._if_split_otherwise(year).get(anchor.key, ())]
            return (1, found[0]) if len(found) == 1 else None
        if not anchor.surroundings:
            return None
        alike = defaultdict(list)
        for index in copies:
            around = self.anchor(index).surroundings
            assert around is not None
            alike[anchor.surroundings.likeness(around)].append((around, index))
        likeness, number = max(alike, default=0), anchor.copy or 0
        best = alike[likeness]
        if likeness >= _LEAST_LIKENESS and len(dict(best)) == 1 and number < len(best):
            return likeness, best[number][1]
        return None

    def _if_split_otherwise(self, year: str) -> dict[str, set[int]]:
        """One year's uses by the keys that they would have, had their sentences been split or joined.

        That differs between formats: a stop that ends a paragraph in one is an abbreviation's in another.
        """
        if year not in self._other_keys:
            found = self._other_keys[year] = defaultdict(set)
            for index in self._by_year.get(year, ()):
                for key in _other_keys(self.concordance.uses, index):
                    found[key].add(index)
        return self._other_keys[year]

    @cached_property
    def _by_year(self) -> dict[str, list[int]]:
        """The uses by the `year` of their surroundings, which all uses of a document share."""
        found: dict[str, list[int]] = defaultdict(list)
        for _, places in groupby(enumerate(self.concordance.uses.places()), lambda place: place[1][:2]):
            indices = [index for index, _ in places]
            around = self.anchor(indices[0]).surroundings
            assert around is not None
            found[around.year] += indices
        return found


def _other_keys(uses: Uses, index: int) -> Iterator[str]:
    corpus, use = uses.corpus, uses[index]
    period, sentence = uses.periods.item(index), uses.sentences.item(index)
    before, after = (
        corpus.spans(period, other)[0] if 0 <= other < len(corpus.offsets(period)) - 1 else ""
        for other in (sentence - 1, sentence + 1)
    )
    lefts = [use.left[end.end() :] for end in _POSSIBLE_END.finditer(use.left)][-2:]
    rights = [use.right[: end.end()] for end in _POSSIBLE_END.finditer(use.right)][:2]
    for left, right in product(
        {*lefts, use.left, before + use.left}, {*rights, use.right, use.right + after}
    ):
        yield use_key(left + use.match + right, len(left), len(left + use.match))
