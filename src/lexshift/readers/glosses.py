"""A dictionary's definitions: a sheet of words and definitions, or a WordNet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from lexshift.errors import InputError
from lexshift.readers import decoding, markup
from lexshift.readers.document import column_key
from lexshift.readers.remarks import Remarks
from lexshift.readers.rows import HEADER_WITHIN_ROWS, first_of, open_table
from lexshift.readers.sources import File, single_file
from lexshift.readers.spelling import normal_form

Glosses = dict[str, list[str]]
"""Each word's definitions, under its `headword`."""

_WORD_NAMES = ("word", "lemma", "headword", "term", "target")
_DEFINITION_NAMES = ("definition", "gloss", "meaning", "definitions", "sense")
_PRINCETON_FILES = ("data.noun", "data.verb", "data.adj", "data.adv")
_SYNSET = re.compile(r"\d{8} \d\d [nvasr] ([0-9a-f]{2}) ([^|]*)\| ([^\"]*)")


def read_glosses(path: Path) -> Glosses:
    """Read a sheet, a WordNet in the XML of WN-LMF, or a folder with Princeton WordNet's `data.noun`."""
    remarks, found = Remarks(), defaultdict[str, dict[str, None]](dict)
    if path.is_dir():
        files = [single_file(path / name, remarks) for name in _PRINCETON_FILES if (path / name).is_file()]
        pairs = (pair for file in files for pair in _of_princeton(file))
    else:
        file = single_file(path, remarks)
        pairs = (pair for pair in (_of_lmf if file.suffix == ".xml" else _of_sheet)(file))
    for word, definition in pairs:
        if word.strip() and definition.strip():
            found[headword(word)][" ".join(definition.split())] = None
    remarks.warn()
    if not found:
        raise InputError(
            f"{path} holds no definitions. Give a sheet with the columns word and definition, a WordNet as "
            "an .xml file, or the folder of Princeton's WordNet that has data.noun."
        )
    return {word: list(definitions) for word, definitions in found.items()}


def headword(word: str) -> str:
    return normal_form(" ".join(word.replace("_", " ").split()), True)


def _of_sheet(file: File) -> Iterator[tuple[str, str]]:
    """A row with no word goes on with the word above it, as in a dictionary."""

    def columns(cells: Sequence[str]) -> list[int]:
        keys = list(map(column_key, cells))
        return [keys.index(key) for own in (_WORD_NAMES, _DEFINITION_NAMES) if (key := first_of(own, keys))]

    for grid in open_table(file, lambda cells: len(columns(cells))):
        rows = [cells for _, cells in grid.rows]
        header = next(
            (at for at, cells in enumerate(rows[:HEADER_WITHIN_ROWS]) if len(columns(cells)) == 2), None
        )
        if header is None:
            continue
        word, places = "", columns(rows[header])
        for cells in rows[header + 1 :]:
            own, definition = (cells[at] if at < len(cells) else "" for at in places)
            yield (word := own.strip() or word), definition


def _of_princeton(file: File) -> Iterator[tuple[str, str]]:
    for line in decoding.lines(decoding.blocks(file), file):
        if synset := _SYNSET.match(line):
            for word in synset[2].split()[: 2 * int(synset[1], 16) : 2]:
                yield word.partition("(")[0], synset[3].strip(" ;:\r\n")  # an adjective may end in `(p)`


def _of_lmf(file: File) -> Iterator[tuple[str, str]]:
    words, definitions = list[tuple[str, str]](), dict[str, str]()
    for element in markup.elements(decoding.blocks(file), file, ("Lexicon", "LexiconExtension")):
        if (lemma := element.find("{*}Lemma")) is not None:
            senses = element.iterfind("{*}Sense")
            words += [(lemma.get("writtenForm", ""), sense.get("synset", "")) for sense in senses]
        elif (definition := element.find("{*}Definition")) is not None:
            definitions[element.get("id", "")] = "".join(map(str, definition.itertext()))
    return ((word, definitions.get(synset, "")) for word, synset in words)
