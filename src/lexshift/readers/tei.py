"""TEI: the text of each work's body, as paragraphs or as ready-made tokens."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter

from lexshift.readers import markup
from lexshift.readers.annotated import AnnotatedSentence, Token, token_batches
from lexshift.readers.document import Batch, Document, cited, column_key
from lexshift.readers.markup import Element, Part, name_of
from lexshift.readers.prose import Prose
from lexshift.readers.sentences import JOIN, LINE_END, paragraph, pieces
from lexshift.readers.sources import File, NotTextError
from lexshift.readers.tei_header import header_cells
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
_CONTAINER = re.compile(r"teiCorpus|TEI|TEI\.2|text|group|front|body|back|div\d?|facsimile|standOff")

Item = str | Token | None
"""Running text, a ready-made token, or None where a paragraph or a sentence ends."""
Content = str | list[Token]
"""A paragraph of running text, or a sentence of ready-made tokens."""


def tei_documents(blocks: Iterable[str], head: str, file: File, prose: Prose) -> Iterator[Document]:
    """Yield a document for each `<TEI>` element."""
    reading, is_corpus = prose.reading, "teiCorpus" in head
    has_words, number = bool(_WORD_ELEMENT.search(head)), 0
    if reading.layer == "lemma" and not has_words:
        file.remarks.add("No lemmas, so the words were read as written (see --lemmatize)", file.name)
    for work, header, contents in _works(blocks, file):
        number += 1
        name = f"{file.name}, document {number}" if is_corpus else file.name
        cells = {} if header is None else header_cells(header, work, name, prose)
        fields = {column_key(column): cell for column, cell in cells.items() if cell}
        date = fields.get(column_key(reading.date_column or "date"), "")
        name = cited(name, {key: fields.get(key, "") for key in ("author", "title")})
        keeps_case = has_words and reading.layer == "lemma"
        yield Document(
            name, _batches(contents, file, prose), date, fields, keeps_case, list(cells), is_corpus
        )
    if not number:
        raise NotTextError(file, "has no text in a <body>", "To read all of its text, use --format html.")


def _works(blocks: Iterable[str], file: File) -> Iterator[tuple[Element, Element | None, Iterator[Content]]]:
    """Each `<TEI>` element that has text, with its header and the contents of its body."""
    headers: dict[Element, Element] = {}

    def items(parts: Iterable[Part]) -> Iterator[Item]:
        for container, own in groupby(parts, itemgetter(0)):
            names = {*map(name_of, (container, *container.iterancestors()))}
            is_text = "body" in names and not names & {"front", "back"}
            for _, part in own:
                if not isinstance(part, str) and name_of(part) == "teiHeader":
                    headers[container] = part
                elif is_text:
                    yield from [part] if isinstance(part, str) else _items(part, file)
            yield None

    for work, parts in groupby(
        markup.parts(blocks, file, _CONTAINER.fullmatch), lambda one: _work_of(one[0])
    ):
        contents = _contents(items(parts))
        if first := next(contents, None):
            yield work, headers.pop(work, None), chain([first], contents)


def _work_of(container: Element) -> Element:
    while name_of(container) not in ("TEI", "TEI.2") and (parent := container.getparent()) is not None:
        container = parent
    return container


def _items(element: Element, file: File, in_sentence: bool = False) -> Iterator[Item]:
    """What an element of the body adds to the text."""
    name = name_of(element)
    if not name:
        yield markup.entity_text(element, file)
    elif name in _ALTERNATIVES:
        readings = (one for one in element if not _is_rejected(name_of(one)))
        for reading in islice(readings, 1):
            yield from _items(reading, file, in_sentence)
    elif name in ("w", "pc"):
        yield from _word(element, file, in_sentence)
    elif name in ("lb", "pb", "cb"):
        yield JOIN if element.get("break") == "no" else LINE_END
    elif name == "include":
        file.remarks.add("Text that lies elsewhere is never fetched", f"{element.get('href')} in {file.name}")
    elif _BLOCK.fullmatch(name):
        edge = " " if in_sentence and name != "s" else None
        yield from chain([edge], _inside(element, file, in_sentence or name == "s"), [edge])
    elif not _NOT_TEXT.fullmatch(name):
        yield from _inside(element, file, in_sentence)
        yield " " if name in ("l", "space") else ""


def _is_rejected(name: str) -> bool:
    return name in _UNCORRECTED or bool(_NOT_TEXT.fullmatch(name))


def _inside(element: Element, file: File, in_sentence: bool) -> Iterator[Item]:
    yield element.text or ""
    for child in element:
        yield from _items(child, file, in_sentence)
        yield child.tail or ""


def _word(element: Element, file: File, in_sentence: bool) -> Iterator[Item]:
    texts = (item if isinstance(item, str) else item[0] for item in _inside(element, file, True) if item)
    if form := paragraph(JOIN if text == LINE_END else text for text in texts):
        tag = next(filter(None, map(element.get, _TAG_ATTRIBUTES)), "")
        yield form, re.sub(r"^#|^UPosTag=|\|.*", "", tag), element.get("lemma", "")
    if form in STOPS and not in_sentence:
        yield None


def _contents(items: Iterable[Item]) -> Iterator[Content]:
    for _, group in groupby(items, lambda item: item is None):
        run = list(filter(None, group))
        if any(isinstance(item, tuple) for item in run):
            yield from pieces(list(_tokens(run)))
        elif text := paragraph(map(str, run)):
            yield text


def _tokens(run: Iterable[str | Token]) -> Iterator[Token]:
    """The text between `<w>` elements is split as raw text is."""
    for is_text, items in groupby(run, lambda item: isinstance(item, str)):
        if is_text:
            chunks = paragraph(map(str, items)).split()
            yield from ((word, "", "") for chunk in chunks for word in words_in(chunk) or [chunk])
        else:
            yield from (item for item in items if isinstance(item, tuple))


def _batches(contents: Iterable[Content], file: File, prose: Prose) -> Iterator[Batch]:
    for is_text, run in groupby(contents, lambda content: isinstance(content, str)):
        if is_text:
            yield from prose.sentences((f"{text}\n\n" for text in run), file.name, file)
        else:
            sentences = (AnnotatedSentence(0, {}, one) for one in run if isinstance(one, list))
            yield from token_batches(sentences, prose)
