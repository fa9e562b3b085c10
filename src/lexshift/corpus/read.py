"""Read users' sources, in one pass, into an encoded corpus."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.builder import Builder
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.periods import Sorter
from lexshift.corpus.storage import FORMAT
from lexshift.errors import InputError, counted, listed, warn
from lexshift.progress import note, progress
from lexshift.readers import dates
from lexshift.readers.document import Batch, Document, Tokens
from lexshift.readers.formats import Reader
from lexshift.readers.metadata import Sheet
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.sources import files_in, size_of, stem
from lexshift.readers.words import check_segmented

if TYPE_CHECKING:
    import pandas

Source: TypeAlias = "str | os.PathLike[str] | pandas.DataFrame | Iterable[str] | Iterable[Sequence[str]]"

TRUSTED_TOKENS = 100_000
_SAMPLE_TOKENS = 500


def build_corpus(sources: Sequence[Source], folder: Path, reading: Reading = Reading()) -> Corpus:  # noqa: B008
    """Encode files, folders, DataFrames or iterables of sentences into `folder`, whole or not at all.

    Unless `reading` divides the documents by date or by a column, each source is one period.
    """
    sources = [Path(source) if isinstance(source, str | os.PathLike) else source for source in sources]
    if reading.metadata:  # a wildcard may have put the sheet among the sources
        sheet_path = Path(reading.metadata).resolve()
        sources = [one for one in sources if not (isinstance(one, Path) and one.resolve() == sheet_path)]
    if not sources:
        raise InputError("There is no text to read. Give one source for each period, or a dated one.")
    paths = [source for source in sources if isinstance(source, Path)]
    size = sum(map(size_of, paths))
    labels = source_labels(sources)
    sorter, remarks = Sorter(reading, labels), Remarks()
    places = (file.place for path in paths for file in files_in(path, Remarks()))
    sheet = Sheet(reading, list(places), remarks) if reading.metadata else None
    with FORMAT.write(folder) as draft:
        builder, sample, fold_case = Builder(draft.path, tokenized=reading.tokenized), _Sample(), False
        try:
            with progress(
                "Reading the text", size if size and len(paths) == len(sources) else None
            ) as advance:
                for label, document in _documents(Reader(reading, remarks, advance, sheet), sources, labels):
                    if (key := sorter.key(document, label)) is None:
                        continue
                    fold_case |= not (reading.tokenized or document.keeps_case)
                    origin = builder.origin(document)
                    for batch in document.batches:
                        sample.add(key, document.name, batch)
                        if isinstance(batch, Tokens):
                            builder.add_tokens(key, origin, batch)
                        else:
                            builder.add_text(key, origin, batch)
        finally:
            remarks.warn()  # a file that was passed over may be why a period is empty
        if sheet:
            sheet.warn()
        sample.check()
        periods = sorter.arrange(builder.sizes())
        builder.join(periods)
        if reading.within or reading.unit:
            draft.facts.update(_control(builder, reading))
        if reading.balance:
            note(f"Sampled every period down to about {builder.balance():,} tokens.")
        draft.facts.update(builder.finish(list(periods), fold_case))
        if reading.group_by:
            draft.facts["group_by"] = reading.group_by
        _check_counts(list(periods), np.load(draft.path / "counts.npy"))
    corpus = Corpus(folder, verify=False)
    for index, name in enumerate(corpus.periods):
        documents = counted(len(corpus.document_starts(index)), "document")
        note(f"{name}: {counted(corpus.counts[index].sum(), 'token')} in {documents}")
    return corpus


def source_labels(sources: Sequence[object]) -> list[str]:
    """A distinct name for each source: its own, or else that of the nearest folder that tells them apart."""
    names = [
        _names(source) if isinstance(source, Path) else [f"period {n}"] for n, source in enumerate(sources, 1)
    ]
    labels = [own[0] for own in names]
    for label in sorted(set(labels)):
        alike = [index for index, own in enumerate(names) if own[0] == label]
        levels = zip(*(names[index] for index in alike), strict=False)
        numbered = [f"{label} ({index + 1})" for index in alike]
        distinct = next((level for level in levels if len(set(level)) == len(alike)), numbered)
        for index, name in zip(alike, distinct, strict=True):
            labels[index] = name
    if len(set(labels)) < len(labels):
        return [f"{label} ({number})" for number, label in enumerate(labels, 1)]
    return labels


def _names(source: Path) -> list[str]:
    path = Path(os.path.abspath(source))  # noqa: PTH100 (a link keeps the name that the user gave it)
    names = [path.name if path.is_dir() else stem(path.name), *(parent.name for parent in path.parents)]
    return [name.encode(errors="replace").decode() for name in names if name] or ["corpus"]


def _documents(
    reader: Reader, sources: Sequence[object], labels: Sequence[str]
) -> Iterator[tuple[str, Document]]:
    for source, label in zip(sources, labels, strict=True):
        # Among several folders, a folder's own name tells its files apart, and may date them.
        is_one_of_many = len(sources) > 1 and isinstance(source, Path) and source.is_dir()
        year = dates.year_in_name(label)
        for document in reader.documents(source, label):
            if is_one_of_many:
                document = replace(document.dated(year), name=f"{label}/{document.name}")
            yield label, document


class _Sample:
    """The first tokens of each period, which show early on whether its text is segmented."""

    def __init__(self) -> None:
        self._tokens: defaultdict[str, list[str]] = defaultdict(list)
        self._places: dict[str, str] = {}

    def add(self, key: str, place: str, batch: Batch) -> None:
        tokens = self._tokens[key]
        if len(tokens) < _SAMPLE_TOKENS:
            self._places.setdefault(key, place)
            sentences = batch.sentences if isinstance(batch, Tokens) else map(str.split, batch)
            tokens += islice(chain.from_iterable(sentences), _SAMPLE_TOKENS)
            if len(tokens) >= _SAMPLE_TOKENS:
                check_segmented(tokens, self._places[key])

    def check(self) -> None:
        for key, place in self._places.items():
            check_segmented(self._tokens[key], place)


def _control(builder: Builder, reading: Reading) -> dict[str, str | None]:
    """Apply `--within` and `--unit`, say what that cost, and return the facts that the corpus keeps of it."""
    before = sum(builder.sizes().values())
    if left_out := builder.control(reading.within, reading.unit):
        values = listed(list(map(quoted, left_out)))
        warn(f"Left out these values of {reading.within}, as some period lacks them: {values}.")
    aims = [f"every period has the same mix of {reading.within}"] if reading.within else []
    aims += [f"no {reading.unit} rules a period"] if reading.unit else []
    note(f"Kept {sum(builder.sizes().values()):,} of {before:,} tokens, so that {' and '.join(aims)}.")
    return {"within": reading.within, "unit": reading.unit}


def _check_counts(periods: Sequence[str], counts: NDArray[np.int64]) -> None:
    for one, other in [(0, len(periods) - 1), *((index - 1, index) for index in range(1, len(periods)))]:
        if not np.logical_and(counts[one], counts[other]).any():
            raise InputError(
                f"{periods[one]} and {periods[other]} share no words, so nothing can be compared. "
                "Check that they have the same language, encoding and annotation."
            )
    sizes = zip(periods, counts.sum(axis=1), strict=True)
    if small := [f"{name} has {counted(size, 'token')}" for name, size in sizes if size < TRUSTED_TOKENS]:
        warn(
            f"The corpus is too small to trust: {listed(small)}. Below {TRUSTED_TOKENS:,} tokens a period, "
            "scores are mostly noise. Add text, or choose longer periods."
        )
