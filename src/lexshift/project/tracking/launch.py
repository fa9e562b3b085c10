"""The MLflow run that `mlflow run` starts before it calls `lexshift run`."""

import math
import re
import time
from collections.abc import Sequence

from mlflow.entities import Metric, RunTag
from mlflow.utils.name_utils import _GENERATOR_NOUNS, _GENERATOR_PREDICATES

from lexshift.project.records import OF_MODEL, Record, recommended
from lexshift.project.tracking.address import explained
from lexshift.project.tracking.display import LONGEST_NAME, NAME_TAG, NOTE_TAG, as_markdown
from lexshift.project.tracking.log import Logged
from lexshift.project.tracking.store import connect

_HEADLINE = ("cosine_targets_mean", "accuracy", "f1", *OF_MODEL, "share_changed")
# MLflow draws a name such as calm-owl-42 from these lists. Any other came from `--run-name`, and stays.
_RANDOM_NAME = re.compile(rf"({'|'.join(_GENERATOR_PREDICATES)})-({'|'.join(_GENERATOR_NOUNS)})-\d+")


def describe_launch(run_id: str, records: Sequence[Record], logged: Logged, flags: Sequence[str]) -> None:
    """Give that run a name with the user's `flags`, the headline figures, and links to the full runs."""
    metrics, links = dict[str, float](), []
    for record in records:
        model, parent = record.model.params["model"], logged.run_ids[record.model.key]
        headline = recommended(record.thresholds)
        figures = record.model.metrics | (headline.metrics if headline else {})
        prefix = f"{model}/" if len(records) > 1 else ""
        metrics |= {
            prefix + key: figures[key] for key in _HEADLINE if math.isfinite(figures.get(key, math.nan))
        }
        rule = f", with the threshold {as_markdown(headline.params['threshold'])}" if headline else ""
        links.append(f"- [{as_markdown(model)}](#/experiments/{logged.experiment_id}/runs/{parent}){rule}")
    models = ",".join(record.model.params["model"] for record in records)
    name = " ".join([f"mlflow run: {records[0].model.tags['dataset_label']} / {models}", *flags])
    tags = {
        NOTE_TAG: "\n".join(["The figures here come from these runs:", "", *links]),
        "lexshift.runs": ",".join(logged.run_ids[record.model.key] for record in records),
    }
    points = [Metric(key, value, int(time.time() * 1000), 0) for key, value in metrics.items()]
    with explained(logged.address.uri):
        client = connect(logged.address.uri)
        if _RANDOM_NAME.fullmatch(client.get_run(run_id).info.run_name):
            tags[NAME_TAG] = name[:LONGEST_NAME]
        client.log_batch(run_id, points, tags=[RunTag(*tag) for tag in tags.items()], synchronous=True)
