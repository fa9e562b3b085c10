"""What each element of a TEI body adds to the text, following the P5 Guidelines."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, groupby
from typing import NamedTuple

import regex

from lexshift.readers import markup
from lexshift.readers.markup import Element
from lexshift.readers.sentences import JOIN, LINE_END, paragraph, pieces
from lexshift.readers.sources import File
from lexshift.readers.spelling import HYPHENS
from lexshift.readers.vertical import STOPS
from lexshift.readers.words import words_in

_NOT_TEXT = {
    *("front", "back", "note", "noteGrp", "speaker", "stage", "castList", "fw", "figDesc", "desc", "del"),
    *("surplus", "am", "formula", "index", "interp", "interpGrp", "fs", "spanGrp", "linkGrp", "witDetail"),
    *("wit", "metamark", "binaryObject", "rt", "certainty", "precision", "respons", "listBibl", "teiHeader"),
    "ana",
}
_BLOCKS = {
    *("p", "ab", "head", "div", "lg", "sp", "u", "item", "cell", "label", "opener", "closer", "salute"),
    *("signed", "dateline", "trailer", "byline", "body", "epigraph", "argument", "postscript", "addrLine"),
    *(f"div{level}" for level in range(8)),
}
_WHOLE_WORDS = {
    *("space", "pause", "vocal", "kinesic", "incident", "figure", "bibl", "quote"),
    *("forename", "surname", "roleName", "addName", "genName", "nameLink"),
}
"""These never stand inside a word, so they part words even where the file has no space beside them."""
_WORDS = ("w", "tok", "dtok")
"""TEITOK writes `<tok>` for `<w>`, and `<dtok>` for the words within a contraction."""
_MILESTONES = ("lb", "pb", "cb", "gb", "milestone")
_UNCORRECTED = ("sic", "abbr", "orig", "am")
_TAG_ATTRIBUTES = ("pos", "upos", "ctag", "msd", "ana", "type")
_CAMEL_CASE = {
    name.upper(): name
    for name in (
        *_NOT_TEXT,
        *_WHOLE_WORDS,
        *(
            "fileDesc",
            "titleStmt",
            "publicationStmt",
            "sourceDesc",
            "revisionDesc",
            "notesStmt",
            "seriesStmt",
        ),
        *("langUsage", "TEI", "TEI.2"),
    )
} | {"HEADER": "teiHeader", "ETS": "TEI", "BNCDOC": "TEI"}

_LOST = "\x03"
"""Stands for letters that could not be read. XML cannot hold this character."""
_DAMAGED_WORD = regex.compile(rf"(?<![\w{_LOST}])[\w{_LOST}]*{_LOST}[\w{_LOST}]*")
_GAP = "[•]"
_WHOLE_WORDS_LOST = re.compile(r"word|line|page|para|chunk|span|lea[fv]|col|verse|sentence|chapter")
_ENDS_IN_LETTER = regex.compile(r"[\p{L}\p{M}]$").search
_PRINTED_LINE_END = re.compile("[∣¦]")  # The Text Creation Partnership puts these where a line breaks a word.


class Word(NamedTuple):
    """A ready-made token. `parts` are the words that a contraction stands for, each with its lemma."""

    form: str
    tag: str = ""
    lemma: str = ""
    parts: tuple["Word", ...] = ()


class Turn(str):
    """Where a speech, a line of verse or a heading begins, or without an `element`, where the latest ends.

    It is empty text, so only those who look for it notice it.
    """

    element: Element | None = None


_TURNS = {"sp", "u", "l", "lg", "head"}
_END_OF_TURN = Turn()
_MARKED_SENTENCE = Word("")
Item = str | Word | None
"""Running text, the content of a `<w>` or `<pc>`, or None where a paragraph or a sentence ends."""
Content = str | list[Word]
"""A paragraph of running text, or a sentence of ready-made tokens."""


def name_of(element: Element) -> str:
    """An element's name as P5 spells it. Older files have their names in capitals."""
    return _in_p5(markup.name_of(element))


@lru_cache(maxsize=1024)
def _in_p5(name: str) -> str:
    return _CAMEL_CASE.get(name.upper(), name.lower() if name.isupper() else name)


def items(element: Element, file: File, in_sentence: bool = False) -> Iterator[Item]:
    """What one element adds to the text."""
    name = name_of(element)
    if name in _NOT_TEXT or (name in ("head", "trailer") and _is_part_of_play(element.getparent())):
        return
    inside = _inside(element, file, in_sentence or name == "s")
    if name in _TURNS:
        turn = Turn()
        turn.element = element
        inside = chain([turn], inside, [_END_OF_TURN])
    if name in _WORDS or (name == "pc" and element.get("force") != "weak"):
        yield from _word(element, inside)
    elif name == "pc":  # A weak mark does not part words, so a line may break after it inside one.
        yield "-" if element.text == "=" else element.text or ""
    elif name == "s":
        yield from chain([None, _MARKED_SENTENCE], inside, [None])
    elif name in _BLOCKS:
        edge = " " if in_sentence else None
        yield from chain([edge], inside, [edge])
    elif name in ("choice", "app", "rdgGrp", "subst"):
        for reading in _readings(element):
            yield from items(reading, file, in_sentence)
    elif name in _MILESTONES or (name == "g" and element.get("ref", "").startswith("char:EOL")):
        yield _break(element, name)
    elif name == "gap":
        extent = " ".join(
            element.get(key, element.get(key.upper(), "")) for key in ("unit", "extent", "reason")
        )
        yield " " if _WHOLE_WORDS_LOST.search(extent.lower()) else _LOST
    elif name == "include":
        raise markup.not_fetched(file, element.get("href", "another file"), element.sourceline)
    elif not name:
        yield _entity(element, file)
    else:
        edge = (
            LINE_END if name == "l" else " " if name in _WHOLE_WORDS or _is_note_mark(element, name) else ""
        )
        yield from chain([edge], inside, [edge])


def _is_part_of_play(division: Element | None) -> bool:
    """An act or a scene, whose heading and closing line only number it, in the editor's words."""
    return division is not None and division.get("type", "").lower() in ("act", "scene")


def _inside(element: Element, file: File, in_sentence: bool) -> Iterator[Item]:
    yield element.text or ""
    for child in element:
        if markup.name_of(child) == "del" and name_of(element) == "restore":  # The deletion was cancelled.
            yield from _inside(child, file, in_sentence)
        else:
            yield from items(child, file, in_sentence)
        yield child.tail or ""


def _readings(element: Element) -> list[Element]:
    """The children to read: all of a substitution, and of alternatives the one that the editor prefers."""
    if name_of(element) == "subst":
        return list(element)
    readings = [child for child in element if name_of(child) not in (*_NOT_TEXT, *_MILESTONES)]
    readings.sort(key=lambda one: (name_of(one) in _UNCORRECTED, next(one.iter("{*}lem"), None) is None))
    return readings[:1]


def _break(element: Element, name: str) -> str:
    # Before P5 had `break`, editions said the same with `type` or `rend`.
    older = f"{element.get('type')} {element.get('rend')}".lower()
    if name == "g" or element.get("break") == "no" or re.search("inword|worddiv|nobreak|hyphen", older):
        return JOIN
    if element.get("break") == "yes":
        return " "
    return LINE_END if name != "milestone" or element.get("unit") in ("line", "page", "column") else ""


def _is_note_mark(element: Element, name: str) -> bool:
    is_raised = name == "ref" or (
        name == "hi" and "sup" in f"{element.get('rend')} {element.get('rendition')}"
    )
    return is_raised and (element.text or "").isdigit()


def _entity(entity: Element, file: File) -> str:
    if (text := markup.entity_text(entity, file)) is None:
        remark = "Left out the words with entities that only a DTD defines, as none is ever fetched"
        file.remarks.add(remark, f"{entity.text} in {file.name}")
    return _LOST if text is None else text


def _word(element: Element, inside: Iterable[Item]) -> Iterator[Item]:
    within = list(filter(None, inside))
    tag = next(filter(None, map(element.get, _TAG_ATTRIBUTES)), "")
    lemma = element.get("lemma") or element.get("hw", "")
    parts: tuple[Word, ...] = ()
    form = _form(within)
    if len(element):
        if _is_note_mark(element[-1], name_of(element[-1])):
            form = form.removesuffix(f" {element[-1].text}")
        tag, lemma = tag or _analysis(element, "pos"), lemma or _analysis(element, "lemma")
        inner = (part for one in within if isinstance(one, Word) for part in one.parts or [one])
        parts = () if lemma else tuple(one for one in inner if one.lemma)
    if "|" in lemma and "|" in tag and "=" not in tag and lemma.count("|") == tag.count("|"):
        parts = tuple(
            Word("", *pair) for pair in zip(tag.split("|"), lemma.split("|"), strict=True) if pair[1]
        )
    if form or lemma:
        edge = " " if element.get("force") == "strong" else ""
        yield from (edge, Word(form, re.sub(r"^#|^UPosTag=|\|.*", "", tag), lemma, parts), edge)
    if element.get("part") in ("I", "M") or element.get("next"):  # The rest is in the next `<w>`.
        yield JOIN


def _form(within: Iterable[str | Word]) -> str:
    """A line's end does not part a word, and nor does the indentation of the elements in it."""
    texts = (one if isinstance(one, str) else one.form for one in within)
    return paragraph(JOIN if text == LINE_END else text for text in texts if text.strip() or "\n" not in text)


def _analysis(word: Element, kind: str) -> str:
    """TXM gives a word's lemma and tag as children, such as `<txm:ana type="#frlemma">`."""
    found = (one for one in word if name_of(one) == "ana" and one.get("type", "").endswith(kind))
    return next((one.text or "" for one in found), "")


def contents(stream: Iterable[Item]) -> Iterator[Content]:
    """Make paragraphs or sentences of the items. A few `<w>` elements in prose leave it prose."""
    for _, group in groupby(stream, lambda item: item is None):
        run = list(filter(None, group))
        n_marked = sum(isinstance(item, Word) and any(map(str.isalnum, item.form)) for item in run)
        loose = " ".join(item for item in run if isinstance(item, str)) if n_marked else ""
        if n_marked > sum(map(len, map(words_in, loose.split()))):
            yield from _sentences(_tokens(run), is_marked=_MARKED_SENTENCE in run)
        elif text := _text(run):
            yield text


def _text(run: Iterable[str | Word]) -> str:
    parts, is_after_word = [], False
    for item in run:
        is_word = isinstance(item, Word)
        part = item if isinstance(item, str) else item.form
        parts.append(f" {part}" if is_word and is_after_word and part[:1].isalnum() else part)
        is_after_word = is_word
    text = _PRINTED_LINE_END.sub("", paragraph(parts))
    return _DAMAGED_WORD.sub(_GAP, text) if _LOST in text else text


def _tokens(run: Iterable[str | Word]) -> list[Word]:
    """The `<w>` elements, and the text between them, which is split as raw text is."""
    tokens: list[Word] = []
    goes_on = False
    for is_text, group in groupby(run, lambda item: isinstance(item, str)):
        if is_text:
            between = "".join(map(str, group))
            chunks = _text([between]).split()
            tokens += [Word(word) for chunk in chunks for word in words_in(chunk) or [chunk]]
            goes_on = JOIN in between and not chunks and bool(tokens)
            continue
        for word in (item for item in group if isinstance(item, Word) and item.form):
            start = tokens[-1].form.rstrip(f"-¬\xad{HYPHENS}") if goes_on else ""
            if start and _ENDS_IN_LETTER(start) and word.form[0].isalpha():
                first = tokens.pop()
                word = Word(
                    start + word.form,
                    first.tag or word.tag,
                    first.lemma or word.lemma,
                    first.parts or word.parts,
                )
            if _LOST in word.form:
                word = Word(_GAP)
            elif _PRINTED_LINE_END.search(word.form):
                word = word._replace(form=_PRINTED_LINE_END.sub("", word.form))
            tokens.append(word)
            goes_on = False
    return tokens


def _sentences(tokens: list[Word], is_marked: bool) -> Iterator[list[Word]]:
    """Unless an `<s>` marks the tokens as one sentence, each full stop ends one."""
    stops = [] if is_marked else [at for at, token in enumerate(tokens, 1) if token.form in STOPS]
    for start, end in zip([0, *stops], [*stops, len(tokens)], strict=True):
        yield from pieces(tokens[start:end])
