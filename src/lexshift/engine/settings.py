"""An experiment's settings: `params.yaml`, overridden by flags, and checked before anything is trained."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, StrictBool, ValidationError, field_validator
from pydantic_core import to_jsonable_python
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from lexshift.change.measures import Measure
from lexshift.change.threshold_names import parse_threshold
from lexshift.engine.registry import model_class, model_name, model_names
from lexshift.errors import InputError, invalid, unknown
from lexshift.migrations import settings as former
from lexshift.models.base import Names, Positive, Scorer, Seed, Whole, split_names
from lexshift.models.contextual import Contextual

_MODEL_FLAGS = ("dim", "window", "epochs", "min_count", "threads")
_SENSE_FINDER = model_name(Contextual)


class Settings(Measure):
    """The keys of `params.yaml`. Each model's section, such as `dwe:`, is held in `sections`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    datasets: Annotated[tuple[str, ...], BeforeValidator(split_names)] = ("sotu-planted",)
    models: Names = ("tri", "dwe", "twec", "op", "tr", "frequency")
    thresholds: Names = ("mu-sigma", "mu", "mu+sigma", "calibrated", "confirmed", "optimal")
    runs: Annotated[Whole, Field(ge=1, le=10_000)] = 10
    seed: Seed = 0
    search_min_count: Positive | None = None
    experiment: Annotated[str, Field(min_length=1, max_length=250, coerce_numbers_to_str=True)] = "lexshift"
    share_text: StrictBool = False
    user: Any = None
    sections: dict[str, dict[str, Any]] = Field(default_factory=dict)

    @field_validator("models")
    @classmethod
    def _known_models(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(model_name, names)))

    @field_validator("thresholds")
    @classmethod
    def _known_thresholds(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(parse_threshold(name).name for name in names))

    @classmethod
    def load(cls, path: Path | None) -> Self:
        """The settings in a `params.yaml`; the defaults for None."""
        return cls().updated(read_params(path), where=str(path)) if path else cls()

    def updated(self, values: Mapping[str, Any], where: str = "settings") -> Self:
        """A copy with these keys changed, unless to None. A model's keys are nested or dotted: `dwe.tau`."""
        plain = self.model_dump()
        sections = plain.pop("sections")
        for key, value in values.items():
            if key in plain:
                plain[key] = plain[key] if value is None else value
                continue
            module, colon, rest = str(key).rpartition(":")  # a module's name may have dots too
            head, _, parameter = rest.partition(".")
            try:
                section = sections.setdefault(model_name(module + colon + head), {})
            except InputError:
                raise InputError(f"{where}: {unknown('key', str(key), [*plain, *model_names()])}") from None
            if not parameter and not isinstance(value, Mapping | None):
                raise InputError(
                    f"{where}: {key} holds a model's parameters, such as {key}.min_count, not {value!r}."
                )
            section.update({parameter: value} if parameter else value or {})
        try:
            settings = type(self)(**plain, sections=sections)
        except ValidationError as error:
            raise invalid(error, where, plain) from None
        for name in (*sections, *settings.models):
            settings.members(name, where)
            settings.witness(name, where)
        return settings

    def with_flags(self, flags: Mapping[str, Any], assigned: Mapping[str, Any]) -> Self:
        """A copy with a command's flags, and then its `--set` values.

        A flag such as `--dim` applies to each chosen model that has this parameter. From Python, `model` may
        also be a class or an instance, and `threshold` a function.
        """
        model, threshold, values = flags.get("model"), flags.get("threshold"), dict[str, Any]()
        if isinstance(model, Scorer):
            values = {model_name(type(model)): model.parameters(), "seed": model.random_state}
            model = type(model)
        values["models"] = [model_name(model)] if isinstance(model, type) else model
        values["thresholds"] = [parse_threshold(threshold).name] if callable(threshold) else threshold
        values |= {key: flags[key] for key in ("measure", "runs", "seed") if flags.get(key) is not None}
        if flags.get("encoder") is not None:  # senses use it too, whatever the model
            values[f"{_SENSE_FINDER}.encoder"] = os.fspath(flags["encoder"])
        settings = self.updated(values, "options")

        # `--set` may choose other models, which the flags must then reach.
        choices = {
            key: value for key, value in assigned.items() if "models" in (*key.split("."), *_keys(value))
        }
        chosen = settings.updated(choices, "--set")
        trained = [member for name in chosen.models for member in chosen.members(name)]
        if flags.get("encoder") and not (flags.get("senses") or any(map(chosen.finds_senses, chosen.models))):
            raise InputError(
                f"--encoder has no effect on {', '.join(chosen.models)}. Add --senses, or use contextual."
            )
        values = {}
        witnesses = list(filter(None, map(chosen.witness, trained)))
        for key in (key for key in _MODEL_FLAGS if flags.get(key) is not None):
            names = [name for name in trained if key in model_class(name)().parameters()]
            if not (names := names or [n for n in witnesses if key in model_class(n)().parameters()]):
                raise InputError(
                    f"--{key.replace('_', '-')} has no effect on {', '.join(chosen.models)}. Leave it out."
                )
            values |= {f"{name}.{key}": flags[key] for name in names}
        settings = settings.updated(values | dict(assigned), "options")
        return settings.updated({"search_min_count": flags.get("min_count")}, "options")

    def model(self, name: str, seed: int = 0, where: str = "settings") -> Scorer:
        return model_class(name).from_parameters(self.sections.get(name, {}), seed, f"{where}, {name}")

    def members(self, name: str, where: str = "settings") -> tuple[str, ...]:
        """The models to train for this name: itself, or those that it combines."""
        names = [model_name(member) for member in self.model(name, where=where).members]
        if any(model_class(member)().members for member in names):
            raise InputError(f"{where}: {name}.models should list the models to combine, such as [twec, op].")
        return tuple(dict.fromkeys(model_class(n).dictionary_variant or n for n in names)) or (name,)

    def sense_finder(self) -> Contextual:
        """The model that finds the senses when the chosen model cannot."""
        return Contextual.from_parameters(self.sections.get(_SENSE_FINDER, {}), self.seed)

    def finds_senses(self, name: str) -> bool:
        return any(model_class(member).needs_uses for member in self.members(name))

    def witness(self, name: str, where: str = "settings") -> str:
        """The static model that helps this one in a search, or ''."""
        if not isinstance(model := self.model(name, where=where), Contextual):
            return ""
        other = self.model(model_name(model.witness), where=where)
        if other.members or other.needs_uses:
            raise InputError(f"{where}: {name}.witness should be one static model, such as twec.")
        return model_name(model.witness)

    def runs_of(self, name: str) -> int:
        """A model of uses runs once: its chance test, and not a second seed, says how sure it is."""
        return 1 if model_class(name).needs_uses else self.runs

    def prepare(self) -> None:
        """Fetch what the chosen models need, or say what is missing."""
        for name in self.models:
            for member in self.members(name):
                self.model(member).prepare()

    def for_dictionary(self, name: str) -> tuple[Self, str]:
        """The settings with this model replaced by its variant that scores all words, and the variant."""
        if not (variant := model_class(name).dictionary_variant):
            return self, name
        models = [variant if other == name else other for other in self.models]
        return self.updated({"models": models, variant: self.model(name).parameters()}), variant

    def describe(self, name: str) -> dict[str, Any]:
        """Every setting that bears on this model's scores, as flat keys."""
        members = {member: self.model(member) for member in self.members(name)}
        described: dict[str, Any] = {"model": name, "runs": self.runs_of(name), "seed": self.seed}
        if any(model.takes_measure for model in members.values()):
            described |= self.parameters()
        if name in members:
            return described | dict(to_jsonable_python(members[name].parameters()))
        nested = {f"{m}.{key}": value for m in members for key, value in members[m].parameters().items()}
        return described | {"models": ",".join(members)} | dict(to_jsonable_python(nested))


def read_params(path: Path) -> dict[str, Any]:
    """The keys and values of a `params.yaml`, unchecked."""
    try:
        values = YAML(typ="safe", pure=True).load(path) or {}
    except (YAMLError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} should hold keys and values, such as `runs: 10`.")
    return former.sections(values)


def parse_assignments(texts: Sequence[str]) -> dict[str, Any]:
    """The keys and values of `--set KEY=VALUE`."""
    return dict(map(_parse_assignment, texts))


def _parse_assignment(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    try:
        if equals and value.strip():
            return key.strip(), YAML(typ="safe", pure=True).load(value)
    except (YAMLError, ValueError):
        pass
    raise InputError(f"--set {text!r} should be KEY=VALUE, as in dwe.tau=50.")


def _keys(value: object) -> list[object]:
    return list(value) if isinstance(value, Mapping) else []
