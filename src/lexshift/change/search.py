"""Searching the whole dictionary: which words are worth ranking, and which only came or went."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from lexshift.change.cuts import Mask
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Ids, Splits, smaller_counts
from lexshift.errors import InputError, unknown
from lexshift.uses.classes import capitals_mark_names

Totals = Callable[[NDArray[Any]], NDArray[Any]]
"""Adds up values of shape (periods, words) over each part of the text in which a word is judged."""

SEARCH_MIN_COUNT = 20
_FEWEST_WORDS = 200  # where fewer have `SEARCH_MIN_COUNT` uses, the whole dictionary is searched
_FEWEST_DOCUMENTS = 5
_DOCUMENTS_TO_JUDGE_SPREAD = 50
_NAME_CAPITAL_SHARE = 0.5
_NAME_TAGS = {"PROPN", "NNP", "NNPS", "NP", "NPS", "NE", "NPR", "NAM"}
_NUMBER_TAGS = {"NUM", "CD", "CARD"}
_NOT_A_WORD = regex.compile(r"\P{L}*|\d.*|[a-zA-Z]|(?i:i{2,3}|iv|vi{2,3}|ix|x+(ix|iv|v?i*))")
_ENGLISH_NUMBER = regex.compile(
    r"""(?ix) (?: (?: two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand
    | third|fif(?=th)|eigh(?=th)|nin(?=th)|twelf(?=th)|second(?=ly)|first(?=ly)|(?<=-)(?:one|first|second)
    | (?:twen|thir|for|four|fif|six|seven|eigh|nine)(?:teen|ty|tie(?=th)) ) (?:th)? (?:ly)? -? )+"""
)
_SPELLING_MARKS = regex.compile(r"[-\u0300-\u036f]")
_FALL_TO_VANISH, _FALL_TO_VANISH_IF_UNRANKED = 50, 20
_COMMON_FACTOR, _COMMON_FACTOR_FOR_USES = 5, 2


@dataclass(frozen=True)
class Search:
    """What a search of the dictionary ranks.

    `min_count` is the uses that a word needs on both sides of some split, and `tags` are the
    parts of speech to keep. Noise is numbers, single letters, and words that very few documents use.
    `reads_uses` is for a model that can judge a word on few uses, and tells names itself. A word is then
    left out only if it is unwanted on both sides.
    """

    min_count: int | None = None
    stop_words: Sequence[str] = ()
    tags: Sequence[str] = ()
    keep_names: bool = False
    keep_noise: bool = False
    reads_uses: bool = False

    def candidates(self, corpus: Corpus) -> tuple[Ids, list[str]]:
        """The words to rank, and a note that counts those left out."""
        fewest = self._fewest_uses(corpus)
        ids, left_out = self._filtered(corpus, np.flatnonzero(self._has_enough_uses(corpus)), _sides(corpus))
        note = f"The ranking is of words with at least {fewest} uses {_on_both_sides(corpus)}"
        if self.min_count is None and fewest > DICTIONARY_MIN_COUNT:
            note += f", or with {DICTIONARY_MIN_COUNT} on one side and {self._common(corpus)} on the other"
        note += f"; it leaves out {', '.join(left_out)}." if left_out else "."
        if not len(ids):
            raise InputError(
                f"No word is left to rank. {note} Give more text, fewer filters or a lower --min-count."
            )
        return ids, [note]

    def turnover(self, corpus: Corpus) -> list[Ids]:
        """The words that only the first period really has, and only the last; of many groups, each one's."""
        *_, last = periods = list(range(len(corpus.periods)))
        if corpus.group_by and len(periods) > 2:
            return [self._only_in(corpus, group, periods[:group] + periods[group + 1 :]) for group in periods]
        return [self._only_in(corpus, 0, [last]), self._only_in(corpus, last, [0])]

    def too_rare(self, corpus: Corpus) -> Ids:
        """The words that are common on one side and too rare on the other to judge, but did not vanish."""
        smaller = smaller_counts(corpus)[:-1]
        is_common = corpus.counts.sum(axis=0) - smaller >= self._common(corpus)
        ids = np.flatnonzero(is_common & (smaller < DICTIONARY_MIN_COUNT) & (self.min_count is None))
        return self._filtered(corpus, np.setdiff1d(ids, np.concatenate(self.turnover(corpus))), _in_all)[0]

    def _only_in(self, corpus: Corpus, period: int, others: Sequence[int]) -> Ids:
        """Words that are common in one period and all but missing from some others, the commonest first."""
        fewest, here = self._fewest_uses(corpus), corpus.counts[period]
        there = _in_any_spelling(corpus, corpus.counts[others].sum(axis=0))
        # A small period lacks many words by chance.
        expected = here * (corpus.sizes[others].sum() / corpus.sizes[period])
        fall = np.where(there < DICTIONARY_MIN_COUNT, _FALL_TO_VANISH_IF_UNRANKED, _FALL_TO_VANISH)
        absent = (there < fewest) & (there * fall <= expected) & (expected >= DICTIONARY_MIN_COUNT)
        absent[list(corpus.doubts)] = False
        ids, _ = self._filtered(
            corpus, np.flatnonzero((here >= fewest) & absent), lambda values: values[[period]]
        )
        return ids[np.argsort(-here[ids], kind="stable")]

    def why_left_out(self, corpus: Corpus, ids: Ids) -> list[str]:
        """For each word, a sentence on why `candidates` lacks it, or ''."""
        fewest, reasons = self._fewest_uses(corpus), np.full(len(ids), "", object)
        is_rare = ~self._has_enough_uses(corpus)[ids]
        reasons[is_rare] = f"The ranking needs at least {fewest} uses {_on_both_sides(corpus)}."
        common = np.flatnonzero(~is_rare)
        for kind, unwanted in self._unwanted(corpus, ids[common], _sides(corpus)) if len(common) else ():
            reasons[common[unwanted & (reasons[common] == "")]] = f"The ranking leaves out {kind}."
        return list(reasons)

    def _has_enough_uses(self, corpus: Corpus) -> Mask:
        """A word that is common on one side is judged on what there is on the other, if that is anything."""
        smaller, fewest = smaller_counts(corpus)[:-1], self._fewest_uses(corpus)
        is_common = corpus.counts.sum(axis=0) - smaller >= self._common(corpus)
        is_lopsided = is_common & (smaller >= DICTIONARY_MIN_COUNT) & (self.min_count is None)
        return np.asarray((smaller >= fewest) | is_lopsided)

    def _common(self, corpus: Corpus) -> int:
        return self._fewest_uses(corpus) * (_COMMON_FACTOR_FOR_USES if self.reads_uses else _COMMON_FACTOR)

    def _fewest_uses(self, corpus: Corpus) -> int:
        enough = (smaller_counts(corpus) >= SEARCH_MIN_COUNT).sum() >= _FEWEST_WORDS
        return self.min_count or (SEARCH_MIN_COUNT if enough else DICTIONARY_MIN_COUNT)

    def _filtered(self, corpus: Corpus, ids: Ids, totals: Totals) -> tuple[Ids, list[str]]:
        kept, left_out = np.ones(len(ids), bool), []
        for kind, unwanted in self._unwanted(corpus, ids, totals):
            if count := int((kept & unwanted).sum()):
                left_out.append(f"{count:,} {kind}")
                kept &= ~unwanted
        return ids[kept], left_out

    def _unwanted(self, corpus: Corpus, ids: Ids, totals: Totals) -> Iterator[tuple[str, Mask]]:
        on_sides = np.all if self.reads_uses else np.any
        stopped = [word for word in map(corpus.find, self.stop_words) if word is not None]
        yield "stop words", np.isin(ids, stopped)
        if self.tags:
            yield "words of other parts of speech", ~_has_tag(corpus, ids, self.tags)
        if not self.keep_names:
            yield "likely names", _likely_names(corpus, ids, totals, on_sides)
        if not self.keep_noise:
            yield "numbers and letters", np.array([_is_number(corpus, word) for word in ids], bool)
            yield "words of very few documents", _in_few_documents(corpus, ids, totals, on_sides)


def _sides(corpus: Corpus) -> Totals:
    return Splits.evenest(corpus).totals


def _in_all(values: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(values.sum(axis=0, keepdims=True))


def _on_both_sides(corpus: Corpus) -> str:
    if len(corpus.periods) == 2:
        return f"in both {' and '.join(corpus.periods)}"
    return "both in some group and in the others" if corpus.group_by else "both before and after some date"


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


def _likely_names(corpus: Corpus, ids: Ids, totals: Totals, on_sides: Callable[..., Any]) -> Mask:
    """Words tagged as proper nouns, or mostly capitalised inside a sentence."""
    capitalised = on_sides(totals((corpus.capital_share - _NAME_CAPITAL_SHARE) * corpus.counts) > 0, axis=0)
    tagged = np.array([corpus.tag(word).upper() in _NAME_TAGS for word in ids], bool)
    return np.asarray(tagged | (capitalised[ids] & capitals_mark_names(corpus)))


def _is_number(corpus: Corpus, word: int) -> bool:
    """Years, paragraphs and sessions count on, so a number's contexts change, but not its meaning."""
    form = corpus.words[word]
    spelled_so = _NOT_A_WORD.fullmatch(form) or _ENGLISH_NUMBER.fullmatch(form)
    return bool(spelled_so) or corpus.tag(word).upper() in _NUMBER_TAGS


def _in_any_spelling(corpus: Corpus, counts: Ids) -> Ids:
    """These counts, with the uses of `co-operate` and `coöperate` counted for `cooperate` too."""
    forms = [_SPELLING_MARKS.sub("", unicodedata.normalize("NFD", word.lower())) for word in corpus.words]
    groups: dict[str, int] = {}
    group = np.array([groups.setdefault(form, len(groups)) for form in forms])
    return np.asarray(np.bincount(group, counts)[group], np.int64)


def _in_few_documents(corpus: Corpus, ids: Ids, totals: Totals, on_sides: Callable[..., Any]) -> Mask:
    """Such a word shows what one author or topic did, not what the period did."""
    documents = [[len(corpus.document_starts(period))] for period in range(len(corpus.periods))]
    can_judge = totals(np.broadcast_to(documents, corpus.counts.shape)) >= _DOCUMENTS_TO_JUDGE_SPREAD
    return np.asarray(
        on_sides((can_judge & (totals(corpus.document_counts) < _FEWEST_DOCUMENTS))[:, ids], axis=0)
    )
