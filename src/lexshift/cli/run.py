"""`lexshift run`, which is also what `mlflow run .` calls."""

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from lexshift.cli import options as flag
from lexshift.errors import InputError
from lexshift.progress import note

if TYPE_CHECKING:
    from lexshift.project.records import Record

_BEFORE_ASSIGNMENT = re.compile(r"[\s,;]+(?=[\w.:-]+=)")


@flag.with_shared_flags
def run(
    dataset: Annotated[
        str, typer.Argument(help="A dataset's name, or a folder or zip in SemEval's or the usage layout.")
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
    logged, records = (
        log_records(project, folders, settings.experiment, share_text=settings.share_text),
        list(map(Record.read, folders)),
    )
    if launcher := os.environ.get("MLFLOW_RUN_ID"):
        asked_for = [f"{key}={value}" for key, value in training.items() if key not in ("model", "set")]
        describe_launch(launcher, records, logged, [*asked_for, *training.get("set", ())])
    print_summary(records)
    note(f"Logged to MLflow; `lexshift compare` has the tables. {logged.directions}")


def print_summary(records: Sequence["Record"]) -> None:
    """Print a row for each model. With graded gold alone, the cosine is left out: it looks like a result."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from lexshift.project.records import OF_MODEL

    first = records[0].model
    metric = "accuracy" if "gold_words" in first.metrics else "share_changed"
    own = {key: name for key, name in OF_MODEL.items() if any(key in r.model.metrics for r in records)}
    cosine = {} if own and metric != "accuracy" else {"cosine_targets_mean": "target cosine"}
    rows = []
    for record in records:
        figures = record.model.metrics
        row = {name: figures.get(key) for key, name in (cosine | own).items()}
        for entry in record.thresholds:
            heading = entry.params["threshold"] + " (oracle)" * (entry.tags["oracle"] == "true")
            row[heading] = entry.metrics[metric]
        rows.append({heading: f"{value:.3f}" for heading, value in row.items() if value is not None})
    headings = sorted(
        dict.fromkeys(name for row in rows for name in row), key=lambda name: name.endswith("(oracle)")
    )
    table = Table("model", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(heading, justify="right", overflow="fold")
    for record, cells in zip(records, rows, strict=True):
        table.add_row(record.model.params["model"], *(cells.get(heading, "") for heading in headings))
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 1000
    what = "accuracy" if metric == "accuracy" else "share of words called changed"
    what = "".join(f"{name}, and " for name in own.values()) + what
    runs = f"mean of {first.params['runs']} runs" if first.params["runs"] != "1" else "one run"
    console.print(f"{first.tags['dataset_label']}: {what} by threshold ({runs})", table)
