"""Our vectors against plain transformers, with a real model."""

import json
import shutil
import unicodedata

import numpy as np
import pytest

import lexshift
from lexshift.encoders import weights
from lexshift.encoders.passages import Passage
from lexshift.encoders.transformer import Transformer
from lexshift.errors import InputError

torch = pytest.importorskip("torch", reason="the extra `encoders` is not installed: run `make encoders`")

NAME = "sentence-transformers/all-MiniLM-L6-v2"
LAYER = 4
AWKWARD = {  # left, match, right, word
    "first word": ("", "Banks", " lend money.", "bank"),
    "last word": ("We sat on the ", "bank", "", "bank"),
    "alone": ("", "bank", "", "bank"),
    "several pieces": ("Such ", "photosynthesizers", " thrive.", "photosynthesizer"),
    "decomposed accents": (
        "Rene\u0301e's cre\u0300me at the ",
        "cafe\u0301",
        " was e\u0301lite.",
        "cafe\u0301",
    ),
    "emoji before": ("👩‍👩‍👧 🏦 the ", "bank", " closed.", "bank"),
    "the word twice": ("A bank is no ", "bank", " of snow.", "bank"),
    "in brackets": ('He wrote\n\t("', "bank", '").', "bank"),
    "very long": ("far and wide " * 2000 + "by the ", "bank", " of the river" + ", on and on" * 2000, "bank"),
}


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXSHIFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="module")
def plain():
    """One text at a time through the whole model. The parts are tokenised apart, so no span is needed."""
    from transformers import AutoModel, AutoTokenizer

    folder = weights.folder_of(NAME)
    tokeniser, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)

    def states(left, middle, right, window):
        parts = (unicodedata.normalize("NFC", part) for part in (left, middle, right))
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


@pytest.mark.parametrize("layers", [[LAYER], [2, LAYER]])
def test_vectors_equal_those_of_plain_transformers(plain, layers):
    passages = [Passage(*parts) for parts in AWKWARD.values()]
    for passage, ours in zip(passages, Transformer(NAME).encode_passages(passages, layers), strict=True):
        states, own = plain(passage.left, passage.word, passage.right, 20)
        close(ours, states[layers][:, own].mean(axis=(0, 1)))


def test_a_window_wider_than_the_model_is_narrowed(plain):
    passage = Passage(*AWKWARD["very long"])
    states, own = plain(passage.left, "bank", passage.right, (510 - 3) // 2)
    close(Transformer(NAME, window=1000).encode_passages([passage], [LAYER])[0], states[LAYER, own][0])


def test_a_word_that_the_tokeniser_drops_still_gets_a_vector():
    passages = [Passage("", "\u200b", "", "\u200b"), Passage("a ", "\u200b", " b", "\u200b")]
    assert np.linalg.norm(Transformer(NAME).encode_passages(passages, [LAYER]), axis=1).min() > 1


@pytest.fixture(scope="module")
def corpus():
    river = ["muddy", "steep", "grassy", "far", "sandy", "wet", "rocky", "green"]
    money = ["loan", "mortgage", "cheque", "salary", "credit", "deposit", "debt", "payment"]
    ending = "and the old dog slept near the warm stove all day"
    return lexshift.read_corpus(
        [f"We fished from the {word} bank of the river, {ending}." for word in river],
        [f"The Bank refused my {word} at a high interest, {ending}." for word in money],
    )


def test_uses_of_a_corpus_have_their_word_in_place(plain, corpus):
    uses = corpus.uses("slept")
    for use, ours in zip(uses, Transformer(NAME).encode(uses), strict=True):
        states, own = plain(use.left, "slept", use.right, 20)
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


def test_xl_lexemes_manner_marks_the_word_as_written_and_averages_the_last_layer(plain):
    encoder = Transformer(NAME, marks_word=True)
    passages = [Passage(*AWKWARD[name]) for name in ("first word", "very long")]
    for passage, ours in zip(passages, encoder.encode_passages(passages, encoder.layers), strict=True):
        states, _ = plain(passage.left, f"<t> {passage.match} </t>", passage.right, 60)
        close(ours, states[-1].mean(axis=0))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"auto_map": {"AutoModel": "own.Model"}, "num_hidden_layers": 2}, "code of its own"),
        ({"model_type": "t5", "is_encoder_decoder": True}, "BERT-like"),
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


def test_without_the_network_a_downloaded_model_works_and_another_gets_a_message(monkeypatch):
    folder = weights.folder_of(NAME)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert weights.folder_of(NAME) == folder
    for name in ("nobody/nothing", "./no such folder"):
        with pytest.raises(InputError, match=r"not a folder, and could not be downloaded.*--encoder corpus"):
            lexshift.detect("absent.txt", model="contextual", encoder=name)
