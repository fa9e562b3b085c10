"""Judge words and find their senses. In a wide search, a glance at every word chooses those to judge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.order import word_hashes
from lexshift.corpus.splits import Ids
from lexshift.encoders.base import Vectors
from lexshift.errors import counted, listed
from lexshift.progress import Advance, foretelling, part_of, provisionally, redirected, unseen
from lexshift.uses.clustering import ROW, Clusters, Profiles
from lexshift.uses.distances import Distance, cosine, distance
from lexshift.uses.gauge import gauge_of
from lexshift.uses.grouping import find_senses
from lexshift.uses.judge import ENOUGH, JUDGEMENT, Judge, Judgement, Judgements
from lexshift.uses.lexicon import word_means
from lexshift.uses.moves import Moves
from lexshift.uses.naming import named_profiles
from lexshift.uses.scan import Scan
from lexshift.uses.table import UseTable
from lexshift.uses.votes import best_splits

Floats = NDArray[np.float64]

FEW_WORDS = 200  # all of so few are judged

_GLANCE_USES, _CLOSER_USES, _CLOSER_SHARE = 8, 25, 0.3  # a side, and the share of the words that get more
_ROUND_WORDS, _LEAST_YIELD, _MOST_ROUNDS = 50, 0.15, 12
_SIGNIFICANT, _AMPLE_UNITS = 0.05, 20
_PERIODS_A_SAMPLE, _MOST_SAMPLES = 4, 3
# For the progress shown: judging so many words costs as much as the gauge and the lexicon, and as a search.
_FIXED_WORDS, _SEARCH_WORDS = 40, 1_000
_LEADING, _SIFTING, _DESCRIBING = 0.09, 0.36, 0.05  # of the other work


@dataclass(frozen=True)
class Survey:
    """`judgements` is sorted by word, and `scores` and `cosines` have an item for each, or NaN.

    The words that were only glanced at have no `clusters`. `means` is what `word_means` gives.
    """

    judgements: Judgements
    scores: Floats
    cosines: Floats
    clusters: Clusters
    profiles: Profiles
    means: tuple[Ids, Ids, Vectors]


@dataclass(frozen=True)
class Surveyor:
    """All fields but `table` are `Contextual`'s parameters."""

    table: UseTable
    uses: int
    cut: float
    kind: Distance
    seed: int

    def survey(self, targets: Ids, others: Ids, leads: Sequence[int], advance: Advance) -> Survey:
        """Judge the targets, and search the `others`. `leads` is the witness's order of those."""
        corpus, ids = self.table.corpus, np.union1d(targets, others)
        most = int(self.uses * np.clip(len(corpus.periods) / _PERIODS_A_SAMPLE, 1, _MOST_SAMPLES))
        with redirected(unseen):
            splits = best_splits(corpus)
        advance = foretelling(advance, f"Reading the uses of {counted(len(ids), 'word')}")
        fixed = _FIXED_WORDS / (_FIXED_WORDS + min(len(ids), _SEARCH_WORDS))
        gauging, naming, advance = (part_of(advance, share) for share in (fixed / 2, fixed / 2, 1 - fixed))
        gauge = gauge_of(self.table, gauging)
        judge = Judge(Scan(self.table, ids, splits, most, self.seed), gauge)
        if len(others) > FEW_WORDS and self.table.encoder.is_costly:
            # The rounds would come to these words anyway, and the user need not wait for the glances.
            leading = np.array(list(islice(_each_once(leads, set(others.tolist())), _ROUND_WORDS)), np.int64)
            _tell_of(corpus, early := judge.judge(leading, part_of(advance, _LEADING)))
            glances = _sifted(judge, others, part_of(advance, _SIFTING))
            found, judging = judge.judge(targets, unseen), 1 - _LEADING - _SIFTING - _DESCRIBING
            for new in _rounds(judge, list(glances), leads, part_of(advance, judging)):
                found += new
                _tell_of(corpus, [*early, *found])
        else:
            found = judge.judge(ids, part_of(advance, 1 - _DESCRIBING))

        by_word, rows, senses = {own.word: own for own in found}, [], []
        for word in ids.tolist():
            if word in by_word:
                own, moves = by_word[word], judge.moves(word)
                senses.append(find_senses(corpus, own, moves, self.cut / max(judge.breadth(moves), 1e-6)))
            else:
                moves = Moves.of(judge.scan, word)
                own = Judgement(word, glances[word], np.nan, "glanced" if gauge.is_legible else "illegible")
            sample = moves.vectors, moves.sides
            score = own.moved if self.kind == "moved" else distance(*sample, moves.units, self.kind)
            similarity = cosine(*sample)
            rows.append((own, score if np.isfinite(similarity) else np.nan, similarity))
            advance(_DESCRIBING / len(ids))
        means = word_means(self.table, judge.scan.seen, naming)
        return Survey(
            np.array([row[0] for row in rows], JUDGEMENT),
            scores=np.array([row[1] for row in rows], float),
            cosines=np.array([row[2] for row in rows], float),
            clusters=np.concatenate([np.empty(0, ROW), *(own.rows for own in senses)]),
            profiles=named_profiles(corpus, senses, means),
            means=means,
        )


def _sifted(judge: Judge, ids: Ids, advance: Advance) -> dict[int, float]:
    """Each word's moved share at a glance, the most promising first. Some get a closer look."""
    scan, lots = judge.scan, word_hashes(judge.scan.table.corpus)

    def glance(word: int) -> tuple[float, float]:
        moves = Moves.of(scan, word)
        distance, error = moves.in_meaning
        # A glance cannot acquit, so it counts at its most. Uses that lie far apart have several senses,
        # and a few documents could not bear out a change.
        units = min(_AMPLE_UNITS, *(len(set(moves.units[moves.sides == side])) for side in (0, 1)))
        return judge.share(moves, distance), (distance + error - judge.gauge.drift) * moves.spread * units

    scan.look(ids, _GLANCE_USES, part_of(advance, 0.7))
    shares, promise = figures = np.transpose(list(map(glance, ids.tolist())))
    closer = np.lexsort((lots[ids], -promise))[: int(_CLOSER_SHARE * len(ids))]
    scan.look(ids[closer], _CLOSER_USES, part_of(advance, 0.3))
    figures[:] = np.transpose(list(map(glance, ids.tolist())))
    order = np.lexsort((lots[ids], -promise))
    return dict(zip(ids[order].tolist(), shares[order].tolist(), strict=True))


def _rounds(
    judge: Judge, ranked: Sequence[int], leads: Sequence[int], advance: Advance
) -> Iterator[list[Judgement]]:
    """Go down the glances' ranking and the witness's, each round down the one that last found more.

    A glance sees near senses better, and the witness a sense that only a part of the uses have.
    """
    waiting, rounds = set(ranked), _MOST_ROUNDS
    yields = {_each_once(queue, waiting): np.inf for queue in (ranked, leads)}
    while rounds and yields[queue := max(yields, key=yields.__getitem__)] >= _LEAST_YIELD:
        yields[queue] = 0
        if words := list(islice(queue, _ROUND_WORDS)):
            yield (new := judge.judge(np.array(words), part_of(advance, 1 / _MOST_ROUNDS)))
            yields[queue] = float(np.mean([own.moved >= ENOUGH and own.p <= _SIGNIFICANT for own in new]))
            rounds -= 1
    advance(rounds / _MOST_ROUNDS)


def _tell_of(corpus: Corpus, found: Sequence[Judgement]) -> None:
    """Name the words that have clearly changed so far, the most changed first."""
    if moved := {own.word: own.moved for own in found if own.is_clear_change}:
        names = [corpus.words[word] for word in sorted(moved, key=moved.__getitem__, reverse=True)]
        provisionally(f"of the words judged so far, these have clearly changed: {listed(names)}.")


def _each_once(words: Sequence[int], waiting: set[int]) -> Iterator[int]:
    for word in words:
        if word in waiting:
            waiting.remove(word)
            yield word
