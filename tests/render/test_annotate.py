import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from render.speeches import detected, speeches, topic_of
from scipy.stats import binomtest, fisher_exact

import lexshift
from lexshift.corpus.wording import Use
from lexshift.datasets.card import make_card
from lexshift.datasets.fetch import fetch
from lexshift.datasets.prepare import prepare
from lexshift.errors import InputError, LexshiftWarning
from lexshift.labels.agreement import difference

STORE = Path("result.annotations.json")


def labelled(result, path="sheet.csv", **columns):
    """All uses of `mouse` that have a topic, labelled with it."""
    rows = result.uses("mouse", blind=True)
    rows["label"] = list(map(topic_of, rows.itertuples()))
    rows = rows[rows.label != ""].assign(**columns)
    rows.to_csv(path, index=False)
    return rows


def test_a_blind_workbook_is_labelled_and_gives_the_known_shares(mice, command):
    command("uses", "mouse", "--sample", "40", "--seed", "3", "--blind", "--out", "sheet.xlsx")
    sample = mice.uses("mouse", sample=40, seed=3).set_index("id")
    book = openpyxl.load_workbook("sheet.xlsx")
    header, *rows = map(list, book.active.values)
    assert header == ["id", "word", "left", "match", "right", "label"]
    periods = [sample.period[row[0]] for row in rows]
    assert len(rows) == 80 and periods != sorted(periods)

    plan = {
        "1900": ["=1+1"] * 4 + ["Animal", "ANIMAL ", "animal"] * 10,
        "2000": ["animal"] * 8 + ["Device", " device"] * 12,
    }
    random.Random(0).shuffle(rows)
    page = book.create_sheet("mine")
    del book["uses"]
    page.append(["My labels"])
    page.append([*header[::-1], "Notes"])
    for row in rows:
        labels = plan[sample.period[row[0]]]
        page.append([labels.pop() if labels else None, *row[-2::-1], "hm"])
        page.cell(page.max_row, 1).data_type = "s"
    book.save("sheet.xlsx")

    printed = command("annotate", "sheet.xlsx")
    summary = lexshift.load("result").annotate()["mouse"]
    assert printed == f"{summary}\n" and "differ beyond chance" in printed
    table = summary.table.set_index(["label", "period"])
    assert table.share.to_dict() == {
        **{("animal", "1900"): 30 / 34, ("device", "1900"): 0, ("=1+1", "1900"): 4 / 34},
        **{("animal", "2000"): 0.25, ("device", "2000"): 0.75, ("=1+1", "2000"): 0},
    }
    low, high = binomtest(24, 32).proportion_ci(method="wilson")  # a few of the uses share a document
    assert (
        low - 0.03 < table.low["device", "2000"] <= low and high <= table.high["device", "2000"] < high + 0.03
    )

    rows = mice.uses("mouse", out="again.xlsx")
    assert (rows.label != "").sum() == 66 and set(rows.sense) == {"", "1", "2"}
    assert "f" not in {cell.data_type for row in openpyxl.load_workbook("again.xlsx").active for cell in row}
    with pytest.raises(InputError, match="has been edited since"):
        mice.uses("mouse", blind=True, out="sheet.xlsx")


def test_labels_of_another_corpus_are_refused_and_none_is_taken(mice):
    rows = labelled(mice)
    other = lexshift.read_corpus(speeches(seed=1), periods="1900,2000").uses("mouse")[0]
    rows.loc[rows.index[-1], "id"] = other.id
    rows.to_csv("sheet.csv", index=False)
    with pytest.raises(InputError, match="row 161: this is no use of 'mouse' in this corpus"):
        mice.annotate("sheet.csv")
    assert not STORE.exists()


def test_agreement_between_columns_and_with_the_model(mice):
    rows = labelled(mice)
    second = rows.label.copy()
    second[second.index[second == "bank"][:20]] = "farm"
    labelled(mice, **{"Label 2": second})
    summary = mice.annotate("sheet.csv")["mouse"]
    by_chance = 100 / 160 * 120 / 160 + 60 / 160 * 40 / 160
    assert summary.agreement == [
        ("label", "label_2", 160, 0.875, pytest.approx((0.875 - by_chance) / (1 - by_chance)))
    ]
    assert (summary.undecided, summary.compared, summary.ari) == (20, 140, 1)


def test_labels_are_replaced_only_on_request_and_outlive_the_result(mice):
    labelled(mice)
    mice.annotate("sheet.csv")
    kept = STORE.read_bytes()
    labelled(mice, label="other")
    with pytest.raises(InputError, match="contradicts 160 of the labels"):
        mice.annotate("sheet.csv")
    shutil.rmtree("result")
    detected(seed=0, model="count", dim=None, threshold="mu", periods="1850-1950,1951-2050").save("result")
    assert STORE.read_bytes() == kept
    result = lexshift.load("result")
    assert result.annotate()["mouse"].table.uses.tolist() == [80, 20, 0, 60]
    assert result.annotate("sheet.csv", by="B")["mouse"].agreement[0][:4] == ("label", "label_b", 160, 0)
    assert result.annotate("sheet.csv", replace=True)["mouse"].table.label.tolist() == ["other"] * 2


def test_names_merge_senses_and_follow_them_to_other_numbers(mice, command):
    command("annotate", "--word", "mouse", "--name", "1=animal", "--name", "2=device")
    named = mice.uses("mouse")
    assert {(use.sense, topic_of(use)) for use in named.itertuples() if use.sense and topic_of(use)} == {
        ("animal", "farm"),
        ("device", "bank"),
    }
    renumbered = lexshift.load("result")
    (clusters,) = renumbered.analysis.inventory.found.senses.values()
    clusters.rows["sense"] = (3 - clusters.rows["sense"]) % 3
    assert renumbered.uses("mouse").equals(named)
    command("annotate", "--word", "mouse", "--name", "1,2=any")
    plain = {use.id for use in named.itertuples() if topic_of(use)}  # an odd sentence may fit no sense
    assert len(plain) >= 160 and set(mice.uses("mouse", sense="Any").id) >= plain
    mice.name_senses("mouse", {2: ""})
    assert set(mice.uses("mouse").sense) - {"none of these"} == {"any", "2"}


@pytest.mark.filterwarnings("ignore:.*too few uses")
def test_the_gold_serves_a_card(mice, command, tmp_path):
    labelled(mice)
    command("annotate", "sheet.csv", "--gold", "gold.tsv")
    speeches().to_csv("speeches.csv")
    lists = dict.fromkeys(("targets", "binary", "graded"), "gold.tsv")
    card = make_card("own", source={"paths": ["speeches.csv"]}, reading={"periods": "1900,2000"}, **lists)
    fetch(card, tmp_path, tmp_path / "fetched", tmp_path / "downloads")
    dataset = prepare(card, tmp_path, tmp_path / "fetched", tmp_path / "dataset")
    assert (dataset.targets, dataset.binary) == (["mouse"], {"mouse": 1})
    assert dataset.graded["mouse"] == pytest.approx((0.954434 - 0.811278 / 2) ** 0.5, abs=1e-5)


def test_the_test_is_exact_for_single_uses_and_counts_a_document_once():
    def uses(documents):
        labels = {"early": "a" * 14 + "b" * 6, "late": "a" * 6 + "b" * 14}
        return [
            (Use(f"{period}{n}", "w", period, str(n * documents // 20), "", {}, "", 0, 0), label)
            for period, own in labels.items()
            for n, label in enumerate(own)
        ]

    exact = pytest.approx(fisher_exact([[14, 6], [6, 14]]).pvalue, abs=0.005)
    assert difference(uses(20)) == (exact, True)
    assert difference(uses(1)) == (exact, False)
    assert difference(uses(10)) == (pytest.approx(fisher_exact([[7, 3], [3, 7]]).pvalue, abs=0.015), True)


def test_columns_with_other_names_are_pointed_out(mice):
    rows = labelled(mice, coder="x")
    with pytest.warns(LexshiftWarning, match="If 'coder' holds labels, name it with --columns"):
        mice.annotate("sheet.csv")
    rows.to_csv("sheet.csv", sep=";", encoding="utf-16")
    assert mice.annotate("sheet.csv", columns="Coder")["mouse"].agreement[0].second == "label_coder"


@pytest.mark.parametrize(
    ("store", "message"),
    [
        ('{\n<<<<<<< ours\n"version": 1}', "line 2, is damaged"),
        (json.dumps({"format": "lexshift annotations", "version": 4, "new": 1}), "Upgrade lexshift"),
    ],
)
def test_a_store_that_cannot_be_read_is_never_written_over(mice, store, message):
    labelled(mice)
    STORE.write_text(store)
    with pytest.raises(InputError, match=message):
        mice.annotate("sheet.csv")
    assert STORE.read_text() == store


def test_an_unsaved_result_has_nowhere_to_keep_labels(mice):
    labelled(mice)
    with pytest.raises(InputError, match=r"result\.save"):
        replace(mice, annotations=None).annotate("sheet.csv")
