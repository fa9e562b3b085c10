"""What the stages of `dvc.yaml` do. Each is a process of its own, and imports only what it needs."""

from pathlib import Path
from typing import TYPE_CHECKING

from lexshift.errors import InputError
from lexshift.project.folders import Project

if TYPE_CHECKING:
    from lexshift.engine.findings import Findings


def fetch(project: Project, dataset: str) -> None:
    from lexshift.datasets.card import load_card
    from lexshift.datasets.fetch import fetch

    card = load_card(dataset, project.cards)
    fetch(card, project.root, project.artifacts / "sources" / dataset, project.downloads)


def encode(project: Project, dataset: str) -> None:
    from lexshift.datasets.card import load_card
    from lexshift.datasets.prepare import prepare

    card, fetched = load_card(dataset, project.cards), project.artifacts / "sources" / dataset
    prepare(card, project.root, fetched, project.artifacts / "datasets" / dataset)


def train(project: Project, dataset: str, model: str, workers: int | None, scheduler: str | None) -> None:
    """Train into the shared store, which outlives a killed stage, and copy the runs to the stage's output."""
    from lexshift.datasets.dataset import Dataset
    from lexshift.engine.executor import train
    from lexshift.engine.jobs import plan
    from lexshift.models import ENSEMBLE, model_name
    from lexshift.scoring.calibration import check_comparable

    data = Dataset.open(project.artifacts / "datasets" / dataset, project.scratch)
    if model_name(model) == ENSEMBLE:
        check_comparable(data.corpus)
    grid, store = plan(data.corpus, data.targets, project.settings(), model_name(model)), project.store()
    train([job for jobs in grid for job in jobs], store, workers=workers, scheduler=scheduler)
    store.export(grid, project.artifacts / "runs" / dataset / model)


def evaluate(project: Project) -> None:
    """One process for all datasets, because a `:pooled` threshold is fitted across them."""
    from lexshift.datasets.dataset import Dataset
    from lexshift.engine.jobs import plan
    from lexshift.progress import progress
    from lexshift.project.evaluate import Trained, write_record

    settings, store = project.settings(), project.store()
    datasets = {
        name: Dataset.open(project.artifacts / "datasets" / name, project.scratch)
        for name in settings.datasets
    }
    with progress("Applying the thresholds", len(datasets) * len(settings.models)) as advance:
        for model in settings.models:
            pool = {
                name: Trained(
                    data, model, store.runs(plan(data.corpus, data.targets, settings, model), model)
                )
                for name, data in datasets.items()
            }
            for name, trained in pool.items():
                write_record(
                    trained, settings, project.artifacts / "records" / name / model, [*pool.values()]
                )
                advance(1)


def records(project: Project) -> list[Path]:
    """The folders that `evaluate` wrote."""
    settings = project.settings()
    return [
        project.artifacts / "records" / dataset / model
        for dataset in settings.datasets
        for model in settings.models
    ]


def report(project: Project, dataset: str) -> None:
    from lexshift.project.stored import best_findings, of_pipeline
    from lexshift.render.page import write_report

    findings = best_findings(project, of_pipeline(project, dataset))
    if findings is None:
        raise InputError(f"The pipeline has no finished runs on {dataset}. Give `dvc repro`.")
    write_report(findings, project.reports / f"{dataset}.html")


def dataset_findings(project: Project, dataset: str, model: str | None = None) -> "Findings":
    """What the pipeline, or else the last `lexshift run`, found in a dataset. Nothing is trained.

    By default the model is the first that is there of twec, ensemble, tr-all, op and the rest.
    """
    from lexshift.models import model_name
    from lexshift.project.stored import best_findings, of_last_runs, of_pipeline, stored_name

    name, wanted = stored_name(project, dataset), model and model_name(model)
    trainings = [*of_pipeline(project, name), *of_last_runs(project, name)]
    findings = best_findings(project, [each for each in trainings if not wanted or each.name == wanted])
    if findings is None:
        raise InputError(
            f"{name} has no finished runs of {wanted or 'any model'} for the present settings and code. "
            f"Give `dvc repro`, or `lexshift run {name} --model {wanted or 'twec'}`."
        )
    return findings
