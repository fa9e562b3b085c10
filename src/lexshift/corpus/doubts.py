"""Checks of a corpus that has just been read, for differences between periods that are not of meaning."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, islice

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError, counted, listed, warn
from lexshift.readers.document import Batch, Tokens
from lexshift.readers.sentences import Guessed
from lexshift.readers.spelling import FOLDS, folded
from lexshift.readers.words import check_segmented

TRUSTED_TOKENS = 100_000
_SAMPLE_TOKENS = 500
_TOKENS_TO_JUDGE_CONTEXT = 20
_SHORTEST_MEAN_SENTENCE = 1.2
_COMMONEST_WORDS = 20_000
_STRANDED_SHARE = 0.005  # Russian has ё in about one word of sixty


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

    def check_rules(self, periods: Mapping[str, Sequence[str]]) -> None:
        """`periods` has each period's keys."""
        by_rule = defaultdict(list)
        for name, keys in periods.items():
            for rule, _ in sum((self._rules[key] for key in keys), Counter[str]()).most_common(1):
                by_rule[rule].append(name)
        if len(by_rule) > 1:
            warn(
                f"Sentences end at each line in {listed(by_rule['lines'])}, but at punctuation in "
                f"{listed(by_rule['punctuation'])}. For one rule, add --sentences lines "
                "or --sentences punctuation."
            )


def check_corpus(corpus: Corpus) -> None:
    """Refuse a corpus from which nothing can be learnt, and warn of one that may mislead."""
    periods, counts, sizes = corpus.periods, corpus.counts, corpus.counts.sum(axis=1)
    for index, size in enumerate(sizes):
        if _TOKENS_TO_JUDGE_CONTEXT <= size < _SHORTEST_MEAN_SENTENCE * (len(corpus.offsets(index)) - 1):
            raise InputError(
                f"In {periods[index]}, nearly every row or line holds one token, so no word has a context. "
                "Join each sentence's tokens in one row, or read a token a line with --format vertical."
            )
    for one, other in [(0, len(periods) - 1), *((index - 1, index) for index in range(1, len(periods)))]:
        if not np.logical_and(counts[one], counts[other]).any():
            _check_spelling(corpus)
            raise InputError(
                f"{periods[one]} and {periods[other]} share no words, so nothing can be compared. "
                "Check that they have the same language, encoding and annotation."
            )
    _check_spelling(corpus)
    named = zip(periods, sizes, strict=True)
    if small := [f"{name} has {counted(size, 'token')}" for name, size in named if size < TRUSTED_TOKENS]:
        warn(
            f"The corpus is too small to trust: {listed(small)}. Below {TRUSTED_TOKENS:,} tokens a period, "
            "any model but a transformer gives mostly noise. Add text, or choose longer periods."
        )


def _check_spelling(corpus: Corpus) -> None:
    """Name the narrowest `--fold` for words that the first period and the last each spell their own way."""
    counts = corpus.counts[[0, -1]]
    sizes, common = counts.sum(axis=1), np.argsort(-counts.sum(axis=0), kind="stable")[:_COMMONEST_WORDS]
    words, counts = [corpus.words[word] for word in common], counts[:, common]
    marked = {index: word for index, word in enumerate(words) if not word.isascii()}
    for fold in FOLDS if marked else ():
        groups = dict(zip(words, range(len(words)), strict=True))
        group = np.arange(len(words))
        for index, word in marked.items():
            if (bare := folded(word, fold)) != word:
                group[index] = groups.setdefault(bare, index)
        totals = np.array([np.bincount(group, row)[group] for row in counts])
        shares = counts / np.maximum(totals, 1)
        stranded = counts * ((shares[::-1] < shares / 5) & (totals[::-1] > 0))
        if (stranded.sum(axis=1) > _STRANDED_SHARE * sizes).all():
            one = int(stranded[0].argmax())
            other = int((counts[1] * (group == group[one])).argmax())
            warn(
                f"{corpus.periods[0]} and {corpus.periods[-1]} spell words differently, as in "
                f"{words[one]} and {words[other]}. To count them as one word, add --fold {fold}."
            )
            return
