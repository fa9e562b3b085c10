"""Wrote the fixtures of the release fd95170: in `tests/`, `python -m released.make_fd95170 FOLDER`.

It runs only with that release installed, and uses nothing but its public interface.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import requests
import yaml
from released.common import CHANGED, SMALL, TARGETS, TWO_PERIODS, columns, contents, pack, shell
from released.make_f082d4a import annotated, filled, letters_from_towns

import lexshift

DEFAULT = {"encoder": "corpus", "jobs": 1}
STATIC = {"model": "twec", "runs": 2, "senses": 5, "encoder": "corpus", **SMALL}
RESULTS = {
    "two-search": {"periods": TWO_PERIODS, **DEFAULT},
    "two-targets": {"periods": TWO_PERIODS, "targets": [*TARGETS, "café"], **DEFAULT},
    "two-static": {"periods": TWO_PERIODS, **STATIC},
    "many-search": {"every": 10, **DEFAULT},
    "many-targets": {"every": 10, "targets": [*TARGETS, "café"], **DEFAULT},
    "many-static": {"every": 10, **STATIC},
    "groups": {"group_by": "town", "targets": TARGETS, **DEFAULT},
    "cured": {"periods": TWO_PERIODS, "targets": TARGETS, **DEFAULT},
}
FROM_LABELS, FROM_EXAMPLES = "mouse", "stream"


def with_artefacts(text):
    """The letters with an old spelling, three reprints, and a mix of genres that changes."""
    is_early = text.year < 1950
    text = text.assign(text=text.text.mask(is_early, text.text.str.replace(r"l(?=a\b)", "ll", regex=True)))
    is_news = (np.arange(len(text)) % 4 == 0) == is_early
    text = text.assign(genre=np.where(is_news, "news", "fiction")).drop(columns="town")
    return pd.concat([text, text.tail(3)], ignore_index=True)


def learnt(result):
    """What a result shows of the words whose senses were learnt."""
    return {
        word: {
            "shares": columns(result.history(word).shares[["name", "period", "uses"]]),
            "concordance": columns(result.uses(word, senses=True).filter(["id", "predicted", "label"])),
        }
        for word in (FROM_LABELS, FROM_EXAMPLES)
    }


def shown(result):
    return contents(result) | annotated(result) | {"learnt": learnt(result), "notes": list(result.notes)}


def ends(result, word):
    """The word's first and last uses, by the name of their sense."""
    uses = result.uses(word)
    return {"old": uses[uses.period == result.periods[0]], "new": uses[uses.period == result.periods[-1]]}


def annotate(result, sheet):
    filled(result.uses("cloud", sample=8, blind=True)).to_csv(sheet, index=False)
    result.annotate(sheet)
    result.name_senses("cloud", {1: "first sense"})
    for sense, uses in ends(result, FROM_LABELS).items():
        for use in uses.id[:5]:
            result.label(FROM_LABELS, use, sense)
    result.learn(FROM_LABELS)
    phrases = {}
    for sense, uses in ends(result, FROM_EXAMPLES).items():
        following = uses.right.str.extract(r"^ ([^\W\d]{4,})")[0].dropna()
        phrases[sense] = [f"{FROM_EXAMPLES} {word}" for word in following.unique()[:3]]
    result.learn(FROM_EXAMPLES, phrases)


def make_results(text):
    """In the current folder: each of `RESULTS`, with its labels, names, examples and learnt words."""
    found = {}
    for name, options in RESULTS.items():
        result = lexshift.detect(with_artefacts(text) if name == "cured" else text, **options)
        result.save(name)
        annotate(result, f"{name}.csv")
        found[name] = shown(lexshift.load(name))
    return found


def make_project(text):
    """In the current folder: a project after `dvc repro`, `lexshift run` and some labelling."""
    text.to_csv("letters.csv", index=False)
    for name, values in (("gold", (1, 0)), ("graded", (0.9, 0.1))):
        Path(f"{name}.txt").write_text("".join(f"{w}\t{values[w not in CHANGED]}\n" for w in TARGETS))
    shell("lexshift", "init", "project")
    with chdir("project"):
        gold = "--gold", "../gold.txt", "--graded", "../graded.txt"
        shell("lexshift", "data", "add", "letters", "../letters.csv", "--periods", TWO_PERIODS, *gold)
        params = yaml.safe_load(Path("params.yaml").read_text())
        params |= {"datasets": ["letters"], "models": ["twec", "contextual"], "runs": 2}
        params |= {"thresholds": ["mu-sigma", "confirmed"]}
        params["twec"] |= {"dim": 12, "sampling": 0.01}
        params["contextual"] |= {"encoder": "corpus"}
        Path("params.yaml").write_text(yaml.safe_dump(params, sort_keys=False))
        shell("dvc", "repro")
        shell("lexshift", "run", "letters", "--model", "dwe", "--dim", "8", "--threshold", "mu")
        shell("lexshift", "uses", "cloud", "--from=letters", "--sample=8", "--blind", "--out=sheet.csv")
        filled(pd.read_csv("sheet.csv", keep_default_na=False)).to_csv("sheet.csv", index=False)
        shell("lexshift", "annotate", "sheet.csv", "--from", "letters", "--learn")
        shell("lexshift", "annotate", "--from", "letters", "--word", "mouse", "--name", "1=first sense")


def make_workbench(text):
    """In the current folder: an upload, a study that was labelled and learnt from, and one that failed."""
    command = [sys.executable, "-m", "lexshift", "serve", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, requests.Session() as web:
        address, web.trust_env = server.stdout.readline().strip(), False

        def ask(method, path, **options):
            (answer := web.request(method, address + path, **options)).raise_for_status()
            return answer.json()

        try:
            source = ask("POST", "uploads")["folder"] + "/letters.csv"
            ask("PUT", source, data=text.to_csv(index=False).encode())
            study = {"sources": [source], "encoder": "corpus", "targets": "\n".join(TARGETS)}
            ask("POST", "start", json=study | {"name": "my letters", "periods": TWO_PERIODS})
            ask("POST", "start", json=study | {"name": "too early", "periods": "1700-1709,1800-1809"})
            while any(own["isRunning"] for own in ask("GET", "state")["unfinished"]):
                time.sleep(1)
            result = "result/results/my letters/-/"
            for period, sense in zip(TWO_PERIODS.split(","), ("old", "new"), strict=True):
                for use in ask("GET", result + "uses", params={"word": "mouse", "period": period})["rows"][
                    :5
                ]:
                    ask("POST", result + "label", json={"word": "mouse", "use": use["id"], "label": sense})
            ask("POST", result + "learn?word=mouse")
            ask("POST", result + "names", json={"word": "cloud", "names": {1: "first sense"}})
            uses = {word: ask("GET", result + "uses", params={"word": word}) for word in ("cloud", "mouse")}
            return {"state": ask("GET", "state"), "uses": uses}
        finally:
            server.terminate()


def main(out):
    out.mkdir(parents=True)
    text = letters_from_towns()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, make in (("results", make_results), ("workbench", make_workbench)):
            Path(name).mkdir()
            with chdir(name):
                (out / f"{name}.json").write_text(json.dumps(make(text), ensure_ascii=False) + "\n", "utf-8")
            pack(name, out / f"{name}.tar.xz")
        make_project(text)
        shutil.rmtree("project/.dvc/cache")  # a second copy of `artifacts/`
        pack("project", out / "project.tar.xz")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
