"""The `calibrated` threshold: a word is judged against the dictionary's words of like frequency."""

import numpy as np

from lexshift.change.run import Floats, Run, dictionary
from lexshift.corpus.corpus import Corpus

TARGET_LEVEL = 0.1
DISCOVERY_LEVEL = 0.1


def standardise(corpus: Corpus, run: Run) -> Floats:
    from scipy.spatial import KDTree

    reference = dictionary(corpus, run)
    tree = KDTree(np.log(corpus.counts[[0, -1]][:, reference].T))
    _, near = tree.query(np.log(corpus.counts[[0, -1]][:, run.ids].T), min(200, len(reference)))
    peers = run.scores_of(reference)[near]
    return (run.scores - peers.mean(axis=1)) / np.maximum(peers.std(axis=1), 1e-12)


def p_values(z: Floats) -> Floats:
    from scipy.special import ndtr

    return np.asarray(ndtr(-z))


def q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg's adjusted p-values."""
    order = np.argsort(p, kind="stable")
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate((p[order] * len(p) / np.arange(1, len(p) + 1))[::-1])[::-1]
    return q


def check_comparable(corpus: Corpus) -> None:
    pass
