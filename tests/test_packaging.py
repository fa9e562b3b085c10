"""What `pyproject.toml` declares, against what the code and the locked wheels need."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from test_layers import imports

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
REQUIRED = {
    canonicalize_name(found.name): found
    for texts in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values())
    for found in map(Requirement, texts)
}
PARTS = {"pydantic_core": "pydantic", "distributed": "dask"}
"""Libraries whose version is set by another one."""


def test_every_library_that_is_imported_is_declared():
    providers = packages_distributions()
    imported = {name[0] for _, _, name in imports()} - {"lexshift", *sys.stdlib_module_names}
    assert {"requests", "sqlalchemy", "llvmlite"} <= imported
    names = {PARTS.get(name, name) for name in imported}
    assert not {n for n in names if not REQUIRED.keys() & map(canonicalize_name, providers.get(n, [n]))}


def test_every_python_that_is_allowed_has_wheels_of_the_compiled_libraries():
    allowed = set(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(30)))
    locked = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    for name in ("gensim", "numba", "llvmlite"):
        wheels = " ".join(
            wheel["url"] for package in locked if package["name"] == name for wheel in package["wheels"]
        )
        assert allowed <= {f"3.{minor}" for minor in re.findall(r"-cp3(\d+)-\S*linux", wheels)}, name


def test_no_dvc_is_allowed_that_fails_on_import_with_a_new_pathspec():
    assert list(REQUIRED["dvc"].specifier.filter(["3.60", "3.65", "3.66"])) == ["3.66"]
