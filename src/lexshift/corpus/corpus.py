"""The corpus: its stored text, and the way to find any word's uses in it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.storage import replaced
from lexshift.corpus.text import Text
from lexshift.corpus.uses import Index, Uses
from lexshift.errors import listed

if TYPE_CHECKING:
    import pandas as pd


class Corpus(Text):
    """What `lexshift.read_corpus` returns. `Text` describes its parameters and attributes."""

    def uses(self, word: str | int, period: int | None = None) -> Uses:
        """Every use of a word, in reading order. A word that the corpus lacks has none.

        `word` is its id, or the word as a user would type it. `period` is the index of one period.

        >>> import lexshift
        >>> corpus = lexshift.read_corpus(["A cloud hid the sun."], ["Clouds? It is in the Cloud."])
        >>> [(use.period, use.left, use.match, use.right) for use in corpus.uses("cloud")]
        [('period 1', 'A ', 'cloud', ' hid the sun.'), ('period 2', 'Clouds? It is in the ', 'Cloud', '.')]
        """
        found = self.find(word) if isinstance(word, str) else int(word)
        period = None if period is None else range(len(self.periods))[period]
        uses = Uses(self, *self._index.find(self.whole, -1 if found is None else found, period))
        return uses.select(uses.positions < self.sizes[uses.periods]) if self._counted else uses

    def documents_aside(self) -> "pd.DataFrame":
        """Every document with text set aside: its `period`, `document`, `date`, and those `tokens`."""
        import pandas as pd

        whole, rows = self.whole, []
        for index, period in enumerate(self.periods):
            own = zip(
                whole.document_names(index),
                whole.document_dates(index),
                whole.document_sizes(index),
                strict=True,
            )
            rows += [(period, *row) for row in own][len(self.document_starts(index)) :]
        table = pd.DataFrame(rows, columns=["period", "document", "date", "tokens"])
        return table.groupby(["period", "document", "date"], sort=False).tokens.sum().reset_index()

    def uses_of_any(self, words: NDArray[np.integer]) -> Uses:
        """Every use of any of these word ids, in reading order, from at most one pass over the text."""
        if len(words) == 1:  # the index has it
            return self.uses(words[0])
        found = [self.positions(period, words) for period in range(len(self.periods))]
        periods = np.repeat(np.arange(len(found), dtype=np.int32), list(map(len, found)))
        return Uses(self, periods, np.concatenate(found))

    def spellings_joined(self) -> "pd.DataFrame":
        """Every spelling that was counted as another word's without being asked for, the commonest first.

        Returns
        -------
        A table with the `spelling`, the form that it is `read_as`, the `word` under which it is counted, its
        `uses`, and the `periods` in which it is so counted. A corpus from an older release lacks `uses`.
        """
        import pandas as pd

        uses, rows = self._files.manifest.facts.get("respelt_uses", {}), []
        for periods, spellings in self.respellings:
            names = ", ".join(self.periods[period] for period in periods)
            for odd, usual in spellings.items():
                word = self.find(usual)
                rows.append((odd, usual, usual if word is None else self.words[word], uses.get(odd), names))
        table = pd.DataFrame(rows, columns=["spelling", "read_as", "word", "uses", "periods"])
        table = table.astype({"uses": "Int64"})
        return table.sort_values(["uses", "spelling"], ascending=[False, True], ignore_index=True)

    def spelling_notes(self, typed: str) -> list[str]:
        """Under which word a form is counted, and where, if it was joined with another."""
        form, word, notes = self.speller.form(typed.strip()), self.find(typed.strip()), []
        for periods, spellings in self.respellings:
            if form in spellings and (usual := self.find(spellings[form])) is not None:
                where = listed([self.periods[period] for period in periods], 3)
                outcome = (
                    "these are that word's figures" if word == usual else "its own figures lack those uses"
                )
                notes.append(f"In {where}, {form!r} is counted as {self.words[usual]!r}, so {outcome}.")
        return notes

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers get the paths, and map the same files."""
        return reopen, (self.path, self.scratch.resolve(), self.checksum)

    @cached_property
    def _index(self) -> Index:
        return Index() if self.whole is self else self.whole._index


def reopen(path: Path, scratch: Path, checksum: str) -> Corpus:
    """Open a corpus in a worker, unless another has taken its place."""
    corpus = Corpus(path, scratch=scratch, verify=False)
    if corpus.checksum != checksum:
        raise replaced(path)
    return corpus
