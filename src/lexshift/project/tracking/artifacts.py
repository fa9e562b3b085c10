"""An MLflow run's files."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mlflow import MlflowClient

from lexshift.files import atomic, temporary_prefix

SERIES = "series.json"
"""The artifact that holds a run's arrays, such as its accuracy for each word."""


@dataclass(frozen=True)
class Artifacts:
    """The client carries the files, unless their stored address misleads it. They are then in `folder`."""

    client: MlflowClient
    run_id: str
    folder: Path | None

    def read(self, name: str) -> bytes | None:
        if name not in self._sizes():
            return None
        if self.folder:
            return (self.folder / name).read_bytes()
        with tempfile.TemporaryDirectory(prefix=temporary_prefix()) as folder:
            return Path(self.client.download_artifacts(self.run_id, name, folder)).read_bytes()

    def restore(self, files: Mapping[str, bytes]) -> None:
        """Log those of the files that the run lacks, or has in another size."""
        sizes = self._sizes()
        if not (lost := [name for name, content in files.items() if sizes.get(name) != len(content)]):
            return
        with tempfile.TemporaryDirectory(prefix=temporary_prefix()) as folder:
            for name in lost:
                with atomic(Path(self.folder or folder, name)) as draft:
                    draft.write_bytes(files[name])
            if not self.folder:
                self.client.log_artifacts(self.run_id, folder)

    def _sizes(self) -> dict[str, int | None]:
        if self.folder:
            return {file.name: file.stat().st_size for file in self.folder.glob("*")}
        return {file.path: file.file_size for file in self.client.list_artifacts(self.run_id)}
