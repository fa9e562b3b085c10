"""How to read a corpus. Flags, dataset cards and `lexshift.detect` all fill in this one class."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError, field_validator

from lexshift.errors import invalid

Format = Literal[
    "auto",
    "text",
    "vertical",
    "conllu",
    "tei",
    "html",
    "hocr",
    "alto",
    "page",
    "epub",
    "subtitles",
    "docx",
    "pdf",
    "csv",
    "tsv",
    "jsonl",
    "parquet",
    "xlsx",
]
Fold = Literal["accents", "cantillation", "superscript-e", "vowel-marks", "yo"]
Cure = Literal["copies", "spelling", "language", "control", "lines"]
CURES: tuple[Cure, ...] = get_args(Cure)
_FILE_OPTIONS = ("metadata", "phrases")


class Reading(BaseModel):
    """Without `periods`, `every` or `group_by`, each source is one period."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    tokenized: bool = False
    """Split on whitespace and keep case, one sentence a line."""
    periods: str | None = None
    """Ranges of years, such as `1960-1966,2015-2021`."""
    every: PositiveInt | None = None
    """Periods of this many years."""
    group_by: str | None = None
    """A column whose values are contrasted in place of periods."""
    where: tuple[str, ...] = ()
    """Conditions such as `country=FRA`, which a document must all meet."""
    balance: bool = False
    """Sample every period down to the size of the smallest."""
    metadata: str | None = None
    """A table with a row for each file: its name, and columns such as date, author and genre."""
    cite: Annotated[tuple[str, ...], Field(exclude_if=lambda v: not v)] = ()
    """The columns to show beside quotations, or `none`. By default, the author, the title and the like."""
    within: str | None = None
    """Compare like with like: give every period the same mix of this column's values, such as genres."""
    unit: str | None = None
    """Shuffle whole values of this column, such as authors, and keep any one from dominating a period."""
    as_is: bool = False
    """Take the text as it is: skip every cure."""
    skip_cure: Annotated[tuple[Cure, ...], Field(exclude_if=lambda v: not v)] = ()
    """What not to put right unasked: copies, spelling, language, control or lines."""
    text_column: str | None = None
    """The column that holds the text, if its name is not `text` or the like."""
    date_column: str | None = None
    """The column that holds the date, if its name is not `year`, `date` or the like."""
    date_pattern: str | None = None
    """A regular expression whose first group finds the date in a file's path, such as `_(-?\\d+)_`."""
    columns: tuple[str, ...] = ()
    """The columns of files without a header, in order, such as `id,word,lemma,tag` or `year,text`."""
    layer: Literal["token", "lemma"] = "token"
    """`token` or `lemma`: what to read from CoNLL-U, vertical and TEI files."""
    lemmatize: str | None = None
    """Read each word as its lemma in this language, such as `de`; `auto` finds it, and `none` keeps forms."""
    phrases: str | tuple[str, ...] | None = None
    """A file of phrases, one a line, that each count as one word."""
    fold: tuple[Fold, ...] = ()
    """Differences of spelling to ignore: accents, cantillation, superscript-e, vowel-marks or yo."""
    drop: tuple[str, ...] = ()
    """A regular expression for markers or boilerplate to leave out. Repeatable."""
    sentences: Literal["auto", "lines", "punctuation"] = "auto"
    """`lines` or `punctuation`: what ends a sentence, where the guess is wrong."""
    format: Format = "auto"
    """The files' format, such as text, vertical, conllu, tei, html, csv or jsonl, if detected wrongly."""
    encoding: str | None = None
    """The files' encoding, such as `cp1250`, where the detected one is wrong."""
    replace_bad_bytes: bool = False
    """Replace bytes that are not valid in the file's encoding, and count them, instead of stopping."""

    @field_validator("cite", "columns", "fold", "skip_cure", mode="before")
    @classmethod
    def _split_at_commas(cls, given: object) -> object:
        items = [given] if isinstance(given, str) else given
        if not isinstance(items, list | tuple):
            return given
        return [name.strip() for item in items for name in str(item).split(",")]

    @field_validator("where", "drop", mode="before")
    @classmethod
    def _one_or_many(cls, given: object) -> object:
        return (given,) if isinstance(given, str) else given

    @field_validator(*_FILE_OPTIONS, mode="before")
    @classmethod
    def _path_as_text(cls, path: object) -> object:
        return os.fspath(path) if isinstance(path, os.PathLike) else path

    @field_validator("phrases", mode="before")
    @classmethod
    def _groups_as_lines(cls, given: object) -> object:
        """From Python, phrases may also be a list, or a dictionary of each word's forms as for `targets`."""
        if not isinstance(given, Mapping):
            return given
        groups = ((name, [forms] if isinstance(forms, str) else forms) for name, forms in given.items())
        return [f"{name} = {' | '.join(forms)}" if forms else name for name, forms in groups]

    @property
    def files(self) -> dict[str, str]:
        """The paths of the files that options name, by option."""
        return {
            name: path for name in _FILE_OPTIONS if (path := getattr(self, name)) and isinstance(path, str)
        }

    def with_files(self, moved: Callable[[str], Path]) -> Self:
        """With each of `files` replaced by what `moved` makes of its path."""
        return self.model_copy(update={name: moved(path).as_posix() for name, path in self.files.items()})


def reading_options(values: Mapping[str, Any]) -> Reading:
    """A `Reading` from flags or Python's keywords, or an `InputError` that says what is wrong."""
    values = dict(values)
    if isinstance(where := values.get("where"), Mapping):
        values["where"] = [f"{column}={value}" for column, value in where.items()]
    if isinstance(periods := values.get("periods"), list | tuple):
        spans = (
            "-".join(map(str, span)) if isinstance(span, list | tuple) else str(span) for span in periods
        )
        values["periods"] = ",".join(spans)
    try:
        return Reading(**values)
    except ValidationError as error:
        raise invalid(error, "options", Reading.model_fields) from None
