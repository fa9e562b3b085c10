"""Lists of words, alone or with a number each: targets, stop lists, gold labels and other systems' scores."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lexshift.errors import InputError, listed, warn
from lexshift.progress import note
from lexshift.readers.document import column_key
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.rows import Row, first_of, open_table
from lexshift.readers.sources import single_file

_WORD_NAMES = (
    "word",
    "words",
    "target",
    "targets",
    "targetword",
    "lemma",
    "term",
    "token",
    "stopword",
    "phrase",
    "phrases",
)
_SCORE_NAMES = ("score", "graded", "changegraded", "distance", "value", "change", "gold")
_NORM_NAMES = ("valence", "vmeansum", "valencemean", "val", "sentiment", "polarity", "score", "value")
_LABEL_NAMES = ("label", "changed", "binary", "changebinary", "class", "gold", "change", "value")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|[-+]?(nan|inf|infinity)", re.IGNORECASE)
_NO_VALUE = ("", "na", "n/a", "#n/a", "null", "none", "-", "?", "yes", "no")
_MEANS = ("mean", "average", "mittelwert", "moyenne", "media", "promedio")
_SUMMARY = re.compile(
    "|".join(["(grand)?total[es]?", "sum(me|ma)?", "somme", "gesamt(ergebnis)?", "итого", *_MEANS])
)
_FORMS_NAMES = ("forms", "variants", "spellings")
_GROUP = re.compile(r"([^=:\t,;|\"]*\w[^=:\t,;|\"]*?)\s*(?:=|:\s)\s*(.*\w.*)", re.DOTALL)
_COMMENT = re.compile("^(# .*|```.*|sep=.)$", re.MULTILINE)
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_HEADER_WITHIN_ROWS = 10


def read_words(path: Path) -> list[str]:
    """The words in a list, or in a table's first or `word` column, in order and as they were typed.

    A word with a cell in a `forms` column comes as `word = form | form`; see `name_and_forms`.
    """
    if not Path(path).exists():
        raise InputError(
            f"{path} does not exist. Check the path: it should name a file with one word a line."
        )
    table = _table(path, has_groups=True)
    header = _header_at(table)
    column, forms_at = 0, None
    if header is not None and (
        min(len(table), len(table[header][1])) > 1 or Path(path).suffix.lower() in _TABLE_SUFFIXES
    ):
        line, names = table[header]
        column, forms_at = _column(names, _WORD_NAMES) or 0, _column(names, _FORMS_NAMES)
        if len(names) == 1:
            warn(f"{path}, line {line}: {names[0]!r} was taken as the header. Repeat it if it is a word too.")
        table = table[header + 1 :]
    elif len(table) == 1 and not any(map(_is_number, table[0][1])):
        table = [(table[0][0], [cell]) for cell in table[0][1]]  # all on one line
    elif any(not _is_number(cell) for _, cells in table for cell in cells[1:] if cell):
        warn(f"{path} has several columns, and only the first was read. Put one word on each line.")
    entries = (
        (_cell(cells, column), "" if forms_at is None else _cell(cells, forms_at)) for _, cells in table
    )
    words = Counter(f"{word} = {forms}" if forms else word for word, forms in entries if word)
    if not words:
        raise InputError(f"{path} holds no words. Put one word on each line.")
    if repeated := [word for word, times in words.items() if times > 1]:
        note(f"{path} repeats {listed(repeated)}. Each counts once.")
    return list(words)


def name_and_forms(entry: str) -> tuple[str, list[str]]:
    """`("colour", ["color", "colours"])` for `colour = color, colours`. A plain word has no forms."""
    if not (group := _GROUP.fullmatch(entry)):
        return entry, []
    return group[1], [form for part in re.split("[,;|\n]", group[2]) if (form := part.strip())]


def read_values(path: Path) -> dict[str, float]:
    """Each word's number, from lines such as `plane_nn 0.88`."""
    return _numbers(path, _SCORE_NAMES)[1]


def read_norms(path: Path) -> dict[str, float]:
    """Each word's valence, with the words in lower case."""
    return {word.lower(): value for word, value in _numbers(path, _NORM_NAMES)[1].items()}


class Scores(NamedTuple):
    """A system's scores. `words` also has those whose row has no score.

    `is_distance` is True if high scores mean change, False if low ones do, and None if the file does not say.
    """

    words: list[str]
    values: dict[str, float]
    is_distance: bool | None


def read_scores(path: Path) -> Scores:
    """Read a list of scores. In lexshift's own tables, a higher `score` always means more change."""
    names, values, lines = _numbers(path, (*_SCORE_NAMES, "similarity"))
    keys = list(map(column_key, names))
    read = first_of(_SCORE_NAMES, keys) or " ".join(keys)
    if _is_ours(keys) or "distance" in read:
        return Scores(list(lines), values, True)
    return Scores(list(lines), values, False if "similarity" in read else None)


def _is_ours(keys: Sequence[str]) -> bool:
    return "score" in keys and ("changed" in keys or "similarity" in keys)


def read_gold(path: Path) -> dict[str, float]:
    """Each word's graded value, or its label in a table that has only those."""
    return _numbers(path, _SCORE_NAMES + _LABEL_NAMES)[1]


def read_labels(path: Path) -> dict[str, int]:
    """Each word's label: 1 for changed and 0 for stable."""
    _, values, lines = _numbers(path, _LABEL_NAMES)
    for word, value in values.items():
        if value not in (0, 1):
            problem = f"{word!r} has {value:g}, but a label is 0 or 1"
            raise InputError(f"{path}, line {lines[word]}: {problem}. Is this a graded list?")
    return {word: int(value) for word, value in values.items()}


def _numbers(path: Path, value_names: Sequence[str]) -> tuple[list[str], dict[str, float], dict[str, int]]:
    """The columns' names, each word's number, and each word's line."""
    names, table = _without_header(_table(path), path)
    word_at = _column(names, _WORD_NAMES) or 0
    value_at = _column(names, value_names)
    if value_at is None and len(names) > 2:
        raise InputError(f"{path} has several columns. Name the one to read {value_names[0]!r}.")
    value_at = int(not word_at) if value_at is None else value_at
    word_at = int(not value_at) if word_at == value_at else word_at
    values: dict[str, float] = {}
    lines: dict[str, int] = {}
    for line, cells in table:
        word, text = _cell(cells, word_at), _cell(cells, value_at)
        if cells == names:  # lists that were joined repeat their header
            continue
        if word and not text and len(names) > 2:
            lines.setdefault(word, line)
            if not _is_ours(list(map(column_key, names))):  # `detect` lists words that it could not score.
                warn(f"{path}, line {line}: {word!r} has no {names[value_at]}, and was left out.")
            continue
        if not word or not _is_number(text) or len(cells) > max(len(names), 2):
            raise InputError(
                f"{path}, line {line}: {quoted(' '.join(cells))} is not a word and one number. "
                "Write them with a tab between."
            )
        if not math.isfinite(value := _number(text)):
            raise InputError(f"{path}, line {line}: {word!r} has {text}. Give a finite number, or remove it.")
        if word in values:
            conflict = f"has conflicting values, {values[word]:g} and {value:g}"
            problem = "is listed twice" if values[word] == value else conflict
            raise InputError(f"{path}, lines {lines[word]} and {line}: {word!r} {problem}. Keep one line.")
        values[word], lines[word] = value, line
    if not values:
        raise InputError(f"{path} holds no words with numbers. Write one word and its number on each line.")
    while (last := _summary_word(values)) is not None:
        note(f"{path}, line {lines.pop(last)}: left out {last!r}, which sums up the rows above it.")
        del values[last]
    return names, values, lines


def _summary_word(values: dict[str, float]) -> str | None:
    """The last word, if its row is a spreadsheet's total or mean of the rows above it."""
    *_, last = values
    others = [value for word, value in values.items() if not _SUMMARY.fullmatch(column_key(word))]
    if len(others) < 2 or not _SUMMARY.fullmatch(column_key(last)):
        return None
    expected = sum(others) / (len(others) if column_key(last) in _MEANS else 1)
    # "total" and "mean" are words too. Their value shows what they are, or else a capital does.
    is_summary = math.isclose(values[last], expected, rel_tol=0.01) and (
        values[last] not in others or last[0].isupper()
    )
    return last if is_summary else None


def _without_header(table: list[Row], path: Path) -> tuple[list[str], list[Row]]:
    """The columns' names, if any, and the rows below them."""
    if (header := _header_at(table)) is not None and len(table[header][1]) > 1:
        return table[header][1], table[header + 1 :]
    top = table[:_HEADER_WITHIN_ROWS]
    first = next((index for index, (_, cells) in enumerate(top) if any(map(_is_number, cells[1:]))), 0)
    if first:
        line, names = table[first - 1]
        if len(names) > 1 and names[-1].lower() not in _NO_VALUE and not re.search(r"\d", names[-1]):
            if _column(names, _SCORE_NAMES + _LABEL_NAMES) is None:
                warn(f"{path}, line {line}: {quoted(' '.join(names))} was taken as the header.")
            return names, table[first:]
        if all(len(cells) == 1 and re.fullmatch(r"\S+ .*\D", cells[0]) for _, cells in table[:first]):
            warn(f"{path}, line {line}: {quoted(names[0])} was taken as a title.")
            return [], table[first:]
    return [], table


def _header_at(table: list[Row]) -> int | None:
    """The row that names a `word` column. Only titles may stand above it, since `word` is a word too."""
    for index, (_, cells) in enumerate(table[:_HEADER_WITHIN_ROWS]):
        if any(map(_is_number, cells[1:])) and " " not in cells[0]:
            return None
        if _column(cells, _WORD_NAMES) is not None:
            return index
        if len(cells) == 1 and " " not in cells[0] and len(table[-1][1]) == 1:
            return None
    return None


def _table(path: Path, has_groups: bool = False) -> list[Row]:
    """The rows of a text file, or of the first sheet in a workbook that has any."""
    file = single_file(Path(path), Remarks())

    def prepared(text: str) -> list[str]:
        lines = _COMMENT.sub("", text).split("\n")
        if has_groups and file.suffix not in _TABLE_SUFFIXES:  # The commas between forms do not part columns.
            lines = [re.sub("[,;]", " |", line) if _GROUP.fullmatch(line) else line for line in lines]
        # A space may stand inside a phrase, so spaces part columns only if most lines end in numbers.
        top = [line.split() for line in lines[:1000] if line.strip()]
        spaced = [word for word, *rest in top if rest and all(map(_is_number, rest)) and word[-1] not in ",;"]
        if "\t" not in text and 2 * len(spaced) >= len(top):
            return ["\t".join(line.split()) for line in lines]
        return lines

    table = next(filter(None, (_tidy(grid.rows) for grid in open_table(file, words=prepared))), [])
    file.remarks.warn()
    return table


def _tidy(rows: Iterable[Row]) -> list[Row]:
    """The rows without empty columns or empty cells at their ends, and with accents composed."""
    table = [
        (line, [unicodedata.normalize("NFC", cell).strip("\u200b") for cell in cells]) for line, cells in rows
    ]
    used = {index for _, cells in table for index, cell in enumerate(cells) if cell}
    for _, cells in table:
        cells[:] = [cell for index, cell in enumerate(cells) if index in used]
        while cells and not cells[-1]:
            cells.pop()
    return [row for row in table if row[1]]


def _column(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    keys = [column_key(name) for name in names]
    return keys.index(key) if (key := first_of(wanted, keys)) else None


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _is_number(text: str) -> bool:
    return text.lower() in ("true", "false") or (
        len(text) < 400 and bool(_NUMBER.fullmatch(text.replace("−", "-")))
    )


def _number(text: str) -> float:
    return float({"true": "1", "false": "0"}.get(text.lower(), text).replace("−", "-").replace(",", "."))
