"""`lexshift stage`: the commands of `dvc.yaml`."""

import typer

from lexshift.cli import options as flag
from lexshift.project import stages
from lexshift.project.folders import Project

app = typer.Typer(help="The stages of dvc.yaml. `dvc repro` runs them.", no_args_is_help=True)


@app.command()
def check() -> None:
    """Check params.yaml and the cards, and write the stamps."""
    from lexshift.project import stamps

    stamps.check(Project.find())


@app.command()
def fetch(dataset: str) -> None:
    """Gather a dataset's text, targets and gold."""
    stages.fetch(Project.find(), dataset)


@app.command()
def encode(dataset: str) -> None:
    """Turn the text into token ids."""
    stages.encode(Project.find(), dataset)


@app.command()
def train(dataset: str, model: str, jobs: flag.Jobs = None, scheduler: flag.Scheduler = None) -> None:
    """Train a model's runs."""
    stages.train(Project.find(), dataset, model, jobs, scheduler)


@app.command()
def evaluate() -> None:
    """Apply the thresholds, and write the records."""
    stages.evaluate(Project.find())


@app.command()
def report(dataset: str) -> None:
    """Write a dataset's page."""
    stages.report(Project.find(), dataset)


@app.command()
def compare() -> None:
    """Log the records that MLflow lacks, and build the tables from MLflow."""
    from lexshift.compare import publish
    from lexshift.project.tracking.log import log_records

    project = Project.find()
    logged = log_records(project, stages.records(project))
    publish(project, project.reports / "tables", keys=logged.keys())
