"""The parts of the script that tunes the encoder `english` on which its figures rest."""

from pathlib import Path

import numpy as np
import pytest
from awkward_uses import PASSAGES

from lexshift.encoders.manifest import manifests
from lexshift.encoders.tuned import Tuned

pytest.importorskip("torch", reason="the extra `encoders` is not installed: run `make encoders`")


@pytest.fixture(autouse=True)
def importable_scripts(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts/tuning")


def test_the_network_that_is_tuned_is_the_one_that_is_run():
    from finish import reader
    from network import Network

    manifest, passages = manifests()["english"], list(PASSAGES.values())
    encode = reader(manifest.tuning, Network(manifest.base, manifest.commit, max(manifest.read), 1))
    np.testing.assert_allclose(
        encode(passages), Tuned(manifest).encode_passages(passages), rtol=2e-3, atol=1e-4
    )


def test_a_lemma_that_is_left_out_keeps_no_label_in_any_form_or_phrase():
    from sentences import Word, without

    lemmas = {"planes": "plane", "plane tree": "plane_tree", "Plane": "person", "wing": "wing"}
    words = without([Word(form, lemma, "NOUN", 1, "entry.1") for form, lemma in lemmas.items()], {"plane"})
    assert [word.form for word in words] == list(lemmas)
    assert [word.form for word in words if word.is_labelled or word.tag] == ["wing"]


def test_a_word_in_anothers_place_is_driven_from_its_own_senses():
    import torch
    from pairs import Pairs
    from sentences import Word

    def loss(word, cosine):
        pairs, one = Pairs(), torch.ones(1)
        pairs(torch.tensor([[1.0, 0.0]]), [(Word("bank", "bank", "NOUN", None, "bank.1"), "bank")], one)
        return pairs(torch.tensor([[cosine, (1 - cosine**2) ** 0.5]]), [(word, "bank")], one)

    same, stranger = Word("bank", "bank", "NOUN", None, "bank.1"), Word("bank", "dog", "NOUN", None, "dog.1")
    assert loss(same, 0.9) < loss(same, 0.1)
    assert loss(stranger, 0.9) > loss(stranger, 0.1)
