"""With more than two periods: each word's best-supported change, wherever in time it lies.

The chance test finds the split at which the word's company differs most. The model's vectors are then pooled
on either side of that split, and measured, calibrated and confirmed as those of two periods would be. So a
small first period does not decide, and a word may be rare at either end.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from lexshift.change.calibration import can_compare, p_values, standardise_among
from lexshift.change.chance import Chance, chance_test
from lexshift.change.confirmation import confirm
from lexshift.change.measures import Measure
from lexshift.change.run import DICTIONARY_MIN_COUNT, Floats, Ids
from lexshift.change.thresholds import Threshold
from lexshift.change.verdicts import Words
from lexshift.corpus.corpus import Corpus
from lexshift.models.space import Space

if TYPE_CHECKING:
    import pandas as pd

    from lexshift.engine.result import Result


def changes_anywhere(result: "Result", threshold: Threshold) -> tuple["pd.DataFrame", Chance, list[str]]:
    """The `anywhere_` columns by word, the test behind them, and notes on the words that were searched."""
    import pandas as pd

    corpus, words, fewest = result.corpus, result.words, DICTIONARY_MIN_COUNT
    if not result.targets:
        ids, fewest, notes = result.search.candidates_anywhere(corpus, words.ids)
        words = Words([corpus.words[word] for word in ids], ids, searched=True, notes=notes)
    chance = chance_test(corpus, words.ids, anywhere=fewest)
    z = _sizes(corpus, result.spaces, Measure.model_validate(result.settings), words.ids, chance.dates[:, 0])
    changed, _ = confirm(p_values(z), chance, searched=words.searched, level=threshold.value)
    columns = {"anywhere_score": z, "anywhere_changed": changed.astype(int), "anywhere_chance_q": chance.q}
    table = pd.DataFrame({"word": pd.array(words.spellings, dtype="str"), **columns})
    for name, periods in zip(("period", "earliest", "latest"), chance.dates.T, strict=True):
        names = [
            corpus.periods[p] if is_dated else None for p, is_dated in zip(periods, changed, strict=True)
        ]
        table[f"anywhere_{name}"] = pd.Series(names, dtype="str")
    return table, chance, list(words.notes)


def _sizes(corpus: Corpus, spaces: Sequence[Space], measure: Measure, ids: Ids, splits: Ids) -> Floats:
    """Each word's calibrated score across its split. All other words are split at their middle use."""
    running = corpus.counts.cumsum(axis=0)
    split_of = 1 + np.abs(running[:-1] - running[-1] / 2).argmin(axis=0)
    split_of[ids[splits >= 0]] = splits[splits >= 0]
    before = running[split_of - 1, np.arange(len(split_of))]
    counts = np.array([before, running[-1] - before])
    common = np.flatnonzero(counts.min(axis=0) >= DICTIONARY_MIN_COUNT)

    pooled = np.zeros((2, len(common), spaces[0].vectors.shape[1]), np.float32)
    for period, space in enumerate(spaces):
        rows = np.flatnonzero(corpus.counts[period, common])
        used = common[rows]
        weights = np.sqrt(corpus.counts[period, used, None], dtype=np.float32)
        pooled[(period >= split_of[used]).astype(int), rows] += weights * space.unit(used)
    run = measure.of_spaces(Space(common, pooled[0]), Space(common, pooled[1]), common, (common, common))
    if not can_compare(counts[:, run.ids]):
        return np.full(len(ids), np.nan)
    return np.where(splits >= 0, run.pick(standardise_among(counts[:, run.ids], run), ids), np.nan)
