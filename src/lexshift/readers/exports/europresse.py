"""Europresse and Eureka. Their HTML names each part, and a copy of it as text only keeps their order."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile

from lexshift.readers import webpages
from lexshift.readers.exports.layout import (
    COPYRIGHT,
    Article,
    Layout,
    Lines,
    between,
    date_in,
    ends_sentence,
    filled,
    first,
    headline,
    is_prose,
    pattern,
    trailer_start,
)
from lexshift.readers.sources import File

ID = r"(?:(?:num[ée]ro de document|document number) ?: ?)?(?:news|web|report)·\d{8}·\S+"
_PAGE = re.compile(r"""class=["']?[^<>"']{0,100}\bDocPublicationName""")
_SOURCE, _HEADER, _TITLE, _AUTHOR = "docpublicationname", "docheader", "titrearticlevisu", "docauthors"
_TEXT = ("dococurrcontainer", "doctext")
_PARTS = (_SOURCE, _HEADER, _TITLE, _AUTHOR, *_TEXT, "doctitresoussection", "header", "aside", "footer")
_ENDS_TEXT = pattern(rf"(?:illustration|note)\(s\) ?:|aussi paru dans|cet article est paru dans|{ID}")
_CERTIFICATE = pattern(
    r".{0,200}(?:visualisation personnelle|lois et conventions|certificat (?:est )?émis).*"
    r"|date d.émission ?:.*|(?:personnelle )?(?:et )?temporaire\.|(?:et )?conventions\."
)
_SIDEBAR = pattern(r"nom de la source|source name")
_IS_ID = pattern(ID)
_SHORT_LINE = 50


def is_page(page: str) -> bool:
    return "DocPublicationName" in page and bool(_PAGE.search(page))


def page_articles(page: str, file: File) -> Iterator[Article]:
    parts: list[tuple[str, Lines]] = []
    for name, paragraphs in webpages.paragraphs_by_part(page, file, _PARTS):
        if name == _SOURCE and parts and parts[-1][0] != _SOURCE:
            yield _of_parts(parts)
            parts = []
        if parts or name == _SOURCE:
            parts.append((name, paragraphs))
    if parts:
        yield _of_parts(parts)


def _of_parts(parts: list[tuple[str, Lines]]) -> Article:
    def lines(*names: str, start: int = 0) -> Lines:
        return [line for name, own in parts[start:] if name in names for line in own]

    title = next((at for at, (name, _) in enumerate(parts) if name == _TITLE), 0)
    others = [line for name, own in parts[:title] if name != _SOURCE for line in own]
    header = next(filter(date_in, [" ".join(lines(_HEADER)), *others]), "")
    authors = lines(_AUTHOR) or [line for line in lines("header", start=title)[:1] if len(line) < _SHORT_LINE]
    cells = _header_cells(header) | {"source": parts[0][1][0], "title": " ".join(lines(_TITLE))}
    text = [one for line in lines(*_TEXT) or lines("", start=title) for one in (line, "")]
    return Article(cells | {"author": " ".join(authors)}, _without_trailer(text))


def _header_cells(header: str) -> dict[str, str]:
    """A header is like `Politique, mardi 14 mars 2006 523 mots, p. 12`."""
    date = date_in(header)
    return {"date": date, "section": header.partition(date)[0].rpartition(",")[0] if date else ""}


def _without_trailer(text: Lines) -> Lines:
    return text[: trailer_start(text, _ENDS_TEXT, COPYRIGHT)]


def _article(lines: Lines) -> Article | None:
    """The source, the header, the title, the author, the text, notes, the copyright, and an id."""
    if not lines or not _IS_ID.fullmatch(lines[-1]) or any(map(_SIDEBAR.fullmatch, lines)):
        return None  # With a sidebar, the id stands on an article's first page, and not at its end.
    header = first(lines, lambda line: len(line) < 200 and date_in(line) and not is_prose(line))
    if header is None or not (above := filled(lines, 0, header)):
        return None
    rest = _without_trailer(lines[header + 1 :])
    own = filled(rest)
    top = own[:1]
    for at in own[1:-1][:2]:
        if ends_sentence(rest[at]) or (rest[at + 1] and len(rest[at]) > _SHORT_LINE):
            break
        top.append(at)
    cells = headline([rest[at] for at in top]) | _header_cells(lines[header]) | {"source": lines[above[-1]]}
    return Article(cells, rest[max(top, default=0) + 1 :], lines[: above[-1]])


def _parts(lines: Iterable[str]) -> Iterator[Lines]:
    """The certificate below an article repeats its id."""
    for part in between(ends=_IS_ID)(lines):
        own = list(dropwhile(lambda line: not line or _CERTIFICATE.fullmatch(line), part))
        if len(own) > 1:
            yield own


LAYOUT = Layout("Europresse", ID, _parts, _article)
