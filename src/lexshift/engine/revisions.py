"""What identifies a model in the key of a run: its declared revision, and the parameters that matter.

A parameter counts only when it is not at its default, so stored runs stay valid when a model gains one.
"""

from typing import Any

from pydantic_core import to_jsonable_python

from lexshift import plugins
from lexshift.engine.registry import model_class
from lexshift.files import digest
from lexshift.migrations.runs import FIRST_PARAMETERS, FIRST_REVISIONS
from lexshift.models.base import Scorer


def revision(name: str) -> str:
    """A string that changes whenever the same data and parameters may give the model other scores."""
    model = model_class(name)
    if name in FIRST_REVISIONS and model.__module__.startswith("lexshift.") and model.revision == 1:
        return FIRST_REVISIONS[name]
    # A model's base classes count too. A user's model that declares a revision answers for the user's bases.
    lineage: list[Any] = [base for base in model.__mro__ if issubclass(base, Scorer)]
    ours = [base for base in lineage if base.__module__.startswith("lexshift.")]
    theirs = [base for base in lineage if base not in ours]
    answering = theirs[:1] if "revision" in vars(model) else theirs
    declared = [vars(base)["revision"] for base in ours if "revision" in vars(base)]
    return digest(name, declared, [plugins.revision_of(base) for base in answering])


def revision_with_inputs(name: str, model: Scorer) -> str:
    return digest(revision(name), model.inputs()) if model.inputs() else revision(name)


def key_parameters(name: str, model: Scorer) -> dict[str, Any]:
    """The parameters that enter the key."""
    always, defaults = FIRST_PARAMETERS if name in FIRST_REVISIONS else (), type(model)().get_params()
    return {
        key: to_jsonable_python(value)
        for key, value in model.get_params().items()
        if key in always or value != defaults[key]
    }
