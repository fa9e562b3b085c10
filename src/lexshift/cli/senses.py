"""`lexshift senses`: the history of a word's senses."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from lexshift.cli import options as flag
from lexshift.cli.explain import From, ModelName, open_source, print_text
from lexshift.progress import note


def senses(
    words: Annotated[list[str], typer.Argument(help="Any words of the corpus.", show_default=False)],
    source: From,
    model: ModelName = None,
    every: Annotated[
        int | None,
        typer.Option(help="Give the shares for periods of so many years.", min=1, show_default=False),
    ] = None,
    by: flag.By = None,
    show: Annotated[
        Literal["shares", "first", "leaders", "tone"] | None,
        typer.Option(
            help="The table to give. By default a terminal gets sentences, and all else the shares."
        ),
    ] = None,
    norms: flag.Norms = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the table to a .tsv, .csv, .xlsx or .tex file.")
    ] = None,
    overwrite: flag.Overwrite = False,
) -> None:
    """Give every use of a word a sense, and show their shares, first uses, leaders and tone."""
    import pandas as pd

    from lexshift.views.sheets import sheet
    from lexshift.views.table_files import check_suffix, one_line_each, write_table

    result = open_source(source, model, verify="if newer")
    (outputs := result.outputs(overwrite, norms)).check(out)
    if out:
        check_suffix(out)
    histories = [result.history(word, every=every, by=by, norms=norms) for word in dict.fromkeys(words)]
    if sys.stdout.isatty() and not (out or show or every):
        for own in histories:
            print_text(own)
            print()
        return
    table = pd.concat([getattr(own, show or "shares") for own in histories], ignore_index=True)
    if out:
        with outputs.writing(out):
            write_table(table, out)
        note(f"Wrote {out}")
    elif sys.stdout.isatty():
        print(one_line_each(table).to_string(index=False, float_format="{:.2f}".format, max_colwidth=40))
    else:
        print(sheet(one_line_each(table), for_spreadsheets=False), end="", flush=True)
