"""Kill experiments at random moments, give the same command again, and compare with an undisturbed one.

    python benchmarks/kills.py [--kills 20] [--seed 0]

Every third kill is of `dvc repro`, and the rest of `lexshift run`. Each has a new project, so it may strike
the first reading, the training, the making of `mlflow.db` or the logging.
"""

import argparse
import contextlib
import io
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from pipeline.projects import Folder, new_project
from standins import write_semeval_zip

from lexshift.compare import publish

RUN, REPRO = ("lexshift", "run", "semeval-latin"), ("dvc", "repro")


def small_project(path: Path) -> Folder:
    project = new_project(
        path,
        datasets=["semeval-latin"],
        models=["twec"],
        thresholds=["mu-sigma", "mu", "optimal"],
        runs=4,
        twec={"dim": 32, "epochs": 200},
    )
    write_semeval_zip("semeval-latin", path / "corpora")
    return project


def outcome(project: Folder, command: tuple[str, ...]) -> object:
    """The tables, and every MLflow run, so that a duplicate or an unfinished one shows too."""
    if command == RUN:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            publish(project.project, project.path / "reports/tables")
    assert project.tables()
    return project.tables(), project.results()


def kill_after(project: Folder, command: tuple[str, ...], seconds: float) -> str | None:
    """The last line that the command printed; None if it ended first."""
    process = project.start(*command)
    try:
        process.communicate(timeout=seconds)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        return project.finish(process, code=None).strip().rpartition("\n")[2]
    return None


def clear_torn_lock(project: Folder) -> bool:
    """DVC empties this file before it rewrites it, and after a kill in between refuses to start."""
    lock = project.path / ".dvc/tmp/rwlock"
    if is_torn := lock.exists() and not lock.stat().st_size:
        lock.unlink()
    return is_torn


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ.pop("MLFLOW_TRACKING_URI", None)
    rng, seconds, expected, verdicts = random.Random(options.seed), {}, {}, []
    with tempfile.TemporaryDirectory(prefix="lexshift-kills-") as top:
        for command in (RUN, REPRO):
            project, start = small_project(Path(tempfile.mkdtemp(dir=top))), time.monotonic()
            project.shell(*command)
            seconds[command] = time.monotonic() - start
            expected[command] = outcome(project, command)
        while len(verdicts) < options.kills:
            command = REPRO if len(verdicts) % 3 == 2 else RUN
            project, moment = small_project(Path(tempfile.mkdtemp(dir=top))), rng.uniform(0, seconds[command])
            if (last_line := kill_after(project, command, moment)) is None:
                seconds[command] = moment
                continue
            note = ", and DVC's lock file had to be removed" * clear_torn_lock(project)
            project.shell(*command)
            verdicts.append(outcome(project, command) == expected[command])
            verdict = "same" if verdicts[-1] else "DIFFERENT"
            print(f"{verdict:9} {command[0]:8} killed at {moment:5.1f} s, after {last_line[:60]!r}{note}")
    print(f"{sum(verdicts)} of {len(verdicts)} kills ended as the undisturbed experiment did.")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
