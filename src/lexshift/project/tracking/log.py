"""Log records: a parent run for the model, and a nested run for each threshold, each only once."""

import json
import os
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlflow.entities import Metric, Param, Run, RunTag

from lexshift.migrations.mlflow_runs import CHANCE_REVISION_TAG, has_outdated_figures
from lexshift.progress import progress
from lexshift.project.folders import Project
from lexshift.project.records import Record, RecordEntry
from lexshift.project.tracking import display
from lexshift.project.tracking.address import Address
from lexshift.project.tracking.artifacts import SERIES
from lexshift.project.tracking.store import FORMAT_TAG, FORMAT_VERSION, KEY_TAG, RECORD_TAG, Store, open_store

_PARENT_TAG = "mlflow.parentRunId"
_MOST_DVC_EXPERIMENTS = 20  # a model that a sweep leaves alone is in all of them


@dataclass(frozen=True)
class RecordOrigin:
    """The commit and the DVC experiment that a record comes from, as far as they are known."""

    commit: str = ""
    dvc_experiment: str = ""

    @classmethod
    def here(cls, project: Project) -> "RecordOrigin":
        commit = ""
        if shutil.which("git"):
            head = subprocess.run(
                ["git", "rev-parse", "HEAD"], cwd=project.home, capture_output=True, text=True
            )
            commit = "" if head.returncode else head.stdout.strip()
        return cls(commit, os.environ.get("DVC_EXP_NAME", ""))


@dataclass(frozen=True)
class Logged:
    """Where records are in MLflow. `run_ids` maps each entry's key to its MLflow run."""

    address: Address
    experiment_id: str
    run_ids: dict[str, str]

    @property
    def directions(self) -> str:
        return display.directions(self.address, self.experiment_id)


def log_records(
    project: Project,
    folders: Sequence[Path],
    experiment: str | None = None,
    origins: Mapping[Path, RecordOrigin] | None = None,
    share_text: bool | None = None,
) -> Logged:
    """Log what the store lacks of these records. See `Address.of` for `experiment`.

    `origins` are by default this commit and this DVC experiment. A model's page quotes the text, so it is
    logged only to the user's own disk, unless `share_text` (by default that of `params.yaml`) is true.
    """
    origins = origins or dict.fromkeys(folders, RecordOrigin.here(project))
    records = {folder: Record.read(folder) for folder in folders}
    by_dataset = defaultdict(list)
    for folder, record in records.items():
        by_dataset[record.model.tags["dataset_label"]].append(folder)
    run_ids: dict[str, str] = {}
    with (
        open_store(project, Address.of(project, experiment)) as store,
        store.lock,
        progress("Logging to MLflow", len(records)) as advance,
    ):
        display.add_leaderboard(store)
        with_pages = store.is_on_own_disk or (project.shares_text() if share_text is None else share_text)
        for dataset, its_folders in by_dataset.items():
            found = sorted(store.search(f"tags.dataset_label = '{dataset}'"), key=_is_finished)
            runs = {run.data.tags[KEY_TAG]: run for run in found}
            for folder in its_folders:
                run_ids |= _log_record(
                    project, store, folder, records[folder], origins[folder], runs, with_pages
                )
                advance(1)
            display.describe_runs(store, list(filter(_is_finished, runs.values())))
    return Logged(store.address, store.experiment_id, run_ids)


def _log_record(
    project: Project,
    store: Store,
    folder: Path,
    record: Record,
    origin: RecordOrigin,
    runs: dict[str, Run],
    with_page: bool,
) -> dict[str, str]:
    """Return the entries' run ids. `runs` holds the store's runs by their keys, and is kept up to date."""
    seconds = list(map(project.cache().seconds, record.runs)) if record.runs else []
    metrics = {"training_seconds": sum(filter(None, seconds))} if seconds and None not in seconds else {}
    tags = {"mlflow.source.name": "lexshift", "mlflow.source.type": "LOCAL"}
    tags |= {RECORD_TAG: record.model.key, FORMAT_TAG: FORMAT_VERSION}
    if origin.commit:
        tags["mlflow.source.git.commit"] = origin.commit
    for entry in record.entries:
        files = {name: (folder / file).read_bytes() for name, file in entry.artifacts.items()}
        files[SERIES] = json.dumps(entry.series).encode()
        if entry is not record.model:
            tags[_PARENT_TAG] = runs[record.model.key].info.run_id
        elif with_page and (page := project.page(entry.key)).is_file():
            files["report.html"] = page.read_bytes()
        additions = {"tags": entry.tags | tags | {KEY_TAG: entry.key}, "metrics": entry.metrics | metrics}
        whole = entry.model_copy(update=additions)
        runs[entry.key] = _log_entry(store, whole, files, origin.dvc_experiment, runs.get(entry.key))
    return {entry.key: runs[entry.key].info.run_id for entry in record.entries}


def _log_entry(
    store: Store, entry: RecordEntry, files: Mapping[str, bytes], dvc_experiment: str, run: Run | None
) -> Run:
    """Make the entry's run, or complete the one that a killed command or an earlier lexshift made."""
    client = store.client
    if run is None or (
        CHANCE_REVISION_TAG in entry.tags
        and has_outdated_figures(run.data.tags, run.data.metrics, entry.metrics)
    ):
        start = time.time() - entry.metrics.get("training_seconds", 0)  # so that Duration is the training's
        run = client.create_run(store.experiment_id, int(1000 * start), entry.tags, entry.name)
    run_id, has = run.info.run_id, run.data

    tags = {key: value for key, value in entry.tags.items() if key not in has.tags}
    if has.tags.get(_PARENT_TAG) != entry.tags.get(_PARENT_TAG):  # the user has deleted its first parent
        tags[_PARENT_TAG] = entry.tags[_PARENT_TAG]
    named = [*filter(None, has.tags.get(display.DVC_TAG, "").split(", "))]
    if dvc_experiment and dvc_experiment not in named and len(named) < _MOST_DVC_EXPERIMENTS:
        tags[display.DVC_TAG] = ", ".join([*named, dvc_experiment])
    points = [Metric(k, v, run.info.start_time, 0) for k, v in entry.metrics.items() if k not in has.metrics]
    params = [] if _is_finished(run) else [Param(*param) for param in entry.params.items()]
    if points or params or tags:
        client.log_batch(run_id, points, params, [RunTag(*tag) for tag in tags.items()], synchronous=True)
    store.artifacts(run).restore(files)
    if not _is_finished(run):
        client.set_terminated(run_id)
    return client.get_run(run_id) if points or params or tags else run


def _is_finished(run: Run) -> bool:
    return bool(run.info.status == "FINISHED")
