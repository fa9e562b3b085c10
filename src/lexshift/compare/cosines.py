"""Tables of cosine similarity between the first period and the last."""

from collections.abc import Sequence

from lexshift.compare.results import BASELINES, Data, Results, Setup
from lexshift.compare.table import Cell, Table, number

_TITLES = {
    "targets": "Cosine similarity of the targets (the paper's Table 4)",
    "dictionary": "Cosine similarity of the dictionary (the paper's Table 5)",
}


def cosine_cell(
    results: Results, datasets: Sequence[Data], setups: Sequence[Setup], population: str
) -> Cell | None:
    """One run's figure, or the average of several."""
    metrics = f"cosine_{population}_mean", f"cosine_{population}_std"
    return number(*(results.average(datasets, setups, None, metric) for metric in metrics))


def cosines(results: Results, population: str) -> Table:
    filled = [key for key, run in results.models.items() if f"cosine_{population}_mean" in run.metrics]
    datasets = [data for data in results.datasets if any(data == found for found, _ in filled)]
    setups = [setup for setup in results.setups if any(setup == found for _, found in filled)]
    notes = ["Mean ± deviation over the words. Only full rows and columns are averaged."]
    table = Table(f"cosine_{population}", _TITLES[population], notes)
    for setup in setups:
        cells = {("", data.label): cosine_cell(results, [data], [setup], population) for data in datasets}
        if len(datasets) > 1:
            cells["", "model average"] = cosine_cell(results, datasets, [setup], population)
        table.add(setup.label, cells)
    if len(models := [setup for setup in setups if setup.model not in BASELINES]) > 1:
        cells = {("", data.label): cosine_cell(results, [data], models, population) for data in datasets}
        table.add("dataset average", cells, note="Without the baselines." * (len(models) < len(setups)))
    return table
