"""Log records: a parent run for the model, and a nested run for each threshold, each only once."""

import json
import os
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lexshift.files import digest, write_json
from lexshift.fingerprint import fingerprint
from lexshift.progress import progress
from lexshift.project.folders import Project
from lexshift.project.records import Entry, Record
from lexshift.project.tracking import display, sqlite
from lexshift.project.tracking.address import Address
from lexshift.project.tracking.store import FORMAT_TAG, FORMAT_VERSION, KEY_TAG, RECORD_TAG, Store, open_store

if TYPE_CHECKING:
    from mlflow.entities import Run

_PARENT_TAG = "mlflow.parentRunId"
_MOST_DVC_EXPERIMENTS = 20  # a model that a sweep leaves alone is in all of them
_RECEIPT_VERSION = 1


@dataclass(frozen=True)
class Origin:
    """The commit and the DVC experiment that a record comes from, as far as they are known."""

    commit: str = ""
    dvc_experiment: str = ""

    @classmethod
    def here(cls, project: Project) -> "Origin":
        commit = ""
        if shutil.which("git"):
            head = subprocess.run(
                ["git", "rev-parse", "HEAD"], cwd=project.home, capture_output=True, text=True
            )
            commit = "" if head.returncode else head.stdout.strip()
        return cls(commit, os.environ.get("DVC_EXP_NAME", ""))


@dataclass(frozen=True)
class Logged:
    """Where records are in MLflow. `run_ids` has every entry's, by its key."""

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
    origins: Mapping[Path, Origin] | None = None,
) -> Logged:
    """Log what the store lacks of these records. See `Address.of` for `experiment`.

    `origins` are by default this commit and this DVC experiment.
    """
    address, origins = (
        Address.of(project, experiment),
        origins or dict.fromkeys(folders, Origin.here(project)),
    )
    records = {folder: Record.read(folder) for folder in folders}
    receipts = {folder: _receipt(project, address, records[folder], origins[folder]) for folder in records}
    if logged := _still_logged(receipts.values(), address):
        return logged

    by_dataset = defaultdict(list)
    for folder, record in records.items():
        by_dataset[record.model.tags["dataset_label"]].append(folder)
    run_ids: dict[str, str] = {}
    with (
        open_store(project, address) as store,
        store.lock,
        progress("Logging to MLflow", len(records)) as advance,
    ):
        display.add_leaderboard(store)
        for dataset, its_folders in by_dataset.items():
            found = sorted(store.search(f"tags.dataset_label = '{dataset}'"), key=_is_finished)
            runs = {run.data.tags[KEY_TAG]: run for run in found}
            for folder in its_folders:
                run_ids |= _log_record(project, store, folder, records[folder], origins[folder], runs)
                advance(1)
            display.describe_runs(store, list(filter(_is_finished, runs.values())))
        for folder, record in records.items():
            _write_receipt(receipts[folder], store, {e.key: run_ids[e.key] for e in record.entries})
    return Logged(address, store.experiment_id, run_ids)


def _receipt(project: Project, address: Address, record: Record, origin: Origin) -> Path:
    """The file that says that this record was logged. Each has its own, so all commands share them."""
    content = record.model_dump(), origin.dvc_experiment, bool(_page(project, record))
    return project.local / "logged" / f"{digest(asdict(address), content, fingerprint('project'))}.json"


def _write_receipt(receipt: Path, store: Store, run_ids: dict[str, str]) -> None:
    if database := store.address.database:
        facts = {"version": _RECEIPT_VERSION, "experiment_id": store.experiment_id, "run_ids": run_ids}
        write_json(receipt, facts | {"state": sqlite.state(database, run_ids.values())})


def _still_logged(receipts: Iterable[Path], address: Address) -> Logged | None:
    """What earlier calls logged, if the database still has all of it. MLflow is then never imported."""
    with suppress(OSError, ValueError, KeyError, TypeError, IndexError):
        noted, run_ids = [json.loads(receipt.read_bytes()) for receipt in receipts], dict[str, str]()
        for facts in noted:
            state = address.database and sqlite.state(address.database, facts["run_ids"].values())
            if not state or state != facts["state"]:
                return None
            run_ids |= facts["run_ids"]
        return Logged(address, noted[0]["experiment_id"], run_ids)
    return None


def _page(project: Project, record: Record) -> dict[str, Path]:
    page = project.page(record.model.key)
    return {"report.html": page} if page.is_file() else {}


def _log_record(
    project: Project, store: Store, folder: Path, record: Record, origin: Origin, runs: dict[str, "Run"]
) -> dict[str, str]:
    """Return the entries' run ids. `runs` holds the store's by their keys, and is kept up to date."""
    seconds = list(map(project.cache().seconds, record.runs)) if record.runs else []
    metrics = {"training_seconds": sum(filter(None, seconds))} if seconds and None not in seconds else {}
    tags = {"mlflow.source.name": "lexshift", "mlflow.source.type": "LOCAL"}
    tags |= {RECORD_TAG: record.model.key, FORMAT_TAG: FORMAT_VERSION}
    if origin.commit:
        tags["mlflow.source.git.commit"] = origin.commit
    for entry in record.entries:
        files = {name: folder / file for name, file in entry.artifacts.items()}
        if entry is record.model:
            files |= _page(project, record)
        else:
            tags[_PARENT_TAG] = runs[record.model.key].info.run_id
        additions = {"tags": entry.tags | tags | {KEY_TAG: entry.key}, "metrics": entry.metrics | metrics}
        whole = entry.model_copy(update=additions)
        runs[entry.key] = _log_entry(store, whole, files, origin.dvc_experiment, runs.get(entry.key))
    return {entry.key: runs[entry.key].info.run_id for entry in record.entries}


def _log_entry(
    store: Store, entry: Entry, files: Mapping[str, Path], dvc_experiment: str, run: "Run | None"
) -> "Run":
    """Make the entry's run, or complete the one that a killed command or an earlier lexshift made."""
    from mlflow.entities import Metric, Param, RunTag

    client = store.client
    if run is None:
        start = time.time() - entry.metrics.get("training_seconds", 0)  # so that Duration is the training's
        run = client.create_run(store.experiment_id, int(1000 * start), entry.tags, entry.name)
    run_id, has = run.info.run_id, run.data

    tags = {key: value for key, value in entry.tags.items() if key not in has.tags}
    if has.tags.get(_PARENT_TAG) != entry.tags.get(_PARENT_TAG):  # the user has deleted its first parent
        tags[_PARENT_TAG] = entry.tags[_PARENT_TAG]
    named = [*filter(None, has.tags.get(display.DVC_TAG, "").split(", "))]
    if dvc_experiment and dvc_experiment not in named and len(named) < _MOST_DVC_EXPERIMENTS:
        tags[display.DVC_TAG] = ", ".join([*named, dvc_experiment])
    series = {**{name: [value] for name, value in entry.metrics.items()}, **entry.series}
    # MLflow drops a point that it already has with the same time, so a second try doubles none.
    points = [
        Metric(name, value, run.info.start_time, step)
        for name in sorted(series.keys() - has.metrics.keys() if _is_finished(run) else series)
        for step, value in enumerate(series[name])
    ]
    params = [] if _is_finished(run) else [Param(*param) for param in entry.params.items()]
    if points or params or tags:
        client.log_batch(run_id, points, params, [RunTag(*tag) for tag in tags.items()], synchronous=True)
    store.artifacts(run).restore(files)
    if not _is_finished(run):
        client.set_terminated(run_id)
    return client.get_run(run_id) if points or params or tags else run


def _is_finished(run: "Run") -> bool:
    return bool(run.info.status == "FINISHED")
