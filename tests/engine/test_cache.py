import shutil

import numpy as np
import pytest
from engine.grids import jobs_of, small_plan, stored_files

from corpora import TARGETS, corpus_of, topical
from lexshift import fingerprint
from lexshift.engine.cache import RunStore
from lexshift.engine.executor import train
from lexshift.engine.jobs import model_code
from lexshift.errors import DamagedError, LexshiftWarning
from lexshift.models import MODELS


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of(topical(sentences=200), tmp_path_factory.mktemp("corpus"))


@pytest.fixture
def store(tmp_path):
    return RunStore(tmp_path / "store")


def trained(store, *plans):
    return train(jobs_of(*plans), store, workers=1)


def test_stored_runs_are_the_models_own_and_only_the_first_keeps_vectors(corpus, store):
    plan = small_plan(corpus, "tri", {"seed": 5})
    assert trained(store, plan) == 2
    models = [MODELS["tri"](dim=40, random_state=seed).fit(corpus, TARGETS) for seed in (5, 6)]
    for run, model in zip(store.runs(plan, "tri"), models, strict=True):
        assert np.array_equal(
            [run.ids, run.scores, run.cosines], [model.ids_, model.scores_, model.similarity_]
        )
        assert run.from_similarity
    for stored, space in zip(store.spaces(plan), models[0].spaces_, strict=True):
        assert np.array_equal(stored.ids, space.ids)
        assert np.array_equal(stored.vectors, space.vectors)
    assert len(list(store.folder.glob("*-vectors"))) == 1


def test_a_baseline_without_randomness_is_trained_once(corpus, store):
    plan = small_plan(corpus, "frequency", {"runs": 3})
    assert trained(store, plan) == 1
    assert [(run.cosines, run.from_similarity) for run in store.runs(plan, "frequency")] == [
        (None, False)
    ] * 3
    assert store.spaces(plan) == []


@pytest.mark.parametrize(
    ("changes", "retrained"),
    [
        ({}, 0),
        ({"thresholds": "gmm", "dwe.tau": 1, "neighbours": 3, "tri.sampling": "1e-3"}, 0),
        ({"runs": 3}, 1),
        ({"seed": 9}, 2),
        ({"tri.window": 4}, 2),
        ({"measure": "move"}, 2),
    ],
)
def test_runs_are_reused_just_when_their_settings_match(corpus, store, changes, retrained):
    trained(store, small_plan(corpus, "tri"))
    assert trained(store, small_plan(corpus, "tri", changes)) == retrained


def test_runs_are_reused_just_when_text_and_targets_match(corpus, store, tmp_path):
    trained(store, small_plan(corpus, "tri"))
    text = topical(sentences=200)
    assert trained(store, small_plan(corpus_of(text, tmp_path / "same"), "tri", targets=TARGETS[::-1])) == 0
    assert trained(store, small_plan(corpus, "tri", targets=TARGETS[1:])) == 2
    text[1][7].reverse()
    assert trained(store, small_plan(corpus_of(text, tmp_path / "other"), "tri")) == 2


def test_runs_are_not_reused_by_other_code(corpus, store, monkeypatch):
    trained(store, small_plan(corpus, "tri"))
    monkeypatch.setattr("lexshift.engine.jobs.model_code", lambda name: "edited")
    assert trained(store, small_plan(corpus, "tri")) == 2


def test_a_models_code_is_what_it_runs_and_nothing_else(tmp_path, monkeypatch):
    copy = shutil.copytree(
        fingerprint._PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__")
    )
    monkeypatch.setattr(fingerprint, "_PACKAGE", copy)

    def codes():
        fingerprint.fingerprint.cache_clear()
        found = {name: model_code(name) for name in MODELS}
        fingerprint.fingerprint.cache_clear()
        return found

    for file, affected in {
        "models/dwe.py": {"dwe"},
        "models/alignment.py": {"op"},
        "models/count.py": {"count", "collocation"},
        "kernels/word2vec.py": {"twec", "op", "tr", "tr-all"},
        "kernels/sparse.py": {"tri", "dwe", "op", "count", "collocation"},
        "models/vocabulary.py": set(MODELS),
        "change/measures.py": set(MODELS),
        "models/__init__.py": set(),
        "change/thresholds.py": set(),
        "cli/label.py": set(),
    }.items():
        before = codes()
        with (copy / file).open("a") as source:
            source.write("EDITED = True\n")
        assert {name for name, code in codes().items() if code != before[name]} == affected, file


def test_a_run_that_is_first_in_any_plan_keeps_its_vectors(corpus, store):
    plans = [small_plan(corpus, "tri", {"seed": seed}) for seed in (1, 0)]  # seed 1 is first, then second
    trained(store, *plans)
    assert [len(store.spaces(plan)) for plan in plans] == [2, 2]
    assert trained(store, small_plan(corpus, "tri", {"seed": 2, "runs": 1})) == 1  # it had none so far


def test_the_ensemble_and_tr_without_targets_share_their_members_runs(corpus, store):
    trained(store, *(small_plan(corpus, name, targets=()) for name in ("tri", "tr")))
    plan = small_plan(corpus, "ensemble", {"ensemble.models": "tri,tr-all"}, targets=())
    assert trained(store, plan) == 0


@pytest.mark.parametrize("file", ["scores.npy", "manifest.json", "vectors-1.npy"])
@pytest.mark.parametrize("damage", ["flip", "cut", "remove"])
def test_damage_is_noticed_and_repaired(corpus, store, file, damage):
    plan = small_plan(corpus, "tri", {"runs": 1})
    trained(store, plan)
    whole, path = stored_files(store), min(store.folder.glob(f"*/{file}"))
    data = bytearray(path.read_bytes())
    data[-9] ^= 1
    path.write_bytes(data[: len(data) // 2] if damage == "cut" else data)
    if damage == "remove":
        path.unlink()
    with pytest.raises(DamagedError):
        store.spaces(plan) if file.startswith("vectors") else store.runs(plan, "tri")
    with pytest.warns(LexshiftWarning, match="damaged"):
        assert trained(store, plan) == 1
    assert stored_files(store) == whole


def test_exported_runs_serve_another_store_and_stay_untouched(corpus, store, tmp_path):
    plan, exported = small_plan(corpus, "tri"), RunStore(tmp_path / "exported")
    trained(store, plan, small_plan(corpus, "frequency"))
    store.export(plan, exported.folder)
    before = stored_files(exported)
    assert before == {path: data for path, data in stored_files(store).items() if "tri-" in str(path)}
    other = RunStore(tmp_path / "other", (exported.folder,))
    assert trained(other, small_plan(corpus, "tri", {"runs": 3})) == 1
    assert len(other.spaces(plan)) == 2
    assert stored_files(exported) == before
