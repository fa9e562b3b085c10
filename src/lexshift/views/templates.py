"""The pages' templates, style and scripts, and the policy that lets a page run nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import jinja2

from lexshift.errors import counted
from lexshift.explain.quotation import quoted
from lexshift.explain.timeline import FEW_USES
from lexshift.views import charts, senses
from lexshift.views.fields import FIELDS

REPORT_SCRIPTS = ("dom.js", "page.js", "ranking.js", "charts.js", "words.js")
LIVE_SCRIPTS = (
    *("dom.js", "server.js", "page.js", "ranking.js", "charts.js", "concordance.js", "labelling.js"),
    *("own-senses.js", "history.js", "reviewing.js", "workbench.js", "words.js"),
)


def rendered(template: str, scripts: Sequence[str], **values: Any) -> str:
    """A whole page. Only one that has `server.js` may ask for anything, and then only of its own server."""
    is_live = "server.js" in scripts
    style, script = _asset("page.css") + _asset("workbench.css") * is_live, "\n".join(map(_asset, scripts))
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
    policy += "base-uri 'none'; form-action 'none'" + "; connect-src 'self'" * is_live
    frame = {"style": style, "script": script, "policy": policy, "version": version("lexshift")}
    return environment().get_template(template).render(**values, **frame)


def home_page(folder: str, most_upload_bytes: int) -> str:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    scripts = "dom.js", "server.js", "form.js", "periods.js", "uploads.js", "studies.js", "home.js"
    known = {"fields": FIELDS, "languages": sorted(SUPPORTED_LANGUAGES)}
    return rendered("home.html", scripts, folder=folder, most_upload_bytes=most_upload_bytes, **known)


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
    )
    made.filters.update(
        counted=counted,
        quoted=quoted,
        thousands="{:,}".format,
        cosine=lambda x: f"{x:.2f}" if x == x else "–",
    )
    made.globals.update(
        timeline_chart=charts.timeline_chart,
        shares_chart=charts.shares_chart,
        colour=charts.colour,
        wording=senses,
        few_uses=FEW_USES,
    )
    return made


def _asset(name: str) -> str:
    return (files("lexshift.views") / "assets" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
