import shutil
import unicodedata
import warnings
from pathlib import Path

import pytest
from standins import write_files

import lexshift
from lexshift.datasets.card import load_card, make_card
from lexshift.datasets.usage_gold import gold_of_senses, read_usage_gold
from lexshift.errors import InputError, LexshiftWarning
from lexshift.files import digest
from lexshift.readers.options import Reading
from lexshift.readers.usage import COLUMNS

pytestmark = pytest.mark.filterwarnings("ignore:.*(too small|too few uses)")
LEMMAS = ("Café", "cloud_nn")


def row(lemma, grouping, number, context=None, span=None):
    form = lemma.removesuffix("_nn") + "s"
    context = context or f' "The {form}" were there, said number {number}.'
    span = span or f"{context.index(form)}:{context.index(form) + len(form)}"
    date = {"old": "1900", "new": "2000"}[grouping]
    return "\t".join([lemma, "NN", date, grouping, f"{grouping}-{number}", " ", context, span, "0:1"])


def layout(folder, extra=None, rows=()):
    files = {}
    for lemma in LEMMAS:
        uses = [row(lemma, grouping, n) for grouping in ("new", "old") for n in range(6)]
        lines = ["\t".join(COLUMNS), *uses, *(rows if lemma == "cloud_nn" else ())]
        files[f"data/{unicodedata.normalize('NFD', lemma)}/uses.csv"] = "\n".join(lines) + "\n"
    write_files(folder, {name: text.encode() for name, text in (files | (extra or {})).items()})
    return folder


def clusters(new):
    rows = [f"old-{n}\t0" for n in range(6)] + [f"new-{n}\t{cluster}" for n, cluster in enumerate(new)]
    return "identifier\tcluster\n" + "\n".join(rows)


CLUSTERS = {
    "clusters/opt/Café.csv": clusters([0, 0, 0, 0, 0, -1]),
    "clusters/opt/cloud_nn.csv": clusters([0, 0, 0, 1, 1, 1]),
}


@pytest.mark.parametrize("zipped", [False, True])
def test_uses_keep_their_spans_and_identifiers_and_lemmas_are_the_targets(tmp_path, zipped):
    source = layout(tmp_path / "wug")
    if zipped:
        source = shutil.make_archive(tmp_path / "wug", "zip", tmp_path, "wug")
    result = lexshift.detect(source, model="count", threshold="fixed:0.5")
    assert sorted(result.table.word) == list(LEMMAS)
    assert result.corpus.periods == ("old", "new")
    use = result.corpus.uses("cloud_nn")[0]
    assert (use.id, use.period, use.left, use.match) == ("old-0", "old", ' "The ', "clouds")


@pytest.mark.parametrize("source", ["folder", "zip", "paths", "offline copy"])
def test_gold_is_derived_from_clusters(tmp_path, build, source):
    folder = layout(tmp_path / "corpora/nordiachange-1/repository/subset1", CLUSTERS)
    layout(folder.with_name("subset2"))
    card = {
        "folder": lambda: load_card(str(folder)),
        "zip": lambda: load_card(shutil.make_archive(tmp_path / "wug", "zip", folder)),
        "paths": lambda: make_card("own", source={"paths": [str(folder)]}),
        "offline copy": lambda: load_card("nordiachange-1"),
    }[source]()
    dataset = build(card)
    assert dataset.targets == list(LEMMAS)
    assert dataset.binary == {"Café": 0, "cloud_nn": 1}
    assert dataset.graded == pytest.approx({"Café": 0, "cloud_nn": 0.311278**0.5}, abs=1e-5)
    assert dataset.clusters["Café"]["new-5"] == -1
    assert dataset.clusters["cloud_nn"].keys() == {use.id for use in dataset.corpus.uses("cloud_nn")}


def test_compare_is_turned_round_and_data_without_clusters_keeps_its_digest(tmp_path, build):
    stats = "lemma\tgrouping\tCOMPARE\nCafé\told_new\t3.5\ncloud_nn\told_new\t1\nCafé\told_mid\t1\n"
    data = build(load_card(str(layout(tmp_path / "wug", {"stats/stats_groupings.csv": stats}))))
    assert (data.graded, data.binary, data.clusters) == ({"Café": 0.5, "cloud_nn": 3}, {}, {})
    assert data.digest == digest(data.corpus.digest, data.targets, data.binary, data.graded)


def test_a_sense_needs_more_uses_in_a_larger_sample():
    assert gold_of_senses({"a": 11}, {"a": 8, "b": 3})[0] == 1
    assert gold_of_senses({"a": 100}, {"a": 96, "b": 4})[0] == 0
    assert gold_of_senses({"a": 95, "b": 5}, {"a": 99, "b": 1})[0] == 1


def test_spans_that_miss_are_counted(tmp_path):
    rows = [row("cloud_nn", "old", 7, "The clouds parted.", "0:3")]
    rows += [row("cloud_nn", "old", 8, "The clouds parted.", "40:46")]
    with pytest.warns(LexshiftWarning) as caught:
        corpus = lexshift.read_corpus(layout(tmp_path / "wug", rows=rows))
    messages = " ".join(str(warning.message) for warning in caught)
    assert "1 of 26 spans seem to miss their word, and are kept as given: 'The'" in messages
    assert "1 of 26 spans mark no text" in messages
    assert len(corpus.marks) == 25


def test_a_context_that_a_spreadsheet_quoted_is_read_as_it_was(tmp_path):
    rows = [
        row("cloud_nn", "old", 7, '"A ""big"" clouds"', "8:14"),
        row("cloud_nn", "old", 8, '"Big clouds"'),
    ]
    corpus = lexshift.read_corpus(layout(tmp_path / "wug", rows=rows))
    found = {use.id: (use.sentence, use.match) for use in corpus.uses("cloud_nn")}
    assert (found["old-7"], found["old-8"]) == (('A "big" clouds', "clouds"), ('"Big clouds"', "clouds"))


@pytest.mark.parametrize(
    ("rows", "extra", "message"),
    [
        ([row("cloud_nn", "old", 0)], {}, "line 14: the identifier 'old-0' is also on line 8"),
        (["cloud_nn\tNN"], {}, "line 14: 2 cells, but the header has 9"),
        ([], {"data/x/uses.csv": "lemma,context\n"}, "the header lacks lemma, grouping"),
        ([], {"clusters/Café.csv": "identifier\tcluster\nold-0\tA\n"}, "line 2: cluster is 'A'"),
        ([], {"b/data/x/uses.csv": "lemma\n"}, "holds several datasets"),
    ],
)
def test_bad_tables_are_named(tmp_path, build, rows, extra, message):
    with pytest.raises(InputError, match=message):
        build(load_card(str(layout(tmp_path / "wug", extra, rows))))


def test_derived_gold_equals_the_published_gold(tmp_path, build, shared_data):
    with warnings.catch_warnings(action="ignore"):
        dataset = build(load_card(str(shared_data / "nordiachange-1")))
    assert (len(dataset.binary), sum(map(len, dataset.clusters.values()))) == (40, 875)
    bare = Path(shutil.copytree(tmp_path / "out/fetched/text/usage", tmp_path / "bare"))
    published = [
        line.split("\t") for line in (bare / "stats/opt/stats_groupings.tsv").read_text().splitlines()
    ]
    shutil.rmtree(bare / "stats")
    derived = read_usage_gold(bare, dataset.corpus, Reading())
    assert (derived.binary, derived.graded) == (dataset.binary, pytest.approx(dataset.graded))
    shutil.rmtree(bare / "clusters")
    compared = {cells[0]: 4 - float(cells[-1]) for cells in published[1:]}
    assert read_usage_gold(bare, dataset.corpus, Reading()).graded == pytest.approx(compared)


def test_a_control_has_the_same_uses_and_gold_in_other_periods(tmp_path, build):
    folder = layout(tmp_path / "wug", CLUSTERS)
    real = build(load_card(str(folder)))
    before = {use.id: use for use in real.corpus.uses("cloud_nn")}
    control = build(load_card(f"{folder}-shuffled"))
    after = {use.id: use for use in control.corpus.uses("cloud_nn")}
    assert (control.name, control.shuffled, real.shuffled) == ("wug-shuffled", True, False)
    assert (control.binary, control.graded, control.clusters) == (real.binary, real.graded, real.clusters)
    assert {name: use.sentence for name, use in before.items()} == {n: u.sentence for n, u in after.items()}
    assert 0 < sum(before[name].period != after[name].period for name in before) < len(before)
