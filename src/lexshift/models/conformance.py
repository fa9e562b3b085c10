"""What every model must do. lexshift's own tests run this on its models; run it on yours too."""

import random
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.read import build_corpus
from lexshift.errors import InputError, LexshiftWarning
from lexshift.files import temporary_prefix
from lexshift.models.base import Model
from lexshift.progress import redirected, unseen

_CHANGED, _STABLE = "mouse", ["bread", "river", "wall"]
_TARGETS = [_CHANGED, *_STABLE, "rare", "gone", "nowhere"]
_DEGENERATE = (
    [["a", "b"] * 6] * 2,  # no word has a context
    [["a a a a a a"]] * 2,
    [["a b"] * 6, ["a d"] * 6],
    [["a b"] * 6, ["a", "b"], ["a b"] * 6],
)


def check_model(model: Model) -> None:
    """Train copies of a model on small invented corpora, and check that it keeps lexshift's contract.

    Parameters
    ----------
    model : an instance whose parameters suit a corpus of 100 words, such as `dim=12`.

    Raises
    ------
    AssertionError : naming the first rule that the model breaks.

    Examples
    --------
    >>> lexshift.models.check_model(lexshift.models.TRI(dim=12))
    """
    rebuilt = type(model).from_parameters(model.parameters(), model.random_state)
    _require(vars(replace(model)) == model.get_params(), "store its parameters, and nothing else, when made")
    _require(rebuilt.get_params() == model.get_params(), "accept its own parameters")
    with (
        TemporaryDirectory(prefix=temporary_prefix()) as folder,
        warnings.catch_warnings(action="ignore", category=LexshiftWarning),
    ):

        def corpus_of(periods: Sequence[Sequence[str]]) -> Corpus:
            tokens = [[sentence.split() for sentence in period] for period in periods]
            return build_corpus(tokens, Path(folder, str(len(list(Path(folder).iterdir())))))

        for periods in (2, 4):
            corpus = corpus_of(_invented_text(periods))
            _check_scores(model, corpus)
        _check_seeds(model, corpus)
        for text in _DEGENERATE:
            try:
                fitted = replace(model).fit(corpus_of(text), ["a"])
            except InputError:
                continue
            finite = all(np.isfinite(space.vectors).all() for space in fitted.spaces_)
            _require(finite, "give finite vectors for a tiny corpus, or refuse it with an InputError")


def _check_scores(model: Model, corpus: Corpus) -> None:
    shares: list[float] = []
    with redirected(shares.append):
        fitted = replace(model).fit(corpus, _TARGETS)
    scores = {corpus.words[word]: score for word, score in zip(fitted.ids_, fitted.scores_, strict=True)}
    _require(fitted.get_params() == model.get_params(), "leave its parameters alone when fitted")
    _require(abs(sum(shares) - 1) < 1e-6, "call `advance` with shares that add up to 1")
    _require((np.diff(fitted.ids_) > 0).all(), "keep `ids_` sorted")
    _require(scores.keys() & _TARGETS == {*_TARGETS[:-2]}, "score just the targets that both periods use")
    _require(bool(scores.keys() - _TARGETS) == model.scores_dictionary, "declare `scores_dictionary` truly")
    _require(len(fitted.spaces_) == len(corpus.periods) * model.has_vectors, "give a space for each period")
    for space, counts in zip(fitted.spaces_, corpus.counts, strict=False):
        _require(
            space.vectors.dtype == np.float32 and len(space.vectors) == len(space.ids), "give float32 rows"
        )
        _require(counts[space.ids].all(), "give a period vectors only for the words that it uses")
    if fitted.similarity_ is not None:
        _require(scores[_CHANGED] > max(scores[word] for word in _STABLE), "score an obvious change highest")


def _check_seeds(model: Model, corpus: Corpus) -> None:
    def outcome(seed: int, targets: Sequence[str]) -> list[bytes]:
        with redirected(unseen):
            fitted = replace(model, random_state=seed).fit(corpus, targets)
        return [fitted.scores_.tobytes(), *(space.vectors.tobytes() for space in fitted.spaces_)]

    first = outcome(7, _TARGETS)
    _require(outcome(7, _TARGETS[::-1]) == first, "give the same bytes for the same `random_state`")
    _require((outcome(2**63 - 1, _TARGETS) != first) == model.is_random, "declare `is_random` truly")


def _invented_text(periods: int) -> list[list[str]]:
    """Sentences on eight topics. Each target has one topic, and `_CHANGED` has another in the last period."""
    rng = random.Random(0)
    topics = [[f"{topic}{letter}n" for letter in "abcdefghijkl"] for topic in "bdgklmpt"]

    def sentence(is_last: bool) -> str:
        topic = rng.randrange(len(topics))
        homes = dict(enumerate(_STABLE)) | {5 if is_last else 4: _CHANGED}
        words = [*rng.choices(topics[topic], k=7), "the", homes.get(topic, "and")]
        return " ".join(rng.sample(words, len(words)))

    text = [[sentence(period == periods - 1) for _ in range(600)] for period in range(periods)]
    text[0] += ["gone ban bbn the", "rare ban bbn the"]
    text[-1] += ["rare ban bbn the"]
    return text


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise AssertionError(f"A model must {rule}.")
