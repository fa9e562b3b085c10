"""What every reader yields, and how columns are recognised by name."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from lexshift.readers import dates

DATE_NAMES = (
    *("year", "date", "datetime", "timestamp", "published", "publicationyear", "publicationdate", "pubyear"),
    *("pubdate", "datepublished", "publishedat", "createdat", "created", "createdutc", "time", "decade"),
    *("jahr", "datum", "annee", "anno", "data", "ano", "fecha", "jaar"),
)


class Tokens(NamedTuple):
    """Sentences that came split into words; see `Passage`."""

    sentences: Sequence[Sequence[str]]
    wording: Sequence[str] | None = None
    tags: Sequence[Sequence[str]] | None = None


Batch = list[str] | Tokens
"""Some sentences of a document."""


@dataclass(frozen=True)
class Document:
    """A file, a table's row, or a marked part of an annotated file.

    `batches` is lazy, so a document that is not wanted is never tokenised; it must be read before the next
    document is asked for. `fields` are its columns or attributes, by `column_key`. `keeps_case` marks
    tokens that came ready-made.
    """

    name: str
    batches: Iterable[Batch]
    date: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    keeps_case: bool = False

    def dated(self, year: int | None) -> "Document":
        """With this year, from a file's or folder's name, unless it has a usable date of its own."""
        if year is None or dates.year_of(self.date[:100]) is not None:
            return self
        return replace(self, date=dates.span(year, year))


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """A column's name without regard to case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name[:200].casefold())) or name
