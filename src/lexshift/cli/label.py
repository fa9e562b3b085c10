"""`lexshift label` and `lexshift score`: thresholds and evaluation for any system's files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from lexshift.errors import InputError, listed, warn
from lexshift.progress import note
from lexshift.readers.wordlists import Scores, read_gold, read_labels, read_scores


def label(
    scores: Annotated[Path, typer.Argument(help="A word and its score on each line.")],
    threshold: Annotated[
        str, typer.Option(help="Such as mu-sigma, mu, median, gmm or fixed:0.7.")
    ] = "mu-sigma",
    distance: Annotated[
        bool, typer.Option("--distance", help="High scores mean change. Not needed if a header says so.")
    ] = False,
    pool: Annotated[
        list[Path] | None, typer.Option(help="Another dataset's scores, for :pooled. Repeatable.")
    ] = None,
    dictionary: Annotated[Path | None, typer.Option(help="The dictionary's scores, for :dictionary.")] = None,
    gold: Annotated[Path | None, typer.Option(help="Gold labels, for the oracle `optimal` alone.")] = None,
) -> None:
    """Label any system's scores: prints each word, a tab, and 1 if it changed or else 0."""
    import numpy as np

    from lexshift.change.cuts import oracle
    from lexshift.change.run import Floats
    from lexshift.change.threshold_names import parse_threshold
    from lexshift.change.thresholds import Scored

    def as_change(path: Path) -> Floats:
        _, values, is_distance = directed_scores(path, distance)
        return np.array([value if is_distance else 1 - value for value in values.values()])

    rule, (words, values, is_distance) = parse_threshold(threshold), directed_scores(scores, distance)
    change = np.array([value if is_distance else 1 - value for value in values.values()])
    if rule.is_calibrated:
        raise InputError(
            f"The threshold {rule.name} needs the words' counts, which a list of scores lacks. Try mu."
        )
    rule.check({"dictionary", "datasets", "gold"})
    for flag, given, needed in (
        ("--pool", pool, "datasets" in rule.needs),
        ("--dictionary", dictionary, "dictionary" in rule.needs),
        ("--gold", gold, rule.is_oracle),
    ):
        if needed != bool(given):
            raise InputError(
                f"The threshold {rule.name} {'needs' if needed else 'has no use for'} {flag} FILE."
            )
    if gold:
        labels = read_labels(gold)
        answers = _answers_for(labels, dict(zip(values, change, strict=True)), scores, gold)
        changed = change > oracle(np.array([*answers.values()]), np.array([*labels.values()], bool)).cut
        warn("optimal is an oracle: it chose its cut by the gold labels.")
    else:
        others = {path.resolve(): path for path in pool or () if path.resolve() != scores.resolve()}
        samples = [as_change(dictionary) if dictionary else change, *map(as_change, others.values())]
        changed = rule.decide(Scored(change, not is_distance, samples)).changed
    verdicts = dict(zip(values, changed, strict=True))
    for word in words:  # A word without a score is stable, as it is for `detect`.
        print(f"{word}\t{int(verdicts.get(word, False))}")


def score(
    answers: Annotated[Path, typer.Argument(help="A word and its label, or its score, on each line.")],
    gold: Annotated[
        Path, typer.Argument(help="The same for the truth: 0 and 1, or graded with high for change.")
    ],
) -> None:
    """Score answers against gold: accuracy, precision, recall and F1 for labels, and Spearman if graded.

    Two .jsonl files are scored as in SemEval-2027 Task 3.
    """
    import numpy as np

    from lexshift.change.evaluation import binary_metrics, spearman

    if gold.suffix == ".jsonl":
        from lexshift.api.submission import score_submission

        return print(json.dumps(score_submission(answers, gold)))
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
        _, given, is_distance = read_scores(answers)
        sign = -1 if is_distance is False else 1  # A low similarity means change, as a high gold value does.
        found = sign * np.array(list(_answers_for(truth, given, answers, gold).values()))
        if (correlation := spearman(found, np.array(list(truth.values())))) is not None:
            metrics["spearman"] = correlation
    if not metrics:
        raise InputError(f"Spearman is undefined: all values in {answers} or in {gold} are equal.")
    return print(json.dumps(metrics))


def directed_scores(path: Path, distance: bool) -> Scores:
    """Read scores, and decide from the header, `--distance` or their range whether high means change."""
    scores = read_scores(path)
    if scores.is_distance is False and distance:
        raise InputError(f"{path} holds similarities, as its header says. Leave out --distance.")
    if scores.is_distance is None and not distance and max(scores.values.values()) > 1.001:
        note(
            f"{path} has scores above 1, which no cosine has, so high scores were taken to mean change. "
            "If low scores do, name their column `similarity`."
        )
        distance = True
    return scores._replace(is_distance=bool(scores.is_distance or distance))


def _answers_for(
    truth: Mapping[str, float], given: Mapping[str, float], answers: Path, gold: Path
) -> dict[str, float]:
    """The answers for the gold's words, in its order."""
    if missing := [word for word in truth if word not in given]:
        raise InputError(f"{answers} lacks words of {gold}: {listed(missing)}. Give every one an answer.")
    if extra := [word for word in given if word not in truth]:
        warn(f"{gold} lacks these words of {answers}, so they do not count: {listed(extra)}.")
    return {word: given[word] for word in truth}
