"""Cells, read back from the CSV files, against plain computations from the scores."""

import json
import re
from dataclasses import replace
from statistics import fmean, pstdev

import numpy as np
import pytest
from scipy.stats import permutation_test, spearmanr
from sklearn.metrics import f1_score, precision_score, recall_score

from lexshift.project.records import Record
from lexshift.project.summary import print_summary
from lexshift.project.tracking.query import finished_runs
from lexshift.views.names import proper

LATIN = "latin-rebuilt (stand-in for semeval-latin)"
THRESHOLDS = ("mu-sigma", "mu", "calibrated", "optimal (oracle)")


def near(value):
    return pytest.approx(value, abs=1e-5)


def accuracies(runs, gold, factor):
    def accuracy(scores):
        cut = fmean(scores.values()) + factor * pstdev(scores.values())
        return fmean((word in scores and scores[word] > cut) == label for word, label in gold.items())

    return list(map(accuracy, runs))


def best_accuracy(scores, gold):
    return max(
        fmean((word in scores and scores[word] > cut) == label for word, label in gold.items())
        for cut in (-1, *scores.values())
    )


def benchmarks(lab):
    return [dataset for dataset in lab.datasets.values() if dataset.benchmark]


@pytest.mark.parametrize("model", ["tri", "frequency"])
def test_accuracy(lab, paper_report, model):
    row, means = paper_report.row("accuracy", model=model), []
    for data in benchmarks(lab):
        runs = lab.scores[data.name, model]
        expected = accuracies(runs, data.binary, 1)
        assert float(row[f"{data.label} / mu-sigma"]) == near(fmean(expected))
        assert float(row[f"{data.label} / mu-sigma std"]) == near(pstdev(expected))
        oracle = fmean(best_accuracy(scores, data.binary) for scores in runs)
        assert float(row[f"{data.label} / optimal (oracle)"]) == near(oracle)
        by_factor = paper_report.row("accuracy_by_factor", dataset=data.label, model=model)
        assert float(by_factor["k / -0.5"]) == near(fmean(accuracies(runs, data.binary, -0.5)))
        means.append(fmean(accuracies(runs, data.binary, 0)))
    assert float(paper_report.row("accuracy_averaged", model=model)["mu"]) == near(fmean(means))


def test_reference_rows_and_classes(paper_report):
    assert paper_report.row("accuracy", model="all changed")[f"{LATIN} / mu-sigma"] == "0.6"
    assert paper_report.row("accuracy", model="all stable")["diacr-ita / mu-sigma"] == "0.7"
    english = paper_report.row("classes", dataset="semeval-english")
    assert (english["changed"], english["published / changed"]) == ("0.4", "0.57")
    assert "swaps the classes" in english["notes"]


def test_corpora(lab, paper_report):
    row = paper_report.row("corpora", dataset="semeval-swedish", period="late")
    assert int(row["tokens"]) == lab.datasets["semeval-swedish"].corpus.counts[1].sum()
    assert (row["published / tokens"], "1895-1903" in row["notes"]) == ("110000000", True)


def test_cosines_are_averaged_only_over_full_rows_and_columns(lab, paper_report):
    def mean(name, model):
        return fmean(1 - fmean(scores.values()) for scores in lab.scores[name, model])

    rows = {row["model"]: row for row in paper_report.rows("cosine_targets")}
    assert list(rows) == ["tri", "dwe", "twec", "op", "tr", "dataset average"]
    assert float(rows["tri"]["model average"]) == near(fmean(mean(d.name, "tri") for d in benchmarks(lab)))
    assert float(rows["dataset average"][LATIN]) == near(
        fmean(mean("latin-rebuilt", m) for m in list(rows)[:5])
    )
    assert (
        rows["dwe"]["model average"] == rows["dwe"]["diacr-ita"] == rows["dataset average"]["diacr-ita"] == ""
    )
    assert "tr" not in [row["model"] for row in paper_report.rows("cosine_dictionary")]
    assert "dwe" not in [row["model"] for row in paper_report.rows("accuracy_averaged")]


def test_spearman(lab, paper_report):
    gold, row = lab.datasets["latin-rebuilt"].graded, paper_report.row("spearman", model="op")
    runs = lab.scores["latin-rebuilt", "op"]
    expected = fmean(spearmanr([scores[word] for word in gold], list(gold.values()))[0] for scores in runs)
    assert float(row[f"{LATIN} / scores"]) == near(expected)
    assert float(row[f"{LATIN} / scores low"]) < expected < float(row[f"{LATIN} / scores high"])
    assert row[f"{LATIN} / calibrated"]
    assert not any("diacr-ita" in column for column in row)


def test_published_figures_stand_beside_ours(lab, paper_report):
    row = paper_report.row("published_accuracy", dataset=LATIN, model="twec")
    ours = fmean(accuracies(lab.scores["latin-rebuilt", "twec"], lab.datasets["latin-rebuilt"].binary, 1))
    assert (row["mu-sigma / published"], float(row["mu-sigma / diff."])) == ("0.49", near(ours - 0.49))
    assert row["notes"] == "Not the paper's configuration: runs=2."
    assert row["optimal (oracle) / published"] == ""  # nothing of ours to stand beside
    baseline = paper_report.row("published_accuracy", dataset=LATIN, model="frequency")
    assert "every word changed" in baseline["notes"]
    assert "configuration" not in baseline["notes"]
    averages = [
        row for row in paper_report.rows("published_cosine") if "average" in row["model"] + row["dataset"]
    ]
    assert [(r["dataset"], r["targets / published"], r["dictionary / published"]) for r in averages] == [
        (LATIN, "0.59", "0.51"),
        ("average of the five, with a stand-in", "0.53", "0.32"),
    ]


def test_groups(lab, paper_report):
    data, runs = lab.datasets["semeval-english"], lab.scores["semeval-english", "tri"]
    verbs = {word: label for word, label in data.binary.items() if word.endswith("_vb")}
    where = {"dataset": data.name, "model": "tri"}
    assert float(paper_report.row("accuracy_by_tag", **where)["mu / vb"]) == near(
        fmean(accuracies(runs, verbs, 0))
    )
    rare = [word for word in data.targets if data.corpus.counts[:, data.corpus.find(word)].min() < 20]
    cosine = fmean(1 - scores[word] for scores in runs for word in rare)
    assert float(paper_report.row("cosine_by_band", **where)["targets / 1-19"]) == near(cosine)


def test_what_dvc_reads(lab, paper_report):
    metrics = json.loads(paper_report.text("metrics.json"))
    expected = fmean(fmean(accuracies(lab.scores[d.name, "tri"], d.binary, 1)) for d in benchmarks(lab))
    assert list(metrics) == ["Best", "accuracy", "f1", "spearman", "spearman_calibrated"]
    assert fmean(models["tri"]["mu-sigma"] for models in metrics["accuracy"].values()) == near(expected)
    assert f"{LATIN},tri,optimal (oracle)," in paper_report.text("plots/accuracy.csv")
    assert paper_report.text("plots/accuracy_by_factor.csv").count("\ndiacr-ita,tri,") == 51


def test_dvc_gets_every_figure_and_the_best_that_is_no_oracle(paper_report):
    metrics = json.loads(paper_report.text("metrics.json"))
    for row in paper_report.rows("accuracy_by_threshold"):
        if (model := row["model"]) not in ("all changed", "all stable"):
            accuracy, f1 = (metrics[name][row["dataset"]][model] for name in ("accuracy", "f1"))
            assert accuracy == {name: float(row[name]) for name in THRESHOLDS if row[name]}
            shown = paper_report.row("f1", dataset=row["dataset"], model=model)
            assert f1 == {name: float(shown[f"{name} / F1"]) for name in accuracy}
            assert str(metrics["spearman"].get(row["dataset"], {}).get(model, "")) == row["Spearman"]
    means = {
        (r["model"], t): float(r[t]) for r in paper_report.rows("accuracy_averaged") for t in THRESHOLDS[:2]
    }
    assert tuple(metrics["Best"].values()) == (*max(means, key=means.get), max(means.values()))


def test_precision_recall_and_f1(lab, paper_report):
    gold, row = lab.datasets["latin-rebuilt"].binary, paper_report.row("f1", dataset=LATIN, model="tri")
    labels = [[run[w] > fmean(run.values()) for w in gold] for run in lab.scores["latin-rebuilt", "tri"]]
    for name, metric in {"Precision": precision_score, "Recall": recall_score, "F1": f1_score}.items():
        assert float(row[f"mu / {name}"]) == near(fmean(metric(list(gold.values()), run) for run in labels))


def test_thresholds_are_tested_against_each_other(lab, paper_report):
    def gaps(data):
        """For each word, how much oftener tri labels it rightly under mu than under mu-sigma."""
        runs = lab.scores[data.name, "tri"]
        words = [{word: label} for word, label in data.binary.items()]
        return [fmean(accuracies(runs, word, 0)) - fmean(accuracies(runs, word, 1)) for word in words]

    latin, everything = gaps(lab.datasets["latin-rebuilt"]), [g for d in benchmarks(lab) for g in gaps(d)]
    for dataset, model, gap in ((LATIN, "tri", latin), ("all datasets", "all models", everything)):
        (row,) = (
            r
            for r in paper_report.rows("threshold_pairs")
            if (r["dataset"], r["criterion"]) == (dataset, model)
        )
        assert [row["higher"], row["lower"]] == ["mu", "mu-sigma"][:: 1 if sum(gap) > 0 else -1]
        assert float(row["difference"]) == near(abs(fmean(gap)))
        test = permutation_test(
            [gap], np.mean, permutation_type="samples", n_resamples=20_000, random_state=0
        )
        assert float(row["p"]) == pytest.approx(test.pvalue, abs=0.015)
    assert paper_report.row("threshold_differences", dataset=LATIN, model="all models")["noise out of"] == "2"
    assert "oracle" not in paper_report.text("csv/threshold_pairs.csv")


def test_latex_has_captions_proper_names_and_the_best_in_bold(paper_report):
    text = paper_report.text("latex/accuracy_averaged.tex")
    assert r"\caption{Accuracy in telling changed from stable target words" in text
    assert all(name in text for name in (r"$\mu -\sigma$", "TRI &", "Frequency &", "SemEval English"))
    rows = paper_report.rows("accuracy_averaged")
    best = {f"{max(float(row[name]) for row in rows):.2f}".lstrip("0") for name in THRESHOLDS[:2]}
    assert set(re.findall(r"\\textbf{([\d.]+)}", text)) == best  # and so not the oracle's
    for name, content in paper_report.files().items():
        if name.startswith("latex/"):
            assert not re.search(r"he paper|mu-sigma|\btwec\b|csv/", content.decode()), name


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("twec dim=50", "TWEC dim=50"),
        ("count window=2", "Count window=2"),
        ("tr-all > op, tri", "TR-all > OP, TRI"),
        ("mu-0.5sigma:dictionary", "μ−0.5σ:dictionary"),
        ("mu+sigma, and mu.", "μ+σ, and μ."),
        *((same, same) for same in ("my.tr:Op", "op:Mine", "base=tri", "twec-large", "music", "count words")),
    ],
)
def test_proper_names(name, printed):
    assert proper(name) == printed


def test_the_oracle_and_the_stand_in_are_always_labelled(paper_report):
    for name, content in paper_report.files().items():
        if name.endswith((".csv", ".md", ".svg")):
            text = content.decode()
            assert text.count("optimal") == text.count("optimal (oracle)"), name
            assert "latin-rebuilt" not in text or "stand-in for" in text, name


@pytest.fixture(scope="module")
def sweep(lab, tmp_path_factory):
    return lab.publish("sweep", tmp_path_factory.mktemp("sweep"))


def versions(lab):
    return [f"own_1 (planted) @{lab.datasets[name].digest[:8]}" for name in ("own_1", "relabelled")]


def test_parameters_and_versions_are_kept_apart(lab, sweep):
    rows = sweep.rows("cosine_targets")
    assert [row["model"] for row in rows] == ["tri dim=50", "tri dim=100", "dwe"]
    assert {column.removesuffix(" std") for column in rows[0]} == {"model", *versions(lab)}
    assert "csv/accuracy_averaged.csv" not in sweep.files()


def test_the_latest_code_counts(lab, sweep):
    expected = fmean(1 - fmean(scores.values()) for scores in lab.scores["own_1", "new dwe"])
    assert float(sweep.row("cosine_targets", model="dwe")[versions(lab)[0]]) == near(expected)


def test_only_a_real_difference_is_marked(lab, sweep):
    where = {"dataset": versions(lab)[0]}
    notes = {
        m: sweep.row("accuracy_by_threshold", model=m, **where)["notes"]
        for m in ("tri dim=50", "tri dim=100")
    }
    assert (notes["tri dim=50"], notes["tri dim=100"].count("beyond noise")) == ("", 2)
    pairs = {
        frozenset((r["higher"], r["lower"])): r["verdict"]
        for r in sweep.rows("pairs")
        if r["criterion"] == "mu" and r["dataset"] == where["dataset"]
    }
    assert len(pairs) == 10
    assert pairs[frozenset(("tri dim=50", "all stable"))] == "beyond noise"
    assert pairs[frozenset(("tri dim=100", "all stable"))] == "noise"


def test_users_text_stays_text(lab, sweep):
    assert sweep.rows("corpora")[0]["period"] == f"'{lab.odd_text}"
    assert r"=1+1 \[bold\]50%\_a\|b \& \$x^2\$ \\input{z} \<i\>ж\\x1b\[31m" in sweep.text(
        "markdown/corpora.md"
    )
    assert r"50\%\_a\textbar{}b \& \$x\textasciicircum{}2\$" in sweep.text("latex/corpora.tex")
    assert {"mu / $,", "mu / $."} <= sweep.rows("accuracy_by_tag")[0].keys()


def test_graded_gold_alone_gives_spearman_and_no_cosine(lab, tmp_path, capsys):
    lab.track("graded", replace(lab.datasets["own_1"], name="graded", binary={}), "tri", "mu,median")
    report = lab.publish("graded", tmp_path)
    metrics, value = (
        json.loads(report.text("metrics.json")),
        report.row("spearman")["graded (planted) / scores"],
    )
    assert metrics["Best"] == {"model": "tri", "spearman": float(value)}
    print_summary([Record.read(lab.project.root / f"record-{lab.records}")])
    screen = capsys.readouterr().out
    assert (screen.count(f"{float(value):.3f}"), "cosine" in screen.lower()) == (2, False)


def test_a_new_model_threshold_and_metric_need_no_special_case(lab, tmp_path, monkeypatch):
    names = {"tri": "newcomer", "mu": "strict"}
    runs = [
        replace(
            run,
            params={k: names.get(v, v) for k, v in run.params.items()},
            metrics=run.metrics | {"ari": 0.25},
        )
        for run in finished_runs(lab.project, lab.keys["sweep"][:2])
    ]
    monkeypatch.setattr("lexshift.compare.report.finished_runs", lambda *_: runs)
    report, dataset = lab.publish("sweep", tmp_path), "own_1 (planted)"
    metrics = json.loads(report.text("metrics.json"))
    assert (metrics["ari"], metrics["f1"]) == (
        {dataset: {"newcomer": 0.25}},
        {dataset: {"newcomer": {"strict": 1}}},
    )
    assert report.row("ari", model="newcomer")[dataset] == "0.25"
