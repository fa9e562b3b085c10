"""All five cards through `dvc repro`, on stand-ins in the official formats; then a push and a pull."""

import statistics
from collections import Counter
from itertools import pairwise

import pytest
from pipeline.projects import new_project, stages_run
from scipy.stats import spearmanr
from standins import BENCHMARKS, stand_in, write_all

pytestmark = pytest.mark.slow

SENTENCES = 800


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = new_project(
        tmp_path_factory.mktemp("benchmarks") / "project",
        datasets=list(BENCHMARKS),
        models=["count"],
        thresholds=["mu-sigma", "mu:pooled", "optimal"],
        runs=1,
    )
    write_all(project.path / "corpora", sentences=SENTENCES)
    project.shell("dvc", "repro")
    return project


def plain_cosines(data):
    """The count baseline from the stand-in's sentences: adjacent words, over the contexts of both periods."""
    pairs = [Counter(), Counter()]
    for counts, period in zip(pairs, data.periods, strict=True):
        for words in period:
            counts.update([*pairwise(words), *pairwise(reversed(words))])
    contexts = sorted({context for _, context in pairs[0]} & {context for _, context in pairs[1]})
    cosines = {}
    for word in data.targets:
        first, last = ([counts[word, context] for context in contexts] for counts in pairs)
        dot = sum(a * b for a, b in zip(first, last, strict=True))
        cosines[word] = dot / (sum(a * a for a in first) * sum(b * b for b in last)) ** 0.5
    return cosines


def test_the_tables_hold_what_a_plain_computation_gives(project):
    data = {name: stand_in(name, sentences=SENTENCES) for name in BENCHMARKS}
    cosines = {name: plain_cosines(data[name]) for name in BENCHMARKS}
    pooled_mean = statistics.mean(statistics.mean(values.values()) for values in cosines.values())
    rows = {row["dataset"]: row for row in project.table("accuracy_by_threshold") if row["model"] == "count"}
    (cosine_row,) = [row for row in project.table("cosine_targets") if row["model"] == "count"]
    assert rows.keys() == set(BENCHMARKS)
    for name, row in rows.items():
        values, gold = cosines[name], data[name]

        def accuracy(cut, values=values, gold=gold):
            return statistics.mean((values[word] < cut) == gold.binary[word] for word in values)

        mean, deviation = statistics.mean(values.values()), statistics.pstdev(values.values())
        assert float(cosine_row[name]) == pytest.approx(mean, abs=1e-5)
        assert float(row["mu-sigma"]) == pytest.approx(accuracy(mean - deviation))
        assert float(row["mu:pooled"]) == pytest.approx(accuracy(pooled_mean))
        assert float(row["optimal (oracle)"]) == pytest.approx(max(map(accuracy, [*values.values(), 2])))
        if name == "diacr-ita":  # which has no graded gold
            assert row["Spearman"] == ""
        else:
            rho = spearmanr([-values[word] for word in values], [gold.graded[word] for word in values])[0]
            assert float(row["Spearman"]) == pytest.approx(rho, abs=1e-5)


def test_a_clone_that_pulls_gets_the_same_tables_without_training(project):
    project.shell("dvc", "remote", "add", "--default", "shelf", project.path.with_name("shelf"))
    project.commit()
    project.shell("dvc", "push")
    pushed = [file.read_bytes() for file in project.path.with_name("shelf").rglob("*") if file.is_file()]
    for name, is_pushed in (("diacr-ita", False), ("semeval-latin", True)):  # the first needs a licence
        corpus = project.project.dataset(name).corpus
        assert (corpus.tokens(0).tobytes() in pushed) == is_pushed
        assert (b"<blockquote" in (project.path / f"reports/{name}.html").read_bytes()) == is_pushed
    assert (project.path / "corpora/diacr-ita/T0.txt.gz").read_bytes() not in pushed
    clone = project.clone("clone")  # which has neither the archives nor the licensed text
    clone.shell("dvc", "pull")
    assert stages_run(clone.shell("dvc", "repro")) == {"check", "compare"}
    assert clone.tables() == project.tables()
    assert clone.results() == project.results()

    # Other gold changes the dataset, but the pulled runs still serve.
    with (clone.path / "data/semeval-latin.yaml").open("a") as card:
        card.write("binary: {mus: 0, rete: 1}\n")
    write_all(clone.path / "corpora", sentences=SENTENCES)
    assert "Reusing 1 finished run" in clone.shell("dvc", "repro", "train@semeval-latin-count")
    assert not clone.stored_runs()
