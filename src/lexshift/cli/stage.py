"""`lexshift stage`: the commands of `dvc.yaml`.

Users keep their own copies of that file, so these commands and their paths under `artifacts/` never change.
Each is a process of its own, and imports only what it needs.
"""

import typer

from lexshift.cli import options as flag
from lexshift.progress import note

app = typer.Typer(help="The stages of dvc.yaml. `dvc repro` runs them.", no_args_is_help=True)


@app.command()
def check() -> None:
    """Check params.yaml and the cards, and write the stamps."""
    from lexshift.project import stamps
    from lexshift.project.folders import Project

    stamps.check(Project.find())


@app.command()
def fetch(dataset: str) -> None:
    """Gather a dataset's text, targets and gold."""
    from lexshift.datasets.card import load_card
    from lexshift.datasets.fetch import fetch
    from lexshift.project.folders import Project

    project = Project.find()
    card = load_card(dataset, project.cards)
    folder, with_text = project.sources / dataset, not card.source.is_withheld
    fetch(card, project.root, folder, project.downloads, project.home, with_text=with_text)


@app.command()
def encode(dataset: str) -> None:
    """Turn the text into token ids."""
    from lexshift.datasets.card import load_card
    from lexshift.project.folders import Project
    from lexshift.project.runner import encode_for_pipeline

    project = Project.find()
    encode_for_pipeline(project, load_card(dataset, project.cards), dataset)


@app.command()
def train(dataset: str, model: str, jobs: flag.Jobs = None, scheduler: flag.Scheduler = None) -> None:
    """Train a model's runs and copy them to artifacts/. Finished runs are kept if the stage is killed."""
    from lexshift.engine.analysis import analyse
    from lexshift.project.folders import Project

    project = Project.find()
    data, settings, cache = project.dataset(dataset), project.settings(), project.cache()
    one_model = settings.updated({"models": [model]})
    (analysis,) = analyse(data.corpus, data.targets, one_model, cache, workers=jobs, scheduler=scheduler)
    assert analysis.index is not None
    cache.export(analysis.index, project.artifacts / "runs" / dataset / model)


@app.command()
def evaluate() -> None:
    """Apply the thresholds and write the records. One stage does all datasets, for :pooled thresholds."""
    from lexshift.project.folders import Project
    from lexshift.project.recorded import evaluate_pipeline

    evaluate_pipeline(Project.find())


@app.command()
def report(dataset: str) -> None:
    """Write a dataset's page."""
    from lexshift.project.folders import Project
    from lexshift.project.runner import write_pipeline_page

    write_pipeline_page(Project.find(), dataset)


@app.command()
def compare() -> None:
    """Log the records that MLflow lacks, and build the tables from MLflow."""
    from lexshift.compare import publish
    from lexshift.project.folders import Project
    from lexshift.project.recorded import keep_pipeline_pages
    from lexshift.project.records import Record
    from lexshift.project.tracking.log import log_records

    project = Project.find()
    folders = project.record_folders()
    keep_pipeline_pages(project, map(Record.read, folders))
    logged = log_records(project, folders)
    publish(project, project.reports / "tables", logged.run_ids.keys(), overwrite=True)
    note(logged.directions)
