import json
import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexshift.errors import DamagedError, InputError
from lexshift.files import MANIFEST, Format, atomic, digest, remove, write_json, write_text

NOTE = Format("test note", 2)


def seal(folder, text="one", kind=NOTE):
    with kind.write(folder) as draft:
        (draft.path / "inner").mkdir()
        (draft.path / "inner" / f"{text}.txt").write_text(text)
        draft.facts["text"] = text
    return folder


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    path = tmp_path / "new" / "table.tsv"
    with atomic(path) as draft:
        draft.write_text("rows")
        assert not path.exists()
        assert draft.suffix == ".tsv"
    assert (names(path.parent), path.read_text()) == (["table.tsv"], "rows")


@pytest.mark.parametrize("fault", [PermissionError, KeyboardInterrupt])
def test_a_fault_leaves_the_old_version_and_no_draft(tmp_path, fault):
    folder = seal(tmp_path / "note")
    with pytest.raises(fault), NOTE.write(folder) as draft:
        (draft.path / "half").write_text("of it")
        raise fault
    assert (names(tmp_path), NOTE.read(folder)) == (["note"], {"text": "one"})


@pytest.mark.parametrize("numbers", [200, 100_000])
def test_an_array_that_finds_no_room_is_one_message(tmp_path, numbers):
    script = (
        "import pathlib, resource, sys, numpy; from lexshift import cli, files\n"
        "def app(prog_name):\n"
        "    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        "    with files.Format('array', 1).write(pathlib.Path(sys.argv[1])) as draft:\n"
        f"        numpy.save(draft.path / 'a.npy', numpy.ones({numbers}))\n"
        "cli.app = app; cli.main()"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "out"], capture_output=True, text=True)
    (message,) = done.stderr.splitlines()
    assert message.startswith(f"Error: Cannot write {tmp_path / 'out'}: ") and "room" in message
    assert (done.returncode, names(tmp_path)) == (1, [])


def test_a_killed_writers_draft_is_cleared_by_the_next_but_a_live_ones_is_not(tmp_path):
    path = tmp_path / "file"
    write_text(path, "old")
    script = (
        "import os, pathlib, sys; from lexshift.files import atomic\n"
        "with atomic(pathlib.Path(sys.argv[1])) as draft: draft.write_text('half'); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -signal.SIGKILL
    assert (len(names(tmp_path)), path.read_text()) == (2, "old")
    with atomic(path) as draft:
        draft.write_text("new")
        write_text(tmp_path / "other", "")
    assert (names(tmp_path), path.read_text()) == (["file", "other"], "new")


def test_a_folder_is_replaced_whole(tmp_path):
    folder = seal(seal(tmp_path / "note"), "two")
    assert (names(tmp_path), names(folder / "inner")) == (["note"], ["two.txt"])
    assert NOTE.read(folder) == {"text": "two"}


def test_links_are_written_through_and_removed_without_their_target(tmp_path):
    (tmp_path / "link").symlink_to(seal(tmp_path / "note"))
    seal(tmp_path / "link", "two")
    assert (tmp_path / "link").is_symlink()
    remove(tmp_path / "link")
    assert (names(tmp_path), NOTE.read(tmp_path / "note")) == (["note"], {"text": "two"})


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as pool:
        read = pool.submit(pipe.read_bytes)
        write_text(pipe, "Fluß\n")
    assert read.result() == "Fluß\n".encode()
    assert stat.S_ISFIFO(pipe.stat().st_mode)


def test_a_file_does_not_replace_a_folder_and_the_error_names_it(tmp_path):
    folder = seal(tmp_path / "note")
    with pytest.raises(IsADirectoryError) as error:
        write_text(folder, "text")
    assert str(error.value.filename) == str(folder)
    assert names(tmp_path) == ["note"]
    assert NOTE.is_whole(folder)


def test_json_never_holds_nan(tmp_path):
    with pytest.raises(ValueError, match="JSON"):
        write_json(tmp_path / "metrics.json", {"accuracy": float("nan")})
    assert names(tmp_path) == []


def test_a_changed_or_missing_file_is_named(tmp_path):
    file = seal(tmp_path / "note") / "inner" / "one.txt"
    for damage in (lambda: file.write_text("onE"), file.unlink):
        damage()
        with pytest.raises(DamagedError, match=r"one\.txt is missing or damaged"):
            NOTE.read(tmp_path / "note")
        assert NOTE.read(tmp_path / "note", verify=False) == {"text": "one"}


def test_no_cut_or_flipped_bit_in_a_manifest_goes_unnoticed(tmp_path):
    path = seal(tmp_path / "note") / MANIFEST
    whole = path.read_bytes().rstrip()
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    for data in [*flipped, *(whole[:at] for at in range(len(whole))), b"[]", b"null", b"\xff\xfe\x00"]:
        path.write_bytes(data)
        assert not NOTE.is_whole(path.parent), data


def test_an_older_version_is_read_and_a_newer_one_or_another_format_is_refused(tmp_path):
    old = NOTE.open(seal(tmp_path / "old", kind=Format("test note", 1)))
    assert (old.version, old.facts) == (1, {"text": "one"})
    with pytest.raises(InputError, match=r"version 3.*Upgrade"):
        NOTE.read(seal(tmp_path / "new", kind=Format("test note", 3)))
    with pytest.raises(InputError, match="holds a test song, not a test note"):
        NOTE.read(seal(tmp_path / "song", kind=Format("test song", 1)))
    with pytest.raises(DamagedError, match="holds no test note"):
        NOTE.read(tmp_path / "nowhere")
    assert json.loads((tmp_path / "old" / MANIFEST).read_text())["version"] == 1


def test_a_digest_depends_on_values_and_not_on_the_order_of_keys():
    assert digest({"a": 1, "b": [2]}) == digest({"b": (2,), "a": 1})
    assert len({digest("ab"), digest("a", "b"), digest("b", "a"), digest(1), digest("1")}) == 5


def test_an_interrupt_between_the_two_renames_leaves_the_old_folder(tmp_path, monkeypatch):
    folder, rename = seal(tmp_path / "note"), os.rename

    def interrupted(source, target):
        rename(source, target)
        if source == folder:
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        seal(folder, "two")
    assert (names(tmp_path), names(folder / "inner")) == (["note"], ["one.txt"])


@pytest.mark.parametrize("then", ["read", "written"])
def test_a_kill_between_the_two_renames_loses_nothing(tmp_path, then):
    folder = seal(tmp_path / "note")
    script = (
        "import os, pathlib, sys; from lexshift.files import atomic\n"
        "folder, rename = pathlib.Path(sys.argv[1]), os.rename\n"
        "os.rename = lambda source, target: (rename(source, target), os.kill(os.getpid(), 9))\n"
        "with atomic(folder) as draft: draft.mkdir()"
    )
    assert subprocess.run([sys.executable, "-c", script, folder]).returncode == -signal.SIGKILL
    assert not folder.exists()
    write_text(tmp_path / "other", "")  # which clears the killed process's draft
    if then == "written":
        with pytest.raises(ZeroDivisionError), atomic(folder):
            raise ZeroDivisionError
        assert folder.exists()
    assert (NOTE.read(folder), names(tmp_path)) == ({"text": "one"}, ["note", "other"])


def test_a_folder_that_another_program_keeps_open_stays_and_the_error_says_so(tmp_path, monkeypatch):
    folder, rename = seal(tmp_path / "note"), os.rename

    def as_on_windows(source, target):
        if source == folder:
            raise PermissionError(13, "Access is denied")
        rename(source, target)

    monkeypatch.setattr(os, "rename", as_on_windows)
    with pytest.raises(InputError, match=r"note cannot be replaced.*has it open"):
        seal(folder, "two")
    assert (names(tmp_path), NOTE.read(folder)) == (["note"], {"text": "one"})
