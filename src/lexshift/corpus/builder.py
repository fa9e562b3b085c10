"""Turn a stream of sentences into a `Corpus`, in one pass, with memory for the vocabulary alone."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, count, groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus import lemmas
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.lookup import Lookup
from lexshift.corpus.spellings import Spelling, Spellings
from lexshift.corpus.spool import Origin, Spool
from lexshift.corpus.storage import FORMAT, chunks, mapped, span_row, training_digest
from lexshift.errors import InputError, unknown
from lexshift.files import remove
from lexshift.readers.document import Document, Tokens, cited_by, column_key
from lexshift.readers.options import Reading
from lexshift.readers.spelling import FOLDS, Speller
from lexshift.readers.words import form_spans, words_in

_LONGEST_CELL_CHARS, _CUT_CELL_CHARS = 1000, 100
_WAITING_BYTES = 60_000  # enough to repay numpy's overhead, and little enough for the processor's cache


@dataclass(frozen=True)
class Passage:
    """Consecutive sentences of one document, for `encode`. `Tokens` describes the fields."""

    period: str
    document: str
    sentences: Sequence[Sequence[str]]
    date: str = ""
    wording: Sequence[str] | None = None
    tags: Sequence[Sequence[str]] | None = None


class Builder:
    """Collects sentences, of any periods in any order, in an empty `folder`; `encode` shows how."""

    def __init__(self, folder: Path, reading: Reading = Reading()) -> None:  # noqa: B008
        self._folder, self._tokenized = folder, reading.tokenized
        language = None if reading.lemmatize in (lemmas.AUTO, lemmas.NONE) else reading.lemmatize
        self._speller = Speller(folds=tuple(f for f in FOLDS if f in reading.fold), language=language)
        self._finds_language = reading.lemmatize == lemmas.AUTO
        self._wants_respelling = not reading.as_is and "spelling" not in reading.skip_cure
        self._cite = reading.cite
        self._spellings = Spellings()
        self._lookup = Lookup(str.split if self._tokenized else words_in, self._spellings.id_of)
        self._waiting: list[tuple[str, Origin, list[bytes]]] = []
        self._waiting_bytes = 0
        self._periods: dict[str, Spool] = {}
        self._spool_numbers = count()
        self._n_sentences: Counter[tuple[str, str]] = Counter()  # by document
        self._columns: dict[str, str] = {}
        self._marks: list[str] = []

    def origin(self, document: Document) -> Origin:
        """What is stored of a document. A huge cell is text and not metadata, so only its start is kept."""
        metadata = document.metadata
        if not metadata.keys() <= self._columns.keys():
            names = {column_key(name): name for name in document.columns}
            self._columns |= {key: names.get(key, key) for key in metadata if key not in self._columns}
        for key, cell in metadata.items():
            if len(cell) > _LONGEST_CELL_CHARS:
                metadata = metadata | {key: cell[:_CUT_CELL_CHARS] + "…"}
        return Origin(
            cited_by(document, self._cite) if self._cite else document.name, document.date, metadata
        )

    def add_tokens(self, period: str, origin: Origin, batch: Tokens) -> None:
        self._encode_waiting()
        if not batch.sentences:
            return
        if self._speller.respells and not batch.wording:  # quotations must show the tokens as they came
            texts = list(map(" ".join, batch.sentences))
            batch = batch._replace(
                wording=texts, spans=list(map(list, map(form_spans, texts, batch.sentences)))
            )
        tokens = chain.from_iterable(batch.sentences)
        spellings: Iterable[Spelling] = (
            tokens if batch.tags is None else zip(tokens, chain.from_iterable(batch.tags), strict=True)
        )
        ids, lengths = self._spellings.encode(spellings), list(map(len, batch.sentences))
        self._spellings.check_limits(origin.name)
        wording = [text.encode(errors="replace") for text in batch.wording or ()]
        spans = [[(start, end, -1) for start, end in sentence] for sentence in batch.spans or ()]
        for (sentence, token), identifier in (batch.marks or {}).items():
            spans[sentence][token] = (*spans[sentence][token][:2], len(self._marks))
            self._marks.append(identifier)
        self._add(period, origin, ids, lengths, wording, list(map(span_row, spans)))

    def add_text(self, period: str, origin: Origin, sentences: Sequence[str]) -> None:
        """Add sentences that have not been split into words. This is much quicker than `add_tokens`."""
        if self._tokenized and self._speller.respells:
            self.add_tokens(period, origin, Tokens([*filter(None, map(str.split, sentences))]))
            return
        encoded = [sentence.encode(errors="replace") for sentence in sentences]
        self._waiting.append((period, origin, encoded))
        self._waiting_bytes += sum(map(len, encoded)) + 1
        if self._waiting_bytes > _WAITING_BYTES:
            self._encode_waiting()

    @property
    def has_marks(self) -> bool:
        return bool(self._marks)

    def sizes(self) -> dict[str, int]:
        """The number of tokens in each period so far."""
        self._encode_waiting()
        return {name: spool.n_tokens for name, spool in self._periods.items()}

    def join(self, periods: Mapping[str, Sequence[str]]) -> None:
        """Replace the periods by new ones, each named by a key and made of those in its value."""
        self._encode_waiting()
        for first, *others in periods.values():
            for other in others:
                self._periods[first].extend(self._periods[other])
        self._periods = {name: self._periods[parts[0]] for name, parts in periods.items()}

    def finish(self, periods: Sequence[str], fold_case: bool) -> dict[str, object]:
        """Write the corpus's files for these periods, in this order, and return its facts."""
        if empty := [name for name in periods if name not in self.sizes()]:
            raise InputError(f"There is no text in {empty[0]}. Check the source.")
        if missing := [name for name in self._cite if column_key(name) not in (*self._columns, "none")]:
            raise unknown("metadata column", missing[0], [*self._columns.values(), "none"])
        spools = [self._periods[name] for name in periods]
        uses = np.zeros(len(self._spellings), np.int64)
        for spool in spools:
            uses += spool.counts(len(uses))
        speller = self._spellings.with_casing(replace(self._speller, fold_case=fold_case), uses)
        speller = self._spellings.with_letter_codes(speller, uses)
        if self._wants_respelling:
            speller = self._spellings.with_harmless_folds(speller, uses)
        if self._finds_language and fold_case and not self._marks:  # marked words come with their lemmas
            speller = replace(speller, language=lemmas.language_to_lemmatise(self._spellings.counted(uses)))
        words, word_of, has_capital, tag_counts = self._spellings.settle(uses, speller)

        capital_share = np.zeros((len(periods), len(words)), "<f4")
        for index, spool in enumerate(spools):
            inner_uses = spool.counts(len(word_of)) - spool.openings(len(word_of))
            capitals = np.bincount(word_of, inner_uses * has_capital, len(words))
            capital_share[index] = capitals / np.maximum(np.bincount(word_of, inner_uses, len(words)), 1)
            spool.move(self._folder, index, word_of)
        remove(self._folder / "spools")

        np.save(self._folder / "capital_share.npy", capital_share)
        self._write_json("words.json", words)
        self._write_json("columns.json", self._columns)
        self._write_json("marks.json", self._marks)
        self._write_json("tags.json", tag_counts)
        self._write_json("documents.json", [spool.documents for spool in spools])
        write_counts(self._folder, len(words))
        facts = {"periods": list(periods), "folds_case": fold_case, "digest": training_digest(self._folder)}
        facts |= {"ids_by_words": True, "tokeniser": 2}
        return facts | {"dotless_i": speller.dotless_i, "folds": speller.folds, "language": speller.language}

    def _encode_waiting(self) -> None:
        if not self._waiting:
            return
        waiting, self._waiting, self._waiting_bytes = self._waiting, [], 0
        ids, all_lengths = self._lookup.encode([text for _, _, sentences in waiting for text in sentences])
        first, last = waiting[0][1].name, waiting[-1][1].name
        self._spellings.check_limits(first if first == last else f"Between {first} and {last}")
        sentence = token = 0
        for period, origin, sentences in waiting:
            lengths = all_lengths[sentence : sentence + len(sentences)].tolist()
            if size := sum(lengths):
                wording = [] if self._tokenized else list(compress(sentences, lengths))
                self._add(period, origin, ids[token : token + size], [*filter(None, lengths)], wording)
            sentence, token = sentence + len(sentences), token + size

    def _add(
        self,
        period: str,
        origin: Origin,
        ids: NDArray[np.int32],
        lengths: list[int],
        wording: Sequence[bytes],
        spans: Sequence[bytes] = (),
    ) -> None:
        if period not in self._periods:
            self._periods[period] = self._new_spool()
        # Documents with the same name and date are counted on, as `former_id` expects.
        first = self._n_sentences[origin[:2]]
        self._n_sentences[origin[:2]] = first + len(lengths)
        numbers = np.arange(first, first + len(lengths), dtype="<i4")
        self._periods[period].add(origin, ids.tobytes(), lengths, numbers, wording, spans)

    def _new_spool(self) -> Spool:
        return Spool(self._folder / "spools" / str(next(self._spool_numbers)))

    def _write_json(self, name: str, value: object) -> None:
        (self._folder / name).write_bytes(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def encode(passages: Iterable[Passage], folder: Path, *, fold_case: bool = False) -> Corpus:
    """Store passages as a corpus whose periods stand in the order in which they first come."""
    with FORMAT.write(folder) as draft:
        builder = Builder(draft.path)
        periods: dict[str, None] = {}
        for passage in passages:
            periods[passage.period] = None
            tokens = Tokens(passage.sentences, passage.wording, passage.tags)
            builder.add_tokens(passage.period, Origin(passage.document, passage.date, {}), tokens)
        draft.facts.update(builder.finish(list(periods), fold_case))
    return Corpus(folder, verify=False)


def write_counts(folder: Path, n_words: int, counted: Sequence[Sequence[int]] | None = None) -> None:
    """Count each word's uses and documents in each period's text, or in as much of it as is `counted`.

    Parts of one document that differ only in their metadata count as one.
    """
    periods = json.loads((folder / "documents.json").read_bytes())
    counts, document_counts = np.zeros((2, len(periods), n_words), "<i8")
    for period, documents in enumerate(periods):
        n_sentences, n_documents = counted[period] if counted else (-1, None)
        starts = [
            next(parts)[0] for _, parts in groupby(documents[:n_documents], lambda document: document[1:])
        ]
        bounds = mapped(folder / f"offsets-{period}.i64", "<i8")[[*starts, n_sentences]]
        tokens, last_document = mapped(folder / f"tokens-{period}.i32", "<i4"), np.full(n_words, -1, np.int32)
        for _, chunk in chunks(tokens[: bounds[-1]]):
            counts[period] += np.bincount(chunk, minlength=n_words)
        for document in range(len(starts)):
            for _, chunk in chunks(tokens[bounds[document] : bounds[document + 1]]):
                # An index that is repeated adds only once.
                document_counts[period][chunk[last_document.take(chunk) != document]] += 1
                last_document.put(chunk, document)
    np.save(folder / "counts.npy", counts)
    np.save(folder / "document_counts.npy", document_counts)
