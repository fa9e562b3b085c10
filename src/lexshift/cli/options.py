"""The flags that several commands share. A flag that is not given is None, and changes no setting."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from lexshift.errors import InputError


def option(panel: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, show_default=False, **more)


_M = "Model"
Model = Annotated[str | None, option(_M, "tri, dwe, twec, op, tr, tr-all, ensemble, or a baseline.")]
Threshold = Annotated[str | None, option(_M, "Such as calibrated, mu-sigma, mu, median or fixed:0.7.")]
Measure = Annotated[str | None, option(_M, "cosine, neighbourhood or move.")]
Runs = Annotated[int | None, option(_M, "How many seeds to train with.")]
Seed = Annotated[int | None, option(_M, "The first run's seed.")]
Dim = Annotated[int | None, option(_M, "The vectors' dimensions.")]
Window = Annotated[int | None, option(_M, "Context words to each side.")]
Epochs = Annotated[int | None, option(_M, "Passes over the text.")]
MinCount = Annotated[int | None, option(_M, "The uses that a word needs, unless it is a target.")]
Set = Annotated[
    list[str] | None,
    option(_M, "Any key of params.yaml, as in dwe.tau=50. Repeatable.", "--set", metavar="KEY=VALUE"),
]

_W = "Speed"
Jobs = Annotated[
    int | None, option(_W, "Runs at a time; by default what fits the machine.", envvar="LEXSHIFT_JOBS")
]
Threads = Annotated[int | None, option(_W, "Threads within a word2vec run. Above 1, not bit-repeatable.")]
Scheduler = Annotated[
    str | None,
    option(_W, "A Dask scheduler's address, to train on its workers.", envvar="LEXSHIFT_SCHEDULER"),
]

_R = "Reading the text"
Sources = Annotated[
    list[Path], typer.Argument(help="Files or folders: one a period, or dated ones.", show_default=False)
]
Tokenized = Annotated[bool, option(_R, "Split on whitespace and keep case.", "--tokenized")]
Periods = Annotated[str | None, option(_R, "Ranges of years, as in 1960-1966,2015-2021.")]
Every = Annotated[int | None, option(_R, "Periods of this many years.")]
GroupBy = Annotated[str | None, option(_R, "Contrast this column's values in place of periods.")]
Where = Annotated[list[str] | None, option(_R, "Keep matching documents, as in country=FRA. Repeatable.")]
Balance = Annotated[bool, option(_R, "Sample all periods down to one size.", "--balance")]
TextColumn = Annotated[str | None, option(_R, "A table's column of text.")]
DateColumn = Annotated[str | None, option(_R, "A table's column of dates.")]
Layer = Annotated[str | None, option(_R, "token or lemma, for CoNLL-U and vertical files.")]
Format = Annotated[str | None, option(_R, "text, vertical, conllu, csv, tsv, jsonl, parquet or xlsx.")]
Encoding = Annotated[str | None, option(_R, "The text's encoding, where it cannot be detected.")]


def reading_flags(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's arguments that say how to read the text, and were given."""
    from lexshift.readers.options import Reading

    values = {name: arguments.get(name) for name in Reading.model_fields}
    return {name: value for name, value in values.items() if value is not None and value is not False}


def check_outputs(outputs: list[Path | None], inputs: Sequence[Path | None]) -> None:
    """Find out now, not after the training, that a file cannot be written."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(
                f"{path} is given twice, and would be overwritten. Choose another name for the output."
            )
        taken.add(path.resolve())
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if path.is_dir() or not folder.is_dir() or not os.access(path if path.exists() else folder, os.W_OK):
            raise InputError(
                f"{path} cannot be written. Give the name of a file in a folder that you can write to."
            )
        if path.suffix.lower() == ".xlsx":
            raise InputError(f"{path}: workbooks are not written. Use .csv, which spreadsheets open.")
