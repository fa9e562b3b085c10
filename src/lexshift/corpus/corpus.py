"""Text as the models see it: token ids in memory-mapped files, over one vocabulary for all periods."""

import shutil
import tempfile
import unicodedata
import weakref
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lexshift.corpus.storage import Files, replaced
from lexshift.files import digest, file_digest

CHUNK_TOKENS = 1 << 20


class Sentence(NamedTuple):
    text: str
    document: str
    date: str


class Corpus:
    """An encoded corpus on disk. It holds every word, however rare; models choose their own vocabulary.

    Parameters
    ----------
    path : the folder that an `Builder` wrote.
    scratch : where models keep what they derive from the corpus and share, such as co-occurrence counts.
        By default a temporary folder that lasts as long as this object.
    verify : whether to check every file against its checksum.

    Attributes
    ----------
    periods : the periods' names, oldest first.
    digest : a hash of the words, tokens and sentence breaks, which is all that training reads.
    checksum : a hash of everything in the folder.
    folds_case : whether the words were put in lower case.
    """

    def __init__(self, path: Path, *, scratch: Path | None = None, verify: bool = True) -> None:
        self._files = Files(path, verify=verify)
        facts = self._files.manifest.facts
        self.path = self._files.path
        self.checksum = self._files.manifest.checksum
        self.periods: tuple[str, ...] = tuple(facts["periods"])
        self.digest: str = facts["digest"]
        self.folds_case: bool = facts["folds_case"]
        self._scratch = scratch

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers get the paths, and map the same files."""
        return reopen, (self.path, self.scratch.resolve(), self.checksum)

    def hold(self) -> Self:
        """Keep this corpus readable even if its folder is replaced, moved or deleted, and return it.

        Without this, reading from a replaced folder is an error. Holding copies nothing.
        """
        self._files.hold(*self._files)
        return self

    def copy_to(self, folder: Path) -> None:
        """Write the corpus to `folder`, whole or not at all. What was there is replaced."""
        self._files.copy_to(folder)

    @property
    def scratch(self) -> Path:
        if self._scratch is None:
            self._scratch = Path(tempfile.mkdtemp(prefix="lexshift-"))
            weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
        return self._scratch

    @cached_property
    def words(self) -> list[str]:
        """The words, in the order of their ids."""
        return list(self._files.json("words.json"))

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """Uses of each word, of shape (periods, words)."""
        return self._files.npy("counts.npy")

    @cached_property
    def document_counts(self) -> NDArray[np.int64]:
        """The number of documents that use each word, of shape (periods, words)."""
        return self._files.npy("document_counts.npy")

    @cached_property
    def capital_share(self) -> NDArray[np.float32]:
        """The share of each word's uses inside a sentence that have a capital, of shape (periods, words)."""
        return self._files.npy("capital_share.npy")

    @cached_property
    def tag_counts(self) -> dict[int, dict[str, int]]:
        """For each word id, how often it carries each tag. Empty if the text has no tags."""
        tags: dict[int, dict[str, int]] = {}
        for word, tag, count in self._files.json("tags.json"):
            tags.setdefault(word, {})[tag] = count
        return tags

    def tag(self, word: int) -> str:
        """A word's commonest tag, or else the ending of a form such as `plane_nn`, or else ''."""
        if counts := self.tag_counts.get(word):
            return max(counts, key=counts.__getitem__)
        stem, _, ending = self.words[word].rpartition("_")
        return ending if stem and ending.isalpha() and len(ending) <= 5 else ""

    def find(self, word: str) -> int | None:
        """The id of a word as a user would type it, or None."""
        return self._ids.get(normal_form(word, self.folds_case))

    def tokens(self, period: int) -> NDArray[np.int32]:
        """The period's word ids, in reading order."""
        return self._files.array(f"tokens-{period}.i32", "<i4")

    def offsets(self, period: int) -> NDArray[np.int64]:
        """Sentence `i` is `tokens[offsets[i]:offsets[i + 1]]`."""
        return self._files.array(f"offsets-{period}.i64", "<i8")

    def positions(self, period: int, words: NDArray[np.integer]) -> NDArray[np.int64]:
        """Where in `tokens(period)` any of these word ids stands."""
        wanted = np.zeros(len(self.words), bool)
        wanted[words] = True
        found = [start + np.flatnonzero(wanted[chunk]) for start, chunk in chunks(self.tokens(period))]
        return np.concatenate([np.empty(0, np.int64), *found])

    def sentence_words(self, period: int, index: int) -> list[str]:
        start, end = self.offsets(period)[index : index + 2]
        return [self.words[word] for word in self.tokens(period)[start:end]]

    def sentence(self, period: int, index: int) -> Sentence:
        """A sentence in its original wording, with its source."""
        start, end = self._files.array(f"wording-offsets-{period}.i64", "<i8")[index : index + 2]
        wording = self._files.array(f"wording-{period}.utf8", "u1")[start:end].tobytes().decode()
        document = self._documents[period][self.document_of(period, np.array([index]))[0]]
        return Sentence(" ".join(wording.split() or self.sentence_words(period, index)), *document[1:])

    def document_starts(self, period: int) -> NDArray[np.int64]:
        """The index of each document's first sentence."""
        return self._document_starts[period]

    def document_of(self, period: int, sentences: NDArray[np.integer]) -> NDArray[np.int64]:
        """The index of the document that holds each sentence."""
        return np.searchsorted(self.document_starts(period), sentences, side="right") - 1

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    @cached_property
    def _documents(self) -> list[list[tuple[int, str, str]]]:
        return list(self._files.json("documents.json"))

    @cached_property
    def _document_starts(self) -> list[NDArray[np.int64]]:
        return [np.array([start for start, _, _ in period], np.int64) for period in self._documents]


def normal_form(word: str, fold_case: bool) -> str:
    return unicodedata.normalize("NFC", word.lower() if fold_case else word)


def training_digest(folder: Path) -> str:
    """See `Corpus.digest`."""
    patterns = ("words.json", "tokens-*", "offsets-*")
    return digest([file_digest(file) for pattern in patterns for file in sorted(folder.glob(pattern))])


def mapped(path: Path, dtype: DTypeLike) -> NDArray[Any]:
    """A read-only view of a raw array on disk, which all processes share."""
    if path.stat().st_size == 0:  # an empty file cannot be mapped
        return np.frombuffer(b"", dtype)
    return np.asarray(np.memmap(path, dtype, mode="r"))


def chunks(tokens: NDArray[np.int32]) -> Iterator[tuple[int, NDArray[np.int32]]]:
    """Slices and their starts, so that temporary arrays never grow with the text."""
    for start in range(0, len(tokens), CHUNK_TOKENS):
        yield start, tokens[start : start + CHUNK_TOKENS]


def reopen(path: Path, scratch: Path, checksum: str) -> Corpus:
    """Open a corpus in a worker, unless another has taken its place."""
    corpus = Corpus(path, scratch=scratch, verify=False)
    if corpus.checksum != checksum:
        raise replaced(path)
    return corpus
