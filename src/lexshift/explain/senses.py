"""How a word's senses read as text."""

from collections.abc import Iterator

from lexshift.errors import counted
from lexshift.uses.senses import Sense, Senses

_MOST_PERIODS = 12


def summary(senses: Senses) -> str:
    """The kind of change, as a sentence."""
    found = f"{counted(len(senses.senses), 'sense')} in {counted(sum(senses.sampled), 'sampled use')}"
    numbers = {
        "gained": sum(bool(sense.gained) for sense in senses.senses),
        "lost": sum(bool(sense.lost) for sense in senses.senses),
    }
    change = {
        "shifted": "the same senses in other shares",
        "same": "no sense is seen to come, go or change its share",
    }.get(senses.kind, " and ".join(f"{number} {verb}" for verb, number in numbers.items() if number))
    if senses.uses.corpus.group_by and senses.kind != "shifted":  # groups have no order in time
        change = "the groups use them alike" if senses.kind == "same" else "not every group has every sense"
    return f"{found}: {change}."


def fate(sense: Sense) -> str:
    """Whether it came or went. The word's date says when."""
    return " and ".join(verb for verb, period in (("gained", sense.gained), ("lost", sense.lost)) if period)


def heading(sense: Sense, *, is_dated: bool) -> str:
    label = f": {', '.join(sense.contexts)}" if sense.contexts else ""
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
