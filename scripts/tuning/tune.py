"""Tune one of lexshift's encoders to senses, write its file, and measure it.

    python scripts/tuning/tune.py english --data DATA --work WORK

WORK takes the checkpoints, from which the same command goes on after a kill, the finished NAME.npz, and the
store mlflow.db unless MLFLOW_TRACKING_URI names another. settings.yaml has the settings. To ship the result,
copy NAME.npz to src/lexshift/encoders/tunings/, and renew tests/encoders/stored_vectors.json. Processors
round differently, so the shipped bytes will not be repeated.

It needs PyTorch, Debian's wordnet-base and wordnet-sense-index, and these files in DATA:

    semcor/semcor-3.0.tar.gz           SemCor 3.0, with its three folders of tagfiles
    senses-en/semcor-masc-noad.tar.gz  the folders semcor and masc of GitHub's
                                       google-research-datasets/word_sense_disambigation_corpora at 894bf25
    am2ico/am2ico.tar.gz               the .tsv files of cambridgeltl/AM2iCo at 2003865, a folder a language
    brown-masc/gold.tsv                the words to hold out: `word`, such as able_adj, and `part`

Each sentence is passed once, and all of its labelled words learn from it. A use is drawn to the definition of
its WordNet sense and away from its lemma's other senses, as in GlossReader (Rachinskiy and Arefyev 2021), and
one curve for all words must tell from two uses' cosine whether they have the same sense. Some words are shown
as their lemmas or misspelt. In some places another word is shown, which must then lie far from its own
senses, so that a new sense stands out. A word that nobody has labelled is drawn to the teacher's vector, and
a word of another language to that of its English partner. So tune careful-english first.

Each encoder's cut is about the lowest that splits a third of the words that have one sense: the held-out
words for the fast ones, those of sotu-planted for careful-english, and those of nordiachange-1 for careful.
"""

import argparse
import csv
import os
import random
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import develop
import dictionary
import finish
import layers
import mlflow
import sentences
import teacher
import torch
from definitions import Definitions, described
from network import Network
from ruamel.yaml import YAML
from sentences import Sentence, Word
from wordnet import WordNet

from lexshift.encoders.manifest import manifests

_HEAD_SENTENCES, _TAGGED_SENTENCES = 600, 300


def held_out(data: Path) -> tuple[set[str], set[str]]:
    """The lemmas of brown-masc's part `test`, and those of every fourth word of its part `dev`."""
    with (data / "brown-masc/gold.tsv").open() as file:
        rows = [(row["word"].rpartition("_")[0], row["part"]) for row in csv.DictReader(file, delimiter="\t")]
    test, dev = ([lemma for lemma, own in rows if own == part] for part in ("test", "dev"))
    return set(test), set(dev[::4])


def network_of(encoder: str, numbers: str, tuning: Path | None = None) -> Network:
    manifest = manifests()[encoder]
    return Network(manifest.base, manifest.commit, manifest.depth, numbers, tuning)


def kept(file: Path, make: Callable[[], object]) -> object:
    """What takes minutes to make and serves every encoder."""
    if not file.exists():
        torch.save(make(), file.with_suffix(".part"))
        file.with_suffix(".part").replace(file)
    with torch.serialization.safe_globals([Word]):
        return torch.load(file)


def labelled(
    sources: list[tuple[list[Sentence], int]], left_out: set[str], wordnet: WordNet
) -> tuple[list[Sentence], dict]:
    """So many words of each source, without the lemmas that are left out, and the weights of their senses."""
    chosen, weights = [], {}
    for source, size in sources:
        parts = [part for words in source for part in sentences.in_parts(sentences.without(words, left_out))]
        own = sentences.sense_weights(parts, wordnet)
        chosen += sentences.richest(parts, own, size)
        weights = own | weights
    return chosen, weights


def from_teacher(asked: argparse.Namespace, settings: SimpleNamespace, left_out: set[str]) -> teacher.Taught:
    if not settings.taught_words and not settings.foreign_words:
        return [], [], torch.zeros(0, 1)
    if not (file := asked.work / f"{settings.teacher}.npz").exists():
        sys.exit(f"{asked.encoder} learns from {settings.teacher}. Tune that first, with the same --work.")
    archive, size = asked.data / "am2ico/am2ico.tar.gz", settings.teacher_sentences
    return kept(
        asked.work / "taught.pt",
        lambda: teacher.taught(archive, network_of(settings.teacher, settings.numbers, file), left_out, size),
    )


def report(figures: dict[str, float], step: int = 0) -> None:
    mlflow.log_metrics(figures, step)
    print(step, *(f"{name} {value:.3f}" for name, value in figures.items()), sep="  ", flush=True)


def tune(asked: argparse.Namespace, settings: SimpleNamespace) -> None:
    wordnet, (test, dev) = WordNet(asked.wordnet), held_out(asked.data)
    reported = {*settings.left_out.split(), *test}
    definitions = kept(
        asked.work / "definitions.pt",
        lambda: described(wordnet, network_of(settings.definitions_by, settings.numbers)),
    )
    english, foreign, vectors = from_teacher(asked, settings, reported | dev)
    coarse = dictionary.labelled_sentences(asked.data / "senses-en/semcor-masc-noad.tar.gz")
    semcor = list(sentences.semcor(asked.data / "semcor/semcor-3.0.tar.gz", wordnet))
    ambiguous = {w.lemma for words in semcor for w in words if len(wordnet.senses.get(w.lemma, ())) > 1}
    fine = [*dictionary.with_coarse_senses(semcor, coarse["semcor"]), *sentences.examples(wordnet, ambiguous)]
    sources = [
        (fine, settings.wordnet_words),
        (coarse["masc"], settings.masc_words),
        (list(sentences.glosses(wordnet, ambiguous)), settings.gloss_words),
    ]
    chosen, weights = labelled(sources, reported | dev, wordnet)
    chance, met = random.Random(settings.seed), []
    for _ in range(settings.passes):
        own = chosen + sentences.some(english, settings.taught_words, chance)
        own += sentences.some(foreign, settings.foreign_words, chance)
        met += chance.sample(own, len(own))
    report({"sentences": len(met), "uses": sum(word.is_labelled for words in chosen for word in words)})

    torch.manual_seed(settings.seed)
    network, file = network_of(asked.encoder, settings.numbers), asked.work / f"{asked.encoder}.npz"
    network.thaw(settings.frozen, settings.rank)
    lesson = layers.Lesson(network, Definitions(definitions, wordnet), wordnet, weights, vectors)
    layers.train(lesson, network, met, settings, asked.work / f"{asked.encoder}-layers.pt", report)
    finish.write_encoder(file, lesson, network, chance.sample(chosen, _HEAD_SENTENCES), settings)

    encode = partial(network_of(asked.encoder, settings.numbers, file).states, reach=settings.window)
    sizes = settings.development_words, settings.development_uses
    report(dict(develop.sense_figures(encode, coarse["semcor"] + coarse["masc"], dev - reported, *sizes)))
    texts = {tuple(word.form for word in words) for words in chosen}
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
    settings.window = manifests()[asked.encoder].window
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
