"""CoNLL-U, and CoNLL-U Plus, which declares its own columns."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from lexshift.errors import InputError
from lexshift.readers import limits
from lexshift.readers.annotated import AnnotatedSentence, Columns, Token, is_of_sentence
from lexshift.readers.document import DATE_NAMES, column_key
from lexshift.readers.options import Reading
from lexshift.readers.remarks import quoted
from lexshift.readers.sources import File

_DECLARED = re.compile(r"^#\s*global\.columns\s*=(.*)", re.MULTILINE)
_STANDARD = Columns(form=1, tag=3, lemma=2, number=0)
_ID = re.compile(r"\d+([-.]\d+)?")
_OF_DOCUMENT = re.compile(r"meta::(newdoc[\W_]*)?|newdoc[\W_]*", re.IGNORECASE)
_LASTING = (*DATE_NAMES, "author", "title")
_MOST_FIELDS = 100


def looks_like_conllu(head: str) -> bool:
    rows = [
        line.rstrip().split("\t") for line in head.split("\n", 1000)[:1000] if line.strip() and line[0] != "#"
    ]
    numbered = sum(len(row) == 10 and bool(_ID.fullmatch(row[0])) for row in rows)
    return numbered > 0.8 * len(rows) or bool(_DECLARED.search(head))


def conllu_sentences(
    lines: Iterable[str], head: str, file: File, reading: Reading
) -> Iterator[AnnotatedSentence]:
    declared = _DECLARED.search(head)
    names = reading.columns or (declared[1].split() if declared else ())
    columns = Columns.named(names, file) if names else _STANDARD
    columns.check(file, reading, "given" if reading.columns else "declared" if declared else "standard")
    width = max(at or 0 for at in columns) + 1
    comments, fused, fused_until = _Comments(), "", ""
    tokens: list[Token] = []
    written: list[str] = []
    for number, line in enumerate(lines, 1):
        is_comment = line.startswith("#") and not (columns.form == 0 and "\t" in line)
        if tokens and (is_comment or not line.strip() or len(tokens) == limits.MAX_SENTENCE_TOKENS):
            yield comments.sentence(tokens, written)
            tokens, written, fused_until = [], [], ""
        elif not line.strip():
            comments.end_preamble()
        if is_comment:
            comments.add(*map(str.strip, line[1:].partition("=")[::2]))
        elif line.strip():
            cells = line.strip().split("\t")
            place = "1" if columns.number is None or len(cells) < width else cells[columns.number]
            if len(cells) < width or not (place.isdigit() or _ID.fullmatch(place)):
                raise InputError(
                    f"{file}, line {number}: {quoted(line)} is not CoNLL-U, which has {columns} with tabs "
                    "between. Mend the line, or use --columns or --format."
                )
            token = columns.token(cells)
            if "-" in place:  # The line 1-2 shows how words 1 and 2 are written as one.
                fused, fused_until = token[0], place.partition("-")[2]
            elif place.isdigit() and token[0]:  # An empty node such as 1.1 is not in the text.
                tokens.append(token)
                written.append(normalize("NFC", fused if fused_until else token[0]))
                fused, fused_until = "", "" if place == fused_until else fused_until
    yield comments.sentence(tokens, written)


class _Comments:
    """Decides whether a comment describes the file, a document or one sentence. The format does not say.

    Comments above a document's first sentence describe the document, unless they name a speaker or later
    sentences repeat them. A date, author or title applies until another one is given.
    """

    def __init__(self) -> None:
        self._document, self._wording, self._opens, self._is_first = 0, "", False, True
        self._of_file: dict[str, str] = {}
        self._of_document: dict[str, str] = {}
        self._pending: dict[str, str] = {}
        self._passing: set[str] = set()

    def add(self, name: str, value: str) -> None:
        key = column_key(name.removeprefix("meta::"))
        if key in ("newdoc", "newdocid"):
            self._opens, self._pending["id"] = True, value
        elif key == "text":
            self._wording = normalize("NFC", value)
        elif (
            value
            and not (is_of_sentence(key) or key.startswith("global"))
            and len(self._pending) < _MOST_FIELDS
        ):
            self._pending[name] = value

    def end_preamble(self) -> None:
        if self._is_first and not self._opens:
            self._of_file |= {_OF_DOCUMENT.sub("", name): value for name, value in self._pending.items()}
            self._of_document, self._pending = self._of_file, {}

    def sentence(self, tokens: list[Token], written: list[str]) -> AnnotatedSentence:
        if self._opens:
            self._document, self._of_document = self._document + 1, self._of_file
        own = {}
        for name, value in self._pending.items():
            key = column_key(name)
            is_early = (self._opens or self._is_first) and not key.startswith(("speaker", "addressee"))
            if _OF_DOCUMENT.match(name) or key in _LASTING or (is_early and name not in self._passing):
                if len(self._of_document) < _MOST_FIELDS:
                    self._of_document = self._of_document | {_OF_DOCUMENT.sub("", name): value}
            else:
                own[name] = value
                self._passing.add(name)
                self._of_document = {
                    other: cell for other, cell in self._of_document.items() if other != name
                }
        sentence = AnnotatedSentence(self._document, self._of_document | own, tokens, self._wording, written)
        self._wording, self._pending, self._opens, self._is_first = "", {}, False, False
        return sentence
