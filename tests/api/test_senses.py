"""`contextual` and senses from end to end, with the encoder that needs no download."""

import numpy as np
import pytest

import lexshift
from corpora import CHANGED, STABLE, TARGETS, corpus_of, topical
from lexshift.change import chance
from lexshift.change.search import Search
from lexshift.encoders import weights
from lexshift.engine.jobs import code_of, plan
from lexshift.engine.settings import Settings
from lexshift.errors import InputError
from lexshift.models import Contextual

CONTEXTUAL = {"model": "contextual", "encoder": "corpus", "jobs": 1}
STATIC = {"model": "tri", "dim": 40, "runs": 1, "threshold": "calibrated"}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of(topical(sentences=1500), tmp_path_factory.mktemp("text") / "corpus")


@pytest.fixture(scope="module")
def result(corpus):
    return lexshift.detect(corpus, targets=[*TARGETS, "nowhere"], **CONTEXTUAL)


@pytest.mark.parametrize("threshold", ["confirmed", "confirmed:0.01", "mu-sigma", "senses", "senses:0-10"])
def test_thresholds_call_just_the_changed_words(result, threshold):
    table = result.with_threshold(threshold).table
    assert set(table.word[table.changed == 1]) == set(CHANGED)


def test_a_threshold_that_needs_the_dictionary_has_it_searched_besides_the_targets(corpus, result):
    with pytest.raises(InputError, match="needs scores for the whole dictionary"):
        result.with_threshold("calibrated")
    table = lexshift.detect(corpus, targets=TARGETS, threshold="calibrated:0.001", **CONTEXTUAL).table
    assert (len(table), set(table.word[table.changed == 1])) == (len(TARGETS), set(CHANGED))


def test_the_table_and_the_text_say_which_sense_came_and_went(corpus, result):
    kinds = result.table.set_index("word").kind
    assert kinds.pop("nowhere") == "unknown"
    assert kinds.to_dict() == dict.fromkeys(CHANGED, "both") | dict.fromkeys(STABLE, "same")
    senses = result.senses("mouse")
    gained = next(sense for sense in senses.senses if sense.gained)
    assert {word[0] for word in gained.contexts} == {"m"}  # the letter of the new topic
    assert gained.nearest[0] == "sing_vb"  # which has always had that topic
    assert (senses.later.sense, senses.later.before, senses.later.after) == (
        gained,
        0,
        pytest.approx(1, abs=0.03),
    )
    assert result.table.set_index("word").later_sense["mouse"] == gained.label
    assert {use.period for use in gained.typical} == {"period 2"}
    text = " ".join(str(explained := result.explain("mouse")).split())
    [gained] = (sense for sense in explained.senses.senses if sense.gained)
    assert f"{gained.label} (came: 0% → {gained.shares[1]:.0%}) Contexts {', '.join(gained.contexts)}" in text
    assert f"Shares period 1: 0 of {corpus.counts[0, corpus.find('mouse')]}, 0%" in text


def test_senses_are_saved_and_need_no_encoder_afterwards(corpus, tmp_path, monkeypatch):
    found = lexshift.detect(corpus, senses=3, encoder="corpus", **STATIC)
    assert found.table.kind.notna().tolist()[:4] == [True, True, True, False]
    asked = found.senses("the")
    found.save(tmp_path / "saved")
    loaded = lexshift.load(tmp_path / "saved")
    assert loaded.senses("door").kind == "same"  # found now, by the same encoder
    monkeypatch.setattr(Contextual, "survey", None)
    assert loaded.table.equals(found.table)
    assert loaded.senses("the").by_id == asked.by_id
    assert loaded.senses("mouse").senses == found.senses("mouse").senses
    assert loaded.with_threshold("mu").table.kind[0] == "both"


def test_senses_under_a_static_model_are_those_of_contextual(corpus, result):
    static = lexshift.detect(corpus, targets=TARGETS, senses=True, encoder="corpus", **STATIC)
    assert static.senses("plane_nn").by_id == result.senses("plane_nn").by_id


def test_any_use_gets_the_nearest_sense(corpus):
    result = lexshift.detect(corpus, targets=TARGETS, params={"contextual.uses": 40}, **CONTEXTUAL)
    uses, senses = corpus.uses("mouse"), result.senses("mouse")
    numbers = result.history("mouse").senses.numbers
    assert len(uses) > len(senses.uses)
    assert np.array_equal(numbers[senses.rows_of(uses) >= 0], senses.numbers)
    gained = next(sense.number for sense in senses.senses if sense.gained)
    assert np.mean((numbers == gained) == (uses.periods == 1)) > 0.97


def test_the_default_searches_every_word_once_and_calls_the_senses_that_moved(corpus):
    found = lexshift.detect(corpus, stop_words=["plane_nn"])
    assert (found.settings["model"], found.settings["runs"]) == ("contextual", 1)
    assert set(found.table.word) == set(lexshift.detect(corpus, stop_words=["plane_nn"], **STATIC).table.word)
    called = found.table[found.table.changed == 1]
    assert called[["word", "kind"]].to_numpy().tolist() == [["mouse", "both"]]
    assert called.moved[0] > 0.9 and found.table.moved[1:].max() < 0.3


def test_a_kind_that_changes_as_more_uses_are_read_is_announced(tmp_path, capsys):
    half_moved = corpus_of(topical(periods=3, sentences=1500)[:2], tmp_path / "corpus")
    found = lexshift.detect(half_moved, targets=TARGETS, params={"contextual.uses": 10}, **CONTEXTUAL)
    assert found.table.set_index("word").kind[["plane_nn", "mouse"]].tolist() == ["shifted", "gained"]
    for word in CHANGED * 2:
        found.history(word)
    [told] = (line for line in capsys.readouterr().err.splitlines() if "its kind" in line)
    assert "'plane_nn' have been read, its kind is gained, and no longer shifted" in told
    assert found.table.set_index("word").kind["plane_nn"] == "gained"


def test_the_paragraph_to_cite_names_the_encoder_that_auto_chose(corpus, tmp_path):
    lexshift.detect(corpus, targets=TARGETS, jobs=1).report(page := tmp_path / "page.html")
    assert "with min_count 5, encoder corpus." in page.read_text("utf-8")


def test_a_search_tests_chance_once(tmp_path, monkeypatch):
    early, late = topical()
    text = corpus_of([[*early, *["newcomer"] * 2], [*late, *["newcomer"] * 12]], tmp_path / "corpus")
    tested, test = [], chance._test
    monkeypatch.setattr(chance, "_test", lambda *arguments: tested.append(arguments) or test(*arguments))
    assert "newcomer" in set(lexshift.detect(text, **CONTEXTUAL).table.word) and len(tested) == 1


def test_no_word_that_is_common_on_one_side_falls_between_the_lists(tmp_path):
    early, late = topical(sentences=1500)
    for number, rare in enumerate(range(0, 30, 3)):
        for period, uses in ((early, rare), (late, 45)):
            for at in range(uses):
                period[number + 31 * at].append(f"guest{'abcdefghij'[number]}")
    found = lexshift.detect(corpus_of([early, late], tmp_path / "corpus"))
    guests = found.table[found.table.word.str.startswith("guest")].set_index("word")
    assert (list(found.appeared.word), len(guests)) == (["guesta"], 9)
    assert guests.warning["guestb"] == "cannot tell: 3 uses in period 1"
    assert guests.score.notna().sum() == 8


def test_it_joins_an_ensemble(corpus):
    params = {"tri.dim": 40, "ensemble.models": ["tri", "contextual"]}
    for targets in (TARGETS, None):
        table = lexshift.detect(
            corpus, targets=targets, params=params, **CONTEXTUAL | {"model": "ensemble"}
        ).table
        assert set(table.word[:2]) == set(CHANGED)
        assert table.kind[0] == "both"


def test_many_periods_say_when(tmp_path):
    early, late = topical(sentences=500, seed=1), topical(sentences=500, seed=2)
    corpus = corpus_of([early[0], late[0], early[0][::-1], early[1], late[1]], tmp_path / "corpus")
    table = lexshift.detect(corpus, targets=TARGETS, threshold="mu", **CONTEXTUAL).table
    assert table.change_period.tolist()[:2] == ["period 4"] * 2
    assert table.change_period[2:].isna().all()


def test_a_key_follows_the_wording_the_encoder_and_the_search_but_not_the_device(corpus, monkeypatch):
    def key(text=corpus, targets=("mouse",), search=None, name="contextual", **values):
        settings = Settings(runs=1).updated({"contextual.encoder": "corpus", **values})
        return plan(text, targets, settings, name, search)[0][0].key

    plain, shouted = (lexshift.read_corpus(["A mouse ran."], [text]) for text in ("It ran.", "IT ran!"))
    assert key(plain, name="tri") == key(shouted, name="tri")
    keys = [key(), key(plain), key(shouted), key(contextual={"encoder": "another"}), key(targets=())]
    keys += [key(targets=(), search=Search(stop_words=["mouse"]))]
    assert len(set(keys)) == len(keys)
    monkeypatch.setenv("LEXSHIFT_DEVICE", "cuda")
    monkeypatch.setenv("LEXSHIFT_BATCH_TOKENS", "5")
    assert key(twec={"dim": 9}) == keys[0]
    assert code_of(Settings(), "contextual") != code_of(Settings().updated({"twec.dim": 9}), "contextual")


@pytest.mark.parametrize("options", [{"senses": True}, {"model": "contextual"}])
def test_a_missing_extra_is_named_before_the_text_is_read(options, monkeypatch):
    monkeypatch.setattr(weights, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"make encoders.*--encoder corpus"):
        lexshift.detect("absent.txt", encoder="somebody/bert", **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": "senses"}, "needs a model that finds senses"),
        ({"threshold": "senses:5-2"}, "a smaller and a larger count"),
        ({"senses": -1}, "True, False or a number"),
        ({"params": {"contextual.witness": "contextual"}}, "one static model"),
    ],
)
def test_what_cannot_work_is_refused(corpus, options, message):
    with pytest.raises(InputError, match=message):
        lexshift.detect(corpus, **STATIC | options)


def test_an_encoder_without_a_use_is_refused_and_an_unknown_word_gets_a_hint(corpus):
    with pytest.raises(InputError, match="encoder has no effect on tri"):
        lexshift.detect(corpus, encoder="corpus", **STATIC)
    static = lexshift.detect(corpus, **STATIC)
    assert "kind" not in static.table
    with pytest.raises(InputError, match="Did you mean 'mouse'"):
        static.senses("mousse")
