"""The script that tunes the encoder `careful`, on a tiny model of its kind."""

import copy
import runpy
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from lexshift.encoders import bases, manifest
from lexshift.encoders.passages import Passage
from lexshift.encoders.runtime import Runtime

torch = pytest.importorskip("torch", reason="the extra `encoders` is not installed: run `make encoders`")

DEPTH, WIDTH = 5, 96
SCRIPTS = Path(__file__).parents[2] / "scripts/careful"
CHANGED_PARTS = {
    "query": "attention.self.query",
    "merge": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}


@pytest.fixture(autouse=True)
def importable_scripts(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)


def tiny_model(vocabulary=50):
    from transformers import AutoConfig, AutoModel

    torch.manual_seed(0)
    sizes = {
        "hidden_size": WIDTH,
        "intermediate_size": 32,
        "num_attention_heads": 4,
        "vocab_size": vocabulary,
    }
    config = AutoConfig.for_model("xlm-roberta", num_hidden_layers=DEPTH, initializer_range=0.1, **sizes)
    model = AutoModel.from_config(config).eval().requires_grad_(False)
    for name, values in model.named_parameters():
        if name.endswith("bias"):  # they start as zeros, which would hide a forgotten one
            values.normal_(0, 0.1)
    return model


def test_tuned_layers_are_the_models_own_with_the_changes_added_to_the_words_pieces():
    from tuned_layers import States, TunedLayers, layers_read

    model = tiny_model()
    plain, tuned = copy.deepcopy(model), TunedLayers(model).eval().requires_grad_(False)
    ids = torch.randint(5, 50, (2, 9))
    is_text, is_pooled = torch.arange(9) < torch.tensor([[9], [5]]), torch.zeros(2, 9, dtype=bool)
    is_pooled[0, 6], is_pooled[1, 1:4] = True, True
    states = torch.stack(model(ids, attention_mask=is_text.long(), output_hidden_states=True).hidden_states)
    given = States(states[list(layers_read(DEPTH))], is_text, is_pooled)

    def expected(text):
        alone = ids[text, is_text[text]][None]
        layers = torch.cat(plain(alone, output_hidden_states=True).hidden_states)[
            :, is_pooled[text, is_text[text]]
        ]
        return (layers[-3:].mean(dim=0) - layers[0] / 2).mean(dim=0)

    untuned = tuned.unprojected(given)
    np.testing.assert_allclose(untuned, [expected(0), expected(1)], atol=1e-5)

    # In the last layer, no other piece can see the changes, so adding them to the weights is the same.
    for name, place in CHANGED_PARTS.items():
        change = getattr(tuned.layers[-1], name)
        change.up.normal_(0, 0.3)
        plain.encoder.layer[-1].get_submodule(place).weight += (change.down @ change.up).T
    np.testing.assert_allclose(tuned.unprojected(given), [expected(0), expected(1)], atol=1e-5)
    assert (tuned.unprojected(given) - untuned).abs().max() > 0.1


def write_labelled_uses(file):
    """In Google's format. A word's sense shows in one word beside it, among others that say nothing."""
    random, lines = np.random.default_rng(0), []
    fillers = ["the", "a", "old", "new", "red", "big", "some", "very", "good", "long"]
    for lemma in [a + b for a in "bcdfghklmnprst" for b in "aeiouy"]:
        for sense in ["river", "money"] * 5:
            lines += [f'<word text="{word}"/>' for word in (*random.choice(fillers, 4), sense)]
            lines[-5] = lines[-5].replace("/>", ' break_level="SENTENCE_BREAK"/>')
            lines.append(f'<word text="{lemma}" lemma="{lemma}" pos="NOUN" sense="{lemma} {sense}"/>')
    file.write_text(f"<doc>{''.join(lines)}</doc>")


def test_the_script_writes_a_tuning_that_tells_the_senses_of_an_unseen_word_apart(tmp_path, monkeypatch):
    folder, file = tmp_path / "model", tmp_path / "tiny.npz"
    tokeniser = bases.fetched(manifest.manifests()["english"])
    tiny_model(vocabulary=30522).save_pretrained(folder)
    shutil.copy(tokeniser / "tokenizer.json", folder)
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "BertTokenizer"}')
    write_labelled_uses(tmp_path / "uses.xml")
    arguments = ["careful", tmp_path, file, "--base", folder, "--depth", DEPTH]
    monkeypatch.setattr(sys, "argv", ["tune.py", *map(str, arguments)])
    runpy.run_path(SCRIPTS / "tune.py", run_name="__main__")

    monkeypatch.setattr(manifest, "FOLDER", tmp_path)
    tiny = replace(manifest.manifests()["careful"], name="tiny", read=[0, DEPTH - 2, DEPTH - 1, DEPTH])
    openings = ["the old red big", "a new very good", "some long a the", "big good new old"]
    texts = [f"{start} {cue} bank" for cue in ("river", "money") for start in openings]

    def gap():
        """The distance between the senses' centres, in distances of a use from its own."""
        [(order, vectors)] = Runtime(tiny, folder, "cpu").run(
            [Passage(t, len(t) - 4, len(t)) for t in texts], 20
        )
        senses = vectors[np.argsort(order)].reshape(2, 4, -1)
        centres = senses.mean(axis=1, keepdims=True)
        return np.linalg.norm(centres[0] - centres[1]) / np.linalg.norm(senses - centres, axis=2).mean()

    tuned, arrays = gap(), dict(np.load(file))
    assert arrays["layers.0.query.up"].any()  # it starts as zeros
    untuned = {name: 0 * values for name, values in arrays.items() if name.endswith(".up")}
    np.savez(file, **arrays | untuned | {"projection": np.eye(WIDTH)})
    assert tuned > 1.25 * gap()
