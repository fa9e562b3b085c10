"""CPU seconds of three commands that have nothing to train, for several installations of lexshift in turn.

    python benchmarks/waiting.py TRAINED_PROJECT WORK_FOLDER OLD_VENV NEW_VENV

Each installation gets a copy of the project in the work folder, which one `dvc repro` brings up to date.
A copy that is there already is used again.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
from pathlib import Path

# Each command, and what is removed before it so that it does all of its work.
COMMANDS = {
    "dvc repro": [],
    "mlflow run . -P model=twec": [".lexshift/datasets/*/", ".lexshift/latest"],
    "lexshift stage evaluate": [".lexshift/records"],
}


def cpu_seconds(command: str, project: Path, venv: Path) -> float:
    path = f"{venv.resolve() / 'bin'}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "MLFLOW_DISABLE_TELEMETRY": "true"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, shell=True, cwd=project, env=environment, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode or "Training " in done.stderr:
        raise SystemExit(f"`{command}` failed, or trained a model:\n{done.stdout}{done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("venvs", type=Path, nargs="+")
    parser.add_argument("--repeats", type=int, default=1)
    arguments = parser.parse_args()

    copies = {venv: arguments.work / str(number) for number, venv in enumerate(arguments.venvs)}
    for venv, copy in copies.items():
        if not copy.exists():
            shutil.copytree(
                arguments.project, copy, ignore=shutil.ignore_patterns(".venv", "mlflow.db", "mlruns")
            )
        cpu_seconds("dvc repro", copy, venv)
    for command, removed in COMMANDS.items():
        seconds: dict[Path, list[float]] = {venv: [] for venv in copies}
        for venv, copy in [*copies.items()] * arguments.repeats:
            for folder in (folder for pattern in removed for folder in copy.glob(pattern)):
                shutil.rmtree(folder)
            seconds[venv].append(cpu_seconds(command, copy, venv))
        medians = [statistics.median(values) for values in seconds.values()]
        print(
            command,
            *(f"{s:.1f} s" for s in medians),
            f"{medians[-1] / medians[0]:.2f}",
            sep=" | ",
            flush=True,
        )


if __name__ == "__main__":
    main()
