"""A study is one `lexshift detect`, run in a process of its own, which outlives the tab and the server."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import psutil
from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field

from lexshift.engine.saving import is_result
from lexshift.errors import InputError, as_typed
from lexshift.files import MANIFEST, write_json, write_text
from lexshift.outputs import Outputs
from lexshift.server.guards import inside

RESULTS = "results"

_RUNS = Path(".lexshift", "workbench")
_NAME = re.compile(r"\w[\w .-]{0,79}(?<!\.)")  # Windows would drop a final stop
_LOG_BYTES, _LOG_LINES = 4000, 6
# A study has a low priority, so that pages stay quick. Windows has no sessions, so there it gets a hidden
# console of its own, which the workbench's Ctrl-C and closing do not reach.
if sys.platform == "win32":
    _COURTESY = subprocess.BELOW_NORMAL_PRIORITY_CLASS
    _APART = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _COURTESY, _APART = 10, 0


class Study(BaseModel):
    """What the form holds. Each field but `name` and `sources` is the flag of `detect` with that name."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str = ""
    sources: Annotated[list[str], Field(min_length=1)]
    metadata: str = ""
    periods: str = ""
    every: str = ""
    group_by: str = ""
    where: str = ""
    lemmatize: str = ""
    targets: str = ""
    encoder: Literal["auto", "corpus"] = "auto"

    def paths(self, folder: Path) -> list[Path]:
        return [inside(folder, name) for name in self.sources]

    def reading(self, folder: Path) -> dict[str, Any]:
        """The reading options that were filled in."""
        options = self.model_dump(include={"metadata", "periods", "every", "group_by", "where", "lemmatize"})
        sheet = {"metadata": str(inside(folder, self.metadata))} if self.metadata else {}
        return {name: value for name, value in options.items() if value} | sheet

    def arguments(self, folder: Path) -> list[str]:
        """Those of `lexshift`, in `folder`. No value can pass for a flag."""
        name = self.name or "study"
        if not _NAME.fullmatch(name):
            raise InputError(
                f"{name!r} cannot name a folder. Use letters, digits, spaces, dashes and inner stops."
            )
        flags = self.reading(folder) | ({"metadata": self.metadata} if self.metadata else {})
        flags |= {"targets": f"{RESULTS}/{name}.words.txt"} if self.targets else {}
        flags |= {} if self.encoder == "auto" else {"encoder": self.encoder}
        flags |= {"title": name, "save": f"{RESULTS}/{name}"}
        sources = (f"./{Path(os.path.relpath(path, folder)).as_posix()}" for path in self.paths(folder))
        return ["detect", *sources, *(f"--{flag.replace('_', '-')}={value}" for flag, value in flags.items())]

    def command(self, folder: Path) -> str:
        return as_typed("lexshift", *self.arguments(folder))


def start(folder: Path, study: Study) -> None:
    arguments, name = study.arguments(folder), study.name or "study"
    (runs := inside(folder, str(_RUNS))).mkdir(parents=True, exist_ok=True)
    with FileLock(runs / "lock"):
        if inside(folder, f"{RESULTS}/{name}").exists() or _process(runs / f"{name}.json"):
            raise InputError(f"There is a study called {name!r} already. Choose another name.")
        if study.targets:
            _write_words(inside(folder, f"{RESULTS}/{name}.words.txt"), study.targets + "\n")
        with (runs / f"{name}.log").open("wb") as log:
            process = psutil.Popen(
                [sys.executable, "-P", "-m", "lexshift", *arguments],  # -P: no upload can pass for a module
                cwd=folder,
                env=os.environ | {"LEXSHIFT_LOG_SECONDS": "1"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
                creationflags=_APART,
            )
        with suppress(psutil.Error, OSError):
            process.nice(_COURTESY)
        facts = {
            "version": 1,
            "study": study.model_dump(),
            "pid": process.pid,
            "since": process.create_time(),
        }
        write_json(runs / f"{name}.json", facts | {"command": study.command(folder)})


def stop(folder: Path, name: str) -> None:
    if _NAME.fullmatch(name) and (process := _process(folder / _RUNS / f"{name}.json")):
        # Windows ends a process at once, without the chance to end its workers.
        for own in [process, *(process.children(recursive=True) if psutil.WINDOWS else ())]:
            with suppress(psutil.NoSuchProcess):
                own.terminate()


def unfinished(folder: Path) -> list[dict[str, Any]]:
    """The studies that are running, or that ended without a result, each with the last that it said."""
    found = []
    for file in sorted((folder / _RUNS).glob("*.json")):
        is_running = bool(_process(file))
        if is_running or not is_result(folder / RESULTS / file.stem):
            said = file.with_suffix(".log").read_bytes()[-_LOG_BYTES:].decode(errors="replace").splitlines()
            facts = json.loads(file.read_bytes())
            found.append({"name": file.stem, "isRunning": is_running, "said": said[-_LOG_LINES:]})
            found[-1] |= {"study": facts["study"], "command": facts["command"]}
    return found


def saved_results(folder: Path) -> list[str]:
    """Those in the folder, or one level further down."""
    manifests = (file for depth in ("[!.]*", "[!.]*/[!.]*") for file in folder.glob(f"{depth}/{MANIFEST}"))
    own = (file.parent for file in manifests if file.resolve().is_relative_to(folder))
    return sorted(path.relative_to(folder).as_posix() for path in own if is_result(path))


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


def _process(file: Path) -> psutil.Process | None:
    """A study's process, if it is still running. Its number alone may since have passed to another."""
    with suppress(OSError, psutil.Error):
        facts = json.loads(file.read_bytes())
        process = psutil.Process(facts["pid"])
        if abs(process.create_time() - facts["since"]) < 1 and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None
