from dataclasses import make_dataclass

import numpy as np
import pytest
from engine.grids import jobs_of, small_plan, small_settings, stored_files

from corpora import TARGETS, corpus_of, topical
from lexshift.engine.cache import RunCache
from lexshift.engine.executor import train
from lexshift.engine.jobs import RunIndex
from lexshift.errors import DamagedError, LexshiftWarning
from lexshift.models import MODELS


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of(topical(sentences=200), tmp_path_factory.mktemp("corpus"))


@pytest.fixture
def cache(tmp_path):
    return RunCache(tmp_path / "cache")


def runs(cache, plan):
    return [cache.run(job.key) for (job,) in plan]


def trained(cache, *plans):
    return train(jobs_of(*plans), cache, workers=1)


def test_stored_runs_are_the_models_own_and_only_the_first_keeps_vectors(corpus, cache):
    plan = small_plan(corpus, "tri", {"seed": 5})
    assert trained(cache, plan) == 2
    models = [MODELS["tri"](dim=40, random_state=seed).fit(corpus, TARGETS) for seed in (5, 6)]
    for run, model in zip(runs(cache, plan), models, strict=True):
        assert np.array_equal(
            [run.ids, run.scores, run.cosines], [model.ids_, model.scores_, model.similarity_]
        )
        assert run.from_similarity
    for stored, space in zip(cache.spaces(plan[0][0].key), models[0].spaces_, strict=True):
        assert np.array_equal(stored.ids, space.ids)
        assert np.array_equal(stored.vectors, space.vectors)
    assert len(list(cache.folder.glob("*-vectors"))) == 1


def test_a_baseline_without_randomness_is_trained_once(corpus, cache):
    plan = small_plan(corpus, "frequency", {"runs": 3})
    assert trained(cache, plan) == 1
    assert [(run.cosines, run.from_similarity) for run in runs(cache, plan)] == [(None, False)] * 3
    assert not list(cache.folder.glob("*-vectors"))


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
def test_runs_are_reused_just_when_their_settings_match(corpus, cache, changes, retrained):
    trained(cache, small_plan(corpus, "tri"))
    assert trained(cache, small_plan(corpus, "tri", changes)) == retrained


def test_runs_are_reused_just_when_text_and_targets_match(corpus, cache, tmp_path):
    trained(cache, small_plan(corpus, "tri"))
    text = topical(sentences=200)
    assert trained(cache, small_plan(corpus_of(text, tmp_path / "same"), "tri", targets=TARGETS[::-1])) == 0
    assert trained(cache, small_plan(corpus, "tri", targets=TARGETS[1:])) == 2
    text[1][7].reverse()
    assert trained(cache, small_plan(corpus_of(text, tmp_path / "other"), "tri")) == 2


def test_runs_are_not_reused_by_another_revision(corpus, cache, monkeypatch):
    trained(cache, small_plan(corpus, "tri"), small_plan(corpus, "frequency"))
    monkeypatch.setattr(MODELS["tri"], "revision", 2)
    assert trained(cache, small_plan(corpus, "tri"), small_plan(corpus, "frequency")) == 2


def test_a_new_parameter_orphans_nothing_until_it_is_set(corpus, cache, monkeypatch):
    trained(cache, small_plan(corpus, "tri"))
    later = make_dataclass("TRI", [("damping", float, 0.5)], bases=(MODELS["tri"],), kw_only=True, eq=False)
    later.__module__ = MODELS["tri"].__module__
    monkeypatch.setitem(MODELS, "tri", later)
    assert trained(cache, small_plan(corpus, "tri")) == 0
    assert trained(cache, small_plan(corpus, "tri", {"tri.damping": 0.7})) == 2


def test_a_run_that_is_first_in_any_plan_keeps_its_vectors(corpus, cache):
    plans = [small_plan(corpus, "tri", {"seed": seed}) for seed in (1, 0)]  # seed 1 is first, then second
    trained(cache, *plans)
    assert [len(cache.spaces(plan[0][0].key)) for plan in plans] == [2, 2]
    assert trained(cache, small_plan(corpus, "tri", {"seed": 2, "runs": 1})) == 1  # it had none so far


def test_the_ensemble_and_tr_without_targets_share_their_members_runs(corpus, cache):
    trained(cache, *(small_plan(corpus, name, targets=()) for name in ("tri", "tr")))
    plan = small_plan(corpus, "ensemble", {"ensemble.models": "tri,tr-all"}, targets=())
    assert trained(cache, plan) == 0


@pytest.mark.parametrize("file", ["scores.npy", "manifest.json", "vectors-1.npy"])
@pytest.mark.parametrize("damage", ["flip", "cut", "remove"])
def test_damage_is_noticed_and_repaired(corpus, cache, file, damage):
    plan = small_plan(corpus, "tri", {"runs": 1})
    trained(cache, plan)
    whole, path = stored_files(cache), min(cache.folder.glob(f"*/{file}"))
    data = bytearray(path.read_bytes())
    data[-9] ^= 1
    path.write_bytes(data[: len(data) // 2] if damage == "cut" else data)
    if damage == "remove":
        path.unlink()
    with pytest.raises(DamagedError):
        cache.spaces(plan[0][0].key) if file.startswith("vectors") else runs(cache, plan)
    with pytest.warns(LexshiftWarning, match="damaged"):
        assert trained(cache, plan) == 1
    assert stored_files(cache) == whole


def test_exported_runs_serve_another_store_and_stay_untouched(corpus, cache, tmp_path):
    plan, exported = small_plan(corpus, "tri"), RunCache(tmp_path / "exported")
    trained(cache, plan, small_plan(corpus, "frequency"))
    cache.export(RunIndex.of(plan, small_settings(), "tri"), exported.folder)
    before = stored_files(exported)
    assert before == {path: data for path, data in stored_files(cache).items() if "tri-" in str(path)}
    other = RunCache(tmp_path / "other", (exported.folder,))
    assert trained(other, small_plan(corpus, "tri", {"runs": 3})) == 1
    assert len(other.spaces(plan[0][0].key)) == 2
    assert stored_files(exported) == before
