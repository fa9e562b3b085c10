"""The models and baselines: one file each, one contract (`Model`), and one line in `MODELS`."""

from lexshift.models.base import Model, VectorModel
from lexshift.models.collocation import Collocation
from lexshift.models.conformance import check_model
from lexshift.models.contextual import Contextual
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
    "contextual": Contextual,
    "frequency": Frequency,
    "count": Count,
    "collocation": Collocation,
    "majority": Majority,
}

__all__ = [
    "DWE",
    "MODELS",
    "OP",
    "TR",
    "TRI",
    "TWEC",
    "Contextual",
    "Model",
    "TRAll",
    "VectorModel",
    "check_model",
]
