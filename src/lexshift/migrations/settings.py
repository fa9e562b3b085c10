"""The parameters of `contextual` that lexshift 0.1 wrote into every `params.yaml`, run and result."""

from collections.abc import Mapping
from typing import Any

_GONE, _RENAMED = ("peers", "shortlist"), {"shortlist_model": "witness"}


def contextual_parameters(stored: Mapping[str, Any]) -> dict[str, Any]:
    return {_RENAMED.get(key, key): value for key, value in stored.items() if key not in _GONE}


def sections(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Settings that have a section for each model."""
    own = stored.get("contextual")
    return {**stored, "contextual": contextual_parameters(own)} if isinstance(own, Mapping) else dict(stored)
