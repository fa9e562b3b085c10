"""Who may import whom. Imports inside functions, and those for types alone, count too."""

import ast
import re
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import lexshift

PACKAGE = Path(lexshift.__file__).parent
LAYERS = [  # from the top down
    *("__main__", "cli", "server", "__init__", "api", "compare", "project", "views", "engine", "senses"),
    *(
        "labels",
        "datasets",
        "explain",
        "change",
        "models",
        "uses",
        "encoders",
        "corpus",
        "migrations",
        "readers",
    ),
    *("kernels", "plugins", "fingerprint", "outputs", "files", "progress", "errors"),
]


@cache
def imports():
    """Each source file, its layer, and the parts of a name that it imports."""
    found = []
    for path in sorted(PACKAGE.rglob("*.py")):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            prefix = ""
            if isinstance(node, ast.ImportFrom):
                package = ".".join(["lexshift", *parts[:-1]])
                prefix = resolve_name("." * node.level + (node.module or ""), package) + "."
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                found.append(("/".join(parts), parts[0], (prefix + alias.name).split(".")))
    return found


def test_every_module_has_a_layer():
    assert {path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")} == {
        *LAYERS
    }


def test_imports_only_point_down():
    upward = set()
    for file, layer, (top, *rest) in imports():
        imported = rest[0] if rest and rest[0] in LAYERS else "__init__"
        # A bare `import lexshift` only finds the package's folder: the interface loads on first use.
        if top == "lexshift" and rest and LAYERS.index(imported) < LAYERS.index(layer):
            upward.add(f"{file} imports {imported}")
    assert not upward


def test_no_imports_run_in_a_circle():
    modules = {path.relative_to(PACKAGE).with_suffix("").as_posix() for path in PACKAGE.rglob("*.py")}
    needs = {file: set() for file in modules}
    for file, _, (top, *rest) in imports():
        named = [
            "/".join([*rest[:size], *end]) for size in range(len(rest), 0, -1) for end in ([], ["__init__"])
        ]
        if top == "lexshift":
            needs[file].update([name for name in named if name in modules][:1])
    assert "corpus/corpus" in needs["models/base"]
    TopologicalSorter(needs).prepare()  # its error names the circle


@pytest.mark.parametrize(
    ("library", "owner"),
    [("mlflow", "project/tracking"), ("numba", "kernels"), ("torch", "encoders"), ("distributed", "engine")],
)
def test_one_layer_alone_talks_to(library, owner):
    assert {file.rpartition("/")[0] for file, _, name in imports() if name[0] == library} == {owner}


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "lexshift", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "detect" in done.stdout
    assert "typer" in imported
    assert not imported & {"numba", "mlflow", "gensim", "sklearn", "pandas", "scipy", "matplotlib", "dvc"}


def test_numba_is_imported_only_when_something_is_trained():
    check = "import sys, lexshift.engine.analysis; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_every_temporary_folder_is_one_that_a_later_command_can_clear():
    calls = re.compile(r"(?:mkdtemp|TemporaryDirectory|mkstemp|NamedTemporaryFile)\((.*)")
    found = [call for path in PACKAGE.rglob("*.py") for call in calls.findall(path.read_text("utf-8"))]
    assert found and all(call.startswith("prefix=temporary_prefix(") for call in found)
