"""What identifies a model in the key of a run: its declared revision, and the parameters that matter.

The first release keyed runs by a hash of their source code and by all their parameters. So that those runs,
and their MLflow runs, keep their keys, revision 1 of its models is spelled as that hash, and the parameters
that they had then always count. Any other parameter counts only when it is not at its default, so adding one
to a model orphans nothing.
"""

from typing import Any

from pydantic_core import to_jsonable_python

from lexshift import plugins
from lexshift.engine.registry import model_class
from lexshift.files import digest
from lexshift.models.base import Scorer

FIRST_RELEASE = {
    "tri": "a726ac3bc594c70f8a75",
    "dwe": "0c9b9bff3792ef95bdca",
    "twec": "b2f663e69a3bd007d693",
    "op": "f46b27e78cdb7a0106ad",
    "tr": "f22c12fa5e55ec982f5e",
    "tr-all": "f22c12fa5e55ec982f5e",
    "frequency": "70014cce99ab06338915",
    "count": "38543d15bf2856b0387b",
    "collocation": "df4eb57657c17a615314",
    "majority": "ad43e165e03ebd705f4c",
}
_FIRST_PARAMETERS = {
    *("min_count", "max_words", "random_state", "dim", "window", "epochs", "negatives", "sampling", "rate"),
    *("architecture", "threads", "seeds", "lambda_", "gamma", "tau", "compass_share", "base", "alignment"),
    *("backend", "collocates"),
}


def revision(name: str) -> str:
    """A string that changes just when the model's scores may have, for the same data and parameters."""
    model = model_class(name)
    if name in FIRST_RELEASE and model.__module__.startswith("lexshift.") and model.revision == 1:
        return FIRST_RELEASE[name]
    # A model changes with the models that it builds on, unless it is a user's that answers for them.
    lineage: list[Any] = [base for base in model.__mro__ if issubclass(base, Scorer)]
    ours = [base for base in lineage if base.__module__.startswith("lexshift.")]
    theirs = [base for base in lineage if base not in ours]
    answering = theirs[:1] if "revision" in vars(model) else theirs
    declared = [vars(base)["revision"] for base in ours if "revision" in vars(base)]
    return digest(name, declared, [plugins.revision_of(base) for base in answering])


def telling_parameters(name: str, model: Scorer) -> dict[str, Any]:
    """The parameters that enter the key."""
    always, defaults = _FIRST_PARAMETERS if name in FIRST_RELEASE else (), type(model)().get_params()
    return {
        key: to_jsonable_python(value)
        for key, value in model.get_params().items()
        if key in always or value != defaults[key]
    }
