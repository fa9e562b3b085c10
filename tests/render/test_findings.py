"""What a user gets without flags on English text, through the real encoder: in words, on each surface."""

from dataclasses import replace

import pytest
from english import READING, letters
from playwright.sync_api import expect
from typer.testing import CliRunner

import lexshift
from lexshift.cli import app
from lexshift.encoders.runtime import Runtime
from lexshift.errors import InputError
from lexshift.views.ranking import print_ranking

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning")  # the texts are tiny

RIVER, MONEY = "sloping land beside a body of water", "a financial institution that <b>lends</b> money"


@pytest.fixture(scope="module")
def glosses(tmp_path_factory):
    file = tmp_path_factory.mktemp("glosses") / "glosses.tsv"
    file.write_text(f"word\tdefinition\nbank\ta row of switches\nbank\t{RIVER}\nbank\t{MONEY}\n")
    return file


@pytest.fixture(scope="module")
def result(glosses):
    return lexshift.detect(letters(), glosses=glosses, **READING)


def test_a_new_sense_is_called_and_a_new_class_name_or_topic_is_not(result):
    table = result.table.set_index("word")
    assert result.settings["model"] == "contextual"
    assert table.kind[["bank", "increase", "brown", "dog"]].tolist() == ["both", "grammar", "name", "same"]
    assert table.changed[["bank", "increase", "brown", "dog"]].tolist() == [1, 0, 0, 0]


def test_the_senses_are_named_and_defined_and_stay_so_when_saved(result, tmp_path):
    result.save(tmp_path / "saved")
    for own in (result, lexshift.load(tmp_path / "saved")):
        earlier, later = own.senses("bank").earlier, own.senses("bank").later
        assert earlier.sense.nearest[0] == "shore" and later.sense.nearest[0] in ("lender", "money", "loan")
        assert (earlier.sense.definition, later.sense.definition) == (RIVER, MONEY)
        assert earlier.sense.phrase in earlier.example.sentence and "bank" in earlier.sense.phrase
        assert (earlier.example.period, later.example.period) == ("1900", "2000")


def test_a_sense_is_given_by_its_definition_alone_and_taken_away(result, tmp_path):
    def annotate(*arguments):
        arguments = ["annotate", "--from", str(tmp_path / "saved"), "--word", "bank", *arguments]
        assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
        return lexshift.load(tmp_path / "saved")

    replace(result).save(tmp_path / "saved")
    learnt = annotate("--definition", f"Shore={RIVER}")
    [shore] = learnt.senses("bank").senses
    assert shore.label == "shore" and shore.shares[0] > 0.8 and shore.shares[1] < 0.1
    assert learnt.table.set_index("word").earlier_sense["bank"] == "shore"
    assert annotate("--definition", f"={RIVER}").senses("bank").source == "model"


def test_the_terminal_says_what_went_and_came_and_keeps_statistics_for_those_who_ask(result, capsys):
    print_ranking(result, 30, with_words=True)
    said, bank = " ".join(capsys.readouterr().out.split()), result.senses("bank")
    assert "bank gained a sense and lost one." in said
    assert (
        f"went {bank.earlier.sense.label} 100% → 0% Perhaps: {RIVER} {bank.earlier.example.sentence}" in said
    )
    assert "A name: brown" in said and "chance" not in said
    print_ranking(result, 30, with_words=True, statistics=True)
    assert "chance" in capsys.readouterr().out


def test_the_page_opens_on_the_findings_under_the_users_names(result, visit, tmp_path):
    result.save(tmp_path / "saved")
    (saved := lexshift.load(tmp_path / "saved")).name_senses(
        "bank", {result.senses("bank").earlier.sense.number: "<i>edge"}
    )
    saved.report(tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    first = page.locator('[id="/findings"] .finding', has_text="<i>edge")
    expect(first).to_be_in_viewport()
    expect(first).to_contain_text(MONEY)
    expect(first.locator("mark")).to_have_text(["bank", "bank"])
    expect(page.get_by_role("button", name="Score")).to_be_hidden()
    page.get_by_label("statistics").check()
    expect(page.get_by_role("button", name="Score")).to_be_visible()


def test_a_large_search_judges_few_words_and_the_others_on_request_and_encodes_nothing_twice(
    result, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("LEXSHIFT_CACHE", str(tmp_path))
    for name, value in {"FEW_WORDS": 10, "_ROUND_WORDS": 4}.items():
        monkeypatch.setattr(f"lexshift.uses.survey.{name}", value)
    monkeypatch.setattr("lexshift.engine.jobs.FEW_WORDS", 10)
    found = lexshift.detect(letters(), dim=20, jobs=1, **READING)
    assert "Training 1 run of twec" in capsys.readouterr().err
    table = found.table.set_index("word")
    assert table.score["bank"] == result.table.set_index("word").score["bank"] and table.changed["bank"]
    assert found.senses("bank").by_id == result.senses("bank").by_id
    assert table.kind["bread"] == "unknown" == table.kind.iloc[-1]
    told = found.explain("bread")
    assert "only glanced at it" in told.verdict and (told.senses.kind, told.senses.sampled) == (
        "same",
        [20, 20],
    )
    monkeypatch.setattr(Runtime, "run", None)
    assert lexshift.detect(letters(), dim=20, jobs=1, **READING).table.equals(found.table)


def test_glosses_that_could_not_be_used_are_refused_before_any_training(glosses, capsys):
    with pytest.raises(InputError, match="twec finds none"):
        lexshift.detect(letters(), glosses=glosses, model="twec", **READING)
    with pytest.raises(InputError, match="corpus cannot read definitions"):
        lexshift.detect(letters(), glosses=glosses, encoder="corpus", **READING)
    assert "uses" not in capsys.readouterr().err
