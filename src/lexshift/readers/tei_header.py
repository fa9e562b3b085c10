"""What a TEI header says about a work: its title, author and dates."""

import html
import re
from itertools import takewhile

from lexshift.readers import dates
from lexshift.readers.markup import Element, name_of
from lexshift.readers.prose import Prose

_DATE_ATTRIBUTES = ("when", "when-iso", "from", "notBefore", "value", "to", "notAfter")
# The work's own date comes first. The rest of a header has the dates of the file, and of people's lives.
_DATE_RANKS = ("first|original", "creation|written|origdate|sent", "setting", "")
_DATED_PARTS = ("creation", "correspAction", "sourceDesc", "settingDesc", "listEvent")
_XML = "{http://www.w3.org/XML/1998/namespace}"


def header_cells(header: Element, work: Element, name: str, prose: Prose) -> dict[str, str]:
    """The metadata of the `<TEI>` element `work`, by column. Remarks call the document `name`."""
    for element in header.iter("*"):
        element.tag = name_of(element)
    languages = (language.get("ident", "") for language in header.iterfind(".//langUsage/language"))
    return {
        "id": work.get(f"{_XML}id", ""),
        "title": _text(header.find(".//titleStmt/title")) or _text(header.find(".//sourceDesc//title")),
        "author": "; ".join(map(_text, header.findall(".//titleStmt/author")))
        or _text(header.find(".//sourceDesc//author")),
        "language": next(languages, work.get(f"{_XML}lang", "")),
        "keywords": "; ".join(map(_text, header.findall(".//keywords/term"))),
        **{name_of(part): part.get("key") or _text(part) for part in header.iterfind(".//textDesc/*")},
        **_dates(header, name, prose),
    }


def _text(element: Element | None) -> str:
    """The words in an element. A space parts the text of its children, such as a forename and a surname."""
    if element is None or not name_of(element):
        return "" if element is None else html.unescape(element.text or "")
    children = ((f" {_text(one)} " if name_of(one) else _text(one)) + (one.tail or "") for one in element)
    return " ".join("".join([element.text or "", *children]).split())


def _dates(header: Element, name: str, prose: Prose) -> dict[str, str]:
    """Each of the header's dates under the name of its kind, and the date of the work under `date`."""
    found, ranked = dict[str, str](), []
    for element in header.iter("date", "origDate", "event"):
        path = [*takewhile(lambda above: above is not header, element.iterancestors())]
        tags = [name_of(header), *map(name_of, reversed(path))]
        is_date = not {"author", "person", "title"} & {*tags}
        written = next(filter(None, map(element.get, _DATE_ATTRIBUTES)), None) or _text(element)
        if not is_date or "revisionDesc" in tags or (year := dates.year_of(written[:100])) is None:
            continue
        part = next((tag for tag in tags if tag in (*_DATED_PARTS, "publicationStmt")), tags[-1])
        types = [one.get("type", "") for one in (element, *path)]
        kind = next(filter(None, types), "origDate" if element.tag == "origDate" else part)
        found.setdefault(part if part == "publicationStmt" else kind, written)
        edition = types[0] + next(filter(None, types[1:]), "")  # a digital source may cite its original
        if part in _DATED_PARTS and not re.search("digital|electronic", edition, re.IGNORECASE):
            said = " ".join([*types, part, name_of(element)]).lower()
            ranked.append(
                (next(n for n, rank in enumerate(_DATE_RANKS) if re.search(rank, said)), year, kind, written)
            )
    if prose.reading.date_column:
        prose.remarks.found("Dates", f"the header's {prose.reading.date_column}")
        return found | ({"date": min(ranked)[3]} if ranked else {})
    listing = ", ".join(f"{kind} {written}" for kind, written in found.items())
    if not ranked:
        if found:
            remark = "The header dates only the file itself, and that date was not taken (see --date-column)"
            prose.remarks.add(remark, f"{name} ({listing})", about_dates=True)
        return found
    *_, kind, written = min(ranked)
    prose.remarks.found("Dates", f"the header's {kind}")
    if len({year for _, year, _, _ in ranked} | set(map(dates.year_of, found.values()))) > 1:
        remark = f"Of the header's dates, {kind} was taken (choose another with --date-column)"
        prose.remarks.add(remark, f"{name} ({listing})", about_dates=True)
    return found | {kind: written, "date": written}
