"""Name a sense by its nearest other words in the corpus, and by a phrase that is typical of it."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Vectors, unit
from lexshift.uses.clustering import NAME_WORDS, Profiles, profile_type
from lexshift.uses.contexts import is_presentable

_TELLING_RATE = 0.0015  # of all tokens; a commoner word tells a reader little
_CANDIDATES = 40
_CONTRAST = 0.3  # the weight of the word's other senses, from which a name should lie far
_STEM, _ENDING = 4, 3  # letters
_REACH = 3  # words


class Lexicon:
    """The words that can name senses. `ids` has one for each vector, and a word may have several."""

    def __init__(self, corpus: Corpus, ids: Ids, vectors: Vectors) -> None:
        is_kept = is_telling(corpus, ids)
        self._words, self._ids, self._vectors = corpus.words, ids[is_kept], unit(vectors[is_kept])

    def nearest(self, word: int, centres: Vectors, count: int = NAME_WORDS) -> Ids:
        """For each of a word's senses, the ids of the words that name it, and then -1s."""
        others = (centres.sum(axis=0) - centres) / max(1, len(centres) - 1)
        names = np.full((len(centres), count), -1)
        for row, cosines in zip(names, (centres - _CONTRAST * others) @ self._vectors.T, strict=True):
            chosen = [word]
            for other in self._ids[np.argsort(-cosines)[:_CANDIDATES]].tolist():
                if len(chosen) <= count and not any(self._are_akin(other, own) for own in chosen):
                    chosen.append(other)
            row[: len(chosen) - 1] = chosen[1:]
        return names

    def _are_akin(self, first: int, second: int) -> bool:
        """Whether two words seem to be forms of one, which would name nothing."""
        forms = [self._words[word].lower().partition("_")[0] for word in (first, second)]
        stem = max(_STEM, min(map(len, forms)) - _ENDING)
        return forms[0].startswith(forms[1][:stem]) or forms[1].startswith(forms[0][:stem])


def with_nearest_words(corpus: Corpus, by_word: list[Profiles], means: tuple[Ids, Ids, Vectors]) -> Profiles:
    """All the profiles in one table, with their `nearest`. `means` is what `word_means` gives.

    A word whose senses are known names others by each of them, and any other word by all of its uses.
    """
    _, ids, vectors = means
    profiles = np.concatenate([np.empty(0, profile_type(vectors.shape[1])), *by_word])
    is_plain = ~np.isin(ids, profiles["word"])
    plain, rows = np.unique(ids[is_plain], return_inverse=True)
    np.add.at(sums := np.zeros((len(plain), vectors.shape[1]), np.float32), rows, vectors[is_plain])
    lexicon = Lexicon(corpus, np.append(plain, profiles["word"]), np.vstack([sums, profiles["centre"]]))
    if by_word:
        profiles["nearest"] = np.vstack(
            [lexicon.nearest(own["word"][0], own["centre"].astype(np.float32)) for own in by_word]
        )
    return profiles


def is_telling(corpus: Corpus, ids: Ids) -> NDArray[np.bool_]:
    """Whether each word is a content word. The id -1 is none."""
    most = max(_TELLING_RATE, 2 / len(corpus.words))  # a tiny vocabulary has no rare words
    is_rare = corpus.counts[:, ids].sum(axis=0) <= most * corpus.sizes.sum()
    return np.asarray(
        (ids >= 0) & is_rare & np.array([is_presentable(corpus.words[word]) for word in ids], bool)
    )


def typical_phrases(corpus: Corpus, uses: Uses, senses: Ids, typicality: Sequence[float]) -> list[str]:
    """For each sense, the words from a use to a near content word that most sets it apart, as written."""
    around = uses.around(np.arange(-_REACH, _REACH + 1))
    telling = set((ids := np.unique(around))[is_telling(corpus, ids)].tolist())
    phrases = [dict(_phrases(row.tolist(), telling)) for row in around]
    everywhere, found = Counter(phrase for own in phrases for phrase in own), []
    for sense in range(1, senses.max(initial=0) + 1):
        members = np.flatnonzero(senses == sense).tolist()
        counts = Counter(phrase for at in members for phrase in phrases[at])
        choices = [
            (2 * counts[phrase] - everywhere[phrase], typicality[at], at, steps)
            for at in members
            for phrase, steps in phrases[at].items()
        ]
        found.append(_written(uses, *max(choices)[2:]) if choices else "")
    return found


def _phrases(words: list[int], telling: set[int]) -> Iterator[tuple[tuple[int, ...], tuple[int, int]]]:
    """The words up to the nearest content word on each side, with the steps to their two ends."""
    for side in (-1, 1):
        if step := next((side * n for n in range(1, _REACH + 1) if words[_REACH + side * n] in telling), 0):
            first, last = sorted((0, step))
            yield tuple(words[_REACH + first : _REACH + last + 1]), (first, last)


def _written(uses: Uses, index: int, steps: tuple[int, int]) -> str:
    period, sentence = int(uses.periods[index]), int(uses.sentences[index])
    text, spans = uses.corpus.spans(period, sentence)
    place = int(uses.positions[index] - uses.corpus.offsets(period)[sentence])
    return " ".join(text[spans[place + steps[0]][0] : spans[place + steps[1]][1]].split())
