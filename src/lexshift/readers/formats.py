"""From a source of any kind to its documents."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path, PurePosixPath
from typing import Any

from lexshift.errors import InputError
from lexshift.progress import Advance
from lexshift.readers import dates, decoding, rows
from lexshift.readers.annotated import annotated_documents, annotated_format
from lexshift.readers.document import Batch, Document, Tokens
from lexshift.readers.metadata import Sheet
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.sentences import pieces, split_sentences, within_limit
from lexshift.readers.sources import CHUNK_BYTES, File, NotTextError, files_in, is_collection
from lexshift.readers.tables import best_separator, looks_like_table, table_documents, under_header
from lexshift.readers.usage import usage_documents, usage_tops

_FORMAT_OF_SUFFIX = {
    **{".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"},
    **{".parquet": "parquet", ".pq": "parquet", ".xlsx": "xlsx", ".xlsm": "xlsx"},
    **{".conllu": "conllu", ".vrt": "vertical", ".vert": "vertical"},
}
_NOT_PROSE = (".html", ".htm", ".xml", ".tei", ".svg", ".py", ".r", ".sh", ".ipynb", ".yaml", ".yml", ".toml")
_BATCH_SENTENCES = 1000


class Reader:
    """Reads sources as `reading` says. It gathers warnings in `remarks`, and tells `advance` its progress."""

    def __init__(
        self, reading: Reading, remarks: Remarks, advance: Advance, sheet: Sheet | None = None
    ) -> None:
        self._reading, self._remarks, self._advance, self._sheet = reading, remarks, advance, sheet

    def documents(self, source: Any, label: str) -> Iterator[Document]:
        """The documents of a path, a DataFrame or an iterable of sentences. `label` names the last two."""
        if isinstance(source, Path) and usage_tops(source):
            return usage_documents(source, self._reading, self._remarks, self._advance)
        if isinstance(source, Path):
            return self._of_path(source)
        pandas = sys.modules.get("pandas")  # nobody has a DataFrame without having imported it
        if pandas and isinstance(source, pandas.DataFrame):
            return self._of_table(rows.frame_records(source), label, f"The DataFrame ({label})")
        if isinstance(source, bytes | dict) or not isinstance(source, Iterable):
            raise InputError(f"{label} is {quoted(source)}. Give a path, a DataFrame or a list of sentences.")
        return self._of_sentences(source, label)

    def _of_path(self, source: Path) -> Iterator[Document]:
        files = files_in(source, self._remarks, self._advance)
        parts = (
            (file.name, self._with_name(file))
            for file in files
            if not (self._sheet and self._sheet.is_itself(file))
        )
        documents = self._of_parts(parts) if is_collection(source) else next(parts)[1]
        if (first := next(documents, None)) is None:
            raise InputError(f"{source} holds no text. Check that it is the one you mean.")
        yield first
        yield from documents

    def _of_parts(self, parts: Iterable[tuple[str, Iterator[Document]]]) -> Iterator[Document]:
        """The documents of a folder's files or a workbook's sheets. Those without text are passed over."""
        passed_over, found = None, False
        for name, documents in parts:
            try:
                for document in documents:
                    found = True
                    yield document
            except NotTextError as error:
                passed_over = passed_over or error
                self._remarks.add(f"Passed over, as it {error.reason}", name)
        if passed_over and not found:
            raise passed_over

    def _with_name(self, file: File) -> Iterator[Document]:
        """A file's documents, with its row of the sheet and what its name tells: a year, file and folder."""
        path, sheet = PurePosixPath(file.name), self._sheet
        year = None if sheet and sheet.has_dates else dates.year_in_name(file.name)
        for document in self._of_file(file):
            document = sheet.joined(document, file) if sheet else document
            fields = {"file": path.name, "folder": path.parent.name} | document.fields
            yield replace(document.dated(year), fields=fields)

    def _of_file(self, file: File) -> Iterable[Document]:
        reading = self._reading
        kind = _FORMAT_OF_SUFFIX.get(file.suffix) if reading.format == "auto" else reading.format
        if kind == "parquet":
            return self._of_table(rows.parquet_records(file), file.name, file)
        if kind == "xlsx":
            return self._of_parts(
                (f"{file.name}, sheet {title}", self._of_sheet(cells, file, title, is_first=index == 0))
                for index, (title, cells) in enumerate(rows.sheets(file))
            )
        blocks = decoding.blocks(file, reading)
        head = "".join(islice(blocks, 2))
        if not head.strip() and len(head) < CHUNK_BYTES // 4:
            raise NotTextError(file, "is empty", "Check that it is the file you mean.")
        blocks, kind = chain([head], blocks), kind or self._format_of(head, file)
        if kind == "text":
            return [Document(file.name, split_sentences(blocks, file, tokenized=reading.tokenized))]
        if kind == "jsonl":
            return self._of_table(rows.json_records(head, blocks, file), file.name, file)
        lines = decoding.lines(blocks, file)
        if kind in ("conllu", "vertical"):
            return annotated_documents(lines, head, kind, file, reading)
        separator = best_separator(head, reading, "\t,;|" if kind == "tsv" else ",\t;|")
        records = under_header(rows.separated_rows(lines, separator, file), file, reading)
        return self._of_table(records, file.name, file)

    def _format_of(self, head: str, file: File) -> str:
        """The format by the file's start, where the suffix says nothing: many things are called `.txt`."""
        start = head.lstrip().partition("\n")[0].rstrip()
        if start.startswith('{"') and '":' in start:
            return "jsonl"
        if looks_like_table(head, self._reading):
            return "csv"
        if kind := annotated_format(head):
            return kind
        if file.suffix in _NOT_PROSE or start.startswith(("%PDF-", "{\\rtf")):
            remedy = "Extract its text first, or read it as it is with --format text."
            raise NotTextError(file, "is markup or code", remedy)
        return "text"

    def _of_sheet(
        self, cells: Iterator[rows.Row], file: File, title: str, is_first: bool
    ) -> Iterator[Document]:
        name, place = file.name if is_first else f"{file.name}, sheet {title}", f"{file}, sheet {title}"
        for document in self._of_table(under_header(cells, place, self._reading), name, place):
            yield replace(document, fields={"sheet": title} | document.fields)

    def _of_table(self, records: Iterator[rows.Record], name: str, place: object) -> Iterator[Document]:
        return table_documents(records, name, place, self._reading, self._remarks)

    def _of_sentences(self, sentences: Iterable[Any], label: str) -> Iterator[Document]:
        for is_text, run in groupby(sentences, lambda sentence: isinstance(sentence, str)):
            yield Document(label, self._batches(run, is_text, label), keeps_case=not is_text)

    def _batches(self, sentences: Iterator[Any], is_text: bool, label: str) -> Iterator[Batch]:
        while some := list(islice(sentences, _BATCH_SENTENCES)):
            if is_text:
                yield within_limit(some)
            else:
                yield Tokens([piece for item in some for piece in pieces(_tokens(item, label))])


def _tokens(sentence: object, label: str) -> list[str]:
    tokens = list(sentence) if isinstance(sentence, Iterable) and not isinstance(sentence, dict) else [None]
    if not all(isinstance(token, str) for token in tokens):
        raise InputError(f"{label} holds {quoted(sentence)}. A sentence is a string or a list of strings.")
    return list(filter(None, tokens))
