"""`lexshift run`, which is also what `mlflow run .` calls."""

import os
import re
from typing import Annotated

import typer

from lexshift.cli import options as flag
from lexshift.errors import InputError
from lexshift.progress import note

_BEFORE_ASSIGNMENT = re.compile(r"[\s,;]+(?=[\w.:-]+=)")


@flag.with_shared_flags
def run(
    dataset: Annotated[
        str,
        typer.Argument(
            help="A dataset's name, or a folder or zip in SemEval's or the usage layout. "
            "With -shuffled after it, the same text with its periods shuffled."
        ),
    ] = "sotu-planted",
    stand_in_for: Annotated[
        str | None, typer.Option(help="The benchmark beside whose published figures this text is shown.")
    ] = None,
    jobs: flag.Jobs = None,
    scheduler: flag.Scheduler = None,
    *,
    training: flag.Flags,
) -> None:
    """Train on a dataset, apply every threshold, and log the results to MLflow.

    --model and --threshold take comma lists; by default they are those of params.yaml.
    """
    from lexshift.datasets.card import load_card
    from lexshift.engine.settings import parse_assignments
    from lexshift.project.folders import Project
    from lexshift.project.records import Record
    from lexshift.project.runner import run_experiment
    from lexshift.project.summary import print_summary
    from lexshift.project.tracking.launch import describe_launch
    from lexshift.project.tracking.log import log_records

    project = Project.find()
    # On Windows, a parameter that `mlflow run` was not given arrives as two quotation marks.
    training = {flag: value for flag, value in training.items() if value not in ('""', ['""'], [""])}
    # `mlflow run` keeps one value for each parameter, so one --set may hold several assignments.
    assigned = parse_assignments(
        [part for text in training.get("set", ()) for part in _BEFORE_ASSIGNMENT.split(text) if part]
    )
    if "datasets" in assigned:
        raise InputError("`lexshift run` takes one dataset, as its argument: `lexshift run NAME`.")
    settings = project.settings().with_flags(training, assigned)
    card = load_card(dataset, project.cards, stand_in_for)

    asked = "threshold" in training or "thresholds" in assigned
    folders = run_experiment(project, card, settings, strict=asked, workers=jobs, scheduler=scheduler)
    logged = log_records(project, folders, settings.experiment, share_text=settings.share_text)
    records = list(map(Record.read, folders))
    if launcher := os.environ.get("MLFLOW_RUN_ID"):
        asked_for = [f"{key}={value}" for key, value in training.items() if key not in ("model", "set")]
        describe_launch(launcher, records, logged, [*asked_for, *training.get("set", ())])
    print_summary(records)
    note(f"Logged to MLflow; `lexshift compare` has the tables. {logged.directions}")
