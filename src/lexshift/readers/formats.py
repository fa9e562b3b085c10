"""From a source of any kind to its documents."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from lexshift.errors import InputError
from lexshift.progress import Advance
from lexshift.readers import dates, decoding, rows
from lexshift.readers.annotated import annotated_documents, annotated_format
from lexshift.readers.document import Batch, Document, Tokens
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.sentences import pieces, split_sentences, within_limit
from lexshift.readers.sources import File, NotTextError, files_in, is_collection
from lexshift.readers.tables import best_delimiter, looks_like_table, table_documents, under_header

_FORMAT_OF_SUFFIX = {
    **{".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"},
    **{".parquet": "parquet", ".pq": "parquet", ".xlsx": "xlsx", ".xlsm": "xlsx"},
    **{".conllu": "conllu", ".vrt": "vertical", ".vert": "vertical"},
}
_NOT_PROSE = (".html", ".htm", ".xml", ".tei", ".svg", ".py", ".r", ".sh", ".ipynb", ".yaml", ".yml", ".toml")
_BATCH_SENTENCES = 1000


class Reader:
    def __init__(self, reading: Reading, remarks: Remarks, advance: Advance) -> None:
        self._reading, self._remarks, self._advance = reading, remarks, advance

    def documents(self, source: Any, label: str) -> Iterator[Document]:
        """`label` names the documents of a source that is not a path."""
        if isinstance(source, Path):
            return self._of_path(source)
        pandas = sys.modules.get("pandas")  # nobody has a DataFrame without having imported it
        if pandas and isinstance(source, pandas.DataFrame):
            return self._of_table(rows.frame_records(source), label, f"The DataFrame ({label})")
        if isinstance(source, bytes | dict) or not isinstance(source, Iterable):
            raise InputError(f"{label} is {quoted(source)}. Give a path, a DataFrame or a list of sentences.")
        return self._of_sentences(source, label)

    def _of_path(self, source: Path) -> Iterator[Document]:
        passed_over, found = None, False
        for file in files_in(source, self._remarks, self._advance):
            year = dates.year_in_name(file.name)
            fields = {"file": PurePosixPath(file.name).name, "folder": PurePosixPath(file.name).parent.name}
            try:
                for document in self._of_file(file):
                    found = True
                    yield replace(document.dated(year), fields=fields | document.fields)
            except NotTextError as error:
                if not is_collection(source):
                    raise
                passed_over = passed_over or error
                self._remarks.add(f"Passed over, as it {error.reason}", file.name)
        if not found:
            raise passed_over or InputError(f"{source} holds no text. Check that it is the one you mean.")

    def _of_file(self, file: File) -> Iterator[Document]:
        kind: str = self._reading.format
        if kind == "auto":
            kind = _FORMAT_OF_SUFFIX.get(file.suffix, "auto")
        with file.open() as stream:
            if kind == "parquet":
                yield from self._of_table(rows.parquet_records(stream, file), file.name, file)
            elif kind == "xlsx":
                yield from self._of_workbook(stream, file)
            else:
                yield from self._of_text(decoding.blocks(stream, file, self._reading.encoding), file, kind)

    def _of_text(self, blocks: Iterator[str], file: File, kind: str) -> Iterator[Document]:
        head = "".join(islice(blocks, 2))
        if not head.strip() and len(head) < decoding.BLOCK_SIZE // 4:
            raise NotTextError(file, "is empty", "Check that it is the file you mean.")
        blocks = chain([head], blocks)
        kind = self._format_of(head, file) if kind == "auto" else kind
        if kind == "text":
            yield Document(file.name, split_sentences(blocks, file, tokenized=self._reading.tokenized))
            return
        lines = decoding.lines(blocks, file)
        if kind in ("conllu", "vertical"):
            yield from annotated_documents(lines, head, kind, file, self._reading)
        elif kind == "jsonl":
            yield from self._of_table(rows.json_records(lines, file), file.name, file)
        else:
            delimiter = best_delimiter(head, self._reading, "\t,;|" if kind == "tsv" else ",\t;|")
            records = under_header(rows.delimited_rows(lines, delimiter, file), file, self._reading)
            yield from self._of_table(records, file.name, file)

    def _format_of(self, head: str, file: File) -> str:
        """For a file whose name says nothing: benchmarks and spreadsheets call many things `.txt`."""
        start = head.lstrip().partition("\n")[0].rstrip()
        if start.startswith('{"') and '":' in start:
            return "jsonl"
        if looks_like_table(head, self._reading):
            return "csv"
        if kind := annotated_format(head):
            return kind
        if file.suffix in _NOT_PROSE:
            remedy = "Extract its text first, or read it as it is with --format text."
            raise NotTextError(file, "is markup or code", remedy)
        return "text"

    def _of_workbook(self, stream: IO[bytes], file: File) -> Iterator[Document]:
        passed_over, found = None, False
        for index, (title, cells) in enumerate(rows.sheets(stream, file)):
            name, place = f"{file.name}, sheet {title}", f"{file}, sheet {title}"
            try:
                records = under_header(cells, place, self._reading)
                for document in self._of_table(records, name if index else file.name, place):
                    found = True
                    yield replace(document, fields={"sheet": title} | document.fields)
            except NotTextError as error:
                passed_over = passed_over or error
                self._remarks.add(f"Passed over, as it {error.reason}", name)
        if passed_over and not found:
            raise passed_over

    def _of_table(self, records: Iterable[rows.Record], name: str, place: object) -> Iterator[Document]:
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
