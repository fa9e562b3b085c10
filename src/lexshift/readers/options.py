"""How to read a corpus. Flags, dataset cards and `lexshift.detect` all fill in this one class."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, PositiveInt, field_validator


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
