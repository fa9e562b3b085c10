"""An experiment project: where it is, its settings, and its folders."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from lexshift import plugins
from lexshift.datasets.dataset import Dataset
from lexshift.engine.cache import RunCache
from lexshift.engine.settings import Settings, read_params
from lexshift.errors import DamagedError

WITHHELD = "withheld.json"
"""Stands in `artifacts/datasets/NAME/` in place of a text that must not be pushed, and says where it is."""


@dataclass(frozen=True)
class Project:
    """A folder with lexshift's pipeline. Any other folder acts as a project with the default settings.

    Only the pipeline's stages write to `artifacts/`, which DVC versions. `.lexshift/` is an unversioned
    cache, and everything in it can be made again.
    """

    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> Self:
        """The nearest project from `start` (the current folder) upward, or else `start` itself."""
        start = (start or Path.cwd()).resolve()
        return next((found for found in map(cls, (start, *start.parents)) if found.has_pipeline), cls(start))

    @property
    def has_pipeline(self) -> bool:
        """Whether `dvc.yaml` is lexshift's. An unrelated DVC project's `params.yaml` must not be read."""
        try:
            return b"lexshift stage" in (self.root / "dvc.yaml").read_bytes()
        except OSError:
            return False

    @property
    def home(self) -> Path:
        """Where `mlflow.db` and `.lexshift/` are: the root, unless that is `dvc exp run --temp`'s copy."""
        if named := os.environ.get("DVC_ROOT"):
            real = Path(named).resolve()
            if self.root.is_relative_to(real / ".dvc"):
                return real
        return self.root

    @property
    def params(self) -> Path:
        return self.root / "params.yaml"

    @property
    def cards(self) -> Path | None:
        return self.root / "data" if self.has_pipeline else None

    @property
    def inputs(self) -> list[Path]:
        """What the user has given to the project, and no output may replace."""
        return [self.params, *(self.root / name for name in ("corpora", "data", "annotations", "dvc.yaml"))]

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def artifacts(self) -> Path:
        return self.root / "artifacts"

    @property
    def sources(self) -> Path:
        return self.artifacts / "sources"

    @property
    def datasets(self) -> Path:
        return self.artifacts / "datasets"

    @property
    def local(self) -> Path:
        return self.home / ".lexshift"

    @property
    def scratch(self) -> Path:
        return self.local / "scratch"

    @property
    def downloads(self) -> Path:
        return self.local / "downloads"

    def annotations(self, dataset: str) -> Path:
        """The user's own labels. No stage writes them, and git should keep them."""
        return self.home / "annotations" / f"{dataset}.json"

    @property
    def records(self) -> Path:
        return self.artifacts / "records"

    def record_folders(self) -> list[Path]:
        """The pipeline's records, one for each dataset and model."""
        return sorted(self.records.glob("[!.]*/[!.]*/"))

    def page(self, key: str) -> Path:
        """The page that goes with a model's MLflow run."""
        return self.local / "pages" / f"{key}.html"

    def experiment(self) -> str:
        return self._only("experiment").experiment

    def shares_text(self) -> bool:
        return self._only("share_text").share_text

    def _only(self, key: str) -> Settings:
        """The defaults, with one key of `params.yaml`. This works even if a listed model is not installed."""
        stated = read_params(self.params) if self.has_pipeline else {}
        return Settings().updated({key: stated.get(key)}, str(self.params))

    def settings(self) -> Settings:
        plugins.look_in(self.root)
        return Settings.load(self.params if self.has_pipeline else None)

    def dataset(self, name: str) -> Dataset:
        """A dataset that the pipeline has prepared."""
        return Dataset.open(self.dataset_folder(name), self.scratch)

    def dataset_folder(self, name: str) -> Path:
        """Where the pipeline's dataset is. Licensed text lies in `.lexshift/`, which DVC does not push."""
        if not (pointer := self.datasets / name / WITHHELD).exists():
            return pointer.parent
        if not (folder := self.local / "datasets" / str(json.loads(pointer.read_bytes())["folder"])).exists():
            raise DamagedError(
                f"{name} needs a licence, so DVC does not carry its text. Put the files that its form gives "
                f"you in {self.home / 'corpora' / name}, and run `dvc repro`."
            )
        return folder

    def cache(self) -> RunCache:
        """The finished runs: those trained in this copy, and the pipeline's, which may have been pulled."""
        roots = dict.fromkeys((self.root, self.home))
        exported = [folder for root in roots for folder in sorted(root.glob("artifacts/runs/*/[!.]*"))]
        return RunCache(self.local / "runs", tuple(exported))
