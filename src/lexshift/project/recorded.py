"""Records and pages, kept under `.lexshift/` so that the pipeline and `lexshift run` make each only once."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lexshift.change.threshold_names import parse_threshold
from lexshift.datasets.dataset import Dataset
from lexshift.engine.analysis import Analysis, analyse
from lexshift.engine.findings import Findings
from lexshift.engine.jobs import file_name
from lexshift.engine.settings import Settings
from lexshift.errors import InputError
from lexshift.files import Draft, atomic, digest
from lexshift.progress import note, progress, redirected, unseen
from lexshift.project import imports
from lexshift.project.evaluate import Pool, evaluation_stamp, write_record
from lexshift.project.folders import Project
from lexshift.project.records import FORMAT, Record
from lexshift.project.stored import stored_result
from lexshift.views.page import write_page


def record_of(
    project: Project, dataset: Dataset, analysis: Analysis, settings: Settings, pool: Pool = ()
) -> Path:
    """The folder of the analysis's record, which is written unless it is there. See `write_record`."""
    if not any("datasets" in parse_threshold(name).needs for name in settings.thresholds) or len(pool) < 2:
        pool = ()
    version = digest([_version(*pair) for pair in ((dataset, analysis), *pool)], evaluation_stamp(settings))
    model = analysis.settings["model"]
    folder = project.local / "records" / f"{dataset.name}-{file_name(model)[:40]}-{version}"

    def write(draft: Draft) -> None:
        note(f"Applying the thresholds to {model} on {dataset.name}")
        write_record(draft, dataset, analysis, settings.thresholds, pool)

    FORMAT.write_once(folder, write)
    return folder


def evaluate_pipeline(project: Project) -> None:
    """Write `artifacts/records`: one record for each dataset and each model or imported system."""
    settings, cache = project.settings(), project.cache()
    pools: dict[str, list[tuple[Dataset, Analysis]]] = {}
    for data in map(project.dataset, settings.datasets):
        results = dict(zip(settings.models, analyse(data.corpus, data.targets, settings, cache), strict=True))
        for file in imports.files(project, data.name):
            results[f"imported-{file.stem}"] = imports.Answers.read(file).analysis(data, settings)
        for name, analysis in results.items():
            pools.setdefault(name, []).append((data, analysis))
    with atomic(project.records) as draft:
        for name, pool in pools.items():
            for data, analysis in pool:
                shutil.copytree(record_of(project, data, analysis, settings, pool), draft / data.name / name)


def keep_page(project: Project, key: str, found: Findings) -> None:
    """Write the page that goes with the MLflow run `key`, unless it is there."""
    if not project.page(key).exists():
        with suppress(InputError):  # no threshold applies, and the record has said why
            write_page(found, project.page(key))


def keep_pipeline_pages(project: Project, records: Iterable[Record]) -> None:
    """Write the missing pages of the pipeline's models. A model whose runs were not pulled gets none."""
    if not (models := [r.model for r in records if r.runs and not project.page(r.model.key).exists()]):
        return
    with progress("Writing each model's page for MLflow", len(models)) as advance:
        for model in models:
            with suppress(InputError), redirected(unseen):
                result = stored_result(project, model.params["dataset"], model.params["model"], latest=False)
                keep_page(project, model.key, result)
            advance(1)


def _version(dataset: Dataset, analysis: Analysis) -> list[object]:
    """What a record depends on. That includes the scores, because a run with several threads varies."""
    assert analysis.index is not None
    described = dataset.digest, dataset.corpus.checksum, dataset.label, dataset.benchmark, dataset.planted
    return [described, analysis.index.model_dump(), [float(run.scores.sum()) for run in analysis.runs]]
