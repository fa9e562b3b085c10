"""Thresholds: each says what it needs, decides which words changed, and states its rule in words."""

import textwrap
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from lexshift.change import cuts
from lexshift.change.calibration import p_values, score_at
from lexshift.change.chance import CHANCE_LEVEL, FIRST_LEVEL, beyond_chance
from lexshift.change.cuts import Decision
from lexshift.change.run import Floats, Ids
from lexshift.errors import InputError
from lexshift.uses.judge import ENOUGH

TARGET_LEVEL, SEARCH_LEVEL = 0.15, 0.1
"""How unusual a calibrated score must be: a chosen word's p-value, and a search's false discovery rate."""
_LIST_LEVEL, _STRICTEST_CUT = 0.25, 0.03

Fit = Callable[[Floats], Any]
Need = Literal["dictionary", "senses", "gold", "datasets"]
_LACKING: dict[Need, str] = {
    "gold": "gold labels. Use it in an experiment on a dataset that has them, or choose another, such as mu",
    "datasets": "several datasets. Use it in an experiment: `lexshift run`",
    "senses": "a model that finds senses. Use contextual",
    "dictionary": "scores for the whole dictionary, and this model scores only targets. Try mu-sigma",
}


@dataclass(frozen=True)
class Scored:
    """One run's words, as a threshold sees them. Every array has an item for each word that has a score.

    Attributes
    ----------
    scores : standardised if the threshold is calibrated. With `from_similarity`, they are 1 - a similarity.
    samples : other words' scores to fit a cut on, in place of these.
    gold : 1 or 0, or -1 for a word without a label. Only the oracle is given it.
    senses : each word's `Clustered.counts_across` its split, if the threshold needs senses.
    meaning_changed : whether each word's `kind` is a change of meaning, if the threshold `judges_meaning`.
    """

    scores: Floats
    from_similarity: bool = False
    samples: Sequence[Floats] = ()
    gold: Ids | None = None
    chance_q: Floats | None = None
    searched: bool = False
    senses: Sequence[Ids] = ()
    meaning_changed: cuts.Mask | None = None


@dataclass(frozen=True)
class Threshold:
    """The base of all thresholds. `threshold_names.parse_threshold` makes one."""

    name: str

    is_calibrated: ClassVar[bool] = False
    tests_chance: ClassVar[bool] = False
    judges_meaning: ClassVar[bool] = False

    @property
    def needs(self) -> set[Need]:
        return set()

    @property
    def is_oracle(self) -> bool:
        return "gold" in self.needs

    @property
    def revision(self) -> str:
        """For a user's function, a string that changes when the function does."""
        return ""

    def for_senses(self) -> "Threshold":
        """What this name stands for under a model that finds senses."""
        return self

    def check(self, has: Collection[Need], words: int | None = None) -> None:
        """Refuse, before any training, to work without what it needs, or on too few words."""
        for need, remedy in _LACKING.items():
            if need in self.needs and need not in has:
                raise InputError(f"The threshold {self.name} needs {remedy}.")

    def decide(self, scored: Scored) -> Decision:
        raise NotImplementedError

    def rule(self, scored: Scored) -> str:
        """What follows "A word is called changed if"."""
        raise NotImplementedError


@dataclass(frozen=True)
class Fitted(Threshold):
    """A function of at least `fewest` scores gives a cut, or a call for each.

    `population` says whose scores it is given: the `targets'`, the `dictionary`'s, or those of every
    dataset's targets (`pooled`). `cut_is` describes the cut, with a `{}` for those scores.
    """

    fit: Fit = field(compare=False)
    cut_is: str
    fewest: int = 1
    population: str = "targets"
    code: str = ""

    @property
    def needs(self) -> set[Need]:
        needs: dict[str, set[Need]] = {"targets": set(), "dictionary": {"dictionary"}, "pooled": {"datasets"}}
        return needs[self.population]

    @property
    def revision(self) -> str:
        return self.code

    def check(self, has: Collection[Need], words: int | None = None) -> None:
        super().check(has)
        if words is not None and self.population == "targets":
            self._check_size(words)

    def decide(self, scored: Scored) -> Decision:
        answers = [self._answer(sample) for sample in scored.samples or [scored.scores]]
        if answers[0].ndim:
            return Decision.of_calls(scored.scores, answers[0])
        return Decision.above(scored.scores, float(np.mean(answers)))

    def rule(self, scored: Scored) -> str:
        whose = {"dictionary": "the dictionary’s scores", "pooled": "the scores of every dataset’s targets"}
        return (
            f"its score is above {self.cut_is.format(whose.get(self.population, 'the ranked words’ scores'))}"
        )

    def _answer(self, sample: Floats) -> NDArray[Any]:
        self._check_size(len(sample))
        answer = np.asarray(self.fit(sample.copy()))
        is_cut = answer.ndim == 0 and answer.dtype.kind in "fiu" and np.isfinite(answer)
        are_calls = answer.dtype == bool and answer.shape == sample.shape and self.population == "targets"
        if not (is_cut or are_calls):
            raise InputError(
                f"The threshold {self.name} returned {textwrap.shorten(repr(answer.tolist()), 60)}. It "
                "should return a finite cut or, when fitted on the targets, True or False for each score."
            )
        return answer

    def _check_size(self, words: int) -> None:
        if words < self.fewest:
            raise InputError(
                f"The threshold {self.name} needs at least {self.fewest} words with a score, not {words}. "
                "Give more targets, or use calibrated, mu-sigma:dictionary or a cut such as fixed:0.5."
            )


@dataclass(frozen=True)
class Fixed(Threshold):
    """The user's cut, on the similarity if the model has one."""

    value: float

    def decide(self, scored: Scored) -> Decision:
        return Decision.above(scored.scores, 1 - self.value if scored.from_similarity else self.value)

    def rule(self, scored: Scored) -> str:
        return f"its {'similarity is below' if scored.from_similarity else 'score is above'} {self.value:g}"


@dataclass(frozen=True)
class Calibrated(Threshold):
    """A change is large among comparable words. `level` replaces `TARGET_LEVEL` or `SEARCH_LEVEL`."""

    level: float | None = None

    is_calibrated = True

    @property
    def needs(self) -> set[Need]:
        return {"dictionary"}

    def decide(self, scored: Scored) -> Decision:
        p, cut = p_values(scored.scores), self.level or TARGET_LEVEL
        if scored.searched:
            cut = cuts.discovery_cut(p, self.level or SEARCH_LEVEL, len(p))
        return Decision(p <= cut, score_at(cut))

    def rule(self, scored: Scored) -> str:
        if scored.searched:
            return _among_discoveries(self.level or SEARCH_LEVEL, "all the words searched")
        return f"its score is at least {score_at(self.level or TARGET_LEVEL):.2f}"


@dataclass(frozen=True)
class Confirmed(Calibrated):
    """A change is beyond chance, and large among the words that are.

    Only the words beyond chance compete on size. So where few words drift at all, as in a short span of
    time, a weak new sense is enough.
    """

    tests_chance = True

    def for_senses(self) -> Threshold:
        return Meaning(self.name, self.level or CHANCE_LEVEL)

    def decide(self, scored: Scored) -> Decision:
        assert scored.chance_q is not None
        p, passes = p_values(scored.scores), beyond_chance(scored.chance_q)
        if scored.searched:
            cut = cuts.discovery_cut(p[passes], self.level or SEARCH_LEVEL, int(passes.sum()))
        else:  # the fewer of a list's words stand out, the likelier it is that one does so by accident
            adaptive = cuts.discovery_cut(p[passes], _LIST_LEVEL, len(p))
            cut = self.level or min(max(adaptive, _STRICTEST_CUT), TARGET_LEVEL)
        return Decision(passes & (p <= cut), score_at(cut))

    def rule(self, scored: Scored) -> str:
        if scored.searched:
            size = _among_discoveries(self.level or SEARCH_LEVEL, "the words that are beyond chance")
        elif self.level:
            size = f"its score is at least {score_at(self.level):.2f}"
        else:
            always, never = score_at(_STRICTEST_CUT), score_at(TARGET_LEVEL)
            size = _among_discoveries(_LIST_LEVEL, "the chosen words")
            size += f"; a score of {always:.2f} is always enough, and one under {never:.2f} never is"
        return f"two things hold. First, {_beyond_chance(CHANCE_LEVEL)}. Second, {size}"


@dataclass(frozen=True)
class Meaning(Threshold):
    """`confirmed` under a model that finds senses; see `change.meaning`. `level` can only tighten it."""

    level: float

    tests_chance = judges_meaning = True

    def decide(self, scored: Scored) -> Decision:
        assert scored.chance_q is not None
        assert scored.meaning_changed is not None
        return Decision.of_calls(scored.scores, scored.meaning_changed & (scored.chance_q <= self.level))

    def rule(self, scored: Scored) -> str:
        return (
            f"two things hold. First, {_beyond_chance(min(self.level, CHANCE_LEVEL))}. Second, at least "
            f"{ENOUGH:.0%} of its uses moved to another meaning, by an estimate that leaves out those that "
            "only became another part of speech or a name"
        )


@dataclass(frozen=True)
class SenseRule(Threshold):
    """SemEval's rule: a sense has at most k uses on one side, and at least n on the other.

    `limits` are k and n. By default they follow the sample's size, from 1 and 3 up to SemEval's 2 and 5.
    """

    limits: tuple[int, int] | None = None

    @property
    def needs(self) -> set[Need]:
        return {"senses"}

    def decide(self, scored: Scored) -> Decision:
        def has_changed(counts: Ids) -> bool:
            sizes = counts.sum(axis=0)
            k, n = self.limits or (np.clip(sizes // 50, 1, 2), np.clip(sizes // 10, 3, 5))
            return bool(((counts[1:] <= k) & (counts[1:] >= n)[:, ::-1]).any())

        return Decision.of_calls(
            scored.scores, np.array([has_changed(tables[0]) for tables in scored.senses])
        )

    def rule(self, scored: Scored) -> str:
        k, n = self.limits or ("1 or 2", "3 to 5")
        return f"one of its senses has at most {k} sampled uses on one side, and at least {n} on the other"


@dataclass(frozen=True)
class Oracle(Threshold):
    """The cut that agrees best with the gold. It shows what is possible, and is no result."""

    @property
    def needs(self) -> set[Need]:
        return {"gold"}

    def decide(self, scored: Scored) -> Decision:
        if scored.gold is None or not (known := scored.gold >= 0).any():
            raise InputError(f"The threshold {self.name} needs a word with both a score and a gold label.")
        return Decision.above(scored.scores, cuts.oracle(scored.scores[known], scored.gold[known] == 1).cut)

    def rule(self, scored: Scored) -> str:
        return "its score is above the cut that agrees best with the gold labels"


def _beyond_chance(level: float) -> str:
    return f"it is beyond chance: its chance q is at most {level:g}, and some word’s is at most {FIRST_LEVEL}"


def _among_discoveries(level: float, among: str) -> str:
    return (
        f"its score, read as a standard Gaussian z, is kept by Benjamini and Hochberg’s procedure at the "
        f"level {level:g} among {among}"
    )
