"""Files with one token a line: CoNLL-U, and the vertical format of corpus tools."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, groupby
from operator import attrgetter
from typing import NamedTuple
from unicodedata import normalize

from lexshift.errors import InputError
from lexshift.readers import limits
from lexshift.readers.document import DATE_NAMES, Document, Tokens, column_key
from lexshift.readers.options import Reading
from lexshift.readers.remarks import quoted
from lexshift.readers.sources import File
from lexshift.readers.words import NOT_FOUND, form_spans

_MARKUP = re.compile(r"<(/?)([A-Za-z?!][\w.:-]*)([^\t]*)>\s*")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]+)=(?:"([^"]*)"|'([^']*)')""")
_CONLLU_ID = re.compile(r"\d+([-.]\d+)?")
_FIELD_PREFIX = re.compile(r"^(meta::)?(newdoc[\W_]*)?", re.IGNORECASE)
_HAS_LETTER = re.compile(r"[^\W_]").search
_DOCUMENT_ELEMENTS = ("doc", "text", "document", "article", "file")
_SENTENCE_ELEMENTS = ("s", "sentence", "p", "paragraph", "head", *_DOCUMENT_ELEMENTS)
_NO_LEMMA = ("", "_", "<unknown>", "|")
_BATCH_TOKENS = 10_000


class _Sentence(NamedTuple):
    document: int
    fields: dict[str, str]  # by their names as written
    tokens: list[tuple[str, str, str]]  # form, tag, lemma
    wording: str = ""
    written: Sequence[str] = ()  # each token as the wording has it; "" if it is fused with the one before


def annotated_format(head: str) -> str | None:
    """Whether the start of a file looks like `conllu` or `vertical`."""
    rows = _token_rows(head)
    if not rows:
        return None
    if sum(len(row) == 10 and bool(_CONLLU_ID.fullmatch(row[0])) for row in rows) > 0.8 * len(rows):
        return "conllu"
    tagged = [row for row in rows if len(row) > 1 and " " not in row[0] + row[1]]
    # Tags recur and have capitals, which tells them from text that has tabs between its words.
    is_tag = sum(any(cell.isupper() or cell.istitle() for cell in row[1:4]) for row in tagged)
    widths = Counter(map(len, tagged)).most_common(1)
    is_regular = bool(widths) and widths[0][1] > 0.8 * len(rows)
    has_sentences = bool(re.search(r"^</s>$", head, re.MULTILINE)) and len(tagged) > len(rows) / 2
    return "vertical" if has_sentences or (is_regular and is_tag > len(rows) / 2) else None


def annotated_documents(
    lines: Iterable[str], head: str, kind: str, file: File, reading: Reading
) -> Iterator[Document]:
    sentences = _conllu(lines, file) if kind == "conllu" else _vertical(lines, *_columns(head, file, reading))
    date_names = [column_key(reading.date_column)] if reading.date_column else DATE_NAMES
    for (number, cells), group in groupby(sentences, attrgetter("document", "fields")):
        fields = {column_key(column): cell for column, cell in cells.items()}
        label = ", ".join(fields[key][:60] for key in ("author", "title", "id") if fields.get(key))
        name = file.name + (f", document {number}" if number else "") + (f" ({label})" if label else "")
        date = next((fields[key] for key in date_names if fields.get(key)), "")
        yield Document(
            name, _batches(group, reading), date, fields, reading.layer == "lemma", list(cells), number > 0
        )


def _batches(sentences: Iterable[_Sentence], reading: Reading) -> Iterator[Tokens]:
    words, wording, tags, spans, size = [], [], [], [], 0
    for sentence in sentences:
        is_kept = [reading.tokenized or form.isalpha() or _HAS_LETTER(form) for form, _, _ in sentence.tokens]
        if not any(is_kept):
            continue
        forms, kept_tags, lemmas = zip(*compress(sentence.tokens, is_kept), strict=True)
        if reading.layer == "lemma":
            forms = tuple(
                form if lemma in _NO_LEMMA else lemma for form, lemma in zip(forms, lemmas, strict=True)
            )
        words.append(forms)
        tags.append(kept_tags)
        text = sentence.wording
        found = list(compress(form_spans(text, sentence.written), is_kept))
        if not text or NOT_FOUND in found:  # then the forms themselves are the wording
            written = [form for form, _, _ in sentence.tokens]
            text = " ".join(written)
            found = list(compress(form_spans(text, written), is_kept))
        wording.append(text)
        spans.append(found)
        if (size := size + len(forms)) > _BATCH_TOKENS:
            yield Tokens(words, wording, tags, spans)
            words, wording, tags, spans, size = [], [], [], [], 0
    yield Tokens(words, wording, tags, spans)


def _token_rows(head: str) -> list[list[str]]:
    lines = head.split("\n", 1000)[:1000]
    return [
        line.rstrip().split("\t")
        for line in lines
        if line.strip() and not line.startswith("#") and not _MARKUP.fullmatch(line)
    ]


def _columns(head: str, file: File, reading: Reading) -> tuple[int | None, int | None]:
    """Where the tag and the lemma stand. Tools differ, but a lemma mostly begins as its token does."""
    rows = [row for row in _token_rows(head) if row[0].isalpha()]
    columns = range(1, min(max(map(len, rows), default=1), 5))
    alike = {
        column: sum(len(row) > column and row[column][:2].lower() == row[0][:2].lower() for row in rows)
        for column in columns
    }
    lemma = max(reversed(columns), key=alike.__getitem__, default=None)
    if lemma and alike[lemma] < len(rows) / 3:
        lemma = 2 if len(columns) > 1 else None
    if lemma is None and reading.layer == "lemma":
        raise InputError(f"{file} has no lemma column. Use --layer token, or give token, tag and lemma.")
    return next((column for column in columns if column != lemma), None), lemma


def _vertical(lines: Iterable[str], tag_at: int | None, lemma_at: int | None) -> Iterator[_Sentence]:
    document, tokens = 0, []
    elements: dict[str, dict[str, str]] = {}
    fields: dict[str, str] = {}
    for line in lines:
        markup = _MARKUP.fullmatch(line) if line[:1] == "<" else None
        if not markup and (line := line.rstrip()):
            cells = (html.unescape(line) if "&" in line and ";" in line else line).split("\t")
            tag = cells[tag_at] if tag_at and tag_at < len(cells) else ""
            lemma = cells[lemma_at] if lemma_at and lemma_at < len(cells) else ""
            tokens.append((cells[0].strip(), tag, lemma))
            if len(tokens) < limits.MAX_SENTENCE_TOKENS and tag != "SENT":  # TreeTagger's full stop
                continue
        element = markup[2].lower() if markup else "s"
        if tokens and element in _SENTENCE_ELEMENTS:
            yield _Sentence(document, fields, [token for token in tokens if token[0]])
            tokens = []
        if markup and element in _DOCUMENT_ELEMENTS:
            found = _ATTRIBUTE.findall(markup[3])
            elements[element] = {key: html.unescape(one or other) for key, one, other in found}
            fields = {key: value for attributes in elements.values() for key, value in attributes.items()}
            document += not markup[1]
    yield _Sentence(document, fields, [token for token in tokens if token[0]])


def _conllu(lines: Iterable[str], file: File) -> Iterator[_Sentence]:
    document, wording = 0, ""
    written: list[str] = []
    fused, fused_until = "", ""
    tokens: list[tuple[str, str, str]] = []
    fields: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        is_comment = line.startswith("#")
        if tokens and (is_comment or not line.strip() or len(tokens) == limits.MAX_SENTENCE_TOKENS):
            yield _Sentence(document, fields, tokens, wording, written)
            wording, tokens, written, fused_until = "", [], [], ""
        if is_comment:
            name, _, value = (part.strip() for part in line[1:].partition("="))
            key = column_key(name.removeprefix("meta::"))
            if key.startswith("newdoc") and key in ("newdoc", "newdocid"):
                document, fields = document + 1, {"id": value}
            elif key == "text":
                wording = normalize("NFC", value)
            elif value and not key.startswith(("sent", "text", "newpar", "translit")) and len(fields) < 100:
                fields = fields | {_FIELD_PREFIX.sub("", name): value}
        elif line.strip():
            cells = line.strip().split("\t")
            if len(cells) < 4 or not (cells[0].isdigit() or _CONLLU_ID.fullmatch(cells[0])):
                raise InputError(
                    f"{file}, line {number}: {quoted(line)} is not CoNLL-U, which has a number, form, lemma "
                    "and tag with tabs between. Mend the line, or name the real format with --format."
                )
            if "-" in cells[0]:  # 1-2 is how the words below it are written together
                fused, fused_until = cells[1], cells[0].partition("-")[2]
            elif cells[0].isdigit() and cells[1]:  # 1.1 is not in the text
                tokens.append((cells[1], "" if cells[3] == "_" else cells[3], cells[2]))
                written.append(normalize("NFC", fused if fused_until else cells[1]))
                fused, fused_until = "", "" if cells[0] == fused_until else fused_until
    yield _Sentence(document, fields, tokens, wording, written)
