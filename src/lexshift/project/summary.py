"""The short table that `lexshift run` and `lexshift import` print."""

import shutil
import sys
from collections.abc import Sequence

import pandas as pd

from lexshift.project.records import OF_MODEL, Record


def print_summary(records: Sequence[Record]) -> None:
    """Print a row for each model, and a column for each threshold."""
    first = records[0].model
    metric = "accuracy" if "gold_words" in first.metrics else "share_changed"
    own = {key: name for key, name in OF_MODEL.items() if any(key in r.model.metrics for r in records)}
    # Beside Spearman alone, the mean cosine would look like a measure of quality.
    cosine = {} if own and metric != "accuracy" else {"cosine_targets_mean": "target cosine"}
    rows = {}
    for record in records:
        row = {name: record.model.metrics.get(key) for key, name in (cosine | own).items()}
        for entry in record.thresholds:
            heading = entry.params["threshold"] + " (oracle)" * (entry.tags["oracle"] == "true")
            row[heading] = entry.metrics[metric]
        rows[record.model.params["model"]] = row
    values = pd.DataFrame(list(rows.values()), list(rows), dtype=float).dropna(how="all", axis=1)
    values = values[sorted(values, key=lambda heading: heading.endswith("(oracle)"))]
    what = [*own.values(), "accuracy" if metric == "accuracy" else "share of words called changed"]
    runs = f"mean of {first.params['runs']} runs" if first.params["runs"] != "1" else "one run"
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    print(f"{first.tags['dataset_label']}: {', and '.join(what)} by threshold ({runs})")
    print(values.to_string(float_format="%.3f", na_rep="", line_width=width), flush=True)
