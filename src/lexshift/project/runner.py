"""`lexshift run`: the pipeline's steps for one dataset, in one process, kept under `.lexshift/`."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from lexshift.change.threshold_names import parse_threshold
from lexshift.change.words import check_targets
from lexshift.corpus.corpus import Corpus
from lexshift.datasets import dataset as prepared
from lexshift.datasets.card import Card
from lexshift.datasets.dataset import Dataset
from lexshift.datasets.fetch import fetch, source_digest
from lexshift.datasets.prepare import prepare, reading_code
from lexshift.engine.analysis import analyse
from lexshift.engine.settings import Settings
from lexshift.errors import DamagedError, InputError, warn
from lexshift.files import atomic, digest, remove, write_json, write_text
from lexshift.labels.store import Annotations
from lexshift.project.folders import WITHHELD, Project
from lexshift.project.recorded import keep_page, record_of
from lexshift.project.records import Record
from lexshift.project.stored import findings_of, remember, stored_result
from lexshift.views.page import write_page

_LINK = """<!doctype html>
<meta charset="utf-8"><meta http-equiv="refresh" content="0; url={0}"><title>Licensed text</title>
<p>This page quotes licensed text, so DVC does not version it. It is <a href="{0}">in the project's own
folder</a> on the machine that ran the pipeline. Elsewhere, <code>lexshift report</code> writes it.
"""


def prepared_dataset(project: Project, card: Card) -> tuple[Dataset, Path]:
    """The card's dataset and its folder, fetched and encoded unless this version of it is already there."""
    fetched = project.local / "sources" / card.name
    version = digest(source_digest(card, project.root, fetched, project.home), reading_code())
    folder = project.local / "datasets" / f"{card.name}-{version}"
    with FileLock(folder.with_name(f"{card.name}.lock")):
        if prepared.FORMAT.is_whole(folder):
            dataset = Dataset.open(folder, project.scratch)
            check_targets(dataset.corpus, dataset.targets, dataset.name)  # to repeat its warnings
            return dataset, folder
        if folder.exists():
            warn(f"{folder} is damaged, and is made again.")
        try:
            fetch(card, project.root, fetched, project.downloads, project.home)
            prepare(card, project.root, fetched, folder)
        finally:
            remove(fetched)  # a second copy of the text
    return Dataset.open(folder, project.scratch), folder


def encode_for_pipeline(project: Project, card: Card, spelling: str) -> None:
    """Write the pipeline's dataset or, for a licensed text, a file that says where the dataset is."""
    if card.source.is_withheld:
        dataset, folder = prepared_dataset(project, card)
        pointer = {"version": 1, "folder": folder.name, "checksum": dataset.corpus.checksum}
        with atomic(project.datasets / spelling) as draft:
            write_json(draft / WITHHELD, pointer)
    else:
        dataset = prepare(card, project.root, project.sources / spelling, project.datasets / spelling)
    Annotations(project.annotations(spelling), dataset.corpus).report_lost()


def write_pipeline_page(project: Project, dataset: str) -> None:
    """Write the page to `reports/`. If it quotes licensed text, `reports/` gets only a link to it."""
    found, page = stored_result(project, dataset, latest=False), project.reports / f"{dataset}.html"
    if (project.datasets / dataset / WITHHELD).exists():
        write_text(page, _LINK.format(f"../.lexshift/pages/{dataset}.html"))
        page = project.page(dataset)
    write_page(found, page)


def anchor_labels(project: Project, dataset: str) -> None:
    """Resolve the old ids of a user's labels while the text that they were given on is still stored."""
    earlier = project.datasets / dataset, *project.local.glob(f"datasets/{dataset}-{'?' * 20}/")
    for folder in earlier if project.annotations(dataset).exists() else ():
        with suppress(DamagedError):
            corpus = Corpus(folder / "corpus", verify=False)
            Annotations(project.annotations(dataset), corpus).anchor_former_ids()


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
    anchor_labels(project, card.name)
    dataset, dataset_folder = prepared_dataset(project, card)
    Annotations(project.annotations(card.name), dataset.corpus).report_lost()
    for threshold in map(parse_threshold, settings.thresholds):
        if strict and threshold.is_oracle and not dataset.binary:
            raise InputError(
                f"The threshold {threshold.name} needs gold labels, and {dataset.name} has none. "
                "Choose another, such as mu-sigma."
            )
        if "datasets" in threshold.needs:
            warn(f"A pooled threshold sees only {dataset.name} here. `dvc repro` pools all its datasets.")

    corpus, targets, cache, folders = dataset.corpus, dataset.targets, project.cache(), []
    for analysis in analyse(
        corpus, targets, settings, cache, strict=strict, workers=workers, scheduler=scheduler
    ):
        assert analysis.index is not None
        folder = record_of(project, dataset, analysis, settings)
        keep_page(project, Record.read(folder).model.key, findings_of(dataset, analysis, settings))
        remember(project, dataset.name, dataset_folder, analysis.index, settings)
        folders.append(folder)
    return folders
