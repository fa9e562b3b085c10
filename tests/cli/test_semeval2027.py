"""SemEval-2027 Task 3, on invented files."""

import json
import random
import zipfile
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from english import letters
from scipy.stats import entropy, spearmanr

from lexshift.datasets.card import load_card
from lexshift.project.folders import Project
from lexshift.project.runner import prepared_dataset
from lexshift.uses.evaluation import Labelled, task_metrics

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")  # the texts are tiny


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


@pytest.fixture
def task(tmp_path):
    """`bank` trades one sense for another, and `rent` keeps its own. The periods' names sort backwards."""
    sentences = [(year, own) for year, text in letters().to_numpy() for own in text.split(". ")]
    uses = [
        {"word": word, "sentence_id": number, "text": text, "year": str(year)}
        | {"period_label": "old" if year < 2000 else "new", "start": (at := text.index(word)), "end": at + 4}
        for number, (year, text) in enumerate(sentences)
        for word in ("bank", "rent")
        if word in text
    ]
    write(tmp_path / "task/en/usages.jsonl", uses)
    write(
        tmp_path / "task/en/subtask1.jsonl", (use | {"label": [int("cash" in use["text"])]} for use in uses)
    )
    banks = [use | {"label": int("cash" in use["text"])} for use in uses if use["word"] == "bank"]
    write(tmp_path / "task/en/subtask2.jsonl", banks)
    definition = {"word": "bank", "definition": "an institution that keeps and lends money"}
    write(tmp_path / "task/en/definitions.jsonl", [definition])
    return uses


def test_a_submission_answers_every_use_once_and_finds_both_senses(lexshift, task):
    assert lexshift("answers task --out out").strip() == str(Path("out/semeval-2027.zip"))
    with zipfile.ZipFile("out/semeval-2027.zip") as archive:
        assert archive.namelist() == ["en_subtask1.jsonl", "en_subtask2.jsonl"]
        archive.extractall()
    first = list(map(json.loads, Path("en_subtask1.jsonl").read_text().splitlines()))
    assert [(own["word"], own["sentence_id"]) for own in first] == [
        (u["word"], u["sentence_id"]) for u in task
    ]
    assert {len(own["label"]) for own in first} == {1}
    write(Path("task/en/subtask1.jsonl"), (u | {"label": [u["year"]]} for u in task if u["word"] == "bank"))
    assert json.loads(lexshift("score en_subtask1.jsonl task/en/subtask1.jsonl")) == {"bcubed": 1}
    assert json.loads(lexshift("score en_subtask2.jsonl task/en/subtask2.jsonl"))["macro_f1"] > 0.95


def test_the_folder_is_a_dataset_with_people_s_senses(task, tmp_path):
    data, _ = prepared_dataset(Project(tmp_path), load_card(str(tmp_path / "task/en")))
    assert data.corpus.periods == ("old", "new")
    assert (data.binary, data.graded) == ({"bank": 1, "rent": 0}, {"bank": 1, "rent": 0})
    assert sum(map(len, data.clusters.values())) == len(task)


def test_the_dynamics_take_their_periods_from_the_uses_beside_the_gold(lexshift, task):
    write(Path("backwards.jsonl"), (u | {"label": [u["year"] if u["word"] == "rent" else 1]} for u in task))
    found = json.loads(lexshift("score backwards.jsonl task/en/subtask1.jsonl"))
    assert found == pytest.approx({"bcubed": 2 / 3, "dynamics": -1})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"word": "bank", "sentence_id": 0}, "line 2 lacks label"),
        ({"word": "bank", "sentence_id": 0, "label": ["river"]}, "line 2: the label must be a whole number"),
        ({"word": "bank", "sentence_id": 0, "label": []}, "line 2: the label must be a whole number"),
        ({"word": "bank", "sentence_id": "1", "label": [0]}, "has a label already"),
        ({"word": "bank", "sentence_id": 0, "label": [0]}, "lacks uses of"),
    ],
)
def test_a_faulty_submission_is_refused_with_its_cause(lexshift, task, line, message):
    write(Path("own.jsonl"), [{"word": "bank", "sentence_id": 1, "label": [0]}, line])
    assert message in lexshift("score own.jsonl task/en/subtask1.jsonl", code=2)


def test_answers_needs_either_runs_or_a_folder(lexshift, task):
    assert "Give --model and --threshold" in lexshift("answers task --model op --out out", code=2)
    assert "has no usages.jsonl" in lexshift("answers . --out out", code=2)


@pytest.mark.parametrize("seed", range(5))
def test_the_metrics_equal_plain_versions(seed):
    rng = random.Random(seed)

    def labels():
        return [rng.sample(range(4), rng.choice([1, 1, 2])) for _ in range(45)]

    def bcubed(ours, theirs):
        def side(first, second):
            shared = [[[len({*a} & {*b}) for b in own] for a in own] for own in (first, second)]
            rows = zip(*shared, strict=True)
            return fmean(fmean(min(a, b) / a for a, b in zip(*row, strict=True) if a) for row in rows)

        return 2 / (1 / side(ours, theirs) + 1 / side(theirs, ours))

    def distance(own, periods, first):
        pairs = list(zip(own, periods, strict=True))
        counts = [[sum(s in a for a, at in pairs if at == p) for s in range(4)] for p in (first, first + 1)]
        shares = [np.divide(side, sum(side)) for side in counts]
        return fmean(entropy(side, sum(shares) / 2, base=2) for side in shares) ** 0.5

    words = [Labelled(labels(), labels(), rng.choices(range(4), k=45)) for _ in range(12)]
    distances = [
        [distance(own, word.periods, first) for own in word[:2]]
        for word in words
        for first in range(3)
        if min(word.periods.count(first), word.periods.count(first + 1)) >= 10
    ]
    plain = {"bcubed": fmean(bcubed(*word[:2]) for word in words), "dynamics": spearmanr(distances).statistic}
    assert task_metrics(words) == pytest.approx(plain, abs=1e-5)
