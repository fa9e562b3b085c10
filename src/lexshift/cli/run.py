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
    from lexshift.project.tracking.log import log_launch, log_records

    project = Project.find()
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
    run_ids, records = log_records(project, folders), list(map(Record.read, folders))
    if launcher := os.environ.get("MLFLOW_RUN_ID"):
        log_launch(project, launcher, records, run_ids)
    _print_summary(records, settings.thresholds)
    note("Logged to MLflow. For more, run `lexshift compare` or `mlflow ui`.")


def _print_summary(records: Sequence["Record"], thresholds: Sequence[str]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    first = records[0].model
    metric = "accuracy" if "gold_words" in first.metrics else "share_changed"
    entries = [{entry.params["threshold"]: entry for entry in record.thresholds} for record in records]
    headings = {
        name: name + " (oracle)" * (row[name].tags["oracle"] == "true")
        for name in thresholds
        for row in entries
        if name in row
    }
    table = Table("model", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in ("target cosine", *headings.values()):
        table.add_column(heading, justify="right", overflow="fold")
    for record, row in zip(records, entries, strict=True):
        values = [record.model.metrics.get("cosine_targets_mean")]
        values += [row[name].metrics[metric] if name in row else None for name in headings]
        table.add_row(record.model.params["model"], *("" if v is None else f"{v:.3f}" for v in values))
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 1000
    what = "accuracy" if metric == "accuracy" else "share of words called changed"
    runs = f"mean of {first.params['runs']} runs" if first.params["runs"] != "1" else "one run"
    console.print(f"{first.tags['dataset_label']}: {what} by threshold ({runs})", table)
