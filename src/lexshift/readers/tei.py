"""TEI: a document for each work, with the text of its body and the metadata of its header."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import groupby, tee
from operator import itemgetter

from lexshift.errors import listed
from lexshift.readers import markup
from lexshift.readers.annotated import AnnotatedSentence, requiring_lemmas, token_batches
from lexshift.readers.document import Batch, Document, cited, column_key
from lexshift.readers.markup import Element, Part
from lexshift.readers.prose import Prose
from lexshift.readers.sources import File, NotTextError
from lexshift.readers.tei_dates import Dating
from lexshift.readers.tei_header import header_cells, with_plain_names
from lexshift.readers.tei_passages import Passages
from lexshift.readers.tei_text import Content, Item, Word, contents, items, name_of

ROOTS = ("TEI", "TEI.2", "tei.2", "teiCorpus", "teiCorpus.2", "ETS", "bncDoc")
"""`ETS` is the Text Creation Partnership's P4, and `bncDoc` the British National Corpus."""

_WORKS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
_TEXTS = {"text", "body", "wtext", "stext"}
_CONTAINER = re.compile(
    r"teiCorpus(\.2)?|TEI(\.2)?|EEBO|[ws]?text|group|front|body|back|div\d?|facsimile|standOff", re.IGNORECASE
)


@dataclass(frozen=True, kw_only=True)
class Work(Document):
    """A document that knows its header's other dates, and whose passages can be chosen among."""

    dating: Dating
    passages: Passages


def tei_documents(blocks: Iterable[str], head: str, file: File, prose: Prose) -> Iterator[Document]:
    """Yield a `Work` for each `<TEI>` element that has text."""
    reading, is_corpus, number = prose.reading, "teiCorpus" in head, 0
    outline = _Outline(file)
    stream = markup.parts(blocks, file, _CONTAINER.fullmatch)
    for work, parts in groupby(stream, lambda part: _works_around(part[0])[0]):
        if not (body := _with_text(outline.body(parts))):
            continue
        number += 1
        name = f"{file.name}, document {number}" if is_corpus else file.name
        headers = [outline.headers[one] for one in _works_around(work) if one in outline.headers]
        dating = Dating(headers, name, prose)
        cells = header_cells(work, headers) | dating.cells
        if name_of(work) != "teiCorpus":  # Only a corpus's header is needed again.
            outline.headers.pop(work, None)
        fields = {column_key(column): cell for column, cell in cells.items() if cell}
        passages = Passages(body, headers, partial(_batches, file=file, prose=prose))
        yield Work(
            cited(name, {key: fields.get(key, "") for key in ("author", "title")}),
            passages,
            fields.get(column_key(reading.date_column or "date"), ""),
            fields,
            keeps_case=reading.layer == "lemma",
            columns=list(cells),
            is_part=is_corpus,
            doubt=dating.doubt,
            dating=dating,
            passages=passages,
        )
    if outline.included:
        names = listed(outline.included, 5)
        if not number:
            remedy = f"No file is ever fetched, so give the folder that holds {names}."
            raise NotTextError(file, "only includes other files", remedy)
        file.remarks.add("Included files are read only if they are sources too", f"{names} in {file.name}")
    if not number:
        raise NotTextError(file, "has no text in a <body>", "Check that it is the file you mean.")


def _with_text(stream: Iterator[Item]) -> Iterator[Item] | None:
    """The same items, or None if they make no text. Finding that out also reads the header."""
    trial, whole = tee(stream)
    return whole if next(contents(trial), None) else None


class _Outline:
    """Gathers what stands outside the bodies: the headers, and the names of included works."""

    def __init__(self, file: File) -> None:
        self._file = file
        self.headers: dict[Element, Element] = {}
        self.included: list[str] = []

    def body(self, parts: Iterable[Part]) -> Iterator[Item]:
        """The text among one work's parts."""
        for container, own in groupby(parts, itemgetter(0)):
            names = {*map(name_of, (container, *container.iterancestors()))}
            is_text = names & _TEXTS and not names & {"front", "back"}
            for _, part in own:
                if is_text:
                    yield from [part] if isinstance(part, str) else items(part, self._file)
                elif not isinstance(part, str):
                    self._keep(container, part)
            yield None

    def _keep(self, container: Element, part: Element) -> None:
        name, work = name_of(part), _works_around(container)[0]
        if name == "teiHeader":
            self.headers[work] = with_plain_names(part)
        elif name in ("listEvent", "listPerson") and work in self.headers:  # These may be in `<standOff>`.
            self.headers[work].append(with_plain_names(deepcopy(part)))
        elif name in ("include", "") and container is work:
            self.included.append(part.get("href", "") if name else part.text or "")


def _works_around(container: Element) -> list[Element]:
    """The work that an element belongs to, and then the corpora that hold the work."""
    chain_up = [container, *container.iterancestors()]
    return [one for one in chain_up if name_of(one) in _WORKS] or chain_up[-1:]


def _batches(body: Iterable[Content], file: File, prose: Prose) -> Iterator[Batch]:
    by_lemma = prose.reading.layer == "lemma"
    parts = (one if isinstance(one, str) else _sentence(one, by_lemma) for one in body)
    checked = requiring_lemmas(
        parts, lambda one: [] if isinstance(one, str) else one.tokens, file, prose.reading
    )
    for is_text, run in groupby(checked, lambda part: isinstance(part, str)):
        if is_text:
            yield from prose.sentences((f"{text}\n\n" for text in run), file.name, file)
        else:
            yield from token_batches((one for one in run if not isinstance(one, str)), prose)


def _sentence(words: list[Word], by_lemma: bool) -> AnnotatedSentence:
    """By lemma, a contraction is the words that it stands for, and each of them is quoted as the whole."""
    if not (by_lemma and any(word.parts for word in words)):
        return AnnotatedSentence(0, {}, [word[:3] for word in words])
    tokens = [(word.form, one.tag, one.lemma) for word in words for one in word.parts or [word]]
    written = [form for word in words for form in [word.form, *[""] * (len(word.parts) - 1)]]
    return AnnotatedSentence(0, {}, tokens, " ".join(word.form for word in words), written)
