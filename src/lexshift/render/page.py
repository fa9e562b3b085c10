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

from lexshift.engine.findings import Findings
from lexshift.errors import counted
from lexshift.explain.evidence import Explanation, explain_all
from lexshift.files import write_text
from lexshift.progress import progress
from lexshift.render import charts
from lexshift.render.selection import leading_words, newcomers, shifts_outside_ranking

_GLOSS_WORDS = 3
_MODELS = {
    "tri": "Temporal Random Indexing (Basile, Caputo and Semeraro 2016)",
    "dwe": "Dynamic Word Embeddings (Yao, Sun, Ding, Rao and Xiong 2018)",
    "twec": "Temporal Word Embeddings with a Compass (Di Carlo, Bianchi and Palmonari 2019)",
    "op": "vectors trained for each period and then aligned (Hamilton, Leskovec and Jurafsky 2016)",
    "tr": "Temporal Referencing (Dubossarsky, Hengchen, Tahmasebi and Schlechtweg 2019)",
    "tr-all": "Temporal Referencing (Dubossarsky, Hengchen, Tahmasebi and Schlechtweg 2019) for all words",
    "ensemble": "the mean of several models' scores, each corrected for frequency",
}


def write_report(findings: Findings, path: Path) -> None:
    """Write the page. The same findings give the same bytes."""
    with progress("Gathering evidence for the report", None):
        write_text(path, _render(findings))


def _render(findings: Findings) -> str:
    corpus, table, settings = findings.corpus, findings.table, findings.settings
    leading, outside = leading_words(findings), shifts_outside_ranking(findings)
    words = list(dict.fromkeys([*leading, *outside, *newcomers(findings)]))
    entries = dict(zip(words, explain_all(findings, words), strict=True))
    scored = table[np.isfinite(table.score)]
    background = findings.background if len(findings.background) and not settings["searched"] else None
    marks = dict(zip(scored.word, scored.score, strict=True)) if background is not None else {}
    values = scored.score.to_numpy() if background is None else background
    style, script = _asset("page.css"), _asset("page.js")
    return (
        _environment()
        .get_template("page.html")
        .render(
            findings=findings,
            settings=settings,
            periods=corpus.periods,
            sizes=corpus.counts.sum(axis=1).tolist(),
            documents=[len(corpus.document_starts(period)) for period in range(len(corpus.periods))],
            n_scored=len(scored),
            n_changed=int(table.changed.sum()),
            calibrated=settings["threshold"].startswith("calibrated"),
            model=_MODELS.get(settings["model"]),
            version=version("lexshift"),
            leading=leading,
            outside=outside,
            entries=entries,
            histogram=charts.histogram(values, findings.cuts, marks, height=130) if len(values) else None,
            data=_data(findings, entries),
            style=style,
            script=script,
            policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
            "img-src data:; base-uri 'none'; form-action 'none'",
        )
    )


def _data(findings: Findings, entries: dict[str, Explanation]) -> dict[str, Any]:
    """What the page's script needs: the whole ranking, column by column."""
    table, periods = findings.table, findings.corpus.periods
    columns = {
        name: _cells(values.to_numpy(object, na_value=None).tolist())
        for name, values in table.items()
        if values.notna().any()
    }
    others = {
        word: counts
        for listed in (findings.appeared, findings.vanished)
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
