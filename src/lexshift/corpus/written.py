"""A corpus's words as they were written, counted in the parts of it that may each have their own spelling."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count, pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.lookup import Lookup
from lexshift.corpus.storage import chunks, row_files
from lexshift.readers.words import words_in

if TYPE_CHECKING:
    from scipy.sparse import csc_array

Ids = NDArray[np.int64]

FEWEST_USES = 3
_SHORTEST_PART = 1000  # tokens; a shorter document shows too little of its spelling
_BATCH_SENTENCES = 2000


class Written:
    """The forms that may be respelt: those with letters, no figures and a few uses, the commonest first.

    Nothing in their order depends on the order of the text. All other tokens have the id `len(forms)`.

    Attributes
    ----------
    spellings : the corpus's words, or if those are lemmas, what was written for them.
    form_of : the id of each spelling's form.
    counts : the uses of each form, of shape (periods, forms).
    """

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        if corpus.speller.language:
            self.spellings, self._tokens = _before_lemmas(corpus.whole)
            forms, counts = list(map(corpus.speller.form, self.spellings)), self._counted_spellings()
        else:
            self.spellings, self._tokens = corpus.words, []
            forms, counts = corpus.words, corpus.counts
        uses = defaultdict[str, int](int)
        for form, times in zip(forms, counts.sum(axis=0).tolist(), strict=True):
            uses[form] += times
        kept = (form for form, times in uses.items() if times >= FEWEST_USES and _has_spelling(form))
        self.forms = sorted(kept, key=lambda form: (-uses[form], form))
        self._form_of_spelling, self._spelling_counts = forms, counts
        self.ids = {form: index for index, form in enumerate(self.forms)}
        self.form_of = np.array([self.ids.get(form, len(self.forms)) for form in forms], np.int32)
        self.counts: Ids = np.array(
            [np.bincount(self.form_of, own, len(self.forms) + 1)[:-1] for own in counts], np.int64
        )

    def rare_outside(self, periods: Sequence[int]) -> Counter[str]:
        """The forms that are too rare for `forms`, with their uses in all periods but these."""
        uses, found = np.delete(self._spelling_counts, list(periods), axis=0).sum(axis=0), Counter[str]()
        for index in np.flatnonzero((self.form_of == len(self.forms)) & (uses > 0)).tolist():
            found[self._form_of_spelling[index]] += int(uses[index])
        return found

    def tokens(self, period: int) -> NDArray[np.int32]:
        """The index of each token's spelling. The corpus's own are not kept, since they map its files."""
        return self._tokens[period] if self._tokens else self.corpus.whole.tokens(period)

    @property
    def period_of_part(self) -> Ids:
        """A *part* is a document, or all the short documents of a period."""
        return self._parts[1]

    @cached_property
    def in_parts(self) -> "csc_array":
        """The uses of each form, and last those of all other tokens, of shape (parts, forms + 1)."""
        from scipy.sparse import coo_array

        shape, found = (len(self.period_of_part), len(self.forms) + 1), []
        for forms, parts, _ in self.stretches():
            own = coo_array((np.ones(len(forms), np.int32), (parts, forms)), shape).tocsc().tocoo()
            found.append((own.data, own.row, own.col))
        uses, rows, columns = map(np.concatenate, zip(*found, strict=True))
        return coo_array((uses, (rows, columns)), shape).tocsc()

    @cached_property
    def beginnings(self) -> set[str]:
        """All that a form begins with."""
        return {form[:end] for form in self.forms for end in range(len(form) + 1)}

    @cached_property
    def part_sizes(self) -> Ids:
        return np.asarray(self.in_parts.sum(axis=1))

    def stretches(self) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int32], Ids]]:
        """The text in pieces: each token's form and part, and the places at which sentences begin."""
        for period, parts in enumerate(self._parts[0]):
            offsets = self.corpus.offsets(period)
            bounds = offsets[[*self.corpus.document_starts(period), -1]]
            for start, chunk in chunks(self.tokens(period)[: offsets[-1]]):
                end = start + len(chunk)
                openings = offsets[slice(*offsets.searchsorted([start, end]))] - start
                yield self.form_of[chunk], parts.repeat(np.diff(bounds.clip(start, end))), openings

    @cached_property
    def _parts(self) -> tuple[list[NDArray[np.int32]], Ids]:
        """For each period, the part of each document; and each part's period."""
        corpus, found = self.corpus, []
        numbers = defaultdict[tuple[int, object], int](count().__next__)
        for period in range(len(corpus.periods)):
            # A play is listed once for each change of speaker, and is still one edition.
            names = list(zip(corpus.document_names(period), corpus.document_dates(period), strict=True))
            sizes = defaultdict[object, int](int)
            for name, size in zip(names, corpus.document_sizes(period).tolist(), strict=True):
                sizes[name] += size
            parts = [numbers[period, name if sizes[name] >= _SHORTEST_PART else None] for name in names]
            found.append(np.array(parts, np.int32))
        return found, np.array([period for period, _ in numbers])

    def _counted_spellings(self) -> Ids:
        counts = np.zeros((len(self._tokens), len(self.spellings)), np.int64)
        for period, tokens in enumerate(self._tokens):
            for _, chunk in chunks(tokens[: self.corpus.sizes[period]]):
                counts[period] += np.bincount(chunk, minlength=len(self.spellings))
        return counts


def _has_spelling(form: str) -> bool:
    """Figures have none: 6-7 is not 67."""
    return form.isalpha() or (any(map(str.isalpha, form)) and not any(map(str.isdigit, form)))


def _before_lemmas(corpus: Corpus) -> tuple[list[str], list[NDArray[np.int32]]]:
    """The spellings of a lemmatised corpus, and each period's tokens as those. Only its wording has them."""
    ids = defaultdict[str, int](count().__next__)
    lookup, found = Lookup(words_in, ids.__getitem__), []
    for period in range(len(corpus.periods)):
        offsets, (wording, row_starts) = corpus.offsets(period), row_files("wording", period)
        tokens, starts = np.empty(offsets[-1], np.int32), np.fromfile(corpus.path / row_starts, "<i8")
        with (corpus.path / wording).open("rb") as stream:
            for first in range(0, len(offsets) - 1, _BATCH_SENTENCES):
                own = slice(first, first + _BATCH_SENTENCES + 1)
                rows = [stream.read(end - start) for start, end in pairwise(starts[own].tolist())]
                (read, lengths), expected = lookup.encode(rows), np.diff(offsets[own])
                fits = lengths == expected
                tokens[offsets[first] : offsets[own][-1]][fits.repeat(expected)] = read[fits.repeat(lengths)]
                for sentence in (first + np.flatnonzero(~fits)).tolist():  # it came with tokens of its own
                    text, spans = corpus.spans(period, sentence)
                    tokens[slice(*offsets[sentence : sentence + 2])] = [ids[text[a:b]] for a, b, _ in spans]
        found.append(tokens)
    return list(ids), found
