"""The shipped encoders, with their real bases: against plain transformers, and against stored vectors."""

import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from awkward_uses import AWKWARD, PASSAGES

import lexshift
from lexshift.encoders import bases
from lexshift.encoders.base import TAGS, unit
from lexshift.encoders.choice import encoder_named
from lexshift.encoders.families import as_berts
from lexshift.encoders.manifest import manifests
from lexshift.encoders.passages import Passage
from lexshift.encoders.runtime import Runtime
from lexshift.encoders.store import Store
from lexshift.encoders.transformer import Transformer
from lexshift.encoders.tuned import Tuned
from lexshift.encoders.tuning import tuned_weights, write_tuning
from lexshift.errors import InputError, LexshiftWarning

STORED = Path(__file__).with_name("stored_vectors.json")
ENGLISH = Tuned(manifests()["english"])
NO_TORCH = "the extra `encoders` is not installed: run `make encoders`"


@pytest.fixture(scope="module", params=manifests())
def encoder(request):
    return Tuned(manifests()[request.param])


@pytest.fixture
def passes(monkeypatch):
    """The number of windows in each batch that reaches the network."""
    sizes, of_batch = [], Runtime._of_batch
    monkeypatch.setattr(Runtime, "_of_batch", lambda self, b: sizes.append(len(b)) or of_batch(self, b))
    return sizes


def close(ours, theirs):
    """To the half precision in which vectors are stored."""
    np.testing.assert_allclose(ours, theirs, rtol=2e-3, atol=1e-3 * np.abs(theirs).mean())


def plain_reader(manifest, folder):
    """The function from a window's ids and its word's places to a vector, by transformers' own layers."""
    torch = pytest.importorskip("torch", reason=NO_TORCH)
    from transformers import AutoModel

    model = AutoModel.from_pretrained(folder, num_hidden_layers=manifest.depth).eval().requires_grad_(False)
    own = model.state_dict()
    weights = tuned_weights(manifest.tuning, {as_berts(name): values.numpy() for name, values in own.items()})
    model.load_state_dict({name: torch.from_numpy(weights[as_berts(name)]) for name in own})

    def read(ids, places):
        """Copies of the word's pieces follow the window. Nothing attends to them, and they alone go on."""
        order, first = [*range(len(ids)), *places], 0 if model.config.model_type == "bert" else 2

        def hold_context(layer, given, output):
            (output[0] if isinstance(output, tuple) else output)[:, : len(ids)] = given[0][:, : len(ids)]

        with ExitStack() as stack:
            for layer in model.encoder.layer[manifest.context_depth :]:
                stack.enter_context(layer.register_forward_hook(hold_context))
            if model.config.model_type == "mpnet":
                biases = model.encoder.compute_position_bias(torch.zeros(1, len(ids)))[:, :, order][
                    ..., order
                ]
                stack.enter_context(patch.object(model.encoder, "compute_position_bias", lambda _: biases))
            states = model(
                torch.tensor([ids])[:, order],
                attention_mask=(torch.arange(len(order)) < len(ids))[None].long(),
                position_ids=first + torch.tensor([order]),
            ).last_hidden_state[0, len(ids) :]
        return weights["head.weight"] @ states.mean(0).numpy() + weights["head.bias"]

    return read


@pytest.mark.parametrize(
    ("name", "changes"),
    [*((name, {}) for name in manifests()), ("careful-english", {"context_depth": 4})],
)
def test_vectors_equal_those_of_plain_transformers(name, changes, exact_vectors):
    manifest = replace(manifests()[name], **changes)
    folder = bases.fetched(manifest)
    read = plain_reader(manifest, folder)
    from transformers import PreTrainedTokenizerFast

    tokeniser = PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    passages = [PASSAGES[name] for name in AWKWARD if name != "very long"]
    for (text, start, end), ours in zip(passages, exact_vectors(manifest, passages), strict=True):
        pieces = tokeniser(text, return_offsets_mapping=True, padding=False, truncation=False)
        own = [
            at for at, (first, last) in enumerate(pieces["offset_mapping"]) if first < end and last > start
        ]
        close(ours, np.asarray(read(pieces["input_ids"], own)))


def test_vectors_equal_the_stored_ones_and_eight_bits_hardly_turn_them(encoder, exact_vectors):
    """Eight dimensions are stored."""
    stored = json.loads(STORED.read_text())[encoder.manifest.name]
    ours = exact_vectors(encoder.manifest, passages := [PASSAGES[name] for name in stored])
    assert stored.keys() == AWKWARD.keys()
    close(ours[:, :8], np.array(list(stored.values())))
    cosines = (unit(encoder.encode_alone(passages)) * unit(ours[:, : -len(TAGS)])).sum(axis=1)
    assert np.median(cosines) > 0.985 and cosines.min() > 0.9


def test_a_vector_depends_on_no_other_use_batch_or_core(encoder, corpus, tmp_path, monkeypatch):
    uses = corpus.uses_of_any(np.array([corpus.find(word) for word in ("bank", "dog")]))
    together = encoder.encode(uses)
    for name, value in {
        "LEXSHIFT_CACHE": tmp_path / "other",
        "LEXSHIFT_BATCH_TOKENS": 1,
        "OMP_NUM_THREADS": 2,
    }.items():
        monkeypatch.setenv(name, str(value))
    np.testing.assert_array_equal(encoder.encode(uses.select(slice(None, None, -5))), together[::-5])


def test_a_word_has_the_same_last_digits_alone_as_among_its_sentences_words(encoder):
    text = "They sat near the fire until it died."
    passages = [Passage(text, *word.span()) for word in re.finditer(r"\w+", text)]
    [(_, together)] = encoder.run(passages)
    np.testing.assert_array_equal([next(encoder.run([own]))[1][0] for own in passages], together)


def test_senses_lie_further_apart_than_forms_and_quotation_marks_count_for_nothing(encoder):
    early = ["They sat near the fire until it died.", 'They sat near the " fire " until it died.']
    late = ["They sat near the fires until they died.", "The boss will fire him before the week ends."]
    uses = lexshift.read_corpus(early, late, lemmatize="en").uses("fire")
    plain, quoted, plural, dismissed = unit(encoder.encode(uses))
    assert np.array_equal(plain, quoted)
    assert 1 - plain @ plural < (1 - plain @ dismissed) / 2


def test_a_tuning_is_small(encoder):
    assert encoder.manifest.tuning.stat().st_size < 15e6


def test_a_sentence_is_passed_once_for_all_its_words_and_their_tags(corpus, passes):
    uses = corpus.uses_of_any(np.arange(len(corpus.words)))
    assert len(ENGLISH.encode(uses)) == len(ENGLISH.tagged(uses)[1]) == corpus.counts.sum()
    assert sum(passes) == 16


def test_a_words_class_follows_its_context():
    early = ["We object to the plan.", "The object on the table was heavy."]
    corpus = lexshift.read_corpus(
        early, ["Yesterday Mr. Brown said so.", "She wore a brown coat to the party."]
    )
    tags = np.concatenate([ENGLISH.tagged(corpus.uses(word))[1] for word in ("object", "brown")])
    assert [TAGS[best] for best in tags.argmax(axis=1)] == ["VERB", "NOUN", "NAME", "ADJ"]
    np.testing.assert_allclose(tags.sum(axis=1), 1, rtol=1e-5)


def test_a_damaged_vector_is_encoded_again(passes):
    passages = [Passage("A bank of snow.", 2, 6), Passage("The bank closed.", 4, 8)]
    first = ENGLISH.encode_passages(passages)
    with closing(sqlite3.connect(Store(ENGLISH.store_name).path)) as database, database:
        database.execute("UPDATE vectors SET vector = zeroblob(length(vector)) WHERE rowid = 1")
    for _ in range(2):
        close(ENGLISH.encode_passages(passages), first)
        assert sum(passes) == 3


def test_another_cut_changes_a_runs_key_and_keeps_the_vectors():
    other = Tuned(replace(ENGLISH.manifest, cut=0.9))
    assert other.identity != ENGLISH.identity
    assert other.store_name == ENGLISH.store_name


def test_rounding_moves_a_weight_by_a_small_part_of_its_rows_largest_change(tmp_path):
    random = np.random.default_rng(0)
    base = {name: random.normal(size=shape).astype(np.float32) for name, shape in (("w", (4, 9)), ("b", 4))}
    tuned = {"w": base["w"] + np.float32([[0], [0.01], [0.1], [1]]) * base["w"][::-1], "b": 2 * base["b"]}
    write_tuning(
        tmp_path / "tuning.npz", {name: tuned[name] - base[name] for name in base}, {"head": base["w"]}
    )
    found = tuned_weights(tmp_path / "tuning.npz", base)
    assert (
        np.abs(found["w"] - tuned["w"]).max(axis=1) <= np.abs(tuned["w"] - base["w"]).max(axis=1) / 60
    ).all()
    assert np.array_equal(found["b"], tuned["b"])
    assert np.array_equal(found["head"], base["w"])


@pytest.fixture
def folder(tmp_path):
    """A copy of the English encoder's base."""
    (copy := tmp_path / "copy").mkdir()
    for name in ENGLISH.manifest.checksums:
        (copy / name).symlink_to(bases.fetched(ENGLISH.manifest) / name)
    return copy


def test_a_base_keeps_its_tuning_by_name_and_in_a_folder(folder, monkeypatch):
    monkeypatch.setattr(bases, "fetched", None)
    for name in ("english", ENGLISH.manifest.base, str(folder)):
        assert encoder_named(name, None, None, False).identity == ENGLISH.identity
    assert encoder_named(str(folder), None, None, False).encode_passages([PASSAGES["alone"]]).any()
    assert isinstance(encoder_named(str(folder), 3, None, False), Transformer)
    assert isinstance(encoder_named("somebody/all-MiniLM-L6-v2", None, None, False), Transformer)


def test_a_result_finds_its_encoders_folder_from_elsewhere_or_names_it(corpus, folder, tmp_path, monkeypatch):
    def senses_of(word):
        return lexshift.load(tmp_path / "result").senses(word).senses

    hub = "huggingface_hub.constants.HF_HUB_CACHE"
    with monkeypatch.context() as offline:
        offline.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        offline.setattr(hub, str(tmp_path / "no hub"))
        offline.chdir(tmp_path)
        lexshift.detect(corpus, targets=["bank", "dog"], encoder=folder.name).save("result")
        offline.chdir(tmp_path / "result")
        assert senses_of("stove")
        folder.rename(tmp_path / "moved")
        with pytest.raises(InputError, match=f"no longer in the folder {folder}"):
            senses_of("warm")
    monkeypatch.setenv("LEXSHIFT_CACHE", str(tmp_path / "another machine's"))
    assert senses_of("warm")  # from the hub's cache


def test_a_missing_folder_is_named_also_without_pytorch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("lexshift.encoders.weights.find_spec", lambda name: None)
    for name in ("minilm", str(tmp_path / "minilm")):
        with pytest.raises(InputError, match=f"folder {tmp_path / 'minilm'}"):
            encoder_named(name, None, None, False).prepare()


def test_a_base_with_another_file_is_refused_before_the_text_is_read(folder):
    (folder / "tokenizer.json").unlink()
    with pytest.raises(InputError, match=r"has no tokenizer\.json.*hf download"):
        lexshift.detect("absent.txt", model="contextual", encoder=folder)
    (folder / "tokenizer.json").write_text("{}")
    with pytest.raises(InputError, match=r"tokenizer\.json is damaged, or is not the file"):
        lexshift.detect("absent.txt", model="contextual", encoder=folder)


@pytest.mark.parametrize("options", [{"model": "contextual"}, {"model": "tri", "senses": True}])
def test_without_the_network_a_message_comes_before_any_training(
    corpus, options, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(
        InputError, match=rf"{manifests()['careful-english'].commit} --local-dir FOLDER.*--encoder corpus"
    ):
        lexshift.detect(corpus, targets=["bank", "dog", "stove"], threshold="mu", **options)
    notes = capsys.readouterr().err
    assert "(438 MB)" in notes
    assert "Training" not in notes


def test_a_device_that_the_runtime_lacks_is_named(monkeypatch):
    monkeypatch.setenv("LEXSHIFT_DEVICE", "mps")
    with pytest.raises(InputError, match="LEXSHIFT_DEVICE is 'mps'"):
        ENGLISH.encode_passages([PASSAGES["alone"]])


def test_english_gets_its_senses_without_pytorch_or_telemetry(corpus, tmp_path):
    script = """
import os, sys
import lexshift
early, late = (text.split("|") for text in sys.argv[1:])
result = lexshift.detect(early, late, targets=["bank", "dog", "stove"], model="contextual",
                         threshold="mu", runs=1, encoder="english")
print(*result.table[["word", "kind"]].iloc[0], result.analysis.inventory.model.encoder)
print(os.environ["ORT_DISABLE_TELEMETRY"], *sys.modules.keys() & {"torch", "transformers"})
"""
    periods = ["|".join(use.sentence for use in corpus.uses("bank", period)) for period in (0, 1)]
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    environment["TMPDIR"] = str(tmp_path)  # where a call that failed leaves its runs for the next
    done = subprocess.run(
        [sys.executable, "-c", script, *periods], capture_output=True, text=True, env=environment
    )
    assert done.stdout.split() == ["bank", "both", "english", "1"], done.stderr


def test_senses_of_the_former_release_stay_and_new_ones_come_with_a_warning(corpus, tmp_path):
    from lexshift.files import Format
    from lexshift.models import Contextual
    from lexshift.senses.inventory import Inventory

    (found := Inventory(corpus, Contextual(encoder="corpus"))).find(["bank"])
    with Format("lexshift senses", 1).write(tmp_path / "senses") as draft:
        np.save(draft.path / "clusters.npy", found.found.senses[corpus.find("bank")].rows)
        draft.facts.update(parameters={"encoder": ENGLISH.manifest.base}, seed=0)
    for folder in ("senses", "saved again"):
        loaded = Inventory.load(corpus, tmp_path / folder, pd.DataFrame({"word": []}))
        assert loaded.of("bank").by_id == found.of("bank").by_id
        with pytest.warns(LexshiftWarning, match="An earlier lexshift made this result"):
            loaded.of("dog" if folder == "senses" else "stove")
        loaded.save(tmp_path / "saved again")
