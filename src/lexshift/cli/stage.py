"""`lexshift stage`: the commands of `dvc.yaml`.

Users keep their own copies of that file, so these commands and their paths under `artifacts/` never change.
Each is a process of its own, and imports only what it needs.
"""

import typer

from lexshift.cli import options as flag
from lexshift.progress import progress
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
    from lexshift.datasets.card import load_card
    from lexshift.datasets.fetch import fetch

    project = Project.find()
    fetch(load_card(dataset, project.cards), project.root, project.sources / dataset, project.downloads)


@app.command()
def encode(dataset: str) -> None:
    """Turn the text into token ids."""
    from lexshift.datasets.card import load_card
    from lexshift.datasets.prepare import prepare

    project = Project.find()
    card = load_card(dataset, project.cards)
    prepare(card, project.root, project.sources / dataset, project.datasets / dataset)


@app.command()
def train(dataset: str, model: str, jobs: flag.Jobs = None, scheduler: flag.Scheduler = None) -> None:
    """Train a model's runs in the shared cache, which outlives a killed stage, and export them."""
    from lexshift.engine.analysis import analyse

    project = Project.find()
    data, settings, cache = project.dataset(dataset), project.settings(), project.cache()
    one_model = settings.updated({"models": [model]})
    (result,) = analyse(data.corpus, data.targets, one_model, cache, workers=jobs, scheduler=scheduler)
    assert result.index is not None
    cache.export(result.index, project.artifacts / "runs" / dataset / model)


@app.command()
def evaluate() -> None:
    """Apply the thresholds and write the records, for all datasets, since a :pooled threshold needs all."""
    from lexshift.engine.analysis import analyse
    from lexshift.project.evaluate import write_record

    project = Project.find()
    settings, cache = project.settings(), project.cache()
    datasets = list(map(project.dataset, settings.datasets))
    results = [analyse(data.corpus, data.targets, settings, cache) for data in datasets]
    with progress("Applying the thresholds", len(datasets) * len(settings.models)) as advance:
        for model, of_model in zip(settings.models, zip(*results, strict=True), strict=True):
            pool = list(zip(datasets, of_model, strict=True))
            for name, (data, result) in zip(settings.datasets, pool, strict=True):
                write_record(data, result, settings.thresholds, project.record(name, model), pool)
                advance(1)


@app.command()
def report(dataset: str) -> None:
    """Write a dataset's page."""
    from lexshift.project.stored import stored_result

    project = Project.find()
    stored_result(project, dataset, latest=False).report(project.reports / f"{dataset}.html")


@app.command()
def compare() -> None:
    """Log the records that MLflow lacks, and build the tables from MLflow."""
    from lexshift.compare import publish
    from lexshift.project.tracking.log import log_records

    project = Project.find()
    settings = project.settings()
    logged = log_records(project, [project.record(d, m) for d in settings.datasets for m in settings.models])
    publish(project, project.reports / "tables", keys=logged.keys())
