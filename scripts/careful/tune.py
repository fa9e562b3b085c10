"""Tune the encoder `careful` or `careful-english`: the top layers of its base, and a projection.

    python scripts/careful/tune.py careful CORPORA src/lexshift/encoders/tunings/careful.npz

CORPORA is a clone of github.com/google-research-datasets/word_sense_disambigation_corpora: SemCor and MASC,
whose words were labelled with dictionary senses by crowd workers (Yuan, Richardson, Doherty, Evans and
Altendorf 2016; CC BY 4.0). It takes about half an hour on one core, and 5 GB of memory.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import torch
from scipy.linalg import eigh
from torch import Tensor
from torch.nn.functional import normalize, softplus
from torch.nn.utils.rnn import pad_sequence
from tuned_layers import DIM, TunedLayers, layers_read

from lexshift.encoders import bases
from lexshift.encoders.manifest import manifests
from lexshift.encoders.network import Network, States
from lexshift.encoders.passages import Passage, passage
from lexshift.progress import progress

WINDOW = manifests()["careful"].window
SENSES, USES = 5, 5  # at most, of a word and of a sense: many senses with few uses each teach the most
RIDGE = 1.5
EPOCHS, WORDS_A_STEP, WARMING_STEPS = 2, 12, 20
RATE, PROJECTION_RATE = 0.0015, 0.003  # the second is a share of the projection's own scale
LEFT_OUT = """
    afternoon attack bag ball bar bit chairman chef circle contemplation donkey edge face fiction gas graft
    grain head heel include land lane lass maxim multitude ounce part pick pin plane player prop quilt rag
    rally record relationship risk savage stab stroke thump tip tree twist word
"""  # the targets of DWUG English, so that it remains a test

Senses = list[list[Passage]]
"""The sampled uses of each of a word's senses."""


class Use(NamedTuple):
    """A use's states as the untouched encoder has them, of shape (pieces, layers, dimensions)."""

    states: Tensor
    is_pooled: Tensor
    sense: int


def labelled_uses(file: Path) -> Iterator[tuple[str, str, str, Passage]]:
    """Each labelled use's lemma, part of speech and sense, and its sentence with the lemma in its place."""
    sentences: list[list[ElementTree.Element]] = [[]]
    for token in ElementTree.parse(file).iter("word"):
        if token.get("break_level") in ("SENTENCE_BREAK", "PARAGRAPH_BREAK"):
            sentences.append([])
        sentences[-1].append(token)
    for tokens in sentences:
        text, starts = "", []
        for token in tokens:
            text += " " * (bool(text) and token.get("break_level") != "NO_BREAK")
            starts.append(len(text))
            text += token.attrib["text"]
        for token, start in zip(tokens, starts, strict=True):
            if sense := token.get("sense"):
                lemma, end = token.attrib["lemma"], start + len(token.attrib["text"])
                yield lemma, token.attrib["pos"], sense, passage(text, start, end).showing(lemma)


def sample_words(folder: Path) -> list[Senses]:
    """Nouns, verbs and adjectives with several senses, each with a few uses of its commonest ones."""
    found, left_out = defaultdict(lambda: defaultdict(list)), set(LEFT_OUT.split())
    for file in sorted(folder.rglob("*.xml")):
        for lemma, tag, sense, use in labelled_uses(file):
            if tag in ("NOUN", "VERB", "ADJ") and lemma not in left_out:
                found[lemma, tag][sense].append(use)
    words = []
    for _, uses in sorted(found.items()):
        distinct = {sense: sorted(set(own)) for sense, own in uses.items() if len(set(own)) > 1}
        senses = sorted(distinct, key=lambda sense: (-len(uses[sense]), sense))[:SENSES]
        if len(senses) > 1:
            words.append([random.Random(s).sample(distinct[s], min(USES, len(distinct[s]))) for s in senses])
    return words


def encode(words: Sequence[Senses], network: Network, depth: int) -> list[list[Use]]:
    """Each word's uses. This is the only pass through the whole encoder."""
    places = [(w, s) for w, word in enumerate(words) for s, sense in enumerate(word) for _ in sense]
    passages = [use for word in words for sense in word for use in sense]
    texts = [network.pieces(use, WINDOW, pools_all=False) for use in passages]
    encoded = [[] for _ in words]
    with progress("Encoding the labelled uses", len(texts)) as advance:
        for batch in network.batches(texts):
            values, is_text, is_pooled = network.states([texts[index] for index in batch], layers_read(depth))
            for row, (word, sense) in enumerate(places[index] for index in batch):
                own = values[:, row, is_text[row]].transpose(0, 1).half()
                encoded[word].append(Use(own, is_pooled[row, is_text[row]], sense))
            advance(len(batch))
    return encoded


def together(words: Sequence[list[Use]]) -> States:
    uses = [use for word in words for use in word]
    is_pooled = pad_sequence([use.is_pooled for use in uses], batch_first=True)
    is_text = torch.arange(is_pooled.shape[1]) < torch.tensor([len(use.states) for use in uses])[:, None]
    values = pad_sequence([use.states for use in uses], batch_first=True).permute(2, 0, 1, 3)
    return States(values, is_text, is_pooled)


def first_projection(words: Sequence[list[Use]], vectors: Tensor) -> Tensor:
    """The directions in which one word's senses differ most, relative to how much uses of one sense do."""
    scale, within, between = vectors.std(dim=0), [], []
    for word, own in zip(words, (vectors / scale).split(list(map(len, words))), strict=True):
        senses = torch.tensor([use.sense for use in word])
        means = torch.stack([own[senses == sense].mean(dim=0) for sense in senses.unique()])
        within.append(own - means[senses])
        between.append(means - means.mean(dim=0))
    noise, signal = (torch.cat(rows).T.cov(correction=0) for rows in (within, between))
    noise += RIDGE * noise.diagonal().mean() * torch.eye(len(scale))
    projection = torch.from_numpy(eigh(signal, noise)[1][:, -DIM:].copy()) / scale[:, None]
    return projection / (vectors @ projection).std(dim=0).mean()


def loss(words: Sequence[list[Use]], vectors: Tensor, logistic: Tensor) -> Tensor:
    """How badly one curve for all words tells from two uses' cosine whether they have the same sense."""
    word, sense = torch.tensor([(n, use.sense) for n, uses in enumerate(words) for use in uses]).T
    cosines = normalize(vectors) @ normalize(vectors).T
    is_pair = (word[:, None] == word).fill_diagonal_(False)
    logits, errors = logistic[0] * (cosines - logistic[1]), []
    for sign, pairs in ((-1, is_pair & (sense[:, None] == sense)), (1, is_pair & (sense[:, None] != sense))):
        errors.append(((softplus(sign * logits) * pairs).sum(dim=1) / pairs.sum(dim=1)).mean())
    # Different words should stay unrelated, or the vectors would crowd into a few directions.
    return (sum(errors) + cosines[word[:, None] != word].square().mean()) / 2


def tune(tuned: TunedLayers, words: list[list[Use]]) -> None:
    steps = range(0, len(words), WORDS_A_STEP)
    with torch.no_grad():
        vectors = torch.cat([tuned.eval().unprojected(together(words[n : n + WORDS_A_STEP])) for n in steps])
        tuned.projection.copy_(first_projection(words, vectors))
    centre, logistic = vectors.mean(dim=0), torch.nn.Parameter(torch.tensor([5.0, 0.5]))
    optimiser = torch.optim.Adam(
        [
            {"params": tuned.layers.parameters(), "lr": RATE},
            {"params": [tuned.projection], "lr": PROJECTION_RATE * tuned.projection.std().item()},
            {"params": [logistic], "lr": 0.01},
        ]
    )
    total = EPOCHS * len(steps)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(1, (step + 1) / WARMING_STEPS) * (1 - step / total)
    )
    tuned.train()
    with progress("Tuning", total) as advance:
        for epoch in range(EPOCHS):
            shuffled = random.Random(epoch).sample(words, len(words))
            for some in (shuffled[start : start + WORDS_A_STEP] for start in steps):
                if len(some) > 1:
                    optimiser.zero_grad()
                    vectors = (tuned.unprojected(together(some)) - centre) @ tuned.projection
                    loss(some, vectors, logistic).backward()
                    torch.nn.utils.clip_grad_norm_(tuned.parameters(), 1)
                    optimiser.step()
                    schedule.step()
                advance(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("encoder", choices=["careful", "careful-english"])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--base", type=Path, help="a folder with another XLM-R or MPNet")
    parser.add_argument("--depth", type=int, help="the last layer to use")
    asked = parser.parse_args()
    manifest = manifests()[asked.encoder]
    depth = asked.depth or max(manifest.read)
    if not (words := sample_words(asked.corpora)):
        parser.error(f"{asked.corpora} has no XML files with labelled senses.")
    print(f"{sum(len(sense) for word in words for sense in word):,} uses of {len(words):,} words")
    network = Network(asked.base or bases.fetched(manifest), depth, "cpu")
    torch.manual_seed(0)
    tuned = TunedLayers(network.model)
    tune(tuned, encode(words, network, depth))
    fitted = {name: values.half().numpy() for name, values in tuned.state_dict().items()}
    np.savez_compressed(asked.out, version=1, depth=depth, **fitted)


if __name__ == "__main__":
    main()
