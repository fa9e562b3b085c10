"""`lexshift explain`."""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexshift.errors import InputError

if TYPE_CHECKING:
    from lexshift.engine.result import Result

_WIDEST = 110


def explain(
    word: Annotated[str, typer.Argument(help="Any word of the corpus.", show_default=False)],
    source: Annotated[
        str,
        typer.Option(
            "--from",
            metavar="DIR_OR_DATASET",
            help="A folder that `detect --save` wrote, or a dataset that the pipeline has run.",
            show_default=False,
        ),
    ],
    model: Annotated[str | None, typer.Option(help="Which of a dataset's models to ask.")] = None,
    senses: Annotated[
        bool, typer.Option("--senses", help="Find the word's senses now, if the result has none for it.")
    ] = False,
) -> None:
    """Show why a word is said to have changed: neighbours, examples, counts and timeline. Trains nothing."""
    result = open_source(source, model)
    if senses:
        result.senses(word)
    explanation = result.explain(word)
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns, _WIDEST)
        print(explanation.as_text(width, lambda text: typer.style(text, bold=True, underline=True)))
    else:
        print(explanation)


def open_source(source: str, model: str | None) -> "Result":
    """The result that `--from` names."""
    from lexshift.engine.registry import model_name
    from lexshift.engine.result import Result
    from lexshift.files import MANIFEST
    from lexshift.project.folders import Project
    from lexshift.project.stored import stored_result

    if (Path(source) / MANIFEST).exists():
        result = Result.load(source)
        if model and model != (saved := result.settings["model"]) and model_name(model) != saved:
            raise InputError(f"{source} holds a result of {saved}, not of {model}. Leave out --model.")
        return result
    try:
        return stored_result(Project.find(), source, model)
    except InputError as error:
        raise InputError(f"{source} is not a folder that `lexshift detect --save` wrote. {error}") from None
