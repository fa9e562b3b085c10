"""How alike a word is in two aligned spaces."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, field_validator

from lexshift.change.fields import centre_cosines, semantic_fields
from lexshift.change.run import Floats, Ids, Run
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Splits
from lexshift.errors import unknown
from lexshift.models.base import Model, Share, Whole
from lexshift.models.space import Space, blocks, cosines, normalise
from lexshift.uses.votes import best_splits

_SAME_VECTOR = 1e-5  # of the cosine
_QUERY_ROWS = 256
_GATHERED_VECTORS = 8192


class Measure(BaseModel):
    """`neighbours` is the size of a neighbourhood, and `move_weight` the cosine's share of `move`."""

    model_config = ConfigDict(frozen=True)

    measure: str = "cosine"
    neighbours: Annotated[Whole, Field(ge=1, le=1_000)] = 25
    move_weight: Share = 0.5

    @field_validator("measure")
    @classmethod
    def _known(cls, name: str) -> str:
        if (name := name.lower().replace("neighborhood", "neighbourhood")) not in MEASURES:
            raise unknown("measure", name, MEASURES)
        return name

    def parameters(self) -> dict[str, object]:
        """Those settings that this measure uses."""
        used = {"cosine": 1, "neighbourhood": 2, "move": 3}[self.measure]
        return {name: getattr(self, name) for name in list(Measure.model_fields)[:used]}

    def of_spaces(self, first: Space, last: Space, ids: Ids, candidates: tuple[Ids, Ids]) -> Run:
        """Score `ids`. `candidates` are the words that may be neighbours in each of the two spaces."""
        similarity = MEASURES[self.measure](self, first, last, ids, candidates).clip(-1, 1)
        ids, similarity = ids[np.isfinite(similarity)], similarity[np.isfinite(similarity)]
        run = Run(ids, 1 - similarity, cosines(first, last, ids), from_similarity=True)
        common = reduce(np.intersect1d, candidates, ids)
        if (fields := semantic_fields(first, ids, common)) is None:
            return run
        return replace(run, fields=fields, centre_cosines=centre_cosines(first, last, ids, fields, common))

    def of_model(self, model: Model, corpus: Corpus) -> Run:
        if model.takes_measure:
            return self.across_splits(corpus, model.spaces_, model.ids_)
        if not model.needs_uses:
            return Run(model.ids_, model.scores_, model.similarity_, model.similarity_ is not None)
        return Run(
            model.ids_,
            model.scores_,
            model.similarity_,
            clusters=model.clusters_,
            profiles=model.profiles_,
            judgements=model.judgements_,
            counts=best_splits(corpus).totals(corpus.counts)[:, model.ids_],
        )

    def across_splits(self, corpus: Corpus, spaces: Sequence[Space], ids: Ids) -> Run:
        """Score `ids` between the two sides of their best splits, and any word that an end period lacks."""
        splits = best_splits(corpus)
        counts, (first, last) = splits.totals(corpus.counts), _pooled(corpus, spaces, splits)
        # Under `tr`, a word that is no target has one vector for all periods, and so no score.
        has_moved = cosines(first, last, first.ids) < 1 - _SAME_VECTOR
        ids = np.union1d(ids, first.ids[has_moved & ~corpus.counts[[0, -1]][:, first.ids].all(axis=0)])
        common = counts >= DICTIONARY_MIN_COUNT
        run = self.of_spaces(
            first, last, ids, (first.ids[common[0, first.ids]], last.ids[common[1, last.ids]])
        )
        return replace(run, counts=counts[:, run.ids])


def _pooled(corpus: Corpus, spaces: Sequence[Space], splits: Splits) -> Sequence[Space]:
    """Each word's vector on either side of its split. A period weighs as the root of its uses."""
    if len(spaces) == 2:
        return spaces
    ids = reduce(np.union1d, [space.ids for space in spaces])
    sums = np.zeros((2, len(ids), spaces[0].vectors.shape[1]), np.float32)
    for period, space in enumerate(spaces):
        sides = (splits.starts[space.ids] <= period) & (period < splits.stops[space.ids])
        weights = np.sqrt(corpus.counts[period, space.ids, None], dtype=np.float32)
        sums[sides.astype(int), ids.searchsorted(space.ids)] += weights * space.unit(space.ids)
    return [Space(ids[side.any(axis=1)], normalise(side[side.any(axis=1)])) for side in sums]


def _cosine(measure: Measure, first: Space, last: Space, ids: Ids, candidates: tuple[Ids, Ids]) -> Floats:
    return cosines(first, last, ids)


def _neighbourhood(
    measure: Measure, first: Space, last: Space, ids: Ids, candidates: tuple[Ids, Ids]
) -> Floats:
    """The cosine between the word's cosines to its neighbours of either period that both periods have."""
    neighbours = np.sort(_neighbours_in_both(first, last, ids, candidates, measure.neighbours), axis=1)
    profiles = [_cosines_to(space, ids, neighbours) for space in (first, last)]
    counted = np.isfinite(profiles).all(axis=0) & (np.diff(neighbours, axis=1, prepend=-1) != 0)
    return _row_cosines(*(np.where(counted, profile, 0) for profile in profiles))


def _move(measure: Measure, first: Space, last: Space, ids: Ids, candidates: tuple[Ids, Ids]) -> Floats:
    """Belotti, Bianchi and Palmonari 2020: shared neighbours count twice, a missing one is the mean."""
    neighbours = _neighbours_in_both(first, last, ids, candidates, measure.neighbours)
    profiles = []
    for space in (first, last):
        to_mean = space.unit(ids) @ normalise(space.vectors.mean(axis=0, keepdims=True)).T
        profile = _cosines_to(space, ids, neighbours)
        profiles.append(np.where(np.isfinite(profile), profile, to_mean) * (neighbours >= 0))
    return (1 - measure.move_weight) * _row_cosines(*profiles) + measure.move_weight * cosines(
        first, last, ids
    )


MEASURES: dict[str, Callable[[Measure, Space, Space, Ids, tuple[Ids, Ids]], Floats]] = {
    "cosine": _cosine,
    "neighbourhood": _neighbourhood,
    "move": _move,
}


def _neighbours_in_both(first: Space, last: Space, ids: Ids, candidates: tuple[Ids, Ids], k: int) -> Ids:
    return np.hstack(
        [_nearest(space, ids, pool, k) for space, pool in zip((first, last), candidates, strict=True)]
    )


def _nearest(space: Space, ids: Ids, candidates: Ids, k: int) -> Ids:
    """Each word's `k` nearest candidates other than itself, in no order; -1 where it has one too few."""
    k = min(k, len(candidates))
    vectors, nearest = space.unit(candidates), np.empty((len(ids), k), np.int64)
    for block in blocks(len(ids) if k else 0, _QUERY_ROWS):
        distances = -space.unit(ids[block]) @ vectors.T
        distances[ids[block, None] == candidates] = np.inf
        nearest[block] = candidates[np.argpartition(distances, k - 1, axis=1)[:, :k]]
    return np.where(nearest == ids[:, None], -1, nearest)


def _cosines_to(space: Space, ids: Ids, neighbours: Ids) -> Floats:
    """The cosine of each word to each word in its row of `neighbours`; NaN where the space lacks that."""
    result = np.empty(neighbours.shape)
    for block in blocks(len(ids), _GATHERED_VECTORS // max(1, neighbours.shape[1])):
        others = space.unit(neighbours[block].ravel()).reshape(
            *neighbours[block].shape, space.vectors.shape[1]
        )
        result[block] = np.einsum("wd,wnd->wn", space.unit(ids[block]), others)
    return np.where(space.rows(neighbours) >= 0, result, np.nan)


def _row_cosines(first: NDArray[np.floating], last: NDArray[np.floating]) -> Floats:
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(last, axis=1)
    return np.asarray((first * last).sum(axis=1) / np.where(lengths > 0, lengths, np.nan))
