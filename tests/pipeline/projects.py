"""Temporary projects, and the real commands to drive them."""

import contextlib
import csv
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest
import yaml

from lexshift.cli import app
from lexshift.project.folders import Project
from lexshift.project.scaffold import create_project
from lexshift.project.tracking.store import open_store

# MLflow and DVC go quiet by themselves under pytest and in CI, which would hide what users get.
_NOT_INHERITED = re.compile(r"MLFLOW_|DVC_|LEXSHIFT_|PYTEST_|GIT_|CI$|GITHUB_ACTIONS|DO_NOT_TRACK|.*_PROXY$")
_GUARD = Path(__file__).parent / "guard"
_PATIENCE_SECONDS = 300


@pytest.fixture(autouse=True, scope="module")
def own_store():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)  # a developer's server must not get these runs
        patch.delenv("MLFLOW_EXPERIMENT_NAME", raising=False)
        patch.setenv("MLFLOW_SQLALCHEMYSTORE_POOLCLASS", "NullPool")  # a kept connection outlives its file
        yield


def environment(contacts):
    """That of a user with the virtual environment active. Attempts to reach a host go to `contacts`."""
    kept = {name: value for name, value in os.environ.items() if not _NOT_INHERITED.match(name.upper())}
    who = {f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
    return {
        **kept,
        **who,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": os.pathsep.join(filter(None, [str(_GUARD), os.environ.get("PYTHONPATH")])),
        "LEXSHIFT_TEST_CONTACTS": str(contacts),
        "LEXSHIFT_JOBS": "1",
        "DVC_SITE_CACHE_DIR": str(contacts.with_name("dvc-site-cache")),
    }


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def project(self):
        return Project.find(self.path)

    @property
    def contacts(self):
        return self.path.parent / "contacts.txt"

    def start(self, *command, env=None, **options):
        """Start a command in a process group of its own, with both its streams in `stdout`."""
        if command[0] == "mlflow":  # MLflow's own commands are not lexshift's to configure
            env = {"MLFLOW_DISABLE_TELEMETRY": "true", **(env or {})}
        return subprocess.Popen(
            list(map(str, command)),
            cwd=self.path,
            env=environment(self.contacts) | (env or {}),
            text=True,
            start_new_session=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options},
        )

    def finish(self, process, code=0):
        output = process.communicate(timeout=_PATIENCE_SECONDS)[0]
        assert not self.contacts.exists(), self.contacts.read_text()
        assert code is None or process.returncode == code, output
        return output

    def shell(self, *command, code=0, **options):
        return self.finish(self.start(*command, **options), code)

    def lexshift(self, *arguments):
        """Run a command in this process, which spares the imports. Its errors are raised."""
        with contextlib.chdir(self.path), mock.patch.dict(os.environ, environment(self.contacts)):
            app(list(map(str, arguments)), standalone_mode=False)

    def commit(self):
        self.shell("git", "add", ".")
        self.shell("git", "commit", "--quiet", "--message", "A version")
        return self.shell("git", "rev-parse", "HEAD").strip()

    def clone(self, name):
        self.shell("git", "clone", "--quiet", ".", self.path.with_name(name))
        return Folder(self.path.with_name(name))

    def set_params(self, **values):
        params = yaml.safe_load((self.path / "params.yaml").read_text())
        for key, value in values.items():
            params[key] = (params.get(key) or {}) | value if isinstance(value, dict) else value
        (self.path / "params.yaml").write_text(yaml.safe_dump(params, sort_keys=False))

    def all_runs(self):
        """Every run in lexshift's experiment, unfinished and deleted ones too."""
        from mlflow.entities import ViewType

        with open_store(self.project) as store:
            return list(store.client.search_runs([store.experiment_id], run_view_type=ViewType.ALL))

    def results(self):
        """Each MLflow run's name, status and metrics, but for the time, which is never the same."""
        runs = [
            (r.info.run_name, r.info.status, r.data.metrics | {"training_seconds": 0})
            for r in self.all_runs()
        ]
        return sorted(runs, key=lambda run: (*run[:2], sorted(run[2].items())))

    def stored_runs(self):
        """When each finished run was written."""
        manifests = self.path.glob(".lexshift/runs/[!.]*/manifest.json")
        return {m.parent.name: m.stat().st_mtime_ns for m in manifests if "-vectors" not in m.parent.name}

    def tables(self):
        return {file.name: file.read_text() for file in self.path.glob("reports/tables/*/*.csv")}

    def table(self, name):
        text = (self.path / "reports/tables/csv" / f"{name}.csv").read_text(encoding="utf-8-sig")
        return list(csv.DictReader(text.splitlines()))


def new_project(path, **params):
    create_project(path)
    folder = Folder(path)
    if params:
        folder.set_params(**params)
    return folder


def stages_run(output):
    return set(re.findall(r"Running stage '(.+)'", output))


def wait_until(condition, process):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert process.poll() is None, process.communicate()[0]
        assert time.monotonic() < deadline
        time.sleep(0.01)


def flip_a_byte(file):
    """Damage that shows in neither the file's size nor its time."""
    before, data = file.stat(), bytearray(file.read_bytes())
    data[-2] ^= 0x55
    file.write_bytes(data)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
