"""The base classes of every model and baseline."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Annotated, Any, ClassVar, Self, get_type_hints

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model
from pydantic_core import PydanticCustomError
from threadpoolctl import threadpool_limits

from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError, invalid
from lexshift.models.space import Space, cosines
from lexshift.models.vocabulary import Vocabulary
from lexshift.progress import Advance, progress


def _refuse_booleans(value: object) -> object:
    if isinstance(value, bool):
        raise PydanticCustomError("number_type", "Input should be a number")
    return value


def split_names(names: object) -> object:
    """Names may be given as a list, or as one string with commas."""
    return [name.strip() for name in names.split(",")] if isinstance(names, str) else names


Whole = Annotated[int, BeforeValidator(_refuse_booleans)]
Real = Annotated[float, BeforeValidator(_refuse_booleans), Field(allow_inf_nan=False)]
Positive = Annotated[Whole, Field(ge=1, le=10**9)]
Seed = Annotated[Whole, Field(ge=0, lt=2**63)]
Dim = Annotated[Whole, Field(ge=1, le=10_000)]
Window = Annotated[Whole, Field(ge=1, le=1_000)]
Share = Annotated[Real, Field(ge=0, le=1)]
Weight = Annotated[Real, Field(ge=0, le=10**12)]
Names = Annotated[tuple[str, ...], BeforeValidator(split_names), Field(min_length=1)]


@dataclass(kw_only=True, eq=False)
class Scorer:
    """Anything that users can name as a model: a `Model`, which is trained, or the ensemble, which is not.

    Its dataclass fields declare its parameters, with their ranges and defaults, once for Python,
    `params.yaml`, the flags and MLflow. Its class variables declare what it can do.
    """

    random_state: Seed = 0

    revision: ClassVar[int | str]
    """Raise it whenever the scores change for the same input: stored runs are reused until then."""
    description: ClassVar[str] = ""
    """What the report calls the method."""
    is_random: ClassVar[bool] = True
    """False if the seed makes no difference, so that one run serves for all."""
    has_vectors: ClassVar[bool] = False
    scores_dictionary: ClassVar[bool] = True
    """False if, given targets, it scores only those."""
    dictionary_variant: ClassVar[str] = ""
    """The name of a model with the same parameters that is used in its place when all words need a score."""
    needs_uses: ClassVar[bool] = False
    """True if it encodes single uses and finds senses. It then runs once, and its key has the exact text."""

    @property
    def members(self) -> tuple[str, ...]:
        """The names of the models whose runs it combines."""
        return ()

    @property
    def takes_measure(self) -> bool:
        """Whether its score is a measure, such as the cosine, between a word's vectors."""
        return self.has_vectors and not self.needs_uses

    def check(self) -> None:
        """Refuse parameters that are in range one by one, but do not go together."""

    def prepare(self) -> None:
        """Fetch what training will need, or say what is missing. This is called before any work."""

    def settled(self, corpus: Corpus) -> Self:
        """The model with the parameters that depend on the text."""
        return self

    def inputs(self) -> list[str]:
        """Hashes of what decides the scores besides the text and the parameters, such as an encoder."""
        return []

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: Any) -> Self:
        vars(self).update(type(self)(**{**self.get_params(), **parameters}).get_params())
        return self

    def parameters(self) -> dict[str, Any]:
        """The parameters as `params.yaml` spells them: `lambda` for `lambda_`, and without the seed."""
        return {
            name.rstrip("_"): value for name, value in self.get_params().items() if name != "random_state"
        }

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, Any], seed: int = 0, where: str = "") -> Self:
        """Build a model from what `parameters` gives, checking each value. `where` is named in errors."""
        if "random_state" in parameters:
            raise InputError(f"{where or cls.__name__}: Unknown key 'random_state'. Set `seed` instead.")
        try:
            checked = _schema(cls).model_validate({**parameters, "random_state": seed})  # type: ignore[arg-type]
        except ValidationError as error:
            raise invalid(error, where or cls.__name__, cls().parameters()) from None
        model = cls(**dict(checked))
        model.check()
        return model


@dataclass(kw_only=True, eq=False)
class Model(Scorer, ABC):
    """The base of all models: it scores words for change between a corpus's first and last period.

    A model follows scikit-learn's conventions. To write one, subclass `VectorModel` and implement
    `_spaces` or, for a model without vectors, subclass this and implement `_fit`.

    Parameters
    ----------
    min_count : the uses, over all periods together, that a word needs. Targets need none.
    max_words : keep at most this many of the commonest words, and the targets.
    random_state : the only source of randomness.

    Attributes
    ----------
    ids_ : the corpus ids of the words that have a score, sorted.
    scores_ : their scores; higher means more change.
    similarity_ : their cosine similarities, or None if the model has no such thing.
    spaces_ : one aligned `Space` a period, or none if the model has no vectors.
    judgements_, clusters_, profiles_ : None, unless the model `needs_uses`; see `Contextual`.
    """

    min_count: Positive = 5
    max_words: Positive | None = None

    def fit(self, corpus: Corpus, targets: Sequence[str] | None = None) -> Self:
        """Train on a corpus, and set the attributes that end in an underscore.

        Parameters
        ----------
        corpus : what `lexshift.read_corpus` returned.
        targets : words that must get a score, however rare they are.

        Returns
        -------
        The model itself.

        Examples
        --------
        >>> corpus = lexshift.read_corpus("early.txt", "late.txt")
        >>> model = lexshift.models.TRI(dim=50).fit(corpus)
        >>> corpus.words[model.ids_[model.scores_.argmax()]]
        'mouse'
        """
        return self._fitted(corpus, targets or (), self._fit)

    def _fitted(
        self, corpus: Corpus, targets: Sequence[str], fit: Callable[[Corpus, Vocabulary, Advance], None]
    ) -> Self:
        self.set_params(**self.from_parameters(self.parameters(), self.random_state).get_params())
        if len(corpus.periods) < 2:
            raise InputError(f"The corpus has one period, {corpus.periods[0]!r}. Change needs at least two.")
        vocabulary = Vocabulary.select(corpus, targets, self.min_count, self.max_words)
        self.ids_ = np.sort(vocabulary.ids[(corpus.counts[[0, -1]][:, vocabulary.ids] > 0).all(axis=0)])
        self.scores_: NDArray[np.float64] = np.empty(0)
        self.similarity_: NDArray[np.float64] | None = None
        self.spaces_: list[Space] = []
        self.judgements_: NDArray[np.void] | None = None
        self.profiles_: NDArray[np.void] | None = None
        self.clusters_: NDArray[np.void] | None = None
        # BLAS splits sums differently for each number of threads, and a seed must give the same bytes.
        with threadpool_limits(1), progress(f"Training {type(self).__name__}", 1) as advance:
            fit(corpus, vocabulary, advance)
        scored = np.isfinite(self.scores_)
        self.ids_, self.scores_ = self.ids_[scored], self.scores_[scored]
        self.similarity_ = None if self.similarity_ is None else self.similarity_[scored]
        return self

    @abstractmethod
    def _fit(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> None:
        """Set `scores_` for `ids_`, with NaN for no score. Call `advance` with shares that add up to 1."""

    def _set_similarity(self, similarity: NDArray[np.float64]) -> None:
        self.similarity_, self.scores_ = similarity, 1 - similarity

    def memory(self, corpus: Corpus) -> int:
        """A generous estimate, in bytes, of what one run needs beyond the shared memory maps."""
        return 200 * len(corpus.words)


@dataclass(kw_only=True, eq=False)
class VectorModel(Model):
    """A model that learns aligned vectors of `dim` dimensions from contexts `window` words to each side."""

    dim: Dim = 300
    window: Window = 5

    has_vectors: ClassVar[bool] = True

    @abstractmethod
    def _spaces(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> list[Space]:
        """One space a period, with the words that it uses. Call `advance` with shares that add up to 1."""

    def _fit(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> None:
        self.spaces_ = self._spaces(corpus, vocabulary, advance)
        self._set_similarity(cosines(self.spaces_[0], self.spaces_[-1], self.ids_))

    def memory(self, corpus: Corpus) -> int:
        words = min(int((corpus.counts.sum(axis=0) >= self.min_count).sum()), self.max_words or 2**62)
        return super().memory(corpus) + (2 * len(corpus.periods) + 1) * words * (self.dim + 16) * 4


@cache
def _schema(model: Any) -> type[BaseModel]:
    types, defaults = get_type_hints(model, include_extras=True), model().get_params()
    declared: dict[str, Any] = {
        name: (types[name], Field(default, alias=name.rstrip("_"))) for name, default in defaults.items()
    }
    return create_model(model.__name__, __config__=ConfigDict(extra="forbid"), **declared)
