"""TEI: the text of the body, and what the header says of the work. No entity or address is ever fetched."""

import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from lexshift.errors import InputError
from lexshift.readers import dates, limits
from lexshift.readers.annotated import Sentence, Token, token_batches
from lexshift.readers.document import Batch, Document, cited, column_key
from lexshift.readers.prose import Prose
from lexshift.readers.sentences import JOIN, LINE_END, paragraph
from lexshift.readers.sources import File, NotTextError
from lexshift.readers.vertical import STOPS
from lexshift.readers.words import words_in

ROOT = re.compile(r"<(?:\w+:)?(?:TEI|TEI\.2|teiCorpus)[\s>]")
_WORD_ELEMENT = re.compile(r"<(?:\w+:)?w\s")
_NOT_TEXT = re.compile(
    "front|back|note|speaker|stage|castList|fw|figDesc|desc|del|surplus|am|formula|index|interp|interpGrp|fs"
    "|spanGrp|witDetail|wit|metamark|binaryObject"
)
_BLOCK = re.compile(
    r"p|ab|head|div\d?|lg|sp|u|s|item|cell|label|opener|closer|salute|signed|dateline|trailer|byline|body"
)
_ALTERNATIVES = ("choice", "app", "subst")
_UNCORRECTED = ("sic", "abbr", "orig")
_TAG_ATTRIBUTES = ("pos", "upos", "ctag", "msd", "ana", "type")
_DATE_ATTRIBUTES = ("when", "when-iso", "from", "notBefore", "value", "to", "notAfter")
# The work's own date comes first. The rest of a header has the dates of the file, and of people's lives.
_DATE_RANKS = ("first|original", "creation|written|origdate|sent", "setting", "")
_DATED_PARTS = ("creation", "correspAction", "sourceDesc", "settingDesc", "listEvent")


class _Piece(NamedTuple):
    """A paragraph, or a sentence of `<w>` elements, in the file's `number`th text."""

    number: int
    header: Element
    content: str | list[Token]


def tei_documents(blocks: Iterable[str], head: str, file: File, prose: Prose) -> Iterator[Document]:
    """A document for each `<TEI>` element."""
    reading, is_corpus = prose.reading, "teiCorpus" in head
    has_words, number = bool(_WORD_ELEMENT.search(head)), 0
    if reading.layer == "lemma" and not has_words:
        file.remarks.add("No lemmas, so the words were read as written (see --lemmatize)", file.name)
    for (number, header), pieces in groupby(_Parser(file).pieces(blocks), attrgetter("number", "header")):
        name = f"{file.name}, document {number}" if is_corpus else file.name
        cells = _description(header) | _dates(header, name, prose)
        fields = {column_key(column): cell for column, cell in cells.items() if cell}
        date = fields.get(column_key(reading.date_column or "date"), "")
        name = cited(name, {key: fields.get(key, "") for key in ("author", "title")})
        keeps_case = has_words and reading.layer == "lemma"
        yield Document(name, _batches(pieces, file, prose), date, fields, keeps_case, list(cells), is_corpus)
    if not number:
        raise NotTextError(file, "has no text in a <body>", "To read all of its text, use --format html.")


def _batches(pieces: Iterable[_Piece], file: File, prose: Prose) -> Iterator[Batch]:
    for is_text, run in groupby((piece.content for piece in pieces), lambda one: isinstance(one, str)):
        if is_text:
            yield from prose.sentences((f"{text}\n\n" for text in run), file.name, file)
        else:
            yield from token_batches((Sentence(0, {}, one) for one in run if isinstance(one, list)), prose)


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join(" ".join(element.itertext()).split())


def _description(header: Element) -> dict[str, str]:
    languages = (language.get("ident", "") for language in header.iterfind(".//langUsage/language"))
    return {
        "id": header.get("xml:id", ""),
        "title": _text(header.find(".//titleStmt/title")) or _text(header.find(".//sourceDesc//title")),
        "author": "; ".join(map(_text, header.findall(".//titleStmt/author")))
        or _text(header.find(".//sourceDesc//author")),
        "language": next(languages, header.get("xml:lang", "")),
        "keywords": "; ".join(map(_text, header.findall(".//keywords/term"))),
        **{part.tag: part.get("key") or _text(part) for part in header.iterfind(".//textDesc/*")},
    }


def _dates(header: Element, name: str, prose: Prose) -> dict[str, str]:
    """Each of the header's dates under the name of its kind, and the work's own under `date`."""
    found, ranked = dict[str, str](), []
    for path, element in _descendants(header, []):
        tags = [above.tag for above in path]
        is_date = element.tag in ("date", "origDate", "event") and not {"author", "person", "title"} & {*tags}
        written = next(filter(None, map(element.get, _DATE_ATTRIBUTES)), None) or _text(element)
        if not is_date or "revisionDesc" in tags or (year := dates.year_of(written[:100])) is None:
            continue
        part = next((tag for tag in tags if tag in (*_DATED_PARTS, "publicationStmt")), tags[-1])
        types = [one.get("type", "") for one in (element, *reversed(path[1:])) if one.tag != "teiHeader"]
        kind = next(filter(None, types), element.tag if element.tag == "origDate" else part)
        found.setdefault(part if part == "publicationStmt" else kind, written)
        edition = types[0] + next(filter(None, types[1:]), "")  # a digital source may cite its original
        if part in _DATED_PARTS and not re.search("digital|electronic", edition, re.IGNORECASE):
            said = " ".join([*types, part, element.tag]).lower()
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


def _descendants(element: Element, path: list[Element]) -> Iterator[tuple[list[Element], Element]]:
    for child in element if len(path) < 50 else ():
        yield [*path, element], child
        yield from _descendants(child, [*path, element])


class _Parser:
    """Turns expat's events into pieces. What stands before a `<text>` is kept as a tree: the header."""

    def __init__(self, file: File) -> None:
        self._file, self._number, self._ready = file, 0, list[_Piece]()
        self._header = Element("TEI")
        self._tree: TreeBuilder | None = None
        self._open: list[str] = []
        self._is_settled: list[bool] = []  # for each open choice, whether an alternative has been read
        self._skipped = self._bodies = self._sentences = self._word_depth = self._size = 0
        self._parts: list[str] = []
        self._tokens: list[Token] = []
        self._word: dict[str, str] = {}
        self._expat = parser = expat.ParserCreate("utf-8")  # the text has been decoded already
        parser.UseForeignDTD(True)  # then an entity that only a DTD would define is no error; none is read
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.SkippedEntityHandler = self._characters, self._entity
        parser.ExternalEntityRefHandler = lambda context, base, address, public: self._not_fetched(address)

    def pieces(self, blocks: Iterable[str]) -> Iterator[_Piece]:
        try:
            for number, block in enumerate(blocks):
                self._expat.Parse(block if number else re.sub(r"^(\s*)<\?xml[^>]*>", r"\1", block))
                yield from self._ready
                self._ready = []
            self._expat.Parse("", True)
        except expat.ExpatError as error:
            raise InputError(
                f"{self._file}, line {error.lineno}: not well-formed XML ({expat.ErrorString(error.code)}). "
                "Mend the line, or copy the file again if it is cut short."
            ) from None
        yield from self._ready

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name, parent = name.rpartition(":")[2], self._open[-1] if self._open else ""
        self._open.append(name)
        if name in ("TEI", "TEI.2") or not parent:
            self._tree, self._size = TreeBuilder(), 0
            self._header = self._tree.start(name, attributes)
        elif self._tree and name in ("text", "body") and parent == self._header.tag:
            self._tree.end(parent)
            self._tree, self._number, self._size = None, self._number + 1, 0
            self._bodies += name == "body"
        elif self._tree:
            self._grow(len(name))
            self._tree.start(name, attributes)
        elif self._skipped or _NOT_TEXT.fullmatch(name) or self._is_other_alternative(name, parent):
            self._skipped += 1
        else:
            self._start_in_text(name, attributes)

    def _is_other_alternative(self, name: str, parent: str) -> bool:
        if parent not in _ALTERNATIVES or not self._is_settled:
            return False
        if name in _UNCORRECTED or self._is_settled[-1]:
            return True
        self._is_settled[-1] = True
        return False

    def _start_in_text(self, name: str, attributes: dict[str, str]) -> None:
        if name in ("w", "pc") or self._word_depth:
            if not self._word_depth:
                self._take_loose_words()
                self._word = attributes
            self._word_depth += 1
        elif _BLOCK.fullmatch(name):
            self._end_block(name)
        if name in _ALTERNATIVES:
            self._is_settled.append(False)
        elif name in ("lb", "pb", "cb"):
            self._characters(JOIN if attributes.get("break") == "no" or self._word_depth else LINE_END)
        elif name == "include":
            self._not_fetched(attributes.get("href"))
        self._bodies += name == "body"
        self._sentences += name == "s"

    def _end(self, name: str) -> None:
        name = self._open.pop()
        if self._tree:
            self._tree.end(name)
            self._tree = None if name == self._header.tag else self._tree
        elif self._skipped:
            self._skipped -= 1
        else:
            if self._word_depth:
                self._word_depth -= 1
                if not self._word_depth:
                    self._end_word()
            elif _BLOCK.fullmatch(name):
                self._end_block(name)
            elif name in ("l", "space"):
                self._characters(" ")
            self._bodies -= name == "body"
            self._sentences -= name == "s"
            if name in _ALTERNATIVES and self._is_settled:
                self._is_settled.pop()

    def _characters(self, text: str) -> None:
        if self._tree:
            self._tree.data(text)
        elif self._bodies and not self._skipped and self._open[-1] not in _ALTERNATIVES:
            self._parts.append(text)
        else:
            return
        self._grow(len(text))

    def _grow(self, size: int) -> None:
        self._size += size
        limits.check_record(self._size, self._file, self._expat.CurrentLineNumber)

    def _entity(self, name: str, is_parameter: bool) -> None:
        if text := html5.get(f"{name};"):
            self._characters(text)
        elif not is_parameter:
            self._file.remarks.add(
                "Entities that the file does not define were left out", f"&{name}; in {self._file.name}"
            )

    def _not_fetched(self, address: str | None) -> int:
        self._file.remarks.add("Text that lies elsewhere is never fetched", f"{address} in {self._file.name}")
        return 1  # tells expat to go on

    def _take_text(self) -> str:
        text, self._parts = paragraph(self._parts), []
        return text

    def _take_loose_words(self) -> None:
        """Among `<w>` elements, what stands between them is split as raw text is."""
        for chunk in self._take_text().split():
            self._tokens += [(word, "", "") for word in words_in(chunk) or [chunk]]

    def _end_word(self) -> None:
        if form := self._take_text():
            tag = next(filter(None, map(self._word.get, _TAG_ATTRIBUTES)), "")
            tag = re.sub(r"^#|^UPosTag=|\|.*", "", tag)
            self._tokens.append((form, tag, self._word.get("lemma", "")))
        if (form in STOPS and not self._sentences) or len(self._tokens) >= limits.MAX_SENTENCE_TOKENS:
            self._end_block("s")

    def _end_block(self, name: str) -> None:
        if self._sentences and name != "s":
            self._characters(" ")
            return
        if self._tokens:
            self._take_loose_words()
        if content := self._tokens or self._take_text():
            self._ready.append(_Piece(self._number, self._header, content))
        self._tokens, self._size = [], 0
