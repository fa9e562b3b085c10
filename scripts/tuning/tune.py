"""Tune."""

import argparse
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import mlflow
from ruamel.yaml import YAML

# The benchmarks read the same labelled uses, and say which of them no tuning may meet.
sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

import answers
import pupil
import teacher


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", help="a section of the settings")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--settings", type=Path, default=Path(__file__).with_name("settings.yaml"))
    asked = parser.parse_args()
    sections = YAML(typ="safe").load(asked.settings)
    if asked.step not in sections.keys() - {"common"}:
        parser.error(f"{asked.settings} has no step {asked.step}.")
    settings = SimpleNamespace(**sections["common"] | sections[asked.step])
    asked.work.mkdir(parents=True, exist_ok=True)
    mlflow.set_tracking_uri(
        os.environ.get("MLFLOW_TRACKING_URI", f"sqlite:///{asked.work.resolve()}/mlflow.db")
    )
    mlflow.set_experiment("encoders")
    with mlflow.start_run(run_name=asked.step):
        mlflow.log_params(vars(settings))
        if settings.kind == "imitation":
            pupil.tune(asked.step, asked.work, settings)
        else:
            step = {"labels": teacher.tune, "answers": answers.write}[settings.kind]
            step(asked.step, asked.data, asked.work, settings)


if __name__ == "__main__":
    main()
