"""The words that get a verdict: the user's targets, or those of a search."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from lexshift.change.run import Ids, Run, side_counts
from lexshift.change.search import Search
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, smaller_counts
from lexshift.corpus.suggestions import nearest_spellings
from lexshift.errors import InputError, listed, warn
from lexshift.progress import note
from lexshift.readers.spelling import plain_form
from lexshift.readers.words import words_in

_SUGGESTED_TARGETS = 10  # each suggestion searches the whole vocabulary


@dataclass(frozen=True)
class Words:
    """The words as the user spelled them. `ids` is -1 for a word that the corpus lacks.

    `searched` says that they are the whole dictionary rather than a chosen list, and `notes` say which
    words the search left out.
    """

    spellings: list[str]
    ids: Ids
    searched: bool
    notes: Sequence[str] = ()

    @classmethod
    def of_targets(cls, corpus: Corpus, targets: Sequence[str]) -> Self:
        ids = [-1 if (word := corpus.find(target)) is None else word for target in targets]
        return cls(list(targets), np.array(ids, np.int64), searched=False)

    @classmethod
    def of_search(cls, corpus: Corpus, search: Search, run: Run) -> Self:
        """The words that the search admits and the run scores."""
        candidates, notes = search.candidates(corpus)
        fewest = min(search.min_count or DICTIONARY_MIN_COUNT, DICTIONARY_MIN_COUNT)
        ids = np.intersect1d(candidates, run.ids[side_counts(corpus, run).min(axis=0) >= fewest])
        if run.clusters is not None:  # a word that could not be scored has its row, which says why
            ids = np.intersect1d(ids, (run.clusters if run.judgements is None else run.judgements)["word"])
            ids = np.union1d(ids, search.too_rare(corpus))
        return cls([corpus.words[word] for word in ids], ids, searched=True, notes=notes)


def check_targets(corpus: Corpus, targets: Sequence[str], where: str = "") -> list[str]:
    """The targets, each word once. Doubtful ones get a warning, and a list that cannot be meant is refused.

    `where` is named in the messages.
    """
    prefix, spellings = f"{where}: " if where else "", dict[int | str, str]()
    for target in map(partial(_lemma_if_stray, corpus), targets):
        word = corpus.find(target)
        if (
            first := spellings.setdefault(corpus.speller.form(target) if word is None else word, target)
        ) != target:
            warn(f"{prefix}The targets {first!r} and {target!r} are one word, which is scored as {first!r}.")
    targets = list(spellings.values())
    ids, noun = Words.of_targets(corpus, targets).ids, corpus.period_noun
    counts = smaller_counts(corpus)[ids]
    absent = [target for target, word in zip(targets, ids, strict=True) if word < 0]
    absent[:_SUGGESTED_TARGETS] = [_with_nearest(target, corpus) for target in absent[:_SUGGESTED_TARGETS]]
    one_sided = [
        f"{target} (only in {_only_place(corpus, word)})"
        for target, word, count in zip(targets, ids, counts, strict=True)
        if word >= 0 and count == 0
    ]
    if targets and not counts.any():
        raise InputError(
            f"{prefix}No target is used in more than one {noun}: {listed(absent + one_sided)}. "
            "Check their spelling, and whether the text is read as tokens or lemmas, and with its case."
        )
    if absent:
        warn(f"{prefix}These targets are not in the text, and get no score: {listed(absent, 50)}.")
    if one_sided:
        warn(
            f"{prefix}These targets are used in one {noun} alone, and get no score: {listed(one_sided, 50)}."
        )
    return targets


def _lemma_if_stray(corpus: Corpus, target: str) -> str:
    """The lemmatiser may leave a few uses of a form as they are, for their capital. Those are not meant."""
    if not corpus.speller.language or (word := corpus.find(target)) is None:
        return target
    lemmas = [corpus.word_for(form) for form in (target, target.lower(), target.capitalize())]
    smaller = smaller_counts(corpus)
    lemma = max((own for own in lemmas if own is not None), key=smaller.item, default=word)
    if not smaller[word] < DICTIONARY_MIN_COUNT <= smaller[lemma]:
        return target
    note(f"The target {target!r} is scored as its lemma, {corpus.words[lemma]!r}.")
    return corpus.words[lemma]


def _only_place(corpus: Corpus, word: int) -> str:
    counts = corpus.counts[:, word]
    return corpus.periods[int(counts.argmax())] if counts.any() else "text that is set aside"


def _with_nearest(target: str, corpus: Corpus) -> str:
    if corpus.folds_case and " " not in target and words_in(target) != (plain_form(target),):
        return f"{target} (raw text loses its punctuation, which --tokenized keeps)"
    nearest = nearest_spellings(target, corpus)
    return f"{target} (nearest: {', '.join(nearest)})" if nearest else target
