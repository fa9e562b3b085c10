"""SemCor and MASC with the senses of the New Oxford American Dictionary, which are coarser than WordNet's."""

import tarfile
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from sentences import QUOTES, Sentence, Word
from wordnet import TAGS

_LETTERS_AROUND = 14


def labelled_sentences(archive: Path) -> dict[str, list[Sentence]]:
    """The sentences of `semcor` and of `masc`."""
    found = {"semcor": [], "masc": []}
    with tarfile.open(archive) as files:
        for file in files:
            if file.name.endswith(".xml"):
                found["masc" if "masc/" in file.name else "semcor"] += _sentences(files.extractfile(file))
    return found


def _sentences(file: IO[bytes]) -> list[Sentence]:
    sentences = [[]]
    for token in ElementTree.parse(file).iter("word"):
        if token.get("break_level") in ("SENTENCE_BREAK", "PARAGRAPH_BREAK"):
            sentences.append([])
        if (form := token.attrib["text"]) not in QUOTES:
            tag = token.get("pos") if token.get("pos") in TAGS.values() else ""
            sense = token.get("sense", "").rpartition("/")[2] if tag else ""
            sentences[-1].append(Word(form, token.get("lemma", form.lower()), tag, None, sense))
    return [words for words in sentences if words]


def with_coarse_senses(fine: list[Sentence], coarse: list[Sentence]) -> Iterator[Sentence]:
    """SemCor with both kinds of sense. The editions' tokens differ, so a word is known by its letters."""
    labelled = {place: word for words in coarse for word, place in _places(words) if word.coarse}
    for words in fine:
        found = [(word, labelled.get(place)) for word, place in _places(words)]
        yield [
            word._replace(lemma=word.lemma if word.sense else other.lemma, coarse=other.coarse)
            if other and word.tag in TAGS.values()
            else word
            for word, other in found
        ]


def _places(words: Sentence) -> Iterator[tuple[Word, tuple[str, str, str]]]:
    """Each word, with the letters before it, its own, and those after it."""
    parts = ["".join(filter(str.isalpha, word.form.lower())) for word in words]
    text = "".join(parts)
    for word, own, end in zip(words, parts, accumulate(map(len, parts)), strict=True):
        start = end - len(own)
        yield word, (text[max(0, start - _LETTERS_AROUND) : start], own, text[end : end + _LETTERS_AROUND])
