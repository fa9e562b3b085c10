"""Open the tracking store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from filelock import FileLock
from mlflow import MlflowClient
from mlflow.entities import Experiment, Run
from sqlalchemy import NullPool, create_engine

from lexshift.errors import LexshiftError
from lexshift.files import atomic, remove
from lexshift.project.folders import Project
from lexshift.project.tracking.address import Address, explained, sqlite_uri, unusable, without_password
from lexshift.project.tracking.artifacts import Artifacts

KEY_TAG = "lexshift.key"
RECORD_TAG = "lexshift.record"
"""The key of a record's parent run, on the parent and on its children."""
FORMAT_TAG, FORMAT_VERSION = "lexshift.format", "2"

_OWN_FOLDER_TAG = "lexshift.ownFolder"  # on an experiment whose artifact folder lexshift chose
_SQL_SERVERS = ("postgresql", "mysql", "mssql")
_CONNECT_SECONDS = 10
_PAGE = 1000


@dataclass(frozen=True)
class Store:
    address: Address
    client: MlflowClient
    experiment_id: str
    lock: FileLock
    """Held while writing, so that two commands do not both log one result."""
    folder: Path | None
    """Where the experiment's artifacts are, if the client cannot find them. See `_artifact_folder`."""
    is_on_own_disk: bool
    """Whether the artifacts stay on this machine, with no tracking server that shows them to others."""

    def search(self, condition: str) -> Iterator[Run]:
        """lexshift's undeleted runs that meet an MLflow filter, in the order in which they were finished."""
        condition, token = f"tags.`{FORMAT_TAG}` != '' AND {condition}", None
        while True:
            page = self.client.search_runs(
                [self.experiment_id], condition, max_results=_PAGE, order_by=["end_time"], page_token=token
            )
            if any(int(run.data.tags[FORMAT_TAG]) > int(FORMAT_VERSION) for run in page):
                raise LexshiftError("A newer lexshift has logged to this experiment. Upgrade lexshift.")
            yield from page
            if not (token := page.token):
                return

    def artifacts(self, run: Run) -> Artifacts:
        run_id = run.info.run_id
        return Artifacts(self.client, run_id, self.folder and self.folder / run_id / "artifacts")


@contextmanager
def open_store(project: Project, address: Address | None = None) -> Iterator[Store]:
    """The store with its experiment, which are created if they do not exist."""
    address = address or Address.of(project)
    database = address.database
    lock = FileLock(f"{database}.lock" if database else project.local / "tracking.lock")
    with explained(address.uri):
        with lock:
            if database and not database.exists():
                _create(database)
            client = connect(address.uri)
            experiment = _experiment(client, address, database.parent if database else project.home)
        folder = database and _artifact_folder(client, experiment, database.parent)
        is_local = not address.is_server and urlsplit(experiment.artifact_location).scheme in ("", "file")
        yield Store(address, client, experiment.experiment_id, lock, folder, bool(folder) or is_local)


def exists(address: Address) -> bool:
    """Whether the store and the experiment exist. Asking creates neither."""
    if address.database and not address.database.exists():
        return False
    with explained(address.uri):
        return connect(address.uri).get_experiment_by_name(address.experiment) is not None


def connect(uri: str) -> MlflowClient:
    if uri.startswith(_SQL_SERVERS):
        _try_once(uri)
    return MlflowClient(uri)


def _try_once(uri: str) -> None:
    """MLflow would try a database that is down for two minutes, in silence."""
    patience = {"connect_timeout": _CONNECT_SECONDS}
    try:
        engine = create_engine(uri, poolclass=NullPool)
    except ImportError as error:
        raise unusable(uri, error, "Install that driver beside lexshift, or name another one.") from None
    if engine.driver in ("psycopg", "psycopg2", "pymysql", "mysqldb"):  # the drivers with this option
        engine = create_engine(uri, poolclass=NullPool, connect_args=patience)
    engine.connect().close()


def _create(database: Path) -> None:
    """Build the database under another name, since one whose set-up was interrupted can never be opened."""
    # Without a pool the client keeps no connection open, which would stop the rename on Windows.
    os.environ.setdefault("MLFLOW_SQLALCHEMYSTORE_POOLCLASS", "NullPool")
    remove(Path(f"{database}-journal"))  # SQLite would apply a deleted database's journal to the new one
    with atomic(database) as draft:
        MlflowClient(sqlite_uri(draft)).search_experiments(max_results=1)


def _experiment(client: MlflowClient, address: Address, home: Path) -> Experiment:
    experiment = client.get_experiment_by_name(address.experiment)
    if experiment is None:
        # MLflow's own choice is under the working folder, which `dvc exp run --temp` removes.
        is_direct = address.database or address.uri.startswith(_SQL_SERVERS)
        location = (home / "mlruns" / "lexshift").as_uri() if is_direct else None
        tags = {_OWN_FOLDER_TAG: "true"} if is_direct else None
        experiment = client.get_experiment(client.create_experiment(address.experiment, location, tags))
    if experiment.lifecycle_stage != "active":
        uri, number = without_password(address.uri), experiment.experiment_id
        raise LexshiftError(
            f"The MLflow experiment {address.experiment!r} has been deleted, but keeps its name. "
            "Choose another with `experiment:` in params.yaml, or bring it back with "
            f'`MLFLOW_TRACKING_URI="{uri}" mlflow experiments restore -x {number}`, '
            "or remove it for good with "
            f'`mlflow gc --tracking-uri "{uri}" --backend-store-uri "{uri}" --experiment-ids {number}`.'
        )
    return experiment


def _artifact_folder(client: MlflowClient, experiment: Experiment, home: Path) -> Path | None:
    """The folder beside an SQLite database that holds artifacts which the client cannot find.

    That happens if `mlflow ui` created the experiment, or if the project has been moved or copied, since
    MLflow stores absolute paths. A location that the user chose is left to the client.
    """
    location = experiment.artifact_location
    if location.startswith("mlflow-artifacts:"):
        return home / "mlartifacts" / urlsplit(location).path.lstrip("/")
    folder = home.joinpath(*PurePosixPath(location).parts[-2:])
    if location in (folder.as_uri(), str(folder)):
        return None
    runs = client.search_runs([experiment.experiment_id]) if folder.is_dir() else []
    has_moved = _OWN_FOLDER_TAG in experiment.tags or any((folder / r.info.run_id).is_dir() for r in runs)
    return folder if has_moved else None
