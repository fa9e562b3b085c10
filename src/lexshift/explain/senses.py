"""How a word's senses read as text."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lexshift.errors import counted
from lexshift.explain.quotation import Example, quoted
from lexshift.uses.senses import Sense, Senses

_MOST_PERIODS = 12
_QUOTED_CHARACTERS = 150
_KINDS = {
    "gained": "gained a sense",
    "lost": "lost a sense",
    "both": "gained a sense and lost one",
    "shifted": "kept its senses, but in other shares",
    "same": "shows no change of meaning that is large and sure enough to call",
    "unknown": "could not be judged",
    "grammar": "changed in its grammar or its part of speech, and little within one",
    "name": "changed in its use as a name, and little in its other uses",
}
_KINDS_IN_GROUPS = {  # groups have no order in time
    **dict.fromkeys(("gained", "lost", "both"), "has a sense that not every group has"),
    "shifted": "has the same senses in each group, but in other shares",
    "same": "shows no difference of meaning that is large and sure enough to call",
    "unknown": "could not be judged",
    "grammar": "differs in its grammar or its part of speech, and little within one",
    "name": "differs in its use as a name, and little in its other uses",
}


class Told(NamedTuple):
    """One half of a finding: what became of a sense, its name, its shares, and a sentence that has it."""

    verb: str
    name: str
    shares: str
    definition: str
    example: Example


def verdict(senses: Senses) -> str:
    """The kind of change, as what follows the word in a sentence."""
    return (_KINDS_IN_GROUPS if senses.uses.corpus.group_by else _KINDS)[senses.kind]


def summary(senses: Senses) -> str:
    found = f"{counted(len(senses.senses), 'sense')} in {counted(sum(senses.sampled), 'sampled use')}"
    return f"It {verdict(senses)}. The model finds {found}."


def finding(senses: Senses, names: Mapping[int, str] | None = None) -> list[Told]:
    """The sense that went or fell, and the one that came or rose. `names` are the user's, by number."""
    if not (senses.earlier and senses.later):
        return []
    verbs = "went" if senses.earlier.sense.lost else "fell", "came" if senses.later.sense.gained else "rose"
    verbs = ("less", "more") if senses.uses.corpus.group_by else verbs
    shares = "{1:.0%} against {0:.0%}" if senses.uses.corpus.group_by else "{:.0%} → {:.0%}"
    return [
        Told(
            verb,
            (names or {}).get(sense.number, sense.label),
            shares.format(before, after),
            sense.definition,
            quoted(example, _QUOTED_CHARACTERS),
        )
        for verb, (sense, before, after, example) in zip(verbs, (senses.earlier, senses.later), strict=True)
    ]


def fate(sense: Sense) -> str:
    """Whether it came or went. The word's date says when."""
    return " and ".join(verb for verb, period in (("gained", sense.gained), ("lost", sense.lost)) if period)


def heading(sense: Sense, *, is_dated: bool) -> str:
    label = f": {sense.label}" if sense.nearest or sense.contexts else ""
    return f"Sense {sense.number}{label}" + (f" ({fate(sense)})" if is_dated and fate(sense) else "")


def shares(senses: Senses, sense: Sense) -> Iterator[str]:
    """Its share of each period that uses the word or, of very many, of some at even steps."""
    used = [period for period, size in enumerate(senses.sampled) if size]
    if len(used) > _MOST_PERIODS:
        used = [used[step * (len(used) - 1) // (_MOST_PERIODS - 1)] for step in range(_MOST_PERIODS)]
    for at in used:
        yield (
            f"{senses.periods[at]}: {sense.shares[at]:.0%} "
            f"({sense.counts[at]} of {senses.sampled[at]}; {sense.low[at]:.0%}-{sense.high[at]:.0%})"
        )
