"""`lexshift uses` and `lexshift annotate`: read a word's sentences, and label them."""

import shutil
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from lexshift.cli import options as flag
from lexshift.cli.explain import From, ModelName, open_source, stressed
from lexshift.errors import InputError, counted, listed, printable
from lexshift.progress import note

_WHICH, _OUTPUT = "Which uses", "Output"


def uses(
    words: Annotated[list[str], typer.Argument(help="Words, or phrases in quotes.", show_default=False)],
    source: From,
    model: ModelName = None,
    period: Annotated[list[str] | None, flag.option(_WHICH, "Only this period. Repeatable.")] = None,
    sense: Annotated[
        list[str] | None, flag.option(_WHICH, "Only this sense, by number or name. Repeatable.")
    ] = None,
    where: Annotated[
        list[str] | None, flag.option(_WHICH, "A condition such as country=FRA. Repeatable.")
    ] = None,
    sample: Annotated[int | None, flag.option(_WHICH, "This many random uses of each period.", min=1)] = None,
    seed: Annotated[int, flag.option(_WHICH, "The sample's seed; 0 by default.", min=0)] = 0,
    senses: Annotated[
        bool, flag.option(_WHICH, "Give every use a sense, not just the model's sample. Slower.", "--senses")
    ] = False,
    sort: Annotated[
        Literal["left", "right"] | None, flag.option(_OUTPUT, "Sort by the neighbours on this side.")
    ] = None,
    blind: Annotated[
        bool, flag.option(_OUTPUT, "For labelling: shuffled, without period, source or sense.", "--blind")
    ] = False,
    out: Annotated[Path | None, flag.option(_OUTPUT, "Write to this .tsv, .csv or .xlsx file.")] = None,
    usage_layout: Annotated[
        Path | None, flag.option(_OUTPUT, "Write to this new folder, for the DURel annotation tool.")
    ] = None,
    overwrite: flag.Overwrite = False,
) -> None:
    """Show every use of a word or phrase in its sentence: a concordance."""
    from lexshift.render.concordance import aligned, one_line_each
    from lexshift.render.sheets import sheet

    # Checking every file of a large corpus would take longer than the answer.
    table = open_source(source, model, verify="if newer").uses(
        words,
        period=period or (),
        sense=sense or (),
        where=where or (),
        senses=senses,
        sort=sort,
        sample=sample,
        seed=seed,
        blind=blind,
        out=out,
        usage_layout=usage_layout,
        overwrite=overwrite,
    )
    if out or usage_layout:
        note(
            f"Wrote {counted(len(table), 'use')} to {listed([path for path in (out, usage_layout) if path])}"
        )
        if out and blind:
            note(f"Fill in its column `label`, then run `lexshift annotate {out} --from {source}`.")
        return
    if sys.stdout.isatty():
        print(*aligned(table, shutil.get_terminal_size().columns, stressed), sep="\n")
    else:
        print(sheet(one_line_each(table), for_spreadsheets=False), end="", flush=True)
    note(f"{counted(len(table), 'use')}.")


def annotate(
    source: From,
    sheet: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A sheet from `lexshift uses`, labelled.", show_default=False),
    ] = None,
    model: ModelName = None,
    columns: Annotated[
        str | None,
        typer.Option(help="The columns of labels, if they are not named label, label_2 and so on."),
    ] = None,
    by: Annotated[str, typer.Option(help="Whose labels these are, to keep them apart from another's.")] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Correct labels that were taken earlier.")
    ] = False,
    gold: Annotated[
        Path | None, typer.Option(help="Write gold for `lexshift run` to this .tsv file.")
    ] = None,
    word: Annotated[str | None, typer.Option(help="The word whose senses --name names.")] = None,
    name: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NUMBERS=NAME", help="Name a model's sense, or merge some: 2,3=mood. Repeatable."
        ),
    ] = None,
    overwrite: flag.Overwrite = False,
) -> None:
    """Take back your own sense labels, and show what they say. Without FILE, show those taken so far."""
    if bool(word) != bool(name):
        raise InputError("--word and --name go together, as in --word climate --name 1=weather.")
    result = open_source(source, model)
    if word and name:
        result.name_senses(word, _names(name))
        note(f"Named the senses of {printable(word)}, in {result.annotations}.")
        if not (sheet or gold):
            return
    named = [column for column in (columns or "").split(",") if column.strip()]
    summaries = result.annotate(sheet, columns=named, by=by, replace=replace, gold=gold, overwrite=overwrite)
    print(*summaries.values(), sep="\n\n")
    if sheet:
        note(f"The labels are in {result.annotations}. Keep that file safe, in git if you can.")
    if gold:
        note(f"Wrote {gold}. Name it under `targets`, `binary` and `graded` in a card, for `lexshift run`.")


def _names(assignments: list[str]) -> dict[int, str]:
    names: dict[int, str] = {}
    for text in assignments:
        numbers, sign, name = text.partition("=")
        if not sign or not all(number.strip().isdecimal() for number in numbers.split(",")):
            raise InputError(f"--name {text!r} is not numbers and a name. Write 1=weather, or 2,3=mood.")
        names |= dict.fromkeys(map(int, numbers.split(",")), name)
    return names
