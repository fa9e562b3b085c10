import re
from statistics import fmean

import pytest

from lexshift.compare.published import departures, paper
from lexshift.engine.settings import Settings

LANGUAGES = ["semeval-english", "semeval-german", "semeval-swedish", "semeval-latin", "diacr-ita"]
ROWS = {"TRI": "tri", "DWE": "dwe", "TWEC": "twec", "OP-SGNS": "op", "TR-SGNS": "tr", "Baseline": "frequency"}


@pytest.mark.parametrize("model", ROWS.values())
def test_the_defaults_are_the_papers_configuration(model):
    params = {key: str(value) for key, value in Settings().describe(model).items()}
    assert paper()["parameters"][model].keys() <= params.keys()
    assert departures(model, params.items()) == {}


def test_a_departure_is_found():
    assert departures("dwe", [("tau", "5.0"), ("gamma", "100.0"), ("min_count", "1")]) == {"tau": 50}


@pytest.mark.parametrize("table", ["targets", "dictionary"])
def test_the_published_averages_fit_their_cells(table):
    rows = {model: row for model, row in paper()[table].items() if model != "average"}
    for part in (0, 1):
        for row in rows.values():
            assert fmean(row[name][part] for name in LANGUAGES) == pytest.approx(
                row["average"][part], abs=0.01
            )
        for name, average in paper()[table]["average"].items():
            assert fmean(row[name][part] for row in rows.values()) == pytest.approx(average[part], abs=0.01)


def test_every_cell_is_the_papers(shared_data):
    path = shared_data.parent / "docs" / "paper.txt"
    if not path.is_file():
        pytest.skip("no real data: the paper's text is missing")
    text = path.read_text(encoding="utf-8")
    for printed, model in {**ROWS, "Language Avg.": "average"}.items():
        found = [
            float(n)
            for line in re.findall(rf"^{printed}\t.*", text, re.M)
            for n in re.findall(r"\.\d\d", line)
        ]
        cosines = [
            pair for table in ("targets", "dictionary") for pair in paper()[table].get(model, {}).values()
        ]
        tables = [paper()[table][model] for table in ("mu-sigma", "optimal") if model != "average"]
        pairs = cosines + [table[name] for name in LANGUAGES for table in tables]
        assert found == [value for pair in pairs for value in pair]
    corpora = [(c["period"], c["millions"]) for name in LANGUAGES for c in paper()["corpora"][name]]
    assert [(p, float(n)) for p, n in re.findall(r"\t([-\d]+)\t([\d.]+)M$", text, re.M)] == corpora
    assert [int(n) / 100 for n in re.findall(r"%\t(\d+)%$", text, re.M)] == [
        paper()["changed"][n] for n in LANGUAGES
    ]
