"""Wrote the fixtures of the release f082d4a: in `tests/`, `python -m released.make_f082d4a FOLDER`.

It runs only with that release installed, and uses nothing but its public interface.
"""

import json
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import pandas as pd
import yaml
from released.common import CHANGED, SMALL, TARGETS, TWO_PERIODS, columns, contents, letters, pack, shell

import lexshift

SENSES = {"senses": True, "encoder": "corpus"}
CONTEXTUAL = {"model": "contextual", "encoder": "corpus", "runs": 2, "jobs": 1}
SHORTLIST = {"contextual.shortlist": 20, "twec.dim": 12, "twec.sampling": 0.01}
RESULTS = {
    "two": {"periods": TWO_PERIODS, "runs": 2, **SMALL, **SENSES, "senses": 5},
    "many": {"every": 10, "runs": 2, **SMALL, **SENSES, "senses": 5},
    "many-targets": {"every": 10, "targets": [*TARGETS, "café"], **CONTEXTUAL},
    "many-paper": {"every": 10, "targets": TARGETS, "threshold": "mu", "runs": 2, **SMALL, **SENSES},
    "shortlist": {"periods": TWO_PERIODS, "params": SHORTLIST, **CONTEXTUAL},
    "groups": {"group_by": "town", "targets": TARGETS, "runs": 1, **SMALL, **SENSES},
}
CBOW = {"twec.architecture": "cbow", "twec.sampling": 0.01, "twec.epochs": 30}
GOLDEN = {
    "confirmed search": {"model": "tri", "dim": 50},
    "confirmed targets": {"model": "tri", "dim": 50, "targets": TARGETS},
    "contextual": {"model": "contextual", "encoder": "corpus", "targets": TARGETS},
    "twec cbow": {"model": "twec", "dim": 12, "params": CBOW, "targets": TARGETS, "threshold": "mu"},
}


def letters_from_towns():
    """The letters, with a town for each decade. The last decade's town is the second in the alphabet."""
    text = letters()
    return text.assign(town=(text.year // 10).map({190: "Ash", 195: "Cole", 200: "Birch"}))


def golden_table(text, choice):
    return lexshift.detect(text, periods=TWO_PERIODS, runs=2, jobs=1, **choice).table


def filled(sheet):
    """A blind sample, labelled in two columns by rules that look at the sentence alone."""
    lengths = (sheet.left + sheet.right).str.len()
    return sheet.assign(
        label=lengths.map(lambda n: "sky" if n % 2 else "net"),
        label_2=lengths.map(lambda n: "sky" if n % 3 else "net"),
    )


def annotated(result):
    """What a result shows of the senses, labels and names of `cloud`."""
    senses, summary = result.senses("cloud"), result.annotate()["cloud"]
    return {
        "senses": [[s.number, s.contexts, s.counts] for s in senses.senses],
        "by_id": senses.by_id,
        "concordance": columns(result.uses("cloud")[["id", "period", "sense", "label", "label_2"]]),
        "summary": columns(summary.table),
    }


def make_results(text):
    """In the current folder: each of `RESULTS`, with its labels, its names and the sheet that was filled."""
    shown = {}
    for name, options in RESULTS.items():
        result = lexshift.detect(text, **options)
        result.save(name)
        filled(result.uses("cloud", sample=8, blind=True)).to_csv(f"{name}.csv", index=False)
        result.annotate(f"{name}.csv")
        result.name_senses("cloud", {1: "first sense"})
        shown[name] = contents(result) | annotated(result)
    pd.read_csv("two.csv", dtype=str).to_excel("two.xlsx", index=False)
    return shown


def make_project(text):
    """In the current folder: a project after `dvc repro`, `lexshift run`, an import and some labelling."""
    text.to_csv("letters.csv", index=False)
    for name, values in (("gold", (1, 0)), ("graded", (0.9, 0.1))):
        Path(f"{name}.txt").write_text("".join(f"{w}\t{values[w not in CHANGED]}\n" for w in TARGETS))
    Path("system.txt").write_text("".join(f"{w}\t{1 / rank:.3f}\n" for rank, w in enumerate(TARGETS, 1)))
    shell("lexshift", "init", "project")
    with chdir("project"):
        gold = "--gold", "../gold.txt", "--graded", "../graded.txt"
        shell("lexshift", "data", "add", "letters", "../letters.csv", "--periods", TWO_PERIODS, *gold)
        shell("lexshift", "data", "add", "decades", "../letters.csv", "--every", "10")
        params = yaml.safe_load(Path("params.yaml").read_text())
        params |= {"datasets": ["letters", "decades"], "models": ["twec", "contextual"], "runs": 2}
        params |= {"thresholds": ["mu-sigma", "calibrated", "confirmed", "optimal"]}
        params["twec"] |= {"dim": 12, "sampling": 0.01}
        params["contextual"] |= {"encoder": "corpus", "shortlist": 20}
        Path("params.yaml").write_text(yaml.safe_dump(params, sort_keys=False))
        shell("dvc", "repro")
        shell("lexshift", "run", "letters", "--model", "dwe", "--dim", "8", "--threshold", "mu")
        shell("lexshift", "import", "../system.txt", "--dataset", "letters", "--name", "outside")
        shell("lexshift", "uses", "cloud", "--from=letters", "--sample=8", "--blind", "--out=sheet.csv")
        filled(pd.read_csv("sheet.csv", keep_default_na=False)).to_csv("sheet.csv", index=False)
        shell("lexshift", "annotate", "sheet.csv", "--from", "letters")
        shell("lexshift", "annotate", "--from", "letters", "--word", "cloud", "--name", "1=first sense")


def main(out):
    def write(name, value):
        (out / f"{name}.json").write_text(json.dumps(value, ensure_ascii=False) + "\n", "utf-8")

    out.mkdir(parents=True)
    text = letters_from_towns()
    write("scores", {name: columns(golden_table(text, choice)) for name, choice in GOLDEN.items()})
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("results").mkdir()
        with chdir("results"):
            write("results", make_results(text))
        pack("results", out / "results.tar.xz")
        make_project(text)
        shutil.rmtree("project/.dvc/cache")  # a second copy of `artifacts/`
        pack("project", out / "project.tar.xz")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
