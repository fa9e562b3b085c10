"""The parts of the script that tunes the encoders on which their figures rest."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from awkward_uses import PASSAGES

from lexshift.encoders.manifest import manifests
from lexshift.encoders.tuning import write_tuning

pytest.importorskip("torch", reason="the extra `encoders` is not installed: run `make encoders`")


@pytest.fixture(autouse=True)
def importable_scripts(monkeypatch):
    for folder in ("benchmarks", "scripts/tuning"):
        monkeypatch.syspath_prepend(Path(__file__).parents[2] / folder)


@pytest.mark.parametrize("name", ["english", "careful-english"])
def test_the_network_that_is_tuned_is_the_one_that_is_run(name, exact_vectors):
    from network import Network

    manifest, passages = manifests()[name], list(PASSAGES.values())
    network = Network(
        manifest.base, manifest.commit, manifest.depth, manifest.context_depth, tuning=manifest.tuning
    )
    ours = exact_vectors(manifest, passages)
    np.testing.assert_allclose(network.states(passages, 16), ours, rtol=2e-3, atol=1e-4)


def test_changes_of_low_rank_are_written_as_they_were_learnt(tmp_path):
    import torch
    from network import Network

    manifest, passages = manifests()["english"], [PASSAGES["alone"]]
    learning = Network(manifest.base, manifest.commit, 2, 1)
    before = learning.states(passages, 12)
    learning.thaw(1, 4)
    torch.manual_seed(0)
    learning.changes = {name: 0.1 * torch.randn(own.shape) for name, own in learning.changes.items()}
    write_tuning(tmp_path / "a.npz", {name: own.numpy() for name, own in learning.changes.items()}, {})
    written = Network(manifest.base, manifest.commit, 2, 1, tuning=tmp_path / "a.npz").states(passages, 12)
    learnt = learning.states(passages, 12)
    assert (written - learnt).norm() < 0.1 * (learnt - before).norm()


def test_a_lemma_that_is_left_out_keeps_no_label_in_any_form_or_phrase():
    from sentences import Word, without

    lemmas = {"planes": "plane", "plane tree": "plane_tree", "Plane": "person", "wing": "wing"}
    words = without([Word(form, lemma, "NOUN", 1, "entry.1") for form, lemma in lemmas.items()], {"plane"})
    assert [word.form for word in words] == list(lemmas)
    assert [word.form for word in words if word.is_labelled or word.tag] == ["wing"]


def test_a_word_in_anothers_place_is_driven_from_its_own_senses():
    import torch
    from inventory import Inventory
    from likeness import Pairs
    from sentences import Word

    def loss(word, cosine):
        pairs, one = Pairs(Inventory(SimpleNamespace(synsets=[], senses={}))), torch.ones(1)
        pairs(torch.tensor([[1.0, 0.0]]), [(Word("bank", "bank", "NOUN", None, "bank.1"), "bank")], one)
        return pairs(torch.tensor([[cosine, (1 - cosine**2) ** 0.5]]), [(word, "bank")], one)

    same, stranger = Word("bank", "bank", "NOUN", None, "bank.1"), Word("bank", "dog", "NOUN", None, "dog.1")
    assert loss(same, 0.9) < loss(same, 0.1)
    assert loss(stranger, 0.9) > loss(stranger, 0.1)
