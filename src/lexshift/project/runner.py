"""`lexshift run`: the pipeline's steps for one dataset, in one process, kept under `.lexshift/`."""

from pathlib import Path

from filelock import FileLock

from lexshift.datasets import dataset as prepared
from lexshift.datasets.card import Card
from lexshift.datasets.dataset import Dataset
from lexshift.datasets.fetch import fetch, source_digest
from lexshift.datasets.prepare import prepare, reading_code
from lexshift.engine.analysis import analyse
from lexshift.engine.jobs import file_name
from lexshift.engine.settings import Settings
from lexshift.errors import InputError, warn
from lexshift.files import digest, remove
from lexshift.progress import note
from lexshift.project import records
from lexshift.project.evaluate import evaluation_stamp, write_record
from lexshift.project.folders import Project
from lexshift.project.stored import remember
from lexshift.scoring.targets import check_targets
from lexshift.scoring.thresholds import Threshold


def prepared_dataset(project: Project, card: Card) -> tuple[Dataset, Path]:
    """The card's dataset and its folder, fetched and encoded unless this version of it is already there."""
    fetched = project.local / "sources" / card.name
    version = digest(source_digest(card, project.root, fetched), reading_code())
    folder = project.local / "datasets" / f"{card.name}-{version}"
    with FileLock(folder.with_name(f"{card.name}.lock")):
        if prepared.FORMAT.is_whole(folder):
            dataset = Dataset.open(folder, project.scratch)
            check_targets(dataset.corpus, dataset.targets, dataset.name)
            return dataset, folder
        if folder.exists():
            warn(f"{folder} is damaged, and is made again.")
        try:
            fetch(card, project.root, fetched, project.downloads)
            prepare(card, project.root, fetched, folder)
        finally:
            remove(fetched)  # a second copy of the text
    return Dataset.open(folder, project.scratch), folder


def run_experiment(
    project: Project,
    card: Card,
    settings: Settings,
    *,
    strict: bool,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Path]:
    """Train and evaluate every model of `settings`, and return their records' folders. See `analyse`."""
    settings.prepare()
    dataset, dataset_folder = prepared_dataset(project, card)
    for threshold in map(Threshold.parse, settings.thresholds):
        if strict and threshold.is_oracle and not dataset.binary:
            raise InputError(
                f"The threshold {threshold.name} needs gold labels, and {dataset.name} has none. "
                "Choose another, such as mu-sigma."
            )
        if threshold.is_pooled:
            warn(f"A pooled threshold sees only {dataset.name} here. `dvc repro` pools all its datasets.")

    corpus, targets, cache, folders = dataset.corpus, dataset.targets, project.cache(), []
    for result in analyse(
        corpus, targets, settings, cache, strict=strict, workers=workers, scheduler=scheduler
    ):
        assert result.index is not None
        name = result.settings["model"]
        version = digest(dataset_folder.name, result.index.model_dump(), evaluation_stamp(settings))
        folder = project.local / "records" / f"{dataset.name}-{file_name(name)}-{version}"
        with FileLock(folder.with_suffix(".lock")):
            if not records.FORMAT.is_whole(folder):
                note(f"Applying the thresholds to {name}")
                write_record(dataset, result, settings.thresholds, folder)
        remember(project, dataset.name, dataset_folder, result.index, settings)
        folders.append(folder)
    return folders
