"""Every model that can be named: lexshift's own, the ensemble, and those of users' packages."""

from lexshift import plugins
from lexshift.change.ensemble import Ensemble
from lexshift.errors import InputError, unknown
from lexshift.models import MODELS
from lexshift.models.base import Model, Scorer

_ENTRY_POINTS = "lexshift.models"


def built_in() -> dict[str, type[Scorer]]:
    return {**MODELS, "ensemble": Ensemble}


def model_names() -> list[str]:
    return [*built_in(), *plugins.installed(_ENTRY_POINTS)]


def model_name(model: str | type[Scorer]) -> str:
    """The one name of a model that was given as a class, or in any spelling. Nothing is imported."""
    if not isinstance(model, str):
        return next((name for name, own in built_in().items() if own is model), "") or plugins.register(model)
    if ":" in model:
        return model.strip()
    if (name := model.strip().lower()) not in built_in() and name not in model_names():
        raise unknown("model", name, model_names())
    return name


def model_class(name: str) -> type[Scorer]:
    """The class behind a name that `model_name` gave."""
    if name in built_in():
        return built_in()[name]
    found = plugins.load(plugins.installed(_ENTRY_POINTS).get(name, name))
    if not (isinstance(found, type) and issubclass(found, Model)):
        raise InputError(f"{name} is not a model. Make it a subclass of lexshift.models.Model.")
    if missing := sorted(found.__abstractmethods__):
        raise InputError(f"The model {name} is not complete. Give it the method {missing[0]}.")
    return found
