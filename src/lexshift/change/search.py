"""Searching the whole dictionary: which words are worth ranking, and which only came or went."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from lexshift.change.run import DICTIONARY_MIN_COUNT, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError, unknown

Mask = NDArray[np.bool_]

SEARCH_MIN_COUNT = 20
_FEWEST_WORDS = 200  # where fewer have `SEARCH_MIN_COUNT` uses, the whole dictionary is searched
_FEWEST_DOCUMENTS = 5
_DOCUMENTS_TO_JUDGE_SPREAD = 50
_NAME_CAPITAL_SHARE = 0.5
_MOST_NAMES = 0.25  # with more capitalised words than this, capitals mark nouns, as in German
_NAME_TAGS = {"PROPN", "NNP", "NNPS", "NP", "NPS", "NE", "NPR", "NAM"}
_NUMBER_TAGS = {"NUM", "CD", "CARD"}
_NOT_A_WORD = regex.compile(r"\P{L}*|\d.*|[a-zA-Z]|(?i:i{2,3}|iv|vi{2,3}|ix|x+(ix|iv|v?i*))")
_ENGLISH_NUMBER = regex.compile(
    r"""(?ix) (?: (?: two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand
    | third|fif(?=th)|eigh(?=th)|nin(?=th)|twelf(?=th)|second(?=ly)|first(?=ly)|(?<=-)(?:one|first|second)
    | (?:twen|thir|for|four|fif|six|seven|eigh|nine)(?:teen|ty|tie(?=th)) ) (?:th)? (?:ly)? -? )+"""
)
_SPELLING_MARKS = regex.compile(r"[-\u0300-\u036f]")
_FALL_TO_VANISH = 50


@dataclass(frozen=True)
class Search:
    """What a search of the dictionary ranks.

    `min_count` is the uses that a word needs in both the first and the last period, and `tags` are the
    parts of speech to keep. Noise is numbers, single letters, and words that very few documents use.
    """

    min_count: int | None = None
    stop_words: Sequence[str] = ()
    tags: Sequence[str] = ()
    keep_names: bool = False
    keep_noise: bool = False

    def candidates(self, corpus: Corpus) -> tuple[Ids, list[str]]:
        """The words to rank, and a note that counts those left out."""
        fewest = self._fewest_uses(corpus.counts[[0, -1]].min(axis=0))
        ids = np.flatnonzero(corpus.counts[[0, -1]].min(axis=0) >= fewest)
        first, last = corpus.periods[0], corpus.periods[-1]
        note = f"The ranking is of words with at least {fewest} uses in both {first} and {last}"
        ids, left_out = self._filtered(corpus, ids, [_span(0), _span(-1)])
        note += f"; it leaves out {', '.join(left_out)}." if left_out else "."
        if not len(ids):
            raise InputError(
                f"No word is left to rank. {note} Give more text, fewer filters or a lower --min-count."
            )
        return ids, [note]

    def candidates_anywhere(self, corpus: Corpus, at_ends: Ids) -> tuple[Ids, int, list[str]]:
        """The words `at_ends` and those with enough uses on both sides of any date; that number; a note."""
        best = _on_both_sides(corpus)
        fewest = self._fewest_uses(best)
        ids, left_out = self._filtered(corpus, np.flatnonzero(best >= fewest), [slice(None)])
        note = f"The ranking is of words with at least {fewest} uses both before and after some date"
        note += f"; it leaves out {', '.join(left_out)}." if left_out else "."
        return np.union1d(ids, at_ends), fewest, [note]

    def appeared_and_vanished(self, corpus: Corpus) -> tuple[Ids, Ids]:
        """Words common enough in one period that the other all but lacks, the commonest first."""
        fewest, sizes = self._fewest_uses(corpus.counts[[0, -1]].min(axis=0)), corpus.counts.sum(axis=1)
        any_spelling = _uses_in_any_spelling(corpus)

        def only_in(period: int, other: int) -> Ids:
            here, there = corpus.counts[period], any_spelling[other]
            expected = here * (sizes[other] / sizes[period])  # a small period lacks many words by chance
            absent = (
                (there < fewest) & (there * _FALL_TO_VANISH <= expected) & (expected >= DICTIONARY_MIN_COUNT)
            )
            ids, _ = self._filtered(corpus, np.flatnonzero((here >= fewest) & absent), [_span(period)])
            return ids[np.argsort(-here[ids], kind="stable")]

        return only_in(-1, 0), only_in(0, -1)

    def in_between(self, corpus: Corpus) -> Ids:
        """The words that pass the filters, but are too rare in the first or the last period to be ranked."""
        rare = corpus.counts[[0, -1]].min(axis=0) < self._fewest_uses(corpus.counts[[0, -1]].min(axis=0))
        busiest, kept = corpus.counts.argmax(axis=0), []
        for period in range(len(corpus.periods)):  # each is judged where it has the most uses
            ids = np.flatnonzero(rare & (busiest == period) & (corpus.counts[period] >= SEARCH_MIN_COUNT))
            kept.append(self._filtered(corpus, ids, [_span(period)])[0])
        return np.sort(np.concatenate(kept))

    def why_left_out(self, corpus: Corpus, ids: Ids, *, anywhere: bool) -> list[str]:
        """For each word, a sentence on why `candidates`, or `candidates_anywhere`, lacks it; else ''."""
        uses = _on_both_sides(corpus) if anywhere else corpus.counts[[0, -1]].min(axis=0)
        first, last = corpus.periods[0], corpus.periods[-1]
        where = "both before and after some date" if anywhere else f"in both {first} and {last}"
        fewest, reasons = self._fewest_uses(uses), np.full(len(ids), "", object)
        reasons[uses[ids] < fewest] = f"The ranking needs at least {fewest} uses {where}."
        common = np.flatnonzero(uses[ids] >= fewest)
        spans = [slice(None)] if anywhere else [_span(0), _span(-1)]
        for kind, unwanted in self._unwanted(corpus, ids[common], spans) if len(common) else ():
            words = kind.replace("of other", "words of other")
            reasons[common[unwanted & (reasons[common] == "")]] = f"The ranking leaves out {words}."
        return list(reasons)

    def _fewest_uses(self, uses: Ids) -> int:
        enough = (uses >= SEARCH_MIN_COUNT).sum() >= _FEWEST_WORDS
        return self.min_count or (SEARCH_MIN_COUNT if enough else DICTIONARY_MIN_COUNT)

    def _filtered(self, corpus: Corpus, ids: Ids, spans: list[slice]) -> tuple[Ids, list[str]]:
        kept, left_out = np.ones(len(ids), bool), []
        for kind, unwanted in self._unwanted(corpus, ids, spans):
            if count := int((kept & unwanted).sum()):
                left_out.append(f"{count:,} {kind}")
                kept &= ~unwanted
        return ids[kept], left_out

    def _unwanted(self, corpus: Corpus, ids: Ids, spans: list[slice]) -> Iterator[tuple[str, Mask]]:
        stopped = [word for word in map(corpus.find, self.stop_words) if word is not None]
        yield "stop words", np.isin(ids, stopped)
        if self.tags:
            yield "of other parts of speech", ~_has_tag(corpus, ids, self.tags)
        if not self.keep_names:
            yield "likely names", _likely_names(corpus, ids, spans)
        if not self.keep_noise:
            yield "numbers and letters", np.array([_is_number(corpus, word) for word in ids], bool)
            yield "words of very few documents", _in_few_documents(corpus, ids, spans)


def _on_both_sides(corpus: Corpus) -> Ids:
    """The uses that each word has both before and after the date that divides them most evenly."""
    running = corpus.counts.cumsum(axis=0)
    return np.asarray(np.minimum(running[:-1], running[-1] - running[:-1]).max(axis=0))


def _span(period: int) -> slice:
    return slice(period, period + 1 or None)


def _has_tag(corpus: Corpus, ids: Ids, wanted: Sequence[str]) -> Mask:
    known = {corpus.tag(word).upper() for word in range(len(corpus.words))} - {""}
    if not known:
        raise InputError(
            "--tags needs parts of speech, and this text has none. Give CoNLL-U or vertical files."
        )
    for tag in wanted:
        if tag.upper() not in known:
            raise unknown("tag", tag.upper(), sorted(known))
    return np.isin([corpus.tag(word).upper() for word in ids], [tag.upper() for tag in wanted])


def _likely_names(corpus: Corpus, ids: Ids, spans: list[slice]) -> Mask:
    """Words tagged as proper nouns, or mostly capitalised inside a sentence in one of these spans."""
    capitals = [(corpus.capital_share[span] - _NAME_CAPITAL_SHARE) * corpus.counts[span] for span in spans]
    capitalised = np.any([excess.sum(axis=0) > 0 for excess in capitals], axis=0)
    common = corpus.counts[[0, -1]].min(axis=0) >= DICTIONARY_MIN_COUNT
    capitals_mark_names = capitalised[common].sum() <= _MOST_NAMES * common.sum()
    tagged = np.array([corpus.tag(word).upper() in _NAME_TAGS for word in ids], bool)
    return np.asarray(tagged | (capitalised[ids] & capitals_mark_names))


def _is_number(corpus: Corpus, word: int) -> bool:
    """Years, paragraphs and sessions count on, so a number's company changes, but not its meaning."""
    form = corpus.words[word]
    spelled_so = _NOT_A_WORD.fullmatch(form) or _ENGLISH_NUMBER.fullmatch(form)
    return bool(spelled_so) or corpus.tag(word).upper() in _NUMBER_TAGS


def _uses_in_any_spelling(corpus: Corpus) -> NDArray[np.int64]:
    """`corpus.counts`, with the uses of `co-operate` and `coöperate` counted for `cooperate` too."""
    forms = [_SPELLING_MARKS.sub("", unicodedata.normalize("NFD", word.lower())) for word in corpus.words]
    groups: dict[str, int] = {}
    group = np.array([groups.setdefault(form, len(groups)) for form in forms])
    return np.array([np.bincount(group, counts)[group] for counts in corpus.counts], np.int64)


def _in_few_documents(corpus: Corpus, ids: Ids, spans: list[slice]) -> Mask:
    """Such a word shows what one author or topic did, not what the period did."""
    periods = range(len(corpus.periods))
    few = np.zeros(len(ids), bool)
    for span in spans:
        if sum(len(corpus.document_starts(period)) for period in periods[span]) >= _DOCUMENTS_TO_JUDGE_SPREAD:
            few |= corpus.document_counts[span][:, ids].sum(axis=0) < _FEWEST_DOCUMENTS
    return few
