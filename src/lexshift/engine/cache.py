"""Finished runs, kept under their jobs' keys so that nothing is trained twice."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from lexshift.engine.jobs import Job
from lexshift.errors import DamagedError, warn
from lexshift.files import Format, atomic
from lexshift.models import ENSEMBLE
from lexshift.models.space import Space
from lexshift.scoring.ensemble import combine
from lexshift.scoring.run import Run

_RUN = Format("lexshift run", 1)
_ARRAYS = ("ids", "scores", "cosines", "fields", "stand_ins")
_VECTORS = Format("lexshift vectors", 1)


@dataclass(frozen=True)
class RunStore:
    """New runs go to `folder`. Those in `others`, such as a pipeline's outputs, are used but not touched."""

    folder: Path
    others: tuple[Path, ...] = ()

    def has(self, job: Job) -> bool:
        return all(self._find(name, kind) for name, kind in _parts(job))

    def finish(self, job: Job) -> None:
        """Train the job and keep the result, unless another process has done so meanwhile."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / f"{job.key}.lock"):
            if self.has(job):
                return
            run, spaces = job.execute()
            if job.keeps_vectors:
                write_spaces(spaces, self.folder / f"{job.key}-vectors")
            with _RUN.write(self.folder / job.key) as draft:
                draft.facts.update(
                    model=job.name, parameters=job.model.get_params(), from_similarity=run.from_similarity
                )
                for name in _ARRAYS:
                    if (values := getattr(run, name)) is not None:
                        np.save(draft.path / f"{name}.npy", values)

    def runs(self, plan: Sequence[Sequence[Job]], name: str) -> list[Run]:
        """The finished runs of `jobs.plan` for this model."""
        if name == ENSEMBLE:
            return [combine(jobs[0].corpus, [self._run(job) for job in jobs]) for jobs in plan]
        return [self._run(job) for (job,) in plan]

    def spaces(self, plan: Sequence[Sequence[Job]]) -> list[Space]:
        """The first run's vectors; for the ensemble, those of its first member that has any."""
        for job in plan[0]:
            if job.keeps_vectors:
                return read_spaces(self._require(f"{job.key}-vectors", _VECTORS), verify=False)
        return []

    def export(self, plan: Sequence[Sequence[Job]], folder: Path) -> None:
        """Copy these finished jobs to a store of their own."""
        with atomic(folder) as draft:
            for name, kind in dict(part for jobs in plan for job in jobs for part in _parts(job)).items():
                shutil.copytree(self._require(name, kind), draft / name, copy_function=shutil.copyfile)

    def report_damage(self, job: Job) -> None:
        for name, kind in _parts(job):
            if (self.folder / name).exists() and not kind.is_whole(self.folder / name):
                warn(f"The stored run {self.folder / name} is damaged; it is trained again.")

    def _run(self, job: Job) -> Run:
        folder = self._require(job.key, _RUN)
        arrays = {name: np.load(path) for name in _ARRAYS if (path := folder / f"{name}.npy").exists()}
        return Run(**arrays, from_similarity=_RUN.read(folder, verify=False)["from_similarity"])

    def _find(self, name: str, kind: Format) -> Path | None:
        return next((root / name for root in (self.folder, *self.others) if kind.is_whole(root / name)), None)

    def _require(self, name: str, kind: Format) -> Path:
        if (folder := self._find(name, kind)) is None:
            raise DamagedError(
                f"The run {name} is missing or damaged. Train it again: `dvc repro` or `lexshift run`."
            )
        return folder


def write_spaces(spaces: Sequence[Space], folder: Path) -> None:
    with _VECTORS.write(folder) as draft:
        draft.facts["periods"] = len(spaces)
        for period, space in enumerate(spaces):
            np.save(draft.path / f"ids-{period}.npy", space.ids)
            np.save(draft.path / f"vectors-{period}.npy", space.vectors)


def read_spaces(folder: Path, *, verify: bool = True) -> list[Space]:
    return [
        Space(
            np.load(folder / f"ids-{period}.npy"),
            np.asarray(np.load(folder / f"vectors-{period}.npy", mmap_mode="r")),
        )
        for period in range(_VECTORS.read(folder, verify=verify)["periods"])
    ]


def _parts(job: Job) -> list[tuple[str, Format]]:
    return [(job.key, _RUN), *([(f"{job.key}-vectors", _VECTORS)] if job.keeps_vectors else [])]
