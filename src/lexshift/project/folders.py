"""An experiment project: where it is, its settings, and its folders."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from lexshift.datasets.dataset import Dataset
    from lexshift.engine.cache import RunCache
    from lexshift.engine.settings import Settings


@dataclass(frozen=True)
class Project:
    """A folder with lexshift's pipeline, or any other folder, which has default settings and built-in cards.

    Only the pipeline's stages write to `artifacts/`, which DVC versions. `.lexshift/` is this copy's own, and
    all of it can be made again.
    """

    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> Self:
        """The nearest project from `start` (the current folder) upward, or else `start` itself."""
        start = (start or Path.cwd()).resolve()
        return next((found for found in map(cls, (start, *start.parents)) if found.has_pipeline), cls(start))

    @property
    def has_pipeline(self) -> bool:
        """Other DVC projects have a `dvc.yaml` and a `params.yaml` too, which are not ours to read."""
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
        """As `settings().experiment`, but without importing a model, which may not even be installed."""
        from ruamel.yaml import YAML
        from ruamel.yaml.error import YAMLError

        try:
            params = YAML(typ="safe", pure=True).load(self.params) if self.has_pipeline else None
            name = (params or {}).get("experiment")
        except (YAMLError, ValueError, AttributeError):
            name = ""
        if name is None:
            return "lexshift"
        return (
            name if name and isinstance(name, str) else self.settings().experiment
        )  # which says what is wrong

    def settings(self) -> "Settings":
        from lexshift import plugins
        from lexshift.engine.settings import Settings

        plugins.look_in(self.root)
        return Settings.load(self.params if self.has_pipeline else None)

    def dataset(self, name: str) -> "Dataset":
        """As the pipeline has prepared it."""
        from lexshift.datasets.dataset import Dataset

        return Dataset.open(self.datasets / name, self.scratch)

    def cache(self) -> "RunCache":
        """The finished runs: those trained in this copy, and the pipeline's, which may have been pulled."""
        from lexshift.engine.cache import RunCache

        roots = dict.fromkeys((self.root, self.home))
        exported = [folder for root in roots for folder in sorted(root.glob("artifacts/runs/*/[!.]*"))]
        return RunCache(self.local / "runs", tuple(exported))
