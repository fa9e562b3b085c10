"""Unlabelled text like our users': speeches, plays, novels, citations, and what other languages have."""

import html
import random
import re
import sqlite3
import subprocess
import tarfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import citations
import oxford
from labelled import elexis
from noise import written
from pair_sets import SETS, swewic_rows
from sentences import equal_parts, some
from wordnet import WordNet

import lexshift
from lexshift.corpus import Corpus
from lexshift.datasets.card import load_card
from lexshift.encoders.passages import passage
from lexshift.project.folders import Project
from lexshift.project.runner import prepared_dataset

_SHORTEST, _LONGEST = 20, 280  # characters
_EUROPARL = {"da": "danish", "de": "german", "el": "greek", "es": "spanish", "fi": "finnish"}
_EUROPARL |= {"fr": "french", "it": "italian", "nl": "dutch", "pt": "portuguese", "sv": "swedish"}
_SENTENCE_END = re.compile(r"(?<=\w\w\w[.!?]) |(?<= [.!?]) |。")
_COMPARED = 30  # letters
_GENESIS = {"de": "german", "fi": "finnish", "fr": "french"}
_MANUALS = Path("/usr/share/help"), Path("/usr/share/doc/debian-handbook/html")
_PARAGRAPH = re.compile(r'<p>(.*?)</p>|<div class="para">(.*?)</div>', re.DOTALL)


def chosen(data: Path, sizes: dict[str, int]) -> list[tuple[str, str]]:
    """So many characters of each source, as shuffled sentences with their languages.

    A source's name is its language, a hyphen and its kind. No sentence is in a set of pairs that is measured.
    """
    measured = {
        _letters(sentence)
        for pairs in SETS.values()
        for text in {use[0] for pair in pairs(data) for use in (pair.first, pair.second)}
        for sentence in _SENTENCE_END.split(text)
    }
    chance, found = random.Random(0), []
    for name, size in sizes.items():
        language, _, kind = name.partition("-")
        whole = (own for own in dict.fromkeys(_source(data, language, kind)) if len(own) >= _SHORTEST)
        parts = (part for own in some(list(whole), 2 * size, chance) for part in _parts(own, measured))
        taken = some(list(parts), size, chance)
        print(name, f"{sum(map(len, taken)):,} characters", flush=True)
        found += [(language, own) for own in taken]
    return chance.sample(found, len(found))


def _source(data: Path, language: str, kind: str) -> Iterable[str]:
    with TemporaryDirectory() as folder:
        match kind:
            case "addresses":
                card = load_card("sotu", Path(__file__).parents[2] / "data")
                return _sentences(prepared_dataset(Project(Path(folder)), card)[0].corpus)
            case "debates":
                files = (data / f"un-debates/{year}.jsonl.gz" for year in range(1950, 2024, 9))
                return _sentences(lexshift.read_corpus(*files, every=1))
            case "novels":
                return _sentences(lexshift.read_corpus(*sorted(data.glob("eltec-tei/ENG*.xml"))))
            case "plays":
                with tarfile.open(data / "drama/german.tar.xz") as archive:
                    archive.extractall(folder, filter="data")
                return _sentences(lexshift.read_corpus(folder, periods="1730-1800,1870-1930"))
            case "citations" if language == "ru":
                return list(_russian_citations(data / "ru-wiktionary/wikiwordnet.db"))
            case "citations":
                readers = {"en": citations.wiktionary, "la": citations.lewis_short}
                return [
                    own.text
                    for own in (readers[language](data) if language in readers else citations.littre())
                ]
            case "definitions":
                return [f"{own.words[0]}: {own.definition}" for own in WordNet().synsets]
            case "europarl":
                files = sorted((data / "europarl_raw" / _EUROPARL[language]).iterdir())
                lines = (line for file in files for line in file.read_text("utf-8").split("\n"))
                return [re.sub(r"(?<=\w)' ", "'", line) for line in lines]
            case "books":
                files = sorted((data / {"en": "gutenberg", "pt": "machado"}[language]).rglob("*.txt"))
                return [own for file in files for own in _split(file.read_text("latin-1"))]
            case "genesis":
                return _split((data / "genesis" / f"{_GENESIS[language]}.txt").read_text("latin-1"))
            case "bible":
                command = ["diatheke", "-b", "spaRV1909eb", "-f", "plain", "-k", "Genesis-Revelation"]
                verses = subprocess.run(command, capture_output=True, text=True, check=True).stdout
                return re.findall(r"\d+:\d+: (.+)", re.sub("<[^>]*>", "", verses))
            case "balanced":
                parts = oxford.labelled_sentences(data / "senses-en/semcor-masc-noad.tar.gz").values()
                return [written(words)[0] for part in parts for words in part]
            case "elexis":
                return [use.text for uses in elexis(data, language).values() for use in uses]
            case "examples":
                return [
                    row[side]["context"] for row in swewic_rows(data, "train") for side in ("first", "second")
                ]
            case "manuals":
                english = {*_manuals("C"), *_manuals("en")}  # which stands where nothing is translated
                return [own for own in _manuals(language) if own not in english]
            case "wikipedia":
                return list(_am2ico(data / "am2ico/am2ico.tar.gz", language))
    raise ValueError(f"There is no kind of text called {kind}.")


def _russian_citations(database: Path) -> Iterator[str]:
    """The Russian Wiktionary's examples, but for those with other markup than their word's and a dash."""
    with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        for [definition] in connection.execute("select definition from synsets"):
            plain = re.sub(r"{{выдел\|([^{}|]*)}}", r"\1", definition).replace("{{-}}", " — ")
            yield from re.findall(r"{{пример\|([^][{}|=<]+)(?:\||}})", plain)


def _split(text: str) -> list[str]:
    return _SENTENCE_END.split(" ".join(text.split()))


def _manuals(language: str) -> Iterator[str]:
    """GNOME's help and the Debian Administrator's Handbook, for the languages that have little else."""
    for file in sorted(file for folder in _MANUALS for file in folder.glob(f"{language}*/**/*")):
        if file.suffix in (".page", ".html"):
            for paragraph in map("".join, _PARAGRAPH.findall(file.read_text("utf-8"))):
                yield from _split(html.unescape(re.sub("<[^>]*>", "", paragraph)))


def _sentences(corpus: Corpus) -> list[str]:
    periods = range(len(corpus.periods))
    return [corpus.spans(p, at)[0] for p in periods for at in range(len(corpus.offsets(p)) - 1)]


def _am2ico(archive: Path, language: str) -> Iterator[str]:
    with tarfile.open(archive) as files:
        for file in files:
            if file.name.endswith(".tsv") and language in ("en", Path(file.name).parent.name):
                for line in files.extractfile(file).read().decode().split("\n")[1:-1]:
                    context = re.sub("</?word>", "", line.split("\t")[language == "en"])
                    yield from _SENTENCE_END.split(context)


def _parts(sentence: str, measured: set[str]) -> list[str]:
    """The sentence as an encoder is shown it, in parts that are no longer than a window."""
    if _letters(sentence) in measured:
        return []
    text = passage(sentence, 0, 0).text
    found = map(" ".join, equal_parts(text.split(), -(-len(text) // _LONGEST)))
    return [part for part in found if _SHORTEST <= len(part) <= 2 * _LONGEST]


def _letters(sentence: str) -> str:
    return "".join(filter(str.isalpha, sentence))[:_COMPARED]
