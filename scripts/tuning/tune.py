"""Tune the encoder `english` or `multilingual` to senses, write its file, and measure it.

    python scripts/tuning/tune.py english --data DATA --work WORK

DATA holds the files that docs/encoders.md lists. WORK takes the checkpoints, from which the same command goes
on after a kill, the finished NAME.npz, and the store mlflow.db unless MLFLOW_TRACKING_URI names another.
"""

import argparse
import csv
import os
import random
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import develop
import dictionary
import finish
import layers
import mlflow
import sentences
import torch
from definitions import Definitions, described
from network import Network
from ruamel.yaml import YAML
from sentences import Sentence
from wordnet import WordNet

_HEAD_SENTENCES, _TAGGED_SENTENCES = 400, 200


def held_out(data: Path) -> tuple[set[str], set[str]]:
    """The lemmas of brown-masc's part `test`, and those of every fourth word of its part `dev`."""
    with (data / "brown-masc/gold.tsv").open() as file:
        rows = [(row["word"].rpartition("_")[0], row["part"]) for row in csv.DictReader(file, delimiter="\t")]
    test, dev = ([lemma for lemma, own in rows if own == part] for part in ("test", "dev"))
    return set(test), set(dev[::4])


def chosen_sentences(
    sources: list[tuple[list[Sentence], int]], left_out: set[str], wordnet: WordNet
) -> tuple[list[Sentence], dict]:
    """So many words of each source, without the lemmas that are left out, and the weights of their senses."""
    chosen, weights = [], {}
    for source, size in sources:
        parts = [part for words in source for part in sentences.in_parts(sentences.without(words, left_out))]
        own = sentences.sense_weights(parts, wordnet)
        chosen += sentences.richest(parts, own, size)
        weights |= own
    return chosen, weights


def report(figures: dict[str, float], step: int = 0) -> None:
    mlflow.log_metrics(figures, step)
    print(step, *(f"{name} {value:.3f}" for name, value in figures.items()), sep="  ", flush=True)


def tune(asked: argparse.Namespace, settings: SimpleNamespace) -> None:
    wordnet, (test, dev) = WordNet(asked.wordnet), held_out(asked.data)
    reported = {*settings.left_out.split(), *test}
    if not (definitions := asked.work / "definitions.pt").exists():
        torch.save(described(wordnet, settings.definitions_by), definitions)
    coarse = dictionary.labelled_sentences(asked.data / "senses-en/semcor-masc-noad.tar.gz")
    semcor = list(sentences.semcor(asked.data / "semcor/semcor-3.0.tar.gz", wordnet))
    ambiguous = {w.lemma for words in semcor for w in words if len(wordnet.senses.get(w.lemma, ())) > 1}
    fine = [*dictionary.with_coarse_senses(semcor, coarse["semcor"]), *sentences.examples(wordnet, ambiguous)]
    sources = [(fine, settings.wordnet_words), (coarse["masc"], settings.masc_words)]
    chosen, weights = chosen_sentences(sources, reported | dev, wordnet)
    met = [sentence for batch in layers.batches_of(chosen, settings) for sentence in batch]
    report({"sentences": len(met), "uses": sum(word.is_labelled for words in met for word in words)})

    torch.manual_seed(settings.seed)
    base = partial(Network, settings.base, settings.commit, settings.depth, settings.frozen)
    network, file = base(), asked.work / f"{asked.encoder}.npz"
    lesson = layers.Lesson(network, Definitions(torch.load(definitions), wordnet), wordnet, weights)
    layers.train(lesson, network, chosen, settings, asked.work / f"{asked.encoder}-layers.pt", report)
    finish.write_encoder(file, lesson, network, base(), met[:_HEAD_SENTENCES])

    encode, texts = finish.reader(file, base()), {tuple(word.form for word in words) for words in met}
    sizes = settings.development_words, settings.development_uses
    report(dict(develop.sense_figures(encode, coarse["semcor"] + coarse["masc"], dev - reported, *sizes)))
    unmet = [
        p for words in semcor for p in sentences.in_parts(words) if tuple(w.form for w in p) not in texts
    ]
    tagged = random.Random(0).sample(unmet, min(_TAGGED_SENTENCES, len(unmet)))
    report(dict(develop.tag_figures(encode, tagged)) | {"megabytes": file.stat().st_size / 1e6})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("encoder", help="a section of the settings")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument(
        "--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3.0's folder"
    )
    parser.add_argument("--settings", type=Path, default=Path(__file__).with_name("settings.yaml"))
    asked = parser.parse_args()
    sections = YAML(typ="safe").load(asked.settings)
    if asked.encoder not in sections.keys() - {"common"}:
        parser.error(f"{asked.settings} has no encoder {asked.encoder}.")
    if not (asked.wordnet / "index.sense").is_file():
        parser.error(f"{asked.wordnet} has no index.sense. Install wordnet-base and wordnet-sense-index.")
    settings = SimpleNamespace(**sections["common"] | sections[asked.encoder])
    asked.work.mkdir(parents=True, exist_ok=True)
    mlflow.set_tracking_uri(
        os.environ.get("MLFLOW_TRACKING_URI", f"sqlite:///{asked.work.resolve()}/mlflow.db")
    )
    mlflow.set_experiment("encoders")
    with mlflow.start_run(run_name=asked.encoder):
        mlflow.log_params(vars(settings))
        tune(asked, settings)


if __name__ == "__main__":
    main()
