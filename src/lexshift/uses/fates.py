"""The one rule that says whether a sense came, went, rose or fell across its word's split."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Ids, Split
from lexshift.corpus.uses import Uses
from lexshift.uses.clustering import Clustered
from lexshift.uses.shares import documents_of, shares_of

Floats = NDArray[np.float64]
Kind = Literal["gained", "lost", "both", "shifted", "same", "grammar", "name", "unknown"]
CHANGED_KINDS = ("gained", "lost", "both", "shifted")

_STRAY_SHARE, _STRAY_PART = 0.05, 0.2  # of all uses, and of the sense's share where it is in use
_FEWEST_FOR_ONE_STRAY, _FEWEST_TO_ATTEST = 10, 3
_LEVEL, _LEVEL_IF_CALLED = 0.025, 0.1  # one-sided
_LEAST_MOVE, _PLAIN_MOVE = 0.05, 0.1


class Span(NamedTuple):
    """Some periods that use the word, in which a sense has so many `uses` of the `total` that were read."""

    periods: list[int]
    uses: int
    total: int

    @property
    def share(self) -> float:
        return self.uses / max(self.total, 1)


class Fate(NamedTuple):
    """What became of a sense, or ''. `before` lies on the first side of the split, `after` on the second.

    If the second side is a stretch of periods, a sense that came has gone again, and the reverse. Of groups,
    one that came is of the group that stands apart alone, and one that went is of the others alone.
    """

    verb: Literal["came", "went", "rose", "fell", ""]
    before: Span
    after: Span


def fates(corpus: Corpus, uses: Uses, senses: Ids, size: int, split: Split, is_called: bool) -> list[Fate]:
    """One for each number under `size`. A word that `is_called` is known to have moved beyond chance."""
    periods = np.arange(len(corpus.periods))
    counts = shares_of(uses, senses, uses.periods, (size, len(periods))).counts
    sides, totals = split.sides(periods), counts.sum(axis=0)
    by_side = shares_of(uses, senses, sides[uses.periods], (size, 2))
    # So many uses say no more than an independent one. A side with all or none of a sense cannot show that.
    is_mixed = (by_side.counts > 0) & (by_side.counts < by_side.totals)
    crowding = np.where(is_mixed, by_side.totals / np.maximum(by_side.worth, 1), 1).max(axis=1)
    # However alike the other side's documents are within, a side says at least as much as it has documents.
    documents = [len(np.unique(documents_of(uses)[sides[uses.periods] == side])) for side in (0, 1)]
    crowding = np.minimum(crowding[:, None], np.maximum(by_side.totals / np.maximum(documents, 1), 1))
    first, second = (periods[(sides == side) & (totals > 0)].tolist() for side in (0, 1))
    is_date = split.stop == len(periods) and not corpus.group_by

    def fate(own: Ids, crowds: Floats) -> Fate:
        def span(chosen: list[int]) -> Span:
            return Span(chosen, int(own[chosen].sum()), int(totals[chosen].sum()))

        before, after = span(first), span(second)
        rises = after.share > before.share
        fewer, more, crowd = (before, after, crowds) if rises else (after, before, crowds[::-1])
        if not fewer.total:
            return Fate("", before, after)
        # A sense may take a while to come or to go, so it need only be absent from some date outwards.
        inwards = [*first, *second][:: 1 if rises else -1]
        runs = [inwards[:n] for n in range(len(inwards) - 1, 0, -1)] if is_date else [fewer.periods]
        stray = min(_STRAY_SHARE, _STRAY_PART * more.share)
        is_absent = own <= np.maximum(1, stray * totals)
        for absent in (span(sorted(run)) for run in runs if is_absent[run].all()):
            present = span([period for period in more.periods if period not in absent.periods])
            is_gone = absent.uses <= max(stray * absent.total, absent.total >= _FEWEST_FOR_ONE_STRAY)
            if is_gone and present.uses >= _FEWEST_TO_ATTEST:
                # The split was the best of many. Near ones test almost the same, so n count as log2(n).
                if (1 + np.log2(len(periods) - 1)) * _chance(absent, present, crowd) <= _LEVEL:
                    return Fate("came", absent, present) if rises else Fate("went", present, absent)
                break
        move = more.share - fewer.share
        level = _LEVEL_IF_CALLED if is_called and move >= _PLAIN_MOVE else _LEVEL
        if move >= min(_LEAST_MOVE, fewer.share) and _chance(fewer, more, crowd) <= level:
            return Fate("rose" if rises else "fell", before, after)
        return Fate("", before, after)

    return list(map(fate, counts, crowding))


def kind_of(corpus: Corpus, split: Split, own: Sequence[Fate]) -> Kind:
    """What became of a word whose meaning changed, and whose senses had these fates."""
    came, went = (any(fate.verb == verb for fate in own) for verb in ("came", "went"))
    came_back = not corpus.group_by and split.stop < len(corpus.periods)
    if (came and went) or (came_back and (came or went)):
        return "both"
    return "gained" if came else "lost" if went else "shifted"


def change_of(found: Clustered, split: Split) -> Kind:
    """`kind_of` for the senses of a run's sample."""
    own = fates(found.corpus, found.uses, found.senses, found.senses.max() + 1, split, is_called=True)
    return kind_of(found.corpus, split, own[1:])


def _chance(fewer: Span, more: Span, crowding: Floats) -> float:
    """Fisher's one-sided p, for as many independent uses as each of the two is worth."""
    table = [[own.uses, own.total - own.uses] for own in (fewer, more)]
    cells = np.rint(np.array(table) / crowding[:, None]).astype(np.int64)
    return float(hypergeometric_cdf(cells[0, 0], cells.sum(), cells[:, 0].sum(), cells[0].sum()))


def hypergeometric_cdf(counts: Ids, total: Ids, marked: Ids, drawn: Ids) -> Floats:
    """It equals `scipy.stats.hypergeom.cdf`, whose import would add a second to a question about a word."""
    from scipy.special import gammaln

    def log_ways(n: Ids, k: Ids) -> Any:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    each = np.arange(counts.max(initial=0) + 1).reshape(-1, *[1] * counts.ndim)
    ways = log_ways(marked, each) + log_ways(total - marked, drawn - each)
    return np.asarray(np.exp(ways - log_ways(total, drawn)).sum(axis=0, where=each <= counts))
