"""A study is one `lexshift detect`, run in a process of its own, which outlives the tab and the server."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from lexshift.engine.saving import RESULT, is_result, labels_file
from lexshift.errors import InputError
from lexshift.files import MANIFEST, temporary_prefix, unmap, write_json, write_text
from lexshift.labels.stored import Stored, copies_of, lock
from lexshift.outputs import Outputs
from lexshift.progress import PROVISIONAL
from lexshift.server.form import RESULTS, Study, as_file_name, said
from lexshift.server.guards import inside

REMOVED = ".removed"

_RUNS = Path(".lexshift", "workbench")
_VERSION = 2
_LOG_BYTES, _LOG_LINES = 20_000, 6
_STOPPING_SECONDS = 20
# A study has a low priority, so that pages stay quick. Windows has no sessions, so there it gets a hidden
# console of its own, which the workbench's Ctrl-C and closing do not reach.
if sys.platform == "win32":
    _COURTESY = subprocess.BELOW_NORMAL_PRIORITY_CLASS
    _APART = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _COURTESY, _APART = 10, 0


def saved_results(folder: Path) -> list[str]:
    """Those in the folder, or one level further down."""
    manifests = (file for depth in ("[!.]*", "[!.]*/[!.]*") for file in folder.glob(f"{depth}/{MANIFEST}"))
    own = (file.parent for file in manifests if file.resolve().is_relative_to(folder))
    return sorted(path.relative_to(folder).as_posix() for path in own if is_result(path))


class Studies:
    """Those of a folder. Each is known by its `place`, the path of its result, whether it has one or not."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def listed(self) -> list[dict[str, Any]]:
        """Each with its `state`: running, ready, stopped, failed, or cut off by something else."""
        with self._locked():
            places = (f"{RESULTS}/{file.stem}" for file in (self._folder / _RUNS).glob("*.json"))
            return list(map(self._described, sorted({*places, *saved_results(self._folder)})))

    def start(self, study: Study, *, replace: bool = False, labels_of: str = "") -> None:
        """`labels_of` is the place of another study, whose labels and reviews this one begins with."""
        arguments, place = study.arguments(self._folder), f"{RESULTS}/{as_file_name(study.title)}"
        result, _, words, record, log = self._files(place)
        with self._locked():
            if _process(record):
                raise InputError(f"{study.title!r} is running already. Stop it, or choose another name.")
            if result.exists() and not replace:
                raise InputError(f"There is a study called {study.title!r} already. Choose another name.")
            if targets := study.flags.get("targets"):
                _write_words(words, f"{targets}\n")
            if labels_of in set(saved_results(self._folder)) - {place}:
                _take_labels(self._folder / labels_of, result)
            with log.open("wb") as stream:
                process = psutil.Popen(
                    [sys.executable, "-P", "-m", "lexshift", *arguments],  # -P: no upload passes for a module
                    cwd=self._folder,
                    env=os.environ | {"LEXSHIFT_LOG_SECONDS": "1"},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=stream,
                    start_new_session=True,
                    creationflags=_APART,
                )
            with suppress(psutil.Error, OSError):
                process.nice(_COURTESY)
            facts = {"study": study.model_dump(), "pid": process.pid, "since": process.create_time()}
            write_json(record, {"version": _VERSION, **facts, "former": _written(result)})

    def stop(self, place: str) -> None:
        if not (process := _process(record := self._files(place)[3])):
            return
        write_json(record, _read(record) | {"stopped": True})
        with suppress(psutil.NoSuchProcess):
            # Windows ends a process at once, without the chance to end its workers.
            family = [process, *(process.children(recursive=True) if psutil.WINDOWS else ())]
            for own in family:
                own.terminate()
            for own in psutil.wait_procs(family, _STOPPING_SECONDS)[1]:
                own.kill()

    def rename(self, place: str, name: str) -> None:
        old = self._files(self._known(place))
        new = self._files((Path(place).parent / as_file_name(name)).as_posix())
        with self._locked():
            if _process(old[3]):
                raise InputError("A study cannot be renamed while it runs. Wait for it, or stop it.")
            pairs = [(source, target) for source, target in zip(old, new, strict=True) if source != target]
            if any(to.exists() and not (own.exists() and own.samefile(to)) for own, to in pairs):
                raise InputError(f"There is a study called {name!r} already. Choose another name.")
            self._move(pairs)
            if is_result(new[0]):
                RESULT.amend(new[0], title=name.strip())
            if facts := _read(new[3]):
                write_json(new[3], facts | {"study": facts["study"] | {"name": name.strip()}})

    def remove(self, place: str) -> None:
        """Its files are only moved, since people's labels are among them."""
        self.stop(self._known(place))
        with self._locked():
            shelter = set_aside(self._folder, Path(place).name)
            self._move([(own, shelter / own.name) for own in self._files(place)])

    def _described(self, place: str) -> dict[str, Any]:
        result, _, _, record, log = self._files(place)
        is_running = _process(record)  # asked first, so that a study which ends meanwhile has its result
        found = {"place": place, "name": result.name, "state": "ready", "hasResult": is_result(result)}
        if not (facts := _read(record)):
            return found
        study, lines = Study.model_validate(facts["study"]), []
        found |= {"name": study.title, "study": study.model_dump()}
        with suppress(InputError):  # a link among its texts may since lead out of the folder
            found["command"] = study.command(self._folder)
        if not is_running and _written(result) not in ("", facts.get("former")):
            return found
        with suppress(FileNotFoundError):
            lines = log.read_bytes()[-_LOG_BYTES:].decode(errors="replace").splitlines()
        found["said"] = [said(line, self._folder)["text"] for line in _latest(lines)]
        if not is_running and (errors := [line for line in lines if line.startswith("Error: ")]):
            return found | {
                "state": "failed",
                "fault": said(errors[-1].removeprefix("Error: "), self._folder),
            }
        return found | {
            "state": "running" if is_running else "stopped" if facts.get("stopped") else "cut off"
        }

    def _files(self, place: str) -> list[Path]:
        """Its result, the labels beside that, its list of words, its record and its messages."""
        result = inside(self._folder, place)
        # A result that was saved elsewhere has no record, whatever its name.
        runs = (
            self._folder / _RUNS if result.parent == self._folder / RESULTS else self._folder / _RUNS / "none"
        )
        beside = (result.with_name(f"{result.name}.{suffix}") for suffix in ("annotations.json", "words.txt"))
        return [result, *beside, runs / f"{result.name}.json", runs / f"{result.name}.log"]

    def _known(self, place: str) -> str:
        if place not in (own["place"] for own in self.listed()):
            raise InputError(f"There is no study called {place}. It may have been renamed or removed.")
        return place

    def _move(self, pairs: list[tuple[Path, Path]]) -> None:
        for source, target in pairs:
            if source.exists():
                unmap(source)
                source.rename(target)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        (runs := inside(self._folder, str(_RUNS))).mkdir(parents=True, exist_ok=True)
        with FileLock(runs / "lock"):
            yield


def set_aside(folder: Path, name: str) -> Path:
    """A new folder for what is removed."""
    (shelter := inside(folder, REMOVED) / f"{name} {secrets.token_hex(4)}").mkdir(parents=True)
    return shelter


def _latest(lines: list[str]) -> list[str]:
    """The last lines of a study's log, after what it has found so far."""
    findings = [line for line in lines if line.startswith(PROVISIONAL)]
    return findings[-1:] + [line for line in lines if line not in findings][-_LOG_LINES:]


def _take_labels(source: Path, result: Path) -> None:
    """Put them beside the coming result, where `detect` finds them. Any that are there already stay."""
    theirs, own = labels_file(source), labels_file(result)
    if not any(file.exists() for file in copies_of(own)):
        with lock(theirs), tempfile.TemporaryDirectory(prefix=temporary_prefix()) as scratch:
            Stored.read(theirs).write(draft := Path(scratch, "labels.json"))
            result.parent.mkdir(exist_ok=True)
            shutil.copy(draft, copies_of(own)[-1])


def _write_words(file: Path, words: str) -> None:
    if file.is_file() and file.read_bytes() == words.encode():
        return
    try:
        with Outputs().writing(file):
            write_text(file, words)
    except InputError:
        raise InputError(
            f"The study's words would replace {RESULTS}/{file.name}, which lexshift did not write, or "
            "which has been edited since. Choose another name for the study, or rename that file."
        ) from None


def _written(result: Path) -> str:
    """What tells a result from the one that it replaced, or '' if there is none."""
    return str((result / "table.json").stat().st_mtime_ns) if (result / "table.json").exists() else ""


def _read(record: Path) -> dict[str, Any]:
    with suppress(FileNotFoundError):
        return dict(json.loads(record.read_bytes()))
    return {}


def _process(record: Path) -> psutil.Process | None:
    """A study's process, if it is still running. Its number alone may since have passed to another."""
    with suppress(KeyError, psutil.Error):
        process = psutil.Process((facts := _read(record))["pid"])
        if abs(process.create_time() - facts["since"]) < 1 and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None
