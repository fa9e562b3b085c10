"""The report: one HTML page that holds all it needs, and asks for nothing."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from lexshift.engine.registry import built_in
from lexshift.engine.result import Result
from lexshift.errors import counted
from lexshift.explain.evidence import Explanation, explain_all
from lexshift.files import write_text
from lexshift.models.base import Scorer
from lexshift.progress import progress
from lexshift.render import charts
from lexshift.render.selection import leading_words, newcomers, shifts_outside_ranking

_GLOSS_WORDS = 3


def write_page(result: Result, path: Path) -> None:
    """Write the page. The same result gives the same bytes."""
    with progress("Gathering evidence for the report", None):
        write_text(path, _render(result))


def _render(result: Result) -> str:
    corpus, table, settings = result.corpus, result.table, result.settings
    leading, outside = leading_words(result), shifts_outside_ranking(result)
    words = list(dict.fromkeys([*leading, *outside, *newcomers(result)]))
    entries = dict(zip(words, explain_all(corpus, result.spaces, table, words, result.drift), strict=True))
    scored = table[np.isfinite(table.score)]
    background = (
        result.ranking.background if len(result.ranking.background) and not settings["searched"] else None
    )
    marks = dict(zip(scored.word, scored.score, strict=True)) if background is not None else {}
    values = scored.score.to_numpy() if background is None else background
    style, script = _asset("page.css"), _asset("page.js")
    return (
        _environment()
        .get_template("page.html")
        .render(
            result=result,
            settings=settings,
            periods=corpus.periods,
            sizes=corpus.counts.sum(axis=1).tolist(),
            documents=[len(corpus.document_starts(period)) for period in range(len(corpus.periods))],
            n_scored=len(scored),
            n_changed=int(table.changed.sum()),
            calibrated="q" in table,
            model=result.method or built_in().get(settings["model"], Scorer).description,
            version=version("lexshift"),
            leading=leading,
            outside=outside,
            entries=entries,
            histogram=charts.histogram(values, result.ranking.cuts, marks, height=130)
            if len(values)
            else None,
            data=_data(result, entries),
            style=style,
            script=script,
            policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
            "img-src data:; base-uri 'none'; form-action 'none'",
        )
    )


def _data(result: Result, entries: dict[str, Explanation]) -> dict[str, Any]:
    """What the page's script needs: the whole ranking, column by column."""
    table, periods = result.table, result.corpus.periods
    columns = {
        name: _cells(values.to_numpy(object, na_value=None).tolist())
        for name, values in table.items()
        if values.notna().any()
    }
    others = {
        word: counts
        for listed in (result.appeared, result.vanished)
        for word, *counts in listed[["word", *(f"count_{n + 1}" for n in range(len(periods)))]]
        .to_numpy()
        .tolist()
    }
    return {
        "periods": periods,
        "columns": columns,
        "others": list(others.items()),
        "glosses": [[word, *gloss(entry)] for word, entry in entries.items()],
    }


def _cells(values: Sequence[Any]) -> list[Any]:
    return [
        value if not isinstance(value, float) else float(f"{value:.4g}") if np.isfinite(value) else None
        for value in values
    ]


def gloss(entry: Explanation) -> list[str]:
    """A few words for the earlier use and for the later: neighbours that differ, else any, else contexts."""
    usages = {usage.period: usage for usage in entry.periods}
    return [
        ", ".join((changed or [word for word, _ in usage.neighbours] or usage.contexts)[:_GLOSS_WORDS])
        for changed, usage in zip(
            (entry.lost, entry.gained), map(usages.__getitem__, entry.compared), strict=True
        )
    ]


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters.update(
        counted=counted, gloss=gloss, thousands="{:,}".format, cosine=lambda x: f"{x:.2f}" if x == x else "–"
    )
    environment.globals["timeline_chart"] = charts.timeline_chart
    return environment


def _asset(name: str) -> str:
    return (files("lexshift.render") / "assets" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
