"""`contextual` and senses from end to end, with the encoder that needs no download."""

import numpy as np
import pytest

import lexshift
from corpora import CHANGED, STABLE, TARGETS, corpus_of, topical
from lexshift.change.calibration import p_values, q_values
from lexshift.change.search import Search
from lexshift.encoders import weights
from lexshift.engine.jobs import code_of, plan
from lexshift.engine.settings import Settings
from lexshift.errors import InputError
from lexshift.models import Contextual

CONTEXTUAL = {"model": "contextual", "encoder": "corpus", "runs": 2, "jobs": 1}
STATIC = {"model": "tri", "dim": 40, "runs": 1, "threshold": "calibrated"}
SHORTLIST = {"contextual.shortlist": 12, "contextual.shortlist_model": "tri", "tri.dim": 40}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of(topical(sentences=1500), tmp_path_factory.mktemp("text") / "corpus")


@pytest.fixture(scope="module")
def result(corpus):
    return lexshift.detect(corpus, targets=[*TARGETS, "nowhere"], **CONTEXTUAL)


@pytest.mark.parametrize("threshold", ["calibrated:0.001", "mu-sigma", "senses", "senses:0-10"])
def test_thresholds_call_just_the_changed_words(result, threshold):
    table = result.with_threshold(threshold).table
    assert set(table.word[table.changed == 1]) == set(CHANGED)


def test_calibration_keeps_the_order_and_follows_the_peers_alone(corpus, result):
    raw, z = (result.with_threshold(name).table.set_index("word").score for name in ("mu", "calibrated"))
    assert raw.index[:2].tolist() == z.index[:2].tolist()
    alone = lexshift.detect(corpus, targets=["mouse"], threshold="calibrated", **CONTEXTUAL)
    assert alone.table.score[0] == pytest.approx(z["mouse"], rel=0.2)
    assert alone.with_threshold("fixed:0.5").table.score[0] == pytest.approx(raw["mouse"])


def test_the_table_and_the_text_say_which_sense_came_and_went(result):
    kinds = result.table.set_index("word").kind
    assert kinds.dropna().to_dict() == dict.fromkeys(CHANGED, "both") | dict.fromkeys(STABLE, "same")
    senses = result.senses("mouse")
    gained = next(sense for sense in senses.senses if sense.gained)
    assert {word[0] for word in gained.contexts} == {"m"}  # the letter of the new topic
    assert {use.period for use in gained.typical} == {"period 2"}
    text = " ".join(str(result.explain("mouse")).split())
    assert f"{gained.label} (gained) Shares period 1: 0% (0 of 50; 0%-7%)" in text


def test_senses_are_saved_and_need_no_encoder_afterwards(corpus, tmp_path, monkeypatch):
    found = lexshift.detect(corpus, senses=3, encoder="corpus", **STATIC)
    assert found.table.kind.notna().tolist()[:4] == [True, True, True, False]
    asked = found.senses("the")
    found.save(tmp_path / "saved")
    loaded = lexshift.load(tmp_path / "saved")
    assert loaded.senses("and").kind == "same"  # found now, by the same encoder
    monkeypatch.setattr(Contextual, "cluster", None)
    assert loaded.table.equals(found.table)
    assert loaded.senses("the").by_id == asked.by_id
    assert loaded.senses("mouse").senses == found.senses("mouse").senses
    assert loaded.with_threshold("mu").table.kind[0] == "both"


def test_senses_under_a_static_model_are_those_of_contextual(corpus, result):
    static = lexshift.detect(corpus, targets=TARGETS, senses=True, encoder="corpus", **STATIC)
    assert static.senses("mouse").by_id == result.senses("mouse").by_id


def test_any_use_gets_the_nearest_sense(corpus, result):
    uses, senses = corpus.uses("mouse"), result.senses("mouse")
    numbers = result.analysis.inventory.nearest("mouse", uses)
    assert len(uses) > len(senses.uses)
    assert np.array_equal(numbers[senses.has_sampled(uses)], senses.numbers)
    gained = next(sense.number for sense in senses.senses if sense.gained)
    assert np.mean((numbers == gained) == (uses.periods == 1)) > 0.97


def test_a_search_rescores_a_shortlist_and_corrects_for_the_words_passed_over(corpus):
    options = CONTEXTUAL | {"runs": 1, "threshold": "calibrated", "stop_words": ["plane_nn"]}
    table = lexshift.detect(corpus, params=SHORTLIST, **options).table
    static = lexshift.detect(corpus, stop_words=["plane_nn"], **STATIC).table
    assert set(table.word) == set(static.word[:12])
    assert (table.word[0], table.changed[0], table.kind[0]) == ("mouse", 1, "both")
    padded = np.append(p_values(table.score), np.ones(len(static) - 12))
    assert table.changed.tolist() == (q_values(padded)[:12] <= 0.1).tolist()


def test_it_joins_an_ensemble(corpus):
    params = SHORTLIST | {"ensemble.models": ["tri", "contextual"]}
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


def test_a_key_follows_the_wording_the_encoder_and_the_shortlist_but_not_the_device(corpus, monkeypatch):
    def key(text=corpus, targets=("mouse",), search=None, name="contextual", **values):
        settings = Settings(runs=1).updated({"contextual.encoder": "corpus", **values})
        return plan(text, targets, settings, name, search)[0][0].key

    plain, shouted = (lexshift.read_corpus(["A mouse ran."], [text]) for text in ("It ran.", "IT ran!"))
    assert key(plain, name="tri") == key(shouted, name="tri")
    keys = [key(), key(plain), key(shouted), key(contextual={"encoder": "another"}), key(targets=())]
    keys += [key(targets=(), twec={"dim": 9}), key(targets=(), search=Search(stop_words=["mouse"]))]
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
        ({"params": {"contextual.shortlist_model": "contextual"}}, "one static model"),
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
