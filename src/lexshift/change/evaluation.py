"""How well answers agree with gold."""

import numpy as np
from numpy.typing import NDArray

from lexshift.change.cuts import Mask
from lexshift.change.run import Floats, Ids

FREQUENCY_BANDS = {"1-19": 1, "20-99": 20, "100-999": 100, "1000-up": 1000}
"""Each band's name and its lowest count."""


def binary_metrics(changed: Mask, gold: Mask) -> dict[str, float]:
    """Accuracy, and precision, recall and F1 for "changed"; those with nothing to divide by are 0."""
    # Not scikit-learn's, whose import would slow every command that counts these.
    hits, called, actual = int((changed & gold).sum()), int(changed.sum()), int(gold.sum())
    return {
        "accuracy": float((changed == gold).mean()),
        "precision": hits / max(called, 1),
        "recall": hits / max(actual, 1),
        "f1": 2 * hits / max(called + actual, 1),
    }


def spearman(scores: Floats, gold: Floats) -> float | None:
    """Rank correlation; None where either side is constant. A word without a score gets the median."""
    from scipy.stats import spearmanr

    if np.isnan(scores).all():
        return None
    scores = np.where(np.isnan(scores), np.nanmedian(scores), scores)
    if np.ptp(scores) == 0 or np.ptp(gold) == 0:
        return None
    return float(spearmanr(scores, gold).statistic)


def retrieval_metrics(
    is_attested: Mask, attested: int, depths: tuple[int, ...] = (10, 50, 100)
) -> dict[str, float]:
    """Precision at each depth of a ranking, and average precision over `attested` words, ranked or not."""
    precision = np.cumsum(is_attested) / np.arange(1, len(is_attested) + 1)
    at_depth = {f"precision_at_{k}": float(precision[k - 1]) for k in depths if k <= len(precision)}
    return {**at_depth, "average_precision": float(precision[is_attested].sum() / max(attested, 1))}


def frequency_bands(counts: Ids) -> NDArray[np.str_]:
    """The band of each count; '' for 0."""
    names = np.array(["", *FREQUENCY_BANDS])
    return names[np.searchsorted(list(FREQUENCY_BANDS.values()), counts, side="right")]
