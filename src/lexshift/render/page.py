"""The report: one HTML page that holds all it needs, and asks for nothing."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from lexshift.annotation.shares import Shares
from lexshift.annotation.summary import Summary
from lexshift.change.confirmation import CHANCE_LEVEL
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.units import Units
from lexshift.engine.inspection import Inspection
from lexshift.engine.registry import built_in
from lexshift.engine.result import Result
from lexshift.errors import counted
from lexshift.explain import senses
from lexshift.explain.evidence import Explanation, explain_all, id_of
from lexshift.explain.explanation import DATE_LEVEL, FEW_USES
from lexshift.explain.quotation import Example, quoted
from lexshift.files import write_text
from lexshift.models.base import Scorer
from lexshift.progress import progress
from lexshift.render import charts
from lexshift.render.citation import references
from lexshift.render.payload import payload
from lexshift.render.selection import as_read, leading_words, newcomers, shifts_outside_ranking

MOST_BYTES = 7_900_000
"""What mail carries with ease. The words' sentences are made fewer and shorter to stay within it."""
_GLOSS_WORDS = 3
_SCRIPTS = ("page.js", "ranking.js", "charts.js", "words.js")
_CITED_SETTINGS = ("dim", "window", "epochs", "min_count", "measure", "encoder")
_PAYLOAD = "<payload>"  # no text of the corpus can look like this, since that is escaped


@dataclass(frozen=True)
class Entry:
    """A word that is shown in full. `samples` has random uses for each period.

    `sense_dates` goes by a part's `numbers`, so senses that the user has merged have none.
    """

    explanation: Explanation
    gloss: list[str]
    samples: list[list[Example]]
    senses: Shares | None
    sense_findings: list[str]
    sense_dates: dict[tuple[int, ...], str]
    labels: Summary | None


def write_page(result: Result, path: Path, words: Sequence[str] = (), title: str | None = None) -> None:
    """Write the page, with `words` in full besides the leading ones. The same result gives the same bytes."""
    corpus, inspection = result.corpus, Inspection(result)
    spellings = {corpus.find(word): word for word in result.table.word}

    def spelt(ids: Sequence[int | None]) -> list[str]:
        return [spellings.get(word, corpus.words[word]) for word in dict.fromkeys(ids) if word is not None]

    chosen = spelt([*(id_of(corpus, word) for word in words), *map(corpus.find, inspection.labelled_words)])
    with progress("Gathering evidence for the report", None):
        leading, outside = leading_words(result), shifts_outside_ranking(result)
        with_senses = spelt(list(result.inventory.clusters)) if result.settings["searched"] else []
        in_full = [*leading, *with_senses[: len(leading)], *chosen, *outside, *newcomers(result)]
        entries = _entries(result, inspection, list(dict.fromkeys(in_full)))
        page = _render(
            result,
            title=title or result.title,
            entries=entries,
            leading=leading,
            outside=outside,
            chosen=chosen,
        )
    data = payload(
        result, {word: entry.gloss for word, entry in entries.items()}, MOST_BYTES - len(page.encode())
    )
    write_text(path, page.replace(_PAYLOAD, data))


def _entries(result: Result, inspection: Inspection, words: Sequence[str]) -> dict[str, Entry]:
    corpus, entries = result.corpus, {}
    size = 4 if len(corpus.periods) == 2 else 2 if len(corpus.periods) <= 20 else 1
    for word, explanation in zip(
        words, explain_all(corpus, result.spaces, result.table, words, result.drift), strict=True
    ):
        ids = np.array([id_of(corpus, word)])
        if not explanation.row:
            explanation.notes[:0] = result.why_unranked(ids)
        sample, found = list(corpus.uses(word).sample(size)), result.inventory.get(word)
        dated = found.senses if found and not corpus.group_by else []
        entries[word] = Entry(
            explanation,
            gloss(explanation),
            samples=[[quoted(use) for use in sample if use.period == period] for period in corpus.periods],
            senses=inspection.senses(word),
            sense_findings=[senses.summary(found)] if found else [],
            sense_dates={(sense.number,): senses.dates(sense) for sense in dated},
            labels=inspection.summary(corpus.words[ids[0]]),
        )
    return entries


def _render(result: Result, entries: dict[str, Entry], **parts: Any) -> str:
    """The page, but for its payload."""
    corpus, table, settings, read = result.corpus, result.table, result.settings, as_read(result)
    is_anywhere, is_scored = "anywhere_score" in table, np.isfinite(read.score)
    cuts, values, marks = result.ranking.cuts, read.score[is_scored].to_numpy(), {}
    if is_anywhere:  # the stored cuts are those of the first period against the last
        cuts = {settings["threshold"]: read.score[read.changed == 1].min()}
    elif len(result.ranking.background) and not settings["searched"]:
        values, marks = result.ranking.background, dict(zip(table.word[is_scored], values, strict=True))
    cut = next(iter(cuts.values()))
    style, script = _asset("page.css"), "\n".join(map(_asset, _SCRIPTS))
    return (
        _environment()
        .get_template("page.html")
        .render(
            **parts,
            entries=entries,
            result=result,
            settings=settings,
            periods=corpus.periods,
            sizes=corpus.counts.sum(axis=1).tolist(),
            documents=[len(corpus.document_starts(period)) for period in range(len(corpus.periods))],
            n_scored=int(is_scored.sum()),
            n_changed=int(read.changed.sum()),
            anywhere=is_anywhere,
            calibrated="q" in table,
            tests_chance="chance_q" in table,
            shuffled=_shuffled(corpus, is_anywhere) if "chance_q" in table else "",
            reads_uses=bool(result.runs) and result.runs[0].clusters is not None,
            has_senses=any(entry.senses for entry in entries.values()),
            encoder=result.inventory.model.encoder,
            cuts=cuts,
            cut=cut if np.isfinite(cut) else None,
            histogram=charts.histogram(values, cuts, marks, height=130) if len(values) else None,
            model=result.method or built_in().get(settings["model"], Scorer).description,
            parameters=[f"{name} {settings[name]}" for name in _CITED_SETTINGS if settings.get(name)],
            references=references([settings["model"], *settings.get("models", "").split(",")]),
            version=version("lexshift"),
            payload=_PAYLOAD,
            style=style,
            script=script,
            policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
            "img-src data:; base-uri 'none'; form-action 'none'",
        )
    )


def _shuffled(corpus: Corpus, is_anywhere: bool) -> str:
    """What the chance test moved between the periods."""
    n_periods = len(corpus.periods)
    in_blocks = Units(corpus, range(n_periods) if is_anywhere else (0, n_periods - 1)).in_blocks
    units = f"all the texts of one {corpus.unit} at a time" if corpus.unit else "whole documents"
    units += " (or, where those are few, long blocks of text)" * bool(in_blocks)
    return units + (f", within one {corpus.within}," if corpus.within else "")


def gloss(entry: Explanation) -> list[str]:
    """A few words for the earlier use and for the later: neighbours that differ, else any, else contexts.

    A period with few uses gives none, since its neighbours are mostly noise.
    """
    usages = {usage.period: usage for usage in entry.periods}
    return [
        ", ".join((changed or [word for word, _ in usage.neighbours] or usage.contexts)[:_GLOSS_WORDS])
        * (usage.count >= FEW_USES)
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
    environment.filters.update(
        counted=counted,
        quoted=quoted,
        thousands="{:,}".format,
        cosine=lambda x: f"{x:.2f}" if x == x else "–",
    )
    environment.globals.update(
        timeline_chart=charts.timeline_chart,
        shares_chart=charts.shares_chart,
        part_in_period=charts.part_in_period,
        few_uses=FEW_USES,
        date_level=DATE_LEVEL,
        chance_level=CHANCE_LEVEL,
    )
    return environment


def _asset(name: str) -> str:
    return (files("lexshift.render") / "assets" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
