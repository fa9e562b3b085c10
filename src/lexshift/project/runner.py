"""`lexshift run`: the pipeline's steps for one dataset, in one process, kept under `.lexshift/`."""

from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from lexshift.datasets import dataset as prepared
from lexshift.datasets.card import Card
from lexshift.datasets.dataset import Dataset
from lexshift.datasets.fetch import fetch, source_digest
from lexshift.datasets.prepare import prepare, reading_code
from lexshift.engine.executor import train
from lexshift.engine.jobs import plan, recipe
from lexshift.engine.settings import Settings
from lexshift.errors import InputError, warn
from lexshift.files import digest, remove
from lexshift.models import ENSEMBLE
from lexshift.progress import note
from lexshift.project import records
from lexshift.project.evaluate import Trained, evaluation_code, obstacle, write_record
from lexshift.project.folders import Project
from lexshift.project.stored import Training, remember
from lexshift.scoring.calibration import check_comparable
from lexshift.scoring.labels import Subjects
from lexshift.scoring.run import smaller_count
from lexshift.scoring.search import Search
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
    thresholds_asked: bool,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Path]:
    """Train and evaluate every model of `settings`, and return their records' folders.

    Thresholds that were asked for must apply. Those of `params.yaml` serve every dataset, and need not.
    """
    dataset, dataset_folder = prepared_dataset(project, card)
    thresholds = list(map(Threshold.parse, settings.thresholds))
    if thresholds_asked:
        settings = _with_dictionary(settings, dataset, thresholds)
    _refuse_hopeless(dataset, settings, thresholds, every=thresholds_asked)

    store = project.store()
    grids = {name: plan(dataset.corpus, dataset.targets, settings, name) for name in settings.models}
    jobs = [job for grid in grids.values() for members in grid for job in members]
    train(jobs, store, workers=workers, scheduler=scheduler)

    folders = []
    for name, grid in grids.items():
        version = digest(dataset_folder.name, recipe(settings, name), settings.thresholds, evaluation_code())
        folder = project.local / "records" / f"{dataset.name}-{name}-{version}"
        with FileLock(folder.with_suffix(".lock")):
            if not records.FORMAT.is_whole(folder):
                note(f"Applying the thresholds to {name}")
                write_record(Trained(dataset, name, store.runs(grid, name)), settings, folder)
        remember(project, dataset.name, Training(dataset_folder, settings, name))
        folders.append(folder)
    return folders


def _with_dictionary(settings: Settings, dataset: Dataset, thresholds: Sequence[Threshold]) -> Settings:
    if "tr" not in settings.models or not dataset.targets or not any(t.needs_dictionary for t in thresholds):
        return settings
    if "tr-all" in settings.models:
        note("tr scores only targets: see tr-all for the thresholds that need the dictionary.")
        return settings
    note("tr scores only targets, and the dictionary is needed here: using tr-all.")
    return settings.tagging_dictionary()


def _refuse_hopeless(
    dataset: Dataset, settings: Settings, thresholds: Sequence[Threshold], *, every: bool
) -> None:
    """Refuse before training unless `every` threshold, or else at least one, can be applied."""
    if ENSEMBLE in settings.models:
        check_comparable(dataset.corpus)
    problems = [problem for threshold in thresholds if (problem := _problem(threshold, dataset, settings))]
    if problems and (every or len(problems) == len(thresholds)):
        raise InputError(problems[0])
    if any(threshold.population == "pooled" for threshold in thresholds):
        warn(f"A pooled threshold sees only {dataset.name} here. `dvc repro` pools all its datasets.")


def _problem(threshold: Threshold, dataset: Dataset, settings: Settings) -> str | None:
    obstacles = [obstacle(threshold, dataset, name) for name in settings.models]
    if all(obstacles):
        return f"The threshold {obstacles[0]}. Choose another, such as mu-sigma."
    corpus = dataset.corpus
    ids = (
        Subjects.of_targets(corpus, dataset.targets).ids
        if dataset.targets
        else Search().candidates(corpus)[0]
    )
    try:
        threshold.require(int((smaller_count(corpus, ids) > 0).sum()))
        if threshold.rule == "calibrated":
            check_comparable(corpus)
    except InputError as error:
        return str(error)
    return None
