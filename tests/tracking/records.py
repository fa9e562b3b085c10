"""Small records, written by hand."""

from lexshift.project.records import FORMAT, Record, RecordEntry

_KINDS = {"calibrated": {"calibrated": "true"}, "confirmed": {"calibrated": "true", "tests_chance": "true"}}


def write(folder, thresholds=("mu", "optimal"), key="k", dim=8):
    params = {"dataset": "texts", "data_hash": "0123456789", "model": "tri", "dim": str(dim)}
    parent = RecordEntry(
        key=key,
        name="texts / tri",
        params=params,
        tags={"role": "model", "benchmark": "", "dataset_label": "texts"},
        metrics={"targets": 3},
        series={"factor": [step / 7 for step in range(1200)]},
        artifacts={},
    )
    children = [
        RecordEntry(
            key=f"{key}-{name}",
            name=f"texts / tri / {name}" + " (oracle)" * (name == "optimal"),
            params=params | {"threshold": name},
            tags=parent.tags
            | {"role": "threshold", "oracle": str(name == "optimal").lower()}
            | _KINDS.get(name, {}),
            metrics={"accuracy": {"optimal": 0.9, "confirmed": 0.625}.get(name, 0.75)},
            series={"accuracy_by_word": [1, 0.5, 1]},
            artifacts={"scores.tsv": f"{name}.tsv"},
        )
        for name in thresholds
    ]
    with FORMAT.write(folder) as draft:
        draft.facts.update(Record(model=parent, thresholds=children, runs=[]).model_dump())
        for name in thresholds:
            (draft.path / f"{name}.tsv").write_bytes(f"word\nFluß {name}\n".encode())
    return folder
