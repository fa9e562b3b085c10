"""The spellings met while encoding, and the words that they turn out to be."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress, count, islice
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from lexshift.errors import InputError
from lexshift.progress import note
from lexshift.readers import limits
from lexshift.readers.letters import EXPLANATIONS, HAS_SECOND_CODE, letter_codes
from lexshift.readers.spelling import Speller, cased, folded
from lexshift.readers.words import token_too_long

_DOTLESS_SHARE = 0.15  # of `i` and `ı` together; in Turkish it is over a third
_BEYOND_LATIN_1 = re.compile(r"[^\0-\xff]").findall
_HARMLESS_FOLDS = {"cantillation": "cantillation marks", "superscript-e": "a small e for an umlaut"}

Spelling = str | tuple[str, str]
"""A token as written, paired with its tag if it has one."""


class SettledWords(NamedTuple):
    words: list[str]
    word_of: NDArray[np.int32]  # for each spelling
    has_capital: NDArray[np.bool_]  # for each spelling
    tag_counts: list[tuple[int, str, int]]


class Spellings:
    """Numbers spellings as they come. Case and accents are settled at the end, once for each spelling."""

    def __init__(self) -> None:
        self._ids: defaultdict[Spelling, int] = defaultdict(count().__next__)
        self._n_checked = self._n_chars = 0
        self.id_of = self._ids.__getitem__

    def __len__(self) -> int:
        return len(self._ids)

    def encode(self, spellings: Iterable[Spelling]) -> NDArray[np.int32]:
        return np.fromiter(map(self.id_of, spellings), "<i4")

    def check_limits(self, place: str) -> None:
        latest = islice(reversed(self._ids), len(self._ids) - self._n_checked)
        new = [spelling if isinstance(spelling, str) else "".join(spelling) for spelling in latest]
        if len(longest := max(new, key=len, default="")) > limits.MAX_TOKEN_CHARS:
            raise token_too_long(place, longest)
        self._n_checked, self._n_chars = len(self._ids), self._n_chars + sum(map(len, new))
        if len(self._ids) > limits.MAX_VOCABULARY or self._n_chars > limits.MAX_VOCABULARY_CHARS:
            raise InputError(
                f"{place}: the vocabulary passes {limits.MAX_VOCABULARY:,} spellings or "
                f"{limits.MAX_VOCABULARY_CHARS:,} characters. Remove identifiers and data from the text."
            )

    def counted(self, uses: NDArray[np.int64]) -> Counter[str]:
        """The uses of each spelling, whatever its tags."""
        counts = Counter[str]()
        for spelling, times in zip(self._ids, uses.tolist(), strict=True):
            counts[spelling if isinstance(spelling, str) else spelling[0]] += times
        return counts

    def with_casing(self, speller: Speller, uses: NDArray[np.int64]) -> Speller:
        """The speller, with the Turkish rule for `I` if the dotless `ı` is a common letter of the text."""
        forms = [spelling if isinstance(spelling, str) else spelling[0] for spelling in self._ids]
        if not speller.fold_case or "ı" not in "".join(forms):
            return speller
        dotless, dotted = (uses @ [form.count(letter) for form in forms] for letter in "ıi")
        if dotless <= _DOTLESS_SHARE * (dotless + dotted):
            return speller
        note("The letter ı is common, so I is read as its capital, as in Turkish.")
        return replace(speller, dotless_i=True)

    def with_letter_codes(self, speller: Speller, uses: NDArray[np.int64]) -> Speller:
        """The speller, with one code for each letter that has two in the text's language."""
        forms = [spelling if isinstance(spelling, str) else spelling[0] for spelling in self._ids]
        if not HAS_SECOND_CODE("".join(forms)):
            return speller
        letters, n_characters = Counter[str](), int(uses @ list(map(len, forms)))
        for form, times in zip(forms, uses.tolist(), strict=True):
            for letter in () if form.isascii() else _BEYOND_LATIN_1(normalize("NFKC", form).lower()):
                letters[letter] += times
        needed = letter_codes(letters, n_characters)
        for name in needed:
            note(EXPLANATIONS[name])
        return replace(speller, folds=(*needed, *speller.folds))

    def with_harmless_folds(self, speller: Speller, uses: NDArray[np.int64]) -> Speller:
        """The speller, without such marks as never tell two words apart, if a word is written both ways."""
        forms = {speller.form(form) for form in self.counted(uses) if not form.isascii()}
        joining = [
            fold
            for fold in _HARMLESS_FOLDS
            if any(form != (bare := folded(form, fold)) and bare in forms for form in forms)
        ]
        for fold in joining:
            note(f"Some words are written both with and without {_HARMLESS_FOLDS[fold]}, and count as one.")
        return replace(speller, folds=(*speller.folds, *joining))

    def settle(self, uses: NDArray[np.int64], speller: Speller) -> SettledWords:
        """Merge the spellings into words. Those without uses in any period make no word."""
        used = np.flatnonzero(uses)
        spellings = list(compress(self._ids, uses.tolist()))
        forms = [spelling if isinstance(spelling, str) else spelling[0] for spelling in spellings]
        word_of, has_capital = np.zeros(len(uses), "<i4"), np.zeros(len(uses), bool)
        has_capital[used] = [form[:1].isupper() for form in forms]
        word_ids: defaultdict[str, int] = defaultdict(count().__next__)
        if speller.dotless_i:  # a foreign word keeps its `i`, as its uses in lower case show
            known = set(forms)
            is_foreign = [f.lower() in known and f.replace("I", "ı").lower() not in known for f in forms]
            forms = [
                f.replace("I", "i" if foreign else "ı") for f, foreign in zip(forms, is_foreign, strict=True)
            ]
        normal_forms = speller.words(forms)
        word_of[used] = np.fromiter(map(word_ids.__getitem__, normal_forms), "<i4", len(used))
        tags: Counter[tuple[int, str]] = Counter()
        for index, spelling in zip(used.tolist(), spellings, strict=True):
            if not isinstance(spelling, str) and spelling[1]:
                tags[int(word_of[index]), spelling[1]] += int(uses[index])
        words = list(word_ids)
        written = defaultdict(set)
        for index, form in zip(used.tolist(), forms, strict=True) if not speller.respells else ():
            if not form.isascii() and (own := cased(form, speller.fold_case)) != words[word_of[index]]:
                written[word_of.item(index)].add((own, index))
        n_spellings = np.bincount(word_of[used])
        for word, owns in written.items():  # a word that is only ever spelt in one way keeps that spelling
            if len(owns) == n_spellings[word] and len({own for own, _ in owns}) == 1:
                words[word] = owns.pop()[0]
        return SettledWords(words, word_of, has_capital, [(*key, times) for key, times in tags.items()])
