"""The parts of the script that tunes the encoders on which their figures rest."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from awkward_uses import PASSAGES

from lexshift.encoders.manifest import manifests
from lexshift.encoders.pieces import Framing

pytest.importorskip("torch", reason="the extra `encoders` is not installed: run `make encoders`")


@pytest.fixture(autouse=True)
def importable_scripts(monkeypatch):
    for folder in ("benchmarks", "scripts/tuning"):
        monkeypatch.syspath_prepend(Path(__file__).parents[2] / folder)


@pytest.mark.parametrize("name", ["english", "careful-english"])
def test_the_network_that_is_tuned_is_the_one_that_is_run(name, exact_vectors):
    from network import Network
    from packing import packed_passages

    manifest, passages = manifests()[name], list(PASSAGES.values())
    network = Network(manifest.base, manifest.commit, manifest.depth, tuning=manifest.tuning)
    texts = packed_passages(network.tokeniser, passages, Framing.wide(16))
    ours = exact_vectors(manifest, passages)
    np.testing.assert_allclose(network.outputs(texts, manifest.context_depth), ours, rtol=2e-3, atol=1e-4)


def test_changes_of_low_rank_are_written_as_they_were_learnt(tmp_path):
    import torch
    from network import Network
    from packing import packed_passages

    manifest = manifests()["english"]
    learning = Network(manifest.base, manifest.commit, 2)
    before = learning(texts := packed_passages(learning.tokeniser, [PASSAGES["alone"]]))
    learning.thaw(1, 4)
    torch.manual_seed(0)
    learning.changes = {name: 0.1 * torch.randn(own.shape) for name, own in learning.changes.items()}
    learning.write(tmp_path / "a.npz", {})
    written = Network(manifest.base, manifest.commit, 2, tuning=tmp_path / "a.npz")(texts)
    assert (written - learning(texts)).norm() < 0.1 * (learning(texts) - before).norm()


def test_a_lemma_that_is_left_out_keeps_no_label_in_any_form_or_phrase():
    from sentences import Word, without

    lemmas = {"planes": "plane", "plane tree": "plane_tree", "Plane": "person", "wing": "wing"}
    words = without([Word(form, lemma, "NOUN", 1, "entry.1") for form, lemma in lemmas.items()], {"plane"})
    assert [word.form for word in words] == list(lemmas)
    assert [word.form for word in words if word.is_labelled or word.tag] == ["wing"]


def test_the_loss_of_pairs_is_that_of_a_plain_version():
    import torch
    from inventory import Inventory
    from likeness import Pairs
    from sentences import Word

    # The last use is `bank` in the place of `dog`, which must lie far from all senses of `bank`.
    senses = ["bank1.1", "bank1.1", "bank1.2", "bank2.1", "bank1.1", "dog.1"]
    uses = [(Word("bank", own.partition(".")[0].rstrip("12"), "NOUN", None, own), "bank") for own in senses]
    alike = [
        [None, 1, 0.1, 0, 1],
        [1, None, 0.1, 0, 1],
        [0.1, 0.1, None, 0, 0.1],
        [0, 0, 0, None, 0],
        [1, 1, 0.1, 0, None],
        [0, 0, 0, 0, 0],
    ]
    vectors = torch.nn.functional.normalize(torch.randn(6, 3, generator=torch.manual_seed(0)))
    weights = torch.tensor([1, 2, 3, 4, 5, 6.0])
    chances = (7 * (vectors @ vectors.T - 0.55)).sigmoid().numpy()

    def plain(row):
        errors = {True: [], False: []}
        for aim, chance in zip(alike[row], chances[row], strict=False):
            if aim is not None:
                errors[aim == 1].append(-aim * np.log(chance) - (1 - aim) * np.log(1 - chance))
        return sum(np.mean(own) for own in errors.values() if own)

    pairs = Pairs(Inventory(SimpleNamespace(synsets=[], senses={})), [word for word, _ in uses], 3, memory=3)
    pairs(-vectors[:3], pairs.comparisons(uses[:3], 0), weights[:3], 0)  # these will be forgotten
    pairs(vectors[:3], pairs.comparisons(uses[:3], 2), weights[:3], 2)
    found = pairs(vectors[3:], pairs.comparisons(uses[3:], 4), weights[3:], 4)
    crowding = vectors[3:].mean(dim=0).square().sum()
    expected = np.average([plain(3), plain(4), plain(5)], weights=[4, 5, 6]) + crowding.item()
    assert found.item() == pytest.approx(expected, rel=2e-3)
