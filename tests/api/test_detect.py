import gc
import pickle
import tempfile

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

import lexshift
from corpora import CHANGED, TARGETS, topical
from lexshift import InputError, LexshiftWarning
from lexshift.models import MODELS, TRI

SMALL = {"dim": 24, "runs": 1, "jobs": 1}
EARLY, LATE = topical(sentences=3000)


@pytest.fixture(scope="module")
def corpus():
    return lexshift.read_corpus(EARLY, LATE)


@pytest.fixture(scope="module")
def result(corpus):
    return lexshift.detect(corpus, dim=24, jobs=1)


def test_the_defaults_find_the_changed_words_in_the_dictionary(result):
    table = result.table
    assert list(table)[:6] == ["word", "similarity", "score", "changed", "count_1", "count_2"]
    assert set(table.word[:2]) == set(CHANGED)
    assert table.changed[:2].all() and table.changed.sum() <= 8
    assert list(table.kind[:2]) == ["both", "both"]
    assert table.score.is_monotonic_decreasing
    assert table.count_1[0] == sum(sentence.count(table.word[0]) for sentence in EARLY)
    assert result.evaluate(CHANGED) == {
        "precision_at_10": 0.2,
        "precision_at_50": 0.04,
        "precision_at_100": 0.02,
        "average_precision": 1,
    }


@pytest.mark.parametrize("model", ["tri", "dwe", "twec", "op", "tr", "tr-all", "ensemble"])
def test_every_model_can_label_a_single_target(corpus, model):
    table = lexshift.detect(corpus, targets=["mouse"], model=model, **SMALL).table
    assert (table.word.tolist(), table.changed.tolist()) == (["mouse"], [1])
    assert table.score[0] > 2.33


def test_tr_says_when_it_turns_to_tr_all(corpus, capsys):
    assert (
        lexshift.detect(corpus, targets=TARGETS, model="tr", threshold="mu", **SMALL).settings["model"]
        == "tr"
    )
    assert "tr-all" not in capsys.readouterr().err
    assert lexshift.detect(corpus, model="TR", **SMALL).settings["model"] == "tr-all"
    assert "using tr-all" in capsys.readouterr().err


def test_paths_frames_and_sentences_give_the_same_table(tmp_path):
    texts = [[" ".join(sentence) + "." for sentence in period[:500]] for period in (EARLY, LATE)]
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for path, lines in zip(paths, texts, strict=True):
        path.write_text("\n\n".join(lines))
    frame = pd.DataFrame({"Year": [1900] * 500 + [2000] * 500, "Text": texts[0] + texts[1]})
    options = {"model": "tri", "targets": TARGETS, **SMALL}
    tables = [
        lexshift.detect(*paths, **options).table,
        lexshift.detect(list(map(str, paths)), **options).table,
        lexshift.detect(texts, **options).table,
        lexshift.detect(frame, periods=[(1890, 1910), 2000], **options).table,
    ]
    for table in tables[1:]:
        pd.testing.assert_frame_equal(
            table.loc[:, :"changed_share"], tables[0].loc[:, :"changed_share"]
        )  # the documents differ


def test_a_missing_target_keeps_its_row_and_gets_the_nearest_spelling(corpus):
    with pytest.warns(LexshiftWarning, match=r"mousse \(nearest: mouse"):
        table = lexshift.detect(
            corpus, targets=["mousse", *TARGETS], model="tri", threshold="mu", **SMALL
        ).table
    last = table.iloc[-1]
    assert (last.word, last.changed, last.count_1) == ("mousse", 0, 0)
    assert np.isnan([last.score, last.similarity]).all()
    assert table.changed[:-1].tolist() == (table.similarity[:-1] < table.similarity.mean()).tolist()


def test_rare_and_one_sided_targets_are_named():
    with pytest.warns(LexshiftWarning) as caught:
        late = [*LATE, ["blog", "rare", "the"]]
        result = lexshift.detect(
            [*EARLY, ["rare", "of"]], late, targets=["blog", "rare"], model="tri", **SMALL
        )
    messages = " ".join(str(warning.message) for warning in caught)
    assert "blog (only in period 2)" in messages
    assert result.table.set_index("word").warning["rare"] == "cannot tell: 1 use in period 1"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"targets": ["unicorn"]}, "No target is used in more than one"),
        ({"targets": "mouse"}, "give a list"),
        ({"targets": []}, "list of words"),
        ({"targets": CHANGED, "threshold": "mu-sigma"}, "at least 3 words"),
        ({"targets": CHANGED, "tags": ["nn"]}, "filter a search"),
        ({"threshold": "optimal"}, "needs gold"),
        ({"threshold": "mu:pooled"}, "several datasets"),
        ({"model": "twek"}, "Did you mean 'twec'"),
        ({"model": "op,twec"}, "one model"),
        ({"params": {"twec.negatives": 0}}, "negatives is 0"),
        ({"period": "1-2"}, "Did you mean 'periods'"),
        ({"runs": 0}, "runs is 0"),
        ({"jobs": 0}, "jobs is 0"),
    ],
)
def test_bad_input_is_refused_before_any_training(monkeypatch, options, message):
    monkeypatch.setattr(MODELS["twec"], "fit", lambda *_: pytest.fail("trained"))
    with pytest.raises(InputError, match=message):
        lexshift.detect(EARLY[:300], LATE[:300], **options)


def test_vectors_are_aligned_keyed_vectors(corpus):
    result = lexshift.detect(corpus, model="op", **SMALL)
    early, late = result.vectors.values()
    assert isinstance(early, KeyedVectors) and tuple(result.vectors) == result.periods
    for row in result.table.head(20).itertuples():
        assert early.cosine_similarities(early[row.word], late[[row.word]])[0] == pytest.approx(
            row.similarity, abs=1e-5
        )
        assert late.get_vecattr(row.word, "count") == row.count_2


def test_a_saved_result_comes_back_whole_without_unpickling(result, tmp_path, monkeypatch):
    result.save(tmp_path / "saved")
    (tmp_path / "saved").rename(tmp_path / "moved")
    for name in ("load", "loads"):
        monkeypatch.setattr(pickle, name, lambda *_, **__: pytest.fail("unpickled"))
    loaded = lexshift.load(tmp_path / "moved")
    for table in ("table", "appeared", "vanished"):
        pd.testing.assert_frame_equal(getattr(loaded, table), getattr(result, table), check_exact=True)
    assert loaded.settings == result.settings
    assert str(loaded.explain("mouse")) == str(result.explain("mouse"))
    assert np.array_equal(loaded.vectors["period 2"].vectors, result.vectors["period 2"].vectors)


def test_saving_never_costs_the_user_a_file(result, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="not a saved result"):
        result.save(tmp_path)
    result.save(tmp_path / "saved")
    (tmp_path / "saved" / "notes.txt").write_text("mine too")
    (tmp_path / "saved" / "ranking.tsv").write_text("sorted in a spreadsheet")
    with pytest.raises(InputError, match="has been edited"):
        lexshift.load(tmp_path / "saved").save(tmp_path / "saved")
    lexshift.load(tmp_path / "saved").save(tmp_path / "saved", overwrite=True)
    assert (tmp_path / "saved" / "notes.txt").read_text() == "mine too"
    assert len(lexshift.load(tmp_path / "saved").table) == len(result.table)


def test_a_damaged_result_is_refused(result, tmp_path):
    result.save(tmp_path)
    (tmp_path / "vectors" / "vectors-0.npy").write_bytes(b"cut")
    with pytest.raises(InputError, match=r"vectors-0\.npy is missing or damaged"):
        lexshift.load(tmp_path)


def test_nothing_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = lexshift.detect(EARLY, LATE, model="tri", **SMALL)
    assert "mouse" in str(result.explain("mouse"))
    del result
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_many_periods_say_when():
    early, late = topical(sentences=9000)
    periods = [period[start::3] for period in (early, late) for start in range(3)]
    table = lexshift.detect(periods, model="tri", **SMALL).table.set_index("word")
    assert table.change_period[CHANGED].tolist() == ["period 4"] * 2
    assert "count_6" in table


def test_a_model_can_be_fitted_on_its_own(corpus):
    model = TRI(dim=24).fit(corpus)
    assert corpus.words[model.ids_[model.scores_.argmax()]] in CHANGED
