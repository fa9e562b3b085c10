"""The second step: encode a fetched text, plant changes if asked, and check the targets and gold."""

import json
from pathlib import Path
from typing import Any, TypeVar

from lexshift.corpus.corpus import Corpus, normal_form
from lexshift.corpus.read import read_corpus
from lexshift.corpus.wordlists import nearest_spellings
from lexshift.datasets.card import Card
from lexshift.datasets.dataset import FORMAT, Dataset
from lexshift.datasets.fetch import FORMAT as FETCHED
from lexshift.datasets.fetch import own_text_digests
from lexshift.datasets.planting import plant
from lexshift.errors import InputError, listed, warn
from lexshift.files import remove, write_json
from lexshift.progress import note

_SUGGESTED_TARGETS = 5  # each suggestion searches the whole vocabulary

Value = TypeVar("Value")


def prepare(card: Card, root: Path, fetched: Path, folder: Path) -> Dataset:
    """Write the sealed dataset `folder` from what `fetch` wrote for this card."""
    sources = _sources(card, root, fetched)
    targets = _stored(fetched / "targets.json", [])
    gold = {kind: _stored(fetched / f"{kind}.json", {}) for kind in ("binary", "graded")}
    with FORMAT.write(folder) as draft:
        if card.plant is None:
            corpus = read_corpus(sources, draft.path / "corpus", card.reading)
            targets = targets or list(gold["binary"] or gold["graded"])
            spellings = _check_targets(card.name, targets, corpus)
            gold = {
                kind: _of_targets(f"{card.name}'s {kind} gold", values, spellings, corpus.folds_case)
                for kind, values in gold.items()
            }
        else:
            if targets or any(gold.values()):
                note(f"{card.name}: planted targets and gold replace the dataset's own.")
            original = read_corpus(sources, draft.path / "original", card.reading)
            planted = plant(original, draft.path / "corpus", card.plant)
            remove(draft.path / "original")
            targets = planted.targets
            gold = {"binary": planted.binary, "graded": planted.graded, "donors": planted.donors}
        write_json(draft.path / "targets.json", targets)
        write_json(draft.path / "gold.json", gold)
        is_planted = card.plant is not None  # then no published figure applies
        draft.facts.update(
            name=card.name,
            benchmark="" if is_planted else card.benchmark or card.stand_in_for,
            stand_in=bool(card.stand_in_for) and not is_planted,
            planted=is_planted,
            credit=card.credit,
        )
    return Dataset.open(folder)


def _sources(card: Card, root: Path, fetched: Path) -> list[Path]:
    facts = FETCHED.read(fetched)
    if facts.get("own_text", []) != own_text_digests(card, root):
        raise InputError(f"The text of {card.name} has changed since it was fetched. Run the command again.")
    return [root / path for path in card.source.paths] or [fetched / path for path in facts["text"]]


def _stored(path: Path, default: object) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else default


def _check_targets(name: str, targets: list[str], corpus: Corpus) -> dict[str, str]:
    """Refuse a list that cannot be meant. Return each target by its form in the corpus."""
    spellings: dict[str, str] = {}
    for target in targets:
        form = normal_form(target, corpus.folds_case)
        if form in spellings:
            raise InputError(
                f"{name}: the targets {spellings[form]!r} and {target!r} are one word. Remove one."
            )
        spellings[form] = target
    if missing := [target for target in targets if corpus.find(target) is None]:
        shown = [_with_nearest(target, corpus) for target in missing[:_SUGGESTED_TARGETS]]
        words = listed(shown + missing[_SUGGESTED_TARGETS:])
        if len(missing) == len(targets):
            raise InputError(
                f"{name}: no target is in the text: {words}. "
                "Check their spelling, and the card's reading.layer and reading.tokenized."
            )
        warn(f"{name}: these targets are not in the text, and get no score: {words}.")
    return spellings


def _with_nearest(target: str, corpus: Corpus) -> str:
    nearest = nearest_spellings(target, corpus)
    return f"{target} (nearest: {', '.join(nearest)})" if nearest else target


def _of_targets(
    what: str, gold: dict[str, Value], spellings: dict[str, str], fold_case: bool
) -> dict[str, Value]:
    """The gold of the targets, in their order and spelling."""
    words: dict[str, str] = {}
    for word in gold:
        first = words.setdefault(normal_form(word, fold_case), word)
        if first != word:
            raise InputError(f"{what} has both {first!r} and {word!r}, which are one word. Remove one.")
    kept = {target: gold[words[form]] for form, target in spellings.items() if form in words}
    if strangers := [word for form, word in words.items() if form not in spellings]:
        if not kept:
            raise InputError(
                f"{what} has none of the targets, but {listed(strangers)}. Give the targets' own gold."
            )
        warn(f"{what} has words that are no targets, and are left out: {listed(strangers)}.")
    if gold and (unlabelled := [target for target in spellings.values() if target not in kept]):
        warn(f"{what} lacks these targets, so they are not evaluated: {listed(unlabelled)}.")
    return kept
