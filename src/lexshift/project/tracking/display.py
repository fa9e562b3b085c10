"""What MLflow's UI shows of the runs: a leaderboard, and each run's name, dataset and description."""

import json
import re
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Run, RunTag

from lexshift.files import digest
from lexshift.migrations.mlflow_runs import users_description
from lexshift.project.records import OF_MODEL, OF_THRESHOLD, model_labels, recommended
from lexshift.project.tracking.address import DATABASE, Address, without_password
from lexshift.project.tracking.store import KEY_TAG, RECORD_TAG, Store

DVC_TAG = "dvc.experiment"
NAME_TAG, NOTE_TAG = "mlflow.runName", "mlflow.note.content"
LONGEST_NAME = 250

_VIEWS = {"leaderboard": ("Leaderboard", "accuracy"), "spearman": ("Leaderboard by Spearman", "spearman")}
# The UI always shows the first two columns. All are narrow, so that the figures fit on a laptop's screen.
_COLUMN_WIDTHS = {
    "attributes.`Run Name`": 280,
    "runDateAndNestInfo": 50,
    **{f"metrics.`{name}`": 88 for name in ("accuracy", "f1", "spearman")},
    **{f"params.`{name}`": 115 for name in ("dataset", "model", "threshold")},
    f"tags.`{DVC_TAG}`": 130,
}
_HEADLINE = ("accuracy", "f1")


def directions(address: Address, experiment_id: str) -> str:
    """How a user gets to the leaderboard."""
    link = _link(experiment_id, "leaderboard")
    if address.is_server:
        return f"The leaderboard is at {without_password(address.uri).rstrip('/')}/{link}"
    is_here = address.database == Path(DATABASE).resolve()
    command = "mlflow ui" + ("" if is_here else f' --backend-store-uri "{without_password(address.uri)}"')
    return f"For the leaderboard, run `{command}` and open http://127.0.0.1:5000/{link}"


def add_leaderboard(store: Store) -> None:
    """Save the leaderboard as a view of the experiment, and link to it from the description."""
    client, number = store.client, store.experiment_id
    tags = client.get_experiment(number).tags
    wanted = {"mlflow.experimentKind": "custom_model_development"}  # or the UI opens on GenAI traces
    wanted |= {f"mlflow.sharedViewState.{key}": _view(*view) for key, view in _VIEWS.items()}
    if lacking := [key for key in wanted if key not in tags]:
        ours = (
            f"**[Leaderboard]({_link(number, 'leaderboard')})**: every dataset, model and threshold by "
            f"accuracy, without oracles. Or [by Spearman]({_link(number, 'spearman')})."
        )
        if _link(number, "leaderboard") not in (theirs := tags.get(NOTE_TAG, "")):
            client.set_experiment_tag(number, NOTE_TAG, f"{ours}\n\n{users_description(theirs)}".strip())
        for key in lacking:
            client.set_experiment_tag(number, key, wanted[key])


def describe_runs(store: Store, runs: Sequence[Run]) -> None:
    """Bring one dataset's finished runs up to date. A name or a description that a user has edited stays."""
    runs = sorted(runs, key=lambda run: run.info.end_time)
    children: dict[str, list[Run]] = {}
    for run in runs:
        if "threshold" in run.data.params:
            children.setdefault(run.data.tags[RECORD_TAG], []).append(run)
    for run, name in zip(runs, _names(runs), strict=True):
        has, own = run.data.tags, children.get(run.data.tags[KEY_TAG], [])
        tags, metrics, note = dict[str, str](), dict[str, float](), _note(run, own)
        if run.info.run_name == has.get("lexshift.name", _name(run, has["dataset_label"])):
            tags |= {NAME_TAG: name, "lexshift.name": name}
        if NOTE_TAG not in has or digest(has[NOTE_TAG]) == has.get("lexshift.note"):
            tags |= {NOTE_TAG: note, "lexshift.note": digest(note)}
        if headline := recommended(child.data for child in own):
            tags["headline_threshold"] = headline.params["threshold"]
            metrics = {f"headline_{k}": headline.metrics[k] for k in _HEADLINE if k in headline.metrics}
        if changed := [RunTag(*tag) for tag in tags.items() if tag not in has.items()]:
            points = [Metric(key, value, int(time.time() * 1000), 0) for key, value in metrics.items()]
            store.client.log_batch(run.info.run_id, points, tags=changed, synchronous=True)
        if not (run.inputs and run.inputs.dataset_inputs):
            _log_dataset(store, run)


def as_markdown(text: str) -> str:
    return re.sub(r"[^\w\s]|_", r"\\\g<0>", text) if re.search(r"[^\w +.-]|_", text) else text


def _link(experiment_id: str, view: str) -> str:
    return f"#/experiments/{experiment_id}/runs?workflowType=machine_learning&viewStateShareKey={view}"


def _view(name: str, metric: str) -> str:
    """A saved view, as the UI writes one. With a filter and an order, it does not nest the runs."""
    state = {
        "searchFilter": "tags.oracle = 'false'",
        "orderByKey": f"metrics.`{metric}`",
        "orderByAsc": False,
        "selectedColumns": list(_COLUMN_WIDTHS)[2:],
        "columnOrder": list(_COLUMN_WIDTHS),
        "columnWidths": _COLUMN_WIDTHS,
    }
    return json.dumps({"name": name, "createdAt": 0, "state": json.dumps(state)})


def _name(run: Run, dataset: str, model: str = "") -> str:
    params = run.data.params
    name = " / ".join(filter(None, [dataset, model or params["model"], params.get("threshold")]))
    return name + " (oracle)" * (run.data.tags.get("oracle") == "true")


def _names(runs: Sequence[Run]) -> list[str]:
    """As in the tables, a name has the parameters and the version of the data where those differ."""
    params = [run.data.params for run in runs]
    has_versions = len({each["data_hash"] for each in params}) > 1
    names = [
        _name(run, run.data.tags["dataset_label"] + f" @{each['data_hash'][:8]}" * has_versions, model)
        for run, each, model in zip(runs, params, model_labels(params), strict=True)
    ]
    uses = Counter(names)  # runs that differ only in their code, or in a threshold's pool, share a name
    marks = [f" #{run.data.tags[KEY_TAG][:6]}" for run in runs]
    return [
        name[: LONGEST_NAME - len(mark)] + mark if uses[name] > 1 or len(name) > LONGEST_NAME else name
        for name, mark in zip(names, marks, strict=True)
    ]


def _note(run: Run, children: Sequence[Run]) -> str:
    """A table of a threshold run's figures or, for a model run, of its thresholds' figures."""
    rows = children or [run]
    headings = {**OF_THRESHOLD, **OF_MODEL, "share_changed": "Share called changed"}
    shown = [key for key in headings if any(key in row.data.metrics for row in rows)]
    if not shown:
        return ""
    lines = [["Threshold", *(headings[key] for key in shown)], ["---"] * (len(shown) + 1)]
    for row in rows[:30]:  # MLflow limits a tag's length
        metrics, is_oracle = row.data.metrics, row.data.tags.get("oracle") == "true"
        threshold = as_markdown(row.data.params.get("threshold", "none")[:60]) + " (oracle)" * is_oracle
        lines.append([threshold, *(f"{metrics[key]:.3f}" if key in metrics else "" for key in shown)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _log_dataset(store: Store, run: Run) -> None:
    params, metrics = run.data.params, run.data.metrics
    sizes = {key: int(value) for key, value in metrics.items() if key.startswith(("tokens_", "gold_words"))}
    profile = json.dumps({"num_rows": int(metrics.get("targets", 0)), **dict(sorted(sizes.items()))})
    source = json.dumps({"tags": {"lexshift.dataset": params["dataset"]}})
    dataset = Dataset(run.data.tags["dataset_label"], params["data_hash"], "code", source, profile=profile)
    store.client.log_inputs(
        run.info.run_id, [DatasetInput(dataset, [InputTag("mlflow.data.context", "eval")])]
    )
