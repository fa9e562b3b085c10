"""The one view of a word. `explain` writes it as text, and the page and the workbench as HTML."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isfinite

import numpy as np

from lexshift.change.verdicts import is_glanced
from lexshift.corpus.suggestions import id_of
from lexshift.engine.findings import Findings, why_unranked
from lexshift.errors import printable
from lexshift.explain.evidence import explain_all
from lexshift.explain.explanation import Explanation
from lexshift.explain.quotation import quoted
from lexshift.explain.timeline import FEW_USES
from lexshift.senses.senses import Senses
from lexshift.uses.fates import CHANGED_KINDS
from lexshift.views import senses as wording
from lexshift.views.history import History, heading
from lexshift.views.text import Writer

_TYPICAL_USES, _MOST_PERIODS, _GLOSS_WORDS = 2, 12, 3


@dataclass(frozen=True, repr=False)
class WordView(Explanation):
    """The evidence with the word's `senses`, if they have been found, and its `history`, if asked for.

    Print it to read it.
    """

    senses: Senses | None = None
    history: History | None = None

    @property
    def gloss(self) -> list[str]:
        """A few words for the earlier use and the later, where no senses say it: neighbours, else contexts.

        A period with few uses gives none, since its neighbours are mostly noise.
        """
        if self.senses and any(names := self.senses.turning):
            return [name.label if name else "" for name in names]
        usages = {usage.period: usage for usage in self.periods}
        return [
            ", ".join((changed or [word for word, _ in usage.neighbours] or usage.contexts)[:_GLOSS_WORDS])
            * (usage.count >= FEW_USES)
            for changed, usage in zip(
                (self.lost, self.gained), map(usages.__getitem__, self.compared), strict=True
            )
        ]

    def as_text(self, writer: Writer) -> str:
        lines = [writer.title(self.word)]
        for sentence in (self.verdict, self.warning, self.when, *self.notes):
            lines += writer.sentence(sentence)
        lines += _of_senses(self.senses, writer) if self.senses else ()
        lines += self._of_periods(writer)
        lines += ["", "Its history", *writer.story(self.history.story)] if self.history else []
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.as_text(Writer())

    def _of_periods(self, writer: Writer) -> Iterator[str]:
        for usage in self.periods:
            yield ""
            yield from writer.sentence(f"{usage.period}: {usage.frequency}")
            yield from writer.listing("  Neighbours", (word for word, _ in usage.neighbours))
            yield from writer.listing("  Contexts", usage.contexts)
            yield from writer.quotations(usage.examples)
        if self.lost or self.gained or self.analogies:
            yield ""
        if (self.lost or self.gained) and len(self.periods) > 2:
            yield from writer.sentence(
                ("{} against {}" if self.in_groups else "From {} to {}").format(*self.compared)
            )
        yield from writer.listing("Only first" if self.in_groups else "Lost", self.lost)
        yield from writer.listing("Only second" if self.in_groups else "Gained", self.gained)
        for source, target, words in self.analogies:
            stand_ins = ", ".join(word for word, _ in words)
            yield from writer.listing(
                "Analogy", [f"Its place in {source} is held in {target} by: {stand_ins}"]
            )
        if series := self.series:
            room = max(len(printable(usage.period)) for usage in self.periods)
            yield ""
            yield " " * room + "".join(f"{name:>12}" for name in series)
            for period, usage in enumerate(self.periods):
                cells = (
                    f"{values[period]:.2f}" if isfinite(values[period]) else "-" for values in series.values()
                )
                remark = "  change" * bool(self.split and self.split.start == period and not self.in_groups)
                yield printable(usage.period).ljust(room) + "".join(f"{cell:>12}" for cell in cells) + remark
            yield from writer.sentence(self.series_key)


def word_views(
    found: Findings, words: Sequence[str], asked: Sequence[str] = (), histories: Mapping[str, History] = {}
) -> list[WordView]:
    """The views of any words of the corpus. Those that were `asked` about by name are read amply first.

    A word that a search only glanced at gets the full look now.
    """
    corpus, table = found.corpus, found.ranking.table
    ids = np.array([id_of(corpus, word) for word in words], np.int64)
    spelt, glanced = [corpus.words[word] for word in ids], set(table.word[is_glanced(table)])
    found.analysis.inventory.find(word for word in spelt if word in glanced)
    for word in asked:
        found.accounts.read_amply(word.strip())
    explained, accounts, views = (
        explain_all(corpus, found.analysis.spaces, found.table, ids),
        found.accounts,
        [],
    )
    for typed, word, own, reason in zip(words, spelt, explained, why_unranked(found, ids), strict=True):
        notes, senses = (
            [*corpus.spelling_notes(typed), *[reason] * (not own.row), *own.notes],
            accounts.get(word),
        )
        is_judged = senses and senses.verdict and own.row and word not in glanced
        if senses and is_judged and bool(own.row["changed"]) != (senses.kind in CHANGED_KINDS):
            notes.append("That verdict is by the score alone. Its senses were judged apart, and disagree.")
        views.append(WordView(**vars(replace(own, notes=notes)), senses=senses, history=histories.get(word)))
    return views


def _of_senses(senses: Senses, writer: Writer) -> Iterator[str]:
    headline, used = wording.headline(senses), np.flatnonzero(senses.sampled)
    shown = (
        used[np.unique(np.linspace(0, len(used) - 1, _MOST_PERIODS).round().astype(int))]
        if len(used)
        else used
    )
    yield ""
    yield from writer.sentence(f"It {headline}. " * bool(headline) + wording.basis(senses))
    for sense in senses.senses:
        verb = wording.verb(senses, sense)
        yield from writer.sentence(
            heading(sense) + (f" ({verb}: {wording.moved(senses, sense)})" if verb else "")
        )
        yield from writer.listing("  Perhaps", filter(None, [sense.definition]))
        yield from writer.listing("  Contexts", sense.contexts)
        yield from writer.listing("  Phrases", (f"“{phrase}”" for phrase in sense.phrases))
        for at in shown.tolist():
            yield from writer.listing(
                "  Shares" * (at == shown[0].item()), [wording.in_period(senses, sense, at)]
            )
        yield from writer.quotations(map(quoted, sense.typical[:_TYPICAL_USES]))
