"""What every reader yields, and how columns are recognised by name."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from lexshift.errors import InputError
from lexshift.readers import dates
from lexshift.readers.words import UNSPACED_LETTER, is_unsegmented, without_tags, word_spans, words_in

SCANNED_BOOK = "scanned_book"
"""The column that names the folder of a file of scanned pages."""

DATE_NAMES = (
    *("year", "date", "datetime", "timestamp", "published", "publicationyear", "publicationdate", "pubyear"),
    *("pubdate", "datepublished", "publishedat", "createdat", "created", "createdutc", "time", "decade"),
    *("jahr", "datum", "annee", "anno", "data", "ano", "fecha", "jaar", "datefrom"),
)
PASSAGE_COLUMNS = ("speaker", "sex", "form")
"""The columns of the passages within a TEI work. They exist only while it is read."""
_IDENTIFYING = (
    *("country", "author", "creator", "speaker", "president"),
    *("title", "work", "source", "id", "docid"),
)


class Tokens(NamedTuple):
    """Sentences that are already split into tokens, which keep their case. No sentence is empty.

    `wording` is each sentence as it was written, and `tags` has one tag a token. `spans` has each token's
    start and end in the wording; a sentence needs them if its tokens are not the tokeniser's. `marks` has
    the identifiers of marked uses, by the index of their sentence and of their token.
    """

    sentences: Sequence[Sequence[str]]
    wording: Sequence[str] | None = None
    tags: Sequence[Sequence[str]] | None = None
    spans: Sequence[Sequence[tuple[int, int]]] | None = None
    marks: Mapping[tuple[int, int], str] | None = None


class Mark(NamedTuple):
    """Characters `start` up to `end` of a sentence are one token, `word`: a lemma, say, or a phrase.

    A mark with an `id` is a marked use. If `word` is empty, the characters give no token.
    """

    start: int
    end: int
    word: str
    id: str = ""


def marked_sentence(text: str, marks: Iterable[Mark], place: object, *, tokenized: bool = False) -> Tokens:
    """One sentence, tokenised as usual around its marks. `place` is the file and line, for an error.

    In Chinese, Japanese or Thai without spaces, each character around the marks is a token.
    """
    tokens: list[str] = []
    spans: list[tuple[int, int]] = []
    ids, at = {}, 0
    bare = text if tokenized else without_tags(text, set(), keep_length=True)
    by_letter = not text.isascii() and is_unsegmented(text)
    for mark in [*sorted(marks), None]:
        if mark and not at <= mark.start < mark.end <= len(text):
            raise InputError(
                f"{place}: the span {mark.start}:{mark.end} is empty, overlaps another, or lies outside its "
                f"sentence of {len(text)} characters. Correct the span."
            )
        stop = mark.start if mark else len(text)
        letters = UNSPACED_LETTER.finditer(bare, at, stop) if by_letter else ()
        for first, last in pairwise([at, *(edge for letter in letters for edge in letter.span()), stop]):
            piece = bare[first:last]
            tokens += piece.split() if tokenized else [w for chunk in piece.split() for w in words_in(chunk)]
            spans += [(first + start, first + end) for start, end in word_spans(piece, tokenized=tokenized)]
        if mark and mark.word:
            if mark.id:
                ids[0, len(tokens)] = mark.id
            tokens.append(mark.word)
            spans.append((mark.start, mark.end))
        at = mark.end if mark else at
    return Tokens([tokens], [text], None, [spans], ids) if tokens else Tokens([])


Batch = list[str] | Tokens
"""Some sentences of a document."""


@dataclass(frozen=True)
class Document:
    """A file, a table's row, or a marked part of an annotated file.

    `batches` is lazy, so an unwanted document is never tokenised. Read the batches before asking for the
    next document. `fields` holds the document's columns or attributes under their `column_key`, and
    `columns` has their names as the user wrote them. `keeps_case` is true for ready-made tokens. `is_part`
    is true if the file holds other documents too. `period` is set if the input itself names a period.
    `doubt` explains why it has no date.
    """

    name: str
    batches: Iterable[Batch]
    date: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    keeps_case: bool = False
    columns: Sequence[str] = ()
    is_part: bool = False
    period: str = ""
    doubt: str = ""

    @cached_property
    def year(self) -> int | None:
        return dates.year_of(self.date[:100])

    @cached_property
    def metadata(self) -> dict[str, str]:
        """The fields, and the date's `year` if no column has that name."""
        return self.fields if self.year is None else {"year": str(self.year)} | self.fields


def cited(name: str, fields: Mapping[str, str]) -> str:
    """A document's name, with what a citation needs: its author and title, say."""
    return _with_cells(name, [fields[key] for key in _IDENTIFYING if fields.get(key)][:3])


def cited_by(document: Document, columns: Sequence[str]) -> str:
    """A document's name with the cells of these columns, in place of those that `cited` chose."""
    name, fields = document.name, document.fields
    starts = [name.find(_with_cells("", [fields[key]])[:-1]) for key in _IDENTIFYING if fields.get(key)]
    bare = name[: min((start for start in starts if start >= 0), default=None)]
    return _with_cells(bare, [cell for column in columns if (cell := fields.get(column_key(column)))])


def _with_cells(name: str, cells: Sequence[str]) -> str:
    return f"{name} ({', '.join(' '.join(cell.split())[:60] for cell in cells)})" if cells else name


def date_key(keys: Sequence[str], date_column: str | None) -> str | None:
    """The key of the date's column: the one that the user named, or else one with a usual name."""
    return next(
        (key for key in ([column_key(date_column)] if date_column else DATE_NAMES) if key in keys), None
    )


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """A column's name without regard to case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name[:200].casefold())) or name
