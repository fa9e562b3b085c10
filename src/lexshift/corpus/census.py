"""What some sources hold, before any periods are chosen: documents by year, columns, language and faults."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np

from lexshift.corpus.read import source_labels
from lexshift.corpus.where import Condition, all_hold, value_key
from lexshift.errors import InputError
from lexshift.progress import Advance, unseen
from lexshift.readers import dates
from lexshift.readers.document import Document, Tokens, column_key
from lexshift.readers.formats import Reader
from lexshift.readers.options import Reading
from lexshift.readers.rows import open_table
from lexshift.readers.sources import File

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")

_READ_CHARS = 5_000_000  # beyond these, only the documents' metadata is read
_SAMPLES, _SAMPLE_CHARS = 200, 300
_WIDE_GAP, _LEAST_SIDE = 0.2, 0.1  # of all the years, and of all the documents


class Census(Reader):
    """Reads every document's metadata, and goes on past the files that cannot be read.

    Attributes
    ----------
    rows : each document's year and metadata.
    faults : by a file's place, why it gives no text.
    headings : by its key, each column's name as it is written. Tables without a column of text count too.
    """

    def __init__(self, sources: Sequence[Path], reading: Reading) -> None:
        sources = [own for own in sources if str(own) != reading.metadata]
        super().__init__(sources, source_labels(sources), reading)
        self.faults: dict[str, InputError] = {}
        self.headings: dict[str, str] = {}
        self._samples, self._n_read = list[str](), 0
        self.rows = [(document.year, document.metadata) for _, document in self.documents(unseen)]

    def of_source(self, source: Path, label: str, advance: Advance) -> Iterator[Document]:
        before = len(self.faults)
        try:
            yield from super().of_source(source, label, advance)
        except InputError as error:
            if len(self.faults) == before:  # or else its files have said why it holds no text
                self.faults[str(source)] = error

    def of_file(self, file: File) -> Iterator[Document]:
        try:
            for document in super().of_file(file):
                self.headings |= {column_key(name): name for name in document.columns if name}
                self._read(document)
                yield document
        except InputError as error:
            self.faults[file.place] = error
            with suppress(InputError):
                for grid in open_table(file) if file.suffix in TABLE_SUFFIXES else ():
                    _, names = next(iter(grid.rows), (0, []))
                    self.headings |= {column_key(name): name for name in names if name}

    @property
    def language(self) -> str:
        from py3langid import classify

        samples = self._samples[:: 1 + len(self._samples) // _SAMPLES]
        return str(classify(" ".join(samples))[0]) if samples else ""

    def values(self) -> dict[str, Counter[str]]:
        """By the key of each column, how many documents have each of its values."""
        counts = defaultdict[str, Counter[str]](Counter, {key: Counter() for key in self.headings})
        spellings: dict[tuple[str, str], str] = {}  # a filter ignores case, so the list does too
        for _, cells in self.rows:
            for key in filter(cells.get, cells):
                counts[key][spellings.setdefault((key, value_key(cells[key])), cells[key])] += 1
        return counts

    def years(self, where: Sequence[str]) -> Counter[int | None]:
        """The documents of each year that meet these conditions. Those on passages leave none out."""
        keys = {key for _, cells in self.rows for key in cells}
        conditions = [own for own in map(Condition, where) if own.key in keys]
        return Counter(year for year, cells in self.rows if all_hold(conditions, cells))

    def column_of_dates(self) -> str:
        """If most documents have no date, the column in which most have a year; or ''."""
        if 2 * sum(year is None for year, _ in self.rows) <= len(self.rows):
            return ""
        dated = {
            key: sum(
                count for value, count in values.items() if dates.year_of(value[:100]) in range(1000, 2100)
            )
            for key, values in self.values().items()
            if key in self.headings
        }
        best = max(dated, key=dated.__getitem__, default="")
        return self.headings[best] if 2 * dated.get(best, 0) > len(self.rows) else ""

    def _read(self, document: Document) -> None:
        for batch in document.batches if self._n_read < _READ_CHARS else ():
            text = " ".join(map(" ".join, batch.sentences) if isinstance(batch, Tokens) else batch)
            self._samples.append(text[len(text) // 2 :][:_SAMPLE_CHARS])
            self._n_read += len(text)
            if self._n_read >= _READ_CHARS:
                return


def proposed_periods(counts: Counter[int | None]) -> list[tuple[int, int]]:
    """The two sides of a wide gap in the years; or else the first and the last third of the documents."""
    if len(years := sorted(year for year in counts if year is not None)) < 2:
        return []
    sizes = np.array([counts[year] for year in years])
    before = (sizes.cumsum() / sizes.sum())[:-1]  # the share of the documents before each gap
    gaps = np.array([later - earlier for earlier, later in pairwise(years)])
    gaps[np.minimum(before, 1 - before) < _LEAST_SIDE] = 0
    if gaps.max() > _WIDE_GAP * (years[-1] - years[0]) and gaps.max() > 2 * np.median(gaps):
        end = start = int(gaps.argmax())
    else:
        end, start = (int(np.abs(before - third).argmin()) for third in (1 / 3, 2 / 3))
    return [(years[0], years[end]), (years[start + 1], years[-1])]
