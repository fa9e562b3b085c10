"""The `ensemble`: the mean of several models' calibrated scores. It trains nothing."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.scoring.calibration import standardise
from lexshift.scoring.run import Run


def combine(corpus: Corpus, members: Sequence[Run]) -> Run:
    """One run from one run of each member, over the words that all of them score."""
    ids = reduce(np.intersect1d, [run.ids for run in members])
    scores = np.mean([run.pick(standardise(corpus, run), ids) for run in members], axis=0)
    cosines = [run.cosines_of(ids) for run in members if run.cosines is not None]
    return Run(ids, scores, np.mean(cosines, axis=0) if cosines else None, from_similarity=False)
