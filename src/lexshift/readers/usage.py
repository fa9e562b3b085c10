"""The usage layout of DWUG and DURel: for each lemma, a table of its uses, each marked in its context.

    data/LEMMA/uses.csv             lemma, grouping, identifier, context, indexes_target_token, ...
    data/LEMMA/judgments.csv        identifier1, identifier2, judgment
    clusters/[opt/]LEMMA.csv        identifier, cluster
    stats/[opt/]stats_groupings.csv lemma, and change_binary, change_graded or COMPARE

The tables are tab-separated, whether they are named .csv or .tsv, and quote nothing.
SemEval-2027 has all its uses in one `usages.jsonl`, and may have gold in a `subtask1.jsonl`.
"""

import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lexshift.errors import InputError, listed, warn
from lexshift.progress import Advance
from lexshift.readers import decoding
from lexshift.readers.document import Document, Mark, column_key, marked_sentence
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.semeval2027 import USAGES, usage_rows
from lexshift.readers.sources import File, files_in

COLUMNS = (
    *("lemma", "pos", "date", "grouping", "identifier", "description", "context"),
    *("indexes_target_token", "indexes_target_sentence"),
)
_NEEDED = ("lemma", "grouping", "identifier", "context", "indexes_target_token")
_METADATA = ("lemma", "pos", "date", "grouping", "description")
PARTS = {
    "uses": r"data/(?P<folder>[^/]+)/uses\.[ct]sv|usages\.jsonl",
    "judgments": r"data/(?P<folder>[^/]+)/judgments\.[ct]sv",
    "clusters": r"clusters/(opt/)?(?P<folder>[^/]+)\.[ct]sv",
    "stats": r"stats/(opt/)?stats_groupings\.[ct]sv",
    "senses": r"([^./][^/]*_)?subtask1\.jsonl",
}
_DEEPEST_TOP = 3  # a repository's archive has its layout in REPOSITORY/SUBSET/DWUG


def part_of(name: str, part: str) -> re.Match[str] | None:
    """Match a file's path against one of `PARTS`. The group `top` is the layout's own folder."""
    return re.fullmatch(rf"(?P<top>(?:[^./][^/]*/){{0,{_DEEPEST_TOP}}})(?:{PARTS[part]})", name)


def usage_tops(source: Path) -> list[str]:
    """The folders in a folder or zip archive that are in the usage layout, each with a final `/`, or ''."""
    names: Iterable[str] = ()
    if source.is_dir():
        patterns = (
            "*/" * depth + own for depth in range(_DEEPEST_TOP + 1) for own in ("data/*/uses.?sv", USAGES)
        )
        names = (path.relative_to(source).as_posix() for p in patterns for path in source.glob(p))
    elif source.name == USAGES:
        names = [USAGES]
    elif source.suffix.lower() == ".zip" and zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as archive:
            names = [name.replace("\\", "/").removeprefix("./") for name in archive.namelist()]
    tops = {found["top"] for name in names if (found := part_of(name, "uses"))}
    return sorted(top for top in tops if not top.startswith("__MACOSX/"))


def usage_documents(source: Path, reading: Reading, remarks: Remarks, advance: Advance) -> Iterator[Document]:
    """A document for each use, with its grouping as its period. Spans that miss their word are reported."""
    if len(tops := usage_tops(source)) > 1:
        raise InputError(f"{source} holds several datasets. Give one of its folders: {listed(tops)}.")
    n_uses, unlike, unusable = 0, list[str](), list[str]()
    for file in files_in(source, Remarks(), advance):
        if not part_of(file.name, "uses"):
            continue
        lines: dict[tuple[str, str], int] = {}
        for line, row in use_rows(file, reading):
            place, identifier = f"{file}, line {line}", row["identifier"]
            if empty := [column for column in _NEEDED[:3] if not row[column]]:
                raise InputError(f"{place}: the {empty[0]} is empty. Fill it in, or remove the row.")
            if (first := lines.setdefault((row["lemma"], identifier), line)) != line:
                raise InputError(
                    f"{place}: the identifier {quoted(identifier)} is also on line {first}. "
                    "Give each use its own."
                )
            n_uses += 1
            text, span = _context_and_span(row)
            if span is None:
                unusable.append(f"{file.name} line {line}")
            elif not _is_on_word(text, *span, row["lemma"]):
                unlike.append(f"{quoted(text[slice(*span)], 30)} in {file.name} line {line}")
            marks = [Mark(*span, row["lemma"], identifier)] if span else []
            fields = {column: row[column] for column in _METADATA if row.get(column)}
            tokens = marked_sentence(text, marks, place, tokenized=reading.tokenized)
            yield Document(identifier, [tokens], row.get("date", ""), fields, period=row["grouping"])
        file.remarks.warn()
    if unlike:
        warn(
            f"{source}: {len(unlike):,} of {n_uses:,} spans seem to miss their word, and are kept as given: "
            f"{listed(unlike, 5)}."
        )
    if unusable:
        warn(
            f"{source}: {len(unusable):,} of {n_uses:,} spans mark no text of their context, so those uses "
            f"are not marked: {listed(unusable, 5)}. Write a span as start:end, in characters."
        )


def use_rows(file: File, reading: Reading) -> Iterator[tuple[int, dict[str, str]]]:
    return usage_rows(file, reading) if file.name.endswith(USAGES) else table(file, _NEEDED, reading)


def table(
    file: File, needed: Sequence[str], reading: Reading | None = None
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and its cells by column, in lower case. A context keeps its spaces, for the spans."""
    known = {column_key(name): name for name in (*COLUMNS, *needed)}
    header, first = list[str](), ""
    for line, text in enumerate(decoding.lines(decoding.blocks(file, reading), file), 1):
        cells = text.split("\t")
        if not text.strip():
            continue
        if not header:
            header, first = [known.get(column_key(cell), cell.strip(' "').lower()) for cell in cells], text
            if missing := [column for column in needed if column not in header]:
                raise InputError(
                    f"{file}, line {line}: the header lacks {listed(missing)}. "
                    "The usage layout has one header, on the first line, and tabs between its columns."
                )
        elif text == first:  # tables that were joined repeat their header
            continue
        elif any(map(str.strip, cells[len(header) :])) or len(cells) <= max(map(header.index, needed)):
            raise InputError(
                f"{file}, line {line}: {len(cells)} cells, but the header has {len(header)}. "
                "A cell cannot hold a tab or a line break: replace them by spaces."
            )
        else:
            row = zip(header, cells, strict=False)
            yield line, {name: cell if name == "context" else _tidy(cell) for name, cell in row}


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", _unquoted(cell.strip()))


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell


def _context_and_span(row: dict[str, str]) -> tuple[str, tuple[int, int] | None]:
    text = row["context"]
    if not (found := re.match(r"(\d{1,9}):(\d{1,9})", row["indexes_target_token"])):
        return text, None
    start, end = map(int, found.groups())
    # A spreadsheet quotes a cell that has quotation marks. The span tells whether these are the text's own.
    if not _is_on_word(text, start, end, row["lemma"]) and _is_on_word(
        _unquoted(text), start, end, row["lemma"]
    ):
        text = _unquoted(text)
    return text, (start, end) if end <= len(text) and text[start:end].strip() else None


def _is_on_word(text: str, start: int, end: int, lemma: str) -> bool:
    """Whether a span holds the lemma, or a whole word that begins like it. An irregular form fails too."""
    written = text[start:end]
    if not written[:1].isalnum():
        return False
    written, lemma = _letters(written), _letters(re.sub(r"_[a-zA-Z]{1,5}$", "", lemma))
    is_whole = not (text[start - 1 : start].isalpha() or text[end : end + 1].isalpha())
    return lemma in written or (is_whole and written[:2] == lemma[:2])


def _letters(word: str) -> str:
    return column_key(word).replace("æ", "ae")  # The DURel tool writes æ as ae.
