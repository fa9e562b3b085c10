"""A period's sentences as they were written, and where each token stands in them."""

import struct
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.storage import Files
from lexshift.migrations.corpora import FIRST_TOKENISER, guessed_spans
from lexshift.readers.words import TOKENISER, Tokeniser, form_spans

Span = tuple[int, int, int]
"""A token's start and end in its sentence, and its index in `Corpus.marks`, or -1."""

LONG_SENTENCE = 200
"""So many tokens are seldom a sentence. More often they are a transcript, or other text without stops."""
_MOST_KEPT = 512  # sentences of a period, whose spans are worked out once for all of their uses


class Use(NamedTuple):
    """One occurrence of `word`, which stands in `sentence` from character `start` up to `end`.

    `id` is the identifier that came with the input, or else a hash of the sentence's letters and the word's
    place among them. So it stays the same when the text is reordered, renamed or moved to another format.
    """

    id: str
    word: str
    period: str
    document: str
    date: str
    metadata: dict[str, str]
    sentence: str
    start: int
    end: int

    @property
    def left(self) -> str:
        return self.sentence[: self.start]

    @property
    def match(self) -> str:
        """The word as it is written here: inflected, perhaps, or with a capital."""
        return self.sentence[self.start : self.end]

    @property
    def right(self) -> str:
        return self.sentence[self.end :]


class Wording:
    """Methods take a sentence's index in the period. `words` are the corpus's."""

    def __init__(self, files: Files, period: int, words: list[str]) -> None:
        self._files, self._period, self._words = files, period, words
        self._tokeniser = TOKENISER if "tokeniser" in files.manifest.facts else FIRST_TOKENISER
        self._kept: dict[int, tuple[str, NDArray[np.int32]]] = {}

    @property
    def token_ids(self) -> NDArray[np.int32]:
        return self._files.array(f"tokens-{self._period}.i32", "<i4")

    @property
    def offsets(self) -> NDArray[np.int64]:
        return self._files.array(f"offsets-{self._period}.i64", "<i8")

    def text(self, sentence: int) -> str:
        """Empty if the sentence is just its tokens."""
        return self._files.row("wording", self._period, sentence).decode()

    def tokens(self, sentence: int) -> list[str]:
        start, end = self.offsets[sentence : sentence + 2]
        return list(map(self._words.__getitem__, self.token_ids[start:end].tolist()))

    def word_at(self, position: int) -> str:
        return self._words[int(self.token_ids.item(position))]

    def spans(self, sentence: int) -> tuple[str, list[Span]]:
        if row := self._files.row("spans", self._period, sentence):
            return self.text(sentence), list(struct.iter_unpack("<3i", row))
        text, spans = _aligned(self.text(sentence).strip(), self.tokens(sentence), self._tokeniser)
        return text, [(start, end, -1) for start, end in spans]

    def locate(self, sentence: int, position: int) -> tuple[str, Span, int]:
        """The sentence, the span of the token at `position`, and how many before it are fused into that."""
        first = (offsets := self.offsets).item(sentence)
        place, length = position - first, offsets.item(sentence + 1) - first
        # Raw text has no stored spans, and in a short sentence it is quicker to find just the one.
        if length < LONG_SENTENCE and not self._files.row("spans", self._period, sentence):
            text = self.text(sentence).strip()
            if found := self._tokeniser.word_span(text, place, length):
                return text, (*found, -1), 0
        text, rows = self._located(sentence)
        start, end, mark, n_fused = rows[place].tolist()
        return text, (start, end, mark), n_fused

    def _located(self, sentence: int) -> tuple[str, NDArray[np.int32]]:
        """The sentence, and for each token a row with its span and the number that are fused into that."""
        if not (found := self._kept.get(sentence)):
            (text, spans), seen, rows = self.spans(sentence), Counter[Span](), []
            for span in spans:
                rows.append((*span, seen[span]))
                seen[span] += 1
            found = text, np.array(rows, np.int32)
            if len(self._kept) == _MOST_KEPT:
                self._kept.clear()
            self._kept[sentence] = found
        return found

    def number(self, sentence: int) -> object:
        """The sentence's number in its document, for `former_id`. The first format has only its place."""
        if (name := f"numbers-{self._period}.i32") in self._files:
            return self._files.array(name, "<i4").item(sentence)
        return self._period, sentence


def _aligned(text: str, words: list[str], tokeniser: Tokeniser) -> tuple[str, list[tuple[int, int]]]:
    """The text and its tokens' spans, where none were stored. If nothing fits, the tokens are the text."""
    if len(spans := tokeniser.word_spans(text)) == len(words):
        return text, spans
    if text and (found := guessed_spans(text, words, (text[start:end] for start, end in spans))):
        return text, found
    return " ".join(words), list(form_spans(" ".join(words), words))
