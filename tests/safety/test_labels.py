"""Labels follow their sentences, travel with their result, and are never given to the wrong use or person."""

import json
import random
import re
import shutil
import subprocess
import sys
import tarfile
import warnings
from pathlib import Path

import pandas as pd
import pytest
from pipeline.projects import Folder
from released.common import TWO_PERIODS
from safety.diaries import STOCK, diaries, label_files, labelled, numbered, saved, sentence, table

import lexshift
from lexshift.errors import InputError, LexshiftWarning
from lexshift.labels.store import Annotations

RELEASE = Path(__file__).parents[1] / "released/f082d4a"
pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")  # the text is tiny


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def result():
    table(diaries()).to_csv("diaries.csv", index=False)
    return saved("diaries.csv")


@pytest.fixture
def before(result):
    numbered(result)
    result.annotate("sheet.csv")
    return labelled(result)


def written(rows, form):
    """The rows as a source in one of several formats, under a new name."""
    path = Path(f"text-{len(list(Path().iterdir()))}.{form}")
    if form == "csv":
        table(rows).to_csv(path, index=False)
    elif form == "jsonl":
        table(rows).to_json(path, orient="records", lines=True)
    else:
        (path := path.with_suffix("")).mkdir()
        for number, row in enumerate(rows):
            (path / f"{row['year']}-{'x' * (1 + number)}.txt").write_text("\n\n".join(row["text"]))
    return path


def with_sheet_of_metadata(rows):
    source = written(rows, "txt")
    names = [file.name for file in source.iterdir()]
    pd.DataFrame({"file": names, "author": "Anon"}).to_csv("about.csv", index=False)
    return source, {"metadata": "about.csv"}


EDITS = {
    "a row on top": lambda rows: (written([rows[0] | {"text": ["The first of all."]}, *rows], "csv"), {}),
    "another name": lambda rows: (written(rows, "csv"), {}),
    "a corrected author": lambda rows: (written([row | {"author": "Anon"} for row in rows], "csv"), {}),
    "a title": lambda rows: (written([row | {"title": "Diary"} for row in rows], "jsonl"), {}),
    "reversed": lambda rows: (written(rows[::-1], "csv"), {}),
    "files with metadata": with_sheet_of_metadata,
    "a dropped first sentence": lambda rows: ("diaries.csv", {"drop": re.escape(rows[0]["text"][0])}),
}


@pytest.mark.parametrize("edit", EDITS)
def test_labels_and_their_sheet_survive(before, edit):
    source, options = EDITS[edit](diaries())
    ids = set(lexshift.load("result").uses("mouse").id)
    result = saved(source, **options)
    assert labelled(result) == before and len(before) == 60
    assert set(result.uses("mouse").id) == ids
    assert labelled(saved(source, "fresh", **options)) == {}
    lexshift.load("fresh").annotate("sheet.csv")
    assert labelled(lexshift.load("fresh")) == before


@pytest.mark.parametrize("seed", range(6))
def test_after_random_edits_each_label_is_on_its_own_use_or_reported_as_lost(seed):
    """Each sentence is a list of one string, whose identity tells it from a copy."""
    rng, rows = random.Random(seed), diaries(seed)
    rows = [row | {"text": [[text] for text in row["text"]]} for row in rows]

    def read():
        plain = [row | {"text": [text for (text,) in row["text"]]} for row in rows]
        form = rng.choice(["csv", "jsonl", "txt"])
        order = sorted(rows, key=lambda row: row["year"])  # as the concordance has them
        with warnings.catch_warnings(record=True, action="always") as caught:
            result = saved(written(plain, form))
        uses = [own for row in order for own in row["text"] if "mouse" in own[0].lower()]
        lost = re.findall(r"(\d+) of your labels", " ".join(str(warning.message) for warning in caught))
        return result, uses, int(lost[0]) if lost else 0

    result, first, _ = read()
    label_of = {id(own): label for own, label in zip(first, numbered(result).label, strict=True)}
    result.annotate("sheet.csv")
    for _ in range(3):
        for row in rng.sample(rows, 6):
            text, edit = row["text"], rng.randrange(6)
            at = rng.randrange(len(text))
            if edit == 0:
                rows.remove(row)
            elif edit == 1:
                del text[at]
            elif edit == 2:
                text.insert(at, [sentence(rng, rng.choice(["", "mouse"]))])
            elif edit == 3:
                rows.append(row | {"text": [[sentence(rng)], [STOCK], [sentence(rng)]]})
            elif edit == 4:
                row |= {"year": 3900 - row["year"], "author": "Corrected"}
            else:
                text[at][0] = text[at][0].replace(" ", ",  ", 1)
        rng.shuffle(rows)
        result, uses, n_lost = read()
        found = result.uses("mouse").label.tolist()
        for own, label in zip(uses, found, strict=True):
            may_be_lost = [""] if "was the mouse" in own[0] else []  # a copy is known only by its neighbours
            assert label in [label_of.get(id(own), ""), *may_be_lost]
        assert n_lost == len(first) - sum(map(bool, found))
    assert 30 < sum(map(bool, found)) < 60


@pytest.mark.parametrize("forms", [("csv", "txt"), ("txt", "csv")])
def test_a_label_stays_where_two_formats_split_the_sentences_differently(forms):
    rows = diaries()
    rows[0]["text"] += ["We saw the mouse with Dr.", "Then a mouse saw us."]
    result = saved(written(rows, forms[0]))
    sentences = numbered(result).left
    result.annotate("sheet.csv")
    uses = saved(written(rows, forms[1])).uses("mouse")
    assert (uses.left != sentences).sum() == 1
    assert uses.label.tolist() == [f"use {number}" for number in range(62)]


def test_a_lost_label_is_reported_and_comes_back_with_its_sentence(before):
    with pytest.warns(LexshiftWarning, match="3 of your labels.*'mouse'"):
        assert len(labelled(saved(diaries()[1:]))) == 57
    assert labelled(saved(diaries())) == before


def test_a_reprint_takes_no_label_from_the_original(before):
    rows = diaries()
    result = saved([rows[0] | {"year": 2000}, *rows, rows[0]])
    assert labelled(result) == before
    assert result.uses("mouse").id.is_unique


def test_a_copys_label_holds_when_other_periods_leave_its_fellows_out(before):
    rows = diaries()
    rows = [row | {"year": 1950} for row in rows[1:]] + [rows[0], {"year": 2000, "text": rows[1]["text"][:3]}]
    assert labelled(saved(rows)).keys() == {"use 0", "use 1", "use 2", "use 3"}


def test_names_follow_their_uses(result):
    uses = result.uses("mouse").id.tolist()
    Annotations(result.annotations, result.corpus).set_names("mouse", dict.fromkeys(uses[:9], "pet"))
    result = saved(written(diaries()[::-1], "jsonl"))
    assert Annotations(result.annotations, result.corpus).name_of("mouse", uses[:9]) == "pet"


def test_labels_travel_with_a_result_and_outlive_it(before):
    lexshift.load("result").save("copy")
    shutil.copytree("result", "tree")
    Path("result").rename("final")
    saved(diaries())
    for folder in ("copy", "tree", "final", "result"):
        assert labelled(lexshift.load(folder)) == before


def test_a_result_that_is_moved_onto_another_ones_name_keeps_both_sets_of_labels(before):
    other = saved(diaries(), "other")
    numbered(other, "other.csv")
    other.annotate("other.csv", by="ben")
    shutil.rmtree("result")
    Path("other").rename("result")
    assert labelled(lexshift.load("result")) == labelled(lexshift.load("result"), "label_ben") == before


def test_saving_onto_contradicting_labels_needs_overwrite(before):
    other = saved(diaries(), "other")
    numbered(other).assign(label="rodent").to_csv("sheet.csv", index=False)
    other.annotate("sheet.csv")
    with pytest.raises(InputError, match="contradicts 60"):
        other.save("result")
    assert labelled(lexshift.load("result")) == before
    other.save("result", overwrite=True)
    assert set(lexshift.load("result").uses("mouse").label) == {"rodent"}


@pytest.mark.parametrize("which", [0, 1])
def test_deleting_a_columns_last_line_removes_that_label(before, which):
    path = label_files()[which]
    lines = path.read_text().splitlines()
    last = max(number for number, line in enumerate(lines) if '"use ' in line)
    del before[lines.pop(last).split('"')[3]]
    path.write_text("\n".join(lines))
    assert labelled(lexshift.load("result")) == before == labelled(saved(diaries()))
    assert all(json.loads(path.read_bytes()) for path in label_files())


WRITER = """
import sys, lexshift
from lexshift.labels.store import Annotations
result, by = lexshift.load("result"), sys.argv[1]
ids = result.uses("mouse").id
print(flush=True), input()
for number, use in enumerate(ids):
    Annotations(result.annotations, result.corpus).set_label("mouse", use, f"use {number}", by)
"""


def test_two_writers_and_a_save_at_once_lose_nothing(result):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, by], **pipes) for by in ("anna", "ben")]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        print(file=writer.stdin, flush=True)
    numbered(result)
    result.annotate("sheet.csv")
    for _ in range(5):
        result.save("result")
    assert [writer.wait() for writer in writers] == [0, 0]
    assert [len(labelled(result, column)) for column in ("label", "label_anna", "label_ben")] == [60] * 3


def test_a_killed_writer_leaves_no_lock_in_the_way(result):
    killed = (
        "import os, pathlib, sys; from lexshift.labels.stored import lock\n"
        "with lock(pathlib.Path(sys.argv[1])): os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", killed, result.annotations]).returncode == 9
    assert Path(".result.lock").exists()
    numbered(result)
    result.annotate("sheet.csv")
    assert (len(labelled(result)), Path(".result.lock").exists()) == (60, False)


def test_a_single_label_can_be_taken_back(result, before):
    use = result.uses("mouse").id[0]
    Annotations(result.annotations, result.corpus).set_label("mouse", use, "")
    assert labelled(result).keys() == before.keys() - {"use 0"}


@pytest.mark.parametrize("moved", [["id"], ["left"], ["left", "match", "right"]])
def test_a_sheet_whose_sentences_do_not_match_its_ids_is_refused(result, moved):
    rows = numbered(result)
    rows[moved] = rows[moved].to_numpy()[::-1]
    rows.to_csv("sheet.csv", index=False)
    with pytest.raises(InputError, match=r"row \d: .*sentence is not that of its id"):
        result.annotate("sheet.csv")
    assert not any(path.exists() for path in label_files())


def test_a_corrected_letter_in_a_sheet_does_no_harm(result):
    rows = numbered(result)
    rows.loc[0, "right"] = rows.right[0].replace("a", "e", 1).upper()
    rows.drop(columns="match").to_csv("sheet.csv", index=False)
    result.annotate("sheet.csv")
    assert len(labelled(result)) == 60


def test_one_sheet_is_one_annotator(result, before):
    with pytest.raises(InputError, match="was taken before"):
        result.annotate("sheet.csv", by="anna")
    assert result.annotate("sheet.csv", by="anna", replace=True)["mouse"].agreement == []
    assert (labelled(result), labelled(result, "label_anna")) == ({}, before)
    for by in ("", "ben"):
        with pytest.raises(InputError, match="was taken before"):
            result.annotate("sheet.csv", by=by)
    assert result.annotate("sheet.csv", by="Anna")["mouse"].agreement == []


def test_labels_that_a_concordance_shows_are_not_a_new_annotators(result):
    numbered(result).rename(columns={"label": "label_2"}).to_csv("sheet.csv", index=False)
    result.annotate("sheet.csv", by="anna")
    result.uses("mouse", out="shown.csv")
    assert result.annotate("shown.csv")["mouse"].agreement == []
    result.uses("mouse").assign(label="rodent").to_csv("bens.csv", index=False)
    (pair,) = result.annotate("bens.csv", by="ben")["mouse"].agreement
    assert pair[:2] == ("label_anna_2", "label_ben")


def test_notes_are_no_annotators_and_a_whole_number_is_one_label(result):
    notes = {"labelled by": "anna", "label_notes": "hm", "Label date": "1 May", "label_2": "1"}
    numbered(result).assign(label=["1", "1.0", "1,0"] * 20, **notes).to_csv("sheet.csv", index=False)
    summary = result.annotate("sheet.csv")["mouse"]
    assert [pair[:4] for pair in summary.agreement] == [("label", "label_2", 60, 1)]
    assert set(summary.table.label) == {"1"}


@pytest.mark.parametrize("columns", [["left", "match", "right"], []])
def test_an_inputs_id_that_a_spreadsheet_took_for_a_number_is_refused(columns):
    rng, lines = random.Random(0), ["lemma\tgrouping\tidentifier\tcontext\tindexes_target_token"]
    for period, number in [(period, number) for period in (1, 2) for number in range(1, 13)]:
        lines.append(f"mouse\t{period}\t{period}.{number}\tmouse {sentence(rng)}\t0:5")
    Path("wug/data/mouse").mkdir(parents=True)
    Path("wug/data/mouse/uses.csv").write_text("\n".join(lines))
    result = saved("wug", periods=None)
    rows = result.uses("mouse").query("id == '1.10'")[["id", "word", *columns]].assign(label="x")
    rows.assign(id="1.1").to_csv("sheet.csv", index=False)
    with pytest.raises(InputError, match="row 2"):
        result.annotate("sheet.csv")
    rows.to_csv("sheet.csv", index=False)
    result.annotate("sheet.csv")
    assert result.uses("mouse").query("label == 'x'").id.tolist() == ["1.10"]


def unpacked(name):
    with tarfile.open(RELEASE / f"{name}.tar.xz") as archive:
        archive.extractall(filter="data")


def by_sentence(rows):
    return {(r.left, r.right): (r.label, r.label_2) for r in rows.fillna("").itertuples() if r.label}


def test_the_last_releases_labels_names_and_sheets_follow_an_edit():
    from released.common import letters

    unpacked("results")
    expected = by_sentence(pd.read_csv("results/two.csv"))
    named = json.loads(Path("results/two.annotations.json").read_bytes())["names"]["cloud"]
    options = {"periods": TWO_PERIODS, "targets": ["cloud", "bread", "door"]}
    edited = letters()[::-1].assign(author="Anon")
    result = saved(edited, "results/two", **options)
    assert by_sentence(result.uses("cloud")) == expected and len(expected) == 16
    assert len(Annotations(result.annotations, result.corpus).names_of("cloud")) == len(named) > 0
    for sheet in ("two.csv", "two.xlsx"):
        result = saved(edited, sheet, **options)
        result.annotate(f"results/{sheet}")
        assert by_sentence(result.uses("cloud")) == expected


def test_the_last_releases_labels_in_a_project_follow_an_edit(capsys):
    unpacked("project")
    project, text = Folder(Path("project").resolve()), Path("project/corpora/letters/letters.csv")
    pd.read_csv(text)[::-1].assign(author="Anon").to_csv(text, index=False)
    for stage in ("check", "fetch letters", "encode letters"):
        project.lexshift("stage", *stage.split())
    shutil.rmtree("project/.lexshift")
    store = Annotations(project.project.annotations("letters"), project.project.dataset("letters").corpus)
    assert ([len(labels) for labels in store.labels_of("cloud").values()], store.lost()) == ([16, 16], {})
