"""How to read a corpus. Flags, dataset cards and `lexshift.detect` all fill in this one class."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, PositiveInt, field_validator

_FILE_OPTIONS = ("metadata",)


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
    within: str | None = None
    """Compare like with like: give every period the same mix of this column's values, such as genres."""
    unit: str | None = None
    """Shuffle whole values of this column, such as authors, and keep any one from ruling a period."""
    text_column: str | None = None
    """The column that holds the text, if its name is not `text` or the like."""
    date_column: str | None = None
    """The column that holds the date, if its name is not `year`, `date` or the like."""
    layer: Literal["token", "lemma"] = "token"
    """`token` or `lemma`: the column to read from CoNLL-U and vertical files."""
    format: Literal["auto", "text", "vertical", "conllu", "csv", "tsv", "jsonl", "parquet", "xlsx"] = "auto"
    """text, vertical, conllu, csv, tsv, jsonl, parquet or xlsx, where the detected format is wrong."""
    encoding: str | None = None
    """The files' encoding, such as `cp1250`, where the detected one is wrong."""
    replace_bad_bytes: bool = False
    """Replace bytes that are not valid in the file's encoding, and count them, instead of stopping."""

    @field_validator("where", mode="before")
    @classmethod
    def _one_or_many(cls, where: object) -> object:
        return (where,) if isinstance(where, str) else where

    @field_validator(*_FILE_OPTIONS, mode="before")
    @classmethod
    def _path_as_text(cls, path: object) -> object:
        return os.fspath(path) if isinstance(path, os.PathLike) else path

    @property
    def files(self) -> dict[str, str]:
        """The paths of the files that options name, by option."""
        return {name: path for name in _FILE_OPTIONS if (path := getattr(self, name))}

    def with_files(self, moved: Callable[[str], Path]) -> Self:
        """With each of `files` replaced by what `moved` makes of its path."""
        return self.model_copy(update={name: moved(path).as_posix() for name, path in self.files.items()})
