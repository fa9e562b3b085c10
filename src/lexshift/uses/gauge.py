"""What an encoder makes of this very text: how far a new sense lies, and how far any word drifts.

It needs no labels, and depends on no word list, search or seed. So every word is measured by one yardstick.
"""

from typing import NamedTuple

import numpy as np

from lexshift.corpus.derived import Arrays
from lexshift.corpus.languages import main_language
from lexshift.progress import Advance, unseen
from lexshift.uses.moves import Moves
from lexshift.uses.sampling import evenly_common_words
from lexshift.uses.scan import Scan
from lexshift.uses.table import UseTable
from lexshift.uses.votes import best_splits

_REVISION = 1
_LEAST_LEGIBLE = 0.6
_DRIFT_WORDS, _DRIFT_USES, _TRIMMED = 80, 12, 0.1
_FEWEST_WORDS = 20  # a text with fewer cannot show what is usual


class Gauge(NamedTuple):
    """The distances are squared, as `uses.sizes` gives them.

    Attributes
    ----------
    new_sense : how far a planted sense lies from a word's own.
    legibility : how often a use lies nearer to another of its own sense than to one of the planted sense.
        It is 0.5 for an encoder that reads nothing.
    drift : how far a common word's uses move, as topics and style do, whatever becomes of its meaning.
    is_foreign : whether the encoder does not know the text's language. An English one makes out enough of a
        related language to pass the trial, and then calls topics.
    """

    new_sense: float
    legibility: float
    drift: float
    is_foreign: bool = False

    @property
    def is_legible(self) -> bool:
        return self.legibility >= _LEAST_LEGIBLE and not self.is_foreign


def gauge_of(table: UseTable, advance: Advance = unseen) -> Gauge:
    """It is stored with the corpus, so a later question about a word need not read for it again."""

    def measure() -> Arrays:
        return {"gauge": np.array([*_planted(table), _drift(table, advance)])}

    derived, recipe = table.corpus.derived, [_REVISION, table.encoder.store_name]
    if derived.has("gauge", recipe):
        advance(1)
    new_sense, legibility, drift = derived.get("gauge", recipe, measure)["gauge"].tolist()
    return Gauge(new_sense, legibility, drift, table.encoder.is_foreign_to(main_language(table.corpus)))


def _planted(table: UseTable) -> tuple[float, float]:
    """Each of some ordinary words is put into the sentences of the next, and so gains a wholly new sense."""
    uses = table.background
    members = np.split(np.arange(len(uses)), np.flatnonzero(np.diff(uses.words)) + 1)
    hosts = [*members[1:], members[0]]  # for each word, the uses in whose places it is put
    guests = np.concatenate([np.resize(own, len(places)) for own, places in zip(members, hosts, strict=True)])
    planted = table.encoder.encode_as(uses.select(np.concatenate(hosts)), uses.select(guests))
    planted_senses = np.split(table.standardised(planted), np.cumsum(list(map(len, hosts)))[:-1])
    vectors, distances, wins = table.of(uses), [], []
    for own, new in zip((vectors[rows] for rows in members), planted_senses, strict=True):
        if min(len(own), len(new)) > 1:
            within, among_new = ((x @ x.T)[~np.eye(len(x), dtype=bool)] for x in (own, new))
            across = own @ new.T
            distances.append(within.mean() + among_new.mean() - 2 * across.mean())
            wins.append((1 + np.sign(within.reshape(len(own), -1, 1) - across[:, None]).mean()) / 2)
    return float(np.mean(distances or 0)), float(np.mean(wins or 0.5))


def _drift(table: UseTable, advance: Advance) -> float:
    """Common words share their sentences, so many of them cost little. Those that moved most are left out."""
    from scipy.stats import trim_mean

    corpus = table.corpus
    ids = np.sort(evenly_common_words(corpus, _DRIFT_WORDS))
    if len(ids) < _FEWEST_WORDS:
        advance(1)
        return 0
    scan = Scan(table, ids, best_splits(corpus), _DRIFT_USES, seed=0)
    scan.look(ids, _DRIFT_USES, advance)
    return max(0, float(trim_mean([Moves.of(scan, word).in_meaning.distance for word in ids], _TRIMMED)))
