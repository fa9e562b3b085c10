"""The models and baselines: one file each, one contract (`Model`), and one line in `MODELS`."""

from lexshift.errors import unknown
from lexshift.models.base import Model
from lexshift.models.collocation import Collocation
from lexshift.models.count import Count
from lexshift.models.dwe import DWE
from lexshift.models.frequency import Frequency
from lexshift.models.majority import Majority
from lexshift.models.op import OP
from lexshift.models.tr import TR, TRAll
from lexshift.models.tri import TRI
from lexshift.models.twec import TWEC

MODELS: dict[str, type[Model]] = {
    "tri": TRI,
    "dwe": DWE,
    "twec": TWEC,
    "op": OP,
    "tr": TR,
    "tr-all": TRAll,
    "frequency": Frequency,
    "count": Count,
    "collocation": Collocation,
    "majority": Majority,
}
ENSEMBLE = "ensemble"
"""A name that users give like a model's, but that trains nothing: it combines the models' scores."""

_ALIASES = {"op-sgns": "op", "tr-sgns": "tr"}

__all__ = ["DWE", "MODELS", "OP", "TR", "TRI", "TWEC", "Model", "TRAll"]


def model_name(name: str) -> str:
    """The registered name for a model as a user spelled it."""
    lowered = name.strip().lower()
    if (registered := _ALIASES.get(lowered, lowered)) not in (*MODELS, ENSEMBLE):
        raise unknown("model", lowered, (*MODELS, ENSEMBLE))
    return registered
