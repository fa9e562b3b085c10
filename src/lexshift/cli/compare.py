"""`lexshift compare` and `lexshift answers`: tables, figures and archives of what the models found."""

from pathlib import Path
from typing import Annotated

import typer

from lexshift.cli.options import Overwrite, option
from lexshift.errors import InputError

_F = "Which runs (each repeatable)"
Datasets = Annotated[list[str] | None, option(_F, "Only these datasets, as in sotu,sotu-planted.")]
Params = Annotated[
    list[str] | None,
    option(_F, "Only runs with dim=100, say; dwe.tau=50 narrows that model alone.", metavar="KEY=VALUE"),
]


def compare(
    out: Annotated[
        Path | None, typer.Option(help="Write every table and figure in this folder.", metavar="DIR")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Print every table, not just the main ones.")
    ] = False,
    dataset: Datasets = None,
    model: Annotated[list[str] | None, option(_F, "Only these models.")] = None,
    threshold: Annotated[list[str] | None, option(_F, "Only these thresholds.")] = None,
    param: Params = None,
    overwrite: Overwrite = False,
) -> None:
    """Compare the runs in MLflow: the paper's tables and figures, with intervals and tests."""
    from lexshift.compare import publish
    from lexshift.project.folders import Project

    publish(
        Project.find(),
        out,
        datasets=dataset or (),
        models=model or (),
        thresholds=threshold or (),
        params=param or (),
        everything=everything,
        overwrite=overwrite,
    )


def answers(
    out: Annotated[Path, typer.Option(help="The folder for the archives.", metavar="DIR")],
    usages: Annotated[
        Path | None,
        typer.Argument(help="A folder with SemEval-2027's LANG/usages.jsonl.", metavar="[FOLDER]"),
    ] = None,
    model: Annotated[str, typer.Option(help="The model whose runs answer.")] = "",
    threshold: Annotated[str, typer.Option(help="The threshold that labels; not the oracle.")] = "",
    dataset: Datasets = None,
    param: Params = None,
    overwrite: Overwrite = False,
) -> None:
    """Write official answers: of SemEval-2020 and DIACR-Ita from MLflow, or of SemEval-2027 for a FOLDER."""
    from lexshift.api.submission import write_submission
    from lexshift.compare.answers import export_answers
    from lexshift.project.folders import Project

    if usages and not (model or threshold or dataset or param):
        paths = [write_submission(usages, out, overwrite)]
    elif model and threshold and not usages:
        paths = export_answers(
            Project.find(),
            out,
            model,
            threshold,
            datasets=dataset or (),
            params=param or (),
            overwrite=overwrite,
        )
    else:
        raise InputError(
            "Give --model and --threshold to choose tracked runs, or else only SemEval-2027's folder."
        )
    print(*paths, sep="\n")
