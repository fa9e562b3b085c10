"""A word's senses: what each is about, its share of each period, and which were gained or lost."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Split
from lexshift.corpus.uses import Uses
from lexshift.corpus.wording import Use
from lexshift.uses.clustering import NO_SENSE, Clustered
from lexshift.uses.contexts import Contexts
from lexshift.uses.examples import choose_examples
from lexshift.uses.naming import typical_phrases

Kind = Literal["gained", "lost", "both", "shifted", "same", "grammar", "name", "unknown"]
CHANGED_KINDS = ("gained", "lost", "both", "shifted")
Counts = NDArray[np.int64]

_UNCHANGED = ("same", "unknown")
_Z = 1.96  # of a 95% interval
_STRAY_SHARE = 0.05  # clustering errs, so a sense with no more of the uses than this counts as absent
_FEWEST_TO_ATTEST = 3
_COMING_LEVEL = 0.025  # one-sided
_CONTEXT_WORDS, _LABEL_WORDS = 4, 2
_COMMON_RATE, _COMMON_WEIGHT = 0.002, 0.15  # function words tell a reader little
_OTHER_CLASS = 0.3
_TYPICAL_USES, _TYPICALITY_WEIGHT = 4, 7.5


@dataclass(frozen=True)
class Sense:
    """One cluster of a word's uses.

    Attributes
    ----------
    number : from 1, the commonest sense first.
    nearest, phrase : the other words of the corpus that are used most like it, and a phrase that is typical.
    definition : the nearest of a dictionary's definitions, if one was given with `glosses`; or ''.
    contexts : the words that tell its uses from the others, the most distinctive first.
    counts, shares : its sampled uses in each period, and their share; NaN for a period without any.
    low, high : the ends of each share's 95% interval.
    gained, lost : the first period that has it, and the first that no longer does, by the word's date. Each
        is '' if that did not happen.
    typical : the uses nearest to its centre, from different documents where there are several.
    """

    number: int
    nearest: list[str]
    phrase: str
    definition: str
    contexts: list[str]
    counts: list[int]
    shares: list[float]
    low: list[float]
    high: list[float]
    gained: str
    lost: str
    typical: list[Use]

    @property
    def label(self) -> str:
        """Its name, as in `payment, owed: “bonds outstanding”`."""
        if not self.nearest:  # as in a result of lexshift 0.1
            return ", ".join(self.contexts) or f"sense {self.number}"
        return ", ".join(self.nearest[:_LABEL_WORDS]) + f": “{self.phrase}”" * bool(self.phrase)


class Turn(NamedTuple):
    """A sense, its shares on the two sides of the word's split, and a use from the side that has more."""

    sense: Sense
    before: float
    after: float
    example: Use


@dataclass(frozen=True, eq=False, repr=False)
class Senses:
    """The senses in a sample of a word's uses.

    Attributes
    ----------
    kind : the meaning changed if it `gained` or `lost` a sense, or `both`, or if its senses `shifted` to
        other shares. Otherwise it is the `same`, or the difference is one of `grammar` or is a `name`.
        It is `unknown` if there are too few uses to tell, or the encoder cannot read the text.
    earlier, later : the senses whose shares fell and rose the most; None if the kind is `same`.
    periods, sampled : the periods' names, and the number of uses that were sampled from each.
    senses : the commonest first. Uses that fit none are in no sense, so shares may add up to less than 1.
    uses, numbers : the sampled uses, and the number of each one's sense; 0 for none.
    """

    word: str
    kind: Kind
    periods: tuple[str, ...]
    sampled: list[int]
    senses: list[Sense]
    uses: Uses
    numbers: Counts
    earlier: Turn | None
    later: Turn | None

    @classmethod
    def of(cls, found: Clustered, split: Split, kind: Kind, definitions: Sequence[str] = ()) -> Self:
        """Describe the clusters of one word, and what became of each across the word's split."""
        corpus, uses, sampled = found.corpus, found.uses, found.counts.sum(axis=0)
        came, went = _came_and_went(found, split) & (kind not in _UNCHANGED)
        start = corpus.periods[split.start]
        until = "" if corpus.group_by else (*corpus.periods, "")[split.stop]  # where the earlier use is back
        phrases, senses = typical_phrases(corpus, uses, found.senses, found.rows["typicality"].tolist()), []
        for number, (has_come, has_gone) in enumerate(zip(came, went, strict=True), 1):
            is_member = found.senses == number
            shares, low, high = shares_with_intervals(found.counts[number], sampled).tolist()
            nearest = () if found.profiles is None else found.profiles["nearest"][number - 1]
            senses.append(
                Sense(
                    number=number,
                    nearest=[corpus.words[word] for word in nearest if word >= 0],
                    phrase=phrases[number - 1],
                    definition=definitions[number - 1] if definitions else "",
                    contexts=_distinctive_contexts(uses.select(is_member), uses.select(~is_member)),
                    counts=found.counts[number].tolist(),
                    shares=shares,
                    low=low,
                    high=high,
                    gained=start if has_come else until if has_gone else "",
                    lost=start if has_gone else until if has_come else "",
                    typical=_typical(found, is_member),
                )
            )
        turns = _turns(found, split, senses) if kind not in _UNCHANGED and len(senses) > 1 else (None, None)
        word = corpus.words[uses.words[0]]
        return cls(word, kind, corpus.periods, sampled.tolist(), senses, uses, found.senses, *turns)

    @cached_property
    def by_id(self) -> dict[str, int]:
        """The number of each sampled use's sense, by the use's id."""
        return {use.id: int(number) for use, number in zip(self.uses, self.numbers, strict=True)}

    def numbers_of(self, uses: Uses) -> Counts:
        """The number of the sense of each of these uses; 0 for one that was not sampled, or fits none."""
        known = dict(zip(self.uses.spots(), self.numbers.tolist(), strict=True))
        return np.array([known.get(place, NO_SENSE) for place in uses.spots()], np.int64)

    def __repr__(self) -> str:
        shown = (f"{s.label} ({s.counts[0]} > {s.counts[-1]})" for s in self.senses)
        return f"<Senses of {self.word}, {self.kind}: {'; '.join(shown)}>"


def change_of(found: Clustered, split: Split) -> Kind:
    """What became of the senses of a word whose meaning changed."""
    came, went = map(np.any, _came_and_went(found, split))
    came_back = not found.corpus.group_by and split.stop < len(found.corpus.periods)
    if (came and went) or (came_back and (came or went)):
        return "both"
    return "gained" if came else "lost" if went else "shifted"


def _came_and_went(found: Clustered, split: Split) -> NDArray[np.bool_]:
    """Two rows: which senses only the second side has, and which only the first, by Fisher's exact test."""
    counts = found.counts_across(split)
    sizes, counts = counts.sum(axis=1, keepdims=True), counts[:, 1:]
    totals = sizes.sum(axis=2, keepdims=True), counts.sum(axis=2, keepdims=True)
    # The split was the best of many. Neighbouring ones test nearly the same thing, so n count as log2(n).
    p = (1 + np.log2(len(found.corpus.periods) - 1)) * hypergeometric_cdf(counts, *totals, sizes)
    is_absent = (p <= _COMING_LEVEL) & (counts <= np.maximum(1, _STRAY_SHARE * sizes))
    return np.asarray(np.any(is_absent & (counts >= _FEWEST_TO_ATTEST)[..., ::-1], axis=0).T)


def hypergeometric_cdf(counts: Counts, total: Counts, marked: Counts, drawn: Counts) -> NDArray[np.float64]:
    """It equals `scipy.stats.hypergeom.cdf`, whose import would add a second to a question about a word."""
    from scipy.special import gammaln

    def log_ways(n: Counts, k: Counts) -> Any:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    each = np.arange(counts.max(initial=0) + 1).reshape(-1, *[1] * counts.ndim)
    ways = log_ways(marked, each) + log_ways(total - marked, drawn - each)
    return np.asarray(np.exp(ways - log_ways(total, drawn)).sum(axis=0, where=each <= counts))


def _turns(found: Clustered, split: Split, senses: Sequence[Sense]) -> tuple[Turn, Turn] | tuple[None, None]:
    """The pair of senses between which most uses moved furthest, if possible within one class of words."""
    counts = found.counts_across(split)[0]
    shares = (counts / np.maximum(counts.sum(axis=0), 1))[1:]
    gaps = shares[:, 1] - shares[:, 0]
    flows = np.outer(np.maximum(-gaps, 0), np.maximum(gaps, 0))
    if not flows.any():
        return None, None
    if found.profiles is not None:
        centres, classes = (found.profiles[name].astype(float) for name in ("centre", "classes"))
        flows *= (_OTHER_CLASS + classes @ classes.T) * (1 - centres @ centres.T)
    sides = split.sides(found.uses.periods)

    def turn(at: int, side: int) -> Turn:
        example = _typical(found, (found.senses == at + 1) & (sides == side))[0]
        return Turn(senses[at], float(shares[at, 0]), float(shares[at, 1]), example)

    fell, rose = divmod(int(flows.argmax()), len(flows))
    return turn(fell, 0), turn(rose, 1)


def shares_with_intervals(counts: NDArray[Any], totals: NDArray[Any]) -> NDArray[np.float64]:
    """Three rows: the shares, and the low and high ends of Wilson's 95% intervals. NaN for a total of 0."""
    n = np.where(totals > 0, totals, np.nan)
    centre = (counts + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * np.sqrt(counts * (n - counts) / n + _Z**2 / 4) / (n + _Z**2)
    shares = counts / n
    return np.array([shares, np.clip(centre - reach, 0, shares), np.clip(centre + reach, shares, 1)])


def _distinctive_contexts(members: Uses, others: Uses) -> list[str]:
    contexts = Contexts(members)
    weights = np.where(contexts.rates > _COMMON_RATE, _COMMON_WEIGHT, 1)
    return contexts.leading(weights * contexts.distinctive(Contexts(others)), _CONTEXT_WORDS)


def _typical(found: Clustered, which: NDArray[np.bool_]) -> list[Use]:
    appeal = _TYPICALITY_WEIGHT * found.rows["typicality"][which]
    return choose_examples(found.uses.select(which), _TYPICAL_USES, lambda chosen: appeal)
