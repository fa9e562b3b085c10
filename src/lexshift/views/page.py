"""The report: one HTML page that holds all it needs, and asks for nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lexshift.change.verdicts import count_unjudged, is_glanced
from lexshift.corpus.concordance import Concordance
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.imbalance import control_of
from lexshift.corpus.suggestions import id_of
from lexshift.corpus.units import Units
from lexshift.engine.findings import Findings, explanations
from lexshift.engine.inspection import Inspection
from lexshift.engine.registry import built_in
from lexshift.explain import senses
from lexshift.explain.explanation import Explanation
from lexshift.explain.quotation import Example, quoted
from lexshift.explain.senses import Told
from lexshift.explain.timeline import FEW_USES
from lexshift.files import write_text
from lexshift.labels.shares import Shares
from lexshift.labels.summary import UNDECIDED, Summary
from lexshift.models.base import Scorer
from lexshift.progress import progress
from lexshift.senses.history import History
from lexshift.views import charts
from lexshift.views.citation import references, release_year
from lexshift.views.findings import headline
from lexshift.views.payload import payload
from lexshift.views.templates import LIVE_SCRIPTS, REPORT_SCRIPTS, environment, rendered

MOST_BYTES = 7_900_000
"""What an e-mail can carry. The words' sentences are made fewer and shorter to stay within it."""
_LEADING, _TARGETS, _NEWCOMERS = 100, 300, 12  # words that are shown in full
_PERIODS_AT_FULL_SIZE = 8
_GLOSS_WORDS, _FINDINGS = 3, 8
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
    headline: str
    finding: list[Told]
    sense_fates: dict[tuple[int, ...], str]
    labels: Summary | None
    history: History | None


def write_page(
    found: Findings,
    path: Path,
    words: Sequence[str] = (),
    title: str | None = None,
    *,
    with_histories: bool = False,
) -> None:
    """Write the page, with `words` in full besides the leading ones. The same result gives the same bytes.

    The words whose senses are learnt get their history, and `with_histories` so do `words`.
    """
    corpus, inspection, ranking = found.corpus, found.inspection, found.ranking
    spellings = {corpus.find(word): word for word in ranking.table.word}

    def spelt(ids: Sequence[int | None]) -> list[str]:
        return [spellings.get(word, corpus.words[word]) for word in dict.fromkeys(ids) if word is not None]

    def first(words: Sequence[str], most: int) -> list[str]:  # a word's evidence grows with the periods
        return list(words[: min(most, max(most // 10, most * _PERIODS_AT_FULL_SIZE // len(corpus.periods)))])

    searched = found.settings["searched"]
    chosen = spelt(
        [
            *(id_of(corpus, word) for word in words),
            *map(corpus.find, inspection.labelled_words + inspection.learnt_words),
        ]
    )
    histories = {
        own.word: History(own)
        for own in map(inspection.sensed, [*(words if with_histories else ()), *inspection.learnt_words])
    }
    # Where the senses give the verdict, the called words need not have the highest scores.
    order = ranking.table[[corpus.find(word) is not None for word in ranking.table.word]]
    if "moved" in order:
        order = order[~is_glanced(order)].sort_values("changed", ascending=False, kind="stable")
    leading = first(list(order.word), _LEADING if searched else _TARGETS)
    with_senses = (
        spelt(list(found.analysis.inventory.found.senses))
        if searched and not found.analysis.search.reads_uses
        else []
    )
    newcomers = [*first(ranking.appeared.word, _NEWCOMERS), *first(ranking.vanished.word, _NEWCOMERS)]
    with progress("Gathering evidence for the report", None):
        entries = _entries(
            found,
            inspection,
            histories,
            list(dict.fromkeys([*leading, *with_senses[: len(leading)], *chosen, *newcomers])),
        )
        page = _render(found, entries, title=title or found.title, leading=leading, chosen=chosen)
    data = payload(
        found, {word: entry.gloss for word, entry in entries.items()}, MOST_BYTES - len(page.encode())
    )
    write_text(path, page.replace(_PAYLOAD, data))


def live_page(found: Findings, home: str) -> str:
    """The same page for the workbench, which fetches each word as it is opened. `home` links to its first."""
    table = found.table
    called = table.word[(table.changed == 1) & ("moved" in table)][:_FINDINGS].tolist()
    entries = _entries(found, found.inspection, {}, called)
    page = _render(
        found, entries, home, title=found.title, leading=table.word[:_FINDINGS].tolist(), chosen=[]
    )
    return page.replace(_PAYLOAD, payload(found, {word: own.gloss for word, own in entries.items()}, None))


def live_entry(found: Findings, typed: str, history: History | None) -> dict[str, Any]:
    """A word's evidence as `html`, which a phrase lacks, and what its uses can be filtered by."""
    inspection, word = found.inspection, Concordance.spelling(found.corpus, typed)
    labels = {
        label for column in inspection.annotations.labels_of(word).values() for label in column.values()
    }
    parts: dict[str, Any] = {"html": "", "senses": [], "names": [], "labels": sorted(labels - {UNDECIDED})}
    if found.corpus.find(word) is None:
        return parts
    if inspection.is_learnt(word):
        history = history or History(inspection.sensed(word))
    [entry] = _entries(found, inspection, {word: history} if history else {}, [word]).values()
    shown = history.by_period if history else entry.senses
    parts["senses"] = [
        (str(own.numbers[0]) if own.numbers else own.name, own.caption)
        for own in (shown.parts if shown else ())
    ]
    if entry.senses and (senses := entry.explanation.senses):
        names = {n: own.name for own in entry.senses.parts for n in own.numbers if own.name != str(n)}
        parts["names"] = [(own.number, own.label, names.get(own.number, "")) for own in senses.senses]
    return parts | {"html": environment().get_template("entry.html").module.entry(word, entry)}  # type: ignore[attr-defined]


def _entries(
    found: Findings, inspection: Inspection, histories: dict[str, History], words: Sequence[str]
) -> dict[str, Entry]:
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
            headline=headline(found, word) if own else "",
            finding=inspection.finding(word),
            sense_fates={(s.number,): senses.fate(s) for s in own.senses}
            if own and not corpus.group_by
            else {},
            history=histories.get(corpus.words[id_of(corpus, word)]),
            labels=inspection.summary(corpus.words[id_of(corpus, word)]),
        )
    return entries


def _render(found: Findings, entries: dict[str, Entry], home: str = "", **parts: Any) -> str:
    """The page, but for its payload."""
    corpus, analysis, ranking, settings = found.corpus, found.analysis, found.ranking, found.settings
    scored = ranking.table[ranking.table.score.notna()]
    background = np.empty(0) if settings["searched"] else ranking.background
    return rendered(
        "page.html",
        LIVE_SCRIPTS if home else REPORT_SCRIPTS,
        home=home,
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
        by_senses="moved" in scored,
        called=[word for word in scored.word[scored.changed == 1] if word in entries][:_FINDINGS],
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
        release_year=release_year(),
        payload=_PAYLOAD,
    )


def _shuffled(corpus: Corpus) -> str:
    """What the chance test moved between the periods."""
    control = control_of(corpus)
    units = f"all the texts of one {control.unit} at a time" if control.unit else "whole documents"
    units += " (or, where those are few, long blocks of text)" * bool(Units(corpus).in_blocks)
    return units + (f", within one {' and '.join(control.strata)}," if control.strata else "")


def gloss(entry: Explanation) -> list[str]:
    """A few words for the earlier use and for the later: the senses' names, else neighbours, else contexts.

    A period with few uses gives none, since its neighbours are mostly noise.
    """
    if (own := entry.senses) and own.earlier and own.later and own.earlier.sense.nearest:
        return [", ".join(turn.sense.nearest[:_GLOSS_WORDS]) for turn in (own.earlier, own.later)]
    usages = {usage.period: usage for usage in entry.periods}
    return [
        ", ".join((changed or [word for word, _ in usage.neighbours] or usage.contexts)[:_GLOSS_WORDS])
        * (usage.count >= FEW_USES)
        for changed, usage in zip(
            (entry.lost, entry.gained), map(usages.__getitem__, entry.compared), strict=True
        )
    ]
