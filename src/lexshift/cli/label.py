"""`lexshift label` and `lexshift score`: thresholds and evaluation for any system's files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from lexshift.errors import InputError, listed, warn


def label(
    scores: Annotated[Path, typer.Argument(help="A word and its score on each line.")],
    threshold: Annotated[
        str, typer.Option(help="Such as mu-sigma, mu, median, gmm or fixed:0.7.")
    ] = "mu-sigma",
    distance: Annotated[
        bool, typer.Option("--distance", help="High scores mean change, not low ones.")
    ] = False,
    pool: Annotated[
        list[Path] | None, typer.Option(help="Another dataset's scores, for :pooled. Repeatable.")
    ] = None,
    dictionary: Annotated[Path | None, typer.Option(help="The dictionary's scores, for :dictionary.")] = None,
    gold: Annotated[Path | None, typer.Option(help="Gold labels, for the oracle `optimal` alone.")] = None,
) -> None:
    """Label any system's scores: prints each word, a tab, and 1 if it changed or else 0."""
    import numpy as np

    from lexshift.change.run import Floats
    from lexshift.change.thresholds import Threshold, oracle
    from lexshift.readers.wordlists import read_labels

    def as_change(values: dict[str, float]) -> Floats:
        return np.array([value if distance else 1 - value for value in values.values()])

    rule, values = Threshold.parse(threshold), scores_as_asked(scores, distance)
    for flag, given, needed in (
        ("--pool", pool, rule.is_pooled),
        ("--dictionary", dictionary, rule.population == "dictionary"),
        ("--gold", gold, rule.is_oracle),
    ):
        if needed != bool(given):
            raise InputError(
                f"The threshold {rule.name} {'needs' if needed else 'has no use for'} {flag} FILE."
            )
    if gold:
        labels = read_labels(gold)
        answers = _answers_for(labels, values, scores, gold)
        changed = as_change(values) > oracle(as_change(answers), np.array(list(labels.values()), bool)).cut
        warn("optimal is an oracle: it chose its cut by the gold labels.")
    else:
        others = {path.resolve(): path for path in pool or () if path.resolve() != scores.resolve()}
        samples = [as_change(scores_as_asked(dictionary, distance) if dictionary else values)]
        samples += [as_change(scores_as_asked(path, distance)) for path in others.values()]
        changed = rule.decide(as_change(values), from_similarity=not distance, samples=samples).changed
    for word, is_changed in zip(values, changed, strict=True):
        print(f"{word}\t{int(is_changed)}")


def score(
    answers: Annotated[Path, typer.Argument(help="A word and its label, or its score, on each line.")],
    gold: Annotated[
        Path, typer.Argument(help="The same for the truth: 0 and 1, or graded with high for change.")
    ],
) -> None:
    """Score answers against gold: accuracy, precision, recall and F1 for labels, and Spearman if graded."""
    import numpy as np

    from lexshift.change.evaluation import binary_metrics, spearman
    from lexshift.readers.wordlists import read_gold, read_labels, read_scores

    truth = read_gold(gold)
    is_binary, metrics = set(truth.values()) <= {0, 1}, dict[str, float | None]()
    try:  # a table may have labels beside its graded values
        labels, given_labels = truth if is_binary else read_labels(gold), read_labels(answers)
    except InputError:
        if is_binary:
            raise
    else:
        found = np.array(list(_answers_for(labels, given_labels, answers, gold).values()))
        metrics |= binary_metrics(found == 1, np.array(list(labels.values())) == 1)
    if not is_binary:
        given, is_distance = read_scores(answers)
        if is_distance is False:
            warn(f"{answers} seems to hold similarities. If low means changed, reverse Spearman's sign.")
        found = np.array(list(_answers_for(truth, given, answers, gold).values()))
        if (correlation := spearman(found, np.array(list(truth.values())))) is not None:
            metrics["spearman"] = correlation
    if not metrics:
        raise InputError(f"Spearman is undefined: all values in {answers} or in {gold} are equal.")
    print(json.dumps(metrics))


def scores_as_asked(path: Path, distance: bool) -> dict[str, float]:
    """Scores read the wrong way round give the opposite labels, so heed what the file says of itself."""
    from lexshift.readers.wordlists import read_scores

    values, is_distance = read_scores(path)
    if is_distance is None and max(values.values()) > 1.001:  # no cosine is
        is_distance = True
    if is_distance and not distance:
        warn(f"{path} seems to hold distances, not similarities. If high means changed, add --distance.")
    elif is_distance is False and distance:
        warn(f"{path} seems to hold similarities. If low means changed, leave out --distance.")
    return values


def _answers_for(
    truth: Mapping[str, float], given: Mapping[str, float], answers: Path, gold: Path
) -> dict[str, float]:
    """The answers for the gold's words, in its order."""
    if missing := [word for word in truth if word not in given]:
        raise InputError(f"{answers} lacks words of {gold}: {listed(missing)}. Give every one an answer.")
    if extra := [word for word in given if word not in truth]:
        warn(f"{gold} lacks these words of {answers}, so they do not count: {listed(extra)}.")
    return {word: given[word] for word in truth}
