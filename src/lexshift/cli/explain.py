"""`lexshift explain`, `plot` and `report`: the evidence in a stored result."""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexshift.cli.options import By, Glosses, Norms, Overwrite
from lexshift.errors import InputError
from lexshift.progress import note

if TYPE_CHECKING:
    from lexshift.api.result import Result
    from lexshift.files import Verify
    from lexshift.views.history import History
    from lexshift.views.word import WordView

_WIDEST = 110

From = Annotated[
    str,
    typer.Option(
        "--from",
        metavar="DIR_OR_DATASET",
        help="A folder that `detect --save` wrote, or a dataset that the pipeline has run.",
        show_default=False,
    ),
]
ModelName = Annotated[str | None, typer.Option(help="Which of a dataset's models to ask.")]
FindSenses = Annotated[
    bool, typer.Option("--senses", help="Give every use a sense, and add the word's history.")
]


def explain(
    word: Annotated[str, typer.Argument(help="Any word of the corpus.", show_default=False)],
    source: From,
    model: ModelName = None,
    senses: FindSenses = False,
    glosses: Glosses = None,
) -> None:
    """Show why a word is said to have changed: neighbours, examples, counts and timeline. Trains nothing."""
    result = open_source(source, model)
    if senses or glosses:
        result.senses(word, glosses=glosses)
    print_text(result.explain(word, senses=senses))


def plot(
    words: Annotated[list[str], typer.Argument(help="Words, or phrases in quotes.", show_default=False)],
    source: From,
    out: Annotated[
        Path, typer.Option(help="A .pdf, .svg or .png file; or a table, for the numbers.", show_default=False)
    ],
    model: ModelName = None,
    show: Annotated[
        str,
        typer.Option(help="Of senses,labels,lean,frequency,similarity,leaders,breadth,valence."),
    ] = "",
    title: Annotated[str, typer.Option(help="A heading above the figure.")] = "",
    by: By = None,
    norms: Norms = None,
    overwrite: Overwrite = False,
) -> None:
    """Draw words' senses, frequency and similarity over time, with intervals, for print."""
    open_source(source, model).plot(
        words, out, show=show.replace(",", " ").split(), title=title, by=by, norms=norms, overwrite=overwrite
    )
    note(f"Wrote {out}")


def report(
    source: From,
    words: Annotated[
        list[str] | None,
        typer.Argument(help="Words to show in full, besides the leading ones.", show_default=False),
    ] = None,
    out: Annotated[Path, typer.Option(help="The page to write.")] = Path("report.html"),
    model: ModelName = None,
    title: Annotated[str | None, typer.Option(help="The corpus's name, for the heading.")] = None,
    senses: FindSenses = False,
    overwrite: Overwrite = False,
) -> None:
    """Write the page again from what is stored, with your labels and chosen words. Trains nothing."""
    open_source(source, model).report(out, words=words or (), title=title, senses=senses, overwrite=overwrite)
    note(f"Wrote {out}")


def print_text(told: "WordView | History") -> None:
    from lexshift.views.text import Writer

    width = min(shutil.get_terminal_size().columns, _WIDEST)
    print(told.as_text(Writer(width, stressed)) if sys.stdout.isatty() else told)


def stressed(text: str) -> str:
    return typer.style(text, bold=True, underline=True)


def open_source(source: str, model: str | None, verify: "Verify" = True) -> "Result":
    """The result that `--from` names."""
    from lexshift.api.result import Result
    from lexshift.engine.registry import model_name
    from lexshift.engine.saving import read_result
    from lexshift.files import MANIFEST, restore
    from lexshift.project.folders import Project
    from lexshift.project.stored import stored_result

    restore(Path(source))
    if (Path(source) / MANIFEST).exists():
        result = Result.of(read_result(Path(source), verify=verify))
        if model and model != (saved := result.settings["model"]) and model_name(model) != saved:
            raise InputError(f"{source} holds a result of {saved}, not of {model}. Leave out --model.")
        return result
    try:
        return Result.of(stored_result(Project.find(), source, model, verify=verify))
    except InputError as error:
        raise InputError(f"{source} is not a folder that `lexshift detect --save` wrote. {error}") from None
