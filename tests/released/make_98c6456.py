"""Wrote the fixtures of the release 98c6456: in `tests/`, `python -m released.make_98c6456 FOLDER`.

It runs only with that release installed. Everything goes through the public interface except `hashes`:
that release keyed its runs by its source code, and later ones need those hashes to find them.
"""

import json
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import yaml
from released.common import (
    CHANGED,
    SMALL,
    TARGETS,
    TWO_PERIODS,
    columns,
    contents,
    golden_table,
    letters,
    pack,
    shell,
)

import lexshift
import lexshift.cli
import lexshift.models

GOLDEN = {
    **{name: {"model": name} for name in (*lexshift.models.MODELS, "ensemble")},
    "twec cbow": {"model": "twec", "params": {"twec.architecture": "cbow"}},
    "op cca": {"model": "op", "params": {"op.alignment": "cca"}},
    "op ppmi-svd": {"model": "op", "params": {"op.base": "ppmi-svd"}},
    "tri neighbourhood": {"model": "tri", "measure": "neighbourhood"},
    "tri move": {"model": "tri", "measure": "move"},
    **{
        f"tri {name}": {"model": "tri", "threshold": name}
        for name in ("calibrated", "mu-sigma:dictionary", "median", "gmm", "gamma", "fixed:0.7")
    },
}


def hashes():
    from lexshift.experiment.evaluate import evaluation_code
    from lexshift.experiment.jobs import model_code

    from lexshift.datasets.prepare import reading_code

    models = {name: model_code(name) for name in lexshift.models.MODELS}
    return {"models": models, "reading": reading_code(), "evaluation": evaluation_code()}


def make_project(text):
    """In the current folder: a project after `dvc repro`, and after a `lexshift run` with other settings."""

    text.to_csv("letters.csv", index=False)
    for name, values in (("gold", (1, 0)), ("graded", (0.9, 0.1))):
        lines = [f"{word}\t{values[word not in CHANGED]}\n" for word in TARGETS]
        Path(f"{name}.txt").write_text("".join(lines))
    shell("lexshift", "init", "project")
    with chdir("project"):
        gold = "--gold", "../gold.txt", "--graded", "../graded.txt"
        shell("lexshift", "data", "add", "letters", "../letters.csv", "--periods", TWO_PERIODS, *gold)
        params = yaml.safe_load(Path("params.yaml").read_text())
        params |= {"datasets": ["letters"], "models": ["twec", "tr", "ensemble", "frequency"], "runs": 2}
        params |= {"thresholds": ["mu-sigma", "calibrated", "optimal"]}
        params |= {"ensemble": {"models": ["twec", "tri"]}}
        for model in ("twec", "tr", "tri"):
            params[model]["dim"] = 12
        Path("params.yaml").write_text(yaml.safe_dump(params, sort_keys=False))
        shell("dvc", "repro")
        shell("lexshift", "run", "letters", "--model", "dwe", "--dim", "8", "--threshold", "mu")


def main(out):
    def write(name, value):
        (out / f"{name}.json").write_text(json.dumps(value, ensure_ascii=False) + "\n", "utf-8")

    out.mkdir(parents=True)
    text = letters()
    write("hashes", hashes())
    write("scores", {name: columns(golden_table(text, choice)) for name, choice in GOLDEN.items()})
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        result = lexshift.detect(text, every=10, runs=2, **SMALL)
        result.save("result")
        write("result", contents(result))
        pack("result", out / "result.tar.xz")
        make_project(text)
        pack("project", out / "project.tar.xz")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
