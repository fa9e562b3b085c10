"""Apply a threshold to each run, and sum the runs up word by word."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from lexshift.change.calibration import DISCOVERY_LEVEL, TARGET_LEVEL, p_values, q_values, standardise
from lexshift.change.chance import Chance, chance_test, with_senses
from lexshift.change.confirmation import confirm
from lexshift.change.run import Floats, Ids, Run, dictionary
from lexshift.change.search import Search
from lexshift.change.thresholds import Decision, Threshold, oracle
from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError
from lexshift.uses.senses import came_or_went, gained_or_lost

if TYPE_CHECKING:
    import pandas as pd

_ROUNDING_ERROR = 1e-6  # equal vectors in single precision are up to this far apart


@dataclass(frozen=True)
class Words:
    """The words to label, as the user spelled them. `ids` is -1 for a word that the corpus lacks.

    `searched` says that they are the whole dictionary rather than a chosen list, and `notes` say which
    words the search left out. `passed_over` were searched but missed a shortlist: they count as words
    with a p of 1, so that choosing the shortlist makes no word look more significant.
    """

    spellings: list[str]
    ids: Ids
    searched: bool
    notes: Sequence[str] = ()
    passed_over: Ids = field(default_factory=lambda: np.empty(0, np.int64))

    @property
    def tested(self) -> Ids:
        """The words of the chance test: these, and then those that were passed over."""
        return np.append(self.ids, self.passed_over)

    @classmethod
    def of_targets(cls, corpus: Corpus, targets: Sequence[str]) -> Self:
        ids = [-1 if (word := corpus.find(target)) is None else word for target in targets]
        return cls(list(targets), np.array(ids, np.int64), searched=False)

    @classmethod
    def of_search(cls, corpus: Corpus, search: Search, run: Run) -> Self:
        """The words that the search admits and the run scores."""
        candidates, notes = search.candidates(corpus)
        ids = np.intersect1d(candidates, run.ids)
        if run.peers is None:
            return cls([corpus.words[word] for word in ids], ids, searched=True, notes=notes)
        if run.clusters is not None:  # the peers have none, and are only there to be compared with
            ids = np.intersect1d(ids, run.clusters["word"])
        notes.append(f"Of those {len(candidates):,}, only a static model's leading {len(ids):,} were scored.")
        return cls([corpus.words[word] for word in ids], ids, True, notes, np.setdiff1d(candidates, ids))


@dataclass(frozen=True)
class Verdicts:
    """What a threshold made of each run, in arrays of shape (runs, words).

    A word without a score has NaN, and is not changed.
    `scores` are what ranks the words: the runs' own, or for `calibrated` their standardised form. `cuts`, one
    a run, are on the same scale. Calibrated thresholds give `p` and `q`, and `confirmed` also `chance`.
    """

    words: Words
    cosines: Floats
    scores: Floats
    changed: NDArray[np.bool_]
    cuts: Floats
    p: Floats | None
    q: Floats | None
    chance: Chance | None = None

    def table(self, corpus: Corpus) -> "pd.DataFrame":
        """One row a word, most changed first."""
        import pandas as pd

        ids = self.words.ids
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # words with no score at all
            similarity, score = np.nanmean(self.cosines, axis=0), np.nanmean(self.scores, axis=0)
            spread = np.nanstd(self.scores, axis=0)
        share = self.changed.mean(axis=0)
        columns = {
            "word": pd.array(self.words.spellings, dtype="str"),
            "similarity": similarity,
            "score": score,
            "changed": (share > 0.5).astype(int),
            **count_columns(corpus, ids),
            "score_std": spread,
            "changed_share": np.where(np.isnan(score), np.nan, share),
        }
        for name, values in (("p", self.p), ("q", self.q)):
            if values is not None:  # the upper median is below a level just when most runs are
                columns[name] = np.sort(values, axis=0)[len(values) // 2]
        if any(tags := [corpus.tag(word) if word >= 0 else "" for word in ids]):
            columns["tag"] = tags
        if chance := self.chance:
            columns |= {
                "chance_p": chance.p,
                "chance_q": chance.q,
                "warning": pd.array(chance.warnings, "str"),
            }
            score = np.where(chance.rests_on_repeats, -np.inf, score)  # such a score is of the passage
        return pd.DataFrame(columns).iloc[np.argsort(-score, kind="stable")].reset_index(drop=True)


def count_columns(corpus: Corpus, ids: Ids) -> dict[str, Ids]:
    return {f"count_{period}": np.where(ids >= 0, row[ids], 0) for period, row in enumerate(corpus.counts, 1)}


def apply_threshold(
    corpus: Corpus,
    runs: Sequence[Run],
    words: Words,
    threshold: Threshold,
    *,
    pool: Sequence[Floats] = (),
    oracle_gold: Mapping[str, int] | None = None,
) -> Verdicts:
    """Label the words once for each run.

    `pool` holds every dataset's target scores, of shape (runs, targets), for a `:pooled` threshold.
    `oracle_gold` is read by `optimal` and by nothing else.
    """
    shape = len(runs), len(words.ids)
    scores, changed, cuts = np.empty(shape), np.zeros(shape, bool), np.empty(len(runs))
    p, q = (np.full(shape, np.nan), np.full(shape, np.nan)) if threshold.is_calibrated else (None, None)
    chance = chance_test(corpus, words.tested) if threshold.tests_chance else None
    if chance and runs[0].clusters is not None:  # the first run's senses are those that people are shown
        chance = with_senses(chance, corpus, words.tested, runs[0].clusters)
    for index, run in enumerate(runs):
        scores[index] = run.pick(run.scores if p is None else standardise(corpus, run), words.ids)
        scored = np.isfinite(scores[index])
        values = scores[index, scored]
        if not len(values):
            raise InputError("No target is used in both the first and the last period, so none has a score.")
        if p is not None and q is not None:
            p[index, scored] = p_values(values)
            q[index, scored] = q_values(_padded(p[index, scored], words))[: len(values)]
            if chance:
                decision = _confirmed(corpus, run, p[index], words, threshold, chance)
            else:
                decision = _by_level(p[index], q[index], words, threshold)
        elif threshold.is_oracle and oracle_gold:
            gold = np.array([oracle_gold.get(word, -1) for word in words.spellings])[scored]
            if (gold < 0).all():
                raise InputError("The threshold optimal needs a word with both a score and a gold label.")
            cut = oracle(values[gold >= 0], gold[gold >= 0] == 1).cut
            decision = Decision(values > cut, cut)
        elif threshold.needs_senses:
            threshold.check_senses(run.clusters is not None)
            assert run.clusters is not None
            has_changed = gained_or_lost(
                run.clusters, words.ids[scored], len(corpus.periods), threshold.limits
            )
            decision = Decision(has_changed, float(np.quantile(values, 1 - has_changed.mean())))
        else:
            samples = _samples(corpus, run, threshold, [others[index] for others in pool])
            decision = threshold.decide(values, from_similarity=run.from_similarity, samples=samples)
        changed[index, scored], cuts[index] = decision
        if run.from_similarity and not threshold.is_oracle:
            changed[index] &= run.scores_of(words.ids) > _ROUNDING_ERROR
    cosines = np.array([run.cosines_of(words.ids) for run in runs])
    return Verdicts(words, cosines, scores, changed, cuts, p, q, chance and chance.of_first(len(words.ids)))


def _samples(corpus: Corpus, run: Run, threshold: Threshold, pool: Sequence[Floats]) -> list[Floats]:
    if threshold.population == "dictionary":
        return [run.scores_of(dictionary(corpus, run))]
    return [scores[np.isfinite(scores)] for scores in pool] if threshold.is_pooled else []


def _padded(p: Floats, words: Words) -> Floats:
    return np.append(p, np.ones(len(words.passed_over)))


def _by_level(p: Floats, q: Floats, words: Words, threshold: Threshold) -> Decision:
    level = threshold.value or (DISCOVERY_LEVEL if words.searched else TARGET_LEVEL)
    changed = (q if words.searched else p)[np.isfinite(p)] <= level
    if words.searched:  # Benjamini and Hochberg's cut
        level *= max(1, changed.sum()) / (len(changed) + len(words.passed_over))
    return Decision(changed, _z_of(level))


def _confirmed(
    corpus: Corpus, run: Run, p: Floats, words: Words, threshold: Threshold, chance: Chance
) -> Decision:
    new_senses = run.clusters is not None and came_or_went(run.clusters, words.tested, len(corpus.periods))
    # A few dozen peers cannot place the strict cuts that a list may otherwise get.
    level = threshold.value or (TARGET_LEVEL if run.peers is not None and not words.searched else None)
    changed, p_at_cut = confirm(
        _padded(p, words), chance, searched=words.searched, level=level, new_senses=new_senses
    )
    return Decision(changed[: len(p)][np.isfinite(p)], _z_of(p_at_cut))


def _z_of(p: float) -> float:
    from scipy.special import ndtri

    return -float(ndtri(p))
