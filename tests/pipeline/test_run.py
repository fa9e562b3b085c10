"""`lexshift run`, in a folder that is no project."""

import numpy as np
import pytest
from mlflow.projects._project_spec import load_project
from pipeline.projects import Folder, flip_a_byte
from standins import write_semeval_folder

from lexshift.datasets import template_folder
from lexshift.engine.formats import RUN
from lexshift.errors import InputError, LexshiftWarning
from lexshift.project.stored import stored_result
from lexshift.project.tracking.query import finished_runs

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")  # the texts are tiny
SMALL = "--runs", 2, "--dim", 16


@pytest.fixture
def folder(tmp_path):
    write_semeval_folder("semeval-latin", tmp_path / "texts")
    (tmp_path / "work").mkdir()
    return Folder(tmp_path / "work")


def test_a_run_is_logged_printed_and_explained(folder, capsys):
    with (folder.path.parent / "texts/targets.txt").open("a") as targets:
        targets.write("absent\n")
    command = "run", "../texts", "--model", "tr,frequency", "--threshold", "calibrated,optimal", *SMALL
    with pytest.warns(LexshiftWarning, match="not in the text.*absent"):
        folder.lexshift(*command, "--stand-in-for", "semeval-latin")
    output, notes = capsys.readouterr()
    assert "using tr-all" in notes
    assert "texts (stand-in for semeval-latin)" in output
    assert "optimal (oracle)" in output
    parent, *children = [run for run in finished_runs(folder.project) if run.params["model"] == "tr-all"]
    figures = [
        parent.metrics["cosine_targets_mean"],
        parent.metrics["spearman"],
        *(child.metrics["accuracy"] for child in children),
    ]
    assert ["tr-all", *(f"{figure:.3f}" for figure in figures)] in map(str.split, output.splitlines())
    assert not (folder.path / "artifacts").exists()

    result = stored_result(folder.project, "texts")
    assert (result.settings["model"], result.settings["threshold"]) == ("tr-all", "calibrated")
    assert result.analysis.spaces[0].vectors.shape[1] == 16
    with pytest.raises(InputError, match="no finished runs of op"):
        stored_result(folder.project, "texts", "op")
    with pytest.raises(InputError, match="Did you mean 'texts'"):
        stored_result(folder.project, "text")


def test_work_is_reused_just_when_it_is_whole_and_the_same(folder):
    command = "run", "../texts", "--model", "tri", "--threshold", "mu", *SMALL
    folder.lexshift(*command)
    trained, results = folder.stored_runs(), folder.results()
    for pattern in ("datasets/*/corpus/counts.npy", "runs/*/scores.npy", "records/*/scores-0.tsv"):
        flip_a_byte(next(folder.path.glob(f".lexshift/{pattern}")))
    with pytest.warns(LexshiftWarning, match="damaged"):
        folder.lexshift(*command)
    assert len(folder.stored_runs().items() - trained.items()) == 1
    assert folder.results() == results

    folder.lexshift(*command, "--set", "tri.window=2,tri.seeds=4")
    assert len(folder.stored_runs()) == 4
    write_semeval_folder("semeval-latin", folder.path.parent / "texts", seed=1)
    folder.lexshift(*command)
    assert len(folder.stored_runs()) == len(folder.results()) == 6


def test_empty_parameters_as_mlflow_passes_them_on_windows(tmp_path, monkeypatch):
    def stop(project, card, settings, *, strict, **_):
        raise SystemExit((settings == project.settings(), strict))

    monkeypatch.setattr("lexshift.project.runner.run_experiment", stop)
    monkeypatch.setattr("mlflow.utils.string_utils.is_windows", lambda: True)
    command = load_project(template_folder()).get_entry_point("main").compute_command({}, None)
    assert '--set ""' in command
    with pytest.raises(SystemExit) as stopped:
        Folder(tmp_path).lexshift(*command.split()[1:])
    assert stopped.value.code == (True, False)


def test_a_stored_run_is_never_unpickled(folder):
    folder.lexshift("run", "../texts", "--model", "frequency", "--threshold", "mu")
    run = next(folder.path.glob(".lexshift/runs/*/scores.npy")).parent
    with RUN.write(run) as draft:  # with valid checksums
        draft.facts.update(RUN.read(run))
        np.save(draft.path / "ids.npy", np.load(run / "ids.npy"))
        np.save(draft.path / "scores.npy", np.load(run / "scores.npy").astype(object), allow_pickle=True)
    with pytest.raises(ValueError, match="allow_pickle=False"):
        stored_result(folder.project, "texts")


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ({"truth/binary.txt": None}, ["--threshold", "mu,optimal"], "optimal needs gold labels"),
        ({"targets.txt": "mus\nrete\n"}, ["--threshold", "mu"], "at least 3 words"),
        ({"targets.txt": "absent\n"}, [], "No target is used in more than one period"),
        ({}, ["--model", "tri,twex"], "Did you mean 'twec'"),
        ({}, ["--runs", "many"], "runs is 'many'"),
        ({}, ["--set", "twec.negatives=0"], "negatives is 0"),
        ({}, ["--set", "datasets=sotu"], "as its argument"),
        ({}, ["--stand-in-for", "latin"], "Unknown benchmark"),
    ],
)
def test_what_cannot_work_is_refused_before_training(folder, files, flags, message):
    for name, text in files.items():
        file = folder.path.parent / "texts" / name
        file.unlink() if text is None else file.write_text(text)
    with pytest.raises(InputError, match=message):
        folder.lexshift("run", "../texts", *flags)
    assert not folder.stored_runs()
    assert not (folder.path / "mlflow.db").exists()
