"""Apply a threshold to each run, and sum the runs up as one verdict a word."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lexshift.change.calibration import standardise
from lexshift.change.chance import CANNOT_TELL, Chance, chance_test
from lexshift.change.cuts import Mask
from lexshift.change.meaning import Meanings, judged
from lexshift.change.run import Floats, Ids, Run, dictionary
from lexshift.change.thresholds import Scored, Threshold
from lexshift.change.words import Words
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Split
from lexshift.errors import InputError
from lexshift.uses.votes import best_splits

if TYPE_CHECKING:
    import pandas as pd

_ROUNDING_ERROR = 1e-6  # equal vectors in single precision are up to this far apart


@dataclass(frozen=True)
class Verdicts:
    """What a threshold made of each run, in arrays of shape (runs, words).

    Attributes
    ----------
    scores : what ranks the words: the runs' own scores, standardised if the threshold is calibrated. A word
        without a score has NaN, and has not changed.
    cuts : one for each run, on the scale of `scores`.
    rule : the threshold's `rule`, as it was applied.
    chance : the chance test, if the threshold uses it.
    meanings : each word's kind and moved share, if the threshold judges meaning.
    """

    words: Words
    threshold: Threshold
    cosines: Floats
    scores: Floats
    changed: Mask
    cuts: Floats
    rule: str
    chance: Chance | None
    meanings: Meanings | None = None

    def table(self, corpus: Corpus) -> "pd.DataFrame":
        """One row a word, most changed first."""
        import pandas as pd

        ids, share = self.words.ids, self.changed.mean(axis=0)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # words with no score at all
            similarity, score = np.nanmean(self.cosines, axis=0), np.nanmean(self.scores, axis=0)
            spread = np.nanstd(self.scores, axis=0)
        columns = {
            "word": pd.array(self.words.spellings, dtype="str"),
            "similarity": similarity,
            "score": score,
            "changed": (share > 0.5).astype(int),
            **count_columns(corpus, ids),
            "score_std": spread,
            "changed_share": np.where(np.isnan(score), np.nan, share),
        }
        if any(tags := [corpus.tag(word) if word >= 0 else "" for word in ids]):
            columns["tag"] = tags
        if len(corpus.periods) > 2:
            columns |= _split_columns(corpus, self.words, share > 0.5)
        if chance := self.chance:
            columns |= {"chance_p": chance.p, "chance_q": chance.q}
            columns["warning"] = pd.array(chance.warnings.tolist(), "str")
            score = np.where(chance.is_artefact, -np.inf, score)  # such a score is not of the word
        order = np.argsort(-score, kind="stable")
        if meanings := self.meanings:
            columns["moved"] = np.where(meanings.is_glanced, np.nan, meanings.moved.clip(0))
            order = order[
                np.argsort(meanings.kinds[order] == "unknown", kind="stable")
            ]  # such scores are rough
        return pd.DataFrame(columns).iloc[order].reset_index(drop=True)


def apply_threshold(
    corpus: Corpus,
    runs: Sequence[Run],
    words: Words,
    threshold: Threshold,
    *,
    pool: Sequence[Floats] = (),
    gold: Mapping[str, int] | None = None,
) -> Verdicts:
    """Decide on the words once for each run.

    `pool` holds every dataset's target scores, of shape (runs, targets), for a `:pooled` threshold. `gold`
    reaches no threshold but the oracle.
    """
    scores = np.array(
        [
            run.pick(standardise(corpus, run) if threshold.is_calibrated else run.scores, words.ids)
            for run in runs
        ]
    )
    meanings = judged(corpus, runs[0].found(corpus), words.ids) if threshold.judges_meaning else None
    chance = (
        meanings.chance if meanings else chance_test(corpus, words.ids) if threshold.tests_chance else None
    )
    chance_q = chance.q if chance else None
    changed, cuts = np.zeros(scores.shape, bool), np.empty(len(runs))
    for index, run in enumerate(runs):
        if not (has_score := np.isfinite(scores[index])).any():
            raise InputError(f"No target is used in two {corpus.period_noun}s that the model compares.")
        scored = Scored(
            scores[index, has_score],
            run.from_similarity,
            _samples(corpus, run, threshold, [others[index] for others in pool]),
            searched=words.searched,
            senses=_sense_counts(corpus, run, words.ids[has_score]) if "senses" in threshold.needs else (),
            meaning_changed=meanings.has_changed[has_score] if meanings else None,
            chance_q=None if chance_q is None else chance_q[has_score],
        )
        if gold and threshold.is_oracle:
            scored = replace(
                scored, gold=np.array([gold.get(word, -1) for word in words.spellings])[has_score]
            )
        changed[index, has_score], cuts[index] = threshold.decide(scored)
        if run.from_similarity and scored.gold is None and not meanings:
            changed[index] &= run.scores_of(words.ids) > _ROUNDING_ERROR
    changed[:, np.isin(words.ids, list(corpus.doubts))] = False
    cosines = np.array([run.cosines_of(words.ids) for run in runs])
    return Verdicts(
        words, threshold, cosines, scores, changed, cuts, threshold.rule(scored), chance, meanings
    )


def is_unjudged(table: "pd.DataFrame") -> Mask:
    """Which rows have no score, or say that lexshift cannot tell."""
    cannot_tell = table.warning.str.startswith(CANNOT_TELL, na=False) if "warning" in table else False
    return np.asarray(table.score.isna() | cannot_tell)


def is_glanced(table: "pd.DataFrame") -> Mask:
    """Which rows are of words that a search only glanced at."""
    return np.asarray((table.get("kind", "") == "unknown") & ~is_unjudged(table))


def count_unjudged(table: "pd.DataFrame") -> int:
    return int(is_unjudged(table).sum())


def count_columns(corpus: Corpus, ids: Ids) -> dict[str, Ids]:
    return {f"count_{period}": np.where(ids >= 0, row[ids], 0) for period, row in enumerate(corpus.counts, 1)}


def stated_split(corpus: Corpus, row: Mapping[str, Any]) -> Split | None:
    """The split that a row of the table states for its word, if it states any."""
    periods = corpus.periods
    if (first := row.get("stands_apart" if corpus.group_by else "change_period")) not in periods:
        return None
    start, until = periods.index(first), row.get("change_until")
    return Split(
        start, start + 1 if corpus.group_by else periods.index(until) if until in periods else len(periods)
    )


def _split_columns(corpus: Corpus, words: Words, changed: Mask) -> dict[str, Any]:
    """When each word that changed did so, or which group stands apart."""
    import pandas as pd

    splits, chance = best_splits(corpus), chance_test(corpus, words.ids)
    dates = {
        "change_period": splits.starts[words.ids],
        "change_earliest": chance.earliest,
        "change_latest": chance.latest,
        "change_until": splits.stops[words.ids],
    }
    names, is_known = np.array([*corpus.periods, None]), changed & np.isfinite(chance.p)
    return {
        column: pd.array(np.where(is_known, names[periods], None), dtype="str")
        for column, periods in (
            {"stands_apart": splits.starts[words.ids]} if corpus.group_by else dates
        ).items()
    }


def _samples(corpus: Corpus, run: Run, threshold: Threshold, pool: Sequence[Floats]) -> list[Floats]:
    if "dictionary" in threshold.needs:
        return [run.scores_of(dictionary(corpus, run))]
    return [scores[np.isfinite(scores)] for scores in pool] if "datasets" in threshold.needs else []


def _sense_counts(corpus: Corpus, run: Run, ids: Ids) -> list[Ids]:
    found, splits, none = run.found(corpus).senses, best_splits(corpus), np.ones((1, 1, 2), np.int64)
    return [found[word].counts_across(splits[word]) if word in found else none for word in ids.tolist()]
