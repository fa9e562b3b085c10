"""The text of a PDF, as far as its fonts tell what their letters are."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from lexshift.errors import InputError, counted, listed
from lexshift.readers import limits
from lexshift.readers.raised import LOWER, NOTE_MARK, RAISE, without_note_marks
from lexshift.readers.sources import File, NotTextError

_DRAWS = re.compile(rb"(/[^\s/]{1,127})\s+Do\b")
_ACCENTS = dict(zip("`´ˆ˜¨¸ˇ˚", "\u0300\u0301\u0302\u0303\u0308\u0327\u030c\u030a", strict=True))
_LOOSE_ACCENT = re.compile(r"(?:(?<=\w)`|´)[aeiou]|[ˆ˜¨¸ˇ˚][a-z]", re.IGNORECASE)
_FEWEST_RUNNING_HEADS = 3
_RUNNING_HEAD_SHARE = 0.3  # Left and right pages often have different heads.
_LONGEST_RUNNING_HEAD = 100
_NO_LETTER = re.compile(r"[\x01-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]|/[A-Za-z]{0,5}\d+(?=/)")
"""What comes of a font that has its own codes: control characters, private ones, or names such as `/g12`."""
_UNREADABLE_SHARE = 0.15
_RAISED_SIZE, _RAISED_BY = 0.9, (0.15, 0.7)  # each as a share of the size of the text before


class _Run(NamedTuple):
    """Text in one font and size. `height` is that of its baseline on the page."""

    text: str
    font: Any
    size: float
    height: float


def pdf_pages(file: File) -> list[str]:
    """The text of each page. Pages that are only pictures are counted, and so is what cannot be read."""
    pages = _extracted(file)
    blank = [number for number, (text, _) in enumerate(pages, 1) if not text.strip()]
    if len(blank) == len(pages):
        raise NotTextError(file, "holds no text, and may be a scan", "Run OCR on it first, as OCRmyPDF does.")
    if blank:
        where = f"{file.name} ({counted(len(blank), 'page')}: {listed(blank, 5)})"
        file.remarks.add("Pages without text, which may be scans that need OCR", where)
    unreadable = _unreadable_fonts(file, [runs for _, runs in pages])
    return [_with_accents(_as_read(text, runs, unreadable)).strip() + "\n" for text, runs in pages]


def without_running_heads(texts: list[str], file: File) -> Iterator[str]:
    pages = [text.strip().split("\n") for text in texts]
    # A head and a page number may each have a line, so both ends are trimmed twice.
    if removed := [line for end in (0, -1, 0, -1) for line in _remove_running_lines(pages, end)]:
        file.remarks.tell(
            "Left out running heads and page numbers", f"{file.name} ({counted(len(removed), 'line')})"
        )
    return ("\n".join(lines) + "\n" for lines in pages if any(lines))


def _unreadable_fonts(file: File, pages: list[list[_Run]]) -> set[int]:
    """The ids of the fonts whose text would be scraps. A file that is mostly in such fonts is refused."""
    texts, fonts = defaultdict[int, list[str]](list), dict[int, Any]()
    for run in chain.from_iterable(pages):
        texts[id(run.font)].append(run.text.strip())
        fonts[id(run.font)] = run.font
    unreadable = {key for key, font in fonts.items() if _is_unreadable(font or {}, "".join(texts[key]))}
    sizes = {key: sum(map(len, own)) for key, own in texts.items()}
    if 2 * sum(sizes[key] for key in unreadable) > sum(sizes.values()):
        remedy = "Run OCR on it, as `ocrmypdf --force-ocr` does."
        raise NotTextError(file, "has a font that does not say which letters it draws", remedy)
    if lost := [
        number
        for number, runs in enumerate(pages, 1)
        if any(id(run.font) in unreadable and len(run.text.strip()) > 1 for run in runs)  # not just a bullet
    ]:
        where = f"{file.name} ({counted(len(lost), 'page')}: {listed(lost, 5)})"
        file.remarks.add(
            "Left out text in a font that does not say which letters it draws (it needs OCR)", where
        )
    return unreadable


def _is_unreadable(font: Any, text: str) -> bool:
    if sum(map(len, _NO_LETTER.findall(text))) > _UNREADABLE_SHARE * len(text):
        return True
    if (
        "/ToUnicode" in font
        or "/Encoding" not in font
        or font["/Encoding"] not in ("/Identity-H", "/Identity-V")
    ):
        return False
    # The codes are the font's own numbers for its glyphs, unless a table leads from the codes to the glyphs.
    inner = font["/DescendantFonts"][0].get_object() if font.get("/DescendantFonts") else {}
    return "/CIDToGIDMap" not in inner or inner["/CIDToGIDMap"] == "/Identity"


def _as_read(page: str, runs: list[_Run], unreadable: set[int]) -> str:
    """A page without its unreadable runs, and without the marks of notes."""
    parts, at, before = [], 0, None
    for run in runs:
        if (start := page.find(text := run.text.strip(), at)) < 0:
            continue
        parts.append(gap := page[at:start])
        at = start + len(text)
        if id(run.font) in unreadable:
            parts.append(" ")
        elif before and "\n" not in gap and _is_raised(run, before) and NOTE_MARK.fullmatch(text):
            parts.append(RAISE + text + LOWER)
        else:
            parts.append(text)
            before = run
    return without_note_marks("".join(parts) + page[at:]).replace("\0", "")


def _is_raised(run: _Run, before: _Run) -> bool:
    least, most = (share * before.size for share in _RAISED_BY)
    return run.size < _RAISED_SIZE * before.size and least < run.height - before.height < most


def _with_accents(page: str) -> str:
    """TeX draws `é` as `´e`. On a page that has whole accented letters, `´` is an apostrophe."""
    if unicodedata.normalize("NFD", page) != page:
        return page
    return _LOOSE_ACCENT.sub(lambda found: found[0][1] + _ACCENTS[found[0][0]], page)


def _remove_running_lines(pages: list[list[str]], end: int) -> list[str]:
    """Remove the first or last line of each page if, but for its numbers, many pages have the same."""
    full = [lines for lines in pages if len(lines) > 1 and len(lines[end]) <= _LONGEST_RUNNING_HEAD]
    shapes = [re.sub(r"\d+", "0", lines[end].strip()) for lines in full]
    times, fewest = Counter(shapes), max(_FEWEST_RUNNING_HEADS, _RUNNING_HEAD_SHARE * len(pages))
    return [lines.pop(end) for lines, shape in zip(full, shapes, strict=True) if times[shape] >= fewest]


def _extracted(file: File) -> list[tuple[str, list[_Run]]]:
    import pypdf

    # Unpacking is quick and parsing is slow, so all sizes are checked before any text is extracted.
    allowed = limits.allowed_expansion(file.packed_size, limits.FREE_DOCUMENT_BYTES)
    most = min(allowed, limits.MAX_PDF_PAGE_BYTES)
    with file.open() as stream, pypdf.apply_configuration(zlib_maximum_output_length=most):
        try:
            pages, unpacked = pypdf.PdfReader(stream).pages, 0
            for page in pages:
                contents, before = page.get_contents(), unpacked
                for size in _drawn_sizes(b"" if contents is None else contents.get_data(), page, []):
                    if (unpacked := unpacked + size) > min(allowed, before + most):
                        raise pypdf.errors.LimitReachedError
            return list(map(_text_and_runs, pages))
        except pypdf.errors.LimitReachedError:
            raise InputError(
                f"{file} unpacks to more than {limits.MAX_EXPANSION_RATIO} times its size, or has a page too "
                "large or complex to read. If you trust it, save it as plain text, as pdftotext does."
            ) from None
        except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
            raise NotTextError(file, "is locked", "Save it again without a password.") from None
        except pypdf.errors.PyPdfError as error:
            raise NotTextError(file, "is not a PDF, or is damaged", f"Copy it again ({error}).") from None


def _text_and_runs(page: Any) -> tuple[str, list[_Run]]:
    runs = []

    def visit(text: str, space: Sequence[float], place: Sequence[float], font: Any, size: float) -> None:
        if text.strip():
            scale = math.hypot(*place[2:4]) * math.hypot(*space[2:4])
            height = place[4] * space[1] + place[5] * space[3] + space[5]
            runs.append(_Run(text, font, abs(size) * scale, height))

    return page.extract_text(visitor_text=visit), runs


def _drawn_sizes(content: bytes, owner: Any, above: list[Any]) -> Iterator[int]:
    """The size of a page's or form's content, and of each form that it draws, as often as it draws it."""
    yield len(content)
    if "/Resources" not in owner or "/XObject" not in owner["/Resources"]:
        return
    objects = owner["/Resources"]["/XObject"]
    for drawn in _DRAWS.finditer(content):
        form: Any = objects[name] if (name := drawn[1].decode("latin-1")) in objects else {}
        if form.get("/Subtype") == "/Form" and not any(form is outer for outer in above):
            yield from _drawn_sizes(form.get_data(), form, [*above, form])
