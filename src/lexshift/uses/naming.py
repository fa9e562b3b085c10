"""Name a sense by its nearest other words in the corpus, and by a phrase that is typical of it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import regex
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Ids
from lexshift.corpus.text import Text
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Vectors, unit
from lexshift.uses.classes import capitals_mark_names
from lexshift.uses.clustering import NAME_WORDS, Clustered, Profiles, profile_type
from lexshift.uses.contexts import is_presentable

_TELLING_RATE = 0.0015  # of all tokens; a commoner word tells a reader little
_CANDIDATES = 40
_CONTRAST = 0.3  # the weight of the word's other senses, from which a name should lie far
_LONELY_SHARE = 0.05  # of all words have no neighbour that is near
_NEARER = 0.125  # of a near cosine: by so much a name is nearer to its sense than to the others
_GAUGED_WORDS = 500
_FITTING_SHARE = 0.9  # of a sense's uses
_STEM, _ENDING = 4, 3  # letters
_REACH = 3  # words
_FIXED_USES, _FIXED_SHARE, _MOST_FIXED = 5, 0.2, 3
_SPELLINGS = 5  # of so many uses of a phrase, the commonest wording is shown
_UNBROKEN = regex.compile(r"[^\p{P}]*(?:['’_-][^\p{P}]*)*")

Phrase = tuple[int, tuple[int, ...]]
"""The step from the word to the phrase's first word, and the ids of its words."""


class Lexicon:
    """The words that can name senses, each by all its uses, as a reader takes it in its usual sense."""

    def __init__(self, corpus: Corpus, ids: Ids, vectors: Vectors) -> None:
        distinct, rows = np.unique(ids, return_inverse=True)
        np.add.at(sums := np.zeros((len(distinct), vectors.shape[1]), np.float32), rows, vectors)
        counts = corpus.counts[:, distinct]
        is_capitalised = 2 * (corpus.capital_share[:, distinct] * counts).sum(axis=0) > counts.sum(axis=0)
        # A proper name lies near the sentences that have it, and would pass for their meaning.
        is_kept = is_telling(corpus, distinct) & ~(is_capitalised & capitals_mark_names(corpus))
        self._words, self._ids, self._vectors = corpus.words, distinct[is_kept], unit(sums[is_kept])

    def names(self, found: Clustered, centres: Vectors) -> Ids:
        """For each of a word's senses, the ids of the words that name it, and then -1s."""
        cosines, names = centres @ self._vectors.T, np.full((len(centres), NAME_WORDS), -1)
        for at, own in enumerate(cosines):
            others = np.delete(cosines, at, axis=0).max(axis=0, initial=0)
            rows = np.flatnonzero((own >= self._near) & (own - others >= _NEARER * self._near))
            ids = self._ids[rows[np.argsort(_CONTRAST * others[rows] - own[rows])[:_CANDIDATES]]]
            chosen = self._unrelated(found.rows["word"][0], ids, NAME_WORDS)
            names[at, : len(chosen)] = chosen
        return names

    @cached_property
    def _near(self) -> float:
        """The cosine at which nearly every word has some neighbour, under this encoder and in this text."""
        if len(self._ids) < 2:
            return 0
        cosines = self._vectors[:: -(-len(self._ids) // _GAUGED_WORDS)] @ self._vectors.T
        return float(np.quantile(np.partition(cosines, -2, axis=1)[:, -2], _LONELY_SHARE))

    def _unrelated(self, word: int, ids: Ids, count: int) -> Ids:
        chosen = [word]
        for other in ids.tolist():
            if len(chosen) <= count and not any(self._are_akin(other, own) for own in chosen):
                chosen.append(other)
        return np.array(chosen[1:], np.int64)

    def _are_akin(self, first: int, second: int) -> bool:
        """Whether two words seem to be forms of one, which would name nothing."""
        forms = [self._words[word].lower().partition("_")[0] for word in (first, second)]
        stem = max(_STEM, min(map(len, forms)) - _ENDING)
        return forms[0].startswith(forms[1][:stem]) or forms[1].startswith(forms[0][:stem])


def named_profiles(corpus: Corpus, senses: Sequence[Clustered], means: tuple[Ids, Ids, Vectors]) -> Profiles:
    """All the words' profiles in one table, with their `nearest`. `means` is what `word_means` gives."""
    lexicon, tables = Lexicon(corpus, *means[1:]), [np.empty(0, profile_type(means[2].shape[1]))]
    for found in senses:
        if found.profiles is not None:
            tables.append(own := found.profiles.copy())
            own["nearest"] = lexicon.names(found, own["centre"].astype(np.float32))
    return np.concatenate(tables)


def is_telling(corpus: Text, ids: Ids) -> NDArray[np.bool_]:
    """Whether each word is a content word. The id -1 is none."""
    most = max(_TELLING_RATE, 2 / len(corpus.words))  # a tiny vocabulary has no rare words
    is_rare = corpus.counts[:, ids].sum(axis=0) <= most * corpus.sizes.sum()
    return np.asarray(
        (ids >= 0) & is_rare & np.array([is_presentable(corpus.words[word]) for word in ids], bool)
    )


def typical_phrases(corpus: Corpus, uses: Uses, senses: Ids, typicality: Sequence[float]) -> list[str]:
    """For each sense, the phrase that most sets it apart, among those that fit its periods; or ''."""
    everywhere, places, found = corpus.uses(uses.words[0]), _phrases(uses), []
    around = everywhere.around(np.arange(-_REACH, _REACH + 1))

    def fits(phrase: Phrase, counts: Ids) -> bool:
        start, words = _REACH + phrase[0], phrase[1]
        periods = everywhere.periods[(around[:, start : start + len(words)] == words).all(axis=1)]
        if len(periods) and not corpus.group_by:  # a gap between two periods that have it is taken for luck
            periods = np.arange(periods.min(), periods.max() + 1)
        return bool(counts[np.unique(periods)].sum() >= _FITTING_SHARE * counts.sum())

    for sense in range(1, senses.max(initial=0) + 1):
        counts = np.bincount(uses.periods[senses == sense], minlength=len(corpus.periods))
        choices = sorted(
            (len(rows) - 2 * len(own), -max(typicality[at] for at in own), phrase, own)
            for phrase, rows in places.items()
            if 2 * len(own := [at for at in rows if senses[at] == sense]) > len(rows)
        )
        fitting = (_written(uses, own, phrase) for *_, phrase, own in choices if fits(phrase, counts))
        found.append(next(filter(None, fitting), ""))
    return found


def fixed_phrases(uses: Uses, senses: Ids) -> list[list[str]]:
    """For each sense, the phrases that have a fifth of its uses in some period, the commonest first."""
    places, found = _phrases(uses), []
    for sense in range(1, senses.max(initial=0) + 1):
        counts, choices = np.bincount(uses.periods[senses == sense]), []
        for phrase, rows in places.items():
            if len(own := [at for at in rows if senses[at] == sense]) >= _FIXED_USES:
                held = np.bincount(uses.periods[own], minlength=len(counts))
                if held[held >= _FIXED_SHARE * counts].sum() >= _FIXED_USES:
                    choices.append((-len(own), _written(uses, own, phrase)))
        found.append([text for _, text in sorted(choices) if text][:_MOST_FIXED])
    return found


def _phrases(uses: Uses) -> dict[Phrase, list[int]]:
    """The words from a use to the nearest content word on each side, and the uses that have them."""
    around, places = uses.around(np.arange(-_REACH, _REACH + 1)), defaultdict(list)
    telling = set((ids := np.unique(around))[is_telling(uses.corpus, ids)].tolist())
    for at, words in enumerate(around.tolist()):
        for side in (-1, 1):
            steps = (side * n for n in range(1, _REACH + 1) if words[_REACH + side * n] in telling)
            if step := next(steps, 0):
                first, last = sorted((0, step))
                places[first, tuple(words[_REACH + first : _REACH + last + 1])].append(at)
    return places


def _written(uses: Uses, rows: list[int], phrase: Phrase) -> str:
    """A phrase as these uses have it. Words with punctuation between them are no phrase, and give ''."""
    texts = []
    for at in rows[:: -(-len(rows) // _SPELLINGS)]:
        period, sentence = int(uses.periods[at]), int(uses.sentences[at])
        text, spans = uses.corpus.spans(period, sentence)
        first = int(uses.positions[at] - uses.corpus.offsets(period)[sentence]) + phrase[0]
        texts.append(" ".join(text[spans[first][0] : spans[first + len(phrase[1]) - 1][1]].split()))
    text = max(texts, key=lambda own: (texts.count(own), own.islower()))
    return text if _UNBROKEN.fullmatch(text) else ""
