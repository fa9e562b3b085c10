"""Tune the teacher: a network too large to ship, which learns from all the labelled uses."""

import random
import zipfile
from pathlib import Path
from types import SimpleNamespace

import citations
import cited
import elexis
import oxford
import sentences
import torch
from definitions import Definitions, described
from inventory import WORDNET, Inventory
from labelled import unmet_lemmas
from lesson import Lesson
from network import Network
from noise import labelled_passages
from pair_sets import SETS
from sentences import Sentence
from training import kept, report, train
from wordnet import WordNet

DIMENSIONS = 128
_HEAD_SENTENCES = 900


def tune(name: str, data: Path, work: Path, settings: SimpleNamespace) -> None:
    wordnet = WordNet(Path(settings.wordnet))
    inventory, chance = Inventory(wordnet), random.Random(settings.seed)
    groups = _labelled(data, wordnet, inventory, settings.words)
    if settings.only_english:
        groups = [own for own in groups if own[0][0].dictionary in (WORDNET, "wiktionary")]
    met = [sentence for group in chance.sample(groups, len(groups)) for sentence in group]
    report({"sentences": len(met), "uses": sum(word.is_labelled for words in met for word in words)})
    readers = (Network(**own, numbers=settings.numbers) for own in settings.definitions_by)
    vectors = kept(work / "definitions.pt", lambda: described(inventory, wordnet, *readers))
    torch.manual_seed(settings.seed)
    network = Network(**settings.network, numbers=settings.numbers)
    network.thaw(settings.frozen, settings.rank)
    lesson = Lesson(network, met, inventory, Definitions(vectors, wordnet), settings)
    train(lesson, network, len(lesson.batches), settings, work / f"{name}-layers.pt")
    network.write(work / f"{name}.npz", _head(lesson, network, met[:_HEAD_SENTENCES], settings))


def reported_lemmas(data: Path) -> set[str]:
    """The lemmas that no label may name, so that the benchmarks stay tests."""
    lists = [*data.glob("semeval-gold/*/targets.txt"), data / "diacr-ita-gold/targets.txt"]
    lemmas = {word for file in lists for word in file.read_text("utf-8").split()}
    with zipfile.ZipFile(data / "dwug-en/dwug_en.zip") as archive:
        lemmas |= {Path(name).parent.name for name in archive.namelist() if name.endswith("uses.csv")}
    lemmas |= {pair.lemma for name in ("es-dev", "es-test") for pair in SETS[name](data)}
    plain = {lemma.partition("_")[0].lower() for lemma in lemmas}
    return plain | unmet_lemmas(data, "test") | unmet_lemmas(data, "dev")


def _labelled(data: Path, wordnet: WordNet, inventory: Inventory, words: dict) -> list[list[Sentence]]:
    """So many words of each source, in groups of sentences that are to be met together."""
    left_out = reported_lemmas(data)
    coarse = oxford.labelled_sentences(data / "senses-en/semcor-masc-noad.tar.gz")
    semcor = list(sentences.semcor(data / "semcor/semcor-3.0.tar.gz", wordnet))
    ambiguous = {w.lemma for own in semcor for w in own if len(wordnet.senses.get(w.lemma, ())) > 1}
    fine = [*oxford.with_coarse_senses(semcor, coarse["semcor"]), *sentences.examples(wordnet, ambiguous)]
    sources = [
        (fine, words["wordnet"]),
        (coarse["masc"], words["masc"]),
        (list(sentences.glosses(wordnet, ambiguous)), words["glosses"]),
    ]
    for language in elexis.LANGUAGES:
        own = elexis.labelled_sentences(data / "elexis-wsd/elexis-wsd.tar.xz", language, inventory)
        sources.append((own, words["elexis"]))
    groups = []
    for source, size in sources:
        parts = [part for own in source for part in sentences.in_parts(sentences.without(own, left_out))]
        groups += [[own] for own in sentences.richest(parts, sentences.sense_weights(parts, inventory), size)]
    readers = citations.wiktionary(data), citations.littre(), citations.lewis_short(data)
    for dictionary, own in zip(cited.LANGUAGES, readers, strict=True):
        groups += cited.groups(dictionary, own, left_out, inventory, words[dictionary])
    return groups


@torch.no_grad()
def _head(lesson: Lesson, network: Network, some: list[Sentence], settings: SimpleNamespace) -> dict:
    """It joins the lesson's maps in the settings' shares, and keeps the main directions of some uses.

    Its last outputs are the classes of words.
    """
    states = network.states(labelled_passages(some), settings.reach)
    centre = states.mean(dim=0)
    centred, maps = states - centre, [(lesson.maps[name].weight, own) for name, own in settings.head.items()]
    joined = torch.cat([own * share**0.5 / (centred @ own.T).norm(dim=1).mean() for own, share in maps])
    weight = torch.linalg.svd(centred @ joined.T, full_matrices=False).Vh[:DIMENSIONS] @ joined
    return {
        "head.weight": torch.cat([weight, lesson.tagger.weight]),
        "head.bias": torch.cat([-weight @ centre, lesson.tagger.bias]),
    }
