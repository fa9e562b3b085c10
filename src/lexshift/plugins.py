"""Find users' own models and thresholds: by `package.module:name`, by entry point, or as objects."""

import pkgutil
import sys
import uuid
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from lexshift.errors import InputError
from lexshift.fingerprint import fingerprint_of

_objects: dict[str, Any] = {}
_folders: list[str] = []


@cache
def installed(group: str) -> dict[str, str]:
    """The entry points of a group such as `lexshift.models`: each name, and its `package.module:name`."""
    return {point.name.lower(): f"{point.module}:{point.attr}" for point in entry_points(group=group)}


def look_in(folder: Path) -> None:
    """Let `load` find modules that lie in this folder and are not installed."""
    if str(folder) not in _folders:
        _folders.append(str(folder))


def folders() -> list[Path]:
    return [*map(Path, _folders), Path.cwd()]


def register(thing: Any) -> str:
    """Give a class or function a name under which `load` finds it, even if it cannot be imported."""
    name = f"{thing.__module__}:{getattr(thing, '__name__', type(thing).__name__)}"
    _objects[name] = thing
    return name


def load(name: str) -> Any:
    """The object that `package.module:name` means."""
    if name in _objects:
        return _objects[name]
    sys.path += [str(folder) for folder in folders() if str(folder) not in sys.path]
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(
            f"Cannot load {name}: {error}. Check the spelling, and that its package is installed "
            "beside lexshift or lies in the project's folder."
        ) from error


@cache
def revision_of(thing: Any) -> str:
    """The `revision` that a class or function declares itself, or else a hash of its whole package."""
    if (declared := getattr(thing, "__dict__", {}).get("revision")) is not None:
        return f"revision {declared}"
    package = sys.modules.get(thing.__module__.partition(".")[0])
    files = [file for folder in getattr(package, "__path__", ()) for file in Path(folder).rglob("*.py")]
    files = files or [Path(getattr(package, "__file__", None) or "")]
    # What was typed at a prompt has no file, so nothing can show that it is the same as before.
    return fingerprint_of(files) if files[0].is_file() else uuid.uuid4().hex
