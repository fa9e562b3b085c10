"""The MLflow run that `mlflow run` starts before it calls `lexshift run`."""

import math
import os
import re
import time
from collections.abc import Sequence

from lexshift.project.records import OF_MODEL, Record
from lexshift.project.tracking import sqlite
from lexshift.project.tracking.address import database_file, explained, launcher
from lexshift.project.tracking.display import LONGEST_NAME, NAME_TAG, NOTE_TAG, as_markdown
from lexshift.project.tracking.log import Logged
from lexshift.project.tracking.store import connect

_HEADLINE = ("cosine_targets_mean", "accuracy", "f1", *OF_MODEL, "share_changed")


def describe_launch(run_id: str, records: Sequence[Record], logged: Logged, flags: Sequence[str]) -> None:
    """Give it a name, the headline figures, and links to the full runs. `flags` are what was asked for."""
    metrics, links = dict[str, float](), []
    for record in records:
        model, parent = record.model.params["model"], logged.run_ids[record.model.key]
        honest = [entry for entry in record.thresholds if entry.tags["oracle"] == "false"]
        figures = record.model.metrics | (honest[0].metrics if honest else {})
        prefix = f"{model}/" if len(records) > 1 else ""
        metrics |= {
            prefix + key: figures[key] for key in _HEADLINE if math.isfinite(figures.get(key, math.nan))
        }
        links.append(f"- [{as_markdown(model)}](#/experiments/{logged.experiment_id}/runs/{parent})")

    uri = os.environ.get("MLFLOW_TRACKING_URI") or logged.address.uri
    database = database_file(uri)
    if database != logged.address.database:  # as after `mlflow run ../project`
        links = [as_markdown(f"They are in {logged.address.database}.")]
    models = ",".join(record.model.params["model"] for record in records)
    name = " ".join([f"mlflow run: {records[0].model.tags['dataset_label']} / {models}", *flags])
    tags = {
        NOTE_TAG: "\n".join(
            ["The figures here are the first threshold's, oracles aside. All results:", "", *links]
        ),
        "lexshift.runs": ",".join(logged.run_ids[record.model.key] for record in records),
    }
    if _has_random_name(uri, run_id):
        tags[NAME_TAG] = name[:LONGEST_NAME]
    if not (database and sqlite.annotate(database, run_id, metrics, tags)):
        from mlflow.entities import Metric, RunTag

        points = [Metric(key, value, int(time.time() * 1000), 0) for key, value in metrics.items()]
        with explained(uri):
            connect(uri).log_batch(run_id, points, tags=[RunTag(*t) for t in tags.items()], synchronous=True)


def _has_random_name(uri: str, run_id: str) -> bool:
    """Whether MLflow made the name up, as in calm-owl-42. One from `--run-name` stays."""
    database, caller = database_file(uri), launcher()
    if caller and any(word.startswith("--run-name") for word in caller["cmdline"]):
        return False
    if not (name := database and sqlite.run_name(database, run_id)):
        with explained(uri):
            name = connect(uri).get_run(run_id).info.run_name
    return bool(re.fullmatch(r"[a-z]+-[a-z]+-\d{1,3}", str(name)))
