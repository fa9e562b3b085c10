"""One real MLflow store, filled with records of made-up scores, so that every cell can be worked out."""

import csv
import random
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pytest
from standins import BENCHMARKS, stand_in

from lexshift.change.run import Run
from lexshift.compare import publish
from lexshift.corpus.builder import Passage, encode
from lexshift.datasets.dataset import Dataset
from lexshift.engine.analysis import Analysis
from lexshift.engine.jobs import RunIndex, plan
from lexshift.engine.settings import Settings
from lexshift.project import evaluate
from lexshift.project.folders import Project
from lexshift.project.records import FORMAT
from lexshift.project.tracking.log import log_records
from lexshift.senses.inventory import Inventory

RUNS = 2
ODD_TEXT = r"=1+1 [bold]50%_a|b & $x^2$ \input{z} <i>ж" + "\x1b[31m"
ODD_WORDS = ["=x", "null", "'tis", '"quoted"', "-ing", "a_b"]


@dataclass
class Lab:
    """`scores[dataset, model]` holds each run's scores of the targets, as first tracked."""

    project: Project
    datasets: dict = field(default_factory=dict)
    scores: dict = field(default_factory=dict)
    keys: dict = field(default_factory=dict)
    records: int = 0
    odd_text: str = ODD_TEXT

    def dataset(self, name, periods, targets, binary, graded, tag=None, **facts):
        passages = (
            Passage(period, "text", sentences, tags=tag and [list(map(tag, words)) for words in sentences])
            for period, sentences in periods.items()
        )
        corpus = encode(passages, self.project.root / f"corpus-{name}")
        self.datasets[name] = Dataset(name, corpus, targets, binary, graded, **facts)
        return self.datasets[name]

    def track(self, group, dataset, model, thresholds, noise=0.3, code="", **settings):
        """Scores are the gold plus noise."""
        rng = random.Random(f"{dataset.name} {model} {settings} {code}")
        ids, runs = np.flatnonzero(dataset.corpus.counts.min(axis=0)), []
        words = [dataset.corpus.words[word] for word in ids]
        for _ in range(RUNS):
            gold = (dataset.binary.get(word, 0) for word in words)
            scores = np.array([0.3 + 0.3 * label + rng.uniform(-noise, noise) for label in gold])
            runs.append(Run(ids, scores, None if model == "frequency" else 1 - scores, model != "frequency"))
        found = {word: words.index(word) for word in dataset.targets if word in words}
        by_run = [{word: run.scores[place] for word, place in found.items()} for run in runs]
        self.scores.setdefault((dataset.name, f"{code} {model}".strip()), by_run)
        chosen = Settings().updated({"thresholds": thresholds, "runs": RUNS, **settings})
        self.records += 1
        folder = self.project.root / f"record-{self.records}"
        index = RunIndex.of(plan(dataset.corpus, dataset.targets, chosen, model), chosen, model)
        result = Analysis(
            inventory=Inventory(dataset.corpus),
            corpus=dataset.corpus,
            targets=dataset.targets,
            settings=index.settings,
            spaces=[],
            runs=runs,
            scores_dictionary=index.scores_dictionary,
            index=index.model_copy(update={"revision": code}),
        )
        self.log(group, dataset, result, chosen.thresholds, folder)

    def log(self, group, dataset, result, thresholds, folder):
        with pytest.MonkeyPatch.context() as patch, FORMAT.write(folder) as draft:
            patch.setattr(evaluate, "save_histogram", lambda path, *_, **__: path.touch())  # the slow part
            evaluate.write_record(draft, dataset, result, thresholds)
        self.keys.setdefault(group, []).extend(log_records(self.project, [folder]).run_ids)

    def publish(self, group, out, drawn=False, **options):
        with pytest.MonkeyPatch.context() as patch:
            if not drawn:  # drawing takes most of the time
                patch.setattr("lexshift.compare.pictures.pictures", lambda *_: [])
            publish(self.project, out, self.keys[group], **options)
        return Report(out)


@dataclass
class Report:
    folder: Path

    def rows(self, table):
        with (self.folder / "csv" / f"{table}.csv").open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream))

    def row(self, table, **where):
        (row,) = (row for row in self.rows(table) if where.items() <= row.items())
        return row

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def files(self):
        return {p.relative_to(self.folder).as_posix(): p.read_bytes() for p in self.folder.rglob("*.*")}


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    lab = Lab(Project(tmp_path_factory.mktemp("project")))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        _track_benchmarks(lab)
        _track_own_data(lab)
    return lab


@pytest.fixture(autouse=True)
def own_store(monkeypatch):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture(scope="session")
def paper_report(lab, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        return lab.publish("paper", tmp_path_factory.mktemp("report"), drawn=True)


def _track_benchmarks(lab):
    """Latin is a stand-in, and has all five models. German has a target that its text lacks, and odd ones."""
    for benchmark in BENCHMARKS:
        data, is_latin = stand_in(benchmark, sentences=400), benchmark == "semeval-latin"
        odd = ODD_WORDS if benchmark == "semeval-german" else []
        extra = dict.fromkeys([*odd, "fehlt"] if odd else [], 0)
        dataset = lab.dataset(
            "latin-rebuilt" if is_latin else benchmark,
            {"early": [*data.periods[0], odd or ["x"]], "late": [*data.periods[1], odd or ["x"]]},
            [*data.targets, *extra],
            data.binary | extra,
            {} if benchmark == "diacr-ita" else data.graded | extra,
            benchmark=benchmark,
            stand_in=is_latin,
        )
        for model in ("tri", "frequency"):
            lab.track("paper", dataset, model, "mu-sigma,mu,optimal")
        for model in ("dwe", "twec", "op", "tr") if is_latin else ():
            lab.track("paper", dataset, model, "mu-sigma,calibrated")


def _track_own_data(lab):
    words = [f"w{number}" for number in range(40)]
    binary = {word: number % 2 for number, word in enumerate(words)}
    periods = {ODD_TEXT: [words] * 6, "late": [words] * 6}
    own = lab.dataset(
        "own_1",
        periods,
        words,
        binary,
        dict(binary),
        lambda word: "$," if len(word) == 2 else "$.",
        planted=True,
    )
    lab.track("sweep", own, "tri", "mu", noise=0.1, **{"tri.dim": 50})
    lab.track("sweep", own, "tri", "mu", noise=30, **{"tri.dim": 100})
    lab.track("sweep", own, "dwe", "mu", code="old")
    lab.track("sweep", own, "dwe", "mu", code="new")
    relabelled = replace(own, binary=binary | {"w0": 1})
    lab.datasets["relabelled"] = relabelled
    lab.track("sweep", relabelled, "dwe", "mu")
    lab.track("no gold", replace(own, name="plain", binary={}, graded={}, planted=False), "tri", "mu")
