"""An MLflow run's files, wherever the store keeps them."""

import filecmp
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from mlflow import MlflowClient

_SERVED = "mlflow-artifacts:/"


def local_folder(artifact_uri: str, database: Path | None) -> Path | None:
    """The folder on this machine that an artifact address means, if it means one."""
    from urllib.request import url2pathname

    if artifact_uri.startswith("file:"):
        return Path(url2pathname(urlsplit(artifact_uri).path))
    if database and artifact_uri.startswith(_SERVED):  # where a server on this database keeps them
        return database.parent / "mlartifacts" / urlsplit(artifact_uri).path.lstrip("/")
    return Path(artifact_uri) if Path(artifact_uri).is_absolute() else None


@dataclass(frozen=True)
class Artifacts:
    """`folder` holds the files if they are on this machine. Otherwise MLflow carries them."""

    client: "MlflowClient"
    run_id: str
    folder: Path | None

    def read(self, name: str) -> bytes | None:
        if self.folder:
            return (self.folder / name).read_bytes() if (self.folder / name).is_file() else None
        if name not in self._sizes():
            return None
        with tempfile.TemporaryDirectory(prefix="lexshift-") as folder:
            return Path(self.client.download_artifacts(self.run_id, name, folder)).read_bytes()

    def restore(self, files: Mapping[str, Path]) -> None:
        """Put these files there under these names, unless they are there already and unaltered."""
        if self.folder:
            for name, file in files.items():
                if not ((kept := self.folder / name).is_file() and filecmp.cmp(file, kept, shallow=False)):
                    self.folder.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, kept)
            return
        sizes = self._sizes() if files else {}
        if lost := {name: file for name, file in files.items() if sizes.get(name) != file.stat().st_size}:
            with tempfile.TemporaryDirectory(prefix="lexshift-") as named:
                for name, file in lost.items():
                    shutil.copyfile(file, Path(named, name))
                self.client.log_artifacts(self.run_id, named)

    def _sizes(self) -> dict[str, int | None]:
        return {file.path: file.file_size for file in self.client.list_artifacts(self.run_id)}
