"""Plant changes of meaning in real text, so that gold is known by construction.

A changed target takes over some uses of an unrelated donor word in the last period, and so gains the
donor's sense. Some stable targets lose a random part of their uses in one period, so that their frequency
changes as much while their meaning does not. The real drift between the periods stays in the text; a
"stable" word that really changed counts against every model alike.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.edit import REMOVE, Edits, edited
from lexshift.errors import InputError, invalid

_TARGET_COUNTS = (30, 600)  # uses in each period; much as in the published benchmarks
_FUNCTION_WORD_SHARE = 0.002  # commoner words have no sense of their own to give
_SHARE_OF_STABLE_THINNED = 0.5
_FEWEST_USES_LEFT = 20

Strength = Annotated[float, Field(gt=0, le=0.95)]


class Planting(BaseModel):
    """`changed` is the share of the targets that change. A change's strength is the share of the target's
    later uses that come from its donor; strengths are spread evenly over the range given.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    targets: Annotated[int, Field(ge=1)] = 40
    changed: Annotated[float, Field(ge=0, le=1)] = 0.4
    strength: tuple[Strength, Strength] = (0.2, 0.9)
    seed: Annotated[int, Field(ge=0)] = 0

    @model_validator(mode="after")
    def _rising(self) -> Self:
        if self.strength[0] > self.strength[1]:
            raise ValueError(f"strength is {list(self.strength)}, but the weakest should come first")
        return self


def parse_plantings(words: int, changed: str, strength: str, sets: int, seed: int) -> list[Planting]:
    """The plantings that the flags of `lexshift plant` ask for: `sets` of them for each share."""
    if len(strengths := strength.split(",")) > 2:
        raise InputError(
            f"--strength is {strength!r}. Give one number, or the weakest and the strongest: 0.2,0.9."
        )
    common = {"targets": words, "strength": (strengths[0], strengths[-1])}
    shares = [share for share in changed.split(",") for _ in range(sets)]
    try:
        return [
            Planting.model_validate({**common, "changed": share, "seed": seed + index})
            for index, share in enumerate(shares)
        ]
    except ValidationError as error:
        raise invalid(error, "options") from None


@dataclass(frozen=True)
class Planted:
    """`graded` is each target's strength, 0 for a stable one."""

    corpus: Corpus
    targets: list[str]
    binary: dict[str, int]
    graded: dict[str, float]
    donors: dict[str, str]


def plant(corpus: Corpus, folder: Path, planting: Planting) -> Planted:
    """Write a copy of the corpus, with senses planted, to `folder`."""
    random = np.random.default_rng(planting.seed)
    last = len(corpus.periods) - 1
    ordinary = _ordinary_words(corpus)
    targets = _draw_targets(corpus, ordinary, planting.targets, random)
    n_changed = round(planting.targets * planting.changed)
    strengths = np.linspace(*planting.strength, n_changed) if n_changed != 1 else [np.mean(planting.strength)]
    free = ordinary.copy()
    free[targets] = False

    # Each move: a period, the word that gives up uses, how many, and the word that takes them.
    moves: list[tuple[int, int, int, int]] = []
    strength_of, donors = dict.fromkeys(targets, 0.0), {}
    # The strongest changes need the largest donors, so they choose first.
    for target, strength in reversed(list(zip(targets, strengths, strict=False))):
        own = int(corpus.counts[last, target])
        donor, uses = _draw_donor(corpus, free, round(own * strength / (1 - strength)), random)
        free[donor] = False
        moves.append((last, donor, uses, target))
        strength_of[target], donors[corpus.words[target]] = uses / (own + uses), corpus.words[donor]
    stable = targets[n_changed:]
    for target in stable[: round(len(stable) * _SHARE_OF_STABLE_THINNED)]:
        period = int(random.choice([0, last]))
        own = int(corpus.counts[period, target])
        uses = min(round(own * random.uniform(*planting.strength)), own - _FEWEST_USES_LEFT)
        moves.append((period, target, uses, REMOVE))

    edits = {period: _edits(corpus, period, moves, random) for period in (0, last)}
    graded = {corpus.words[target]: round(strength_of[target], 4) for target in targets}
    graded = dict(sorted(graded.items()))  # the order must not give the gold away
    binary = {word: int(strength > 0) for word, strength in graded.items()}
    return Planted(edited(corpus, edits, folder), list(graded), binary, graded, donors)


def _ordinary_words(corpus: Corpus) -> NDArray[np.bool_]:
    """Content words of three or more letters that are not names."""
    totals = corpus.counts.sum(axis=0)
    spelled = np.array([len(word) > 2 and not any(map(str.isdigit, word)) for word in corpus.words])
    is_name = (corpus.capital_share > 0.5).any(axis=0)
    return np.asarray(
        spelled & ~is_name & (totals <= max(_FUNCTION_WORD_SHARE * totals.sum(), 2 * _TARGET_COUNTS[1]))
    )


def _draw_targets(
    corpus: Corpus, ordinary: NDArray[np.bool_], size: int, random: np.random.Generator
) -> list[int]:
    counts = corpus.counts[[0, -1]]
    fewest, most = _TARGET_COUNTS
    eligible = np.flatnonzero(ordinary & (counts.min(axis=0) >= fewest) & (counts[1] <= most))
    if len(eligible) < 2 * size:
        raise InputError(
            f"Planting {size} targets needs {2 * size} ordinary words with {fewest} or more uses in the "
            f"first and the last period, and the corpus has {len(eligible)}. "
            "Plant fewer targets, or give more text."
        )
    return list(random.choice(eligible, size, replace=False).tolist())


def _draw_donor(
    corpus: Corpus, free: NDArray[np.bool_], wanted: int, random: np.random.Generator
) -> tuple[int, int]:
    """A word that can spare the uses wanted, and how many it gives: fewer if no word has so many."""
    candidates = np.flatnonzero(free)
    spare = corpus.counts[-1, candidates] * 3 // 4
    wanted = max(1, min(wanted, int(spare.max())))
    able = candidates[spare >= wanted]
    rarest = able[np.argsort(corpus.counts[-1, able], kind="stable")[:20]]  # rarer words have sharper senses
    return int(random.choice(rarest)), wanted


def _edits(
    corpus: Corpus, period: int, moves: list[tuple[int, int, int, int]], random: np.random.Generator
) -> Edits:
    here = [move[1:] for move in moves if move[0] == period]
    found = corpus.positions(period, np.array([giver for giver, _, _ in here], np.int64))
    words = corpus.tokens(period)[found]
    positions = [random.choice(found[words == giver], uses, replace=False) for giver, uses, _ in here]
    takers = np.repeat([taker for _, _, taker in here], [uses for _, uses, _ in here])
    return np.concatenate([np.empty(0, np.int64), *positions]), takers.astype(np.int64)
