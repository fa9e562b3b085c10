"""Records of made-up scores, against plain computations."""

import csv
import json
from collections import namedtuple
from dataclasses import replace
from statistics import fmean, median, pstdev

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import accuracy_score, f1_score, precision_score, recall_score

from lexshift.change.run import Run
from lexshift.corpus.builder import Passage, encode
from lexshift.datasets.dataset import Dataset
from lexshift.engine.analysis import Analysis
from lexshift.engine.jobs import RunIndex, plan
from lexshift.engine.settings import Settings
from lexshift.errors import LexshiftWarning
from lexshift.project.evaluate import write_record
from lexshift.project.records import FORMAT, Record
from lexshift.senses.inventory import Inventory
from lexshift.views.histogram import save_histogram

Trained = namedtuple("Trained", "dataset result")
USES = {
    f"word{chr(97 + n // 26)}{chr(97 + n % 26)}_{'vb' if n % 3 else 'nn'}": 3 + n % 40 for n in range(300)
}
SCORED = list(USES)[10:26]
TARGETS = [*SCORED, "absent"]
BINARY = {word: int(place % 2 == 0) for place, word in enumerate(TARGETS)}
GRADED = {word: BINARY[word] + place / 50 for place, word in enumerate(reversed(TARGETS))}  # in another order


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    sentences = [[word] * uses for word, uses in USES.items()]
    corpus = encode([Passage(p, "text", sentences) for p in "ab"], tmp_path_factory.mktemp("data") / "corpus")
    return Dataset("made-up", corpus, TARGETS, BINARY, GRADED)


def trained(dataset, name="tri", seed=0):
    words, rng = dataset.corpus.words, np.random.default_rng(seed)
    scores = [np.array([rng.uniform(0, 0.6) + 0.3 * BINARY.get(w, 0) for w in words]) for _ in range(3)]
    settings = Settings(runs=3)
    index = RunIndex.of(plan(dataset.corpus, dataset.targets, settings, name), settings, name)
    result = Analysis(
        inventory=Inventory(dataset.corpus),
        corpus=dataset.corpus,
        targets=dataset.targets,
        settings=index.settings,
        spaces=[],
        runs=[Run(np.arange(len(words)), row, 1 - row, True) for row in scores],
        scores_dictionary=index.scores_dictionary,
        index=index,
    )
    return Trained(dataset, result)


def scores_of(model, words):
    return [[run.scores[model.dataset.corpus.find(word)] for word in words] for run in model.result.runs]


def write(model, thresholds, folder, pool=()):
    with FORMAT.write(folder) as draft:
        record = write_record(draft, *model, thresholds.split(","), pool)
    return record, {entry.params["threshold"]: entry for entry in record.thresholds}


@pytest.fixture(scope="module")
def written(dataset, tmp_path_factory):
    model, folder = trained(dataset), tmp_path_factory.mktemp("records") / "record"
    return model, *write(model, "mu-sigma,mu,mu:dictionary,calibrated,optimal", folder), folder


def test_a_thresholds_figures(written):
    model, _, entries, _ = written
    entry, runs = entries["mu-sigma"], scores_of(model, SCORED)
    cuts = [fmean(run) + pstdev(run) for run in runs]
    labels = [[*(score > cut for score in run), False] for run, cut in zip(runs, cuts, strict=True)]
    gold = np.array(list(BINARY.values()), bool)
    assert entry.series["cut_by_seed"] == pytest.approx([1 - cut for cut in cuts])
    for name, metric in {
        "accuracy": accuracy_score,
        "precision": precision_score,
        "recall": recall_score,
        "f1": f1_score,
    }.items():
        expected = [metric(gold, row) for row in labels]
        assert entry.series[f"{name}_by_seed"] == pytest.approx(expected)
        assert (entry.metrics[name], entry.metrics[f"{name}_std"]) == pytest.approx(
            (fmean(expected), pstdev(expected))
        )
    correct = dict(zip(TARGETS, (labels == gold).mean(axis=0), strict=True))
    assert entry.series["accuracy_by_word"] == pytest.approx(list(correct.values()))
    assert entry.metrics["accuracy/tag/nn_mean"] == pytest.approx(
        fmean(correct[w] for w in SCORED if w.endswith("nn"))
    )
    assert entry.metrics["accuracy/band/1-19_mean"] == pytest.approx(
        fmean(correct[w] for w in SCORED if USES[w] < 20)
    )


def test_the_models_figures(written):
    model, record, entries, _ = written
    metrics, series = record.model.metrics, record.model.series
    populations = {
        "targets": SCORED,
        "dictionary": [word for word, uses in USES.items() if uses >= 5],
        "dictionary/band/20-99": [word for word, uses in USES.items() if uses >= 20],
        "targets/tag/vb": [word for word in SCORED if word.endswith("vb")],
    }
    for name, words in populations.items():
        runs = scores_of(model, words)
        expected = 1 - fmean(map(fmean, runs)), fmean(map(pstdev, runs)), len(words)
        assert [metrics[f"cosine_{name}_{part}"] for part in ("mean", "std", "words")] == pytest.approx(
            expected
        )
    assert (metrics["tokens_2"], metrics["gold_words"], metrics["gold_changed"]) == (
        sum(USES.values()),
        17,
        9,
    )
    assert series["label_by_word"] == list(BINARY.values())
    curve = dict(zip(series["factor"], series["accuracy_by_factor"], strict=True))
    assert [curve[1], curve[0]] == pytest.approx([entries[t].metrics["accuracy"] for t in ("mu-sigma", "mu")])
    assert max(curve.values()) <= entries["optimal"].metrics["accuracy"]
    assert [name for name, entry in entries.items() if entry.tags["oracle"] == "true"] == ["optimal"]


def test_a_missing_target_gets_the_median_and_keeps_its_row(written):
    model, record, entries, folder = written
    filled = [[median(run), *reversed(run)] for run in scores_of(model, SCORED)]
    expected = fmean(spearmanr(run, list(GRADED.values()))[0] for run in filled)
    assert record.model.metrics["spearman"] == entries["mu"].metrics["spearman"] == pytest.approx(expected)
    assert record.model.series["score_by_seed_and_word"] == pytest.approx(np.ravel(filled))
    with (folder / entries["mu"].artifacts["scores.tsv"]).open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    assert (rows[-1]["word"], rows[-1]["score"], rows[-1]["changed"]) == ("absent", "", "0")
    assert json.loads(entries["mu"].tags["most_changed"]) == [row["word"] for row in rows[:7]]


@pytest.mark.parametrize("name", ["score_by_seed_and_word", "gold_by_word"])
def test_long_series_are_kept_once_for_each_ranking(written, name):
    _, record, entries, _ = written
    assert name in record.model.series
    assert [threshold for threshold, entry in entries.items() if name in entry.series] == ["calibrated"]


def test_a_cut_fitted_on_the_dictionary(written):
    model, _, entries, _ = written
    runs = scores_of(model, [word for word, uses in USES.items() if uses >= 5])
    assert entries["mu:dictionary"].series["cut_by_seed"] == pytest.approx([1 - fmean(run) for run in runs])


def test_a_pooled_cut_is_the_mean_of_the_datasets_cuts(dataset, tmp_path):
    model, other = trained(dataset), trained(replace(dataset, name="other", targets=SCORED[:5]), seed=1)
    _, entries = write(model, "mu-sigma:pooled", tmp_path / "both", [model, other])
    pairs = zip(scores_of(model, SCORED), scores_of(other, SCORED[:5]), strict=True)
    entry = entries["mu-sigma:pooled"]
    assert entry.series["cut_by_seed"] == pytest.approx(
        [1 - fmean(fmean(r) + pstdev(r) for r in pair) for pair in pairs]
    )
    assert entry.params["pooled_over"] == f"made-up@{dataset.digest[:8]},other@{other.dataset.digest[:8]}"
    assert write(model, "mu-sigma:pooled", tmp_path / "alone", [model])[0].thresholds[0].key != entry.key


def test_tr_has_nothing_of_the_dictionary(dataset, tmp_path):
    record, entries = write(trained(dataset, "tr"), "mu,mu:dictionary,calibrated", tmp_path / "record")
    assert list(entries) == ["mu"]
    assert not any("dictionary" in key for key in record.model.metrics)


def test_without_gold(dataset, written, tmp_path):
    record, entries = write(
        trained(replace(dataset, binary={}, graded={})), "mu,optimal", tmp_path / "record"
    )
    assert (list(entries), record.model.series) == (["mu"], {})
    assert not any(key.startswith(("accuracy", "spearman", "gold")) for key in entries["mu"].metrics)
    assert entries["mu"].series["cut_by_seed"] == written[2]["mu"].series["cut_by_seed"]


def test_without_targets_the_dictionary_is_judged(dataset, tmp_path):
    model = trained(replace(dataset, targets=[], binary={}, graded={}))
    record, entries = write(model, "mu", tmp_path / "record")
    assert ("cosine_targets_mean" in record.model.metrics, record.model.metrics["targets"]) == (False, 0)
    assert entries["mu"].metrics["share_changed"] == pytest.approx(0.5, abs=0.1)
    assert len((tmp_path / "record" / entries["mu"].artifacts["scores.tsv"]).read_text().splitlines()) > 50


def test_a_threshold_that_cannot_be_fitted_costs_no_other(dataset, tmp_path):
    model = trained(replace(dataset, targets=SCORED[:2], binary={}, graded={}))
    with pytest.warns(LexshiftWarning, match="needs at least 3 words"):
        assert list(write(model, "mu,fixed:0.5", tmp_path / "record")[1]) == ["fixed:0.5"]


def test_the_same_bytes_twice(written, tmp_path):
    model, record, entries, folder = written
    write(model, ",".join(entries), tmp_path / "again")
    first, second = (
        {file.name: file.read_bytes() for file in f.iterdir()} for f in (folder, tmp_path / "again")
    )
    assert first == second
    assert Record.read(folder) == record


@pytest.mark.parametrize("values", [[0.0, 0.0], [0.3], [1.0, 1 + 2e-16, 1.0]])
def test_a_histogram_of_equal_scores(tmp_path, values):
    save_histogram(tmp_path / "h.png", np.array(values), {"mu": values[0]}, title=r"$\odd{$", axis="score")
    assert (tmp_path / "h.png").read_bytes().startswith(b"\x89PNG")
