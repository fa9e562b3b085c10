"""Hashes of lexshift's own code, so that stored work is reused only by the code that made it."""

import re
from functools import cache
from pathlib import Path

from lexshift.files import digest

_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^\s*from lexshift\.([\w.]+) import", re.MULTILINE)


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
            path = _PACKAGE.joinpath(*module.split("."))
            path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
            sources[module] = path.read_text(encoding="utf-8")
            waiting += [name for name in _IMPORT.findall(sources[module]) if name.split(".")[0] in follow]
    return digest(sources)
