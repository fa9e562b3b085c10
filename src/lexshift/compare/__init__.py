"""Tables and figures from the runs in MLflow, beside the published ones."""

from lexshift.compare.report import build_report, publish

__all__ = ["build_report", "publish"]
