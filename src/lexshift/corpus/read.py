"""Read users' sources, in one pass, into an encoded corpus."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from lexshift.corpus.aside import with_facts
from lexshift.corpus.builder import Builder
from lexshift.corpus.controls import balanced, controlled
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.dealing import Dealer
from lexshift.corpus.doubts import Watch, check_corpus
from lexshift.corpus.fairness import in_one_language
from lexshift.corpus.periods import Sorter
from lexshift.corpus.respelling import respelt
from lexshift.corpus.storage import FORMAT
from lexshift.corpus.terms import names_of, with_terms
from lexshift.errors import InputError, counted, listed, warn
from lexshift.files import atomic, remove
from lexshift.progress import note, progress
from lexshift.readers.document import Tokens
from lexshift.readers.formats import Reader
from lexshift.readers.options import Reading
from lexshift.readers.sources import stem
from lexshift.readers.wordlists import read_words

if TYPE_CHECKING:
    import pandas

Source: TypeAlias = "str | os.PathLike[str] | pandas.DataFrame | Iterable[str] | Iterable[Sequence[str]]"


def build_corpus(
    sources: Sequence[Source],
    folder: Path,
    reading: Reading = Reading(),  # noqa: B008
    *,
    shuffled: bool = False,
) -> Corpus:
    """Encode files, folders, DataFrames or iterables of sentences into `folder`, whole or not at all.

    Unless `reading` divides the documents by date or by a column, each source is one period.
    With `shuffled`, the sources are read twice, and each sentence goes to a period by lot.
    """
    intake = Intake(sources, reading)
    with atomic(folder) as path:
        with FORMAT.write(path) as draft:
            builder = Builder(draft.path, reading)
            intake.fill(builder)
            if shuffled:
                builder, intake = Dealer(draft.path, reading, builder.sizes()), Intake(sources, reading)
                remove(draft.path / "spools")
                intake.fill(builder)
            periods = intake.sorter.arrange(builder.sizes())
            for message in intake.left_out():
                note(message)
            draft.facts.update(intake.finish(builder, periods))
        corpus = Corpus(path, verify=False)
        difference = intake.watch.unlike_sentences(periods, corpus)
        if is_read_again := bool(difference) and corpus.wants("lines"):
            if not all(
                isinstance(source, str | os.PathLike) and _is_stored(Path(source)) for source in sources
            ):
                raise InputError(f"{difference} To compare like with like, add --sentences lines.")
            said = f"{difference} So the text is read again, with each line as a sentence in all periods."
            note(said)
            by_lines = reading.model_copy(update={"sentences": "lines"})
            corpus = build_corpus(sources, path, by_lines, shuffled=shuffled)
        else:
            check_corpus(corpus := intake.settled(corpus))
            if said := difference and f"{difference} That may pass for change.":
                note(said)
        if said:
            with_facts(corpus, path, {"notes": [said, *corpus.notes]})
    corpus = Corpus(folder, verify=False)
    for index, name in enumerate(corpus.periods if not is_read_again else ()):
        documents = counted(len(corpus.document_starts(index)), "document")
        note(f"{name}: {counted(corpus.sizes[index], 'token')} in {documents}")
    return corpus


class Intake:
    """One pass over the sources, in steps. `reader` may be a kind of `Reader` that takes only a sample."""

    def __init__(self, sources: Sequence[Source], reading: Reading, reader: type[Reader] = Reader) -> None:
        sources = [Path(source) if isinstance(source, str | os.PathLike) else source for source in sources]
        named = {Path(path).resolve() for path in reading.files.values()}  # a wildcard may have caught these
        sources = [
            source for source in sources if not (isinstance(source, Path) and source.resolve() in named)
        ]
        if not sources:
            raise InputError("There is no text to read. Give one source for each period, or a dated one.")
        if reading.lemmatize and reading.layer == "lemma":
            raise InputError("--lemmatize makes lemmas, and --layer lemma reads the files' own. Choose one.")
        labels = source_labels(sources)
        self.reading, self.sorter, self.reader = (
            reading,
            Sorter(reading, labels),
            reader(sources, labels, reading),
        )
        phrases = reading.phrases or ()
        self._phrases = read_words(Path(phrases)) if isinstance(phrases, str) else list(phrases)
        self._has_size = all(isinstance(source, Path) for source in sources)
        self.watch, self._fold_case = Watch(), False

    def fill(self, builder: Builder, keep_lone_source: bool = False) -> None:
        """Give the builder the text of every document that has a period, under the sorter's key."""
        size = sum(self.reader.sizes.values()) if self._has_size else 0
        try:
            with progress("Reading the text", size or None) as advance:
                for label, document in self.reader.documents(advance):
                    if (key := self.sorter.key(document, label, keep_lone_source)) is None:
                        continue
                    self._fold_case |= not (self.reading.tokenized or document.keeps_case)
                    origin = builder.origin(document)
                    for batch in document.batches:
                        self.watch.add(key, document.name, batch)
                        if isinstance(batch, Tokens):
                            builder.add_tokens(key, origin, batch)
                        else:
                            builder.add_text(key, origin, batch)
        finally:
            self.reader.warn()  # a file that was passed over may be why a period is empty
        self.watch.check_segmented()

    def left_out(self) -> list[str]:
        """Counts of what was left out as asked. What was left out otherwise gets a warning."""
        return [*self.sorter.left_out(), *self.reader.prose.left_out()]

    def finish(self, builder: Builder, periods: Mapping[str, Sequence[str]]) -> dict[str, object]:
        """Write the corpus's files, with `periods` made of these keys, and return its facts."""
        builder.join(periods)
        facts = builder.finish(list(periods), self._fold_case)
        # The uses of the usage layout were chosen one by one, so all of them must count as they are.
        facts["as_is"] = self.reading.as_is or builder.has_marks
        if self.reading.skip_cure:
            facts["skipped_cures"] = sorted(set(self.reading.skip_cure))
        return facts | ({"group_by": self.reading.group_by} if self.reading.group_by else {})

    def settled(self, corpus: Corpus) -> Corpus:
        """Rewrite the corpus where it lies: in one language and spelling, with phrases and controls."""
        reading, corpus = self.reading, in_one_language(corpus, corpus.path)
        corpus = respelt(corpus) if corpus.wants("spelling") else corpus
        corpus = with_terms(corpus, self._phrases, corpus.path)
        if absent := [name for name in names_of(self._phrases, corpus) if corpus.find(name) is None]:
            warn(f"The text lacks {counted(len(absent), 'phrase')} of --phrases: {listed(absent)}.")
        if reading.within or reading.unit:
            corpus = controlled(corpus, corpus.path, reading.within, reading.unit)
        return balanced(corpus, corpus.path) if reading.balance else corpus


def _is_stored(source: Path) -> bool:
    """Whether it can be read again, which a pipe cannot."""
    return source.is_file() or source.is_dir()


def source_labels(sources: Sequence[object]) -> list[str]:
    """A distinct name for each source: its own, or else that of the nearest folder that tells them apart."""
    names = [
        _names(source) if isinstance(source, Path) else [f"period {n}"] for n, source in enumerate(sources, 1)
    ]
    labels = [own[0] for own in names]
    for label in sorted(set(labels)):
        alike = [index for index, own in enumerate(names) if own[0] == label]
        levels = zip(*(names[index] for index in alike), strict=False)
        numbered = [f"{label} ({index + 1})" for index in alike]
        distinct = next((level for level in levels if len(set(level)) == len(alike)), numbered)
        for index, name in zip(alike, distinct, strict=True):
            labels[index] = name
    if len(set(labels)) < len(labels):
        return [f"{label} ({number})" for number, label in enumerate(labels, 1)]
    return labels


def _names(source: Path) -> list[str]:
    path = Path(os.path.abspath(source))  # noqa: PTH100 (a link keeps the name that the user gave it)
    names = [path.name if path.is_dir() else stem(path.name), *(parent.name for parent in path.parents)]
    return [name.encode(errors="replace").decode() for name in names if name] or ["corpus"]
