"""How well senses agree with those that people gave to the same uses."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.uses.clustering import Clusters, by_word

_NOISE = -1
_ONE_SENSE_SHARE = 0.85
_FEWEST_IN_PERIOD = 10

Gold = Mapping[str, Mapping[str, int]]


class Labelled(NamedTuple):
    """For each use of one word: our senses of it, people's senses of it, and its period's number."""

    ours: Sequence[Sequence[int]]
    theirs: Sequence[Sequence[int]]
    periods: Sequence[int | None]


def sense_metrics(corpus: Corpus, clusters: Clusters, gold: Gold) -> dict[str, float]:
    """Over each word's sampled uses that have a sense in `gold`. Uses in none of our senses are one group.

    The mean `ari` over all words rewards never splitting. `ari_several` is the mean over words with several
    senses, none above 85% of the uses, and `share_split` the share of the other words that were given more
    than one. A figure with no words is left out. Those of `task_metrics` are added.
    """
    from sklearn.metrics import adjusted_rand_score

    tables, values, words = by_word(corpus, clusters), defaultdict(list), []
    for word, by_id in gold.items():
        if (found := corpus.find(word)) is None or (table := tables.get(found)) is None:
            continue
        theirs = np.array([by_id.get(use.id, _NOISE) for use in table.uses])
        if (known := theirs != _NOISE).sum() > 1:
            values["ari"].append(ari := float(adjusted_rand_score(theirs[known], table.senses[known])))
            # The kind of word is judged by all its uses, so that it is the same for every seed.
            _, sizes = np.unique([sense for sense in by_id.values() if sense != _NOISE], return_counts=True)
            if sizes.max() <= _ONE_SENSE_SHARE * sizes.sum():
                values["ari_several"].append(ari)
            else:
                values["share_split"].append(float(table.senses.max() > 1))
            arrays = table.senses[:, None], theirs[:, None], table.uses.periods
            words.append(Labelled(*(own[known].tolist() for own in arrays)))
    return {name: float(np.mean(numbers)) for name, numbers in values.items()} | task_metrics(words)


def task_metrics(words: Iterable[Labelled]) -> dict[str, float]:
    """The two figures of SemEval-2027 Task 3, each where it is defined.

    `bcubed` is the mean F1 over words. `dynamics` is one Spearman over all words and all their consecutive
    periods, between our distance of the two periods' senses and people's.
    """
    from scipy.spatial.distance import jensenshannon
    from scipy.stats import spearmanr

    scores, distances = [], []
    for word in words:
        senses, periods = (
            [_indicators(own) for own in (word.ours, word.theirs)],
            np.array(word.periods, float),
        )
        scores.append(_bcubed(*senses))
        for period in np.unique(periods):
            sides = [periods == period, periods == period + 1]
            if min(side.sum() for side in sides) >= _FEWEST_IN_PERIOD:
                distances.append([jensenshannon(*(side @ own for side in sides), base=2) for own in senses])
    metrics = {"bcubed": float(np.mean(scores))} if scores else {}
    # Rounding must not break ties, and can take a distance of 0 for the root of a negative number.
    if distances and np.ptp(table := np.nan_to_num(distances).round(6), axis=0).all():
        metrics["dynamics"] = float(spearmanr(table).statistic)
    return metrics


def _indicators(labels: Sequence[Sequence[int]]) -> NDArray[np.float32]:
    senses = {sense for own in labels for sense in own}
    return np.array([[sense in own for sense in senses] for own in labels], np.float32)


def _bcubed(ours: NDArray[np.float32], theirs: NDArray[np.float32]) -> float:
    """With the extension of Amigó and others 2009 to uses that have several senses."""
    shared = [own @ own.T for own in (ours, theirs)]
    both = np.minimum(*shared)
    precision, recall = (np.mean((both / own.clip(1)).sum(axis=1) / (own > 0).sum(axis=1)) for own in shared)
    return float(2 * precision * recall / (precision + recall))
