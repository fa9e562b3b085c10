"""The vertical format of corpus tools: a token a line, with its annotations after tabs, between XML tags."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from lexshift.readers import limits
from lexshift.readers.annotated import AnnotatedSentence, Columns, Token, is_header, is_of_sentence
from lexshift.readers.document import column_key
from lexshift.readers.options import Reading
from lexshift.readers.sources import File

STOPS = (".", "!", "?", "।", "؟", "۔", "。")

_DECLARED = re.compile(r"^<!--\s*#vrt positional-attributes:(.*?)-->", re.MULTILINE)
_MARKUP = re.compile(r"<(/?)([A-Za-z?!][\w.:-]*)([^\t]*)>\s*")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]+)=(?:"([^"]*)"|'([^']*)'|([^\s"'/]+))""")
_DIVIDER = re.compile(r"</?(?:eos|s|p)>|(?:@@|##)\d+")  # tags and text numbers that a tagger took for tokens
_MARKS_SENTENCES = re.compile(r"\n[ \t]*\n|^</?(?:s|sentence|p|paragraph)\b[^\t\n]*$|\tSENT\b", re.MULTILINE)
_SENTENCES = ("s", "sentence")
_PARAGRAPHS = (*_SENTENCES, "p", "paragraph", "head", "seg", "l")
_DOCUMENTS = ("doc", "text", "document", "article", "file", "speech", "u")
_INLINE = (
    "name",
    "ne",
    "rs",
    "hi",
    "emph",
    "foreign",
    "mwe",
    "phr",
    "w",
    "g",
    "num",
    "date",
    "lb",
    "pb",
    "q",
)


def looks_like_vertical(head: str) -> bool:
    """Whether most lines have the same number of tabs and no spaces, which is true of no running text."""
    rows = _token_rows(head)
    tagged = [row for row in rows if len(row) > 1 and row[0] and " " not in row[0] + row[1]]
    widths = Counter(map(len, tagged)).most_common(1)
    is_regular = bool(widths) and widths[0][1] > 0.8 * len(rows)
    has_tags = any(cell.isupper() or cell.istitle() for row in tagged for cell in row[1:4])
    has_sentences = bool(re.search(r"^</s>$", head, re.MULTILINE)) and len(tagged) > len(rows) / 2
    return has_sentences or (is_regular and (has_tags or len(rows) > 2)) or bool(_DECLARED.search(head))


def vertical_sentences(
    lines: Iterable[str], head: str, file: File, reading: Reading
) -> Iterator[AnnotatedSentence]:
    rows = _token_rows(head)
    header = rows.pop(0) if rows and is_header(rows[0]) else []
    columns = _columns(head, rows, header, file, reading)
    header_line, stops = "\t".join(header), () if _MARKS_SENTENCES.search(head.strip()) else STOPS
    elements = _Elements()
    tokens: list[Token] = []
    for line in lines:
        markup = _MARKUP.fullmatch(line) if line[:1] == "<" else None
        if markup and not elements.divides(markup, bool(tokens)):
            continue
        if not markup and (line := line.rstrip()) and line != header_line:
            form, tag, lemma = columns.token(
                (html.unescape(line) if "&" in line and ";" in line else line).split("\t")
            )
            if not (form[:1] in "<@#" and _DIVIDER.fullmatch(form)):
                if form:  # of a set of lemmas, written |one|other|, the first is taken
                    tokens.append((form, tag, lemma.split("|")[1] if lemma[:1] == "|" else lemma))
                if len(tokens) < limits.MAX_SENTENCE_TOKENS and tag != "SENT" and form not in stops:
                    continue
        if tokens:
            yield AnnotatedSentence(elements.document, elements.fields, tokens)
            tokens = []
        if markup:
            elements.follow(markup)
    yield AnnotatedSentence(elements.document, elements.fields, tokens)


class _Elements:
    """The elements that enclose the present line. Their attributes are its `fields`."""

    def __init__(self) -> None:
        self.document = 0
        self.fields: dict[str, str] = {}
        self._open: dict[str, dict[str, str]] = {}

    def divides(self, markup: re.Match[str], in_sentence: bool) -> bool:
        """Whether a tag ends a sentence. An inline tag, such as one around a name, does not."""
        name = markup[2].lower()
        if name in _DOCUMENTS or name in _PARAGRAPHS[:5] or (markup[1] and name in self._open):
            return True
        in_sentence |= any(sentence in self._open for sentence in _SENTENCES)
        return not (in_sentence or name in _INLINE or name[0] in "?!" or markup[3].endswith("/"))

    def follow(self, markup: re.Match[str]) -> None:
        name = markup[2].lower()
        self._open.pop(name, None)  # many files never close an element
        if not markup[1]:
            found = {key: html.unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(markup[3])}
            if name in _PARAGRAPHS:
                found = {key: value for key, value in found.items() if not is_of_sentence(column_key(key))}
            else:
                self.document += name in _DOCUMENTS or bool(found)
            self._open[name] = found
        self.fields, owners = {}, dict[str, str]()
        for element, attributes in self._open.items():
            for key, value in attributes.items():
                if key in owners:  # the inner element has the plain name, and the outer is `text.id`, say
                    self.fields[f"{owners[key]}.{key}"] = self.fields[key]
                self.fields[key], owners[key] = value, element


def _token_rows(head: str) -> list[list[str]]:
    lines = head.split("\n", 1000)[:1000]
    return [
        line.rstrip().split("\t")
        for line in lines
        if line.strip() and not line.startswith("#") and not _MARKUP.fullmatch(line)
    ]


def _columns(head: str, rows: list[list[str]], header: list[str], file: File, reading: Reading) -> Columns:
    declared = _DECLARED.search(head)
    if names := reading.columns or (declared[1].split() if declared else header):
        columns = Columns.named(names, file)
        columns.check(file, reading, "given" if reading.columns else "declared")
        return columns
    columns, is_plain = _guessed_columns(rows)
    columns.check(file, reading, "guessed")
    if not is_plain and (columns.form or reading.layer == "lemma"):
        remark = (
            f"The columns are not declared, and were taken as {columns} (if that is wrong, use --columns)"
        )
        file.remarks.add(remark, file.name)
    return columns


def _guessed_columns(rows: list[list[str]]) -> tuple[Columns, bool]:
    """Guess the columns, and say if the guess is safe. A lemma, unlike a tag, mostly begins as its word."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    rows = [row for row in rows if len(row) >= width]
    lettered = [at for at in range(width) if sum(_is_word(row[at]) for row in rows) > len(rows) / 4]
    form, *others = lettered[:5] or [0]
    rows = [row for row in rows if row[form].isalpha()]

    def share(at: int, letters: int | None) -> float:
        return sum(row[at][:letters].lower() == row[form][:letters].lower() for row in rows) / max(
            len(rows), 1
        )

    alike = [at for at in others if share(at, 2) >= 1 / 3]
    # A column that repeats the word is its normalised form; one with longer cells holds more than a lemma.
    lemma = max(
        reversed(alike),
        key=lambda at: (share(at, None) < 0.95, share(at, 2), -sum(len(row[at]) for row in rows)),
        default=others[1] if len(others) > 1 else None,
    )
    tag = next((at for at in others if at != lemma and (at not in alike or len(others) == 2)), None)
    return Columns(form, tag, lemma), form == 0 and len(others) <= 2 and lemma in alike


def _is_word(cell: str) -> bool:
    """Whether a cell holds a word, and not a number or an identifier such as `s12.3`."""
    return any(map(str.isalpha, cell)) and not re.search(r"\d\W\d|\d{4}", cell)
