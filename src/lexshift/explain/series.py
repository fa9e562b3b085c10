"""A word's frequency and similarity in each period, with what is needed to judge them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexshift.change.run import DICTIONARY_MIN_COUNT, Floats, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.uses import Uses
from lexshift.explain.explanation import FEW_USES
from lexshift.models.space import Space

_COMPARABLE_WORDS, _FEWEST_COMPARABLE = 200, 40


class Series(NamedTuple):
    """One value a period, NaN for none, with a range around or beside it, and the uses that it rests on."""

    values: Floats
    low: Floats
    high: Floats
    uses: Ids


def frequency(uses: Uses) -> Series:
    """Uses per million words, with a 95% interval.

    Words come in bursts, so Poisson's exact interval is widened by how unevenly the documents use the word.
    """
    from scipy.special import gammaincinv

    corpus = uses.corpus
    counts, sizes = np.bincount(uses.periods, minlength=len(corpus.periods)), corpus.counts.sum(axis=1)
    burstiness = np.ones(len(counts))
    for period in np.flatnonzero(counts).tolist():
        lengths = np.diff(corpus.offsets(period)[[*corpus.document_starts(period), -1]])
        if (n := len(lengths)) > 1:
            seen = np.bincount(uses.documents[uses.periods == period], minlength=n)
            variance = n / (n - 1) * ((seen - counts[period] * lengths / lengths.sum()) ** 2).sum()
            burstiness[period] = max(1, variance / counts[period])
    worth, scale = counts / burstiness, 1e6 * burstiness / sizes
    low = np.where(counts > 0, gammaincinv(np.maximum(worth, 1e-9), 0.025), 0)
    return Series(worth * scale, low * scale, gammaincinv(worth + 1, 0.975) * scale, counts)


def similarity(corpus: Corpus, spaces: Sequence[Space], word: int) -> tuple[Series, int] | None:
    """The cosine to the first period that has many uses of the word, and that period; None without vectors.

    One training gives a cosine no interval of its own. The range is where 95% of the words lie that have
    about the same counts in the two periods.
    """
    counts, ids = corpus.counts[:, word], np.array([word])
    used = [
        p for p, space in enumerate(spaces) if counts[p] >= DICTIONARY_MIN_COUNT and space.unit(ids).any()
    ]
    if len(used) < 2:
        return None
    start = next((period for period in used if counts[period] >= FEW_USES), used[0])
    values, low, high = np.full((3, len(counts)), np.nan)
    for period in used:
        first, other = spaces[start], spaces[period]
        values[period] = first.unit(ids)[0] @ other.unit(ids)[0]
        both = np.intersect1d(first.ids, other.ids)
        gaps = np.log1p(corpus.counts[[start, period]][:, both]) - np.log1p(counts[[start, period], None])
        alike = both[np.argsort((gaps**2).sum(axis=0), kind="stable")[:_COMPARABLE_WORDS]]
        cosines = (first.unit(alike) * other.unit(alike)).sum(axis=1)
        if len(cosines := cosines[cosines < 1 - 1e-5]) >= _FEWEST_COMPARABLE:  # `tr` shares most vectors
            low[period], high[period] = np.quantile(cosines, [0.025, 0.975])
    if np.nanmin(values) > 1 - 1e-5:
        return None
    return Series(values, low, high, np.minimum(counts, counts[start])), start
