"""Untuned encoders against plain transformers, with a real model."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from awkward_uses import AWKWARD, PASSAGES

import lexshift
from lexshift.encoders import weights
from lexshift.encoders.passages import Passage
from lexshift.encoders.transformer import Transformer
from lexshift.errors import InputError

torch = pytest.importorskip("torch", reason="the extra `encoders` is not installed: run `make encoders`")

NAME = "sentence-transformers/all-MiniLM-L6-v2"
LAYER = 4


@pytest.fixture(scope="module")
def plain():
    """One text at a time through the whole model. The parts are tokenised apart, so no span is needed."""
    from transformers import AutoModel, AutoTokenizer

    folder = weights.folder_of(NAME)
    tokeniser, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)

    def states(passage, window):
        text, start, end = passage
        parts = text[:start], text[start:end], text[end:]
        before, own, after = (tokeniser(part, add_special_tokens=False)["input_ids"] for part in parts)
        before = [tokeniser.cls_token_id, *before[-window:]]
        ids = torch.tensor([before + own + after[:window] + [tokeniser.sep_token_id]])
        with torch.no_grad():
            layers = torch.cat(model(ids, output_hidden_states=True).hidden_states).numpy()
        return layers, slice(len(before), len(before) + len(own))

    return states


@pytest.fixture
def encoded(monkeypatch):
    """The size of each batch that reaches the network."""
    from lexshift.encoders.network import Network

    sizes, pooled = [], Network._pooled
    monkeypatch.setattr(
        Network, "_pooled", lambda self, b, *more: sizes.append(len(b)) or pooled(self, b, *more)
    )
    return sizes


def close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=1e-3, atol=1e-4)  # we store half precision


def test_vectors_equal_those_of_plain_transformers(plain):
    passages = [PASSAGES[name] for name in AWKWARD if name != "no spaces"]
    for passage, ours in zip(passages, Transformer(NAME).encode_passages(passages), strict=True):
        states, own = plain(passage, 20)
        close(ours, states[LAYER, own].mean(axis=0))


def test_a_window_wider_than_the_model_is_narrowed(plain):
    states, own = plain(passage := PASSAGES["very long"], (510 - 3) // 2)
    close(Transformer(NAME, layer=2, window=1000).encode_passages([passage])[0], states[2, own][0])


def test_a_word_that_the_tokeniser_drops_still_gets_a_vector():
    passages = [Passage("\u200b", 0, 1), Passage("a \u200b b", 2, 3)]
    assert np.linalg.norm(Transformer(NAME).encode_passages(passages), axis=1).min() > 1


def test_uses_of_a_corpus_have_their_word_in_place(plain, corpus):
    uses = corpus.uses("bank")
    for use, ours in zip(uses, Transformer(NAME).encode(uses), strict=True):
        states, own = plain(Passage(use.left + "bank" + use.right, use.start, use.end), 20)
        close(ours, states[LAYER, own].mean(axis=0))


def test_nothing_is_encoded_twice_and_a_kill_loses_one_batch(corpus, encoded, monkeypatch):
    from lexshift.encoders.store import Store

    uses, write = corpus.uses("bank"), Store.write
    monkeypatch.setenv("LEXSHIFT_BATCH_TOKENS", "1")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Store, "write", lambda *given: write(*given) if len(encoded) < 6 else 1 / 0)
        Transformer(NAME).encode(uses)
    monkeypatch.delenv("LEXSHIFT_BATCH_TOKENS")
    first = Transformer(NAME).encode(uses)
    assert sum(encoded) == len(uses) + 1
    assert np.array_equal(Transformer(NAME).encode(uses), first)
    assert sum(encoded) == len(uses) + 1
    Transformer(NAME, window=3).encode(uses)
    assert sum(encoded) > len(uses) + 1


def test_detect_finds_two_senses_and_another_seed_or_distance_encodes_nothing(corpus, encoded):
    options = {"targets": ["bank", "dog", "stove"], "model": "contextual", "encoder": NAME, "threshold": "mu"}
    result = lexshift.detect(corpus, runs=1, **options)
    assert result.table[["word", "changed", "kind"]].iloc[0].tolist() == ["bank", 1, "both"]
    encoded.clear()
    lexshift.detect(corpus, runs=2, seed=5, params={"contextual.distance": "prt"}, **options)
    assert not encoded


def test_a_folder_gives_the_same_vectors_and_is_known_by_its_contents(corpus, tmp_path):
    folder = tmp_path / "model"
    shutil.copytree(weights.folder_of(NAME), folder)
    uses, identity = corpus.uses("bank"), Transformer(str(folder)).identity
    close(Transformer(str(folder)).encode(uses), Transformer(NAME).encode(uses))
    (folder / "model.safetensors").write_bytes(b"cut short")
    assert Transformer(str(folder)).identity != identity
    with pytest.raises(InputError, match="cannot be loaded"):
        Transformer(str(folder)).encode(uses)


def test_xl_lexemes_manner_marks_the_word_as_written_and_averages_the_last_layer(plain, corpus):
    encoder = Transformer(NAME, marks_word=True)
    uses = corpus.uses("bank").sample(1)
    for use, ours in zip(uses, encoder.encode(uses), strict=True):
        marked = f"<t> {use.match} </t>"
        states, _ = plain(Passage(use.left + marked + use.right, use.start, use.start + len(marked)), 60)
        close(ours, states[-1].mean(axis=0))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"auto_map": {"AutoModel": "own.Model"}, "num_hidden_layers": 2}, "code of its own"),
        ({"model_type": "t5", "is_encoder_decoder": True}, "BERT-like"),
        ({"model_type": "llama", "num_hidden_layers": 4}, "only the text before it"),
        ({"model_type": "bert", "num_hidden_layers": 4, "is_decoder": True}, "only the text before it"),
        ({"model_type": "bert", "num_hidden_layers": 2}, "only 2 layers"),
        (None, "no config.json"),
    ],
)
def test_an_unfit_folder_is_refused_before_the_text_is_read(tmp_path, config, message):
    for name in ("vocab.txt", "model.safetensors"):
        (tmp_path / name).touch()
    if config:
        (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match=message):
        lexshift.detect("absent.txt", senses=True, encoder=tmp_path, params={"contextual.layer": 3})


def test_weights_that_lack_a_shard_are_not_whole(tmp_path):
    for name in ("vocab.txt", "config.json", "model-1.safetensors"):
        (tmp_path / name).touch()
    shards = {"a": "model-1.safetensors", "b": "model-2.safetensors"}
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    with pytest.raises(InputError, match=r"has no model-2\.safetensors"):
        weights.folder_of(str(tmp_path))


def test_a_saved_result_notices_that_its_encoders_folder_was_replaced(corpus, tmp_path):
    shutil.copytree(weights.folder_of(NAME), folder := tmp_path / "model")
    found = lexshift.detect(
        corpus,
        params={"contextual.layer": 4},  # without its tuning, which refuses any other files at once
        targets=["bank", "old", "stove"],
        model="tri",
        runs=1,
        threshold="mu",
        senses=True,
        encoder=folder,
    )
    found.save(tmp_path / "saved")
    (folder / "config.json").write_text((folder / "config.json").read_text().replace('"gelu"', '"relu"'))
    loaded = lexshift.load(tmp_path / "saved")
    assert loaded.senses("bank").by_id == found.senses("bank").by_id
    with pytest.raises(InputError, match="has changed since it found this result's senses"):
        loaded.senses("dog")


def test_without_the_network_a_downloaded_model_works_and_another_gets_a_message(monkeypatch):
    folder = weights.folder_of(NAME)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert weights.folder_of(NAME) == folder
    for name in ("nobody/nothing", "./no such folder"):
        with pytest.raises(InputError, match=r"not a folder, and could not be downloaded.*--encoder corpus"):
            lexshift.detect("absent.txt", model="contextual", encoder=name)


def test_quotation_marks_around_the_word_make_no_other_vector():
    case = Path(__file__).parents[1] / "readers/cases/quoted-target"
    uses = lexshift.read_corpus(case / "early.txt", case / "late.txt").uses("fire")
    assert uses[0].sentence != uses[1].sentence
    assert np.allclose(*Transformer(NAME).encode(uses), atol=1e-5)
