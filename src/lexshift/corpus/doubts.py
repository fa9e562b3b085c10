"""Checks of a corpus that has just been read, for differences between periods that are not of meaning."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, islice

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError, listed
from lexshift.readers.document import Batch, Tokens
from lexshift.readers.sentences import Guessed
from lexshift.readers.words import check_segmented

_SAMPLE_TOKENS = 500
_TOKENS_TO_JUDGE_CONTEXT = 20
_SHORTEST_MEAN_SENTENCE = 1.2
_UNLIKE_LENGTHS = 1.5


class Watch:
    """Sees the text as it is read: whether it is segmented, and by which rule it is split into sentences."""

    def __init__(self) -> None:
        self._tokens: defaultdict[str, list[str]] = defaultdict(list)
        self._places: dict[str, str] = {}
        self._rules: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, key: str, place: str, batch: Batch) -> None:
        if isinstance(batch, Guessed):
            self._rules[key][batch.rule] += len(batch)
        tokens = self._tokens[key]
        if len(tokens) < _SAMPLE_TOKENS:
            self._places.setdefault(key, place)
            sentences = batch.sentences if isinstance(batch, Tokens) else map(str.split, batch)
            tokens += islice(chain.from_iterable(sentences), _SAMPLE_TOKENS)
            if len(tokens) >= _SAMPLE_TOKENS:
                check_segmented(tokens, self._places[key])

    def check_segmented(self) -> None:
        for key, place in self._places.items():
            check_segmented(self._tokens[key], place)

    def unlike_sentences(self, periods: Mapping[str, Sequence[str]], corpus: Corpus) -> str:
        """Say so if some periods' sentences are lines, and much longer or shorter than the others' real ones.

        `periods` has each period's keys.
        """
        by_rule = defaultdict(list)
        for period, keys in enumerate(periods.values()):
            for rule, _ in sum((self._rules[key] for key in keys), Counter[str]()).most_common(1):
                by_rule[rule].append(period)
        lengths = [
            np.concatenate([np.diff(corpus.offsets(p)) for p in own]).mean() for own in by_rule.values()
        ]
        if len(lengths) < 2 or max(lengths) < _UNLIKE_LENGTHS * min(lengths):
            return ""
        lines, punctuated = (
            listed([corpus.periods[p] for p in by_rule[rule]]) for rule in ("lines", "punctuation")
        )
        return f"Sentences end at each line in {lines}, but at punctuation in {punctuated}."


def check_corpus(corpus: Corpus) -> None:
    """Refuse a corpus from which nothing can be learnt."""
    periods, counts, sizes = corpus.periods, corpus.counts, corpus.counts.sum(axis=1)
    for index, size in enumerate(sizes):
        if _TOKENS_TO_JUDGE_CONTEXT <= size < _SHORTEST_MEAN_SENTENCE * (len(corpus.offsets(index)) - 1):
            raise InputError(
                f"In {periods[index]}, nearly every row or line holds one token, so no word has a context. "
                "Join each sentence's tokens in one row, or read a token a line with --format vertical."
            )
    for one, other in [(0, len(periods) - 1), *((index - 1, index) for index in range(1, len(periods)))]:
        if not np.logical_and(counts[one], counts[other]).any():
            raise InputError(
                f"{periods[one]} and {periods[other]} share no words, so nothing can be compared. "
                "Check that they have the same language, encoding and annotation."
            )
