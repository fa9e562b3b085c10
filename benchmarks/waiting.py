"""CPU seconds of commands that have nothing to train, for one installation of lexshift or several.

    OMP_NUM_THREADS=1 python benchmarks/waiting.py TRAINED_PROJECT WORK_FOLDER VENV...

Each installation gets a copy of the project in the work folder, which one `dvc repro` brings up to date.
A copy that is there already is used as it is. The installations run at the same time, under the same load.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

# Each row's command, and the folders that are removed before it, so that it does that work again.
ROWS = {
    "dvc repro": ("dvc repro", []),
    "mlflow run, the first": ("mlflow run . -P model=twec", [".lexshift/datasets/*/", ".lexshift/latest"]),
    "evaluate, one model changed": ("lexshift stage evaluate", [".lexshift/records/*-dwe-*/"]),
    "evaluate, all changed": ("lexshift stage evaluate", [".lexshift/records"]),
}


def cpu_seconds(command: str, removed: list[str], venv: Path, project: Path) -> float:
    for folder in [folder for pattern in removed for folder in project.glob(pattern)]:
        shutil.rmtree(folder)
    path = f"{venv.resolve() / 'bin'}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "MLFLOW_DISABLE_TELEMETRY": "true"}
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, shell=True, cwd=project, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        log.seek(0)
        if "Training " in (output := log.read()) or status:
            raise SystemExit(f"`{command}` failed, or trained a model:\n{output}")
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("venvs", type=Path, nargs="+")
    arguments = parser.parse_args()

    copies = [arguments.work / str(number) for number in range(len(arguments.venvs))]
    for venv, copy in zip(arguments.venvs, copies, strict=True):
        if not copy.exists():
            left_out = shutil.ignore_patterns(".venv", "mlflow.db", "mlruns")
            shutil.copytree(arguments.project, copy, ignore=left_out)
            cpu_seconds("dvc repro", [], venv, copy)
    with ThreadPoolExecutor() as pool:
        for name, row in ROWS.items():
            seconds = list(pool.map(partial(cpu_seconds, *row), arguments.venvs, copies))
            print(
                name,
                *(f"{s:.1f} s" for s in seconds),
                f"{seconds[-1] / seconds[0]:.2f}",
                sep=" | ",
                flush=True,
            )


if __name__ == "__main__":
    main()
