"""How a word's senses read as text."""

from collections.abc import Iterator

from lexshift.errors import counted
from lexshift.scoring.senses import Sense, Senses

_MOST_PERIODS = 12


def summary(senses: Senses) -> str:
    """The kind of change, as a sentence."""
    found = f"{counted(len(senses.senses), 'sense')} in {counted(sum(senses.sampled), 'sampled use')}"
    change = {
        "gained": "it gained a sense",
        "lost": "it lost a sense",
        "both": "it gained one sense and lost another",
        "shifted": "the same senses in other shares",
        "same": "no sense is seen to come, go or change its share",
    }[senses.kind]
    if senses.uses.corpus.group_by and senses.kind != "shifted":  # groups have no order in time
        change = "the groups use them alike" if senses.kind == "same" else "not every group has every sense"
    has_dates = len(senses.periods) > 2 and not senses.uses.corpus.group_by
    when = f", with the sharpest turn in {senses.when}" if senses.when and has_dates else ""
    return f"{found}: {change}{when}."


def heading(sense: Sense, *, is_dated: bool) -> str:
    dates = {"gained in": sense.gained, "lost by": sense.lost}
    changes = [f"{change} {period}" for change, period in dates.items() if period and is_dated]
    label = f": {', '.join(sense.contexts)}" if sense.contexts else ""
    return f"Sense {sense.number}{label}" + (f" ({', '.join(changes)})" if changes else "")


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
