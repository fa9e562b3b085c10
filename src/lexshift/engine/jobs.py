"""One seeded training: the unit of parallel work, and of reuse."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from threadpoolctl import threadpool_limits

from lexshift.corpus.corpus import Corpus
from lexshift.engine.settings import Settings
from lexshift.files import digest
from lexshift.fingerprint import fingerprint
from lexshift.models import MODELS, Model
from lexshift.models.base import VectorModel
from lexshift.models.space import Space
from lexshift.scoring.measures import Measure
from lexshift.scoring.run import Run


@dataclass(frozen=True)
class Job:
    corpus: Corpus
    targets: tuple[str, ...]
    name: str
    model: Model
    measure: Measure
    keeps_vectors: bool

    @cached_property
    def key(self) -> str:
        """Equal for two jobs just when their data, parameters, seed and code are."""
        targets = sorted({word for word in map(self.corpus.find, self.targets) if word is not None})
        recipe = self.model.get_params(), self.measure.parameters(), model_code(self.name)
        return f"{self.name}-{digest(self.corpus.digest, targets, recipe)}"

    def execute(self) -> tuple[Run, list[Space]]:
        # A copy is fitted, so that the vectors do not live as long as the list of jobs.
        model = type(self.model)(**self.model.get_params()).fit(self.corpus, self.targets)
        with threadpool_limits(1):
            return self.measure.of_model(model, self.corpus), model.spaces_


def plan(corpus: Corpus, targets: Sequence[str], settings: Settings, name: str) -> list[list[Job]]:
    """For each run, the jobs behind it: one, or one for each member of the ensemble."""
    if name == "tr" and not targets:  # the two are then the same, and can share their runs
        settings, name = settings.tagging_dictionary(), "tr-all"

    def job(member: str, run: int) -> Job:
        seed = settings.seed + run if MODELS[member].is_random else 0
        model = settings.model(member, seed)
        has_vectors = isinstance(model, VectorModel)
        measure = Measure.model_validate(settings.parameters() if has_vectors else {})
        return Job(corpus, tuple(targets), member, model, measure, keeps_vectors=has_vectors and run == 0)

    return [[job(member, run) for member in settings.members(name)] for run in range(settings.runs)]


def model_code(name: str) -> str:
    """A fingerprint of the code that makes this model's scores, and of no other model's."""
    module = MODELS[name].__module__.removeprefix("lexshift.")
    return fingerprint(module, "scoring.measures", follow=("scoring", "models", "kernels"))


def recipe(settings: Settings, name: str) -> dict[str, object]:
    """All that decides a model's runs except the data."""
    return {
        **settings.describe(name),
        "code": digest([model_code(member) for member in settings.members(name)]),
    }
