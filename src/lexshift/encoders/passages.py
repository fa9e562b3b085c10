"""The text that a network is shown for a use: its sentence, without the typographer's choices."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex

from lexshift.corpus.text import Text
from lexshift.corpus.uses import Uses
from lexshift.readers.spelling import folded, plain_form

_MARGIN = 8  # tokens; with them, a part of a long sentence still fits one window of our encoders
_CLITIC = r"(?:s|ll|re|ve|d|m)\b"
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_COMPOUND = regex.compile(r"\b\w+(?:[-']\w+)+")
_TAGS = regex.compile(r"(?<=\p{L})_(?:nn|vb|jj|rb|noun|verb|adj|adv|[A-Z]{1,5})\b")  # as in `plane_nn`
_GAPS = regex.compile(rf"""(?:[\s_*\u200b"“”„‟«»‹›‚‛`「」『』]|(?<!\w)['‘](?!{_CLITIC})|['‘](?!\w))+""")
# Tokenised text has these spaces and running text has not, and some tokenisers make other pieces of the two.
_SPARE_SPACES = regex.compile(rf" (?=[,.;:!?)\]]|n't\b|'{_CLITIC}|$)|(?<=^|[(\[]) ")


class Passage(NamedTuple):
    """A word that stands in `text` from character `start` up to `end`."""

    text: str
    start: int
    end: int

    def showing(self, form: str) -> "Passage":
        """The passage with this form in the word's place."""
        text = self.text[: self.start] + form + self.text[self.end :]
        return Passage(text, self.start, self.start + len(form))

    def cropped(self, reach: int) -> "Passage":
        """The passage with at most so many characters to each side of the word."""
        cut = max(0, self.start - reach)
        return Passage(self.text[cut : self.end + reach], self.start - cut, self.end - cut)


def passages_of(uses: Uses, margin: int = _MARGIN) -> list[Passage]:
    """Each use as it is written, but without its period's own spellings, which would pass for a sense."""
    folds, found = tuple(uses.corpus.speller.folds), []
    for period, (left, word, right) in zip(uses.periods.tolist(), uses.written_near(margin), strict=True):
        for spellings in (own for periods, own in uses.corpus.respellings if period in periods):
            left, word, right = (_respelt(part, spellings) for part in (left, word, right))
        found.append(passage(left + word + right, len(left), len(left) + len(word), folds))
    return found


def in_one_form(uses: Uses, margin: int = _MARGIN) -> list[Passage]:
    """Each use with the corpus's own form of its word, which is its lemma if there is one."""
    words = uses.words.tolist()
    forms = {word: _one_form(uses.corpus, word) for word in set(words)}
    return [own.showing(forms[word]) for own, word in zip(passages_of(uses, margin), words, strict=True)]


def passage(sentence: str, start: int, end: int, folds: tuple[str, ...] = ()) -> Passage:
    """The use in its normalised sentence, which is the same for all of the sentence's words.

    `folds` are the differences of spelling that the corpus was read without.
    """
    text = _normalised_once(sentence, folds)
    if text == sentence:
        return Passage(text, start, end)
    last = len(_normalised(sentence[:end], folds))
    return Passage(text, max(0, last - len(_normalised(sentence[start:end], folds))), last)


def _respelt(text: str, spellings: dict[str, str]) -> str:
    def usual(found: regex.Match[str]) -> str:
        word = spellings.get(found[0]) or spellings.get(found[0].lower(), found[0])
        return word[0].upper() + word[1:] if found[0][0].isupper() else word

    return _WORD.sub(usual, _COMPOUND.sub(usual, plain_form(text)))


def _normalised(text: str, folds: tuple[str, ...]) -> str:
    text = plain_form(text)
    for fold in folds:
        text = folded(text, fold)
    return _SPARE_SPACES.sub("", _GAPS.sub(" ", _TAGS.sub("", text) if "_" in text else text))


_normalised_once = lru_cache(256)(_normalised)


def _one_form(corpus: Text, word: int) -> str:
    """A word as running text has it: `plane` for `plane_nn`, and `Haus` where reading made it `haus`."""
    form = corpus.words[word]
    if word not in corpus.tag_counts and corpus.tag(word):
        form = form.rpartition("_")[0]
    has_capital = np.average(corpus.capital_share[:, word], weights=corpus.counts[:, word]) > 0.5
    form = form.replace("_", " ").strip() or form
    return form[0].upper() + form[1:] if has_capital and corpus.folds_case else form
