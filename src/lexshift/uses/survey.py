"""Score words from their uses and find their senses, spending more uses only where they can matter."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Ids
from lexshift.encoders.base import Vectors, unit
from lexshift.errors import counted
from lexshift.progress import Advance, foretelling, part_of, redirected, unseen
from lexshift.uses.clustering import ROW, Clustered, Clusters, Profiles, centres, cluster, profile_type
from lexshift.uses.distances import Distance, distance
from lexshift.uses.naming import Lexicon
from lexshift.uses.scan import Scan
from lexshift.uses.shifts import ENOUGH, classes_of, shift_of, without_classes
from lexshift.uses.table import UseTable
from lexshift.uses.votes import best_splits

_FIRST_USES, _SECOND_USES = 8, 25  # a side
_SHARES_OF_THE_WORK = 0.5, 0.25, 0.2, 0.05  # the three looks, and the senses
FEW_WORDS = 200  # all of so few get the closest look
_SECOND_SHARE, _MOST_VARIED, _MOST_OPEN = 0.2, 500, 150
_LEADING_WORDS = 40
_UNMOVED = 0.3  # what a distance counts for in a search if no use moved to another sense
_TAGGED_USES = 5000
_OUTLYING = 2.5  # times the range between the quartiles
_OPEN_FROM = 0.6 * ENOUGH
_PERIODS_A_SAMPLE, _MOST_SAMPLES = 4, 3


@dataclass(frozen=True)
class Survey:
    """`ids` is sorted, and `scores` has one for each, or NaN. `means` is what `Scan.means` gives."""

    ids: Ids
    scores: NDArray[np.float64]
    clusters: Clusters
    profiles: Profiles
    means: tuple[Ids, Ids, Vectors]


def survey(
    table: UseTable,
    targets: Ids,
    others: Ids,
    leads: Ids,
    uses: int,
    cut: float,
    kind: Distance,
    seed: int,
    advance: Advance,
) -> Survey:
    """Each target gets `uses` uses a side, or more if there are many periods. The `others` get three looks.

    The first is at a few uses of each. The second is at those whose uses lie far apart or seem to have
    moved, and at `leads`. The last is at those whose answer is still open, and at the leading ones, which
    people will read.
    """
    corpus, ids = table.corpus, np.union1d(targets, others)
    with redirected(unseen):
        splits = best_splits(corpus)
    most = int(uses * np.clip(len(corpus.periods) / _PERIODS_A_SAMPLE, 1, _MOST_SAMPLES))
    scan = Scan(table, ids, splits, most, seed)
    advance = foretelling(advance, f"Reading the uses of {counted(len(ids), 'word')}")
    first, second, third, last = (part_of(advance, share) for share in _SHARES_OF_THE_WORK)

    def distances(words: Ids, kind: Distance) -> NDArray[np.float64]:
        samples = ((splits[word], *scan.of(word)) for word in words.tolist())
        return np.array(
            [distance(v, split.sides(u.periods), scan.units.of(u), kind) for split, u, v in samples]
        )

    def senses(word: int) -> Clustered:
        """Without the senses' classes and names."""
        uses, vectors = scan.of(word)
        rows = cluster(uses, vectors, cut)
        profiles = np.zeros(rows["sense"].max(), profile_type(vectors.shape[1]))
        profiles["word"], profiles["centre"] = word, centres(vectors, rows["sense"])
        return Clustered(corpus, rows, profiles)

    def moved(words: Ids) -> NDArray[np.float64]:
        return np.array([shift_of(senses(word), splits[word]).moved for word in words.tolist()])

    if len(others) <= FEW_WORDS or not table.encoder.is_costly:
        scan.look(ids, most, part_of(advance, sum(_SHARES_OF_THE_WORK[:-1])))
    else:
        scan.look(ids, min(most, _FIRST_USES), first)
        varied = _highest(
            others, distances(others, "apd+prt"), min(int(_SECOND_SHARE * len(others)), _MOST_VARIED)
        )
        moving = others[moved(others) >= ENOUGH]
        closer = np.intersect1d(np.concatenate([varied, moving, leads]), others)
        scan.look(closer, min(most, _SECOND_USES), second)
        shares = moved(closer)
        leading = _highest(closer, (_UNMOVED + shares) * distances(closer, "apd+prt"), _LEADING_WORDS)
        scan.look(np.concatenate([targets, leading]), most, part_of(third, 0.5))
        is_open = shares >= _OPEN_FROM
        nearest = _highest(closer[is_open], -np.abs(shares[is_open] - ENOUGH), _MOST_OPEN)
        scan.look(nearest, most // 2, part_of(third, 0.5))

    to_meaning = without_classes(*scan.some(_TAGGED_USES), table.encoder)
    clusters, profiles, scores = [np.empty(0, ROW)], [], distances(ids, kind)
    for place, word in enumerate(ids.tolist()):
        clusters.append((found := senses(word)).rows)
        assert found.profiles is not None
        if shift_of(found, splits[word]).moved >= _OPEN_FROM:
            found.profiles["classes"] = classes_of(found, table.encoder)
        found.profiles["meaning"] = unit(found.profiles["centre"] @ to_meaning)
        profiles.append(found.profiles)
        if len(others):  # a distance alone would put a word with many steady senses first
            shift = shift_of(found, splits[word])
            of_class = shift.in_class / max(shift.moved, ENOUGH)  # which makes any distance long
            scores[place] *= (_UNMOVED + shift.in_meaning) * (1 - of_class / 2)
        last(1 / len(ids))
    named = _named(profiles, means := scan.means(), table)
    if table.encoder.follows_topics and len(others) > FEW_WORDS:
        named["is_topical"] = np.isin(named["word"], ids[~_stands_out(distances(ids, "net"))])
    return Survey(ids, scores, np.concatenate(clusters), named, means)


def _stands_out(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    low, median, high = np.nanquantile(values, [0.25, 0.5, 0.75])
    return np.asarray(values > median + _OUTLYING * (high - low))


def _highest(ids: Ids, values: NDArray[np.float64], count: int) -> Ids:
    return ids[np.argsort(-values, kind="stable")[:count]]


def _named(by_word: list[Profiles], means: tuple[Ids, Ids, Vectors], table: UseTable) -> Profiles:
    """A word whose senses are known names others by each of them, and any other word by all of its uses."""
    _, ids, vectors = means
    profiles = np.concatenate([np.empty(0, profile_type(vectors.shape[1])), *by_word])
    is_plain = ~np.isin(ids, profiles["word"])
    plain, rows = np.unique(ids[is_plain], return_inverse=True)
    np.add.at(sums := np.zeros((len(plain), vectors.shape[1]), np.float32), rows, vectors[is_plain])
    lexicon = Lexicon(table.corpus, np.append(plain, profiles["word"]), np.vstack([sums, profiles["centre"]]))
    if by_word:
        profiles["nearest"] = np.vstack(
            [lexicon.nearest(own["word"][0], own["centre"].astype(np.float32)) for own in by_word]
        )
    return profiles
