"""A word's history, on invented speeches in which every event was planted."""

import io
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from scipy.stats import binomtest
from typer.testing import CliRunner

import lexshift
from lexshift.cli import app
from lexshift.errors import InputError
from lexshift.senses.attestation import date_of

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning")

COUNTRIES = ["=AAA", "BBB", "CCC", "DDD", "EEE", "FFF", "GGG", "HHH"]
TOPICS = ["farm", "bank", "sea", "law", "war", "art", "sky", "tax"]


def speeches():
    """`mouse` comes to banking in 1962, first in two countries, and replaces `clerk` there.

    `sail` leaves the sea in 1980. `web` spreads over all topics, `king` gets bad company, and `wall` stays.
    """
    random, rows = np.random.default_rng(0), []

    def sentence(topic, *inside):
        words = [f"{topic}{chr(97 + n)}" for n in random.integers(0, 20, 10)]
        return " ".join([*words[:5], *inside, *words[5:]]).capitalize() + "."

    for year in range(1950, 1990):
        for country in COUNTRIES:
            has_come = year >= (1962 if country in COUNTRIES[:2] else 1970)
            text = [sentence(topic, f"{topic}word") for topic in TOPICS]
            text += [sentence("farm", "mouse"), sentence("bank", "mouse" if has_come else "clerk")]
            text += [sentence("sea" if year < 1980 and random.random() < 0.6 else "art", "sail")]
            text += [sentence(TOPICS[random.integers(1 + (year - 1950) // 6)], "web")]
            text += [sentence("law", "king", "vile" if random.random() < (year - 1950) / 40 else "noble")]
            text += [sentence("sky", random.choice(["stone", "plain", "plain", "plain"]), "wall")]
            rows.append((year, country, " ".join(text)))
    return pd.DataFrame(rows, columns=["year", "country", "text"])


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    lexshift.detect(speeches(), every=10, params={"contextual.cut": 0.5}).save(folder / "result")
    (folder / "norms.csv").write_text(
        "Word,V.Mean.Sum,V.SD.Sum\nVile,1.5,1\nnoble,7.5,1\nfarma,5,1\nskya,6,1\n"
    )
    return folder


@pytest.fixture
def result(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(saved, tmp_path / "work"))
    return lexshift.load("result")


def command(*arguments):
    done = CliRunner().invoke(app, [*arguments, "--from", "result"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def sense_of(history, topic):
    return next(sense.number for sense in history.senses.senses if topic in sense.label)


def names(history):
    return [sense.label for sense in history.senses.senses]


def test_shares_are_those_of_all_uses_by_period_year_and_column(result):
    bank = sense_of(result.history("mouse"), "bank")
    table = pd.read_csv(io.StringIO(command("senses", "mouse")), sep="\t").query(f"sense == {bank}")
    assert list(table) == ["word", "sense", "name", "period", "uses", "read", "share", "low", "high"]
    assert table.uses.tolist() == pytest.approx([0, 16, 80, 80], abs=1)  # a rare use fits no sense
    assert table.share.tolist() == pytest.approx([0, 16 / 96, 0.5, 0.5], abs=0.01)
    table = result.history("mouse", every=1, by="Country").shares.query("sense == @bank and period == '1965'")
    assert dict(zip(table.country, table.uses, strict=True)) == {name: name < "C" for name in COUNTRIES}


def test_an_interval_is_wilsons_for_single_uses_and_wider_where_documents_go_together():
    def interval(documents):
        text = [
            " ".join(f"{topic}a {topic}b word {topic}c {topic}d." for topic in own).title()
            for own in documents
        ]
        found = lexshift.detect(*[pd.DataFrame({"text": text})] * 2, targets=["word"], as_is=True)
        return found.history("word").shares.iloc[0][["low", "high"]].tolist()

    single = interval([["sea"]] * 30 + [["law"]] * 10)
    assert single == pytest.approx(binomtest(30, 40).proportion_ci(method="wilson"), abs=0.005)
    assert interval([["sea"] * 9] * 30 + [["law"] * 9] * 10) == pytest.approx(single, abs=0.005)


def test_the_first_and_last_uses_and_where_the_corpus_begins(result):
    mouse, sail = result.history("mouse"), result.history("sail")
    came, stayed = (mouse.attestations[sense_of(mouse, topic)] for topic in ("bank", "farm"))
    assert (stayed.took_hold, came.last, stayed.last, date_of(stayed.sure)) == (None, None, None, "1950")
    assert date_of(came.sure) in ("1962", "1963") and date_of(came.took_hold) in ("1969", "1970")
    assert date_of(sail.attestations[sense_of(sail, "sea")].last) == "1979"
    assert "The corpus begins in 1950" in " ".join(str(mouse).split())


def test_a_word_that_the_first_periods_lack_was_not_there_from_the_start():
    text = speeches()
    text["text"] = text.text.mask(text.year < 1970, text.text.str.replace("wall", "fence"))
    history = lexshift.detect(text, every=10, targets=["wall"], params={"contextual.cut": 2}).history("wall")
    assert "Its first sure use is of 1970." in str(history)


def test_a_label_rejects_a_first_use_or_confirms_an_earlier_one(result):
    history = result.history("mouse")
    bank = sense_of(history, "bank")
    first = history.first.query("sense == @bank").head(1)
    first.assign(label="none of these").to_csv("a.csv", index=False)
    result.annotate("a.csv")
    assert first.id.item() not in set(result.history("mouse").first.id)
    result.name_senses("mouse", {bank: "Device"})
    result.uses("mouse", sort="date")[:1].assign(label="device").to_csv("b.csv", index=False)
    result.annotate("b.csv")
    assert result.history("mouse").attestations[bank].sure[0].date == "1950"
    assert result.senses("mouse").senses[bank - 1].counts[0] == 1


def test_who_led(result):
    history = result.history("mouse", by="country")
    leaders = history.leaders[history.leaders.sense == sense_of(history, "bank")]
    assert set(leaders.country[:2]) == set(COUNTRIES[:2]) == set(leaders.country[leaders.lead > 1])
    assert leaders.expected.sum() == pytest.approx(leaders.early_documents.sum(), abs=0.5)
    assert set(leaders.country[leaders.led == 1]) == set(COUNTRIES[:2])
    assert "It was led by" in str(history)


def test_one_document_makes_no_leader():
    table = speeches()
    table["text"] = table.text.mask(
        table.year < 1970, table.text.str.replace(r"(bank. )mouse", r"\1clerk", regex=True)
    )
    sentences = [
        own for own in table.text.iloc[-20:].str.split(". ", regex=False).explode() if "mouse bank" in own
    ]
    table.loc[(table.year == 1970) & (table.country == "HHH"), "text"] += " Then ".join(
        ["", *(f"{own} so." for own in sentences)]
    )
    history = lexshift.detect(table, every=10, targets=["mouse"], as_is=True).history("mouse", by="country")
    leaders = history.leaders[history.leaders.sense == sense_of(history, "bank")].set_index("country")
    assert leaders.early_uses["HHH"] > 5 * leaders.early_uses["AAA" if "AAA" in leaders.index else "BBB"]
    assert not leaders.led.any() and "No country led it beyond chance" in " ".join(str(history).split())


def test_the_story_counts_what_is_set_aside_and_quotes_no_share_of_a_few_uses():
    table = speeches()
    is_kept = (table.year < 1980) | ((table.year == 1980) & table.country.isin(COUNTRIES[:3]))
    table["text"] = table.text.where(is_kept, table.text.str.replace(" wall ", " "))
    result = lexshift.detect(pd.concat([table, table[:30]]), every=10, targets=["wall"])
    story = " ".join(str(result.history("wall")).split())
    aside = 273 - result.corpus.counts[:, result.corpus.find("wall")].sum()
    assert aside >= 30 and f"all {273 - aside} uses. They leave out {aside} more" in story
    assert "% in 1980" not in story


def test_a_direction_is_given_only_where_one_was_planted(result):
    trends = {word: result.history(word, norms="norms.csv").trends for word in ("web", "king", "wall")}
    found = {word: (own["breadth"].direction, own["valence"].direction) for word, own in trends.items()}
    assert (found["web"][0], found["king"][1], found["wall"]) == (1, -1, (0, 0))
    assert "valence" not in result.history("king").trends  # invented words are not English


@pytest.mark.parametrize(("nouns", "direction"), [("none", 0), (r"\b(farm|bank|sea|law)[a-t]\b", -1)])
def test_a_name_has_no_valence_unless_every_noun_has_a_capital(result, nouns, direction):
    table = speeches()
    named = table.text.str.replace("vile", "Vile").str.replace("noble", "Noble")
    named = named.str.replace(nouns, lambda found: found[0].title(), regex=True)
    # The same words in lower case count, but stand evenly in all periods.
    named += np.where(table.index % 2, " Lawa king vile lawb.", " Noble Lawa king noble lawb.")
    result = lexshift.detect(table.assign(text=named), every=10, targets=["king"], as_is=True)
    trend = result.history("king", norms="norms.csv").trends["valence"]
    assert trend.direction == direction
    if not direction:
        plain = lexshift.detect(
            table.assign(text=named.str.replace("Vile|Noble", "lawc", regex=True)),
            every=10,
            targets=["king"],
            as_is=True,
        )
        assert trend.series.values == pytest.approx(
            plain.history("king", norms="norms.csv").trends["valence"].series.values, abs=0.02
        )


def test_a_result_that_cannot_be_written_to_is_named_and_the_work_goes_on(result):
    Path("result/read-senses").touch()  # not even root can write there
    with pytest.warns(lexshift.LexshiftWarning, match="read-senses cannot be written to"):
        shares = command("senses", "mouse")
    Path("result/read-senses").unlink()
    assert command("senses", "mouse") == shares


def test_an_example_that_the_text_loses_is_named_and_teaches_again_when_it_is_back(result):
    def saved_without(pattern):
        table = speeches()
        table["text"] = table.text.str.replace(pattern, "skyb", regex=True)
        lexshift.detect(table, every=10, targets=["wall"]).save("result")
        lexshift.load("result").report("page.html")
        assert "wall" in command("uses", "wall") and "wall" in command("senses", "wall")
        return lexshift.load("result").history("wall")

    result.learn("wall", {"masonry": "stone wall", "other": "plain wall"})
    with pytest.warns(lexshift.LexshiftWarning, match="examples of 'wall'.*: 'stone wall'. They are kept"):
        assert names(saved_without("stone")) == ["other"]
    with pytest.warns(lexshift.LexshiftWarning, match="'plain wall', 'stone wall'"):
        assert saved_without("stone|plain").senses.source == "model"
    assert names(saved_without("nothing")) == ["masonry", "other"]


def test_a_few_labels_give_every_use_the_users_senses(result):
    uses = result.uses("mouse")
    truth = np.where(uses.left.str.lower().str.contains("bank"), "device", "animal")
    uses.assign(label=truth).groupby("label").head(5).to_csv("few.csv", index=False)
    assert "animal 320, device 176. The senses were learnt from" in command("annotate", "few.csv", "--learn")
    uses = result.uses("mouse")
    assert (uses.predicted == truth).all() and (uses.label != "").sum() == 10
    assert len(result.uses("mouse", sense="Device")) == 176
    assert set(result.history("mouse").shares.name) == {"animal", "device"}
    doubtful = result.uses("mouse", doubtful=5)
    assert (doubtful.label == "").all() and doubtful.confidence.max() <= uses.confidence[
        uses.label == ""
    ].nsmallest(5).max()


def test_one_example_phrase_finds_its_sense_and_leaves_the_rest_to_none(result):
    command("annotate", "--word", "mouse", "--example", "device=banka mouse")
    uses = result.uses("mouse")
    assert uses.left.str.endswith("banka ").sum() < 20
    assert (uses.predicted == np.where(uses.left.str.contains("bank"), "device", "none of these")).all()
    with pytest.raises(InputError, match="does not have the example"):
        result.learn("mouse", {"other": "mouse stone"})
    assert names(result.history("mouse")) == ["device"]


def test_the_shares_of_learnt_senses_are_counts_and_need_no_encoder_afterwards(result, monkeypatch):
    uses = result.uses("mouse")
    is_bank = uses.left.str.lower().str.contains("bank")
    # One in four of the uses that are labelled `a` are about banks, as all those labelled `b` are.
    sheet = pd.concat(
        [uses[~is_bank][:15].assign(label="a"), uses[is_bank][:25].assign(label=["a"] * 5 + ["b"] * 20)]
    )
    sheet.to_csv("few.csv", index=False)
    result.annotate("few.csv", learn=True)
    shares = result.history("mouse").shares
    assert (shares.share == shares.uses / shares.read).all()
    monkeypatch.setattr("lexshift.senses.inventory.Inventory.table", None)
    assert lexshift.load("result").history("mouse").shares.equals(shares)


def test_tables_for_a_spreadsheet_and_for_latex(result):
    command("senses", "mouse", "sail", "--by", "country", "--out", "a.xlsx")
    row = load_workbook("a.xlsx").active[2]
    assert (row[4].value, row[4].data_type, row[7].data_type) == ("=AAA", "s", "n")
    command("senses", "mouse", "--show", "tone", "--out", "a.tex")
    assert r"\%" not in Path("a.tex").read_text()  # its intervals are no shares
    if not shutil.which("pdflatex"):
        pytest.skip("no pdflatex on the PATH")
    for table in (tables := ("shares", "first", "leaders", "tone")):
        command("senses", "mouse", "--by", "country", "--show", table, "--out", f"{table}.tex")
    inputs = "".join(rf"\input{{{table}}}" for table in tables)
    document = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}" + inputs + r"\stop"
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", document], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_figure_gives_its_numbers_and_the_page_and_explain_tell_the_story(result):
    options = {
        "show": ["senses", "leaders", "breadth", "valence"],
        "by": "country",
        "norms": "norms.csv",
    }
    for name in ("a.svg", "a.tsv"):
        result.plot("mouse", name, **options)
    numbers = pd.read_csv("a.tsv", sep="\t")
    assert numbers.panel.nunique() == 4
    assert numbers.value[:8].tolist() == pytest.approx(
        result.history("mouse").shares.share.tolist(), abs=1e-5
    )
    result.report("a.html", words=["mouse"], senses=True)
    assert "Its first sure use is of 196" in Path("a.html").read_text()
    assert "Its first sure use is of 196" in " ".join(command("explain", "mouse", "--senses").split())


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda result: result.history("stone wall"), "is a phrase"),
        (lambda result: result.history("mouse", by="county"), "Did you mean 'country'"),
        (lambda result: result.history("mouse").leaders, "Add --by"),
        (lambda result: result.learn("mouse"), "no labels to learn from"),
        (lambda result: result.learn("mouse", {"a": "stone wall"}), "does not have the word"),
    ],
)
def test_a_mistake_is_named(result, ask, message):
    with pytest.raises(InputError, match=message):
        ask(result)
