"""Decide which period each document belongs to, and account for those that belong to none."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from lexshift.corpus.where import Condition, all_hold, value_key
from lexshift.errors import InputError, counted, listed, unknown, warn
from lexshift.progress import note
from lexshift.readers import dates, limits
from lexshift.readers.calendars import is_other_calendar
from lexshift.readers.document import PASSAGE_COLUMNS, Document, column_key
from lexshift.readers.options import Reading
from lexshift.readers.remarks import quoted
from lexshift.readers.tei import Work
from lexshift.readers.tei_passages import Cells

_YEAR = r"(-?\d{1,4})\s*(BCE?|AD|CE)?"
_RANGE = re.compile(rf"{_YEAR}(?:\s*(?:-|–|—|\.\.|:|to)\s*{_YEAR})?|(\d{{3}}0)s", re.IGNORECASE)
_UNDATED, _LISTED_DATES = "had no usable date", 30
_TINY_SHARE = 0.1  # of its neighbour's tokens


def parse_periods(text: str) -> list[tuple[int, int]]:
    """The first and last year of each range in `1960-1966,2015-2021`, oldest first."""
    ranges = []
    for part in filter(None, map(str.strip, re.split("[,;]", text))):
        if not (match := _RANGE.fullmatch(part)):
            raise InputError(f"--periods: {part!r} is not a range of years. Write 1960-1966,2015-2021.")
        start, start_era, end, end_era, decade = match.groups()
        first = int(decade) if decade else _signed(start, start_era or end_era)
        last = first + 9 if decade else _signed(end, end_era) if end else first
        if last < first:
            raise InputError(f"--periods: {part!r} ends before it begins. Write both years in full.")
        ranges.append((first, last))
    ranges.sort()
    for earlier, later in pairwise(ranges):
        if later[0] <= earlier[1]:
            raise InputError(
                f"--periods: {dates.span(*earlier)} and {dates.span(*later)} overlap. "
                "Both ends of a range count, so let one end before the next begins."
            )
    return ranges


class Sorter:
    """Gives each document the key of its period, and in the end arranges the keys as named periods.

    `on_passage`, if it is set, is shown the cells of each passage of a TEI work.
    """

    def __init__(self, reading: Reading, labels: Sequence[str]) -> None:
        self._reading, self._labels = reading, labels
        self._ranges = parse_periods(reading.periods or "")
        self._conditions = [Condition(text) for text in reading.where]
        self._by_date = bool(reading.periods or reading.every)
        self._by_source = not self._by_date and not reading.group_by
        self.is_lone_source = self._by_source and len(labels) == 1
        if reading.every and (reading.periods or reading.group_by):
            raise InputError("--every cannot go with --periods or --group-by. Choose one of them.")
        if reading.periods is not None and len(self._ranges) < (1 if reading.group_by else 2):
            raise InputError(
                f"--periods {reading.periods} gives a single period or none, and change needs two. "
                "Write them like 1960-1966,2015-2021."
            )
        self._years: set[int] = set()
        self._columns: set[str] = set()
        self._passage_columns: set[str] = set()
        self._n_passages_left_out = 0
        self.on_passage: Callable[[Cells], None] | None = None
        self._groups: dict[str, str] = {}
        self._left_out: Counter[str] = Counter()
        self._undated_example = ""
        self._unusable_dates: Counter[str] = Counter()
        self._any_met = False
        self._keys: set[str] = set()
        self._declared: dict[str, list[int]] = {}  # the years in each period that the input names

    def key(self, document: Document, source: str, keep_lone_source: bool = False) -> str | None:
        year, fields = document.year, document.metadata
        if len(self._columns) < 1000:
            self._columns.update(fields)
        if isinstance(document, Work):
            document.dating.report(document)
        if not self._meets_conditions(document):
            return self._leave_out("did not meet --where")
        self._any_met = True
        if year is not None:
            self._years.add(year)
        key: str | None
        if self.is_lone_source and (key := document.period):
            self._declared.setdefault(key, []).extend([] if year is None else [year])
        elif self._by_source:
            key = (
                None if self.is_lone_source and not keep_lone_source else source
            )  # else only its years matter
        elif self._by_date and year is None:
            key = self._undated(document)
        else:
            key = self._key_by_year(year) if self._by_date and year is not None else ""
            if key is not None and self._reading.group_by:
                key = self._key_by_group(fields.get(column_key(self._reading.group_by), ""))
        if key is not None:
            self._keys.add(key)
            if len(self._keys) > limits.MAX_PERIODS:
                raise InputError(
                    f"There are more than {limits.MAX_PERIODS:,} periods or groups. Choose longer periods, "
                    "or a column with fewer values; to read many files as one source, name their folder."
                )
        return key

    def arrange(self, tokens: Mapping[str, int]) -> dict[str, list[str]]:
        """Each period's name and keys, in order, given the number of tokens under each key."""
        self._check_columns()
        if self._by_date and not self._years:
            raise InputError(
                f"No document has a usable date{self._undated_example}. Name its column with --date-column, "
                "find it in the files' names with --date-pattern, or give a sheet with --metadata."
            )
        if self._reading.every:
            periods = self._spans(tokens, self._reading.every)
        elif self._reading.group_by:
            periods = {key: [key] for key in sorted(tokens, key=_natural_order)}
        elif years := self._declared:
            order = sorted(years, key=_natural_order)
            if all(years.values()):  # so that `old` comes before `new`
                order.sort(key=lambda name: sum(years[name]) / len(years[name]))
            periods = {name: [name] for name in order}
        else:
            names = self._labels if self._by_source else [dates.span(*years) for years in self._ranges]
            periods = {name: [name] for name in names}
        if len(periods) < 2:
            raise self._single_period(list(periods))
        if empty := [name for name, keys in periods.items() if keys[0] not in tokens]:
            advice = (
                f"The documents' years are {self._years_found()}." if self._by_date else "Check the source."
            )
            raise InputError(f"There is no text in {listed(empty)}. {advice}")
        return periods

    def as_found(self, tokens: Mapping[str, int]) -> dict[str, list[str]]:
        """Like `arrange`, but for whatever keys there are, and without its checks."""
        if self._reading.every:
            return self._spans(tokens, self._reading.every)
        return {key: [key] for key in tokens}

    def left_out(self) -> list[str]:
        """Warn of the documents that lacked what places them, and count those that were not asked for."""
        notes = []
        for reason, count in self._left_out.items():
            said = f"Left out {counted(count, 'document')} that {reason}"
            if reason == _UNDATED:
                warn(f"{said}{self._undated_example}.{self._dates_not_used()}")
            elif not reason.startswith("had no"):
                notes.append(f"{said}.")
            elif column_key(self._reading.group_by or "") in self._columns:  # or else `arrange` says why
                warn(f"{said}.")
        if self._n_passages_left_out:
            passages = counted(self._n_passages_left_out, "passage")
            notes.append(f"Left out {passages} (speeches, lines and the like) that did not meet --where.")
        return notes

    def _meets_conditions(self, document: Document) -> bool:
        """Of a TEI work, this also chooses the passages. A document's own column outranks a passage's."""
        fields = document.metadata
        if not isinstance(document, Work):
            return all_hold(self._conditions, fields)
        self._passage_columns.update(PASSAGE_COLUMNS)
        inner = [one for one in self._conditions if one.key in PASSAGE_COLUMNS and one.key not in fields]

        def is_wanted(cells: Cells) -> bool:
            if self.on_passage:
                self.on_passage(cells)
            is_met = all_hold(inner, cells)
            self._n_passages_left_out += not is_met
            return is_met

        if not all_hold([one for one in self._conditions if one not in inner], fields):
            return False
        return document.passages.keep(is_wanted) if inner or self.on_passage else True

    def _key_by_year(self, year: int) -> str | None:
        if self._reading.every:
            return str(year // self._reading.every)
        for first, last in self._ranges:
            if first <= year <= last:
                return dates.span(first, last)
        return self._leave_out("fell outside the periods")

    def _key_by_group(self, value: str) -> str | None:
        if not value:
            return self._leave_out(f"had no value for {self._reading.group_by}")
        return self._groups.setdefault(value_key(value), " ".join(value.split()))

    def _undated(self, document: Document) -> str | None:
        written = f": {quoted(document.date)}" if document.date else ""
        if dates.has_short_year(document.date):
            written += ", which does not say its century; write years with four digits"
        if is_other_calendar(document.date[:100]):
            written += ", which seems to be of another calendar; give its Gregorian year"
        if document.doubt and not written:
            hint = "" if self._reading.date_pattern or "--" in document.doubt else "; see --date-pattern"
            written = f": {document.doubt}{hint}"
        self._undated_example = self._undated_example or f" (the first is {document.name}{written})"
        self._unusable_dates[quoted(document.date) if document.date else "nothing"] += 1
        return self._leave_out(_UNDATED)

    def _dates_not_used(self) -> str:
        """What stands in the place of a date, the commonest first, unless the first document shows it all."""
        values = [text if n == 1 else f"{text} ({n:,})" for text, n in self._unusable_dates.most_common()]
        return f" As their date they have {listed(values, _LISTED_DATES)}." if len(values) > 1 else ""

    def _leave_out(self, reason: str) -> str | None:
        self._left_out[reason] += 1
        return None

    def _spans(self, tokens: Mapping[str, int], every: int) -> dict[str, list[str]]:
        def name(keys: list[str]) -> str:
            years = [year for year in self._years if str(year // every) in keys]
            return dates.span(min(years), max(years))

        spans = [[key] for key in sorted(tokens, key=int)]
        # Scores compare the first period with the last, so a stub at either end would spoil them all.
        for end, neighbour in ((0, 1), (-1, -2)):
            if len(spans) > 2 and tokens[spans[end][0]] < _TINY_SHARE * tokens[spans[neighbour][0]]:
                note(f"{name(spans[end])} has very little text, so it joins {name(spans[neighbour])}.")
                spans[neighbour] = sorted(spans[neighbour] + spans[end], key=int)
                del spans[end]
        return {name(keys): keys for keys in spans}

    def _check_columns(self) -> None:
        known = self._columns | self._passage_columns
        named = [condition.column for condition in self._conditions]
        for column in filter(None, [*named, self._reading.group_by, self._reading.date_column]):
            if column_key(column) not in known:
                raise unknown("column", column, sorted(known))
        if (group := self._reading.group_by) and column_key(group) not in self._columns:
            raise InputError(
                f"--group-by {group} would divide works, and each work is one document. "
                f"To read only some of their passages, use --where {group}=VALUE."
            )
        for condition in self._conditions:
            if complaint := condition.complaint():
                if condition.relation == "=":
                    raise InputError(complaint)
                warn(complaint)
        if self._conditions and not self._any_met:
            raise InputError(f"No document meets {' and '.join(self._reading.where)}. Loosen --where.")

    def _single_period(self, names: Sequence[str]) -> InputError:
        if self._reading.group_by:
            return InputError(
                f"--group-by {self._reading.group_by} needs two groups, and found {listed(names) or 'none'}. "
                "Choose another column."
            )
        if len(self._years) < 2:
            dated = f", all from {self._years_found()}" if self._years else ""
            return InputError(
                f"The text is a single period{dated}, and change needs two. Give one source for each period, "
                "or dated documents with --periods or --every."
            )
        first, last = min(self._years), max(self._years)
        third = (last - first) // 3
        every = next((size for size in (100, 50, 10, 5) if last - first >= 3 * size), 1)
        return InputError(
            f"The text is a single period, and change needs two. Its years are {self._years_found()}: divide "
            f"them with --periods {dates.span(first, first + third)},{dates.span(last - third, last)} "
            f"or --every {every}, for example."
        )

    def _years_found(self) -> str:
        years = sorted(self._years)
        return (
            listed([dates.span(y, y) for y in years]) if len(years) <= 6 else dates.span(years[0], years[-1])
        )


def _signed(year: str, era: str | None) -> int:
    return -abs(int(year)) if era and era.upper().startswith("B") else int(year)


def _natural_order(name: str) -> list[tuple[int, str]]:
    """So that group 9 comes before group 10."""
    return [
        (len(part), part) if part.isdigit() else (1 << 30, part)
        for part in re.findall(r"\d+|\D+", name.casefold())
    ]
