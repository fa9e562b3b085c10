"""`lexshift init`."""

from pathlib import Path
from typing import Annotated

import typer

from lexshift.errors import as_typed
from lexshift.progress import note


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")]) -> None:
    """Make an experiment project of your own, with git, DVC and MLflow set up."""
    from lexshift.project.scaffold import create_project

    create_project(folder)
    note(
        f"Made the project {folder}. Its settings are in params.yaml. Next:\n"
        f"  cd {as_typed(folder)}\n"
        '  git add . && git commit -m "Start the project"\n'
        "  lexshift data add NAME SOURCE...   # if you bring text of your own\n"
        "  dvc repro"
    )
