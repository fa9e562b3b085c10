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
from lexshift.change.verdicts import count_unjudged
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.suggestions import id_of
from lexshift.corpus.units import Units
from lexshift.engine.findings import Findings, explanations
from lexshift.engine.inspection import Inspection
from lexshift.engine.registry import built_in
from lexshift.errors import counted
from lexshift.explain import senses
from lexshift.explain.explanation import Explanation
from lexshift.explain.quotation import Example, quoted
from lexshift.explain.timeline import FEW_USES
from lexshift.files import write_text
from lexshift.models.base import Scorer
from lexshift.progress import progress
from lexshift.render import charts
from lexshift.render.citation import references, release_year
from lexshift.render.payload import payload

MOST_BYTES = 7_900_000
"""What an e-mail can carry. The words' sentences are made fewer and shorter to stay within it."""
_LEADING, _TARGETS, _NEWCOMERS = 100, 300, 12  # words that are shown in full
_PERIODS_AT_FULL_SIZE = 8
_GLOSS_WORDS = 3
_SCRIPTS = ("page.js", "ranking.js", "charts.js", "words.js")
_CITED_SETTINGS = ("dim", "window", "epochs", "min_count", "measure", "encoder")
_PAYLOAD = "<payload>"  # no text of the corpus can look like this, since that is escaped


@dataclass(frozen=True)
class Entry:
    """A word that is shown in full. `samples` has random uses for each period.

    `sense_fates` goes by a part's `numbers`, so senses that the user has merged have none.
    """

    explanation: Explanation
    gloss: list[str]
    samples: list[list[Example]]
    senses: Shares | None
    sense_findings: list[str]
    sense_fates: dict[tuple[int, ...], str]
    labels: Summary | None


def write_page(found: Findings, path: Path, words: Sequence[str] = (), title: str | None = None) -> None:
    """Write the page, with `words` in full besides the leading ones. The same result gives the same bytes."""
    corpus, inspection, ranking = found.corpus, found.inspection, found.ranking
    spellings = {corpus.find(word): word for word in ranking.table.word}

    def spelt(ids: Sequence[int | None]) -> list[str]:
        return [spellings.get(word, corpus.words[word]) for word in dict.fromkeys(ids) if word is not None]

    def first(words: Sequence[str], most: int) -> list[str]:  # a word's evidence grows with the periods
        return list(words[: min(most, max(most // 10, most * _PERIODS_AT_FULL_SIZE // len(corpus.periods)))])

    searched = found.settings["searched"]
    chosen = spelt([*(id_of(corpus, word) for word in words), *map(corpus.find, inspection.labelled_words)])
    leading = first(spelt(list(spellings)), _LEADING if searched else _TARGETS)
    with_senses = spelt(list(found.analysis.inventory.clusters))[: len(leading)] if searched else []
    newcomers = [*first(ranking.appeared.word, _NEWCOMERS), *first(ranking.vanished.word, _NEWCOMERS)]
    with progress("Gathering evidence for the report", None):
        entries = _entries(
            found, inspection, list(dict.fromkeys([*leading, *with_senses, *chosen, *newcomers]))
        )
        page = _render(found, entries, title=title or found.title, leading=leading, chosen=chosen)
    data = payload(
        found, {word: entry.gloss for word, entry in entries.items()}, MOST_BYTES - len(page.encode())
    )
    write_text(path, page.replace(_PAYLOAD, data))


def _entries(found: Findings, inspection: Inspection, words: Sequence[str]) -> dict[str, Entry]:
    corpus, entries = found.corpus, {}
    size = 4 if len(corpus.periods) == 2 else 2 if len(corpus.periods) <= 20 else 1
    for word, explanation in zip(words, explanations(found, words), strict=True):
        sample, own = list(corpus.uses(word).sample(size)), explanation.senses
        entries[word] = Entry(
            explanation,
            gloss(explanation),
            samples=[[quoted(use) for use in sample if use.period == period] for period in corpus.periods],
            senses=inspection.senses(word),
            sense_findings=[senses.summary(own)] if own else [],
            sense_fates={(s.number,): senses.fate(s) for s in own.senses}
            if own and not corpus.group_by
            else {},
            labels=inspection.summary(corpus.words[id_of(corpus, word)]),
        )
    return entries


def _render(found: Findings, entries: dict[str, Entry], **parts: Any) -> str:
    """The page, but for its payload."""
    corpus, analysis, ranking, settings = found.corpus, found.analysis, found.ranking, found.settings
    scored = ranking.table[ranking.table.score.notna()]
    background = np.empty(0) if settings["searched"] else ranking.background
    style, script = _asset("page.css"), "\n".join(map(_asset, _SCRIPTS))
    return (
        _environment()
        .get_template("page.html")
        .render(
            **parts,
            entries=entries,
            corpus=corpus,
            ranking=ranking,
            notes=found.notes,
            settings=settings,
            periods=corpus.periods,
            sizes=corpus.sizes.tolist(),
            documents=[len(corpus.document_starts(period)) for period in range(len(corpus.periods))],
            n_scored=len(scored),
            n_unjudged=count_unjudged(ranking.table),
            n_changed=int(scored.changed.sum()),
            shuffled=_shuffled(corpus),
            tests_chance="chance_q" in scored,
            across_splits=ranking.across_splits,
            has_vectors=bool(analysis.spaces),
            reads_uses=any(run.clusters is not None for run in analysis.runs),
            has_senses=any(entry.senses for entry in entries.values()),
            encoder=analysis.inventory.model.encoder,
            histogram=charts.histogram(scored, background, ranking.cuts, height=130) if len(scored) else None,
            model=analysis.method or built_in().get(settings["model"], Scorer).description,
            parameters=[f"{name} {settings[name]}" for name in _CITED_SETTINGS if settings.get(name)],
            references=references([settings["model"], *settings.get("models", "").split(",")]),
            version=version("lexshift"),
            release_year=release_year(),
            payload=_PAYLOAD,
            style=style,
            script=script,
            policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
            "img-src data:; base-uri 'none'; form-action 'none'",
        )
    )


def _shuffled(corpus: Corpus) -> str:
    """What the chance test moved between the periods."""
    units = f"all the texts of one {corpus.unit} at a time" if corpus.unit else "whole documents"
    units += " (or, where those are few, long blocks of text)" * bool(Units(corpus).in_blocks)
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
    )
    return environment


def _asset(name: str) -> str:
    return (files("lexshift.render") / "assets" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
