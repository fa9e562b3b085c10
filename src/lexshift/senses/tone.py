"""Whether a word grew broader or narrower, and its contexts better or worse, against ordinary words."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import starmap
from typing import NamedTuple

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Ids
from lexshift.corpus.units import Units
from lexshift.corpus.uses import Uses
from lexshift.explain.timeline import Series
from lexshift.senses.classifier import Floats
from lexshift.uses.sampling import ordinary_words
from lexshift.uses.table import UseTable

Norms = Mapping[str, float]
"""Words with their valence, on any scale on which higher is better."""

_USES = 200  # of the word in each period
_ORDINARY_FOR_BREADTH, _ORDINARY_FOR_VALENCE = (20, 8), (200, 50)  # words, and uses of each in a period
_STEPS = np.array([*range(-5, 0), *range(1, 6)])
_COMMON_WORDS, _MOST_CAPITALS = 1000, 0.2  # of so many words, English gives a tenth a capital, German 0.3
_FEWEST_UNITS = 5
_Z = 1.96
_LEVEL = 0.005  # strict, since a word is tested twice and the errors are approximate


class Trend(NamedTuple):
    """By period, how far the word lies above ordinary words. `direction` is 1, -1, or 0 if within chance."""

    series: Series
    direction: int


def breadth(table: UseTable, word: int) -> Trend:
    """A use's breadth is its mean cosine distance to the word's uses in other documents of its period."""

    def of_word(word: int, size: int, units: Units) -> Floats:
        uses = table.corpus.uses(word).sample(size)
        vectors, own = table.of(uses), units.of(uses)
        values = np.full(len(uses), np.nan)
        for rows in (np.flatnonzero(uses.periods == period) for period in np.unique(uses.periods)):
            is_pair = own[rows, None] != own[rows]
            cosines = vectors[rows] @ vectors[rows].T * is_pair
            with np.errstate(invalid="ignore"):  # all of them are from one document
                values[rows] = 1 - cosines.sum(axis=1) / is_pair.sum(axis=1)
        # Each use is in the others' values too, which makes their mean vary twice as much as they suggest.
        return np.asarray(_by_period(values, uses, own) * [[1], [2], [1]])

    return _trend(table.corpus, _against_ordinary(table.corpus, word, of_word, *_ORDINARY_FOR_BREADTH))


def valence(corpus: Corpus, word: int, norms: Norms) -> Trend:
    """A use's valence is the sum over the ten words around it, each in deviations from the norms' mean.

    A word that is part of a name counts for nothing: the United Nations are not pleasantly united.
    """
    values = np.array(list(norms.values()))
    scores = np.array(
        [norms.get(own, norms.get(own.partition("_")[0].lower(), np.nan)) for own in corpus.words]
    )
    scores = np.append(np.nan_to_num((scores - values.mean()) / (values.std() or 1)), 0)
    capital_shares = np.pad(corpus.capital_share * _capitals_mark_names(corpus), ((0, 0), (0, 1)))

    def of_word(word: int, size: int, units: Units) -> Floats:
        uses = corpus.uses(word) if size == _USES else corpus.uses(word).sample(size)
        around = scores[neighbours := uses.neighbours(_STEPS)]
        rows, columns = np.nonzero(around * capital_shares[uses.periods[:, None], neighbours])
        suspects = Uses(corpus, uses.periods[rows], uses.positions[rows] + _STEPS[columns])
        is_name = np.array(list(starmap(_is_in_name, suspects.written())), bool)
        around[rows[is_name], columns[is_name]] = 0
        return _by_period(around.sum(axis=1), uses, units.of(uses))

    return _trend(corpus, _against_ordinary(corpus, word, of_word, *_ORDINARY_FOR_VALENCE))


@cache
def english_norms() -> Norms:
    """VADER's lexicon, which ten people rated (Hutto and Gilbert 2014)."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return dict(SentimentIntensityAnalyzer().lexicon)


def _capitals_mark_names(corpus: Corpus) -> bool:
    """They do not in a text that gives one to every noun, as German does, or that is all in capitals."""
    totals = corpus.counts.sum(axis=0)
    common = np.argsort(-totals, kind="stable")[: min(_COMMON_WORDS, np.count_nonzero(totals))]
    shares = np.average(corpus.capital_share[:, common], axis=0, weights=corpus.counts[:, common])
    return bool(shares.mean() < _MOST_CAPITALS)


def _is_in_name(left: str, word: str, right: str) -> bool:
    """A sentence's first word has a capital anyway, so there the next word decides."""
    return word[:1].isupper() and (any(map(str.isalnum, left)) or right.lstrip()[:1].isupper())


def _by_period(values: Floats, uses: Uses, units: Ids) -> Floats:
    """Three rows: each period's mean, its standard error over the units, and its number of uses."""
    figures = np.full((3, len(uses.corpus.periods)), np.nan)
    for period in np.unique(uses.periods[np.isfinite(values)]):
        here = (uses.periods == period) & np.isfinite(values)
        mean, rows = values[here].mean(), np.unique(units[here], return_inverse=True)[1]
        departures = np.bincount(rows, values[here] - mean)
        n = len(departures)
        error = np.sqrt(n / (n - 1) * departures @ departures) / here.sum() if n >= _FEWEST_UNITS else np.nan
        figures[:, period] = mean, error, here.sum()
    return figures


def _against_ordinary(
    corpus: Corpus, word: int, of_word: Callable[[int, int, Units], Floats], words: int, size: int
) -> Floats:
    """The word's figures less the ordinary words' mean, whose own error is added."""
    import pandas as pd

    units = Units(corpus)
    mean, error, uses = of_word(word, _USES, units)
    others = [other for other in ordinary_words(corpus, words).tolist() if other != word]
    ordinary = pd.DataFrame(
        [of_word(other, size, units)[0] for other in others], columns=range(len(mean)), dtype=float
    )
    # Each word is taken less its own mean, so that it does not matter which words a period lacks.
    moves = ordinary.sub(ordinary.mean(axis=1), axis=0)
    usual = ordinary.mean(axis=1).mean() + moves.mean().to_numpy()
    return np.array([mean - usual, np.hypot(error, moves.sem().to_numpy() * 2**0.5), np.nan_to_num(uses)])


def _trend(corpus: Corpus, figures: Floats) -> Trend:
    """The direction is that of a line through the periods, each weighted by its precision."""
    from scipy.special import ndtri

    mean, error, uses = figures
    mean = np.where(np.isfinite(error), mean, np.nan)
    series = Series(mean, mean - _Z * error, mean + _Z * error, uses.astype(np.int64))
    known = np.isfinite(mean)
    if corpus.group_by or known.sum() < 2:
        return Trend(series, 0)
    weights, times = 1 / (error[known] ** 2 + 1e-12), np.flatnonzero(known)
    times = times - np.average(times, weights=weights)
    z = weights * times @ mean[known] / np.sqrt(weights @ times**2)
    return Trend(series, int(np.sign(z)) if abs(z) > -ndtri(_LEVEL / 2) else 0)
