"""A benchmark beside the same text with its periods shuffled."""

import json

import pytest
from pipeline.projects import new_project
from standins import write_all

pytestmark = pytest.mark.slow

REAL, CONTROL = "semeval-english", "semeval-english-shuffled"


def test_a_control_has_its_own_column_and_no_part_in_the_best_result(tmp_path):
    settings = {"models": ["count"], "thresholds": ["mu"], "runs": 1}
    project = new_project(tmp_path / "project", datasets=[REAL, CONTROL], **settings)
    write_all(project.path / "corpora", sentences=800)
    project.shell("dvc", "repro")
    found = json.loads((project.path / "reports/tables/metrics.json").read_bytes())
    real, control = (found["accuracy"][name]["count"]["mu"] for name in (REAL, CONTROL))
    assert found["Best"]["accuracy"] == real > control
    assert found["spearman"][REAL]["count"] > found["spearman"][CONTROL]["count"] + 0.3
