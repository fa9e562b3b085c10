"""One word over time, as tables and in sentences. Each part is worked out when it is first read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from lexshift.corpus.concordance import document_years, years_of
from lexshift.corpus.uses import Uses
from lexshift.encoders.choice import is_english
from lexshift.errors import InputError, counted
from lexshift.explain.quotation import Example, quoted
from lexshift.explain.timeline import FEW_USES
from lexshift.readers.dates import span
from lexshift.senses.attestation import Attestation, attestation, date_of
from lexshift.senses.inventory import Inventory
from lexshift.senses.leaders import document_values, leaders
from lexshift.senses.senses import Sense, Senses
from lexshift.senses.tone import Norms, Trend, breadth, english_norms, valence
from lexshift.uses.fates import CHANGED_KINDS
from lexshift.uses.shares import shares_of
from lexshift.views.senses import basis, headline, moved, verb
from lexshift.views.text import Said, Writer

if TYPE_CHECKING:
    import pandas as pd

TABLES = ("shares", "first", "leaders", "tone")

_NAMED, _SHOWN, _PEAK = 3, 3, 0.1
_PLAIN_GAP_YEARS, _PLAIN_GAP_SHARE = 10, 0.15
_OUR_COLUMNS = (
    "word",
    "sense",
    "name",
    "period",
    "order",
    "uses",
    "read",
    "share",
    "low",
    "high",
    "first",
    "led",
)
_DIRECTIONS = {
    "breadth": {1: "Its uses grew more varied", -1: "Its uses grew less varied"},
    "valence": {1: "Its contexts grew more pleasant", -1: "Its contexts grew less pleasant"},
}


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Print it to read it. `shares`, `first`, `leaders` and `tone` are DataFrames.

    `senses` has all of the word's uses read. `every`, `by` and `norms` are as in `Result.history`.
    """

    senses: Senses
    inventory: Inventory
    every: int | None = None
    by: str | None = None
    norms: Norms | None = None

    def __post_init__(self) -> None:
        if self.every is not None and self.every < 1:
            raise InputError(f"--every is {self.every}, but it should be 1 year or more.")
        if self.by:
            self.senses.corpus.column(self.by)

    @cached_property
    def shares(self) -> "pd.DataFrame":
        """A row for each sense, period and value. `every` makes periods of so many years from the dates."""
        import pandas as pd

        senses, uses = self.senses, self.senses.uses
        keys = pd.DataFrame({"order": uses.periods, "period": np.array(senses.periods)[uses.periods]})
        if every := self.every:
            if np.isnan(starts := years_of(uses) // every * every).all():
                raise InputError("--every needs the documents' dates, and this text has none. Leave it out.")
            names = [span(int(y), int(y) + every - 1) if y == y else "" for y in starts.tolist()]
            keys = keys.assign(order=starts, period=names)
        if self.by:
            values = document_values(senses.corpus, self.by)
            keys[self._heading] = [values[period][document] for period, document, *_ in uses.places()]
        groups = keys[senses.is_counted & keys.order.notna()].groupby(list(keys))
        cells = groups.ngroup().reindex(keys.index, fill_value=-1).to_numpy()
        found = shares_of(uses, senses.numbers, cells, (senses.size, groups.ngroups))
        rows = [
            (*self._of(sense), *key[1:], count, total, *figures)
            for sense in senses.parts
            for key, total, count, *figures in zip(
                groups.size().index, found.totals, *(own[sense.number] for own in found[:4]), strict=True
            )
        ]
        return _frame(rows, *list(keys)[1:], "uses", "read", "share", "low", "high")

    @cached_property
    def first(self) -> "pd.DataFrame":
        """The earliest uses of each sense and the last of one that went, as a sheet that can be labelled."""
        columns = "id", "period", "document", "date", "left", "match", "right"
        rows = [
            (*self._of(sense), status, *(getattr(use, name) for name in columns), "")
            for sense, own in self._attested()
            for status, uses in (
                ("doubtful", self._likeliest(own.doubtful)),
                ("sure", own.sure),
                ("last", own.last and own.last.select(slice(1))),
            )
            for use in (uses.select(slice(_SHOWN)) if uses else ())
        ]
        return _frame(rows, "status", *columns, "label")

    @cached_property
    def leaders(self) -> "pd.DataFrame":
        import pandas as pd

        if not self.by:
            raise InputError("Who led is told by a metadata column. Add --by, as in --by country.")
        tables = [
            pd.concat(
                [_frame([self._of(sense)] * len(own)), own.rename_axis(self._heading).reset_index()], axis=1
            )
            for sense in self.senses.senses
            if (own := self.leading.get(sense.number)) is not None
        ]
        return pd.concat(tables or [_frame([])], ignore_index=True)

    @cached_property
    def tone(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            (self.senses.word, measure, period, uses, value, low, high)
            for measure, trend in self.trends.items()
            for period, value, low, high, uses in zip(self.senses.periods, *trend.series, strict=True)
        ]
        return pd.DataFrame(rows, columns=["word", "measure", "period", "uses", "value", "low", "high"])

    @cached_property
    def attestations(self) -> dict[int, Attestation]:
        return {sense.number: own for sense in self.senses.senses if (own := attestation(self.senses, sense))}

    @cached_property
    def leading(self) -> dict[int, "pd.DataFrame"]:
        by = self.by
        return {at: leaders(self.senses, at, own, by) for at, own in self.attestations.items() if by}

    @cached_property
    def trends(self) -> dict[str, Trend]:
        """Valence needs norms, which only English has unasked."""
        corpus, word = self.senses.corpus, int(self.senses.uses.words[0])
        norms = self.norms or (english_norms() if is_english(corpus) else None)
        found = {"breadth": breadth(self.inventory.table(), word)}
        return found | ({"valence": valence(corpus, word, norms)} if norms else {})

    @cached_property
    def story(self) -> list[Said]:
        """What it adds to the word's heading."""
        corpus = self.senses.corpus
        dates = (document_years(corpus.whole, period) for period in range(len(corpus.periods)))
        years = [int(year) for own in dates for year in own if year == year]
        begins = [f"The corpus begins in {span(y, y)}, and shows nothing earlier." for y in sorted(years)[:1]]
        for last, next_ in pairwise(sorted(set(years))):
            if next_ - last > max(_PLAIN_GAP_YEARS, _PLAIN_GAP_SHARE * (max(years) - min(years))):
                begins.append(f"It has no text of {span(last + 1, next_ - 1)}, when a change may have begun.")
        return [
            *(Said("", text) for text in begins),
            *(
                Said(heading(sense), text, examples)
                for sense in self.senses.senses
                for text, examples in self._of_sense(sense)
            ),
            Said("", self._of_tone()),
        ]

    def as_text(self, writer: Writer) -> str:
        opening = [f"It {own}." for own in filter(None, [headline(self.senses)])] + [basis(self.senses)]
        story = [Said("", " ".join(opening)), *self.story]
        return "\n".join([writer.title(self.senses.word), *writer.story(story)])

    def __repr__(self) -> str:
        return self.as_text(Writer())

    @property
    def _heading(self) -> str:
        """That of the column `by`. One that would pass for a column of ours gets a prefix."""
        name = self.senses.corpus.column(self.by or "")
        return f"document_{name}" if name in _OUR_COLUMNS else name

    def _of(self, sense: Sense) -> tuple[str, int, str]:
        return self.senses.word, sense.number, sense.label

    def _attested(self) -> list[tuple[Sense, Attestation]]:
        return [(sense, own) for sense in self.senses.senses if (own := self.attestations.get(sense.number))]

    def _likeliest(self, uses: Uses) -> Uses:
        confidence = self.senses.guesses.confidence[self.senses.rows_of(uses)]
        return uses.select(np.sort(np.argsort(-confidence, kind="stable")[:_SHOWN]))

    def _of_sense(self, sense: Sense) -> Iterator[tuple[str, list[Example]]]:
        senses, (_, before, after) = self.senses, sense.fate
        text = f"It has {sum(sense.counts):,} of the {counted(sum(senses.sampled), 'use')}."
        if len(senses.parts) > 1 and before.total and after.total:
            in_groups, said = senses.corpus.group_by, verb(senses, sense)
            steady = "Its shares do not clearly differ" if in_groups else "It did not clearly rise or fall"
            said = f"It is {said}" if said and in_groups else f"It {said}" if said else steady
            text += f" {said}: {moved(senses, sense)}."
            shares = np.where(np.array(senses.sampled) >= FEW_USES, sense.shares, 0)
            if shares.max() >= max(before.share, after.share) + _PEAK:
                text += f" It reaches {shares.max():.0%} in {senses.periods[shares.argmax()]}."
        yield text, []
        if own := self.attestations.get(sense.number):
            yield from self._in_time(sense, own)

    def _in_time(self, sense: Sense, own: Attestation) -> Iterator[tuple[str, list[Example]]]:
        senses = self.senses
        yield f"Its first sure use is of {date_of(own.sure)}.", [quoted(own.sure[0])]
        if n := len(own.doubtful):
            since = date_of(own.doubtful)
            earlier = f"{counted(n, 'earlier use')}, from {since} on"
            if since == date_of(own.sure):
                earlier = f"{counted(n, 'other use')} of that date"
            text = f"It may also be the sense of {earlier}." + " This is among the likeliest." * (n > 1)
            yield text, [quoted(self._likeliest(own.doubtful)[0])]
        if own.took_hold:
            text = f"It had taken hold by {date_of(own.took_hold)}"
            yield text + self._against_date(int(own.took_hold.periods[0])), []
        if own.last:
            text = f"It is all but gone from {sense.lost} on"
            text += "." if sense.gained else self._against_date(senses.periods.index(sense.lost))
            text += f" Its last sure use is of {date_of(own.last)}."
            later = f" It may also be the sense of {counted(len(own.last) - 1, 'later use')}."
            yield text + later * (len(own.last) > 1), [quoted(own.last[0])]
        if own.took_hold and (table := self.leading.get(sense.number)) is not None:
            named = [
                f"{row.Index} ({row.early_documents} early documents for {row.expected:.1f} expected)"
                for row in table[table.led == 1].head(_NAMED).itertuples()
            ]
            yield f"It was led by {', '.join(named)}." if named else f"No {self.by} led it beyond chance.", []

    def _against_date(self, period: int) -> str:
        """The end of a sentence on a sense's date, which need not be the word's."""
        senses, start = self.senses, self.senses.split.start
        if period == start or senses.verdict not in CHANGED_KINDS:
            return "."
        when = "before" if period < start else "after"
        return f", {when} the word as a whole changed most, in {senses.periods[start]}."

    def _of_tone(self) -> str:
        if self.senses.corpus.group_by:
            return "Groups have no order in time, so its breadth and valence have no direction."
        return " ".join(
            f"{_DIRECTIONS[measure][trend.direction]}, compared with those of ordinary words."
            if trend.direction
            else f"Its {measure} shows no direction beyond chance."
            for measure, trend in self.trends.items()
        )


def heading(sense: Sense) -> str:
    return f"Sense {sense.caption}" if sense.key != sense.label else f"Sense “{sense.label}”"


def _frame(rows: list[Any], *columns: str) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=["word", "sense", "name", *columns])
