"""The documents whose header, sheet and file name disagree most about their date."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from lexshift.readers.dates import year_of
from lexshift.readers.document import DATE_NAMES, Document
from lexshift.readers.names import Names
from lexshift.readers.options import Reading
from lexshift.readers.tei import Work

_SHOWN = 10


@dataclass
class Dispute:
    """`year` is the one that was taken, if any. `years` has all that are known, by where they stand."""

    document: str
    year: int | None
    years: dict[str, int]

    @property
    def gap(self) -> int:
        return max(self.years.values()) - min(self.years.values())


class Disputes:
    """Counts the documents whose years differ, and remembers the worst. `places` are the files' paths."""

    def __init__(self, places: Iterable[str], reading: Reading) -> None:
        self._names = Names((PurePath(place).name for place in places), reading)
        self._worst: list[tuple[int, int, Dispute]] = []
        self.count = 0

    def add(self, document: Document) -> None:
        years: dict[str, int | None] = {}
        if isinstance(document, Work):
            years |= {f"the header's {kind}": year for kind, year in document.dating.years.items()}
        if not document.is_part:  # The name of a table may date its export, and none of its rows.
            years["the file's name"] = self._names.date_of(document.fields.get("file", "")).year
            # A sheet's date is in a column, and so is the one that a page or a header gives itself.
            own = document.dating.date if isinstance(document, Work) else None
            cells = ((key, document.fields.get(key, "")) for key in DATE_NAMES)
            years |= {
                f"the column {key}": year_of(cell[:100]) for key, cell in cells if cell and cell is not own
            }
        if document.year not in years.values():
            years["its date"] = document.year
        known = sorted(
            ((where, year) for where, year in years.items() if year is not None), key=lambda one: one[1]
        )
        if known and (dispute := Dispute(document.name, document.year, dict(known))).gap:
            self.count += 1
            push = heapq.heappush if len(self._worst) < _SHOWN else heapq.heappushpop
            push(self._worst, (dispute.gap, -self.count, dispute))

    def worst(self) -> list[Dispute]:
        return [dispute for _, _, dispute in sorted(self._worst, reverse=True)]
