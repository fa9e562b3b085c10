"""Turn a stream of tokenised passages into a `Corpus`, in one pass and with memory for the vocabulary alone."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus import limits
from lexshift.corpus.corpus import FORMAT, Corpus, chunks, mapped, normal_form, training_digest
from lexshift.corpus.sentences import token_too_long
from lexshift.corpus.spool import Spool
from lexshift.errors import InputError
from lexshift.files import remove

_BALANCE_SEED = 0


@dataclass(frozen=True)
class Passage:
    """Consecutive sentences of one document. A long document comes as several passages in a row.

    `sentences` hold the tokens in their original case, and none is empty. `wording` is each sentence as it
    was written, where that differs from its tokens joined by spaces; `tags` has one tag a token.
    """

    period: str
    document: str
    sentences: Sequence[Sequence[str]]
    date: str = ""
    wording: Sequence[str] | None = None
    tags: Sequence[Sequence[str]] | None = None


class Encoder:
    """Collects passages, of any periods in any order, in an empty `folder`; see `encode`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Tokens get an id for their spelling as written, paired with their tag if they have one. Case and
        # accents are settled once per spelling at the end, which leaves one dictionary look-up per token.
        self._spellings: defaultdict[str | tuple[str, str], int] = defaultdict(count().__next__)
        self._spelling_chars = 0
        self._periods: dict[str, Spool] = {}
        self._spool_numbers = count()

    def add(self, passage: Passage) -> None:
        if not passage.sentences:
            return
        if passage.period not in self._periods:
            self._periods[passage.period] = self._new_spool()
        known = len(self._spellings)
        tokens: Iterable[str | tuple[str, str]] = chain.from_iterable(passage.sentences)
        if passage.tags is not None:
            tokens = zip(
                chain.from_iterable(passage.sentences), chain.from_iterable(passage.tags), strict=True
            )
        ids, lengths = map(self._spellings.__getitem__, tokens), map(len, passage.sentences)
        self._periods[passage.period].add((passage.document, passage.date), ids, lengths, passage.wording)
        if len(self._spellings) > known:
            self._check_limits(len(self._spellings) - known, passage.document)

    def sizes(self) -> dict[str, int]:
        """The number of tokens in each period so far."""
        return {name: spool.n_tokens for name, spool in self._periods.items()}

    def join(self, periods: Mapping[str, Sequence[str]]) -> None:
        """Replace the periods by new ones, each named by a key and made of those in its value."""
        for first, *others in periods.values():
            for other in others:
                self._periods[first].extend(self._periods[other])
        self._periods = {name: self._periods[parts[0]] for name, parts in periods.items()}

    def balance(self) -> int:
        """Keep random sentences of each period, up to the size of the smallest, which is returned."""
        size = min(self.sizes().values())
        for name, spool in self._periods.items():
            if spool.n_tokens > size:
                lengths = spool.sentence_lengths()
                order = np.random.default_rng(_BALANCE_SEED).permutation(len(lengths))
                keep = np.zeros(len(lengths), bool)
                keep[order[: np.searchsorted(lengths[order].cumsum(), size) + 1]] = True
                self._periods[name] = self._new_spool()
                self._periods[name].extend(spool, keep)
        return size

    def finish(self, periods: Sequence[str], fold_case: bool) -> dict[str, object]:
        """Write the corpus's files for these periods, in this order, and return its facts."""
        if empty := [name for name in periods if name not in self._periods]:
            raise InputError(f"There is no text in {empty[0]}. Check the source.")
        spools = [self._periods[name] for name in periods]
        uses = np.zeros(len(self._spellings), np.int64)
        for spool in spools:
            uses += spool.count_spellings(len(uses))[0]
        words, word_of, has_capital = self._settle_spellings(uses, fold_case)

        counts, document_counts = np.zeros((2, len(periods), len(words)), "<i8")
        capital_share = np.zeros(counts.shape, "<f4")
        for index, spool in enumerate(spools):
            uses, inner_uses = spool.count_spellings(len(word_of))
            counts[index] = np.bincount(word_of, uses, len(words))
            capitals = np.bincount(word_of, inner_uses * has_capital, len(words))
            capital_share[index] = capitals / np.maximum(np.bincount(word_of, inner_uses, len(words)), 1)
            spool.move(self._folder, index, word_of)
            starts = [start for start, _, _ in spool.documents]
            document_counts[index] = count_documents(self._folder, index, starts, len(words))
        remove(self._folder / "spools")

        np.save(self._folder / "counts.npy", counts)
        np.save(self._folder / "document_counts.npy", document_counts)
        np.save(self._folder / "capital_share.npy", capital_share)
        self._write_json("words.json", words)
        self._write_json("documents.json", [spool.documents for spool in spools])
        return {"periods": list(periods), "folds_case": fold_case, "digest": training_digest(self._folder)}

    def _settle_spellings(
        self, uses: NDArray[np.int64], fold_case: bool
    ) -> tuple[list[str], NDArray[np.int32], NDArray[np.bool_]]:
        """Write the tags' counts; return the words, and each spelling's word and whether it has a capital."""
        word_ids: defaultdict[str, int] = defaultdict(count().__next__)
        word_of, has_capital = [], []
        tags: Counter[tuple[int, str]] = Counter()
        for spelling, times in zip(self._spellings, uses.tolist(), strict=True):
            form, tag = (spelling, "") if isinstance(spelling, str) else spelling
            word = word_ids[normal_form(form, fold_case)] if times else 0  # unused ones were sampled away
            word_of.append(word)
            has_capital.append(form[:1].isupper())
            if tag and times:
                tags[word, tag] += times
        self._write_json("tags.json", [(*key, times) for key, times in tags.items()])
        return list(word_ids), np.array(word_of, "<i4"), np.array(has_capital, bool)

    def _check_limits(self, n_new: int, document: str) -> None:
        new = [s if isinstance(s, str) else "".join(s) for s in islice(reversed(self._spellings), n_new)]
        if len(longest := max(new, key=len)) > limits.MAX_TOKEN_CHARS:
            raise token_too_long(document, longest)
        self._spelling_chars += sum(map(len, new))
        if len(self._spellings) > limits.MAX_VOCABULARY or self._spelling_chars > limits.MAX_VOCABULARY_CHARS:
            raise InputError(
                f"{document}: the vocabulary passes {limits.MAX_VOCABULARY:,} spellings or "
                f"{limits.MAX_VOCABULARY_CHARS:,} characters. Remove identifiers and other data from the text."
            )

    def _new_spool(self) -> Spool:
        return Spool(self._folder / "spools" / str(next(self._spool_numbers)))

    def _write_json(self, name: str, value: object) -> None:
        (self._folder / name).write_bytes(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def encode(passages: Iterable[Passage], folder: Path, *, fold_case: bool = False) -> Corpus:
    """Store passages as a corpus whose periods stand in the order in which they first come."""
    with FORMAT.write(folder) as draft:
        encoder = Encoder(draft.path)
        periods: dict[str, None] = {}
        for passage in passages:
            periods[passage.period] = None
            encoder.add(passage)
        draft.facts.update(encoder.finish(list(periods), fold_case))
    return Corpus(folder, verify=False)


def count_documents(folder: Path, period: int, starts: Sequence[int], n_words: int) -> NDArray[np.int64]:
    """In how many documents each word stands, given each document's first sentence."""
    tokens = mapped(folder / f"tokens-{period}.i32", "<i4")
    bounds = mapped(folder / f"offsets-{period}.i64", "<i8")[[*starts, -1]]
    counts = np.zeros(n_words, np.int64)
    last_document = np.full(n_words, -1)
    for document in range(len(starts)):
        for _, chunk in chunks(tokens[bounds[document] : bounds[document + 1]]):
            counts[chunk[last_document[chunk] != document]] += 1  # a repeated index adds only once
            last_document[chunk] = document
    return counts
