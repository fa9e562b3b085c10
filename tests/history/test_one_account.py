"""A word has one account of its senses, whatever was done to it and wherever it is shown."""

import html
import json
import random
import re
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from history.test_history import command, speeches

import lexshift
from lexshift.cli.uses import annotate
from lexshift.errors import InputError
from lexshift.views.charts import shares_chart
from lexshift.views.findings import print_findings
from lexshift.views.page import live_entry
from lexshift.views.panels import panels

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning")

NONE = "none of these"
SMALL = {"targets": ["mouse", "sail"], "params": {"contextual.cut": 0.5, "contextual.uses": 30}}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """`mouse` by decades, with some copies that are set aside, and by two and by three groups."""
    folder, table = tmp_path_factory.mktemp("accounts"), speeches()
    lexshift.detect(pd.concat([table, table[-12:]]), every=10, **SMALL).save(folder / "periods/result")
    for name, ends in (("two", [1949, 1961, 1989]), ("three", [1949, 1955, 1961, 1989])):
        parties = pd.cut(table.year, ends, labels=["USA", "NOR", "IND"][-len(ends) + 1 :]).astype(str)
        grouped = table.assign(party=parties).drop(columns="year")
        lexshift.detect(grouped, group_by="party", **SMALL).save(folder / name / "result")
    return folder


@pytest.fixture
def opened(saved, tmp_path, monkeypatch):
    def opened(name="periods"):
        monkeypatch.chdir(shutil.copytree(saved / name, tmp_path / name))
        return lexshift.load("result")

    return opened


def truth(uses):
    return np.where(uses.left.str.lower().str.contains("bank"), "device", "animal")


def label(result, names, each=5):
    """Labels the last few uses of each true sense that has a name."""
    uses = result.uses("mouse", shuffled=True)
    rows = uses.assign(label=pd.Series(truth(uses)).map(names)).dropna(subset="label")
    rows.groupby("label").tail(each).to_csv("sheet.csv", index=False)
    result.annotate("sheet.csv", replace=True)


def number_of(result, topic):
    return next(sense.number for sense in result.senses("mouse").senses if topic in sense.label)


def plain(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page)).split())


def saved_sheet(result):
    return pd.read_csv(result.annotations.with_name("ranking.tsv"), sep="\t", dtype=str)


def told(table):
    return table[["word", "kind", "earlier_sense", "later_sense"]].fillna("").values.tolist()


def assert_one_account(result, capsys):
    """The concordance's rows are counted here, and every other place must show those names and numbers."""
    senses, uses = result.senses("mouse"), result.uses("mouse")
    uses = uses[(uses.sense != "") & (uses.get("aside", "") == "")]
    counts, totals = Counter(zip(uses.sense, uses.period, strict=True)), Counter(uses.period)
    assert {
        (s.key, p): n for s in senses.parts for p, n in zip(result.periods, s.counts, strict=True) if n
    } == counts
    for key, period in counts:
        assert len(result.uses("mouse", sense=key, period=period, counted=True)) == counts[key, period]

    live, row = live_entry(result, "mouse", None), result.table.set_index("word").loc["mouse"]
    captions = {sense.key: sense.caption for sense in senses.parts}
    blocks = re.findall(
        r"<title>(.*?)\. (\S+): (\d+) of (\d+), (\d+%)", html.unescape(live["html"]).split("</figure>")[0]
    )
    assert set(blocks) == {
        (captions[key], period, str(n), str(totals[period]), f"{n / totals[period]:.0%}")
        for (key, period), n in counts.items()
    }

    capsys.readouterr()
    print_findings(result, 5)
    terminal, page = " ".join(capsys.readouterr().out.split()), plain(live["html"])
    assert row.changed and row.kind == senses.kind == live["cells"]["kind"]
    for turn, column in ((senses.earlier, "earlier_sense"), (senses.later, "later_sense")):
        assert (
            (turn and turn.sense.label)
            == live["cells"][column]
            == (row[column] if row.notna()[column] else None)
        )
        for span in turn.sense.fate[1:] if turn else ():
            periods = [result.periods[at] for at in span.periods]
            share = sum(counts[turn.sense.key, p] for p in periods) / sum(totals[p] for p in periods)
            for text in (terminal, page.partition("Senses, as")[0]):
                assert re.search(rf"{re.escape(turn.sense.label)} [^.]*\b{share:.0%}", text)
    read = f"{len(uses)} of {senses.total} uses" if len(uses) < senses.total else f"all {len(uses)} uses"
    assert read in terminal and read in page
    return counts, totals


def assert_one_history(result, capsys):
    history = result.history("mouse")
    counts, totals = assert_one_account(result, capsys)
    senses, story = result.senses("mouse"), " ".join(str(history).split())
    keys = {sense.label: sense.key for sense in senses.parts}
    command("senses", "mouse", "--out", "shares.csv")
    result.plot("mouse", "figure.csv", show="senses")
    shares, figure = (
        pd.read_csv(f"{name}.csv", dtype={"name": str, "line": str, "period": str})
        for name in ("shares", "figure")
    )
    assert {(keys[r.name], r.period): r.uses for r in shares.itertuples() if r.uses} == counts
    assert dict(zip(shares.period, shares.read, strict=True)) == totals
    for sense in senses.senses:
        drawn = figure[figure.line == sense.caption]
        assert drawn.value.tolist() == pytest.approx(
            [counts[sense.key, p] / totals[p] for p in drawn.period], abs=1e-5
        )
        assert len(drawn) == len(totals) and sense.label in story
        assert f"It has {sum(counts[sense.key, p] for p in totals)} of the {totals.total()} uses" in story
    assert set(history.first.name) <= set(keys)
    assert re.search(r"It [^.]*\.", story)[0] in plain(live_entry(result, "mouse", None)["html"])


@pytest.mark.parametrize(("corpus", "seed"), [("periods", 0), ("periods", 1), ("two", 2), ("three", 3)])
def test_whatever_is_done_all_places_show_the_same_names_and_counts(opened, capsys, corpus, seed):
    result, lots, given = opened(corpus), random.Random(seed), []
    every, numbers = result.uses("mouse"), [sense.number for sense in result.senses("mouse").senses]
    steps = [
        "name",
        "merge",
        "label",
        "label",
        "learn",
        "undo",
        "unlearn",
        "save",
        "open",
        "explain",
        "history",
    ]
    for step in [*lots.sample(steps, len(steps)), "label", "learn", *lots.sample(steps, len(steps))]:
        if step in ("name", "merge") and result.senses("mouse").source == "learnt":
            with pytest.raises(InputError, match="are your own"):
                result.name_senses("mouse", {1: "pet"})
        elif step == "name":
            result.name_senses("mouse", {lots.choice(numbers): lots.choice(["Device", "pet <b>", ""])})
        elif step == "merge":
            result.name_senses("mouse", dict.fromkeys(numbers, "either"))
        elif step == "label":
            for at in lots.sample(range(len(every)), 6):
                text = lots.choice([truth(every)[at]] * 6 + ["1", NONE, "?", "wrong sense"])
                given.append((every.id[at], result.label("mouse", every.id[at], text)))
        elif step == "undo":
            for _ in range(lots.choice([1, len(given)]) if given else 0):
                result.label("mouse", *given.pop())
        elif step == "learn" and result.uses("mouse", label=["animal", "device", "1"]).size:
            result.learn("mouse")
        elif step == "unlearn" and result.senses("mouse").source == "learnt":
            result.unlearn("mouse")
        elif step == "save":
            before = told(result.table)
            result.save(lots.choice(["result", "result", "elsewhere"]))
            assert told(saved_sheet(result)) == before
            if result.annotations.parent.name == "elsewhere":
                assert assert_one_account(lexshift.load("elsewhere"), capsys) == assert_one_account(
                    result, capsys
                )
                shutil.rmtree("elsewhere")
                Path("elsewhere.annotations.json").unlink(missing_ok=True)
                result = lexshift.load("result")
        elif step == "open":
            before, result = assert_one_account(result, capsys), lexshift.load("result")
            assert assert_one_account(result, capsys) == before
        elif step == "explain":
            assert result.explain("mouse").senses.by_id == result.senses("mouse").by_id
        assert told(saved_sheet(result)) == told(result.table)
        (assert_one_history if step == "history" else assert_one_account)(result, capsys)


def test_the_saved_sheet_follows_neither_another_threshold_nor_overwrites_an_edit(opened):
    before = (sheet := (result := opened()).annotations.with_name("ranking.tsv")).read_text()
    result.with_threshold("fixed:0.999").review("mouse", "real")
    assert sheet.read_text() == before
    result.review("mouse", "topic")
    assert saved_sheet(result).set_index("word").review["mouse"] == "topic"
    sheet.write_text(edited := sheet.read_text() + "my note\n")
    result.review("mouse", "real")
    assert sheet.read_text() == edited


def test_examples_outlast_unlearning_and_their_own_uses_have_their_sense(opened):
    uses = (result := opened()).uses("mouse")
    label(result, {"animal": "animal", "device": "device"}, each=40)
    # The example goes against all that the labels teach.
    use = uses[(truth(uses) == "animal") & (result.uses("mouse").label == "")].iloc[0]
    phrase = " ".join([*use.left.split()[-2:], "mouse", *use.right.split()[:2]])
    shares = result.learn("mouse", {"device": phrase}).shares
    assert result.uses("mouse").set_index("id").sense[use.id] == "device"
    result.unlearn("mouse")
    result = lexshift.load("result")
    assert result.senses("mouse").source == "model"
    assert result.learn("mouse").shares.equals(shares)
    with pytest.warns(lexshift.LexshiftWarning, match="was of the sense 'device', and is now of 'animal'"):
        result.learn("mouse", {"animal": phrase})


def test_labels_that_correct_the_models_senses_are_counted(opened):
    (result := opened()).name_senses("mouse", {number_of(result, "bank"): "device"})
    result.label("mouse", result.uses("mouse", sense=number_of(result, "farm")).id[0], "device")
    assert "the model's, and your labels correct 1 use." in " ".join(str(result.explain("mouse")).split())


def test_the_report_has_the_names_of_the_ranking_and_of_the_heading(opened):
    (result := opened()).name_senses("mouse", {number_of(result, "bank"): "device"})
    result.report("page.html")
    page = Path("page.html").read_text()
    columns = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["columns"]
    assert columns["later_sense"][
        columns["word"].index("mouse")
    ] == "device" and "came device 0% in" in plain(page)


def test_a_word_that_is_asked_about_is_read_and_stays_so(opened, monkeypatch):
    result = opened()
    sampled, total = sum(result.senses("mouse").sampled), result.senses("mouse").total
    monkeypatch.setattr("lexshift.senses.reading._AMPLE_USES", 240)
    assert sampled < sum(result.explain("mouse").senses.sampled) < total
    assert min(result.senses("mouse").sampled) >= 60
    monkeypatch.undo()
    assert f"reading all {total} uses" in " ".join(str(result.explain("mouse")).split())
    assert sum(lexshift.load(result.annotations.parent).senses("mouse").sampled) == total


def test_stored_senses_are_explained_without_their_encoder(opened, monkeypatch):
    def refused(self):
        raise InputError("It is not at hand.")

    result = opened()
    monkeypatch.setattr("lexshift.models.Contextual.prepare", refused)
    with pytest.warns(lexshift.LexshiftWarning, match="No more uses of 'mouse' were read. It is not at hand"):
        assert re.search(r"reading \d+ of \d+ uses", " ".join(str(result.explain("mouse")).split()))


def test_a_label_that_is_a_number_never_passes_for_a_senses_number(opened):
    result = opened()
    before, bank = result.history("mouse"), number_of(result, "bank")
    label(result, {"animal": str(bank), "device": str(3 - bank)}, each=40)
    after = result.history("mouse")
    assert (
        after.shares.equals(before.shares) and after.first.equals(before.first) and str(after) == str(before)
    )


def test_names_outrank_positions(opened):
    label(result := opened(), {"animal": "0", "device": "1"})
    result.learn("mouse")
    for name, meant in (("0", "animal"), ("1", "device")):
        assert set(truth(uses := result.uses("mouse", sense=name))) == {meant} and set(uses.sense) == {name}
    with pytest.raises(InputError, match="Unknown sense '2'"):
        result.uses("mouse", sense=2)


def test_the_models_senses_return_when_the_last_label_or_example_goes_or_on_request(opened):
    result = opened()
    shares, use = command("senses", "mouse"), result.uses("mouse").id[0]
    result.label("mouse", use, "animal")
    assert result.learn("mouse").senses.source == "learnt"
    result.label("mouse", use, "")
    result.report("page.html")
    result.plot("mouse", "figure.svg")
    assert command("senses", "mouse") == shares and "predicted" not in result.uses("mouse")

    phrase = "mouse " + result.uses("mouse").right[0].split()[0]
    assert "pet" in command("annotate", "--word", "mouse", "--example", f"pet={phrase}")
    command("annotate", "--word", "mouse", "--example", f"={phrase}")
    assert command("senses", "mouse") == shares

    label(result, {"animal": "animal", "device": "device"})
    for undo in (["--word", "mouse"], []):
        assert result.learn("mouse").senses.later.sense.label == "device"
        command("annotate", "--unlearn", *undo)
        assert command("senses", "mouse") == shares and (result.uses("mouse").label != "").sum() == 10
    with pytest.raises(InputError, match="not learnt, so there is nothing to undo"):
        result.unlearn("mouse")


def test_a_checked_first_use_names_no_sense(opened):
    result = opened()
    first = result.history("mouse").first
    confirmed, rejected = first[first.sense == number_of(result, "bank")].id[:2]
    result.label("mouse", confirmed, "right sense", by="check")
    result.label("mouse", rejected, "wrong sense", by="check")
    first = result.history("mouse").first.set_index("id")
    assert first.status[confirmed] == "sure" and rejected not in first.index
    label(result, {"animal": "animal", "device": "device"})
    assert set(result.learn("mouse").shares.name) - {NONE} == {"animal", "device"}
    assert set(result.annotate()["mouse"].table.label) == {"animal", "device"}


def test_copies_are_marked_in_the_concordance_and_count_nowhere(opened):
    uses = (result := opened()).uses("mouse", senses=True)
    assert (uses.aside == "yes").sum() == len(uses) - result.senses("mouse").total > 0
    assert result.uses("mouse", counted=True).id.tolist() == uses.id[uses.aside == ""].tolist()


def test_merged_senses_say_that_they_hide_the_change(opened):
    (result := opened()).name_senses("mouse", {1: "either", 2: "Either"})
    assert [sense.label for sense in result.senses("mouse").senses] == ["either"]
    assert "these senses do not show how" in " ".join(str(result.history("mouse")).split())
    row = result.table.set_index("word").loc["mouse"]
    assert row.changed and row[["earlier_sense", "later_sense"]].isna().all()


@pytest.mark.parametrize(("corpus", "other"), [("two", "NOR"), ("three", "the other groups")])
def test_groups_are_named(opened, capsys, corpus, other):
    print_findings(opened(corpus), 5)
    said = " ".join(capsys.readouterr().out.split())
    assert re.search(rf"all but only in IND [^%]* IND \d\d%, {other} 0%", said)
    assert re.search(rf"commoner in {other} [^%]* {other} \d+%, IND \d\d%", said)


def test_a_legend_cuts_no_name_and_a_sense_has_one_colour(opened):
    result, long = opened(), "the small furry animal of farms and fields: “mouse in the barn”"
    result.name_senses("mouse", {number_of(result, "farm"): long})
    assert long in " ".join(line for _, line in shares_chart(result.senses("mouse"), 0, 100).legend)
    label(result, {"animal": "zoo", "device": "desk"})
    result.label("mouse", result.uses("mouse").id[0], "zoo")  # which makes it the commoner label
    learnt, labelled = result.learn("mouse").senses, result.annotate()["mouse"].senses
    for senses, panel in zip((learnt, labelled), panels(result, ["mouse"], (), result.history), strict=False):
        assert shares_chart(senses, 0, 100).legend[:2] == [("s0", "desk"), ("s1", "zoo")]
        assert list(zip(panel.looks, panel.lines, strict=True))[:2] == [(0, "desk"), (1, "zoo")]


def test_the_error_rate_is_unknown_until_random_uses_are_labelled_and_then_counts_labels_of_none(opened):
    label(result := opened(), {"device": "device"})
    assert "how often they are wrong is unknown" in command("annotate", "--word", "mouse", "--learn")
    doubtful = result.uses("mouse", doubtful=20)
    doubtful.assign(label=np.where(truth(doubtful) == "device", "device", NONE)).to_csv(
        "next.csv", index=False
    )
    assert "is unknown" in command("annotate", "next.csv")
    assert result.history("mouse").shares.query("name == 'device'").share.iloc[-1] == pytest.approx(
        0.5, abs=0.03
    )

    command("uses", "mouse", "--check", "40", "--out", "check.csv")
    sheet = pd.read_csv("check.csv")
    assert list(sheet) == ["id", "word", "left", "match", "right", "label"] and not {*sheet.id} & {
        *doubtful.id
    }
    sheet["label"] = np.where(truth(sheet) == "device", "device", NONE)
    sheet.loc[sheet.index[sheet.label == "device"][:2], "label"] = NONE  # a reader who disagrees twice
    sheet.to_csv("check.csv", index=False)
    said = command("annotate", "check.csv")
    error = result.senses("mouse").error
    assert (
        (error.taken, error.left) == (2, 0) and error.uses >= 40 and error.low < 2 / error.uses < error.high
    )
    assert "2 of those uses are wrongly taken into a sense, 0 wrongly left in none" in said
    assert NONE in set(result.annotate()["mouse"].table.label)
    with pytest.raises(InputError, match="draws from all"):
        result.uses("mouse", check=5, period="1950-1959")


def test_a_definition_that_the_encoder_cannot_read_is_refused_and_not_stored(opened):
    with pytest.raises(InputError, match="cannot read definitions"):
        (result := opened()).learn("mouse", definitions={"pet": "a small animal"})
    assert result.senses("mouse").source == "model"


def test_a_sense_that_came_for_a_time_is_not_said_to_have_cost_another():
    table = speeches()
    again = table[table.year < 1960].assign(
        year=lambda own: own.year + 40, text=lambda own: own.text[::-1].values
    )
    result = lexshift.detect(pd.concat([table, again]), periods="1950s,1980s,1990s", as_is=True, **SMALL)
    said = " ".join(str(result.explain("mouse")).split())
    assert "It gained a sense for a time, from 1980-1989 until 1990-1999." in said and "came and went" in said


def test_two_names_for_one_sense_are_refused(opened):
    opened()
    with pytest.raises(InputError, match="calls sense 2 'a' and 'b'"):
        annotate("result", word="mouse", name=["2=a", "1,2=b"])
