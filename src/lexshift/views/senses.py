"""What is said of a word's senses. The terminal, the page and the history all use these words."""

import re
from typing import NamedTuple

from lexshift.errors import counted
from lexshift.explain.quotation import Example, quoted
from lexshift.senses.accuracy import FEWEST_CHECKED
from lexshift.senses.senses import Sense, Senses
from lexshift.uses.fates import CHANGED_KINDS, Span

_QUOTED_CHARACTERS = 150
_KINDS = {
    "gained": "gained a sense",
    "lost": "lost a sense",
    "both": "gained a sense and lost one",
    "came": "gained a sense for a time",
    "went": "lost a sense for a time",
    "shifted": "changed the shares of its senses, though none clearly came or went",
    "unshown": "changed, but these senses do not show how",
    "same": "shows no change of meaning that is large and sure enough to call",
    "unknown": "could not be judged",
    "grammar": "changed in its grammar or its part of speech, and little within one",
    "name": "changed in its use as a name, and little in its other uses",
}
_KINDS_IN_GROUPS = {  # groups have no order in time
    **dict.fromkeys(("gained", "lost", "both"), "has a sense that not every group has"),
    "shifted": "has its senses in other shares, though no group clearly lacks one",
    "unshown": "differs, but these senses do not show how",
    "same": "shows no difference of meaning that is large and sure enough to call",
    "unknown": "could not be judged",
    "grammar": "differs in its grammar or its part of speech, and little within one",
    "name": "differs in its use as a name, and little in its other uses",
}


class Told(NamedTuple):
    """One half of a finding: what became of a sense, its name, its shares, and sentences that have it."""

    is_later: bool
    verb: str
    name: str
    shares: str
    definition: str
    example: Example
    more: list[Example]


def headline(senses: Senses) -> str:
    """What follows the word in a sentence that says what became of it, and when; '' if it was not judged."""
    in_groups = senses.corpus.group_by
    if not senses.verdict:
        return ""
    kind: str = "unshown" if senses.kind == "shifted" and not any(senses.turning) else senses.kind
    turns = {senses.fates[number].verb for number in senses.names} & {"came", "went"}
    if kind == "both" and len(turns) == 1:  # one sense came and went again, or the reverse
        [kind] = turns
    text = (_KINDS_IN_GROUPS if in_groups else _KINDS)[kind]
    if kind == "same" and any(senses.fates[number].verb for number in senses.names):
        return f"{text}, though the shares of its senses {'differ' if in_groups else 'moved'}"
    return text + date(senses)


def date(senses: Senses) -> str:
    """The clause that dates a change of meaning among several periods, or names the group that differs."""
    periods, (start, stop) = senses.periods, senses.split
    if senses.kind not in CHANGED_KINDS or len(periods) == 2:
        return ""
    if senses.corpus.group_by:
        return f", and {periods[start]} stands apart"
    return f", from {periods[start]}" + (f" until {periods[stop]}" if stop < len(periods) else "")


def finding(senses: Senses, sentences: int = 1) -> list[Told]:
    """The sense that went or fell, and the one that came or rose, each with so many sentences."""
    halves = []
    for half in filter(None, (senses.earlier, senses.later)):
        own, use = half.sense, half.example
        periods = max(own.fate[1:], key=lambda span: span.share).periods
        others = senses.examples(own.number, periods, sentences) if sentences > 1 else []
        more = [quoted(other, _QUOTED_CHARACTERS) for other in others if other != use][: sentences - 1]
        said = verb(senses, own), own.label, moved(senses, own), own.definition
        halves.append(Told(half is senses.later, *said, quoted(use, _QUOTED_CHARACTERS), more))
    return halves


def verb(senses: Senses, sense: Sense) -> str:
    """What became of a sense, or ''. Groups are named."""
    said, before, after = sense.fate
    if senses.corpus.group_by and said:
        where = _span(senses, max(before, after, key=lambda own: own.share))
        return f"{'all but only' if said in ('came', 'went') else 'commoner'} in {where}"
    again = {"came": "came and went", "went": "went and came back"} if sense.gained and sense.lost else {}
    return again.get(said, said)


def moved(senses: Senses, sense: Sense) -> str:
    """The two shares that decided its fate, and what they are of."""
    spans = sense.fate[1:]
    if senses.corpus.group_by:
        return ", ".join(
            f"{_span(senses, own)} {own.share:.0%}" for own in sorted(spans, key=lambda s: -s.share)
        )
    is_plain = len(senses.periods) == 2
    return " → ".join(f"{own.share:.0%}" + f" in {_span(senses, own)}" * (not is_plain) for own in spans)


def in_period(senses: Senses, sense: Sense, at: int) -> str:
    return (
        f"{senses.periods[at]}: {sense.counts[at]:,} of {senses.sampled[at]:,}, "
        f"{sense.shares[at]:.0%} (95% interval {sense.low[at]:.0%} to {sense.high[at]:.0%})"
    )


def how_many(senses: Senses) -> str:
    read = sum(senses.sampled)
    return f"all {counted(read, 'use')}" if read == senses.total else f"{read:,} of {senses.total:,} uses"


def basis(senses: Senses) -> str:
    """What the shares are counted from, and whose senses they are."""
    text = f"The shares are from reading {how_many(senses)}."
    if aside := int((~senses.is_counted).sum()):
        text += f" They leave out {aside:,} more in text that is set aside, such as copies."
    if none := int(senses.by_period.counts[0].sum()):
        text += f" {none:,} of those read {'has' if none == 1 else 'have'} none of these senses."
    return f"{text} {source(senses)}"


def source(senses: Senses) -> str:
    """Whose the senses are and, if they were learnt, how far they can be trusted."""
    if senses.source == "model":
        corrected = int((senses.numbers != senses.guesses.senses).sum())
        return "The senses are the model's" + (
            f", and your labels correct {counted(corrected, 'use')}." if corrected else "."
        )
    if not (error := senses.error):
        return (
            "The senses were learnt from what you gave, and how often they are wrong is unknown. To find "
            f"out, label at least {FEWEST_CHECKED} random uses to check them."
        )
    return (
        f"The senses were learnt from what you gave. {error.uses:,} of your labels, from all sheets, are on "
        f"a random sample. Guessed without their labels, {error.taken:,} of those uses are wrongly taken "
        f"into a sense, {error.left:,} wrongly left in none, and {error.confused:,} put in another. Only "
        f"uses without a label can be wrong, so about {error.rate:.0%} of all the uses are (95% interval "
        f"{error.low:.0%} to {error.high:.0%})."
    )


def _span(senses: Senses, span: Span) -> str:
    corpus, chosen = senses.corpus, span.periods
    if len(chosen) == 1:
        return corpus.periods[chosen[0]]
    is_split = not set(range(chosen[0], chosen[-1])).isdisjoint(set(range(*senses.split)) - set(chosen))
    if corpus.group_by or (is_split and senses.split.stop < len(corpus.periods)):
        return f"the other {corpus.period_noun}s"
    return re.sub(
        r"^(\d+)-\d+ to \d+-(\d+)$", r"\1-\2", f"{corpus.periods[chosen[0]]} to {corpus.periods[chosen[-1]]}"
    )
