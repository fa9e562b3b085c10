import csv
import gzip
import io
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from corpora import CHANGED, TARGETS, topical

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning")

QUICK = "detect early.txt late.txt.gz --tokenized --model tri --runs 1"
ODD = ["=1+1", "null", "[bold]x", "a\u202eb"]


@pytest.fixture(autouse=True)
def texts(lexshift):
    early, late = ("\n".join(map(" ".join, [*period, *[ODD] * 30])) for period in topical(sentences=2000))
    Path("early.txt").write_text(early)
    Path("late.txt.gz").write_bytes(gzip.compress(late.encode()))
    Path("targets.txt").write_text("\n".join([*TARGETS, *ODD[:2], "unicorn"]))


def rows(text, delimiter="\t"):
    return list(csv.DictReader(io.StringIO(text), delimiter=delimiter))


def test_piped_output_is_every_row_and_nothing_else(lexshift):
    table = rows(lexshift(f"{QUICK} --targets targets.txt"))
    assert list(table[0])[:6] == ["word", "similarity", "score", "changed", "count_1", "count_2"]
    assert {row["word"] for row in table} == {*TARGETS, "=1+1", "null", "unicorn"}
    assert {row["word"] for row in table[:2]} == set(CHANGED)
    assert list(table[-1].values())[:6] == ["unicorn", "", "", "0", "0", "0"]
    assert sorted(map(str, Path().iterdir())) == ["early.txt", "late.txt.gz", "targets.txt"]


@pytest.mark.parametrize(("name", "delimiter"), [("out.tsv", "\t"), ("new/out.csv", ",")])
def test_a_formula_stays_text_in_a_file(lexshift, name, delimiter):
    assert lexshift(f"{QUICK} --targets targets.txt --out {name}") == ""
    words = [row["word"] for row in rows(Path(name).read_text("utf-8-sig"), delimiter)]
    assert "'=1+1" in words and "=1+1" not in words


def test_the_same_seed_gives_the_same_bytes_whatever_the_jobs(lexshift):
    command = "detect early.txt late.txt.gz --model twec --dim 16 --epochs 1 --runs 2"
    once = lexshift(f"{command} --jobs 1")
    assert once == lexshift(f"{command} --jobs 2") != lexshift(f"{command} --jobs 1 --seed 5")


def test_set_and_flags_reach_the_model(lexshift):
    assert lexshift(f"{QUICK} --set tri.window=1") == lexshift(f"{QUICK} --window 1") != lexshift(QUICK)


def test_a_terminal_gets_a_table_in_which_text_stays_text():
    reader, writer = pty.openpty()
    command = [
        sys.executable,
        "-m",
        "lexshift",
        *QUICK.split(),
        "--top",
        "200",
        "--keep-noise",
        "--attested",
        "targets.txt",
    ]
    process = subprocess.Popen(
        command, stdout=writer, stderr=subprocess.PIPE, env=os.environ | {"COLUMNS": "100"}
    )
    os.close(writer)
    shown = b""
    try:
        while chunk := os.read(reader, 4096):
            shown += chunk
    except OSError:  # Linux's way to say that the other end has closed
        pass
    summary = process.communicate()[1].decode()
    os.close(reader)
    assert process.returncode == 0, summary
    assert b"similarity" in shown and b"\t" not in shown
    assert b"[bold]x" in shown and rb"a\u202eb" in shown
    assert "words changed, early against late" in summary and "average precision" in summary


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("detect early.txt", "period"),
        ("detect early.txt nowhere.txt", "nowhere.txt"),
        (f"{QUICK} --out early.txt", "would be overwritten"),
        (f"{QUICK} --report early.txt/page.html", "cannot be written"),
        (f"{QUICK} --save .", "not a saved result"),
        (f"{QUICK} --set tri.seds=3", "Did you mean 'seeds'"),
        (f"{QUICK} --threshold mu-sigam", "Did you mean 'mu-sigma'"),
        (f"{QUICK} --layer lemmas", "'token' or 'lemma'"),
        ("plant early.txt late.txt.gz --changed 40", "changed is '40'"),
        ("plant early.txt late.txt.gz --words 500", "Plant fewer targets"),
    ],
)
def test_bad_input_gets_one_message_before_any_training(lexshift, command, message):
    error = lexshift(command, code=2)
    assert message in error.splitlines()[-1] and error.count("Error:") == 1
    assert "Training" not in error


def test_plant_prints_the_accuracy_of_the_calls_that_it_writes(lexshift):
    shown = lexshift(
        "plant early.txt late.txt.gz --words 10 --changed 0.2,0.6 --strength 0.75 --model tri --out calls.tsv"
    )
    calls = [row for row in rows(Path("calls.tsv").read_text()) if row["threshold"] == "mu-sigma"]
    for share, line in zip(("0.2", "0.6"), shown.splitlines()[3:5], strict=True):
        planted = [row for row in calls if row["share"] == share]
        assert sum(float(row["strength"]) > 0 for row in planted) == 10 * float(share)
        right = sum((float(row["strength"]) > 0) == (row["called"] == "1") for row in planted)
        assert float(line.split()[2]) == right / 10
    assert "(oracle)" in shown and "strong" in shown
