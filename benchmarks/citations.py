"""The citations under the senses of three dictionaries: Littré's, Lewis and Short's, and Wiktionary."""

import csv
import gzip
import json
import re
import struct
import tarfile
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import simplemma

LITTRE = Path("/usr/share/stardict/dic/XMLittre")  # from Debian's package stardict-xmlittre

_FRENCH_CITATION = re.compile(r'<span foreground="#0000CD">([^<]+)</span>')
# A reference, or the citation's translation, follows its comma without a space.
_LATIN_CITATION = re.compile(r"[:;] ([^:;]+?[a-z?!]),(?=[A-Za-z])")
_ASIDE = re.compile(r"\([^()]*\)")
_ABBREVIATED = re.compile(r"\w+\.(?!$)|\d")
_GRAMMAR = re.compile(
    r"\b(with|without|and|or|of|in|the|an?|to|as|so|also|hence|very|rare|rarely|only|mostly|usually|form|"
    r"used?|followed|by|for|not|ad|clause|object|subject|sense|meaning|prose|poets?|late|Latin|class|"
    r"persons?|things?|subjects|objects|general|other|which|is|but|more|most|phrase|like|from|ab|de|ex|cum|ut)\b",
    re.IGNORECASE,
)
_FEWEST_WORDS = 3


class Citation(NamedTuple):
    """A use of `lemma` that stands in `text` from `start` up to `end`.

    `sense` begins with the entry, since homonyms have one each, and goes on to ever finer divisions.
    """

    lemma: str
    sense: tuple[str, ...]
    definition: str
    text: str
    start: int
    end: int
    tag: str = ""


def littre() -> Iterator[Citation]:
    entries = gzip.decompress(LITTRE.with_suffix(".dict.dz").read_bytes())
    index = re.findall(rb"([^\0]+)\0(.{8})", LITTRE.with_suffix(".idx").read_bytes(), re.DOTALL)
    for (start, size), heading in {struct.unpack(">II", at): own.decode() for own, at in index}.items():
        lemma = heading.partition(".")[0].lower()
        for number, sense in enumerate(re.split(r"<b>\d+°</b>", entries[start : start + size].decode())[1:]):
            # An indented line begins a figure of speech or a phrase, and an empty one the word's history.
            own = re.split(r"\n\s", sense)[0]
            definition = " ".join(re.sub("<[^>]*>", "", own.partition("<span foreground")[0]).split())
            for text in _FRENCH_CITATION.findall(own):
                if span := _span(lemma, text, "fr"):
                    yield Citation(lemma, (heading, str(number)), definition, text, *span)


def lewis_short(data: Path) -> Iterator[Citation]:
    with tarfile.open(data / "dictionaries" / "lewis-short.tar.xz") as archive:
        files = [json.load(archive.extractfile(file)) for file in archive if file.name.endswith(".json")]
    for entry in (entry for entries in files for entry in entries):
        lemma, senses = _in_plain_letters(entry["key"]).rstrip("0123456789"), entry.get("senses") or [""]
        if lemma.islower() and isinstance(senses[0], str):
            for sense, definition, text in _divisions(senses, (entry["key"],), _gloss(senses[0])):
                for cited in _LATIN_CITATION.findall(_ASIDE.sub("", text)):
                    cited = " ".join(_in_plain_letters(cited).split()).removeprefix("so, ")
                    is_whole = len(cited.split()) >= _FEWEST_WORDS and not _ABBREVIATED.search(cited)
                    if is_whole and (span := _span(lemma, cited, "la")):
                        yield Citation(lemma, sense, definition, cited, *span)


def wiktionary(data: Path) -> Iterator[Citation]:
    tags = {"Noun": "NOUN", "Verb": "VERB", "Adjective": "ADJ", "Adverb": "ADV"}
    with gzip.open(data / "dictionaries" / "wiktionary-en.tsv.gz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["pos"] in tags and (span := _span(row["word"], row["example"], "en")):
                sense, definition = (row["etymology"], row["pos"] + row["sense"]), row["definition"]
                plain = _ASIDE.sub("", definition).strip()
                yield Citation(row["word"], sense, plain, row["example"], *span, tags[row["pos"]])


def _divisions(
    senses: list, outer: tuple[str, ...], gloss: str
) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """Each division's sense, gloss and text. A list holds the parts of the division before it.

    One that has no gloss differs only in grammar, and so has the sense of the division above it.
    """
    sense, definition = outer, gloss
    for number, own in enumerate(senses):
        if isinstance(own, list):
            yield from _divisions(own, sense, definition)
        else:
            found = _gloss(own)
            sense, definition = ((*outer, str(number)), found) if found and found != gloss else (outer, gloss)
            yield sense, definition, own


def _gloss(text: str) -> str:
    """The English words before the first citation, unless they speak of grammar alone."""
    phrases = re.split("[,;]", _ABBREVIATED.sub(",", _ASIDE.sub("", text).partition(":")[0] + " "))
    english = [
        phrase.strip()
        for phrase in phrases
        if re.search("[a-z]{3}", _GRAMMAR.sub("", phrase))
        and all(simplemma.is_known(word, "en") for word in re.findall(r"\w+", phrase))
    ]
    return ", ".join(english[:8])


def _span(lemma: str, text: str, language: str) -> tuple[int, int] | None:
    forms = (own for own in re.finditer(r"\w+", text) if own[0][:2].lower() == lemma[:2])
    return next((f.span() for f in forms if simplemma.lemmatize(f[0].lower(), language) == lemma), None)


def _in_plain_letters(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
