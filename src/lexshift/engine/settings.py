"""An experiment's settings: `params.yaml`, overridden by flags, and checked before anything is trained."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, ValidationError, field_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from lexshift.errors import InputError, invalid, unknown, warn
from lexshift.models import ENSEMBLE, MODELS, Model, model_name
from lexshift.models.base import Seed, Whole
from lexshift.scoring.measures import Measure
from lexshift.scoring.thresholds import Threshold

DEFAULT_MEMBERS = ("twec", "dwe", "tr-all")


class Settings(Measure):
    """The keys of `params.yaml`. Each model's section, such as `dwe:`, is held in `sections`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    datasets: tuple[str, ...] = ("sotu-planted",)
    models: Annotated[tuple[str, ...], Field(min_length=1)] = ("tri", "dwe", "twec", "op", "tr", "frequency")
    thresholds: Annotated[tuple[str, ...], Field(min_length=1)] = (
        "mu-sigma",
        "mu",
        "mu+sigma",
        "calibrated",
        "optimal",
    )
    runs: Annotated[Whole, Field(ge=1, le=10_000)] = 10
    seed: Seed = 0
    sections: dict[str, dict[str, Any]] = Field(default_factory=dict)

    @field_validator("datasets", "models", "thresholds", mode="before")
    @classmethod
    def _split(cls, names: object) -> object:
        return [name.strip() for name in names.split(",")] if isinstance(names, str) else names

    @field_validator("models")
    @classmethod
    def _known_models(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(model_name, names)))

    @field_validator("thresholds")
    @classmethod
    def _known_thresholds(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(Threshold.parse(name).name for name in names))

    @classmethod
    def load(cls, path: Path | None) -> Self:
        """The settings in a `params.yaml`; the defaults for None."""
        if path is None:
            return cls()
        try:
            values = YAML(typ="safe", pure=True).load(path) or {}
        except (YAMLError, ValueError) as error:
            raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
        if not isinstance(values, dict):
            raise InputError(f"{path} should hold keys and values, such as `runs: 10`.")
        return cls().updated(values, where=str(path))

    def updated(self, values: Mapping[str, Any], where: str = "settings") -> Self:
        """With these keys changed; a model's are nested, or dotted as in `dwe.tau`."""
        known = [*(name for name in type(self).model_fields if name != "sections"), *MODELS, ENSEMBLE]
        plain, sections = (
            self.model_dump(exclude={"sections"}),
            {k: dict(v) for k, v in self.sections.items()},
        )
        for key, value in values.items():
            head, _, tail = str(key).partition(".")
            if head in plain and not tail:
                plain[head] = plain[head] if value is None else value
                continue
            try:
                section = sections.setdefault(model_name(head), {})
            except InputError:
                raise InputError(f"{where}: {unknown('key', str(key), known)}") from None
            if not tail and not isinstance(value, Mapping | None):
                raise InputError(
                    f"{where}: {head} holds a model's parameters, such as {head}.min_count, not {value!r}."
                )
            section.update({tail: value} if tail else value or {})
        try:
            settings = type(self)(**plain, sections=sections)
        except ValidationError as error:
            raise invalid(error, where, known) from None
        for name in sections:
            _ = settings.members(name, where) if name == ENSEMBLE else settings.model(name, where=where)
        return settings

    def with_flags(
        self, shared: Mapping[str, Any], assignments: Sequence[str] | Mapping[str, Any] = ()
    ) -> Self:
        """Apply flags such as `--dim` to the chosen models that have them, then each `--set KEY=VALUE`."""
        assigned = dict(assignments) if isinstance(assignments, Mapping) else parse_assignments(assignments)
        chosen = self.updated(
            {key: assigned[key] for key in assigned if key in ("models", "ensemble", "ensemble.models")},
            "--set",
        )
        values: dict[str, Any] = {}
        for key, value in shared.items():
            if value is not None:
                names = [
                    n
                    for model in chosen.models
                    for n in chosen.members(model)
                    if key in MODELS[n]().parameters()
                ]
                if not names:
                    warn(f"{key} has no effect on {', '.join(chosen.models)}.")
                values |= {f"{name}.{key}": value for name in names}
        return self.updated(values | assigned, "options")

    def model(self, name: str, seed: int = 0, where: str = "settings") -> Model:
        return MODELS[name].from_parameters(self.sections.get(name, {}), seed, f"{where}, {name}")

    def members(self, name: str, where: str = "settings") -> tuple[str, ...]:
        """The models to train for this name: itself, or those that the ensemble combines."""
        if name != ENSEMBLE:
            return (name,)
        section = self.sections.get(ENSEMBLE, {})
        for key in section.keys() - {"models"}:
            raise InputError(f"{where}, ensemble: {unknown('key', key, ['models'])}")
        given = self._split(section.get("models", DEFAULT_MEMBERS))
        names = [model_name(str(member)) for member in given] if isinstance(given, list | tuple) else []
        if not names or ENSEMBLE in names:
            raise InputError(
                f"{where}: ensemble.models should list the models to combine, such as [twec, op]."
            )
        return tuple(dict.fromkeys("tr-all" if member == "tr" else member for member in names))

    def tagging_dictionary(self) -> Self:
        """With `tr-all`, at the parameters of `tr`, in the place of `tr`."""
        models = ["tr-all" if name == "tr" else name for name in self.models]
        return self.updated({"models": models, "tr-all": self.model("tr").parameters()})

    def describe(self, name: str) -> dict[str, Any]:
        """Every setting that bears on this model's scores, as flat keys."""
        members = self.members(name)
        has_vectors = any("dim" in self.model(member).parameters() for member in members)
        described = {
            "model": name,
            "runs": self.runs,
            "seed": self.seed,
            **(self.parameters() if has_vectors else {}),
        }
        if name != ENSEMBLE:
            return described | self.model(name).parameters()
        nested = {f"{m}.{key}": value for m in members for key, value in self.model(m).parameters().items()}
        return described | {"models": ",".join(members)} | nested


def parse_assignments(texts: Sequence[str]) -> dict[str, Any]:
    return dict(map(_parse_assignment, texts))


def _parse_assignment(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    try:
        if equals and value.strip():
            return key.strip(), YAML(typ="safe", pure=True).load(value)
    except (YAMLError, ValueError):
        pass
    raise InputError(f"--set {text!r} should be KEY=VALUE, as in dwe.tau=50.")
