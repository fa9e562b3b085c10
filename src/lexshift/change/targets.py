"""Check a list of targets against a corpus, before anything is trained."""

from collections.abc import Sequence

from lexshift.change.run import smaller_count
from lexshift.change.verdicts import Words
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.suggestions import nearest_spellings
from lexshift.errors import InputError, listed, warn
from lexshift.readers.spelling import plain_form
from lexshift.readers.words import words_in

TRUSTED_COUNT = 20
_SUGGESTED_TARGETS = 10  # each suggestion searches the whole vocabulary


def check_targets(corpus: Corpus, targets: Sequence[str], where: str = "") -> list[str]:
    """The targets, each word once. Doubtful ones get a warning, and a list that cannot be meant is refused.

    `where` is named in the messages.
    """
    prefix, spellings = f"{where}: " if where else "", dict[int | str, str]()
    for target in targets:
        word = corpus.find(target)
        if (
            first := spellings.setdefault(corpus.speller.form(target) if word is None else word, target)
        ) != target:
            warn(f"{prefix}The targets {first!r} and {target!r} are one word, which is scored as {first!r}.")
    targets = list(spellings.values())
    ids = Words.of_targets(corpus, targets).ids
    counts = smaller_count(corpus, ids)
    absent = [target for target, word in zip(targets, ids, strict=True) if word < 0]
    absent[:_SUGGESTED_TARGETS] = [_with_nearest(target, corpus) for target in absent[:_SUGGESTED_TARGETS]]
    one_sided = [
        f"{target} (not in {corpus.periods[0 if corpus.counts[0, word] == 0 else -1]})"
        for target, word, count in zip(targets, ids, counts, strict=True)
        if word >= 0 and count == 0
    ]
    if targets and not counts.any():
        raise InputError(
            f"{prefix}No target is in both the first and the last period: {listed(absent + one_sided)}. "
            "Check their spelling, and whether the text is read as tokens or lemmas, and with its case."
        )
    if absent:
        warn(f"{prefix}These targets are not in the text, and get no score: {listed(absent, 50)}.")
    if one_sided:
        warn(f"{prefix}These targets are missing from a period, and get no score: {listed(one_sided, 50)}.")
    if rare := [f"{t} ({n})" for t, n in zip(targets, counts, strict=True) if 0 < n < TRUSTED_COUNT]:
        warn(f"{prefix}These targets have too few uses in a period to trust their scores: {listed(rare)}.")
    return targets


def _with_nearest(target: str, corpus: Corpus) -> str:
    if corpus.folds_case and " " not in target and words_in(target) != (plain_form(target),):
        return f"{target} (raw text loses its punctuation, which --tokenized keeps)"
    nearest = nearest_spellings(target, corpus)
    return f"{target} (nearest: {', '.join(nearest)})" if nearest else target
