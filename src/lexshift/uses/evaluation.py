"""How well senses agree with those that people gave to the same uses."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.uses.clustering import Clusters, by_word

_NOISE = -1
_ONE_SENSE_SHARE = 0.85

Gold = Mapping[str, Mapping[str, int]]


class GoldMatch(NamedTuple):
    """For one word: the adjusted Rand index, whether people saw several senses, and whether we did."""

    ari: float
    has_several: bool
    is_split: bool


def agreements(corpus: Corpus, clusters: Clusters, gold: Gold) -> Iterator[GoldMatch]:
    """Over each word's sampled uses that have a sense in `gold`. Uses in none of our senses are one group."""
    from sklearn.metrics import adjusted_rand_score

    tables = by_word(corpus, clusters)
    for word, by_id in gold.items():
        if (found := corpus.find(word)) is None or (table := tables.get(found)) is None:
            continue
        theirs = np.array([by_id.get(use.id, _NOISE) for use in table.uses])
        if (known := theirs != _NOISE).sum() > 1:
            # The kind of word is judged by all its uses, so that it is the same for every seed.
            _, sizes = np.unique([sense for sense in by_id.values() if sense != _NOISE], return_counts=True)
            ari = float(adjusted_rand_score(theirs[known], table.senses[known]))
            yield GoldMatch(ari, sizes.max() <= _ONE_SENSE_SHARE * sizes.sum(), table.senses.max() > 1)


def sense_metrics(corpus: Corpus, clusters: Clusters, gold: Gold) -> dict[str, float]:
    """The mean `ari` over all words, which rewards never splitting, and the two figures that do not.

    `ari_several` is the mean over words with several senses, none above 85% of the uses. `share_split` is the
    share of the other words that were given more than one. A figure with no words is left out.
    """
    words = list(agreements(corpus, clusters, gold))
    values = {
        "ari": [word.ari for word in words],
        "ari_several": [word.ari for word in words if word.has_several],
        "share_split": [float(word.is_split) for word in words if not word.has_several],
    }
    return {name: float(np.mean(numbers)) for name, numbers in values.items() if numbers}
