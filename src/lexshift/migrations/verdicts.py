"""Senses that were stored without judgements, when a word's verdict followed from its senses' shares.

That rule is applied once, as they are opened, so that a stored run keeps its calls.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

UNTESTED = -1.0
"""In place of the p of such a word, whose contexts were tested and not its vectors."""

_ENOUGH, _DOUBT, _FAR, _TELLING_Z = 0.1, 2, 0.3, 2
_UNRELATED = 0.22, 0.38
_NAME, _OTHER = 4, 5


def former_judgement(
    counts: NDArray[np.int64], profiles: NDArray[np.void] | None
) -> tuple[float, float, str]:
    """The moved share, p and finding of a word whose senses have these `counts` on its two sides."""
    moved, in_meaning, in_names = _shift(counts, profiles)
    if moved < _ENOUGH or (profiles is not None and profiles["is_topical"].any()):
        return in_meaning, UNTESTED, "same"
    if in_meaning < _ENOUGH:
        return in_meaning, UNTESTED, "name" if 2 * in_names >= moved - in_meaning > 0 else "grammar"
    return in_meaning, UNTESTED, "meaning"


def _shift(counts: NDArray[np.int64], profiles: Any) -> tuple[float, float, float]:
    sizes = np.maximum(counts.sum(axis=0), 1)
    gaps, pooled = np.diff(counts / sizes)[:, 0], counts.sum(axis=1) / sizes.sum()
    shrunk = np.sqrt(np.maximum(gaps**2 - _DOUBT * pooled * (1 - pooled) * (1 / sizes).sum(), 0))
    moved = float(shrunk.sum() / 2)
    if profiles is None or not (gaps.min(initial=0) < 0 < gaps.max(initial=0)):
        return moved, moved, 0
    weights = shrunk + 1e-6 * np.abs(gaps)
    left, came = (weights * side / (weights @ side) for side in (gaps < 0, gaps > 0))
    centres, meanings, classes = (profiles[name].astype(float) for name in ("centre", "meaning", "classes"))
    keenness = max(1, float(profiles["witness"][0]) / _TELLING_Z)
    flows = moved * np.outer(left, came) * np.minimum((1 - centres @ centres.T) * keenness / _FAR, 1)
    unrelated = np.interp(((meanings[:, None] - meanings) ** 2).sum(axis=2) / 2, _UNRELATED, (0, 1))
    is_content = 1 - classes[:, _NAME] - classes[:, _OTHER]
    other_class = np.abs(classes[:, None] - classes).sum(axis=2) / 2
    is_grammar = other_class * (1 - unrelated * np.outer(is_content, is_content))
    return (
        float(flows.sum()),
        0 if pooled @ classes[:, _OTHER] > 0.5 else float((flows * (1 - is_grammar)).sum()),
        float((flows * np.abs(classes[:, None, _NAME] - classes[:, _NAME])).sum()),
    )
