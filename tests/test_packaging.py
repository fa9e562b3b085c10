"""What `pyproject.toml` declares, against what the code and the locked wheels need."""

import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging import tags
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_wheel_filename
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
PYTHONS = [*SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(30))]
SYSTEMS = {
    ("linux", "x86_64"): [f"manylinux{n}_x86_64" for n in (1, 2014, *(f"_2_{n}" for n in range(29)))],
    ("win32", "AMD64"): ["win_amd64"],
    ("darwin", "arm64"): [*tags.mac_platforms((13, 0), "arm64")],
    ("darwin", "x86_64"): [*tags.mac_platforms((13, 0), "x86_64")],
}
"""The wheels that each system takes, by its `sys_platform` and `platform_machine`."""


def test_every_library_that_is_imported_is_declared():
    providers = packages_distributions()
    imported = {name[0] for _, _, name in imports()} - {"lexshift", *sys.stdlib_module_names}
    assert {"requests", "sqlalchemy", "llvmlite"} <= imported
    names = {PARTS.get(name, name) for name in imported}
    assert not {n for n in names if not REQUIRED.keys() & map(canonicalize_name, providers.get(n, [n]))}


def test_every_library_is_capped_unless_its_versions_are_dates():
    bounds = {}
    for own in map(Requirement, sum(PROJECT["optional-dependencies"].values(), PROJECT["dependencies"])):
        if not own.marker:
            bounds[own.name] = {bound.operator: bound.version for bound in own.specifier}
    uncapped = [own[">="] for own in bounds.values() if not own.keys() & {"<", "=="}]
    assert all(int(floor.split(".")[0]) > 2000 for floor in uncapped), uncapped


def installed_from_lock(environment):
    """The locked packages that `make setup` installs where the markers have these values."""
    locked = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    [project] = (package for package in locked if package["name"] == "lexshift")
    found, seen = {}, set()
    wanted = [{"name": "lexshift", "extra": ["dask"]}, *project["dev-dependencies"]["dev"]]
    while wanted:
        need = wanted.pop()
        if str(need) not in seen and Marker(need.get("marker", "os_name != ''")).evaluate(environment):
            seen.add(str(need))
            named = (package for package in locked if package["name"] == need["name"])
            [package] = (own for own in named if own["version"] == need.get("version", own["version"]))
            found[need["name"]] = package
            wanted += package.get("dependencies", [])
            for extra in need.get("extra", []):
                wanted += package.get("optional-dependencies", {}).get(extra, [])
    return found


@pytest.mark.parametrize(("system", "machine"), SYSTEMS)
def test_the_lock_installs_without_a_compiler_under_every_python_that_is_allowed(system, machine):
    for python in PYTHONS:
        version, platforms = tuple(map(int, python.split("."))), SYSTEMS[system, machine]
        interpreter = "cp" + python.replace(".", "")
        usable = {*tags.cpython_tags(version, [interpreter], platforms)}
        usable |= {*tags.compatible_tags(version, interpreter, platforms)}
        environment = {"sys_platform": system, "platform_machine": machine}
        packages = installed_from_lock(environment | {"python_full_version": f"{python}.9"})
        assert {"gensim", "numba", "onnxruntime", "cryptography"} <= packages.keys()
        for name, package in packages.items():
            wheels = [wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", [])]
            if wheels:  # the others are plain Python
                assert any(parse_wheel_filename(wheel)[3] & usable for wheel in wheels), (name, python)
