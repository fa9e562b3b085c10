"""Score words from their uses and find their senses, spending more uses only where they can matter."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Ids
from lexshift.encoders.base import Vectors, unit
from lexshift.errors import counted
from lexshift.progress import Advance, foretelling, part_of, redirected, unseen
from lexshift.uses.clustering import ROW, Clustered, Clusters, Profiles, centres, cluster, profile_type
from lexshift.uses.distances import Distance, distance
from lexshift.uses.naming import with_nearest_words
from lexshift.uses.scan import Scan
from lexshift.uses.shifts import ENOUGH, Shift, classes_of, keenness, shift_of, without_classes
from lexshift.uses.table import UseTable
from lexshift.uses.votes import best_splits

Floats = NDArray[np.float64]
Leads = Mapping[int, float]
"""The words that a static model, the witness, ranks highest, each with its z-score there."""

NO_LEADS: Leads = MappingProxyType({})
FEW_WORDS = 200  # all of so few get the closest look

_FIRST_USES, _SECOND_USES = 8, 25  # a side
_SECOND_SHARE, _MOST_VARIED, _MOST_OPEN = 0.2, 500, 150
_LEADING_WORDS = 40
_UNMOVED = 0.3  # what a distance counts for in a search if no use moved to another sense
_TAGGED_USES = 5000
_OUTLYING = 2.5  # times the range between the quartiles
_OPEN_FROM = 0.6 * ENOUGH
_PERIODS_A_SAMPLE, _MOST_SAMPLES = 4, 3
_LOOKING = 0.95  # of the work


@dataclass(frozen=True)
class Survey:
    """`ids` is sorted, and `scores` has one for each, or NaN. `means` is what `Scan.means` gives."""

    ids: Ids
    scores: Floats
    clusters: Clusters
    profiles: Profiles
    means: tuple[Ids, Ids, Vectors]


def survey(
    table: UseTable,
    targets: Ids,
    others: Ids,
    leads: Leads,
    uses: int,
    cut: float,
    kind: Distance,
    seed: int,
    advance: Advance,
) -> Survey:
    """Each target gets `uses` uses a side, or more if there are many periods. The `others` are searched."""
    ids, is_wide = np.union1d(targets, others), len(others) > FEW_WORDS
    most = int(uses * np.clip(len(table.corpus.periods) / _PERIODS_A_SAMPLE, 1, _MOST_SAMPLES))
    seen = _Seen(table, ids, most, seed, cut, leads)
    advance = foretelling(advance, f"Reading the uses of {counted(len(ids), 'word')}")
    if is_wide and table.encoder.is_costly:
        _look_three_times(seen, targets, others, most, part_of(advance, _LOOKING))
    else:
        seen.scan.look(ids, most, part_of(advance, _LOOKING))

    to_meaning = without_classes(*seen.scan.some(_TAGGED_USES), table.encoder)
    clusters, profiles, scores = [np.empty(0, ROW)], [], seen.distances(ids, kind)
    for place, word in enumerate(ids.tolist()):
        found = seen.senses(word)
        assert found.profiles is not None
        if seen.shift(word).moved >= _OPEN_FROM:
            found.profiles["classes"] = classes_of(found, table.encoder)
        found.profiles["meaning"] = unit(found.profiles["centre"] @ to_meaning)
        clusters.append(found.rows)
        profiles.append(found.profiles)
        if len(others):
            scores[place] *= _weight_in_search(seen.shift(word))
        advance((1 - _LOOKING) / len(ids))
    named = with_nearest_words(table.corpus, profiles, means := seen.scan.means())
    if is_wide and table.encoder.follows_topics:
        named["is_topical"] = np.isin(named["word"], ids[~_stands_out(seen.distances(ids, "net"))])
    return Survey(ids, scores, np.concatenate(clusters), named, means)


class _Seen:
    """What the uses that have been looked at so far say of each word."""

    def __init__(self, table: UseTable, ids: Ids, most: int, seed: int, cut: float, leads: Leads) -> None:
        with redirected(unseen):
            self._splits = best_splits(table.corpus)
        self.scan, self.leads = Scan(table, ids, self._splits, most, seed), leads
        self._cut, self._senses = cut, dict[int, Clustered]()

    def distances(self, words: Ids, kind: Distance) -> Floats:
        samples = ((self._splits[word], *self.scan.of(word)) for word in words.tolist())
        return np.array(
            [distance(v, split.sides(u.periods), self.scan.units.of(u), kind) for split, u, v in samples]
        )

    def senses(self, word: int) -> Clustered:
        """Without the senses' classes and names. A word is clustered again only if it has gained uses."""
        uses, vectors = self.scan.of(word)
        if word not in self._senses or len(self._senses[word].rows) < len(uses):
            rows = cluster(uses, vectors, self._cut / keenness(z := self.leads.get(word, 0)))
            profiles = np.zeros(rows["sense"].max(), profile_type(vectors.shape[1]))
            profiles["word"], profiles["witness"], profiles["centre"] = (
                word,
                z,
                centres(vectors, rows["sense"]),
            )
            self._senses[word] = Clustered(self.scan.table.corpus, rows, profiles)
        return self._senses[word]

    def shift(self, word: int) -> Shift:
        return shift_of(self.senses(word), self._splits[word])

    def moved(self, words: Ids) -> Floats:
        return np.array([self.shift(word).moved for word in words.tolist()])


def _look_three_times(seen: _Seen, targets: Ids, others: Ids, most: int, advance: Advance) -> None:
    """The first look is at a few uses of each word.

    The second is at those whose uses lie far apart or seem to have moved, and at the witness's. The last is
    at the leading ones, which people will read, and at those whose answer is still open.
    """
    seen.scan.look(np.union1d(targets, others), min(most, _FIRST_USES), part_of(advance, 0.5))
    count = min(int(_SECOND_SHARE * len(others)), _MOST_VARIED)
    varied = _highest(others, seen.distances(others, "apd+prt"), count)
    moving = others[seen.moved(others) >= ENOUGH]
    closer = np.intersect1d(np.concatenate([varied, moving, np.fromiter(seen.leads, int)]), others)
    seen.scan.look(closer, min(most, _SECOND_USES), part_of(advance, 0.3))
    shares = seen.moved(closer)
    leading = _highest(closer, (_UNMOVED + shares) * seen.distances(closer, "apd+prt"), _LEADING_WORDS)
    seen.scan.look(np.concatenate([targets, leading]), most, part_of(advance, 0.1))
    is_open = shares >= _OPEN_FROM
    nearest = _highest(closer[is_open], -np.abs(shares[is_open] - ENOUGH), _MOST_OPEN)
    seen.scan.look(nearest, most // 2, part_of(advance, 0.1))


def _weight_in_search(shift: Shift) -> float:
    """A distance alone would put first a word with many steady senses, or one that changed its class."""
    return (_UNMOVED + shift.in_meaning) * (1 - shift.in_class / max(shift.moved, ENOUGH) / 2)


def _stands_out(values: Floats) -> NDArray[np.bool_]:
    low, median, high = np.nanquantile(values, [0.25, 0.5, 0.75])
    return np.asarray(values > median + _OUTLYING * (high - low))


def _highest(ids: Ids, values: Floats, count: int) -> Ids:
    return ids[np.argsort(-values, kind="stable")[:count]]
