"""Hashes of lexshift's own code, so that stored work is reused only by the code that made it."""

import re
from functools import cache
from pathlib import Path

from lexshift.files import digest

_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^\s*from lexshift\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def fingerprint(*modules: str, follow: tuple[str, ...]) -> str:
    """Hash these modules, and what they import, however indirectly, from the packages in `follow`.

    Names are relative to lexshift: `fingerprint("models.tri", follow=("models", "kernels"))`.
    """
    sources: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in sources:
            sources[module] = _file(module).read_text(encoding="utf-8")
            for origin, names in _IMPORT.findall(sources[module]):
                if origin.split(".")[0] in follow:
                    inner = (f"{origin}.{name}" for name in re.findall(r"\w+", names))
                    waiting += [origin, *(name for name in inner if _is_module(name))]
    return digest(sources)


def _file(module: str) -> Path:
    path = _PACKAGE.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def _is_module(name: str) -> bool:
    # Modules are in lower case; without this, a file system that ignores case would take a class for one.
    return name.islower() and _file(name).is_file()
