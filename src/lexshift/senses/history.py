"""One word over time, as tables and in sentences. Each part is worked out when it is first read."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lexshift.corpus.concordance import document_years
from lexshift.encoders.choice import is_english
from lexshift.errors import InputError, counted, listed, printable
from lexshift.explain.quotation import Example, quoted
from lexshift.labels.shares import Shares
from lexshift.readers.dates import span
from lexshift.senses.attestation import Attestation, attestation, date_of
from lexshift.senses.leaders import leaders
from lexshift.senses.rivals import Rivalry, rivalry
from lexshift.senses.sensed import Sensed
from lexshift.senses.shares import shares_by_period, table_of_shares
from lexshift.senses.tone import Norms, Trend, breadth, english_norms, valence

if TYPE_CHECKING:
    import pandas as pd

TABLES = ("shares", "first", "leaders", "rivals", "tone")
CLEAR_LEAD = 3

_NAMED, _FEWEST_FOR_A_SHARE = 3, 5
_DIRECTIONS = {
    "breadth": {1: "Its uses grew more varied", -1: "Its uses grew less varied"},
    "valence": {1: "Its contexts grew more pleasant", -1: "Its contexts grew less pleasant"},
}


class Said(NamedTuple):
    """A sentence about the word or about one `sense` of it, with the uses that show it."""

    sense: str
    text: str
    examples: list[Example]


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Print it to read it. `shares`, `first`, `leaders`, `rivals` and `tone` are DataFrames.

    `every`, `by` and `norms` are as in `Result.history`.
    """

    sensed: Sensed
    every: int | None = None
    by: str | None = None
    norms: Norms | None = None

    def __post_init__(self) -> None:
        if self.every is not None and self.every < 1:
            raise InputError(f"--every is {self.every}, but it should be 1 year or more.")
        if self.by:
            self.sensed.corpus.column(self.by)

    @cached_property
    def shares(self) -> "pd.DataFrame":
        return table_of_shares(self.sensed, self.every, self.by)

    @cached_property
    def first(self) -> "pd.DataFrame":
        """The earliest uses of each sense and the last of a lost one, as a sheet that can be labelled."""
        columns = "id", "period", "document", "date", "left", "match", "right"
        rows = [
            (*self._of(sense), status, *(getattr(use, name) for name in columns), "")
            for sense, own in self.attestations.items()
            for status, uses in (("doubtful", own.doubtful), ("sure", own.first), ("last", [own.last]))
            for use in uses
            if use
        ]
        return _frame(rows, "status", *columns, "label")

    @cached_property
    def leaders(self) -> "pd.DataFrame":
        import pandas as pd

        if not self.by:
            raise InputError("Who led is told by a metadata column. Add --by, as in --by country.")
        tables = [
            pd.concat([_frame([self._of(sense)] * len(own)), own], axis=1)
            for sense, own in self.leading.items()
        ]
        return pd.concat(tables or [_frame([])], ignore_index=True)

    @cached_property
    def rivals(self) -> "pd.DataFrame":
        rows = [
            (*self._of(sense), word, *cells)
            for sense, own in self.rivalries.items()
            for word, uses, shares in zip(own.words, own.uses.round().astype(int), own.shares, strict=True)
            for cells in zip(self.sensed.corpus.periods, uses, shares, strict=True)
        ]
        return _frame(rows, "rival", "period", "uses", "share")

    @cached_property
    def tone(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            (self.sensed.word, measure, period, uses, value, low, high)
            for measure, trend in self.trends.items()
            for period, value, low, high, uses in zip(self.sensed.corpus.periods, *trend.series, strict=True)
        ]
        return pd.DataFrame(rows, columns=["word", "measure", "period", "uses", "value", "low", "high"])

    @cached_property
    def by_period(self) -> Shares:
        return shares_by_period(self.sensed)

    @cached_property
    def attestations(self) -> dict[int, Attestation]:
        found = {sense: attestation(self.sensed, sense) for sense in range(1, len(self.sensed.names) + 1)}
        return {sense: own for sense, own in found.items() if own}

    @cached_property
    def leading(self) -> dict[int, "pd.DataFrame"]:
        by = self.by
        return {sense: leaders(self.sensed, sense, own, by) for sense, own in self.attestations.items() if by}

    @cached_property
    def rivalries(self) -> dict[int, Rivalry]:
        """Of the senses that came or went."""
        changed = [sense for sense, own in self.attestations.items() if own.last or not own.was_there]
        return {sense: rivalry(self.sensed, sense) for sense in changed if not self.sensed.corpus.group_by}

    @cached_property
    def trends(self) -> dict[str, Trend]:
        """Valence needs norms, which only English has unasked."""
        norms = self.norms or (english_norms() if is_english(self.sensed.corpus) else None)
        return {"breadth": breadth(self.sensed)} | ({"valence": valence(self.sensed, norms)} if norms else {})

    @cached_property
    def story(self) -> list[Said]:
        return [Said("", self._basis(), []), *self._of_senses(), Said("", self._of_tone(), [])]

    def as_text(self, width: int = 100, stress: Callable[[str], str] = "*{}*".format) -> str:
        """Wrapped to `width`, with `stress` applied to the word in each example."""
        lines, heading = [stress(printable(self.sensed.word))], ""
        for sense, text, examples in self.story:
            lines += ["", *textwrap.wrap(printable(sense), width)] if sense != heading else []
            heading, indent = sense, "  " * bool(sense)
            lines += textwrap.wrap(printable(text), width, initial_indent=indent, subsequent_indent=indent)
            for own in examples:
                quotation = (
                    printable(own.before)
                    + stress(printable(own.word))
                    + printable(f"{own.after} ({own.source})")
                )
                lines += textwrap.wrap(quotation, width, initial_indent="  - ", subsequent_indent="    ")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.as_text()

    def _of(self, sense: int) -> tuple[str, int, str]:
        return self.sensed.word, self.sensed.shown_number(sense), self.sensed.names[sense - 1]

    def _basis(self) -> str:
        sensed, corpus = self.sensed, self.sensed.corpus
        source = learnt_from(sensed) if sensed.is_learnt else "The senses are the model's."
        none = np.mean(sensed.senses == 0)
        rest = f" {none:.0%} of them have none of these senses." * bool(none >= 0.005)
        if aside := int(np.sum(~sensed.is_counted)):
            rest += f" The shares leave out {aside:,}, as copies or to make the periods alike."
        dates = (document_years(corpus.whole, period) for period in range(len(corpus.periods)))
        years = [int(year) for own in dates for year in own if year == year]
        begins = (
            f" The corpus begins in {span(min(years), min(years))}, and shows nothing earlier."
            if years
            else ""
        )
        return f"All {counted(len(sensed.uses), 'use')} were read.{rest} {source}{begins}"

    def _of_senses(self) -> Iterator[Said]:
        periods, totals = self.sensed.corpus.periods, np.array(self.by_period.totals)
        used = np.flatnonzero(totals >= np.clip(totals.max(), 1, _FEWEST_FOR_A_SHARE))
        for sense, part in enumerate(self.by_period.parts, 1):
            name = f"Sense {self.sensed.shown_number(sense)}: {part.name}"
            shown = sorted({used[0], used[np.argmax(np.take(part.shares, used))], used[-1]})
            shares = ", ".join(f"{part.shares[at]:.0%} in {periods[at]}" for at in shown)
            yield Said(name, f"It has {counted(sum(part.counts), 'use')}. Its share is {shares}.", [])
            if own := self.attestations.get(sense):
                yield from (
                    Said(name, text, list(map(quoted, uses))) for text, uses in self._in_time(sense, own)
                )

    def _in_time(self, sense: int, own: Attestation) -> Iterator[tuple[str, list[Any]]]:
        first, last = (date_of(self.sensed, at) for at in own.sure[[0, -1]])
        if own.was_there:
            yield "It is in use from the start.", own.first[:1]
        else:
            yield f"Its first sure use is of {first}, and it took hold in {own.took_hold}.", own.first[:1]
            if own.doubtful:
                yield "An earlier use may have it too. Label it to confirm or reject it.", own.doubtful[:1]
        if own.last:
            yield f"It was lost, and its last sure use is of {last}.", [own.last]
        if (table := self.leading.get(sense)) is not None and not own.was_there:
            ahead = table[table.lead >= CLEAR_LEAD].head(_NAMED).itertuples(index=False)
            named = [
                f"{row[0]} ({row.early_uses} early uses for {row.expected:.1f} expected)" for row in ahead
            ]
            yield f"It was led by {', '.join(named)}." if named else f"No {self.by} led it beyond chance.", []
        if (rivalry := self.rivalries.get(sense)) and rivalry.rivals:
            verb = (
                "passed to"
                if np.nanargmax(rivalry.shares[0]) < np.nanargmin(rivalry.shares[0])
                else "was taken from"
            )
            yield f"Its meaning {verb} {listed(rivalry.rivals[:_NAMED])}.", []

    def _of_tone(self) -> str:
        if self.sensed.corpus.group_by:
            return "Groups have no order in time, so its breadth and valence have no direction."
        return " ".join(
            f"{_DIRECTIONS[measure][trend.direction]}, compared with those of ordinary words."
            if trend.direction
            else f"Its {measure} shows no direction beyond chance."
            for measure, trend in self.trends.items()
        )


def learnt_from(sensed: Sensed) -> str:
    """How far senses that were learnt can be trusted."""
    source = f"The senses were learnt from {counted(len(sensed.labels), 'use')} that you gave."
    if np.isnan(rate := sensed.error_rate):
        return f"{source} To know how often that errs, label two uses of a sense or more."
    return f"{source} Held out in turn, {rate:.0%} of those got a wrong sense. The shares allow for that."


def _frame(rows: list[Any], *columns: str) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=["word", "sense", "name", *columns])
