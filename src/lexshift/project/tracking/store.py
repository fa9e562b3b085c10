"""Open the tracking store."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from lexshift.errors import LexshiftError
from lexshift.files import atomic, remove
from lexshift.project.folders import Project
from lexshift.project.tracking import sqlite
from lexshift.project.tracking.address import Address, explained, sqlite_uri, unusable, without_password
from lexshift.project.tracking.artifacts import Artifacts, local_folder

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Run

KEY_TAG = "lexshift.key"
RECORD_TAG = "lexshift.record"
"""The key of a record's parent run, on the parent and on its children."""
FORMAT_TAG, FORMAT_VERSION = "lexshift.format", "1"

_SQL_SERVERS = ("postgresql", "mysql", "mssql")
_CONNECT_SECONDS = 10
_PAGE = 1000


@dataclass(frozen=True)
class Store:
    address: Address
    client: "MlflowClient"
    experiment_id: str
    lock: FileLock
    """Held while writing, so that two commands do not both log one result."""

    def search(self, condition: str) -> Iterator["Run"]:
        """lexshift's undeleted runs that meet an MLflow filter, in the order in which they were finished."""
        condition, token = f"tags.`{FORMAT_TAG}` = '{FORMAT_VERSION}' AND {condition}", None
        while True:
            page = self.client.search_runs(
                [self.experiment_id], condition, max_results=_PAGE, order_by=["end_time"], page_token=token
            )
            yield from page
            if not (token := page.token):
                return

    def artifacts(self, run: "Run") -> Artifacts:
        return Artifacts(
            self.client, run.info.run_id, local_folder(run.info.artifact_uri, self.address.database)
        )


@contextmanager
def open_store(project: Project, address: Address | None = None) -> Iterator[Store]:
    """The store with its experiment, both made if need be. Its failures become one message."""
    address = address or Address.of(project)
    database = address.database
    lock = FileLock(f"{database}.lock" if database else project.local / "tracking.lock")
    with explained(address.uri):
        with lock:
            if database and not database.exists():
                _create(database)
            elif database:
                sqlite.follow_move(database)
            client = connect(address.uri)
            experiment_id = _experiment(client, address, database.parent if database else project.home)
        yield Store(address, client, experiment_id, lock)


def exists(address: Address) -> bool:
    """Whether the store and the experiment are there. A question should leave neither behind."""
    if address.database and not address.database.exists():
        return False
    with explained(address.uri):
        return connect(address.uri).get_experiment_by_name(address.experiment) is not None


def connect(uri: str) -> "MlflowClient":
    from mlflow import MlflowClient

    if uri.startswith(_SQL_SERVERS):
        _try_once(uri)
    return MlflowClient(uri)


def _try_once(uri: str) -> None:
    """MLflow would try a database that is down for two minutes, in silence."""
    from sqlalchemy import NullPool, create_engine

    patience = {"connect_timeout": _CONNECT_SECONDS}
    try:
        engine = create_engine(uri, poolclass=NullPool)
    except ImportError as error:
        raise unusable(uri, error, "Install that driver beside lexshift, or name another one.") from None
    if engine.driver in ("psycopg", "psycopg2", "pymysql", "mysqldb"):  # others spell it otherwise
        engine = create_engine(uri, poolclass=NullPool, connect_args=patience)
    engine.connect().close()


def _create(database: Path) -> None:
    """Build the database aside: one whose many migrations were cut short can never be opened."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    remove(Path(f"{database}-journal"))  # that of a deleted database would be rolled into the new one
    with atomic(database) as draft:
        SqlAlchemyStore(sqlite_uri(draft), str(database.parent / "mlruns")).engine.dispose()


def _experiment(client: "MlflowClient", address: Address, home: Path) -> str:
    experiment = client.get_experiment_by_name(address.experiment)
    if experiment is None:
        # MLflow's own choice is under the working folder, which `dvc exp run --temp` removes.
        is_direct = address.database or address.uri.startswith(_SQL_SERVERS)
        location = (home / "mlruns" / "lexshift").as_uri() if is_direct else None
        return str(client.create_experiment(address.experiment, location))
    if experiment.lifecycle_stage != "active":
        uri, number = without_password(address.uri), experiment.experiment_id
        raise LexshiftError(
            f"The MLflow experiment {address.experiment!r} has been deleted, but keeps its name. "
            "Choose another with `experiment:` in params.yaml, or bring it back with "
            f'`MLFLOW_TRACKING_URI="{uri}" mlflow experiments restore -x {number}`, '
            "or remove it for good with "
            f'`mlflow gc --tracking-uri "{uri}" --backend-store-uri "{uri}" --experiment-ids {number}`.'
        )
    return str(experiment.experiment_id)
