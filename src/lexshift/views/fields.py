"""The fields of the workbench's form, and how a message that names a flag names its field instead."""

import re
from typing import NamedTuple, get_args

from lexshift.readers.options import CURES, Format


class Field(NamedTuple):
    """`choices` are the values to choose from, where those do not depend on the texts."""

    label: str
    choices: tuple[str, ...] = ()


_ENCODINGS = (
    *("utf-8", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "iso-8859-2"),
    *("koi8-r", "mac-roman", "cp850", "utf-16-le", "utf-16-be", "shift_jis", "gb18030", "big5", "euc-kr"),
)
FIELDS = {
    "metadata": Field("Sheet of dates"),
    "date_column": Field("Column of dates"),
    "text_column": Field("Column of text"),
    "periods": Field("Periods"),
    "every": Field("Years in a period"),
    "group_by": Field("Groups"),
    "where": Field("Filters"),
    "targets": Field("Only these words"),
    "lemmatize": Field("Lemmas", ("none",)),
    "layer": Field("Words of annotated files", ("token", "lemma")),
    "min_count": Field("Fewest uses of a word", ("2", "5", "10", "20", "50", "100")),
    "within": Field("Compare within"),
    "unit": Field("Count as one voice"),
    "encoder": Field("Encoder", ("corpus",)),
    "format": Field("File format", get_args(Format)[1:]),
    "encoding": Field("Encoding", _ENCODINGS),
    "sentences": Field("Sentences end at", ("lines", "punctuation")),
    "date_pattern": Field("Pattern of dates in file names"),
    "columns": Field("Names of unnamed columns"),
    "replace_bad_bytes": Field("Replace bad bytes", ("true",)),
    "tokenized": Field("Already split into words", ("true",)),
    "skip_cure": Field("Do not put right", CURES),
}
"""By the name of the flag of `detect` that each stands for."""

_FLAG = re.compile(r"`?(?<![\w/.'-])--([a-z][a-z-]*)(?: ([\w-]+))?`?")
_COMMAND = re.compile(r"`lexshift ")


class Remedy(NamedTuple):
    """A field that may mend a fault, and the value to give it; or '' if the user must choose."""

    field: str
    label: str
    value: str


def in_form(message: str) -> tuple[str, list[Remedy]]:
    """The message with the form's fields in place of flags. Advice that needs a terminal is left out."""
    remedies = {}

    def as_field(flag: re.Match[str]) -> str:
        (label, choices), after = FIELDS[name := _name(flag)], flag[2] or ""
        if after in choices:
            remedies[name] = Remedy(name, f"{label}: {after}", after)
            return f"“{label}: {after}”"
        remedies[name] = Remedy(name, label, "true" if choices == ("true",) else "")
        return f"“{label}” {after}".strip()

    sentences = map(_for_the_form, re.split(r"(?<=\.) (?=[A-Z`-])", message))
    return _FLAG.sub(as_field, " ".join(filter(None, sentences))), list(remedies.values())


def _for_the_form(sentence: str) -> str:
    """The sentence up to the clause that names a command, or a flag that has no field."""
    flags = (flag for flag in _FLAG.finditer(sentence) if _name(flag) not in FIELDS)
    if not (starts := [found.start() for found in (*flags, *_COMMAND.finditer(sentence))]):
        return sentence
    end = max(sentence.rfind(mark, 0, min(starts)) for mark in (", ", "; ", ": ", " ("))
    return "" if end < 0 or sentence.startswith(("To ", "If ")) else f"{sentence[:end]}."


def _name(flag: re.Match[str]) -> str:
    return flag[1].replace("-", "_")
