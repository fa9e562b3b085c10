"""Fit an encoder's sense projection, and write it where lexshift looks for it.

    python scripts/fit_projection.py CORPORA FacebookAI/xlm-roberta-base --layers 8 9 10

CORPORA is a clone of github.com/google-research-datasets/word_sense_disambiguation_corpora: SemCor and MASC,
whose words were labelled with dictionary senses by crowd workers (Yuan, Richardson, Doherty, Evans and
Altendorf 2016; CC BY 4.0). It takes about eight minutes on one core.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from scipy.linalg import eigh

from lexshift.encoders.base import Vectors
from lexshift.encoders.passages import Passage
from lexshift.encoders.projection import projection_file
from lexshift.encoders.transformer import Transformer
from lexshift.progress import progress

WORDS, SENSES, USES, FEWEST_USES = 900, 3, 3, 4  # many senses with few uses each teach the most
DIM, RIDGE = 48, 1.0
LEFT_OUT = """
    afternoon attack bag ball bar bit chairman chef circle contemplation donkey edge face fiction gas graft
    grain head heel include land lane lass maxim multitude ounce part pick pin plane player prop quilt rag
    rally record relationship risk savage stab stroke thump tip tree twist word
"""  # the targets of DWUG English, so that it remains a test

Word = list[list[Passage]]
"""The sampled uses of each of a word's senses."""


def labelled_uses(file: Path) -> Iterator[tuple[str, str, Passage]]:
    """Each labelled use's part of speech, its sense, and its sentence."""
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
                match, lemma = token.attrib["text"], token.attrib["lemma"]
                yield (
                    token.attrib["pos"],
                    sense,
                    Passage(text[:start], match, text[start + len(match) :], lemma),
                )


def sample_words(folder: Path) -> list[Word]:
    """Nouns, verbs and adjectives with several senses, each with a few uses of its commonest ones."""
    found, left_out = defaultdict(lambda: defaultdict(list)), set(LEFT_OUT.split())
    for file in sorted(folder.rglob("*.xml")):
        for tag, sense, passage in labelled_uses(file):
            if tag in ("NOUN", "VERB", "ADJ") and passage.word not in left_out:
                found[passage.word, tag][sense].append(passage)
    words = []
    for _, uses in sorted(found.items()):
        senses = sorted((s for s in uses if len(uses[s]) >= FEWEST_USES), key=lambda s: (-len(uses[s]), s))
        if len(senses) > 1:
            words.append([random.Random(s).sample(sorted(uses[s]), USES) for s in senses[:SENSES]])
    random.Random(0).shuffle(words)
    return words[:WORDS]


def fit(words: list[Vectors], dim: int = DIM) -> Vectors:
    """The directions in which one word's senses differ most, relative to how much uses of one sense do.

    Each word's vectors have the shape (senses, uses, dimensions).
    """
    scale = np.concatenate(words).std(axis=(0, 1))
    words = [word / scale for word in words]
    within = np.concatenate([word - word.mean(axis=1, keepdims=True) for word in words]).reshape(
        -1, len(scale)
    )
    between = np.concatenate([word.mean(axis=1) - word.mean(axis=(0, 1)) for word in words])
    noise, signal = within.T @ within / len(within), between.T @ between / len(between)
    noise += RIDGE * noise.diagonal().mean() * np.eye(len(scale))
    _, directions = eigh(signal, noise)
    return directions[:, ::-1][:, :dim] / scale[:, None]


def save(encoder: str, layers: list[int], matrix: Vectors) -> Path:
    file = projection_file(encoder)
    np.savez_compressed(file, version=1, encoder=encoder, layers=layers, matrix=matrix.astype("f2"))
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("encoder")
    parser.add_argument("--layers", type=int, nargs="+", required=True, help="whose vectors are averaged")
    asked = parser.parse_args()
    encoder, words, vectors = Transformer(asked.encoder), sample_words(asked.corpora), []
    if not words:
        parser.error(f"{asked.corpora} has no XML files with labelled senses.")
    with progress("Encoding the labelled uses", len(words)) as advance:
        for start in range(0, len(words), 100):
            some = words[start : start + 100]
            rows = encoder.encode_passages([use for w in some for sense in w for use in sense], asked.layers)
            vectors += np.split(rows.reshape(-1, USES, rows.shape[1]), np.cumsum(list(map(len, some)))[:-1])
            advance(len(some))
    print(save(asked.encoder, asked.layers, fit(vectors)))


if __name__ == "__main__":
    main()
