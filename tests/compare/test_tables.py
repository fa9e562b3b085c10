"""Cells, read back from the CSV files, against plain computations from the scores."""

import json
from statistics import fmean, pstdev

import pytest
from scipy.stats import spearmanr

LATIN = "latin-rebuilt (stand-in for semeval-latin)"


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
    assert metrics.keys() == {"Dataset", "Figure", "tri", "frequency"}
    assert (metrics["Dataset"], metrics["tri"]) == ("mean of 5, 1 stand-in", round(expected, 3))
    assert f"{LATIN},tri,optimal (oracle)," in paper_report.text("plots/accuracy.csv")
    assert paper_report.text("plots/accuracy_by_factor.csv").count("\ndiacr-ita,tri,") == 51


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
