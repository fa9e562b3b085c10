"""`lexshift data`, and a user's corpus through its versions."""

import shutil
from pathlib import Path

import pytest
from pipeline.projects import Folder, new_project
from standins import stand_in

from lexshift.datasets.card import load_card
from lexshift.errors import InputError
from lexshift.project.corpora import _params_listing
from lexshift.project.tracking.query import finished_runs

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning"),  # the texts are tiny
]


def write_texts(folder, seed):
    """Two files of one name, and their gold."""
    data = stand_in("semeval-latin", seed, sentences=600)
    files = [folder / "early/text.txt", folder / "late/text.txt"]
    for file, period in zip(files, data.periods, strict=True):
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(" ".join(words) + "\n" for words in period))
    (folder / "gold.txt").write_text("".join(f"{word}\t{label}\n" for word, label in data.binary.items()))
    return files


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_earlier_version_and_its_numbers_come_back(tmp_path):
    project = new_project(tmp_path / "project", datasets=[], models=["count"], thresholds=["mu"], runs=1)
    texts = write_texts(tmp_path, seed=0)
    project.lexshift("data", "add", "mine", *texts, "--tokenized", "--gold", tmp_path / "gold.txt")
    project.shell("dvc", "repro")
    first, text, tables = project.commit(), contents(project.path / "corpora/mine"), project.tables()
    assert project.shell("git", "ls-files", "corpora").split() == ["corpora/README.md", "corpora/mine.dvc"]

    project.lexshift("data", "add", "mine", *write_texts(tmp_path, seed=1))
    assert not list(project.path.glob("corpora/*before*"))
    project.shell("dvc", "repro")
    assert project.tables()["cosine_targets.csv"] != tables["cosine_targets.csv"]
    project.commit()

    project.shell("git", "checkout", "--quiet", first)
    project.shell("dvc", "checkout")
    assert (contents(project.path / "corpora/mine"), project.tables()) == (text, tables)
    runs = [run for run in finished_runs(project.project) if run.parent_key]
    assert len({run.params["data_hash"] for run in runs}) == len(runs) == 2
    assert all("accuracy" in run.metrics for run in runs)  # the update kept the gold


def test_an_update_keeps_text_that_was_not_committed(tmp_path, capsys):
    project = new_project(tmp_path / "project")
    params = (project.path / "params.yaml").read_text()
    project.lexshift("data", "add", "mine", *write_texts(tmp_path, seed=0))
    first = contents(project.path / "corpora/mine")
    project.lexshift("data", "add", "mine", *write_texts(tmp_path, seed=1))
    assert (
        contents(project.path / "corpora/mine.before-1") == first != contents(project.path / "corpora/mine")
    )
    assert (project.path / "params.yaml").read_text() == params.replace(
        "sotu-planted]", "sotu-planted, mine]"
    )

    shutil.rmtree(tmp_path / "early")
    capsys.readouterr()
    project.lexshift("data", "list")
    project.lexshift("data", "fetch", "mine")
    output = capsys.readouterr().out
    assert "your text" in output
    assert "mine: 0 targets" in output
    assert load_card("mine", project.project.cards).source.paths[0] == "corpora/mine/early/text.txt"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine", "../early/text.txt"], "period"),
        (["mine", "../early", "../absent"], "absent does not exist"),
        (["mine", "../early", "../late", "--layer", "stem"], "layer"),
        (["mine", "../early", "../late", "--targets", "README"], "No target is used in more than one period"),
        (["mine", "."], "project's own corpora"),
        (["my text", "../early", "../late"], "such as 'my-text'"),
        (["SOTU", "../early", "../late"], "already a dataset named sotu"),
    ],
)
def test_a_refused_corpus_changes_nothing(tmp_path, arguments, message):
    project = new_project(tmp_path / "project")
    write_texts(tmp_path, seed=0)
    (project.path / "README").write_text("absent\n")
    before = contents(project.path)
    with pytest.raises(InputError, match=message):
        project.lexshift("data", "add", *arguments)
    assert contents(project.path) == before


def test_adding_needs_a_project(tmp_path):
    with pytest.raises(InputError, match="lexshift init"):
        Folder(tmp_path).lexshift("data", "add", "mine", *write_texts(tmp_path, seed=0))


PARAMS = (Path(__file__).parents[2] / "params.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("datasets: [] # é\n", "datasets:    # é\n  - '1984'\n"),
        ("# é\r\ndatasets: [sotu,]\r\n", "# é\r\ndatasets: [sotu, '1984']\r\n"),
        ("datasets:\n  - sotu # real\nruns: 2\n", "datasets:\n  - sotu # real\n  - '1984'\nruns: 2\n"),
        ("datasets:\n- sotu", "datasets:\n  - sotu\n  - '1984'\n"),
        (PARAMS, PARAMS.replace("sotu-planted]", "sotu-planted, '1984']")),
    ],
    ids=range(5),
)
def test_the_name_joins_any_form_of_list(tmp_path, before, after):
    project = new_project(tmp_path / "project").project
    project.params.write_bytes(before.encode())
    assert _params_listing(project, "1984") == after
