"""The works to cite for a result, from CITATION.cff."""

from collections.abc import Collection
from functools import cache
from typing import Any

from ruamel.yaml import YAML

from lexshift.datasets import template_folder


def references(methods: Collection[str]) -> list[str]:
    """The works whose `keywords` name one of these models, or `lexshift` itself."""
    works = _citation()["references"]
    return [
        _reference(work) for work in works if {"lexshift", *methods}.intersection(work.get("keywords", ()))
    ]


def release_year() -> int:
    return int(_citation()["date-released"].year)


@cache
def _citation() -> Any:
    return YAML(typ="safe", pure=True).load(template_folder() / "CITATION.cff")


def _reference(work: dict[str, Any]) -> str:
    *others, last = (f"{author['given-names']} {author['family-names']}" for author in work["authors"])
    authors = f"{', '.join(others)} and {last}" if others else last
    journal = f" {work['journal']} {work['volume']}({work['issue']})." if "issue" in work else ""
    return f"{authors} ({work['year']}). {work['title']}.{journal}"
