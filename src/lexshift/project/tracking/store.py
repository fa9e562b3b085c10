"""Open the tracking store: `MLFLOW_TRACKING_URI`, or else the project's `mlflow.db`."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from lexshift.errors import LexshiftError
from lexshift.files import atomic, remove
from lexshift.project.folders import Project

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Run

EXPERIMENT = "lexshift"
KEY_TAG = "lexshift.key"
RECORD_TAG = "lexshift.record"
"""The key of a record's parent run, on the parent and on its children."""
FORMAT_TAG, FORMAT_VERSION = "lexshift.format", "1"

_ARTIFACTS = f"mlruns/{EXPERIMENT}"
# Whatever an experiment's kind, the UI first opens it in a view of GenAI traces, under this description.
_DESCRIPTION = (
    "**[Show the runs](#/experiments/{id}/runs?workflowType=machine_learning)**, or choose *Model training* "
    "at the top left. There is a run for each dataset and model, and under it one for each threshold."
)
_DATABASE_REMEDY = "If its disk is full, make room. If it is damaged, move it away, and a new one is made."
_PAGE = 1000


@dataclass(frozen=True)
class Store:
    client: "MlflowClient"
    experiment_id: str
    lock: FileLock
    """Held while writing, so that two commands do not both log one result."""

    def search(self, condition: str) -> Iterator["Run"]:
        """The active runs that meet an MLflow filter, oldest first."""
        token = None
        while True:
            page = self.client.search_runs(
                [self.experiment_id], condition, max_results=_PAGE, order_by=["start_time"], page_token=token
            )
            yield from page
            if not (token := page.token):
                return


def tracking_uri(project: Project) -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or _uri_of(project.home / "mlflow.db")


def database_file(uri: str) -> Path | None:
    """The store's file, if it is an SQLite database."""
    from sqlalchemy import make_url

    name = make_url(uri).database if uri.startswith("sqlite:///") else None
    return Path(name).resolve() if name else None


@contextmanager
def open_store(project: Project) -> Iterator[Store]:
    """The store with lexshift's experiment, both made if need be. Its failures become one message."""
    from mlflow import MlflowClient

    uri = tracking_uri(project)
    database = database_file(uri)
    lock = FileLock(f"{database}.lock" if database else project.local / "tracking.lock")
    with explained(uri):
        with lock:
            if database and not database.exists():
                _create(database)
            elif database:
                _follow_move(database)
            client = MlflowClient(uri)
            experiment_id = _experiment(client, database)
        yield Store(client, experiment_id, lock)


@contextmanager
def explained(uri: str) -> Iterator[None]:
    """Turn a failure of the store into one message, with the library's reason and without a password."""
    from mlflow.exceptions import MlflowException
    from requests import RequestException
    from sqlalchemy.exc import SQLAlchemyError

    try:
        yield
    except (MlflowException, RequestException, SQLAlchemyError, sqlite3.Error) as error:
        reason, database = str(error).strip().partition("\n")[0].rstrip("."), database_file(uri)
        remedy = _DATABASE_REMEDY if database else "Start the server, or correct MLFLOW_TRACKING_URI."
        message = (
            f"Cannot use the tracking store {database or uri}: {reason}. {remedy} "
            "Finished training is kept, and the same command then logs it."
        )
        raise LexshiftError(re.sub(r"(?<=://)[^/\s]*@|(?<=password=)[^&\s]*", "", message)) from None


def _uri_of(database: Path) -> str:
    from sqlalchemy import URL

    return URL.create("sqlite", database=database.as_posix()).render_as_string()


def _create(database: Path) -> None:
    """Build the database aside: one whose many migrations were cut short can never be opened."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    remove(Path(f"{database}-journal"))  # that of a deleted database would be rolled into the new one
    with atomic(database) as draft:
        SqlAlchemyStore(_uri_of(draft), str(database.parent / "mlruns")).engine.dispose()


def _experiment(client: "MlflowClient", database: Path | None) -> str:
    experiment = client.get_experiment_by_name(EXPERIMENT)
    if experiment is None:
        # Not MLflow's default experiment: if `mlflow ui` made that, only a server can add artifacts to it.
        location = (database.parent / _ARTIFACTS).as_uri() if database else None
        made = client.create_experiment(
            EXPERIMENT, location, {"mlflow.experimentKind": "custom_model_development"}
        )
        client.set_experiment_tag(made, "mlflow.note.content", _DESCRIPTION.format(id=made))
        return str(made)
    if experiment.lifecycle_stage != "active":
        raise LexshiftError(
            f"The MLflow experiment {EXPERIMENT!r} has been deleted, but keeps its name. Bring it back with "
            f"`mlflow experiments restore -x {experiment.experiment_id}`, or remove it with `mlflow gc`."
        )
    return str(experiment.experiment_id)


def _follow_move(database: Path) -> None:
    """Point the artifacts' addresses, which MLflow keeps absolute, at the folder beside the database."""
    with closing(sqlite3.connect(database, timeout=60)) as connection, connection:
        if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'experiments'").fetchone():
            return
        query = "SELECT experiment_id, artifact_location FROM experiments WHERE name = ?"
        for experiment, old in connection.execute(query, [EXPERIMENT]).fetchall():
            served = database.parent / "mlartifacts" / str(experiment)  # where a server here keeps them
            if old.startswith("file:") and old.endswith(f"/{_ARTIFACTS}"):
                new = (database.parent / _ARTIFACTS).as_uri()
            elif old.endswith((f"mlflow-artifacts:/{experiment}", f"/mlartifacts/{experiment}")):
                new = served.as_uri() if served.is_dir() else old
            else:
                continue
            if new != old:
                values = {"old": old, "new": new, "id": experiment}
                connection.execute(
                    "UPDATE experiments SET artifact_location = :new WHERE experiment_id = :id", values
                )
                connection.execute(
                    "UPDATE runs SET artifact_uri = replace(artifact_uri, :old, :new) "
                    "WHERE experiment_id = :id",
                    values,
                )
