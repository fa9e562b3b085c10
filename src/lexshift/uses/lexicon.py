"""A mean vector for each of the common words, among which a word or a sense finds its nearest."""

import numpy as np

from lexshift.corpus.splits import Ids, Splits
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Vectors
from lexshift.progress import Advance, unseen
from lexshift.uses.draw import Draw
from lexshift.uses.sampling import common_words
from lexshift.uses.table import UseTable

_WORDS, _USES, _SENTENCES = 3000, 20, 1000
_COSTLY_STEP = 5  # an encoder that reads each use by itself gets every fifth


def word_means(
    table: UseTable, known: tuple[Uses, Vectors] | None = None, advance: Advance = unseen
) -> tuple[Ids, Ids, Vectors]:
    """Each period and word, and the mean of some of its uses' vectors. Words in `known` have those."""
    from scipy.sparse import csr_array

    corpus, encoder = table.corpus, table.encoder
    draw = Draw(corpus, Splits.evenest(corpus), seed=0)
    uses, _ = draw.first(common_words(corpus, _WORDS), _USES, marked=False)
    if encoder.is_costly:
        turns = draw.turns(uses)
        earliest = np.flatnonzero(np.isin(turns, np.unique(turns)[:_SENTENCES]))
        uses = uses.select(earliest[:: 1 if encoder.shares_passes else _COSTLY_STEP])
    uses = uses.select(~np.isin(uses.words, known[0].words)) if known else uses
    parts = [known] if known and len(known[0]) else []
    if len(uses):
        parts.append((uses, table.of(uses, lambda done: advance(done / len(uses)))))
    else:
        advance(1)
    if not parts:
        return uses.words, uses.words, table.of(table.background)[:0]
    uses, vectors = Uses.joined([own for own, _ in parts]), np.vstack([own for _, own in parts])
    keys = uses.periods.astype(np.int64) * len(corpus.words) + uses.words
    distinct, rows, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    shares = csr_array((1 / sizes[rows].astype(np.float32), (rows, np.arange(len(rows)))))
    return *np.divmod(distinct, len(corpus.words)), shares @ vectors.astype(np.float32)
