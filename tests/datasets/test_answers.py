import zipfile

import pytest

from lexshift.datasets.answers import write_answers
from lexshift.errors import InputError

LABELS = {"semeval-german": {"Fluß": 1, "Essen": 0}, "diacr-ita": {"città": 0, "topo": 1}}
SCORES = {"semeval-german": {"Fluß": 0.125, "Essen": 0.0}, "diacr-ita": {"città": 0.1, "topo": 0.2}}


def contents(path):
    with zipfile.ZipFile(path) as archive:
        assert {member.date_time for member in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_the_official_forms(tmp_path):
    semeval, diacr = write_answers(LABELS, SCORES, tmp_path)
    assert contents(semeval) == {
        "answer/task1/german.txt": "Essen\t0\nFluß\t1\n",
        "answer/task2/german.txt": "Essen\t0.0\nFluß\t0.125\n",
    }
    assert contents(diacr) == {"answer.txt": "città 0\ntopo 1\n"}
    assert write_answers({}, {}, tmp_path) == []


def test_only_an_unedited_archive_is_replaced(tmp_path):
    for _ in range(2):
        _, diacr = write_answers(LABELS, SCORES, tmp_path)
    diacr.write_bytes(b"mine")
    with pytest.raises(InputError, match="--overwrite"):
        write_answers(LABELS, SCORES, tmp_path)
    write_answers(LABELS, SCORES, tmp_path, overwrite=True)
    assert "answer.txt" in contents(diacr)


def test_the_same_answers_give_the_same_bytes(tmp_path):
    reordered = {name: dict(reversed(words.items())) for name, words in reversed(LABELS.items())}
    first, second = (
        write_answers(LABELS, SCORES, tmp_path / "a"),
        write_answers(reordered, SCORES, tmp_path / "b"),
    )
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]
