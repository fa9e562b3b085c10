"""The JSON Lines of SemEval-2027 Task 3. docs/data.md has their keys."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from lexshift.errors import InputError, listed
from lexshift.readers import decoding
from lexshift.readers.options import Reading
from lexshift.readers.remarks import quoted
from lexshift.readers.rows import cell_text, json_records
from lexshift.readers.sources import File

USAGES, DEFINITIONS = "usages.jsonl", "definitions.jsonl"
Key = tuple[str, str]
"""A use's word and its sentence's id."""


def records(file: File, needed: Sequence[str], reading: Reading | None = None) -> Iterator[tuple[int, Any]]:
    """Each line's number and object."""
    for line, record in json_records("", decoding.blocks(file, reading), file):
        if missing := [key for key in needed if not cell_text(record.get(key))]:
            raise InputError(f"{file}, line {line} lacks {listed(missing)}, which every line must have.")
        yield line, record


def key_of(record: Any) -> Key:
    word, sentence = (unicodedata.normalize("NFC", cell_text(record[key])) for key in ("word", "sentence_id"))
    return word, sentence


def usage_rows(file: File, reading: Reading | None) -> Iterator[tuple[int, dict[str, str]]]:
    """The lines of `usages.jsonl`, with the columns of the usage layout."""
    needed = "word", "sentence_id", "text", "period_label", "start", "end"
    for line, record in records(file, needed, reading):
        cells, (lemma, identifier) = {key: cell_text(value) for key, value in record.items()}, key_of(record)
        row = {"lemma": lemma, "identifier": identifier, "context": str(record["text"])}
        row |= {"grouping": cells["period_label"], "date": cells.get("year", ""), "pos": cells.get("pos", "")}
        yield line, row | {"indexes_target_token": f"{cells['start']}:{cells['end']}"}


def read_answers(file: File) -> dict[Key, list[int]]:
    """The labels of a submission, or of gold in the same form. A bare number counts as a list of one."""
    labels: dict[Key, list[int]] = {}
    for line, record in records(file, ("word", "sentence_id", "label")):
        own = record["label"] if isinstance(record["label"], list) else [record["label"]]
        if not own or not all(re.fullmatch(r"-?[0-9]{1,9}", cell_text(sense)) for sense in own):
            raise InputError(f"{file}, line {line}: the label must be a whole number, or a list of some.")
        if (key := key_of(record)) in labels:
            raise InputError(
                f"{file}, line {line}: the use {quoted(key[1])} of {key[0]} has a label already."
            )
        labels[key] = [int(cell_text(sense)) for sense in own]
    return labels
