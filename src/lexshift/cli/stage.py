"""`lexshift stage`: the commands of `dvc.yaml`.

Users keep their own copies of that file, so these commands and their paths under `artifacts/` never change.
Each is a process of its own, and imports only what it needs.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import typer

from lexshift.cli import options as flag
from lexshift.errors import InputError
from lexshift.progress import note, progress, redirected
from lexshift.project.folders import Project

if TYPE_CHECKING:
    from lexshift.project.records import Entry

app = typer.Typer(help="The stages of dvc.yaml. `dvc repro` runs them.", no_args_is_help=True)


@app.command()
def check() -> None:
    """Check params.yaml and the cards, and write the stamps."""
    from lexshift.project import stamps

    stamps.check(Project.find())


@app.command()
def fetch(dataset: str) -> None:
    """Gather a dataset's text, targets and gold."""
    from lexshift.datasets.card import load_card
    from lexshift.datasets.fetch import fetch

    project = Project.find()
    card = load_card(dataset, project.cards)
    fetch(
        card,
        project.root,
        project.sources / dataset,
        project.downloads,
        project.home,
        with_text=not card.source.is_withheld,
    )


@app.command()
def encode(dataset: str) -> None:
    """Turn the text into token ids."""
    from lexshift.datasets.card import load_card
    from lexshift.project.runner import encode_for_pipeline

    project = Project.find()
    encode_for_pipeline(project, load_card(dataset, project.cards), dataset)


@app.command()
def train(dataset: str, model: str, jobs: flag.Jobs = None, scheduler: flag.Scheduler = None) -> None:
    """Train a model's runs in the shared cache, which outlives a killed stage, and export them."""
    from lexshift.engine.analysis import analyse

    project = Project.find()
    data, settings, cache = project.dataset(dataset), project.settings(), project.cache()
    one_model = settings.updated({"models": [model]})
    (analysis,) = analyse(data.corpus, data.targets, one_model, cache, workers=jobs, scheduler=scheduler)
    assert analysis.index is not None
    cache.export(analysis.index, project.artifacts / "runs" / dataset / model)


@app.command()
def evaluate() -> None:
    """Apply the thresholds and write the records, for all datasets, since a :pooled threshold needs all."""
    from lexshift.project.recorded import evaluate_pipeline

    evaluate_pipeline(Project.find())


@app.command()
def report(dataset: str) -> None:
    """Write a dataset's page."""
    from lexshift.project.runner import write_pipeline_page

    write_pipeline_page(Project.find(), dataset)


@app.command()
def compare() -> None:
    """Log the records that MLflow lacks, and build the tables from MLflow."""
    from lexshift.compare import publish
    from lexshift.project.records import Record
    from lexshift.project.tracking.log import log_records

    project = Project.find()
    folders = project.record_folders()
    records = list(map(Record.read, folders))
    _write_pages(project, [r.model for r in records if r.runs and not project.page(r.model.key).exists()])
    logged = log_records(project, folders)
    publish(project, project.reports / "tables", logged.run_ids.keys(), overwrite=True)
    note(logged.directions)


def _write_pages(project: Project, models: Sequence["Entry"]) -> None:
    if not models:
        return
    from lexshift.project.recorded import keep_page
    from lexshift.project.stored import stored_result

    with progress("Writing each model's page for MLflow", len(models)) as advance:
        for model in models:
            with suppress(InputError), redirected(lambda share: None):  # as after a pull of the records alone
                result = stored_result(project, model.params["dataset"], model.params["model"], latest=False)
                keep_page(project, model.key, result)
            advance(1)
