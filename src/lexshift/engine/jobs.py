"""A job trains one model with one seed, and gives a run. It is the unit of parallel work, and of reuse."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from threadpoolctl import threadpool_limits

from lexshift.change.calibration import standardise
from lexshift.change.measures import Measure
from lexshift.change.run import Run
from lexshift.change.search import Search
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.imbalance import control_of
from lexshift.engine.revisions import key_parameters, revision, revision_with_inputs
from lexshift.engine.settings import Settings
from lexshift.files import digest
from lexshift.models.base import Model
from lexshift.models.contextual import Contextual
from lexshift.models.space import Space
from lexshift.uses.survey import FEW_WORDS


@dataclass(frozen=True)
class Job:
    corpus: Corpus
    targets: tuple[str, ...]
    name: str
    model: Model
    revision: str
    measure: Measure
    keeps_vectors: bool
    search: "Searching | None" = None

    @cached_property
    def key(self) -> str:
        """The run's name in the cache. It depends on the data, parameters, seed and revision alone."""
        targets = sorted({word for word in map(self.corpus.find, self.targets) if word is not None})
        recipe = key_parameters(self.name, self.model), self.measure.parameters(), self.revision
        more: list[object] = [self.corpus.text_digest] if self.model.needs_uses else []
        # A control leaves the text as it is, but bears on the judge and on each word's split.
        if self.model.needs_uses or len(self.corpus.periods) > 2:
            control = control_of(self.corpus)
            more += [control.strata, control.unit] if control.strata or control.unit else []
        more += [self.search.key] if self.search else []
        return f"{file_name(self.name)}-{digest(self.corpus.digest, targets, recipe, *more)}"

    @property
    def facts(self) -> dict[str, Any]:
        """What the run's manifest says of where it came from."""
        return {
            "model": self.name,
            "revision": self.revision,
            "parameters": to_jsonable_python(self.model.get_params()),
            "measure": self.measure.parameters(),
            "corpus": self.corpus.digest,
        } | ({"inputs": self.model.inputs()} if self.model.inputs() else {})

    def execute(self, witnessed: Run | None = None) -> tuple[Run, list[Space]]:
        """`witnessed` is the run of the search's witness, if it has one."""
        # A copy is fitted, so that the vectors do not live as long as the list of jobs.
        model = type(self.model)(**self.model.get_params())
        if self.search and isinstance(model, Contextual):
            leads = self.search.leads(self.corpus, witnessed)
            model.search(self.corpus, self.targets, np.array(self.search.candidates), leads)
        else:
            model.fit(self.corpus, self.targets)
        with threadpool_limits(1):
            return self.measure.of_model(model, self.corpus), model.spaces_


@dataclass(frozen=True)
class Searching:
    """The words that a model of uses searches, and the job of the static model that is its second witness."""

    candidates: tuple[int, ...]
    witness: Job | None

    @property
    def key(self) -> str:
        return digest(self.witness and self.witness.key, self.candidates)

    def leads(self, corpus: Corpus, witnessed: Run | None) -> list[int]:
        """The candidates in the witness's order, the most changed first."""
        if witnessed is None:
            return []
        ids = np.intersect1d(self.candidates, witnessed.ids)
        return list(
            ids[np.argsort(-witnessed.pick(standardise(corpus, witnessed), ids), kind="stable")].tolist()
        )


def plan(
    corpus: Corpus,
    targets: Sequence[str],
    settings: Settings,
    name: str,
    search: Search | None = None,
    *,
    needs_dictionary: bool = False,
) -> list[list[Job]]:
    """For each seed, the jobs behind the model's run: one, or one for each of its members.

    With `needs_dictionary`, a model of uses searches the dictionary even if there are targets.
    """
    if not targets:  # `tr` is then the same as `tr-all`, and shares its runs
        settings, name = settings.for_dictionary(name)
    searches = needs_dictionary or not targets or bool(settings.model(name).members)

    @cache
    def job(member: str, run: int) -> Job:
        model = settings.model(member, settings.seed + run if settings.model(member).is_random else 0)
        assert isinstance(model, Model)  # `members` refuses any other
        if model.needs_uses and run:
            return job(member, 0)
        model = model.settled(corpus)
        measure = Measure.model_validate(settings.parameters() if model.takes_measure else {})
        keeps_vectors = model.has_vectors and run == 0
        version = revision_with_inputs(member, model)
        own = searching(model, member) if searches and isinstance(model, Contextual) else None
        return Job(corpus, tuple(targets), member, model, version, measure, keeps_vectors, own)

    def searching(model: Contextual, member: str) -> Searching:
        candidates, _ = replace(search or Search(settings.search_min_count), reads_uses=True).candidates(
            corpus
        )
        if not model.is_costly or len(candidates) <= FEW_WORDS:  # then every word is judged
            return Searching(tuple(candidates.tolist()), None)
        [[witness]] = plan(corpus, (), settings.updated({"runs": 1}), settings.witness(member))
        return Searching(tuple(candidates.tolist()), replace(witness, keeps_vectors=False))

    return [[job(member, run) for member in settings.members(name)] for run in range(settings.runs_of(name))]


class RunIndex(BaseModel):
    """Which cached runs make up a result. A stored index opens them again without planning or training.

    Attributes
    ----------
    corpus : the digest of the corpus that the runs were trained on.
    settings : `Settings.describe` for the model.
    keys : for each seed, the key of its run, or of each member's run if `is_combined`.
    vectors : the keys of the runs that kept their vectors. A result shows the first one's.
    method, revision : the model's description, and a hash of its members' revisions.
    defaults : those keys of `settings` that are not in the runs' keys, as they have their default values.
    """

    version: int = 1
    corpus: str
    settings: dict[str, Any]
    keys: list[list[str]]
    vectors: list[str] = []
    is_combined: bool = False
    scores_dictionary: bool = True
    method: str = ""
    revision: str = ""
    defaults: list[str] = []

    @classmethod
    def of(cls, jobs: Sequence[Sequence[Job]], settings: Settings, name: str) -> Self:
        """The index of what `plan` gave for the model `name`."""
        model = settings.model(name)
        return cls(
            corpus=jobs[0][0].corpus.digest,
            settings=settings.describe(name),
            keys=[[job.key for job in members] for members in jobs],
            vectors=[job.key for job in jobs[0] if job.keeps_vectors],
            is_combined=bool(model.members),
            scores_dictionary=all(
                job.model.scores_dictionary or bool(job.search) or not job.targets for job in jobs[0]
            ),
            method=model.description,
            revision=digest([job.revision for job in jobs[0]]),
            defaults=[
                f"{job.name}." * bool(model.members) + key.rstrip("_")
                for job in jobs[0]
                for key in sorted(job.model.get_params().keys() - key_parameters(job.name, job.model).keys())
            ],
        )


def code_of(settings: Settings, name: str) -> str:
    """A hash of what decides a model's runs, apart from the data and `settings.describe`."""
    code: list[Any] = []
    for member in settings.members(name):
        code += [revision(member), *settings.model(member).inputs()]
        if witness := settings.witness(member):
            code += [settings.describe(witness), code_of(settings, witness), settings.search_min_count]
    return digest(code)


def file_name(model: str) -> str:
    """A model's name without the characters, such as the colon, that some file systems refuse."""
    return re.sub(r"[^\w-]", "_", model)
