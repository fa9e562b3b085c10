"""No output replaces a user's work unasked, and none ever replaces a source."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from pipeline.projects import wait_until
from safety.diaries import FLAGS, diaries, label_files, numbered, saved, table

from lexshift import load, read_corpus
from lexshift.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")  # the text is tiny
DETECT = f"detect diaries.csv {FLAGS}"
COMMANDS = {
    f"{DETECT} --out": "out.tsv",
    f"{DETECT} --top 5 --out": "out.xlsx",
    f"{DETECT} --report": "out.html",
    "uses mouse --from result --out": "out.csv",
    "uses mouse --from result --blind --out": "out.xlsx",
    "annotate --from result --gold": "out.tsv",
    "plot mouse --from result --show frequency --out": "out.svg",
    "report --from result --out": "out.html",
}


@pytest.fixture
def result(lexshift):
    table(diaries()).to_csv("diaries.csv", index=False)
    numbered(result := saved("diaries.csv"))
    result.annotate("sheet.csv")
    return result


@pytest.mark.parametrize(("command", "name"), COMMANDS.items())
def test_a_command_replaces_only_its_own_unedited_output(lexshift, result, command, name):
    out = Path(name)
    for _ in range(2):
        lexshift(command, out)
    ours = out.read_bytes()
    for theirs in (ours + b"an edit", b"id,word,anna,ben\n"):
        out.write_bytes(theirs)
        assert f"{name} was not written by lexshift, or has been edited" in lexshift(command, out, code=2)
        assert out.read_bytes() == theirs
    lexshift(command, out, "--overwrite")
    assert out.read_bytes()[:4] == ours[:4] and out.read_bytes() != theirs


def test_plant_refuses_before_it_trains(lexshift, result):
    assert "--overwrite" in lexshift("plant diaries.csv --periods 1900,2000 --out sheet.csv", code=2)


@pytest.mark.parametrize(
    "command",
    [
        f"{DETECT} --out diaries.csv",
        f"{DETECT} --out link.csv",
        "detect texts --periods 1900,2000 --out texts/diaries.csv",
        "uses mouse --from result --out diaries.csv",
        "uses mouse --from result --out link.csv",
        "report --from result --out diaries.csv",
        "report --from result --out result/manifest.json",
        "report --from result --out result/corpus/words.json",
        "report --from result --out result/annotations.json",
        "report --from result --out result.annotations.json",
        "annotate sheet.tsv --from result --gold sheet.tsv",
    ],
)
def test_not_even_overwrite_replaces_a_source(lexshift, result, command):
    Path("link.csv").symlink_to("diaries.csv")
    Path("texts").mkdir()
    table(diaries()).to_csv("texts/diaries.csv", index=False)
    numbered(result).to_csv("sheet.tsv", sep="\t", index=False)
    source = Path(command.split()[-1])
    content = source.read_bytes()
    assert "is an input" in lexshift(command, "--overwrite", code=2)
    assert source.read_bytes() == content


def test_a_source_is_known_after_the_whole_folder_has_moved(result, tmp_path):
    moved = tmp_path.rename(tmp_path.with_name(f"{tmp_path.name} moved"))
    with pytest.raises(InputError, match="is an input"):
        load(moved / "result").uses("mouse", out=moved / "diaries.csv", overwrite=True)


def test_an_empty_file_and_a_device_may_be_written(result):
    Path("empty.tsv").touch()
    for out in ("empty.tsv", os.devnull):
        result.uses("mouse", out=out)
    assert "mouse" in Path("empty.tsv").read_text()


def test_the_usage_layout_can_be_written_twice(result):
    for _ in range(2):
        result.uses("mouse", usage_layout="wug")
    (file := Path("wug/data/mouse/uses.csv")).write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        result.uses("mouse", usage_layout="wug")
    result.uses("mouse", usage_layout="wug", overwrite=True)
    assert file.read_text().startswith("lemma")


def test_an_edited_ranking_is_not_saved_over(lexshift, result):
    lexshift(f"{DETECT} --save result")
    (ranking := Path("result/ranking.tsv")).write_text(edited := ranking.read_text() + "my note\n")
    assert "ranking.tsv" in lexshift(f"{DETECT} --save result", code=2)
    with pytest.raises(InputError, match="--overwrite"):
        result.save("result")
    assert ranking.read_text() == edited
    lexshift(f"{DETECT} --save result --overwrite")
    assert "my note" not in ranking.read_text()


def test_modes_are_kept(result):
    result.report("page.html")
    modes = dict.fromkeys([*label_files(), Path("page.html"), Path("result/corpus/words.json")], 0o600)
    modes[Path("result")] = 0o700
    for path, mode in modes.items():
        path.chmod(mode)
    result.save("result")
    numbered(result).assign(label="other").to_csv("bens.csv", index=False)
    result.annotate("bens.csv", by="ben")
    result.report("page.html")
    assert {path: stat.S_IMODE(path.stat().st_mode) for path in modes} == modes


HOLDER = """
import signal, sys, time, lexshift, lexshift.cli
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # also if the tests run under nohup
lexshift.cli.app = lambda **_: (lexshift.read_corpus(sys.argv[1], sys.argv[1]), time.sleep(300))
lexshift.cli.main()
"""
"""A command that reads a text and then goes on for long."""


def test_the_next_command_clears_the_text_that_a_killed_one_left(tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    (text := tmp_path / "text.txt").write_text("Some words. " * 100)
    command = [sys.executable, "-m", "lexshift"]
    environment = os.environ | {"TMPDIR": str(temporary)}

    def start():
        known = set(temporary.glob("lexshift-*"))
        process = subprocess.Popen([sys.executable, "-c", HOLDER, text], env=environment)
        wait_until(lambda: {f.parents[1] for f in temporary.glob("*/corpus/manifest.json")} - known, process)
        return process, (set(temporary.glob("lexshift-*")) - known).pop()

    (living, in_use), (killed, _) = start(), start()
    killed.kill()
    killed.wait()
    subprocess.run([*command, "--version"], env=environment, check=True)
    assert list(temporary.iterdir()) == [in_use]
    living.send_signal(signal.SIGHUP)
    assert (living.wait(), list(temporary.iterdir())) == (128 + signal.SIGHUP, [])


def test_what_lexshift_wrote_among_the_texts_is_not_read_as_text(lexshift, capsys):
    Path("texts").mkdir()
    table(diaries()).to_csv("texts/diaries.csv", index=False)
    detect = f"detect texts {FLAGS} --save texts/result --out texts/ranking.csv --report texts/page.html"
    lexshift(detect)
    first = load("texts/result")
    first.label("mouse", first.uses("mouse").id[0], "animal")
    first.uses("mouse", out="texts/uses.csv")
    lexshift(detect)
    assert load("texts/result").corpus.text_digest == first.corpus.text_digest
    capsys.readouterr()
    read_corpus("texts", "texts/diaries.csv")
    passed = "itself saved it: page.html, ranking.csv, result, result.annotations.json, uses.csv."
    assert passed in capsys.readouterr().err
