"""A quick trial of reading: all of small sources, and an even sample of large ones."""

import math
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, takewhile
from pathlib import Path

from lexshift.corpus.builder import Builder
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.disputes import Dispute, Disputes
from lexshift.corpus.doubts import check_corpus
from lexshift.corpus.read import Intake
from lexshift.corpus.storage import FORMAT
from lexshift.errors import InputError, LexshiftWarning
from lexshift.files import temporary_prefix
from lexshift.progress import Advance
from lexshift.readers.document import Document
from lexshift.readers.formats import Reader
from lexshift.readers.options import Reading
from lexshift.readers.sources import File
from lexshift.readers.tei_passages import Cells

SAMPLE_BYTES = 4_000_000
_SAMPLE_FILES = 300
_EXAMPLES = 2
_PERIODS_WITH_EXAMPLES = 4


@dataclass
class Period:
    name: str
    documents: int
    sentences: int
    tokens: int
    examples: list[tuple[str, str, list[str]]]  # document, wording, tokens


@dataclass
class Preview:
    """`share` is how much of the sources' bytes was read, and `problem` what would stop a full reading.

    `disputes` are the documents whose dates disagree most, of `n_disputes`. `passages` counts the passages
    within TEI works, by column and value.
    """

    findings: dict[str, dict[str, int]] = field(default_factory=dict)
    periods: list[Period] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    n_disputes: int = 0
    passages: dict[str, dict[str, int]] = field(default_factory=dict)
    share: float = 1.0
    remarks: list[str] = field(default_factory=list)
    problem: InputError | None = None


def preview(sources: Sequence[Path], reading: Reading, *, whole: bool = False) -> Preview:
    """Read the sources, or unless `whole` a sample of them, and keep nothing but an account."""
    found, intake = Preview(), Intake(sources, reading, _Witness if whole else _Sampler)

    def count_passage(cells: Cells) -> None:
        for column, values in cells.items():
            for value in values[:1]:  # The others are mostly the same speaker's identifier and label.
                counts = found.passages.setdefault(column, {})
                counts[value] = counts.get(value, 0) + 1

    intake.sorter.on_passage = count_passage
    with warnings.catch_warnings(record=True, action="always", category=LexshiftWarning) as caught:
        try:
            with tempfile.TemporaryDirectory(prefix=temporary_prefix()) as folder:
                _try(intake, Path(folder, "corpus"), found)
        except InputError as error:
            found.problem = error
    if isinstance(intake.reader, _Witness):
        found.disputes, found.n_disputes = intake.reader.disputes.worst(), intake.reader.disputes.count
    found.findings = {topic: dict(counts) for topic, counts in intake.reader.remarks.findings.items()}
    found.remarks += [str(warning.message) for warning in caught or () if warning.category is LexshiftWarning]
    return found


def _try(intake: Intake, folder: Path, found: Preview) -> None:
    reader, reading = intake.reader, intake.reading
    with FORMAT.write(folder) as draft:
        builder = Builder(draft.path, reading)
        intake.fill(builder, keep_lone_source=True)
        if isinstance(reader, _Sampler) and reader.is_partial:
            found.share = reader.n_read / max(sum(reader.sizes.values()), reader.n_read, 1)
        found.remarks += intake.left_out()
        try:
            periods = intake.sorter.arrange(builder.sizes())
        except InputError as error:
            if not builder.sizes() and found.share == 1:
                raise
            is_sure = found.share == 1 and not intake.sorter.is_lone_source
            found.problem = error if is_sure else None
            found.remarks += [] if is_sure else [str(error)]
            periods = intake.sorter.as_found(builder.sizes())
        draft.facts.update(intake.finish(builder, periods) if periods else {})
    if periods:
        corpus = intake.settled(Corpus(folder, verify=False))
        found.remarks += corpus.notes
        found.periods = [_period(corpus, index) for index in range(len(corpus.periods))]
        if found.share == 1 and not found.problem:
            check_corpus(corpus)


def _period(corpus: Corpus, index: int) -> Period:
    n_sentences, examples = len(corpus.offsets(index)) - 1, []
    if index < _PERIODS_WITH_EXAMPLES - 1 or index == len(corpus.periods) - 1:
        for sentence in sorted({n_sentences * step // _EXAMPLES for step in range(_EXAMPLES)}):
            text, document, _ = corpus.sentence(index, sentence)
            examples.append((document, text, corpus.sentence_words(index, sentence)))
    sizes = len(corpus.document_starts(index)), n_sentences, len(corpus.tokens(index))
    return Period(corpus.periods[index], *sizes, examples)


class _Witness(Reader):
    """Also compares each document's dates."""

    def documents(self, advance: Advance) -> Iterator[tuple[str, Document]]:
        for label, document in super().documents(advance):
            self.disputes.add(document)
            yield label, document

    @cached_property
    def disputes(self) -> Disputes:
        return Disputes(self.sizes, self.prose.reading)


class _Sampler(_Witness):
    """Of large sources, reads the start of evenly spaced files. Each source has at least one."""

    n_read, is_partial = 0, False

    def documents(self, advance: Advance) -> Iterator[tuple[str, Document]]:
        def count(size: float) -> None:
            self.n_read += int(size)
            advance(size)

        is_small = sum(self.sizes.values()) <= SAMPLE_BYTES and all(self.sizes.values())  # a pipe has no size
        step = 1 if is_small else math.ceil(len(self.sizes) / _SAMPLE_FILES)
        self._chosen, self._has_text = set(list(self.sizes)[::step]), False
        self._quota = SAMPLE_BYTES * 2 if is_small else SAMPLE_BYTES // max(len(self._chosen), 1)
        return super().documents(count)

    def of_source(self, source: object, label: str, advance: Advance) -> Iterator[Document]:
        self._has_text = False
        return super().of_source(source, label, advance)

    def of_file(self, file: File) -> Iterator[Document]:
        if self._has_text and file.place not in self._chosen:
            self.is_partial = True
            return
        start, documents = self.n_read, super().of_file(file)
        if (first := next(documents, None)) is None:
            return
        self._has_text, end = True, max(self.n_read, start + self._quota)  # what was fetched ahead is used

        def has_room(_: object) -> bool:
            is_cut = end < self.n_read < start + (file.packed_size or math.inf)
            self.is_partial |= is_cut
            return not is_cut

        for document in takewhile(has_room, chain([first], documents)):
            yield replace(document, batches=takewhile(has_room, document.batches))
