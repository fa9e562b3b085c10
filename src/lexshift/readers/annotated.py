"""Code that all formats with ready-made tokens share: columns, and grouping sentences into documents."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, groupby
from operator import attrgetter
from typing import NamedTuple, TypeVar

from lexshift.errors import InputError, listed
from lexshift.readers.document import DATE_NAMES, Document, Tokens, column_key
from lexshift.readers.options import Reading
from lexshift.readers.prose import Prose
from lexshift.readers.rows import first_of
from lexshift.readers.sources import File
from lexshift.readers.words import NOT_FOUND, form_spans

FORM_NAMES = ("form", "word", "token", "wordform")
_LEMMA_NAMES = ("lemma", "lem", "baseform")
_TAG_NAMES = ("upos", "upostag", "pos", "tag", "postag", "xpos", "xpostag")
_NO_LEMMA = ("", "_", "<unknown>", "|")
_HAS_LETTER = re.compile(r"[^\W_]").search
_BATCH_TOKENS = 10_000
_Part = TypeVar("_Part")

Token = tuple[str, str, str]
"""Form, tag and lemma."""


class AnnotatedSentence(NamedTuple):
    document: int  # 0 in a file that marks no documents
    fields: dict[str, str]  # under the names that the file gives them
    tokens: list[Token]
    wording: str = ""
    written: Sequence[str] = ()  # each token as written, or "" if it is fused with the token before it


class Columns(NamedTuple):
    """Where each part of a token stands in its line, from 0."""

    form: int
    tag: int | None
    lemma: int | None
    number: int | None = None

    @classmethod
    def named(cls, names: Sequence[str], file: File) -> "Columns":
        keys = list(map(column_key, names))
        form, tag, lemma, number = (
            keys.index(key) if (key := first_of(wanted, keys)) else None
            for wanted in (FORM_NAMES, _TAG_NAMES, _LEMMA_NAMES, ["id"])
        )
        if form is None:
            raise InputError(
                f"{file}: none of the columns {listed(names)} is the word. Name them in their order, as in "
                "--columns word,lemma,tag."
            )
        return cls(form, tag, lemma, number)

    def __str__(self) -> str:
        """The columns in the form that `--columns` takes."""
        names = dict(zip(self, ("word", "tag", "lemma", "id"), strict=True))
        return ",".join(names.get(at, "_") for at in range(max(at or 0 for at in self) + 1))

    def check(self, file: File, reading: Reading, origin: str) -> None:
        """Refuse to read lemmas that are not there. `origin` says who named the columns."""
        file.remarks.found("Columns", f"{self} ({origin})")
        if self.lemma is None and reading.layer == "lemma":
            raise InputError(
                f"{file} has no lemma column: its columns are {self} ({origin}). Use --layer token or "
                "--lemmatize LANGUAGE, or name the columns with --columns."
            )

    def token(self, cells: Sequence[str]) -> Token:
        form, tag, lemma, _ = self
        return (
            cells[form].strip() if form < len(cells) else "",
            cells[tag] if tag is not None and tag < len(cells) and cells[tag] != "_" else "",
            cells[lemma] if lemma is not None and lemma < len(cells) else "",
        )


def is_header(cells: Sequence[str]) -> bool:
    """Whether a line names the columns of the tokens below it."""
    keys = list(map(column_key, cells))
    return bool(first_of(FORM_NAMES, keys) and first_of(_TAG_NAMES + _LEMMA_NAMES, keys))


def is_of_sentence(key: str) -> bool:
    """Whether a sentence's attribute merely numbers or repeats it, and so is no metadata."""
    return key in ("id", "xmlid", "n") or key.startswith(("sent", "text", "newpar", "translit"))


def no_lemmas(place: object) -> InputError:
    return InputError(
        f"{place} has no lemmas. Leave out --layer lemma, and add --lemmatize LANGUAGE to have them made."
    )


def requiring_lemmas(
    parts: Iterable[_Part], tokens_of: Callable[[_Part], list[Token]], file: File, reading: Reading
) -> Iterator[_Part]:
    """Pass on a file's parts. If lemmas are asked for and no token turns out to have one, refuse the file."""
    is_lacking = reading.layer == "lemma"
    for part in parts:
        is_lacking = is_lacking and all(lemma in _NO_LEMMA for _, _, lemma in tokens_of(part))
        yield part
    if is_lacking:
        raise no_lemmas(file)


def annotated_documents(
    sentences: Iterable[AnnotatedSentence], file: File, prose: Prose
) -> Iterator[Document]:
    reading = prose.reading
    date_names = [column_key(reading.date_column)] if reading.date_column else (*DATE_NAMES, "when", "from")
    sentences = requiring_lemmas(sentences, attrgetter("tokens"), file, reading)
    filled = (sentence for sentence in sentences if sentence.tokens)
    for (number, cells), group in groupby(filled, attrgetter("document", "fields")):
        fields = {column_key(column): cell for column, cell in cells.items()}
        label = ", ".join(fields[key][:60] for key in ("author", "title", "id") if fields.get(key))
        name = file.name + (f", document {number}" if number else "") + (f" ({label})" if label else "")
        if key := next((key for key in date_names if fields.get(key)), ""):
            file.remarks.found("Dates", f"the attribute {key}")
        date, is_lemma = fields.get(key, ""), reading.layer == "lemma"
        yield Document(name, token_batches(group, prose), date, fields, is_lemma, list(cells), number > 0)


def token_batches(sentences: Iterable[AnnotatedSentence], prose: Prose) -> Iterator[Tokens]:
    reading = prose.reading
    words, wording, tags, spans, size = [], [], [], [], 0
    for sentence in sentences:
        all_forms = [form for form, _, _ in sentence.tokens]
        is_kept = [reading.tokenized or form.isalpha() or bool(_HAS_LETTER(form)) for form in all_forms]
        if reading.drop:
            is_kept = [not prose.drops(form) and kept for form, kept in zip(all_forms, is_kept, strict=True)]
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
        if not text or NOT_FOUND in found:  # Then the tokens stand for the sentence's text.
            text = " ".join(all_forms)
            found = list(compress(form_spans(text, all_forms), is_kept))
        wording.append(text)
        spans.append(found)
        if (size := size + len(forms)) > _BATCH_TOKENS:
            yield Tokens(words, wording, tags, spans)
            words, wording, tags, spans, size = [], [], [], [], 0
    yield Tokens(words, wording, tags, spans)
