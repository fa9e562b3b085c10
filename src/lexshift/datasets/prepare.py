"""The second step: encode a fetched text, plant changes if asked, and check the targets and gold."""

import json
from pathlib import Path
from typing import Any, TypeVar

from lexshift.change.words import check_targets
from lexshift.corpus.fairness import made_comparable
from lexshift.corpus.read import build_corpus
from lexshift.corpus.terms import names_of, with_terms
from lexshift.datasets.card import Card
from lexshift.datasets.dataset import FORMAT, Dataset
from lexshift.datasets.fetch import FORMAT as FETCHED
from lexshift.datasets.fetch import own_text_digests
from lexshift.datasets.planting import plant
from lexshift.datasets.usage_gold import marked_lemmas, read_usage_gold
from lexshift.errors import InputError, listed, warn
from lexshift.files import remove, write_json
from lexshift.fingerprint import fingerprint
from lexshift.progress import note
from lexshift.readers.spelling import normal_form
from lexshift.readers.usage import usage_tops

Value = TypeVar("Value")


def reading_code() -> str:
    """A fingerprint of the code that turns a card into a dataset."""
    return fingerprint("datasets", "corpus", "readers")


def prepare(card: Card, root: Path, fetched: Path, folder: Path) -> Dataset:
    """Write the sealed dataset `folder` from what `fetch` wrote for this card."""
    sources, reading = _sources(card, root, fetched), card.reading.with_files(root.joinpath)
    targets = _stored(fetched / "targets.json", [])
    gold = {kind: _stored(fetched / f"{kind}.json", {}) for kind in ("binary", "graded")}
    with FORMAT.write(folder) as draft:
        if card.plant is None:
            corpus = build_corpus(sources, draft.path / "corpus", reading)
            if len(sources) == 1 and usage_tops(sources[0]):
                own = vars(read_usage_gold(sources[0], corpus, reading))
                gold = {kind: gold.get(kind) or values for kind, values in own.items()}
                if not gold["clusters"]:
                    del gold["clusters"]
            if card.shuffled:  # only now, since gold may be derived from the real periods
                del corpus  # Windows cannot replace a mapped file
                corpus = build_corpus(sources, draft.path / "corpus", reading, shuffled=True)
            targets = targets or marked_lemmas(corpus) or list(gold["binary"] or gold["graded"])
            corpus = with_terms(made_comparable(corpus, corpus.path), targets, corpus.path)
            targets = check_targets(corpus, names_of(targets, corpus), card.name)
            spellings = {normal_form(target, corpus.folds_case): target for target in targets}
            gold = {
                kind: _of_targets(f"{card.name}'s {kind} gold", values, spellings, corpus.folds_case)
                for kind, values in gold.items()
            }
        else:
            if targets or any(gold.values()):
                note(f"{card.name}: planted targets and gold replace the dataset's own.")
            original = build_corpus(sources, draft.path / "original", reading)
            planted = plant(made_comparable(original, original.path), draft.path / "corpus", card.plant)
            remove(draft.path / "original")
            targets = planted.targets
            gold = {"binary": planted.binary, "graded": planted.graded, "donors": planted.donors}
        write_json(draft.path / "targets.json", targets)
        write_json(draft.path / "gold.json", gold)
        is_altered = card.plant is not None or card.shuffled  # then no published figure applies
        draft.facts.update(
            name=card.name,
            benchmark="" if is_altered else card.benchmark or card.stand_in_for,
            stand_in=bool(card.stand_in_for) and not is_altered,
            planted=card.plant is not None,
            shuffled=card.shuffled,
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
        warn(f"{what} has words that are not targets, and are left out: {listed(strangers)}.")
    if gold and (unlabelled := [target for target in spellings.values() if target not in kept]):
        warn(f"{what} lacks these targets, so they are not evaluated: {listed(unlabelled)}.")
    return kept
