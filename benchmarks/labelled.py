"""Uses whose senses people have labelled, from which `contrasts.py` makes its datasets."""

import gzip
import re
import tarfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import citations
import pandas as pd
from citations import Citation

_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
_AMPLE = 10  # citations of one sense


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
    """The French citations of the lemmas that no tuning has met. A third, by lot, are the part `dev`."""
    return _cited(unmet_citations(citations.littre()), part)


def lewis_short(data: Path, part: str) -> Words:
    """The same for Latin."""
    return _cited(unmet_citations(citations.lewis_short(data)), part)


def is_unmet(lemma: str) -> bool:
    """True for the fifth of the lemmas of ELEXIS and of the dictionaries whose labels no tuning may meet."""
    return lot(lemma.lower()) % 5 == 0


def unmet_citations(cited: Iterable[Citation]) -> list[Citation]:
    """Those of the unmet lemmas, and of all that have enough in two senses for a matched contrast."""
    senses = defaultdict(Counter)
    for citation in (cited := list(cited)):
        senses[citation.lemma][citation.sense] += 1
    ample = {lemma for lemma, own in senses.items() if sum(n >= _AMPLE for n in own.values()) > 1}
    return [citation for citation in cited if citation.lemma in ample or is_unmet(citation.lemma)]


def _cited(cited: list[Citation], part: str) -> Words:
    words: Words = defaultdict(list)
    for own in cited:
        if (lot(own.lemma) % 3 == 0) == (part == "dev"):
            words[own.lemma, ""].append(Labelled(" ".join(own.sense), None, own.text, own.start, own.end))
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
