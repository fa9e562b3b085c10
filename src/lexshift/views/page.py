"""The report: one HTML page that holds all it needs, and asks for nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lexshift.change.verdicts import count_unjudged, is_glanced, is_unjudged
from lexshift.corpus.concordance import Concordance
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.imbalance import control_of
from lexshift.corpus.suggestions import id_of
from lexshift.corpus.units import Units
from lexshift.engine.findings import Findings
from lexshift.engine.registry import built_in
from lexshift.errors import counted
from lexshift.explain.quotation import Example, quoted
from lexshift.files import write_text
from lexshift.labels.agreement import disputed
from lexshift.labels.reviews import Reviews, review_cells
from lexshift.models.base import Scorer
from lexshift.progress import progress
from lexshift.uses.fates import CHANGED_KINDS
from lexshift.uses.shares import is_counted
from lexshift.views import charts, reviews
from lexshift.views.citation import references, release_year
from lexshift.views.fields import in_form
from lexshift.views.history import History
from lexshift.views.payload import payload
from lexshift.views.summary import Summary
from lexshift.views.templates import LIVE_SCRIPTS, REPORT_SCRIPTS, environment, rendered
from lexshift.views.word import WordView, word_views

MOST_BYTES = 7_900_000
"""What an e-mail can carry. The words' sentences are made fewer and shorter to stay within it."""
_LEADING, _TARGETS, _NEWCOMERS = 100, 300, 12  # words that are shown in full
_PERIODS_AT_FULL_SIZE = 8
_FINDINGS, _SENTENCES = 8, 3  # the calls on the overview, and in the workbench the sentences of a sense
_CITED_SETTINGS = ("dim", "window", "epochs", "min_count", "measure", "encoder")
_PAYLOAD = "<payload>"  # no text of the corpus can look like this, since that is escaped


class Entry(NamedTuple):
    """A word that is shown in full. `samples` has random uses for each period."""

    view: WordView
    samples: list[list[Example]]
    labels: Summary | None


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
    corpus, accounts, ranking = found.corpus, found.accounts, found.ranking
    spellings = {corpus.find(word): word for word in ranking.table.word}

    def spelt(ids: Sequence[int | None]) -> list[str]:
        return [spellings.get(word, corpus.words[word]) for word in dict.fromkeys(ids) if word is not None]

    def first(words: Sequence[str], most: int) -> list[str]:  # a word's evidence grows with the periods
        return list(words[: min(most, max(most // 10, most * _PERIODS_AT_FULL_SIZE // len(corpus.periods)))])

    searched = found.settings["searched"]
    chosen = spelt(
        [
            *(id_of(corpus, word) for word in words),
            *map(corpus.find, accounts.annotations.labelled_words + accounts.learnt_words),
        ]
    )
    told = map(
        accounts.read, [*(words if with_histories else ()), *filter(accounts.get, accounts.learnt_words)]
    )
    histories = {own.word: History(own, found.analysis.inventory) for own in told}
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
        shown = list(dict.fromkeys([*leading, *with_senses[: len(leading)], *chosen, *newcomers]))
        entries = _entries(found, shown, words, histories)
        notes = [*found.notes, *_of_warnings(len(found.warnings))]
        page = _render(
            found, entries, title=title or found.title, leading=leading, chosen=chosen, notes=notes
        )
    data = payload(
        found, {word: entry.view.gloss for word, entry in entries.items()}, MOST_BYTES - len(page.encode())
    )
    write_text(path, page.replace(_PAYLOAD, data))


def live_page(found: Findings, home: str) -> str:
    """The same page for the workbench, which fetches each word as it is opened. `home` links to its first."""
    notes = (in_form(note)[0] for note in (*found.warnings, *found.notes))
    leading = found.ranking.table.word[:_FINDINGS].tolist()
    page = _render(
        found, {}, home, title=found.title, leading=leading, chosen=[], notes=[*filter(None, notes)]
    )
    return page.replace(_PAYLOAD, payload(found, dict.fromkeys(leading, ()), None))


def live_reviews(found: Findings, word: str) -> dict[str, Any]:
    """All on the page that follows from a review of the word."""
    own = _reviews_of(found, word)
    return {
        "html": str(_macros().reviewed(reviews.tally(found), reviews.accepted(found))),
        "cells": review_cells(own, found.corpus),
        "reviews": [review.model_dump() for review in own.values()],
    }


def _reviews_of(found: Findings, typed: str) -> Reviews:
    return found.accounts.annotations.reviews.get(Concordance.spelling(found.corpus, typed), {})


def live_entry(found: Findings, typed: str, history: History | None) -> dict[str, Any]:
    """A word's or a phrase's evidence as `html`, and all else on the page that follows its senses."""
    corpus, accounts, word = found.corpus, found.accounts, Concordance.spelling(found.corpus, typed)
    parts: dict[str, Any] = {"senses": [], "names": [], "own": accounts.annotations.senses_of(word)}
    parts["disputes"] = len(disputed(accounts.annotations.labels_of(word)))
    if corpus.find(word) is None:
        uses = Concordance.of(corpus, word).uses
        counts = np.bincount(uses.periods[is_counted(uses)], minlength=len(corpus.periods))
        rows = list(zip(corpus.periods, counts.tolist(), 1e6 * counts / corpus.sizes, strict=True))
        return parts | {"isPhrase": True, "html": _macros().phrase(word, rows, Summary.of(accounts, word))}
    if not history and word in accounts.learnt_words:
        history = History(accounts.read(word), found.analysis.inventory)
    [entry] = _entries(found, [word], (), {word: history} if history else {}).values()
    if senses := entry.view.senses:
        accounts, sample = found.accounts, found.analysis.inventory.get(word)
        parts["senses"] = [(own.key, own.caption) for own in senses.parts]
        parts |= {"isLearnt": senses.source == "learnt", "unread": len(accounts.unread(senses))}
        parts["total"] = senses.total
        if sample and senses.source == "model":
            parts["names"] = [(at, sample.names[at].label, name) for at, name in accounts.names(word).items()]
        if entry.view.row.get("kind") in CHANGED_KINDS:
            earlier, later = (own and own.label for own in senses.turning)
            parts["cells"] = {"kind": senses.kind, "earlier_sense": earlier, "later_sense": later}
            parts["called"] = _macros().called_word(entry.view.word, senses)
    return parts | {
        "html": _macros().entry(word, entry, _SENTENCES),
        "reviews": [review.model_dump() for review in _reviews_of(found, word).values()],
    }


def _of_warnings(count: int) -> list[str]:
    said = f"lexshift gave {counted(count, 'warning')} about the texts or the words. Warnings can name files"
    return [f"{said}, so they are not on this page; ask whoever made it."] if count else []


def _macros() -> Any:
    return environment().get_template("entry.html").module


def _entries(
    found: Findings, words: Sequence[str], asked: Sequence[str], histories: dict[str, History]
) -> dict[str, Entry]:
    corpus, entries = found.corpus, {}
    size = 4 if len(corpus.periods) == 2 else 2 if len(corpus.periods) <= 20 else 1
    for word, view in zip(words, word_views(found, words, asked, histories), strict=True):
        sample = list(corpus.uses(word).sample(size))
        samples = [[quoted(use) for use in sample if use.period == period] for period in corpus.periods]
        entries[word] = Entry(view, samples, Summary.of(found.accounts, corpus.words[id_of(corpus, word)]))
    return entries


def _render(found: Findings, entries: dict[str, Entry], home: str = "", **parts: Any) -> str:
    """The page, but for its payload."""
    corpus, analysis, ranking, settings = found.corpus, found.analysis, found.ranking, found.settings
    scored = ranking.table[~is_unjudged(ranking.table)]
    background = np.empty(0) if settings["searched"] else ranking.background
    called = scored.word[(scored.changed == 1) & ("moved" in scored)][:_FINDINGS]
    encoder = analysis.inventory.model.encoder  # the settings may only say `auto`
    cited = {**settings, "encoder": settings.get("encoder") and encoder}
    return rendered(
        "page.html",
        LIVE_SCRIPTS if home else REPORT_SCRIPTS,
        home=home,
        **parts,
        entries=entries,
        corpus=corpus,
        ranking=ranking,
        tally=reviews.tally(found),
        accepted=reviews.accepted(found),
        settings=settings,
        periods=corpus.periods,
        sizes=corpus.sizes.tolist(),
        documents=[len(corpus.document_starts(period)) for period in range(len(corpus.periods))],
        n_scored=len(scored),
        n_unjudged=count_unjudged(ranking.table),
        n_glanced=int((scored.kind.eq("unknown") & scored.moved.isna()).sum()) if "moved" in scored else 0,
        n_changed=int(scored.changed.sum()),
        shuffled=_shuffled(corpus),
        by_senses="moved" in scored,
        called={word: senses for word in called if (senses := found.accounts.get(word))},
        tests_chance="chance_q" in scored,
        across_splits=ranking.across_splits,
        has_vectors=bool(analysis.spaces),
        reads_uses=any(run.clusters is not None for run in analysis.runs),
        has_senses=bool(analysis.inventory.found.senses)
        or any(entry.view.senses for entry in entries.values()),
        encoder=encoder,
        histogram=charts.histogram(scored, background, ranking.cuts, height=130) if len(scored) else None,
        model=analysis.method or built_in().get(settings["model"], Scorer).description,
        parameters=[f"{name} {cited[name]}" for name in _CITED_SETTINGS if cited.get(name)],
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
