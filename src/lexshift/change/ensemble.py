"""The `ensemble`: the mean of several models' calibrated scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from lexshift.change.calibration import standardise
from lexshift.change.run import Run
from lexshift.corpus.corpus import Corpus
from lexshift.models.base import Names, Scorer


@dataclass(kw_only=True, eq=False)
class Ensemble(Scorer):
    """Trains nothing itself: its runs are made by `combine` from those of the `models` that it names."""

    models: Names = ("twec", "dwe", "tr-all")

    description = "the mean of several models' scores, each corrected for frequency"

    @property
    def members(self) -> tuple[str, ...]:
        return self.models


def combine(corpus: Corpus, members: Sequence[Run]) -> Run:
    """One run from one run of each member, over the words that all of them score."""
    ids = reduce(np.intersect1d, [run.ids for run in members])
    scores = np.mean([run.pick(standardise(corpus, run), ids) for run in members], axis=0)
    cosines = [run.cosines_of(ids) for run in members if run.cosines is not None]
    counts = next(
        (run.counts[:, run.ids.searchsorted(ids)] for run in members if run.counts is not None), None
    )
    run = Run(ids, scores, np.mean(cosines, axis=0) if cosines else None, counts=counts)
    sampling = next((member for member in members if member.clusters is not None), run)
    return replace(
        run, clusters=sampling.clusters, profiles=sampling.profiles, judgements=sampling.judgements
    )
