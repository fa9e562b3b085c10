"""Nexis Uni, and the older LexisNexis. Labels are in the language of the site or of the newspaper."""

from itertools import filterfalse, takewhile

from lexshift.readers.exports.layout import (
    ANY_LABEL,
    COPYRIGHT,
    COVER,
    Article,
    Layout,
    Lines,
    below_labels,
    between,
    cells_in,
    date_line,
    ends_sentence,
    filled,
    first,
    is_prose,
    label,
    pattern,
    trailer_start,
    without_title,
)

_END = r"end of document|ende des dokuments|fin du document|fin del documento|einde van (?:het )?document"
_NUMBER = r"(?:focus - )?\d+ of \d+ documents?|do[ck]umento? \d+ (?:of|von|de|sur|van) \d+"
_LOADED = r"load-date|date-chargement|date de chargement|ladedatum"
_LENGTH = r"(?:length|länge|longueur) ?: ?\d[\d,. ]* ?[^\W\d]+"
_CELLS = {
    "title": label("headline"),
    "author": label("byline", "author", "autor", "auteur"),
    "section": label("section", "rubrik", "rubrique"),
    "language": label("language", "sprache", "langue"),
}
_SUMMARY = label("highlight", "encart", "abstract")
_IN_HEADER = label(
    *("byline", "author", "autor", "auteur", "section", "rubrik", "rubrique", "length", "länge", "longueur"),
    *(
        "highlight",
        "encart",
        "abstract",
        "dateline",
        "origine-depeche",
        "source",
        "series",
        "name",
        "headline",
    ),
    *("distribution", "anchors", "guests", "reporters", "priority"),
)
_BODY = pattern(r"body:?|(?:haupt)?text|textkörper|inhalt|corps(?: du texte)?|texte|cuerpo|(?:hoofd)?tekst")
_ENDS_TEXT = pattern(
    rf"(?:{_LOADED}|publication-type|type-publication|journal-code|zeitungs-code|code-revue) ?:"
    r"|(?-i:(?:GRAPHIC|GRAFIK|GRAPHIQUE|CORRECTION-DATE) ?:|(?:Graphic|Grafik|Graphique)$)"
)
_TRAILER_LABEL = label(
    *(
        "language",
        "sprache",
        "langue",
        "subject",
        "sujet",
        "thema",
        "geographic",
        "localisation-geo",
        "person",
    ),
    *("personne", "organi[sz]ation", "company", "soci[eé]t[eé]", "unternehmen", "ticker", "symbole-boursier"),
    *("industry", "secteur-activite", "branche", "country", "state", "city", "document-type", "dokument-typ"),
    *("type", "url", "notes", "contact", "update", "acc-no", "pub-subject"),
)
_IN_TRAILER = pattern(rf"{_TRAILER_LABEL.pattern}|(?:classification|klassifizierung|klassifikation)$")
_LINK = pattern(r"original gesamtseiten-pdf|pdf-datei dieses dokuments|link (?:zum|to) (?:pdf|image)\S*")
_EDITION = pattern(r".{0,60}(?:\b[eé]dition|ausgabe)\b.{0,30}|correction appended")
_IS_END, _IS_NUMBER, _IS_LENGTH = pattern(_END), pattern(_NUMBER), pattern(_LENGTH)
_IS_LOADED = label(_LOADED)
_TITLE_LINES, _HEADER_LINES = 4, 8


def _uni_article(lines: Lines) -> Article | None:
    """The title, the source, the date, the copyright, labels, `Body`, the text, and more labels."""
    if has_end := any(map(_IS_END.fullmatch, lines[-1:])):
        lines = lines[:-1]
    if (sure := first(lines, lambda line: _IS_LENGTH.fullmatch(line) or _BODY.fullmatch(line))) is None:
        return None
    above = filled(lines, 0, sure)[-3 * _HEADER_LINES :]
    dated = [at for at in above[1:] if date_line(lines[at])]
    ends = (
        at for at in above[1:] if _IN_HEADER.match(lines[at]) or lines[at].lower().startswith("copyright")
    )
    top = filled(lines, 0, dated[-1] if dated else next(ends, sure))
    if not top:
        return None
    titles = top[:-1] or top
    title_lines = _title_lines([lines[at] for at in titles])
    cells = {
        "title": " ".join(dict.fromkeys(title_lines)),
        "source": lines[top[-1]] if len(top) > 1 else "",
        "date": date_line(lines[dated[-1]]) if dated else "",
    }
    body = _body_start(lines, sure)
    header, rest = lines[top[-1] : body], lines[body:]
    marks = [any(map(mark.fullmatch, header)) for mark in (_IS_LENGTH, _BODY)]
    marks += [any(map(_IS_LOADED.match, rest)), has_end and any(map(_IN_HEADER.match, header))]
    return _article(cells, lines[: titles[-len(title_lines)]], header, rest) if sum(marks) > 1 else None


def _title_lines(above: Lines) -> Lines:
    """A PDF wraps a long title. Below a cover page, the title is the lines that the cover lists too."""
    if len(above) <= _TITLE_LINES and not any(map(is_prose, above[:-1])) and not _has_cover(above):
        return above
    for n_lines in range(_TITLE_LINES, 1, -1):
        if " ".join(above[-n_lines:]) in " ".join(above[:-n_lines]):
            return above[-n_lines:]
    return above[-1:]


def _has_cover(lines: Lines) -> bool:
    return any(map(COVER.match, lines))


def _older_article(lines: Lines) -> Article | None:
    """Its number, the source, the date, the title, labels, the text, and more labels."""
    top = filled(lines)[: 2 * _HEADER_LINES]
    if not top or not _IS_NUMBER.fullmatch(lines[top[0]]):
        return None
    labelled = next((at for at in top if _is_capital_label(lines[at])), None)
    if labelled is None and not any(map(_IS_LOADED.match, lines)):
        return None
    top = [at for at in top[1:] if (labelled is None or at < labelled) and not COPYRIGHT.match(lines[at])]
    dated = next((at for at in top[:_HEADER_LINES] if date_line(lines[at])), None)
    source = top[:1] if dated is None else [at for at in top if at < dated]
    below = [at for at in top[len(source) :] if at != dated and not _EDITION.fullmatch(lines[at])]
    if labelled is None:
        below = list(takewhile(lambda at: at < _paragraph_end(lines, below[0]), below))
        body = max([*source, *below, dated or 0]) + 1
    else:
        body = _body_start(lines, labelled)
    cells = {
        "title": " ".join(lines[at] for at in below),
        "source": " ".join(lines[at] for at in source),
        "date": "" if dated is None else date_line(lines[dated]),
    }
    return _article(cells, [], lines[:body], lines[body:])


def _is_capital_label(line: str) -> bool:
    return bool(_IN_HEADER.match(line)) and line[:4].isupper()


def _body_start(lines: Lines, labelled: int) -> int:
    """Where the text begins, below a header that has a label in the line `labelled`."""
    following = filled(lines, labelled)[: 5 * _HEADER_LINES]
    if (marked := next((at for at in following if _BODY.fullmatch(lines[at])), None)) is not None:
        between_labels = lines[labelled:marked]
        if any(map(_SUMMARY.match, between_labels)) or not any(
            map(ends_sentence, filterfalse(ANY_LABEL.match, between_labels))
        ):
            return marked + 1
    last = labelled
    for at in following[1:]:
        if lines[at].startswith("BODY:"):
            return at
        if _IN_HEADER.match(lines[at]):
            last = at
        elif not lines[at - 1] or (ends_sentence(lines[at]) and not _SUMMARY.match(lines[last])):
            break
    return last + 1 if _IS_LENGTH.fullmatch(lines[last]) else _paragraph_end(lines, last)


def _paragraph_end(lines: Lines, at: int) -> int:
    """Where no blank line follows soon, as in a PDF, a label's value is taken to have one line."""
    end = first(lines[: at + _HEADER_LINES], lambda line: not line, at)
    return at + 1 if end is None or all(lines[max(at - 1, 0) : at]) else end


def _article(cells: dict[str, str], cover: Lines, header: Lines, rest: Lines) -> Article | None:
    if any(map(_IS_LENGTH.fullmatch, rest)) and sum(map(bool, map(_IS_LOADED.match, rest))) > 1:
        return None  # These are several articles, with a mark between them that is not known.
    end = trailer_start(rest, _ENDS_TEXT, _IN_TRAILER)
    cells |= cells_in([*header, *rest[end:]], _CELLS)
    text = [line.removeprefix("BODY: ") for line in rest[:end] if not _LINK.fullmatch(line)]
    outside = [*cover, *below_labels(rest[end:], _ENDS_TEXT)]
    return Article(cells, without_title(text, cells["title"]), outside)


OLDER = Layout("LexisNexis", _NUMBER, between(starts=_IS_NUMBER), _older_article)
UNI = Layout(
    "Nexis",
    rf"{_END}|(?:{_LOADED}|job number|client/matter) ?:|{_LENGTH}",
    between(ends=_IS_END),
    _uni_article,
)
