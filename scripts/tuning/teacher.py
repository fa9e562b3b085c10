"""Sentences that nobody has labelled, whose words a finished encoder gives vectors to aim at.

They are AM2iCo's, from Wikipedia. Where an English word and a word of another language have one meaning, the
other word aims at the English word's vector, which is how the senses of English carry over.
"""

import random
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path

import simplemma
import torch
from network import Network
from noise import written
from sentences import QUOTES, Sentence, Word, is_among
from torch import Tensor
from torch.nn.functional import normalize

from lexshift.encoders.base import TAGS
from lexshift.encoders.passages import Passage

_MARKED = re.compile(r"(.*)<word>(.*)</word>(.*)")
_REACH, _CHARACTERS = 12, 80  # to each side of the marked word
_LETTERS_UNSPACED = 20  # of Chinese and Japanese, to each side

Taught = tuple[list[Sentence], list[Sentence], Tensor]
"""English sentences, those of other languages, and the vectors whose rows their words name."""


def taught(archive: Path, teacher: Network, left_out: set[str], size: int) -> Taught:
    """So many English sentences and their partners. Those whose marked word is no name come first."""
    pairs = list(dict(_pairs(archive)).items())
    random.Random(0).shuffle(pairs)
    pairs = sorted(pairs, key=lambda pair: (pair[1] is None, pair[0][1][:1].isupper()))[:size]
    english = [
        [Word(form, _lemma(form)) for form in (*before, word, *after)] for (before, word, after), _ in pairs
    ]
    passages, places = [], []
    for number, words in enumerate(english):
        text, spans = written(words)
        wanted = [at for at, w in enumerate(words) if w.form[0].isalpha() and not is_among(w, left_out)]
        passages += [Passage(text, *spans[at]) for at in wanted]
        places += [(number, at) for at in wanted]
    outputs = teacher.states(passages, _REACH)
    vectors, tags = outputs[:, : -len(TAGS)], outputs[:, -len(TAGS) :].argmax(dim=1).tolist()
    for row, ((number, at), tag) in enumerate(zip(places, tags, strict=True)):
        english[number][at] = english[number][at]._replace(
            tag=TAGS[tag], taught=None if TAGS[tag] == "OTHER" else row
        )
    foreign = [
        [*map(Word, other[0]), word._replace(form=other[1], lemma=other[1]), *map(Word, other[2])]
        for words, ((before, *_), other) in zip(english, pairs, strict=True)
        if other and (word := words[len(before)]).taught is not None
    ]
    return english, foreign, normalize(vectors - vectors.mean(dim=0)).to(torch.float16)


def _pairs(archive: Path) -> Iterator[tuple[tuple, tuple | None]]:
    """Each English use, and its partner if the two have one meaning."""
    with tarfile.open(archive) as files:
        for file in files:
            if file.name.endswith(".tsv"):
                reach = _LETTERS_UNSPACED if Path(file.name).parent.name in ("zh", "ja") else _CHARACTERS
                for line in files.extractfile(file).read().decode().split("\n")[1:-1]:
                    other, english, label = line.split("\t")
                    yield _cropped(english, _CHARACTERS), _cropped(other, reach) if label == "T" else None


def _cropped(text: str, characters: int) -> tuple[tuple[str, ...], str, tuple[str, ...]]:
    before, word, after = _MARKED.fullmatch(text).groups()
    sides = before[-characters:].split(), after[:characters].split()
    if characters == _CHARACTERS:  # the outermost words may have been cut in two
        sides = sides[0][len(before) > characters :], sides[1][: len(sides[1]) - (len(after) > characters)]
    before, after = (tuple(form for form in side if form not in QUOTES) for side in sides)
    return before[-_REACH:], word.strip(), after[:_REACH]


def _lemma(form: str) -> str:
    return simplemma.lemmatize(form.lower(), "en").lower() if form else form
