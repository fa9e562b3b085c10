"""`lexshift import` and `lexshift refill`: results that reach MLflow without any training."""

from pathlib import Path
from typing import Annotated

import typer

from lexshift.errors import counted, warn
from lexshift.progress import note

_CLEARLY_REVERSED = -0.2


def import_answers(
    scores: Annotated[Path, typer.Argument(help="A word and its score, or its label 0 or 1, on each line.")],
    dataset: Annotated[str, typer.Option(help="The dataset's name, or a folder in SemEval's layout.")],
    name: Annotated[str, typer.Option(help="What the tables call the system.")],
    distance: Annotated[
        bool, typer.Option("--distance", help="High scores mean change. Not needed if a header says so.")
    ] = False,
) -> None:
    """Make an outside system's scores or labels a tracked model, to compare with the others."""
    from lexshift.cli.label import directed_scores
    from lexshift.datasets.card import load_card
    from lexshift.project.folders import Project
    from lexshift.project.imports import Answers
    from lexshift.project.recorded import record_of
    from lexshift.project.records import Record
    from lexshift.project.runner import prepared_dataset
    from lexshift.project.summary import print_summary
    from lexshift.project.tracking.log import log_records

    project = Project.find()
    settings = project.settings()
    given = directed_scores(scores, distance)
    answers = Answers.of(name, given.values, distance=bool(given.is_distance))
    data, _ = prepared_dataset(project, load_card(dataset, project.cards))
    folder = record_of(project, data, answers.analysis(data, settings), settings)
    record = Record.read(folder)
    if record.model.metrics.get("spearman", 0) < _CLEARLY_REVERSED and given.is_distance == distance:
        remedy = "leave out" if distance else "add"
        warn(f"{scores} ranks against the gold. If it was read the wrong way round, {remedy} --distance.")
    if project.has_pipeline:
        is_listed = data.name.lower() in map(str.lower, settings.datasets)
        proviso = "" if is_listed else f" once params.yaml lists {data.name}"
        note(
            f"Kept the {answers.kind} in {answers.keep(project, data.name)}. `dvc repro` uses them{proviso}."
        )
    else:
        note("This folder is no project, so DVC does not version the answers. `lexshift init DIR` makes one.")
    logged = log_records(project, [folder])
    print_summary([record])
    note(f"Logged to MLflow; `lexshift compare` sets it beside the other models. {logged.directions}")


def refill() -> None:
    """Log the results that MLflow lacks: those stored here, in DVC's experiments and in earlier commits."""
    from lexshift.project.folders import Project
    from lexshift.project.refill import refill

    logged = refill(Project.find())
    note(f"MLflow has all {counted(len(logged.run_ids), 'run')} that were recorded. {logged.directions}")
