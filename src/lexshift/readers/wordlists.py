"""Lists of words, alone or with a number each: targets, stop lists, gold labels and other systems' scores."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from lexshift.errors import InputError, listed, warn
from lexshift.readers import decoding
from lexshift.readers.document import column_key
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.rows import Row, first_of, separated_rows, sheets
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
_LABEL_NAMES = ("label", "changed", "binary", "changebinary", "class", "gold", "change", "value")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|[-+]?(nan|inf|infinity)", re.IGNORECASE)
_NO_VALUE = ("", "na", "n/a", "#n/a", "null", "none", "-", "?", "yes", "no")
_FORMS_NAMES = ("forms", "variants", "spellings")
_GROUP = re.compile(r"([^=:\t,;|\"]*\w[^=:\t,;|\"]*?)\s*(?:=|:\s)\s*(.*\w.*)", re.DOTALL)
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_HEADER_WITHIN_ROWS = 10


def read_words(path: Path) -> list[str]:
    """The words in a list, or in a table's first or `word` column, in order and as they were typed.

    A word with a cell in a `forms` column comes as `word = form | form`; see `name_and_forms`.
    """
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
        warn(f"{path} repeats {listed(repeated)}. Each counts once.")
    return list(words)


def name_and_forms(entry: str) -> tuple[str, list[str]]:
    """`("colour", ["color", "colours"])` for `colour = color, colours`. A plain word has no forms."""
    if not (group := _GROUP.fullmatch(entry)):
        return entry, []
    return group[1], [form for part in re.split("[,;|\n]", group[2]) if (form := part.strip())]


def read_values(path: Path) -> dict[str, float]:
    """Each word's number, from lines such as `plane_nn 0.88`."""
    return read_scores(path)[0]


def read_scores(path: Path) -> tuple[dict[str, float], bool | None]:
    """Each word's score, and whether a high score means change (None if the header does not tell)."""
    names, values, _ = _numbers(path, _SCORE_NAMES)
    keys = " ".join(map(column_key, names))
    if "similarity" in keys:  # `detect` writes a `score` too, which is then the column that was read
        return values, _column(names, _SCORE_NAMES) is not None
    return values, True if "distance" in keys else None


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
        if word and not text and len(names) > 2:  # as `detect` writes a target that it did not find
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
    *others, last = values.values()
    if word.lower() in ("total", "sum") and last and math.isclose(last, sum(others)):
        warn(f"{path}, line {line}: {word!r} looks like a row of totals, but counts as a word. Check it.")
    return names, values, lines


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
    """The rows of a text file, or of a workbook's first sheet that has any."""
    file = single_file(Path(path), Remarks())
    if file.suffix == ".xlsx":
        return next(filter(None, (_tidy(rows) for _, rows in sheets(file))), [])
    text = decoding.whole(decoding.blocks(file), file)
    file.remarks.warn()
    lines = re.sub(r"(?m)^(# .*|```.*|sep=.)$", "", text).split("\n")
    if has_groups and file.suffix not in _TABLE_SUFFIXES:  # the commas between forms part no columns
        lines = [re.sub("[,;]", " |", line) if _GROUP.fullmatch(line) else line for line in lines]
    # A space may be inside a phrase, so it separates only numbers. It comes before a comma, for `plane 0,5`.
    for separator in "\t; ,":
        spaced = [" ".join(line.split()) for line in lines] if separator == " " else lines
        rows = list(islice(separated_rows(spaced, separator, file, words=True), 1000))
        split = [cells for _, cells in rows if len(cells) > 1]
        if separator == " ":
            split = [cells for cells in split if all(map(_is_number, cells[1:])) and cells[0][-1:] != ","]
        if split and len(split) >= len(rows) / 2:
            return _tidy(separated_rows(spaced, separator, file, words=True))
    return _tidy(separated_rows(lines, "\t", file, words=True))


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
