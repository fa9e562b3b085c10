"""Read the documents of each file in a source, with the reader that its format needs."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, dropwhile, groupby, islice
from pathlib import Path, PurePosixPath
from typing import Any

from lexshift.errors import InputError
from lexshift.progress import Advance, note
from lexshift.readers import chat, dates, decoding, exports, pdf, rows, scans, strays, tei, webpages
from lexshift.readers.annotated import annotated_documents, no_lemmas
from lexshift.readers.conllu import conllu_sentences
from lexshift.readers.detection import FORMAT_OF_SUFFIX, format_of
from lexshift.readers.document import SCANNED_BOOK, Batch, Document, Tokens, cited, column_key, date_key
from lexshift.readers.metadata import Sheet
from lexshift.readers.names import NameDate, Names, folder_columns
from lexshift.readers.options import Reading
from lexshift.readers.prose import Prose, without_line_labels
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.rtf import rtf_text
from lexshift.readers.sentences import pieces, within_limit
from lexshift.readers.sources import CHUNK_BYTES, File, NotTextError, files_in, is_collection
from lexshift.readers.speakers import without_speakers
from lexshift.readers.subtitles import subtitle_text
from lexshift.readers.tables import LISTS_FILES, table_documents, text_records, under_header
from lexshift.readers.tagged import tagged_sentences, tagging_of
from lexshift.readers.usage import usage_documents, usage_tops
from lexshift.readers.vertical import vertical_sentences
from lexshift.readers.word import word_text

_TABLES = ("csv", "tsv", "jsonl", "parquet", "xlsx")
_YEAR_AS_TITLE = re.compile(r"(?:1[4-9]|20)\d\d(?:s|[-–]\d{4})?")
_BATCH_SENTENCES = 1000
_CATALOGUE_ROWS = 10


class Reader:
    """Reads paths, DataFrames and iterables of sentences as `reading` says. `labels` name the sources.

    `sizes` has the bytes of each of the sources' files, by its place.
    """

    def __init__(self, sources: Sequence[Any], labels: Sequence[str], reading: Reading) -> None:
        self._sources, self._reading = dict(zip(labels, sources, strict=True)), reading
        self.remarks = Remarks(uses_dates=bool(reading.periods or reading.every))
        self.prose = Prose(reading, self.remarks)
        self.sizes: dict[str, int] = {}
        self._paths: dict[str, str] = {}
        listings = {
            label: list(files_in(source, Remarks()))
            for label, source in self._sources.items()
            if isinstance(source, Path)
        }
        for label, files in listings.items():
            for file in files:
                self.sizes[file.place] = file.packed_size
                self._paths[file.place] = self._folder(label) + file.name
        self._file_names = {path.rpartition("/")[2] for path in self._paths.values()}
        self._names = Names(self._paths.values(), reading)
        self._sheet = Sheet(reading, list(self._paths), self.remarks) if reading.metadata else None
        self._not_text = list(map(Path, reading.files.values()))
        self._manuals: set[str] = set()
        for files in listings.values() if reading.format == "auto" else ():
            self._manuals |= strays.manuals(files, self._is_catalogued)

    def _is_catalogued(self, file: File) -> bool:
        """Whether a file has a row in the sheet, or a year in its own name."""
        has_year = self._names.date_of(PurePosixPath(file.name).name).year is not None
        return has_year or bool(self._sheet and self._sheet.describes(file.place))

    def documents(self, advance: Advance) -> Iterator[tuple[str, Document]]:
        """Each document, with its source's label. `advance` is told how many bytes have been read."""
        for label, source in self._sources.items():
            folder = self._folder(label)
            for document in self.of_source(source, label, advance):
                yield label, replace(document, name=folder + document.name) if folder else document

    def warn(self) -> None:
        """Say what was passed over or guessed so far."""
        self.remarks.warn()
        if self._sheet:
            self._sheet.warn()

    def of_file(self, file: File) -> Iterator[Document]:
        """A file's documents, with its row of the sheet and what its path tells."""
        path, sheet = self._paths.get(file.place, file.name), self._sheet
        if any(
            Path(file.place).name == own.name and Path(file.place).resolve() == own.resolve()
            for own in self._not_text
        ):
            return
        if file.place in self._manuals and not self._holds_articles(file):
            reason = "seems to describe the corpus (if it is one of the texts, save it as plain text)"
            raise NotTextError(file, reason, "Move it out of the source.")
        parts, columns = PurePosixPath(file.name), folder_columns(path)
        own = {"file": parts.name, "folder": parts.parent.name} | {
            column_key(k): v for k, v in columns.items()
        }
        by_name = not (sheet and sheet.has_dates) or self._reading.date_pattern
        date = self._names.date_of(path) if by_name else NameDate()
        for document in self._of_format(file):
            if self._is_dated_by_name(document):
                document = self._dated(document, date, path)
            document = replace(document, fields=own | document.fields)
            yield sheet.joined(document, file) if sheet else document

    def _is_dated_by_name(self, document: Document) -> bool:
        """The name of a file of many texts may have the day of its download, which dates none of them."""
        if not document.is_part:
            return document.year is None or bool(self._reading.date_pattern)
        has_own = document.year is not None or any(map(str.isdigit, document.date))
        return not has_own and (not document.doubt or bool(self._reading.date_pattern))

    def _holds_articles(self, file: File) -> bool:
        try:
            return any(
                first.is_part for first in islice(self._of_format(replace(file, remarks=Remarks())), 1)
            )
        except strays.OwnReportError:
            raise
        except InputError:
            return False

    def _folder(self, label: str) -> str:
        """With several source folders, each folder's name precedes its files' names, and may date them."""
        source = self._sources[label]
        return f"{label}/" if len(self._sources) > 1 and isinstance(source, Path) and source.is_dir() else ""

    def _dated(self, document: Document, date: NameDate, path: str) -> Document:
        if date.year is None:
            return replace(document, doubt=date.doubt) if date.doubt else document
        written, origin = dates.span(date.year, date.year), "the names of files and folders"
        is_guess = self.remarks.uses_dates and not self._reading.date_pattern and "=" not in path
        if is_guess and not self.remarks.findings["Dates"][origin]:
            remedy = "if that is wrong, use --date-pattern or --metadata"
            note(f"Years come from names, such as {written} from {path}; {remedy}.")
        self.remarks.found("Dates", origin)
        return replace(document, date=written)

    def of_source(self, source: Any, label: str, advance: Advance) -> Iterator[Document]:
        """The documents of a path, a DataFrame or an iterable of sentences."""
        if isinstance(source, Path) and usage_tops(source):
            self.remarks.found("Format", "usage layout")
            return usage_documents(source, self._reading, self.remarks, advance)
        if isinstance(source, Path):
            return self._of_path(source, advance)
        pandas = sys.modules.get("pandas")  # nobody has a DataFrame without having imported it
        if pandas and isinstance(source, pandas.DataFrame):
            return table_documents(rows.frame_records(source), label, f"The DataFrame ({label})", self.prose)
        if isinstance(source, bytes | dict) or not isinstance(source, Iterable):
            raise InputError(f"{label} is {quoted(source)}. Give a path, a DataFrame or a list of sentences.")
        return self._of_sentences(source, label)

    def _of_path(self, source: Path, advance: Advance) -> Iterator[Document]:
        parts = ((file.name, self.of_file(file)) for file in files_in(source, self.remarks, advance))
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
                self.remarks.add(f"Passed over, as it {error.reason}", name)
        if passed_over and not found:
            raise passed_over

    def _of_format(self, file: File) -> Iterator[Document]:
        reading = self._reading
        kind = FORMAT_OF_SUFFIX.get(file.suffix) if reading.format == "auto" else reading.format
        documents: Iterable[Document]
        if kind == "parquet":
            documents = table_documents(rows.parquet_records(file), file.name, file, self.prose)
        elif kind == "xlsx":
            documents = self._of_parts(
                (f"{file.name}, sheet {sheet.title}", self._of_sheet(sheet, file, is_first=not index))
                for index, sheet in enumerate(rows.sheets(file))
            )
        elif kind in ("docx", "rtf"):
            text = word_text(file) if kind == "docx" else rtf_text(file)
            documents = self._of_running(file, {}, text, partial(without_speakers, file=file))
        elif kind == "pdf":
            pages = pdf.pdf_pages(file)  # What recurs at the ends of an export's pages may mark its articles.
            documents = self._of_running(file, {}, pages, lambda *_: pdf.without_running_heads(pages, file))
        elif kind == "epub":
            documents = self._of_prose(file, *webpages.epub_book(file, reading))
        else:
            blocks = decoding.blocks(file, reading)
            head = "".join(islice(blocks, 2))
            if not head.strip() and len(head) < CHUNK_BYTES // 4:
                raise NotTextError(file, "is empty", "Check that it is the file you mean.")
            kind = format_of(head, file, reading)
            documents = self._of_text(kind, head, chain([head], blocks), file)
        if kind in _TABLES and not reading.text_column:
            first = list(islice(documents := iter(documents), _CATALOGUE_ROWS))
            if strays.lists_files(first, file, self._file_names):
                remedy = "If it holds the text, name the column with --text-column."
                raise NotTextError(file, LISTS_FILES, remedy)
            documents = chain(first, documents)
        for number, document in enumerate(documents):
            if not number:
                file.remarks.found("Format", kind)
            yield document

    def _of_text(self, kind: str, head: str, blocks: Iterator[str], file: File) -> Iterable[Document]:
        reading, prose = self._reading, self.prose
        if kind == "text" and reading.format == "text":
            return self._of_prose(file, {}, blocks)
        if kind == "text":
            return self._of_running(file, {}, blocks, partial(without_line_labels, file=file))
        if kind == "rtf":
            return self._of_running(file, {}, rtf_text(file), partial(without_speakers, file=file))
        if kind == "html":
            strays.refuse_own_report(head, file)
            page = decoding.whole(blocks, file)
            if export := exports.in_page(page, file):
                return exports.documents(export, file, prose)
            return self._of_running(file, *webpages.html_page([page], file))
        if kind == "chat":
            cells, said = chat.transcript(blocks, file)
            (document,) = self._of_prose(file, cells, said)
            return [replace(document, batches=self._batches(iter(said), True, file.name))]
        if kind == "subtitles":
            return self._of_prose(file, {}, [subtitle_text(blocks, file)])
        if kind in scans.READERS:
            book = PurePosixPath(self._paths.get(file.place, file.name)).parent
            cells = {SCANNED_BOOK: str(book)} if book.name and not _YEAR_AS_TITLE.fullmatch(book.name) else {}
            return self._of_prose(file, cells, scans.READERS[kind](blocks, file))
        if kind == "tei":
            return tei.tei_documents(blocks, head, file, prose)
        if kind == "jsonl":
            return table_documents(rows.json_records(head, blocks, file), file.name, file, prose)
        lines = decoding.lines(blocks, file)
        if kind in ("conllu", "vertical"):
            read = conllu_sentences if kind == "conllu" else vertical_sentences
            return annotated_documents(read(lines, head, file, reading), file, prose)
        return table_documents(text_records(lines, file, reading), file.name, file, prose)

    def _of_running(
        self,
        file: File,
        cells: dict[str, str],
        blocks: Iterable[str],
        tidied: Callable[[str, Iterable[str]], Iterable[str]] = lambda _, blocks: blocks,
    ) -> Iterable[Document]:
        """The documents of what looks like prose, but may be tagged or hold many texts.

        `tidied` gets the start and all the blocks of a text that is prose indeed.
        """
        head = decoding.start(rest := iter(blocks), exports.HEAD_CHARS)
        export, blocks = exports.in_text(head, rest, file)
        if export:
            return exports.documents(export, file, self.prose)
        if not self._reading.tokenized and (tagging := tagging_of(head)):
            file.remarks.tell(f"Read as tagged text, with each tag after a {tagging.separator}", file.name)
            sentences = tagged_sentences(tagging, head, blocks, file)
            described = (sentence._replace(fields=cells) for sentence in sentences)
            return annotated_documents(described, file, self.prose)
        return self._of_prose(file, cells, tidied(head, blocks))

    def _of_prose(self, file: File, cells: dict[str, str], blocks: Iterable[str]) -> list[Document]:
        """The one document of a file of running text. `cells` is the metadata that the file itself holds."""
        reading, blocks = self._reading, dropwhile(lambda block: not block.strip(), blocks)
        if (first := next(blocks, None)) is None:
            raise NotTextError(file, "holds no text", "Check that it is the file you mean.")
        if reading.layer == "lemma" and not reading.tokenized:
            raise no_lemmas(file)
        fields = {column_key(column): cell for column, cell in cells.items()}
        if date := fields.get(column_key(reading.date_column or "date"), fields.get("date", "")):
            self.remarks.found("Dates", "the file's own metadata")
        sentences = self.prose.sentences(chain([first], blocks), file.name, file)
        return [Document(cited(file.name, fields), sentences, date, fields, columns=list(cells))]

    def _of_sheet(self, sheet: rows.Grid, file: File, is_first: bool) -> Iterator[Document]:
        name = file.name if is_first else f"{file.name}, sheet {sheet.title}"
        records = under_header(sheet.rows, sheet.place, self._reading)
        year = _YEAR_AS_TITLE.fullmatch(sheet.title.strip())
        for document in table_documents(records, name, sheet.place, self.prose):
            if year and date_key(list(document.fields), self._reading.date_column) is None:
                self.remarks.found("Dates", "the names of worksheets")
                document = replace(document, date=year[0])
            yield replace(document, fields={"sheet": sheet.title} | document.fields)

    def _of_sentences(self, sentences: Iterable[Any], label: str) -> Iterator[Document]:
        for is_text, run in groupby(sentences, lambda sentence: isinstance(sentence, str)):
            yield Document(label, self._batches(run, is_text, label), keeps_case=not is_text)

    def _batches(self, sentences: Iterator[Any], is_text: bool, label: str) -> Iterator[Batch]:
        while some := list(islice(sentences, _BATCH_SENTENCES)):
            if is_text:
                yield within_limit(list(map(self.prose.kept, some)) if self._reading.drop else some)
            else:
                yield Tokens([piece for item in some for piece in pieces(self._tokens(item, label))])

    def _tokens(self, sentence: object, label: str) -> list[str]:
        tokens = (
            list(sentence) if isinstance(sentence, Iterable) and not isinstance(sentence, dict) else [None]
        )
        if not all(isinstance(token, str) for token in tokens):
            raise InputError(
                f"{label} holds {quoted(sentence)}. A sentence is a string or a list of strings."
            )
        return [token for token in tokens if token and not (self._reading.drop and self.prose.drops(token))]
