"""Tables and figures from the runs in MLflow, beside the published ones."""

from lexshift.compare.report import publish

__all__ = ["publish"]
