"""Text stays where the user put it."""

import re
import shutil

import pytest
from pipeline.projects import new_project
from safety.diaries import diaries, saved
from standins import write_diacr

from lexshift.errors import InputError
from lexshift.project.stored import stored_result

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")  # the text is tiny


def test_a_page_cites_the_author_and_shows_no_other_metadata(tmp_path):
    rows = [row | {"name": "Patient Zero", "ward": "Ward Nine"} for row in diaries()]
    for options, shown in (({}, {"Writer"}), ({"cite": "ward"}, {"Ward Nine"}), ({"cite": "none"}, set())):
        saved(rows, tmp_path / "result", **options).report(page := tmp_path / "page.html")
        assert set(re.findall("Writer|Patient Zero|Ward Nine", page.read_text())) == shown


def test_licensed_text_is_pushed_only_if_its_card_says_so(tmp_path):
    project = new_project(tmp_path / "project", datasets=["diacr-ita"], models=["count"], runs=1)
    write_diacr(project.path / "corpora/diacr-ita", sentences=200)

    def pushed():
        """What DVC would upload: the outputs of the stages."""
        stages = ["check", "fetch diacr-ita", "encode diacr-ita", "train diacr-ita count", "evaluate"]
        for stage in (*stages, "report diacr-ita"):
            project.lexshift("stage", *stage.split())
        files = [file for name in ("artifacts", "reports") for file in (project.path / name).rglob("*.*")]
        return {file.name for file in files if re.match(r"T0|tokens-|wording-", file.name)}

    assert pushed() == set()
    (link,) = re.findall('href="(.+?)"', (project.path / "reports/diacr-ita.html").read_text())
    assert "<blockquote" in (project.path / "reports" / link).read_text()
    shutil.rmtree(project.path / ".lexshift/datasets")
    with pytest.raises(InputError, match="needs a licence"):
        stored_result(project.project, "diacr-ita")
    project.lexshift("stage", "check")
    assert stored_result(project.project, "diacr-ita").corpus.periods == ("T0", "T1")
    card = project.path / "data/diacr-ita.yaml"
    card.write_text(card.read_text().replace("source:\n", "source:\n  push: true\n"))
    assert {"T0.txt.gz", "tokens-0.i32"} <= pushed()
