"""Calibration: a word's score is judged against comparable words of the dictionary.

A raw score mostly reflects how much text its two vectors were learnt from, how crowded the word's part of
the space is, and how far its whole semantic field has drifted. All three are taken out with medians,
quartiles and clipped fits, which the words that did change hardly move. No gold is used, and no other target.
"""

import numpy as np
from numpy.typing import NDArray

from lexshift.change.run import Floats, Run, dictionary, side_counts
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, smaller_counts
from lexshift.errors import InputError

_PEERS = 300
_FEWEST_PEERS = 10
_FEWEST_PAST_BEND = 50
_KNOTS = 200
_QUARTILES_PER_SIGMA = 1.349
_CLIP = 2  # deviations; so that one word that changed does not speak for the others
_FIELD_PRIOR_WORDS = 5


def check_comparable(corpus: Corpus) -> None:
    """Refuse, before any training, a corpus with too few words to compare with."""
    _check_peers(int((smaller_counts(corpus) >= DICTIONARY_MIN_COUNT).sum()))


def standardise(corpus: Corpus, run: Run) -> Floats:
    """For each of the run's words, a z-score: how far above comparable words it lies, in their deviations."""
    peers, counts = dictionary(corpus, run), side_counts(corpus, run)
    _check_peers(len(peers))
    is_peer = np.isin(run.ids, peers)
    # Sampling noise adds up as 1/n1 + 1/n2. Matching on the two counts apart would compare a word whose use
    # has soared with others like it, which have mostly changed as well.
    with np.errstate(divide="ignore"):  # an imported system may score a word that a period lacks
        evidence = -np.log((1 / counts).sum(axis=0))
    evidence = evidence.clip(evidence[is_peer].min(), evidence[is_peer].max())

    def for_frequency(values: Floats) -> Floats:
        values = values / (np.abs(values).max() or 1)
        return _among_peers(values - _trend(values, evidence, is_peer), evidence, is_peer)

    def beyond(z: Floats, predictors: Floats) -> Floats:
        slopes = np.linalg.lstsq(predictors[is_peer], z[is_peer].clip(-_CLIP, _CLIP))[0]
        return _among_peers(z - predictors @ slopes, evidence, is_peer)

    z = for_frequency(run.scores)
    if run.centre_cosines is not None:
        z = beyond(z, np.column_stack([*map(for_frequency, run.centre_cosines)]).clip(-2 * _CLIP, 2 * _CLIP))
    if run.fields is not None:
        z = beyond(z, _field_drift(z, run.fields, is_peer)[:, None])
    return z


def p_values(z: Floats) -> Floats:
    """The share of a Gaussian fitted to the comparable words that lies above each word."""
    from scipy.special import ndtr

    return np.asarray(ndtr(-z))


def score_at(p: float) -> float:
    """The z-score that has this p-value."""
    from scipy.special import ndtri

    return -float(ndtri(p))


def q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg's adjusted p-values. A NaN stays, and does not count."""
    from scipy.stats import false_discovery_control

    q = p.copy()
    q[np.isfinite(p)] = false_discovery_control(p[np.isfinite(p)])
    return q


def _check_peers(words: int) -> None:
    if words < _FEWEST_PEERS:
        raise InputError(
            f"Calibration needs {_FEWEST_PEERS} words with {DICTIONARY_MIN_COUNT} uses in each of two "
            f"periods, and has {words}. Give more text, or use --model twec --threshold mu-sigma."
        )


def _trend(scores: Floats, evidence: Floats, is_peer: NDArray[np.bool_]) -> Floats:
    """A broken line of least absolute deviations. The commonest words lie too far apart for peers alone."""
    # A bend where the better attested half begins, another at the quarter, and so on (Zipf's law).
    halvings = np.arange(1, np.log2(is_peer.sum() / _FEWEST_PAST_BEND))
    bends = [evidence.min(), *np.quantile(evidence[is_peer], 1 - 0.5**halvings)]
    pieces = np.column_stack([np.ones(len(scores)), *(np.maximum(evidence - bend, 0) for bend in bends)])
    x, y, weights = np.ascontiguousarray(pieces[is_peer].T), scores[is_peer], np.ones(is_peer.sum())
    for _ in range(10):
        weighted = x * weights  # with so few columns, the normal equations are exact enough and much quicker
        coefficients = np.linalg.lstsq(weighted @ x.T, weighted @ y, rcond=1e-13)[0]
        errors = np.abs(y - coefficients @ x)
        weights = 1 / np.maximum(errors, 0.3 * np.median(errors) + 1e-12)
    return np.asarray(pieces @ coefficients)


def _among_peers(values: Floats, evidence: Floats, is_peer: NDArray[np.bool_]) -> Floats:
    """Standardise by the median and quartiles of the `_PEERS` words that are nearest in rank of evidence."""
    order = np.argsort(evidence[is_peer], kind="stable")
    peers, places = values[is_peer][order], evidence[is_peer][order]
    size = min(_PEERS, len(peers))
    starts = np.unique(np.linspace(0, len(peers) - size, _KNOTS).astype(int))
    windows = np.lib.stride_tricks.sliding_window_view(peers, size)[starts]
    low, median, high = _quartiles(windows)
    # Where most scores are equal the quartiles meet; the plain deviation then keeps z finite and modest.
    spread = np.where(high - low > 1e-9, (high - low) / _QUARTILES_PER_SIGMA, windows.std(axis=1))
    knots = places[starts + size // 2]
    offsets, spreads = values - np.interp(evidence, knots, median), np.interp(evidence, knots, spread)
    return np.where(spreads > 1e-9, offsets / np.maximum(spreads, 1e-9), 0.0)


def _quartiles(rows: Floats) -> Floats:
    """As `numpy.quantile` gives them for each row. Sorting is several times quicker than its selection."""
    shares, below = np.modf(np.array([0.25, 0.5, 0.75]) * (rows.shape[1] - 1))
    ordered, places = np.sort(rows), below.astype(int)
    return np.asarray((ordered[:, places] + shares * (ordered[:, places + 1] - ordered[:, places])).T)


def _field_drift(z: Floats, fields: NDArray[np.int16], is_peer: NDArray[np.bool_]) -> Floats:
    """For each word, the mean z of the other words of its fields, shrunk where they are few."""
    votes = z.clip(-_CLIP, _CLIP) * is_peer
    means = [
        (np.bincount(field, votes)[field] - votes)
        / (np.bincount(field, is_peer)[field] - is_peer + _FIELD_PRIOR_WORDS)
        for field in fields
    ]
    return np.asarray(np.mean(means, axis=0))
