"""Uses whose senses people have labelled, from which `contrasts.py` makes its datasets."""

import gzip
import re
import struct
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import simplemma

LITTRE = Path("/usr/share/stardict/dic/XMLittre")  # from Debian's package stardict-xmlittre
_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
_CITATION = re.compile(r'<span foreground="#0000CD">([^<]+)</span>')


class Labelled(NamedTuple):
    """A word that stands in `text` from `start` up to `end`. `side` is its corpus, if there are two."""

    sense: str
    side: int | None
    text: str
    start: int
    end: int


Words = dict[tuple[str, str], list[Labelled]]
"""The uses of each lemma and class of word."""


def lot(text: str) -> int:
    return zlib.crc32(text.encode())


def unmet_lemmas(data: Path, part: str) -> set[str]:
    """The lemmas of `brown-masc` that no tuning has met: all of `test`, or every fourth of `dev`."""
    gold = pd.read_csv(data / "brown-masc" / "gold.tsv", sep="\t", keep_default_na=False)
    lemmas = gold.word.str.rpartition("_")[0]
    wanted = set(lemmas[gold.part == "test"])
    return set(lemmas[gold.part == "dev"][::4]) - wanted if part == "dev" else wanted


def brown_masc(data: Path, part: str) -> Words:
    wanted = unmet_lemmas(data, part)
    words: Words = defaultdict(list)
    for side, name in enumerate(("brown", "masc")):
        with gzip.open(data / "brown-masc" / f"{name}.conllu.gz", "rt", encoding="utf-8") as lines:
            for tagged, tag, use in _conllu(lines, "Sense", side):
                if (lemma := tagged.rpartition("_")[0]) in wanted:
                    words[lemma, tag].append(use)
    return words


def elexis(data: Path, language: str) -> Words:
    words: Words = defaultdict(list)
    with tarfile.open(data / "elexis-wsd" / "elexis-wsd.tar.xz") as archive:
        [name] = [name for name in archive.getnames() if name.endswith(f"-{language}_corpus.conllu")]
        for lemma, tag, use in _conllu(archive.extractfile(name).read().decode().split("\n"), "WSD", None):
            if use.sense not in ("sense-not-found", "non-content-word"):
                words[lemma.lower(), tag].append(use)
    return words


def littre(_: Path, part: str) -> Words:
    """The citations under each numbered sense of Littré's French dictionary, which no tuning has met.

    A third of the words, by lot, are the part `dev`.
    """
    entries, words = gzip.decompress(LITTRE.with_suffix(".dict.dz").read_bytes()), defaultdict(list)
    index = re.findall(rb"([^\0]+)\0(.{8})", LITTRE.with_suffix(".idx").read_bytes(), re.DOTALL)
    for (start, size), heading in {struct.unpack(">II", at): own.decode() for own, at in index}.items():
        lemma = heading.partition(".")[0].lower()
        if (lot(lemma) % 3 == 0) != (part == "dev"):
            continue
        for number, sense in enumerate(re.split(r"<b>\d+°</b>", entries[start : start + size].decode())[1:]):
            # An indented line begins a figure of speech or a phrase, and an empty one the word's history.
            for text in _CITATION.findall(re.split(r"\n\s", sense)[0]):
                forms = (own for own in re.finditer(r"\w+", text) if own[0][:2].lower() == lemma[:2])
                if form := next((f for f in forms if simplemma.lemmatize(f[0].lower(), "fr") == lemma), None):
                    words[lemma, ""].append(Labelled(f"{heading} {number}", None, text, *form.span()))
    return words


def _conllu(lines: Iterable[str], key: str, side: int | None) -> Iterator[tuple[str, str, Labelled]]:
    text, at = "", 0
    for line in lines:
        if line.startswith("# text = "):
            text, at = " ".join(line.removeprefix("# text = ").split()), 0
        elif len(cells := line.rstrip("\n").split("\t")) == 10 and cells[0].isdecimal():
            # The parts of a contraction are not in the text, and must not be sought further on.
            if (start := text.find(cells[1], at, at + len(cells[1]) + 12)) < 0:
                continue
            at = start + len(cells[1])
            if (sense := re.search(f"{key}=([^|]+)", cells[9])) and cells[3] in _CLASSES:
                yield cells[2], cells[3], Labelled(sense[1], side, text, start, at)
