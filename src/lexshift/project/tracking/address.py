"""Which MLflow store, and which experiment in it, hold a project's results."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from requests import RequestException
from sqlalchemy import URL, make_url
from sqlalchemy.exc import SQLAlchemyError

from lexshift.errors import LexshiftError
from lexshift.project.folders import Project

DATABASE = "mlflow.db"

_DEFAULT_EXPERIMENT_ID = "0"  # `mlflow run` passes this on when the user has named no experiment
_PASSWORD = re.compile(r"(?<=://)[^/\s]*@|(?<=password=)[^&\s]*")


@dataclass(frozen=True)
class Address:
    uri: str
    experiment: str

    @classmethod
    def of(cls, project: Project, experiment: str | None = None) -> Self:
        """MLflow's own variables come first, then `experiment`, and then what the project says."""
        uri = os.environ.get("MLFLOW_TRACKING_URI") or sqlite_uri(project.home / DATABASE)
        return cls(uri, _chosen_experiment(uri) or experiment or project.experiment())

    @property
    def database(self) -> Path | None:
        return database_file(self.uri)

    @property
    def is_server(self) -> bool:
        return self.uri.startswith(("http:", "https:"))


def sqlite_uri(database: Path) -> str:
    return URL.create("sqlite", database=database.as_posix()).render_as_string()


def database_file(uri: str) -> Path | None:
    """The store's file, if it is an SQLite database."""
    name = make_url(uri).database if uri.startswith("sqlite:///") else None
    return Path(name).resolve() if name else None


def without_password(text: str) -> str:
    return _PASSWORD.sub("", text)


@contextmanager
def explained(uri: str) -> Iterator[None]:
    """Turn a failure of the store into one message, with the library's reason and without a password."""
    try:
        yield
    except (MlflowException, RequestException, SQLAlchemyError) as error:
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


def _chosen_experiment(uri: str) -> str | None:
    """`mlflow run --experiment-name` passes on an id, which overrides a name in the environment."""
    name, number = os.environ.get("MLFLOW_EXPERIMENT_NAME"), os.environ.get("MLFLOW_EXPERIMENT_ID")
    if not number or number == _DEFAULT_EXPERIMENT_ID or (name and "MLFLOW_RUN_ID" not in os.environ):
        return name
    with explained(uri):
        return str(MlflowClient(uri).get_experiment(number).name)
