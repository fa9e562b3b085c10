"""A word over the periods: how its use leans, how common it is, and how similar it stays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexshift.change.run import Floats, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Split
from lexshift.corpus.units import Units
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import unit
from lexshift.models.space import Space
from lexshift.uses.votes import Votes, ballots_of, voters_of

FEW_USES = 20
"""What rests on fewer uses in a period is shown as weak, and makes no headline."""

_COMPARABLE_WORDS, _FEWEST_COMPARABLE = 200, 40
_SAME_VECTOR = 1 - 1e-5


class Series(NamedTuple):
    """One value a period, NaN for none, with a range around or beside it, and the uses that it rests on."""

    values: Floats
    low: Floats
    high: Floats
    uses: Ids


@dataclass(frozen=True)
class Timeline:
    """The measure that dates a change: how far each period's documents lean to one side of the word's split.

    A document's lean is its vote along the line from the other documents' mean vote on the first side of
    the split to theirs on the second, which `side` names. Its own vote is left out of that line, or even
    noise would show a step.
    """

    lean: Series
    side: str


@dataclass(frozen=True)
class Similarity:
    """One cosine a period between the model's vectors. It is NaN where the word has under five uses.

    Attributes
    ----------
    start : the first period in which the word has many uses or, without any such, the first that has it.
    from_start : with that period. Its range holds 95% of the words with about the same counts in the two.
    typical : the median of those words.
    pointwise : with the latest earlier period that has the word.
    cumulative : between the running sum of its vectors before and after this period is added.
    """

    start: int
    from_start: Series
    typical: Floats
    pointwise: Floats
    cumulative: Floats


def timelines(corpus: Corpus, ids: Ids, stated: Sequence[Split | None]) -> Iterator[Timeline | None]:
    """For each word, its lean across the split that its row states, or else across its best one."""
    units, distinct = Units(corpus), np.unique(ids)
    voters = dict(zip(distinct, voters_of(units, distinct), strict=True))
    for word, split in zip(ids, stated, strict=True):
        counts = corpus.counts[:, word]
        votes = ballots_of(units, voters[word], counts).telling
        yield _timeline(corpus, votes, split or votes.split(corpus), counts) if votes else None


def _timeline(corpus: Corpus, votes: Votes, split: Split, counts: Ids) -> Timeline:
    sides, vectors = split.sides(votes.periods), votes.vectors.astype(float)
    sizes, sums = np.bincount(sides, minlength=2), np.eye(2)[sides].T @ vectors
    means = sums / np.maximum(sizes, 1)[:, None]
    own_side = (sums[sides] - vectors) / np.maximum(sizes[sides] - 1, 1)[:, None]
    lines = (own_side - means[1 - sides]) * (2 * sides - 1)[:, None]
    leans = (vectors * unit(lines)).sum(axis=1)

    n = np.bincount(votes.periods, minlength=len(counts))
    values = np.bincount(votes.periods, leans, len(counts)) / np.where(n, n, np.nan)
    spread = (leans - (np.bincount(sides, leans, 2) / np.maximum(sizes, 1))[sides]).std()
    reach = 1.96 * spread / np.sqrt(np.maximum(n, 1))
    return Timeline(Series(values, values - reach, values + reach, counts), split.names(corpus)[1])


def frequency(corpus: Corpus, uses: Uses) -> Series:
    """Uses per million words, with a 95% interval.

    Words come in bursts, so Poisson's exact interval is widened by how unevenly the documents use the word.
    """
    from scipy.special import gammaincinv

    uses = uses.select(uses.positions < corpus.sizes[uses.periods])  # the others are set aside
    counts = np.bincount(uses.periods, minlength=len(corpus.periods))
    burstiness = np.ones(len(counts))
    for period in np.flatnonzero(counts).tolist():
        lengths = corpus.document_sizes(period)
        if (n := len(lengths)) > 1:
            seen = np.bincount(uses.documents[uses.periods == period], minlength=n)
            variance = n / (n - 1) * ((seen - counts[period] * lengths / lengths.sum()) ** 2).sum()
            burstiness[period] = max(1, variance / counts[period])
    worth, scale = counts / burstiness, 1e6 * burstiness / corpus.sizes
    low = np.where(counts > 0, gammaincinv(np.maximum(worth, 1e-9), 0.025), 0)
    return Series(worth * scale, low * scale, gammaincinv(worth + 1, 0.975) * scale, counts)


def similarity(corpus: Corpus, spaces: Sequence[Space], word: int) -> Similarity | None:
    """None unless the word has a vector of its own in two periods."""
    counts = corpus.counts[:, word]
    vectors = np.array([space.unit(np.array([word]))[0] for space in spaces])
    used = [p for p, vector in enumerate(vectors) if counts[p] >= DICTIONARY_MIN_COUNT and vector.any()]
    if len(used) < 2 or (vectors[used] @ vectors[used[0]]).min() > _SAME_VECTOR:
        return None
    start = next((period for period in used if counts[period] >= FEW_USES), used[0])
    from_start, low, typical, high, pointwise, cumulative = np.full((6, len(counts)), np.nan)
    from_start[used], total = vectors[used] @ vectors[start], vectors[used[0]]
    for earlier, period in pairwise(used):
        new_total = unit((total + vectors[period])[None])[0]
        pointwise[period], cumulative[period] = vectors[period] @ vectors[earlier], new_total @ total
        total = new_total
    for period in used:
        if len(cosines := _of_comparable_words(corpus, spaces, word, start, period)) >= _FEWEST_COMPARABLE:
            low[period], typical[period], high[period] = np.quantile(cosines, [0.025, 0.5, 0.975])
    series = Series(from_start.clip(-1, 1), low, high, np.minimum(counts, counts[start]))
    return Similarity(start, series, typical, pointwise, cumulative)


def _of_comparable_words(
    corpus: Corpus, spaces: Sequence[Space], word: int, start: int, period: int
) -> Floats:
    """The cosines between two periods of the words whose counts there are nearest to this word's."""
    first, other = spaces[start], spaces[period]
    both = first.ids[other.rows(first.ids) >= 0]
    logs = np.log1p(corpus.counts[[[start], [period]], np.append(both, word)])
    gaps = ((logs[:, :-1] - logs[:, -1:]) ** 2).sum(axis=0)
    alike = both[np.argpartition(gaps, min(_COMPARABLE_WORDS, len(both) - 1))[:_COMPARABLE_WORDS]]
    cosines = (first.unit(alike) * other.unit(alike)).sum(axis=1)
    # Under `tr`, most words have one vector for all periods.
    return np.asarray(cosines[cosines < _SAME_VECTOR])
