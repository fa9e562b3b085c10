"""What a word's row says where its change lies in one genre, one author or one document."""

from collections.abc import Iterator

import numpy as np

from lexshift.change.cuts import Mask
from lexshift.change.run import Floats
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Ids, Split
from lexshift.corpus.units import Units
from lexshift.encoders.base import Vectors, unit
from lexshift.readers.remarks import quoted
from lexshift.uses.votes import FEWEST_UNITS, Voters, Votes

_HEAVY_SHARE = 1 / 3
_SURE = 3.5  # standard errors; many values of many columns are tried for each word
_SLIGHT = 0.25
_UNLIKELY = 0.001


def heavy_units(units: Units, voters: Voters, split: Split) -> Iterator[str]:
    """For each side on which one unit has a large share of the word's uses, a remark that names it."""
    sides = split.sides(units.period_of[voters.users])
    for side, where in enumerate(split.names(units.corpus)):
        uses = voters.uses * (sides == side)
        heaviest = max(voters.users[uses == uses.max()], key=units.names.__getitem__)
        if not units.names[heaviest] or uses.max() < max(_HEAVY_SHARE * uses.sum(), DICTIONARY_MIN_COUNT):
            continue
        # An author who wrote half of the text has half of most words' uses, which says nothing of this one.
        usual = units.sizes[heaviest] / units.sizes[split.sides(units.period_of) == side].sum()
        if not units.control.unit or uses.max() / uses.sum() - usual >= _HEAVY_SHARE * (1 - usual):
            yield f"{uses.max():,} of its {uses.sum():,} uses in {where} are from {units.names[heaviest]}"
        elif _stands_alone(units, voters, split, heaviest):
            yield _lies_in(units, units.control.unit, units.names[heaviest], where)


def _stands_alone(units: Units, voters: Voters, split: Split, heaviest: int) -> bool:
    """Whether the other units of its side differ only slightly from the other side, beside this one."""
    sides, uses = split.sides(units.period_of[voters.units]), voters.uses[np.isin(voters.users, voters.units)]
    is_own, is_across = voters.units == heaviest, sides != split.sides(units.period_of[heaviest])
    parts = [is_own, ~is_own & ~is_across, is_across]
    if not all(part.any() for part in parts):
        return False
    own, rest, across = (np.average(voters.vectors[part], 0, uses[part]) for part in parts)
    return bool(np.square(rest - across).sum() <= _SLIGHT * np.square(own - across).sum())


def _lies_in(units: Units, column: str, value: str, where: str) -> str:
    change = "difference" if units.corpus.group_by else "change"
    return f"its {change} lies in the {column} {quoted(value)} of {where}"


def one_kind(units: Units, votes: Votes, split: Split) -> str:
    """A remark if the documents with one value of a column make the difference, and the others hardly any."""
    sides, found = split.sides(votes.periods), list[tuple[float, str]]()
    if not units.kinds or np.bincount(sides, minlength=2).min() < FEWEST_UNITS:
        return ""
    leans, unit_sides = _leans(votes.vectors, sides), split.sides(units.period_of)
    for side, where in enumerate(split.names(units.corpus)):
        for name, (values, codes) in units.kinds.items():
            own = codes[votes.units]
            value, sureness = _leaning_value(leans * (2 * side - 1), own, sides == side)
            # Where a side has the word in one kind alone, there are no others to show that they differ less.
            if (own[sides == side] == value).all():
                share = np.mean(codes[unit_sides == side] == value)
                is_new = (own[sides != side] == value).mean() < 0.5
                sureness = _SURE if is_new and share ** (sides == side).sum() <= _UNLIKELY else 0
            if value and sureness >= _SURE:
                found.append((-round(sureness, 3), _lies_in(units, name, values[value], where)))
    return min(found)[1] if found else ""


def _leans(vectors: Vectors, sides: Ids) -> Floats:
    """Each vote along the line from the first side's mean to the second's, which are taken without it."""
    sizes, sums = np.bincount(sides), np.eye(2)[sides].T @ vectors
    own, other = (sums[sides] - vectors) / (sizes[sides] - 1)[:, None], (sums / sizes[:, None])[1 - sides]
    return np.asarray(
        (vectors * unit(((own - other) * (2 * sides - 1)[:, None]).astype(np.float32))).sum(axis=1)
    )


def _leaning_value(leans: Floats, codes: Ids, is_here: Mask) -> tuple[int, float]:
    """The value whose votes here lean furthest from the other side, and by how many standard errors more.

    That is 0 unless the other values' lean is slight beside it.
    """
    values, codes = np.unique(codes, return_inverse=True)
    here, there = (np.bincount(codes, mask, len(values)) for mask in (is_here, ~is_here))
    # A genre's own way with the word is no change, so it is measured from the same genre on the other side.
    usual = np.bincount(codes, leans * ~is_here) / np.maximum(there, 1)
    usual[there < FEWEST_UNITS] = leans[~is_here].mean()
    excess, own = (leans - usual[codes])[is_here], codes[is_here]
    value = int(np.where(here >= FEWEST_UNITS, np.bincount(own, excess, len(values)), -np.inf).argmax())
    inside, outside = excess[own == value], excess[own != value]
    if len(inside) < FEWEST_UNITS or not len(outside) or outside.mean() > _SLIGHT * inside.mean():
        return int(values[value]), 0
    squares = sum(
        part.var() * len(part) for part in (inside, outside, leans[~is_here] - usual[codes][~is_here])
    )
    sizes = [len(inside), len(outside), *there[[value]][there[[value]] >= FEWEST_UNITS]]
    error = np.sqrt(squares / (len(leans) - 3) * sum(1 / size for size in sizes))
    return int(values[value]), float((inside.mean() - outside.mean()) / (error + 1e-9))
