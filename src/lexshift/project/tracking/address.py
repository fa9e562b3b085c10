"""Which MLflow store, and which experiment in it, hold a project's results."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import psutil

from lexshift.errors import LexshiftError
from lexshift.project.folders import Project

DATABASE = "mlflow.db"

_SQLITE = "sqlite:///"
_DEFAULT_EXPERIMENT_ID = "0"  # what `mlflow run` passes when it was told none
_PASSWORD = re.compile(r"(?<=://)[^/\s]*@|(?<=password=)[^&\s]*")


@dataclass(frozen=True)
class Address:
    uri: str
    experiment: str

    @classmethod
    def of(cls, project: Project, experiment: str | None = None) -> Self:
        """MLflow's own variables come first, then `experiment`, and then what the project says."""
        uri = os.environ.get("MLFLOW_TRACKING_URI", "")
        chosen = _chosen_experiment(uri or sqlite_uri(project.home / DATABASE))
        if not uri or _is_only_the_callers(uri, project):
            uri = sqlite_uri(project.home / DATABASE)
        return cls(uri, chosen or experiment or project.experiment())

    @property
    def database(self) -> Path | None:
        return database_file(self.uri)

    @property
    def is_server(self) -> bool:
        return self.uri.startswith(("http:", "https:"))


def sqlite_uri(database: Path) -> str:
    if not re.search("[%?]", database.as_posix()):
        return _SQLITE + database.as_posix()
    from sqlalchemy import URL  # slow to import, and its versions differ in how they escape

    return URL.create("sqlite", database=database.as_posix()).render_as_string()


def database_file(uri: str) -> Path | None:
    """The store's file, if it is an SQLite database."""
    name = uri.removeprefix(_SQLITE) if uri.startswith(_SQLITE) else None
    if name and re.search("[%?]", name):
        from sqlalchemy import make_url

        name = make_url(uri).database
    return Path(name).resolve() if name else None


def without_password(text: str) -> str:
    return _PASSWORD.sub("", text)


@contextmanager
def explained(uri: str) -> Iterator[None]:
    """Turn a failure of the store into one message, with the library's reason and without a password."""
    import sqlite3

    from mlflow.exceptions import MlflowException
    from requests import RequestException
    from sqlalchemy.exc import SQLAlchemyError

    try:
        yield
    except (MlflowException, RequestException, SQLAlchemyError, sqlite3.Error) as error:
        remedy = "Start the server, or correct MLFLOW_TRACKING_URI."
        if database_file(uri):
            remedy = (
                "If its disk is full, make room. If it is damaged, move it away, and run `lexshift refill`."
            )
        raise unusable(uri, error, remedy) from None


def unusable(uri: str, error: Exception, remedy: str) -> LexshiftError:
    reason = str(error).strip().partition("\n")[0].rstrip(".")
    return LexshiftError(
        without_password(
            f"Cannot use the tracking store {database_file(uri) or uri}: {reason}. {remedy} "
            "Finished training is kept, and the same command then logs it."
        )
    )


def launcher() -> dict[str, Any] | None:
    """The `cwd`, `environ` and `cmdline` of the `mlflow run` that started this command, if one did."""
    with suppress(psutil.Error):
        for process in psutil.Process().parents() if "MLFLOW_RUN_ID" in os.environ else ():
            if "MLFLOW_RUN_ID" not in process.environ():
                return {"cwd": process.cwd(), "environ": process.environ(), "cmdline": process.cmdline()}
    return None


def _chosen_experiment(uri: str) -> str | None:
    """`mlflow run --experiment-name` passes on an id, which overrides a name in the environment."""
    name, number = os.environ.get("MLFLOW_EXPERIMENT_NAME"), os.environ.get("MLFLOW_EXPERIMENT_ID")
    if not number or number == _DEFAULT_EXPERIMENT_ID or (name and "MLFLOW_RUN_ID" not in os.environ):
        return name
    from lexshift.project.tracking.store import connect

    with explained(uri):
        return str(connect(uri).get_experiment(number).name)


def _is_only_the_callers(uri: str, project: Project) -> bool:
    """Whether nobody chose `uri`: `mlflow run ../project` passes on the database of its working folder."""
    # A project that `mlflow run` has cloned into the temporary folder would take its results with it.
    is_clone = project.root.parent == Path(tempfile.gettempdir()).resolve() and re.fullmatch(
        rf"{tempfile.gettempprefix()}\w{{8}}", project.root.name
    )
    if project.has_pipeline and not is_clone and (caller := launcher()):
        is_default = database_file(uri) == Path(caller["cwd"], DATABASE).resolve()
        return is_default and not caller["environ"].get("MLFLOW_TRACKING_URI")
    return False
