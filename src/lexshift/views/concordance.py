"""A concordance for people: aligned on a terminal, or in the usage layout."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size

from lexshift.errors import InputError, printable
from lexshift.files import write_text
from lexshift.labels.store import LABEL
from lexshift.outputs import Outputs
from lexshift.progress import note
from lexshift.readers.usage import COLUMNS
from lexshift.views.table_files import one_line_each

if TYPE_CHECKING:
    import pandas as pd

_LEAST_CONTEXT, _WIDEST_TAG, _WIDEST_MATCH = 28, 26, 24


def aligned(table: "pd.DataFrame", width: int, stress: Callable[[str], str]) -> Iterator[str]:
    """A heading, and a line for each use, with the matches under each other. What does not fit is cut."""
    names = [name for name in table if name in ("period", "sense", "aside") or name.startswith(LABEL)]
    sizes = {
        name: min(_WIDEST_TAG, _widest(table[name], name)) for name in names if (table[name] != "").any()
    }
    match_size = min(_WIDEST_MATCH, _widest(table["match"], ""))
    room = width - match_size - sum(size + 2 for size in sizes.values())
    if "document" in table and room >= 2 * _LEAST_CONTEXT + _WIDEST_TAG + 2:
        sizes["document"] = min(max(_WIDEST_TAG, room // 4), _widest(table["document"], "document"))
        room -= sizes["document"] + 2
    side = max(room // 2, 8)
    if sizes:
        yield (
            " " * (2 * side + match_size)
            + "".join(f"  {_fit(n, size)}" for n, size in sizes.items()).rstrip()
        )
    for left, match, right, *tags in table[["left", "match", "right", *sizes]].itertuples(index=False):
        left, match = _fit(_plain(left[-2 * side :])[::-1], side)[::-1], _plain(match)
        right = _fit(_plain(right[: 2 * side + match_size]), max(0, side + match_size - cell_len(match)))
        cells = (f"  {_fit(_plain(tag), size)}" for tag, size in zip(tags, sizes.values(), strict=True))
        yield (left + stress(match) + right + "".join(cells)).rstrip()


def write_usage_layout(table: "pd.DataFrame", folder: Path, outputs: Outputs) -> None:
    """Write `data/WORD/uses.csv` for each word, as the DURel annotation tool takes it."""
    if "period" not in table:
        raise InputError("The usage layout needs each use's period. Leave out --blind.")
    files: dict[str, list[str]] = {}
    for use in one_line_each(table).itertuples(index=False):
        # The tool respells this letter before it checks the spans, so they are counted in its spelling.
        left, match, right = (part.replace("æ", "ae") for part in (use.left, use.match, use.right))
        text, span = left + match + right, f"{len(left)}:{len(left + match)}"
        cells = use.word, "", use.date, use.period, use.id, use.document, text, span, f"0:{len(text)}"
        files.setdefault(use.word, ["\t".join(COLUMNS)]).append("\t".join(cell or " " for cell in cells))
    if any("æ" in part for name in ("left", "match", "right") for part in table[name]):
        note("Wrote ae for æ in the sentences, as the DURel tool would, so that it accepts the spans.")
    texts: dict[Path, str] = {}
    for number, (word, lines) in enumerate(files.items(), 1):
        name = re.sub(r'[\\/:*?"<>|]|^\.', "_", word)[:60]
        is_taken = name.casefold() in (path.parent.name.casefold() for path in texts)
        texts[folder / "data" / (f"{name}-{number}" if is_taken else name) / "uses.csv"] = (
            "\n".join(lines) + "\n"
        )
    if not (folder / "data").is_dir() and folder.is_dir() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Write the usage layout to a new folder.")
    with outputs.writing(*texts, is_corpus=True):
        for path, text in texts.items():
            write_text(path, text)


def _plain(text: str) -> str:
    return printable(re.sub(r"\s+", " ", text))


def _widest(column: "pd.Series", heading: str) -> int:
    return max(cell_len(_plain(text)) for text in (heading, *column.unique()))


def _fit(text: str, size: int) -> str:
    return set_cell_size(text, size - 1) + "…" if cell_len(text) > size > 0 else set_cell_size(text, size)
